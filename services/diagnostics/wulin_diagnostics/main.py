"""diagnostics: wiring."""

from wulin_diagnostics import matches
from wulin_runtime.service import Service


async def wire(service: Service) -> None:
    matches.wire(service)
