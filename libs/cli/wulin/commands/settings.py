"""`wulin settings`: the reference of WULIN_* variables, read from the services' own structs."""

import ast
import inspect
import pkgutil
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib import import_module
from itertools import pairwise

import msgspec

from wulin.printing import say
from wulin_runtime.lifecycle import SERVICES, check_service_name
from wulin_runtime.settings import PREFIX, NatsSettings, ServiceSettings, TracingSettings

_OF_EVERY_SERVICE = (NatsSettings, ServiceSettings, TracingSettings)
_EVERY_SERVICE = "every service"


@dataclass
class Setting:
    default: str
    meaning: str = ""
    readers: set[str] = field(default_factory=set)


def command(service: str | None = None, /) -> None:
    """List the WULIN_* variables, with their defaults. An empty variable counts as unset.

    Parameters
    ----------
    service
        Only those that this service reads, such as gateway or npc-agent.
    """
    if service is not None:
        check_service_name(service)
    for variable, setting in settings_of([service] if service else sorted(SERVICES.names)).items():
        say(f"{variable} ({setting.default}), for {', '.join(sorted(setting.readers))}")
        say(textwrap.fill(setting.meaning, 80, initial_indent="    ", subsequent_indent="    "))


def settings_of(services: Iterable[str]) -> dict[str, Setting]:
    structs: list[tuple[str, type[msgspec.Struct]]] = [
        *((_EVERY_SERVICE, struct) for struct in _OF_EVERY_SERVICE),
        *((service, struct) for service in services for struct in _structs_of(service)),
    ]
    settings: dict[str, Setting] = {}
    for reader, struct in structs:
        meanings = _field_docstrings(struct)
        for each in msgspec.structs.fields(struct):
            setting = settings.setdefault(PREFIX + each.name.upper(), Setting(_default(each)))
            setting.readers.add(reader)
            meaning = meanings.get(each.name, "")
            if meaning not in setting.meaning:
                setting.meaning = f"{setting.meaning} {meaning}".strip()
    return settings


def _structs_of(service: str) -> Iterator[type[msgspec.Struct]]:
    """Every struct named ...Settings that a module of the service defines or imports."""
    package = import_module(SERVICES[service].module.partition(".")[0])
    inside = pkgutil.walk_packages(getattr(package, "__path__", []), f"{package.__name__}.")
    for module in (package, *(import_module(each.name) for each in inside)):
        for name, value in vars(module).items():
            is_struct = isinstance(value, type) and issubclass(value, msgspec.Struct)
            if is_struct and name.endswith("Settings") and value not in _OF_EVERY_SERVICE:
                yield value


def _field_docstrings(struct: type[msgspec.Struct]) -> dict[str, str]:
    """Python keeps no docstring of a field, so they are read from the source."""
    found = {}
    for base in reversed(struct.__mro__[: struct.__mro__.index(msgspec.Struct)]):
        [definition] = ast.parse(inspect.getsource(base)).body
        for pair in pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[name] = " ".join(text.split())
    return found


def _default(each: msgspec.structs.FieldInfo) -> str:
    if each.required:
        return "required"
    if each.default is None or each.default == "":
        return "unset by default"
    return "default " + msgspec.json.encode(each.default).decode()
