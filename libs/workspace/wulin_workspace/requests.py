"""What a file in the mailbox asks for."""

import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Annotated, Any, get_args

import msgspec
from msgspec.structs import replace

from wulin_schemas.api import (
    MAX_TRIAL_MATCHES,
    GauntletMatches,
    Margin,
    Names,
    TrialSeed,
    VersionNumber,
)
from wulin_schemas.gauntlet import ALL_MAPS, DEFAULT_MARGIN, WHOLE_HOUSE
from wulin_schemas.problems import Refusal
from wulin_text.utf8 import expecting_utf8

MAX_FILE_BYTES = 256 << 10
TRIAL_MATCHES = 20

_FileName = Annotated[str, msgspec.Meta(min_length=1, max_length=1000, pattern=r"^[^\x00]*$")]


class _Request(
    msgspec.Struct,
    frozen=True,
    kw_only=True,
    tag=str.lower,
    forbid_unknown_fields=True,
    omit_defaults=True,
):
    pass


class _WithCode(_Request, frozen=True, kw_only=True):
    file: _FileName | None = None
    code: str = ""


class Trial(_WithCode, frozen=True, kw_only=True):
    """With no `opponent`, against every house fighter."""

    opponent: str | None = None
    matches: Annotated[int, msgspec.Meta(ge=1, le=MAX_TRIAL_MATCHES)] = TRIAL_MATCHES
    map: str | None = None
    seed: int | None = None


class Gauntlet(_WithCode, frozen=True, kw_only=True):
    """`baseline` names a file, which is read into `baseline_code`."""

    vs: Names = WHOLE_HOUSE
    map: Names = ALL_MAPS
    both_sides: bool = True
    baseline: _FileName | None = None
    baseline_code: str | None = None
    baseline_version: VersionNumber | None = None
    margin: Margin = DEFAULT_MARGIN
    matches: GauntletMatches | None = None
    seed: TrialSeed | None = None


class Rematch(_WithCode, frozen=True, kw_only=True):
    match: str


class Submit(_WithCode, frozen=True, kw_only=True):
    pass


class Challenge(_Request, frozen=True, kw_only=True):
    opponent: str
    map: str | None = None


class Diagnosis(_Request, frozen=True, kw_only=True):
    """With no `match`, of the latest version's losses."""

    match: str = ""


class Status(_Request, frozen=True, kw_only=True):
    pass


class Letter(_WithCode, frozen=True, kw_only=True):
    """Its code, if it has any, is for a duel."""

    to: str
    text: str


class Letters(_Request, frozen=True, kw_only=True):
    after: Annotated[int, msgspec.Meta(ge=0)] = 0


class Pal(_Request, frozen=True, kw_only=True):
    command: str
    new: bool = False


Request = (
    Trial | Gauntlet | Rematch | Submit | Challenge | Diagnosis | Status | Letter | Letters | Pal
)
_TYPES = [kind.__struct_config__.tag for kind in get_args(Request)]


def is_script(name: str) -> bool:
    return PurePath(name).suffix.lower() == ".js"


def read_request(name: str, read: Callable[[str], bytes]) -> Request:
    """The request in `mailbox/name`, with the code of any file that it names."""
    path = f"mailbox/{name}"
    if is_script(name):
        request: Request = Trial(code=_text(path, read))
    elif PurePath(name).suffix.lower() == ".json":
        request = _decode(_text(path, read))
    else:
        raise Refusal("unknown_kind", "A request is a file whose name ends in .js or .json.")
    if not isinstance(request, _WithCode) or (isinstance(request, Letter) and not request.file):
        return request
    if bool(request.file) == bool(request.code):
        raise Refusal("invalid_request", 'Give either "file", such as "fighter.js", or "code".')
    if isinstance(request, Gauntlet) and request.baseline:
        if request.baseline_code is not None:
            raise Refusal("two_baselines", 'Give "baseline" or "baseline_code", not both.')
        request = replace(request, baseline_code=_text(request.baseline, read))
    return replace(request, code=_text(request.file, read)) if request.file else request


def may_be_unfinished(outcome: Request | Refusal) -> bool:
    """Only a guess, which decides how long a file must lie still before it is taken."""
    if isinstance(outcome, Refusal):
        return outcome.code in {"empty_file", "not_utf8", "malformed_json", "unknown_kind"}
    if not isinstance(outcome, _WithCode) or not outcome.code:
        return False
    unclosed = sum(map(outcome.code.count, "{[(")) > sum(map(outcome.code.count, "}])"))
    return unclosed or "}" not in outcome.code.partition("onIdle")[2]


def _text(path: str, read: Callable[[str], bytes]) -> str:
    with expecting_utf8(path):
        text = read(path).decode("utf-8-sig")
    if not text.strip():
        raise Refusal("empty_file", f"{path} is empty.")
    return text


def _decode(text: str) -> Request:
    try:
        return msgspec.convert(_in_lower_case(msgspec.json.decode(text)), Request, strict=False)  # type: ignore[no-any-return]
    except msgspec.ValidationError as error:
        raise Refusal("invalid_request", f"{error}."[:500]) from None
    except msgspec.DecodeError as error:
        at = re.search(r"\(byte (\d+)\)", str(error))
        line = text.encode()[: int(at[1])].count(b"\n") + 1 if at else None
        raise Refusal("malformed_json", f"{error}.", line=line) from None
    except RecursionError:
        raise Refusal("invalid_request", "The JSON is nested too deeply.") from None


def _in_lower_case(value: object) -> dict[str, Any]:
    pairs = value.items() if isinstance(value, dict) else ()
    fields = {key.lower(): given for key, given in pairs if given is not None}
    if (kind := str(fields.get("type")).strip().lower()) not in _TYPES:
        detail = f'A request is an object whose "type" is one of: {", ".join(_TYPES)}.'
        found = f" This one's is {kind[:60]!r}." if "type" in fields else ""
        raise Refusal("invalid_request", detail + found)
    return fields | {"type": kind}
