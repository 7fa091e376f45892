"""Every kind of entity and every request in this package."""

import importlib
import pkgutil
from functools import cache
from typing import Any

import wulin_schemas
from wulin_schemas.envelope import Event, Kind
from wulin_schemas.requests import Request


@cache
def kinds() -> dict[str, Kind[Event]]:
    found = {value.name: value for value in _definitions() if isinstance(value, Kind)}
    return dict(sorted(found.items()))


@cache
def requests() -> list[type[Request[Any]]]:
    classes = {value for value in _definitions() if isinstance(value, type)}
    found = {cls for cls in classes if issubclass(cls, Request) and cls is not Request}
    return sorted((cls for cls in found if not found & set(cls.__subclasses__())), key=repr)


def _definitions() -> list[object]:
    modules = pkgutil.iter_modules(wulin_schemas.__path__, "wulin_schemas.")
    return [value for m in modules for value in vars(importlib.import_module(m.name)).values()]
