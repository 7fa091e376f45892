"""An operator who holds one small tournament after another, and what must be true of each."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.match import MatchScheduled
from wulin_schemas.tournament import (
    EntriesClosed,
    TournamentFinished,
    TournamentOpened,
    TournamentRoundPaired,
    TournamentRoundPlayed,
)

_ENTRANTS = ("chunyang_novice", "badao_novice", "shaolin_novice")
_FINAL_MATCHES = 4
_SHORT_DEADLINE = timedelta(seconds=15)


@dataclass
class Held:
    name: str
    entries: set = field(default_factory=set)
    order: list | None = None
    """The final standings, if the client saw them."""


async def hold(clients):
    entrants = []
    for number, house in enumerate(HOUSE_FIGHTERS[name] for name in _ENTRANTS):
        me = await clients.call(
            "POST", "/fighters", {"name": f"Entrant {number}", "sect": house.sect}
        )
        code = {"code": f"{house.code}\n// An entrant"}
        await clients.call("PUT", f"/fighters/{me['id']}/code", code, token=me["token"])
        entrants.append(me)
    for turn in clients.turns():
        await _hold_one(clients, f"Cup {turn}", entrants, closes_itself=turn % 2)


async def _hold_one(clients, name, entrants, closes_itself):
    operator = clients.fleet.operator_token
    deadline = datetime.now(UTC) + (_SHORT_DEADLINE if closes_itself else timedelta(days=1))
    order = {"name": name, "deadline": deadline.isoformat(), "maps": ["temple"], "finalists": 2}
    # A fault may outlast the short deadline.
    opening = {"token": operator, "key": name.replace(" ", "-"), "unless": "bad_deadline"}
    if not (opened := await clients.call("POST", "/operator/tournaments", order, **opening)):
        return
    await clients.call("POST", "/operator/tournaments", order, **opening)
    path = f"/tournaments/{opened['id']}"
    held = clients.told.tournaments[opened["id"]] = Held(name)
    for me in entrants:
        if await clients.call(
            "PUT", f"{path}/entry", {}, token=me["token"], unless="entries_closed"
        ):
            held.entries.add(me["id"])
    if not closes_itself:
        # The answer also shows how far play has come.
        closing = f"/operator{path}/close"
        await clients.repeatable("POST", closing, token=operator, same="closed_early")
    for _ in clients.turns():
        view = await clients.call("GET", f"{path}?wait=3")
        if view["status"] == "finished":
            held.order = [row["entry"] for row in view["standings"]]
            return


def unfinished(told, seen):
    for tournament, held in told.tournaments.items():
        if not _of(TournamentFinished, seen.events["tournament"].get(tournament, ())):
            yield f"{held.name} never finished"


def each_tournament_was_played_out_once(told, seen):
    if not any(len(held.entries) > 1 for held in told.tournaments.values()):
        yield "no tournament had two entries, so there is nothing to check"
    yield from unfinished(told, seen)
    everything = [event for events in seen.events["tournament"].values() for event in events]
    for name, times in Counter(e.terms.name for e in _of(TournamentOpened, everything)).items():
        if times > 1:
            yield f"{name} was opened {times} times"
    matches = Counter(
        match.tournament
        for events in seen.events["match"].values()
        for match in _of(MatchScheduled, events)
    )
    for tournament, held in told.tournaments.items():
        events = seen.events["tournament"].get(tournament, ())
        if _of(TournamentFinished, events):
            yield from (f"{held.name} {f}" for f in _faults(held, events, matches[tournament]))


def _faults(held, events, matches):
    closings, endings = _of(EntriesClosed, events), _of(TournamentFinished, events)
    if (len(closings), len(endings)) != (1, 1):
        yield f"was closed {len(closings)} times and finished {len(endings)} times"
    for kind in (TournamentRoundPaired, TournamentRoundPlayed):
        rounds = [event.round for event in _of(kind, events)]
        if rounds != list(range(1, len(rounds) + 1)):
            yield f"has {kind.__name__} for the rounds {rounds}"
    order = [row.entry for row in endings[0].standings]
    for fighter in held.entries - set(order):
        yield f"lacks the entry of fighter {fighter}"
    if held.order not in (None, order):
        yield "has other standings than the client saw"
    # Every pair meets once from each side.
    size = len(order)
    if matches != (due := size * (size - 1) + _FINAL_MATCHES * (size > 1)):
        yield f"has {matches} matches, and should have {due}"
    for row in endings[0].standings:
        if (counted := row.wins + row.draws + row.losses) != 2 * (size - 1):
            yield f"counts {counted} matches of fighter {row.entry}"


def _of(kind, events):
    return [event for event in events if isinstance(event, kind)]
