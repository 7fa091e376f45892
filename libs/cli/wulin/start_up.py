"""Making a process quick to start and to end. Most of a short one's time goes on imports."""

import atexit
import gc
import importlib
import sys
from types import ModuleType

_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def collect_garbage_less_often() -> None:
    """Imports make many objects and no garbage, and at exit nothing needs to be freed."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def import_nats_without_aiohttp() -> None:
    """nats-py imports aiohttp, which takes longer than nats-py itself, only for `ws://` URLs."""
    if "aiohttp" not in sys.modules:
        sys.modules["aiohttp"] = _ImportedOnUse("aiohttp")
        try:
            importlib.import_module("nats")
        finally:
            del sys.modules["aiohttp"]


class _ImportedOnUse(ModuleType):
    def __getattr__(self, name: str) -> object:
        return getattr(importlib.import_module(self.__name__), name)
