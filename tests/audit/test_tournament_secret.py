"""The secret of a tournament's seeds is private content, and is kept like the rest."""

from datetime import UTC, datetime, timedelta

from tests.audit import live
from tests.audit.test_backup import new_system  # noqa: F401
from wulin_arena.tournament import entity
from wulin_eventlog.buckets import Bucket
from wulin_eventlog.entities import Entities
from wulin_eventlog.streams import PRIVATE_BUCKET
from wulin_runtime.private import LOST_SECRET
from wulin_schemas.ids import content_hash
from wulin_schemas.tournament import (
    TOURNAMENT,
    CloseEntries,
    OpenTournament,
    Terms,
    TournamentOpened,
)
from wulin_schemas.tournament_views import GetTournament


async def test_it_survives_a_restore_and_its_loss_cancels(link, start, new_system):  # noqa: F811
    for name in ("replay-store", "arena-sim"):
        await start(name)
    deadline = datetime.now(UTC) + timedelta(hours=1)
    terms = Terms(name="Cup", deadline=deadline, maps=("temple",), arena_rules="1")
    await link.bus.ask(OpenTournament(tournament="cup", terms=terms))
    commitment = (await link.bus.ask(GetTournament(tournament="cup"))).secret_hash
    export = await live.export(link, with_code=True)
    await new_system.save()

    await new_system.load(latest=True)
    for name in ("replay-store", "arena-sim"):
        await new_system.start(name)
    await new_system.link.bus.ask(CloseEntries(tournament="cup"))
    secret = (await new_system.link.bus.ask(GetTournament(tournament="cup"))).secret.encode()
    assert content_hash(secret) == commitment and secret not in export

    # As `wulin restore --accept-loss` leaves it.
    await Bucket(link.jetstream, PRIVATE_BUCKET).put(commitment, LOST_SECRET)
    await link.bus.ask(CloseEntries(tournament="cup"))
    lost = await link.bus.ask(GetTournament(tournament="cup"))
    assert (lost.status, lost.cancelled_because) == ("cancelled", "Its secret was lost.")


async def test_a_missing_one_raises_an_alarm_and_holds_up_no_other(link, start):
    """Both deadlines passed while no arena-sim was running."""
    terms = Terms(name="Cup", deadline=datetime.now(UTC), maps=("temple",), arena_rules="1")
    tournaments = Entities(link.log, TOURNAMENT, entity)
    for name, secret_hash in {"stuck": "0" * 64, "fine": await link.private.put(b"s")}.items():
        opened = TournamentOpened(terms=terms, secret_hash=secret_hash)
        await tournaments.execute(name, entity.Open(opened))
    await start("replay-store")
    arena = await start("arena-sim")
    assert (await tournaments.load_when("fine", lambda state: state.finished, 60)).finished
    assert (await tournaments.load("stuck")).status == "open"
    assert "Tournament stuck cannot go on" in arena.alarms.raised()["tournament_stalled"]
