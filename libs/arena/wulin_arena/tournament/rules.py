"""Every version of the rules that admit, pair and place a tournament's entries."""

from dataclasses import dataclass

from wulin_schemas.rules import Versions


@dataclass(frozen=True, kw_only=True)
class TournamentRules:
    """A set is a match from each side on each map."""

    version: str
    most_entries: int
    """The largest record, which has the last round and the final standings, is then 160 KiB."""
    most_in_round_robin: int
    auto_round_robin: int
    """The format `auto` is Swiss for a larger field."""
    extra_swiss_rounds: int
    """By default, beyond those that it takes to halve the field down to one."""
    most_swiss_rounds: int
    most_sets: int
    most_finalists: int
    knockout_length: int
    """A tie of the knockout has this many times the sets of an earlier round."""


TOURNAMENT_RULES = Versions(
    "tournament",
    TournamentRules(
        version="1",
        most_entries=512,
        most_in_round_robin=128,
        auto_round_robin=64,
        extra_swiss_rounds=4,
        most_swiss_rounds=24,
        most_sets=4,
        most_finalists=32,
        knockout_length=2,
    ),
)
