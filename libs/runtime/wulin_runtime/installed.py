"""The services that are installed. Listing them imports none of them, and no FastStream."""

from importlib.metadata import entry_points

from wulin_schemas.problems import Refusal

SERVICES = entry_points(group="wulin.services")


def check_service_name(name: str) -> None:
    if name not in SERVICES.names:
        known = ", ".join(sorted(SERVICES.names))
        raise Refusal("unknown_service", f"There is no service {name!r}. There are: {known}.")
