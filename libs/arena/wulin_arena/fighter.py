"""The `fighter` entity."""

import unicodedata
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from wulin_arena.rulebook import CURRENT
from wulin_schemas.fighter import (
    CodeSubmitted,
    FighterBanned,
    FighterEvent,
    FighterPardoned,
    FighterRegistered,
    FighterRenamed,
    ModerateFighter,
    RegisterFighter,
    ReplaceToken,
    TokenReplaced,
)
from wulin_schemas.problems import Refusal

MAX_NAME_CHARS = 64
MAX_REASON_CHARS = 200
HOUSE_AGENT = "house"
_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


class Fighter(msgspec.Struct, frozen=True, kw_only=True):
    registered: bool = False
    name: str = ""
    sect: str = ""
    token_hash: str | None = None
    ban_reason: str | None = None
    version: int = 0
    code_hash: str | None = None


class AdoptCode(msgspec.Struct, frozen=True):
    code_hash: str
    replaces: int | None = None


class InstallHouseFighter(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    sect: str
    code_hash: str


Command = RegisterFighter | InstallHouseFighter | AdoptCode | ReplaceToken | ModerateFighter


def initial() -> Fighter:
    return Fighter()


def decide(command: Command, state: Fighter) -> Sequence[FighterEvent]:
    match command:
        case RegisterFighter():
            return [] if state.registered else [_register(command)]
        case InstallHouseFighter(name=name, sect=sect, code_hash=code_hash):
            arrival = FighterRegistered(name=name, sect=sect, agent=HOUSE_AGENT, token_hash=None)
            return [*([] if state.registered else [arrival]), *_adopt(code_hash, state)]
        case _ if not state.registered:
            raise unknown_fighter()
        case AdoptCode(code_hash=code_hash, replaces=replaces):
            check_not_banned(state)
            if replaces not in (None, state.version) and code_hash != state.code_hash:
                raise Refusal("superseded", "Other code has been submitted meanwhile.", 409)
            return _adopt(code_hash, state)
        case ReplaceToken(token_hash=token_hash, by_operator=by_operator):
            if state.token_hash is None:
                raise Refusal("house_fighter", "A house fighter has no token.", 409)
            if command.replaces not in (None, state.token_hash):
                raise Refusal("bad_token", "This token has been replaced.", 401)
            replaced = TokenReplaced(token_hash=token_hash, by_operator=by_operator)
            return [] if token_hash == state.token_hash else [replaced]
        case ModerateFighter():
            return _moderate(command, state)


def evolve(state: Fighter, event: FighterEvent) -> Fighter:
    match event:
        case FighterRegistered(name=name, sect=sect, token_hash=token_hash):
            return Fighter(registered=True, name=name, sect=sect, token_hash=token_hash)
        case CodeSubmitted(code_version=version, code_hash=code_hash):
            return replace(state, version=version, code_hash=code_hash)
        case TokenReplaced(token_hash=token_hash):
            return replace(state, token_hash=token_hash)
        case FighterRenamed(name=name):
            return replace(state, name=name)
        case FighterBanned(reason=reason):
            return replace(state, ban_reason=reason)
        case FighterPardoned():
            return replace(state, ban_reason=None)


def unknown_fighter() -> Refusal:
    detail = (
        "No fighter has this id. A house fighter's is SECT_novice, SECT_adept, SECT_master or "
        "SECT_elder; the leaderboard lists the rest."
    )
    return Refusal("unknown_fighter", detail, 404)


def check_not_banned(state: Fighter) -> None:
    if state.ban_reason is not None:
        raise Refusal("banned", f"{state.name} is banned. {state.ban_reason}".strip(), 403)


def code_to_fight_with(state: Fighter) -> str:
    """The hash of the code that it would fight with now."""
    if not state.registered:
        raise unknown_fighter()
    check_not_banned(state)
    if state.code_hash is None:
        raise Refusal("no_code", f"{state.name} has submitted no code yet.", 409)
    return state.code_hash


def _register(command: RegisterFighter) -> FighterRegistered:
    agent = (command.agent or "").strip()
    if agent.casefold() == HOUSE_AGENT:
        raise Refusal("bad_agent", f"The agent {HOUSE_AGENT!r} stands for the house fighters.")
    return FighterRegistered(
        name=checked_line("name", command.name, MAX_NAME_CHARS),
        sect=CURRENT.sect(command.sect.strip().lower()).key,
        agent=checked_line("agent", agent, MAX_NAME_CHARS) if agent else None,
        token_hash=command.token_hash,
    )


def _adopt(code_hash: str, state: Fighter) -> list[FighterEvent]:
    if code_hash == state.code_hash:
        return []
    return [CodeSubmitted(code_version=state.version + 1, code_hash=code_hash)]


def _moderate(command: ModerateFighter, state: Fighter) -> list[FighterEvent]:
    events: list[FighterEvent] = []
    if command.name not in (None, state.name):
        events.append(FighterRenamed(name=checked_line("name", command.name, MAX_NAME_CHARS)))
    if command.banned and state.ban_reason is None:
        reason = command.reason and checked_line("reason", command.reason, MAX_REASON_CHARS)
        events.append(FighterBanned(reason=reason))
    if command.banned is False and state.ban_reason is not None:
        events.append(FighterPardoned())
    return events


def checked_line(field: str, text: str, most_chars: int) -> str:
    text = text.strip()
    if not 1 <= len(text) <= most_chars:
        raise Refusal(f"bad_{field}", f"The {field} must be 1 to {most_chars} characters long.")
    for character in text:
        breaks_line = unicodedata.category(character) in ("Cc", "Zl", "Zp")
        if breaks_line or unicodedata.bidirectional(character) in _DIRECTION_CONTROLS:
            detail = f"The {field} has the control character U+{ord(character):04X}."
            raise Refusal(f"bad_{field}", detail)
    return text
