"""One hash of everything that a fold's result depends on, besides the log.

A saved fold is used only by code with the same identity. It errs towards folding again: it covers
every file of each package that the fold's code imports, however indirectly, the version of Python,
and every installed library.
"""

import dataclasses
import importlib.util
import os
import re
import secrets
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any

import msgspec

from wulin_schemas.envelope import Kind
from wulin_schemas.ids import content_hash, derive_id

_IMPORT = re.compile(rb"^[ \t]*(?:from[ \t]+(\w+)\S*[ \t]+import\b|import[ \t]+([^#\n]+))", re.M)
_MAX_DEPTH = 8
_STARTED_NS = time.time_ns()
_THIS_PROCESS = secrets.token_hex(16)


def fold_identity(*parts: object) -> str:
    """The parts are the fold's functions or module, its kinds, and any plain values."""
    origins: dict[str, list[Path]] = {}
    described = _describe(parts, origins, _MAX_DEPTH)
    libraries = sorted(digest for folder in _installed().values() for digest in folder)
    sources = frozenset((package, tuple(places)) for package, places in origins.items())
    return derive_id(sys.version, described, _hash_of_sources(sources), *libraries)


@cache
def _hash_of_sources(sources: frozenset[tuple[str, tuple[Path, ...]]]) -> str:
    """A process keeps running the code that it loaded, so each set of packages is walked once."""
    origins = {package: list(places) for package, places in sources}
    return derive_id(*sorted(_source_hashes(origins)))


def _describe(part: object, origins: dict[str, list[Path]], depth: int) -> str:
    """Which code this is, and the values bound to it. Notes in `origins` where its source is."""
    name, inner = "", tuple[object, ...]()
    match part:
        case None | str() | bytes() | int() | float():
            return repr(part)
        case ModuleType():
            name = _note_origin(vars(part), origins)
        case type():
            module = sys.modules.get(part.__module__)
            name = f"{_note_origin(vars(module) if module else {}, origins)}.{part.__qualname__}"
            inner = part.__bases__
        case FunctionType():
            place = f"{part.__qualname__}:{part.__code__.co_firstlineno}"
            name = f"{_note_origin(part.__globals__, origins)}.{place}"
            inner = (*_closure(part), part.__defaults__, part.__kwdefaults__)
        case MethodType():
            inner = part.__func__, part.__self__, getattr(part.__self__, "__dict__", None)
        case partial():
            inner = part.func, part.args, part.keywords
        case Kind():
            inner = part.name, part.types
        case tuple():
            inner = part
        case Mapping():
            inner = tuple(part.items())
        case msgspec.Struct():
            inner = type(part), *msgspec.structs.astuple(part)
        case _ if dataclasses.is_dataclass(part):
            inner = type(part), *(getattr(part, f.name) for f in dataclasses.fields(part))
        case _ if callable(part):
            inner = type(part), getattr(part, "__dict__", None)
        case _:
            # A list or a connection changes while the program runs. It is state, not a setting.
            inner = (type(part),)
    return f"{name}({','.join(_describe(each, origins, depth - 1) for each in inner if depth)})"


def _closure(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not assigned yet
            yield cell.cell_contents


def _note_origin(module: Mapping[str, Any], origins: dict[str, list[Path]]) -> str:
    name: str = module.get("__name__", "")
    package = (module.get("__package__") or name).partition(".")[0]
    if package not in sys.stdlib_module_names:
        places = _places(module.get("__file__") or "", package if module.get("__package__") else "")
        if not places:
            return secrets.token_hex(16)  # With no source, nothing shows that it is the same code.
        origins[package] = places
    return name


@cache
def _places(file: str, package: str) -> list[Path]:
    """Where the source of a loaded module's package is, or the module's own if it has none."""
    if not Path(file).is_file():
        return []
    return (_find(package) if package else []) or [Path(file)]


def _source_hashes(origins: dict[str, list[Path]]) -> Iterator[str]:
    waiting, seen = list(origins.values()), {*origins, *sys.stdlib_module_names}
    while waiting:
        for name, file in _files(waiting.pop()):
            digest, imported = _read(file)
            yield f"{name} {digest}"
            for package in imported - seen:
                seen.add(package)
                places = _find(package)
                # A library's RECORD has its hashes. Wulin's own files may have been patched since.
                if package.startswith("wulin") or all(p.parent not in _installed() for p in places):
                    waiting.append(places)


def _find(package: str) -> list[Path]:
    """The folders of a top-level package, or the file of a module. It imports nothing."""
    with suppress(ValueError):
        if spec := importlib.util.find_spec(package):
            places = spec.submodule_search_locations or [spec.origin or ""]
            return [Path(place) for place in places if place]
    return []


@cache
def _installed() -> dict[Path, list[str]]:
    """The folders that libraries are installed in, each with the hashes of their RECORD files."""
    records = {folder: list(folder.glob("*.dist-info/RECORD")) for folder in map(Path, sys.path)}
    return {folder: [_read(f)[0] for f in files] for folder, files in records.items() if files}


def _files(places: list[Path]) -> Iterator[tuple[str, Path]]:
    """Data files too. Names are relative, so replicas agree wherever they are installed."""
    for place in places:
        if place.is_file():
            yield place.name, place
        for folder, inner, names in os.walk(place):
            inner[:] = [name for name in inner if name[0] != "." and name != "__pycache__"]
            within = os.path.relpath(folder, place.parent)
            for name in names:
                if name[0] != "." and (file := Path(folder, name)).is_file():
                    yield f"{within}/{name}", file


def _read(file: Path) -> tuple[str, frozenset[str]]:
    """A file's hash, and the top-level packages that it imports."""
    status = file.stat()
    return _read_once(file, status.st_ctime_ns, status.st_size)


@cache
def _read_once(file: Path, changed_ns: int, _size: int) -> tuple[str, frozenset[str]]:
    content = file.read_bytes()
    statements = _IMPORT.findall(content) if file.suffix == ".py" else []
    names = re.findall(rb"(?:^|,)\s*(\w+)", b",".join(map(b"".join, statements)))
    # After a `git pull` or a `pip install`, the file is no longer the code that this process runs.
    owner = _THIS_PROCESS if changed_ns > _STARTED_NS else ""
    return content_hash(content) + owner, frozenset(name.decode() for name in names)
