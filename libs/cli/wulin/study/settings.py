"""study.toml, as people write it."""

import re
import shlex
import tomllib
import unicodedata
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from wulin_arena.rulebook import CURRENT
from wulin_arena.sects import DEFAULT_SECT
from wulin_sandbox.entrants import house_tier, map_keys
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.gauntlet import ALL_MAPS, WHOLE_HOUSE
from wulin_schemas.problems import Refusal
from wulin_schemas.study import Budget
from wulin_text.safe import printable_line
from wulin_text.utf8 import expecting_utf8

MAX_FILE_BYTES = 256 << 10
MOST_CONTESTANTS = 16
MOST_REPEATS = 100

_Name = Annotated[str, Meta(min_length=1, max_length=64)]
_Price = Annotated[float, Meta(ge=0, le=100_000)]
_Names = str | list[str]
# These would get past the budget, or put a key where it is not hidden from the report.
_OUR_OPTIONS = {
    *("model", "messages", "tools", "stream", "n", "max_tokens", "max_completion_tokens"),
    *("max_retries", "num_retries", "api_base", "api_key"),
}
_ONLY_FOR_MODELS = ("api_base", "api_key_env", "usd_per_million_tokens", "options")


class _Table(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Contestant(_Table, frozen=True, kw_only=True):
    """It has a `command` or a `model`."""

    name: _Name
    instructions: str = ""
    command: str | list[str] = []
    profile: str | None = None
    model: str | None = None
    api_base: str | None = None
    api_key_env: str | None = None
    max_tokens: Annotated[int, Meta(ge=1)] = 8192
    context_tokens: Annotated[int, Meta(ge=1)] = 32_768
    usd_per_million_tokens: tuple[_Price, _Price] | None = None
    options: dict[str, Any] = {}


class Study(_Table, frozen=True, kw_only=True):
    """`read_study` leaves every list of names a list of keys."""

    name: str = ""
    instructions: str = ""
    seed: int = 1
    rounds: Annotated[int, Meta(ge=1, le=100)] = 3
    repeats: Annotated[int, Meta(ge=1, le=MOST_REPEATS)] = 1
    sects: _Names = DEFAULT_SECT
    maps: _Names = ALL_MAPS
    sets: Annotated[int, Meta(ge=1, le=100)] = 4
    rated_against: _Names = WHOLE_HOUSE
    at_once: Annotated[int, Meta(ge=1)] = MOST_CONTESTANTS
    budget: Budget = Budget()
    contestants: Annotated[list[Contestant], Meta(min_length=1, max_length=MOST_CONTESTANTS)] = (
        msgspec.field(name="contestant")
    )


def read_study(path: Path) -> Study:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise Refusal("file_too_large", f"{path} is over {MAX_FILE_BYTES >> 10} KiB.")
    with expecting_utf8(path):
        text = content.decode("utf-8-sig")
    try:
        study = msgspec.convert(_in_lower_case(tomllib.loads(text)), Study, strict=False)
        return _checked(replace(study, name=study.name or path.stem))
    except RecursionError:
        raise Refusal("bad_study", f"{path} is nested too deeply.") from None
    except (ValueError, Refusal, msgspec.ValidationError) as error:
        raise Refusal("bad_study", f"{path}: {error}{_advice(str(error))}") from None


def _in_lower_case(value: Any) -> Any:
    """A provider's own options stay as they are written."""
    if isinstance(value, list):
        return [_in_lower_case(each) for each in value]
    if not isinstance(value, dict):
        return value
    lowered = {
        key.lower(): each if key.lower() == "options" else _in_lower_case(each)
        for key, each in value.items()
    }
    if len(lowered) < len(value):
        raise ValueError(f"Two of the keys {', '.join(value)} differ only in letter case.")
    return lowered


def _advice(error: str) -> str:
    if "missing required field `contestant`" in error:
        return ". Add a [[contestant]] with a name, and a command or a model."
    if not (unknown := re.search(r"unknown field `(.*?)`", error)):
        return ""
    table = Budget if "$.budget" in error else Contestant if "$.contestant" in error else Study
    known = table.__struct_encode_fields__
    near = get_close_matches(unknown[1], known, n=1)
    return f". Did you mean `{near[0]}`?" if near else f". The keys are: {', '.join(known)}."


def _checked(study: Study) -> Study:
    contestants = [_checked_contestant(each) for each in study.contestants]
    names = [each.name.casefold() for each in contestants]
    for each in contestants:
        if names.count(each.name.casefold()) > 1:
            raise ValueError(f"Two contestants are named {each.name}.")
    sects = _listed("sects", study.sects)
    sects = list(CURRENT.sects) if "all" in sects else [CURRENT.sect(key).key for key in sects]
    house = [
        each
        for name in _listed("rated_against", study.rated_against)
        for each in house_tier(name) or [name]
    ]
    if unknown := [name for name in house if name not in HOUSE_FIGHTERS]:
        raise ValueError(f"`rated_against` takes house fighters and tiers, not {unknown[0]!r}.")
    return replace(
        study,
        contestants=contestants,
        sects=sects,
        maps=map_keys(_listed("maps", study.maps)),
        rated_against=list(dict.fromkeys(house)),
    )


def _checked_contestant(given: Contestant) -> Contestant:
    name = unicodedata.normalize("NFC", given.name.strip())
    if not name or printable_line(name) != name:
        raise ValueError(f"The name {given.name!r} is blank or has a control character.")
    command = shlex.split(given.command) if isinstance(given.command, str) else given.command
    if bool(command) == bool(given.model):
        raise ValueError(f"{name} needs either a `command` or a `model`.")
    if any("\0" in word for word in command):
        raise ValueError(f"The command of {name} has a null character.")
    for key in _ONLY_FOR_MODELS if command else ("profile",):
        if getattr(given, key):
            raise ValueError(f"{name} has a `{'command' if command else 'model'}`, so no `{key}`.")
    if ours := sorted(_OUR_OPTIONS & given.options.keys()):
        raise ValueError(f"The `options` of {name} cannot set `{ours[0]}`.")
    return replace(given, name=name, command=command)


def _listed(key: str, names: _Names) -> list[str]:
    parts = names.split(",") if isinstance(names, str) else names
    if not (listed := list(dict.fromkeys(filter(None, (p.strip().lower() for p in parts))))):
        raise ValueError(f"`{key}` is empty.")
    return listed
