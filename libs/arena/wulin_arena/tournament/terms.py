"""The terms that a tournament may be opened with."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from wulin_arena.fighter import MAX_NAME_CHARS, checked_line
from wulin_arena.rulebook import RULEBOOKS, Rulebook
from wulin_arena.tournament.rules import TournamentRules
from wulin_schemas.problems import Refusal
from wulin_schemas.tournament import Terms

MAX_DAYS_OPEN = 366


def playable_rulebook(version: str) -> Rulebook:
    """For a version that somebody asks for. One that the log names needs an upgrade instead."""
    if version not in RULEBOOKS:
        detail = f"This server cannot play version {version[:40]!r} of the arena's rules."
        raise Refusal("unknown_rules", f"{detail} It has {', '.join(RULEBOOKS)}.")
    return RULEBOOKS[version]


def checked_terms(terms: Terms, rules: TournamentRules) -> Terms:
    book = RULEBOOKS[terms.arena_rules]
    maps = tuple(dict.fromkeys(book.map(key.strip().lower()).key for key in terms.maps))
    if not maps:
        raise Refusal("no_maps", "A tournament needs at least one map.")
    _require_within("sets", terms.sets, 1, rules.most_sets)
    if terms.finalists:
        _require_within("finalists", terms.finalists, 2, rules.most_finalists)
    if terms.rounds is not None:
        if terms.format != "swiss":
            raise Refusal("bad_rounds", "Only the format swiss takes a number of rounds.")
        _require_within("rounds", terms.rounds, 1, rules.most_swiss_rounds)
    return replace(terms, name=checked_line("name", terms.name, MAX_NAME_CHARS), maps=maps)


def require_coming(deadline: datetime, now: datetime) -> None:
    if deadline <= now:
        detail = f"The deadline has passed: it is {now.astimezone(UTC):%Y-%m-%d %H:%M} UTC."
        raise Refusal("bad_deadline", detail)
    if deadline > now + timedelta(days=MAX_DAYS_OPEN):
        raise Refusal("bad_deadline", f"The deadline must be within {MAX_DAYS_OPEN} days.")


def most_entries(terms: Terms, rules: TournamentRules) -> int:
    return rules.most_in_round_robin if terms.format == "round_robin" else rules.most_entries


def _require_within(field: str, number: int, least: int, most: int) -> None:
    if not least <= number <= most:
        raise Refusal(f"bad_{field}", f"The number of {field} must be from {least} to {most}.")
