"""A server's tournaments in words. The command line and MCP share them."""

from collections.abc import Iterator
from datetime import UTC, datetime

from wulin_schemas.tournament_views import (
    EntryReceipt,
    TournamentPage,
    TournamentSummary,
    TournamentView,
)
from wulin_text.safe import one_line

LISTED = 16
"""A model is shown this many of the standings, and its own row."""

_FORMATS = {
    "auto": "round robin, or Swiss if large",
    "round_robin": "round robin",
    "swiss": "Swiss",
}


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def phase(tournament: TournamentSummary) -> str:
    if tournament.status == "open":
        whom = "by invitation" if tournament.invited else "to all"
        return f"open {whom} until {moment(tournament.deadline)}"
    return f"won by {one_line(tournament.winner.name)}" if tournament.winner else tournament.status


def heading(view: TournamentView) -> Iterator[str]:
    yield f"{one_line(view.name)}: {phase(view)}. Entries: {view.entry_count}."
    knockout = f", then a knockout of {view.finalists}" if view.finalists else ""
    yield (
        f"Format: {_FORMATS[view.format]}{knockout}. A pair plays {2 * view.sets * len(view.maps)}"
        f" matches, on {', '.join(view.maps)}, by version {view.arena_rules} of the rules."
    )
    if view.closed_early:
        yield f"The operator closed entries early, at {moment(view.closed_early)}."
    if view.removed:
        yield f"Taken out: {', '.join(one_line(entry.name) for entry in view.removed)}."
    if view.cancelled_because:
        yield f"Cancelled: {one_line(view.cancelled_because)}"
    if view.round:
        played = f"{view.matches_played} of {view.matches} matches played"
        yield f"Round {view.round} of {view.rounds}: {played}."


def knockout(view: TournamentView) -> Iterator[str]:
    names = {entry.id: one_line(entry.name) for entry in view.entries}
    for stage in view.bracket:
        title = "Final" if len(stage) == 1 else f"Last {2 * len(stage)}"
        for tie in stage:
            if tie.second:
                score = f"won-lost-drawn {tie.wins}-{tie.losses}-{tie.draws}"
                result = f", {score}. Winner: {names[tie.winner]}" if tie.winner else ""
                yield f"{title}: {names[tie.first]} against {names[tie.second]}{result}"


def entered(receipt: EntryReceipt) -> str:
    return (
        f"Version {receipt.version} is entered. Later code plays only if you enter again"
        " before the deadline."
    )


def list_brief(page: TournamentPage) -> str:
    lines = [
        f"- {each.id}: {one_line(each.name)}, {phase(each)}. Entries: {each.entry_count}."
        for each in page.tournaments
    ]
    return "\n".join(lines) or "This server has held no tournament."


def brief(view: TournamentView, me: str | None, link: str) -> str:
    lines = list(heading(view))
    if me:
        own = next((entry for entry in view.entries if entry.id == me), None)
        lines.append(f"Your entry is version {own.version}." if own else "You have no entry.")
    lines += [
        f"{row.place}. {one_line(row.name)} ({'you' if row.entry == me else row.entry}):"
        f" {row.rating} ({row.low} to {row.high}),"
        f" won-lost-drawn {row.wins}-{row.losses}-{row.draws}"
        for row in view.standings
        if row.place <= LISTED or row.entry == me
    ]
    return "\n".join([*lines, *knockout(view), f"People watch it at {link}"])
