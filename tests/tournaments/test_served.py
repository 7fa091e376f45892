"""Tournaments on a running system, by HTTP, MCP, the pages and the command line."""

import csv
from datetime import UTC, datetime, timedelta

import mcp
import pytest

from tests.audit import forging
from tests.audit.live import events_of, records
from tests.harness import OPERATOR_TOKEN, eventually
from tests.rules.tournament_scenarios import contender
from wulin.client import Client
from wulin.tournaments import operating, taking_part
from wulin_arena import match
from wulin_arena.ladder import rated_match
from wulin_arena_sim import tournament_rounds, tournaments
from wulin_arena_sim.fairness import bill_for
from wulin_arena_sim.match_runner import MatchRunner
from wulin_audit.verification import verify
from wulin_client.tournaments import Tournaments
from wulin_eventlog.entities import Entities
from wulin_gateway.usecases import tournaments as usecases
from wulin_runtime.rates import Rate
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.fighter import ModerateFighter
from wulin_schemas.ids import content_hash
from wulin_schemas.match import MATCH, MatchPlayed, MatchScheduled
from wulin_schemas.problems import Refusal
from wulin_schemas.tournament import (
    CloseEntries,
    EnterTournament,
    EntriesClosed,
    GetRoundProgress,
    OpenTournament,
    RoundProgress,
    Terms,
    TournamentFinished,
)
from wulin_schemas.tournament_views import TournamentOrder

STRONG = HOUSE_FIGHTERS["chunyang_novice"].code
IDLE = "function onIdle(me) { me.wait(); }"


def order(name="Cup", **terms):
    deadline = datetime.now(UTC) + timedelta(hours=1)
    return TournamentOrder(**{"name": name, "deadline": deadline, "maps": ["temple"]} | terms)


async def fighter(url, name, code):
    async with Client(url) as client:
        credentials = await client.register(name)
        await client.submit(code)
    return credentials


async def refusal(asking):
    with pytest.raises(Refusal) as refused:
        await asking
    return refused.value.problem.status, refused.value.code


async def test_a_class_is_invited_and_two_replicas_play_it_out_once(
    start, link, environment, tmp_path, monkeypatch, capsys
):
    url = environment["WULIN_URL"]
    monkeypatch.setenv("WULIN_URL", url)
    monkeypatch.setenv("WULIN_OPERATOR_TOKEN", OPERATOR_TOKEN)
    monkeypatch.setattr(tournament_rounds, "USUAL_WAITING", 3)
    monkeypatch.setattr(tournament_rounds, "_IDLE_PAUSE_S", 0.1)
    store, first_arena = await start("replay-store"), await start("arena-sim")
    for name in ("diagnostics", "gateway"):
        await start(name)

    (names := tmp_path / "class.csv").write_text("Name\r\nAnn\r\nBo\r\nCy\r\nAbsent Person\r\n")
    (late := tmp_path / "late.csv").write_text("Di\n")
    await operating.open_("Cup", deadline="1h", invite=names, maps="temple", finalists=2)
    [codes] = tmp_path.glob("codes-*.csv")
    cup = codes.stem.removeprefix("codes-")
    assert not cup[0].isdigit()
    assert await refusal(operating.invite(cup, late, codes=codes)) == (422, "file_exists")
    await operating.invite(cup, late, codes=(more := tmp_path / "more.csv"))
    invited = {
        row["name"]: row
        for path in (codes, more)
        for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())
    }
    assert invited["Di"]["invitation"] == "5"

    ann, bo, cy, di = [await fighter(url, name, IDLE) for name in ("a", "b", "c", "d")]
    (file := tmp_path / "strong.js").write_text(STRONG)
    entering = {"server": url, "token": ann.token}
    assert await refusal(taking_part.enter(cup, **entering)) == (403, "no_invitation")
    assert await refusal(taking_part.enter(cup, file, **entering)) == (403, "no_invitation")
    with pytest.raises(Refusal, match=r"set WULIN_URL to https://cup\.example$"):
        await taking_part.enter("https://cup.example/tournaments/other", file, **entering)
    await taking_part.enter(invited["Ann"]["link"], **entering)
    assert "Version 1 is entered" in capsys.readouterr().out
    with pytest.raises(Refusal, match="is version 2 on the ladder, but is not entered"):
        await taking_part.enter(cup, file, invitation="wrong", **entering)
    await taking_part.enter(cup, file, **entering)
    async with Client(url, ann.token) as client:
        await client.submit(f"{IDLE} // too late to matter")
    await taking_part.enter(cup, invitation=invited["Bo"]["code"], server=url, token=bo.token)
    await taking_part.enter(invited["Di"]["link"], server=url, token=di.token)
    async with mcp.Client(f"{url}/mcp") as agent:
        entry = {"tournament": cup, "token": cy.token}
        await agent.call_tool("enter_tournament", entry | {"invitation": invited["Cy"]["code"]})
        assert cup in (await agent.call_tool("tournaments", {})).content[0].text
        told = (await agent.call_tool("tournaments", entry)).content[0].text
        assert "Your entry is version 1" in told

    async with Client(url, cy.token) as client:
        watching = Tournaments(client)
        before = await watching.view(cup)
        assert (before.status, before.secret, before.entry_count) == ("open", None, 4)
        assert await refusal(watching.close(cup)) == (401, "bad_token")

        # The hour passes, for both replicas.
        class Later(datetime):
            @classmethod
            def now(cls, zone):
                return before.deadline

        await start("arena-sim")
        for module in (tournaments, tournament_rounds):
            monkeypatch.setattr(module, "datetime", Later)
        await eventually(lambda: events_of(link, EntriesClosed))
        assert await refusal(watching.withdraw(cup)) == (409, "entries_closed")
        with pytest.raises(Refusal, match=r"was not submitted\. Your entry is version 1"):
            await taking_part.enter(cup, file, server=url, token=cy.token)
        assert (await client.me()).version == 1
        await first_arena.stop()
        await store.stop()
        await start("replay-store")
        capsys.readouterr()
        await taking_part.show(cup, wait=True, codes=(codes, more), server=url)
        shown = capsys.readouterr().out
        assert "won by a" in shown and "Ann" in shown and "No entry: Absent Person." in shown
        assert "won-lost-drawn 4-0-0. Winner: a" in shown

        view = await watching.view(cup)
        assert (view.winner.id, view.winner.version, view.closed_early) == (ann.id, 2, None)
        assert content_hash(view.secret.encode()) == before.secret_hash
        assert view.matches_played == view.matches == 6 * 2 + 4
        assert (await watching.cross_table(cup)).scores[ann.id][bo.id] == (2, 0, 0)
        first = await watching.matches(cup, cy.id, ann.id, limit=1)
        rest = await watching.matches(cup, cy.id, ann.id, before=first.next)
        assert {(m.a.id, m.b.id, m.tournament) for m in first.matches + rest.matches} == {
            (ann.id, cy.id, cup),
            (cy.id, ann.id, cup),
        }
        assert (await client.diagnosis(first.matches[0].id)).you
        assert (await client.fighter(ann.id)).matches == 0

    history = await records(link)
    assert TournamentFinished.__name__.encode() in history[view.result_sequence - 1].raw
    assert len(await events_of(link, EntriesClosed)) == 1
    logged = b"".join(record.raw for record in history)
    assert b"Absent Person" not in logged and invited["Ann"]["code"].encode() not in logged
    last = (await events_of(link, MatchScheduled))[-1]
    assert bill_for(last).payers == [last.a.fighter, last.b.fighter]
    # Only the clock that this test set is found.
    found = verify([forging.resealed([record.raw for record in history])], forging.KEY)
    assert [finding.code for finding in found.forged.listed] == ["closed_early"]
    assert (found.never_played.count, found.checked.tournaments_finished) == (0, 1)


async def test_the_operators_powers_and_the_limits(start, link, environment, monkeypatch):
    monkeypatch.setattr(tournament_rounds, "USUAL_WAITING", 2)
    monkeypatch.setattr(usecases, "ENTRIES", Rate("entries", most=3, window_s=86400))
    for name in ("replay-store", "arena-sim", "gateway"):
        await start(name)
    url = environment["WULIN_URL"]
    async with Client(url, OPERATOR_TOKEN) as client, Client(url) as own:
        operator, entrant = Tournaments(client), Tournaments(own)
        for code, terms in [
            ("unknown_rules", {"arena_rules": "99"}),
            ("unknown_map", {"maps": ["moon"]}),
            ("bad_deadline", {"deadline": datetime.now(UTC)}),
        ]:
            assert await refusal(operator.open(order(**terms))) == (422, code)
        assert await refusal(operator.cancel("no such", "x")) == (404, "unknown_tournament")
        invited = order(invitations=2)
        empty = await operator.open(invited, "key")
        assert await operator.open(invited, "key") == empty
        await operator.close(empty.id)
        ended = await operator.view(empty.id, 60)
        assert (ended.status, ended.winner, ended.standings) == ("finished", None, [])

        cup = (await operator.open(order(sets=4))).id
        await own.register("No code")
        assert await refusal(entrant.enter(cup)) == (409, "no_code")
        fighters = [await fighter(url, name, STRONG) for name in ("a", "b", "out", "banned")]
        for each in fighters:
            own.token = each.token
            await own.send("PUT", f"/api/v1/tournaments/{cup}/entry")
        assert await refusal(entrant.enter(cup, version=2)) == (404, "unknown_version")
        await entrant.enter(cup)
        assert await refusal(entrant.enter(cup)) == (429, "rate_limited")
        await operator.remove(cup, fighters[2].id)
        await link.bus.ask(ModerateFighter(fighter=fighters[3].id, banned=True))
        closed = await operator.close(cup)
        assert closed.closed_early and [e.name for e in closed.removed] == ["banned", "out"]
        await link.bus.ask(ModerateFighter(fighter=fighters[0].id, name="Renamed", banned=True))
        view = await operator.view(cup, 60)
        assert [(e.name, e.banned) for e in view.entries] == [("Renamed", True), ("b", False)]
        assert view.matches_played == 8
        assert await refusal(operator.cancel(cup, "I lost.")) == (409, "tournament_finished")

        waiting, most = set(), 0
        for record in await records(link):
            if b'"MatchScheduled"' in record.raw and cup.encode() in record.raw:
                waiting.add(record.subject)
            elif MatchPlayed.__name__.encode() in record.raw:
                waiting.discard(record.subject)
            most = max(most, len(waiting))
        assert most <= 2

        rained = await operator.cancel((await operator.open(order())).id, "Rain.")
        assert (rained.status, rained.cancelled_because) == ("cancelled", "Rain.")
        page = await operator.page(limit=2)
        older = await operator.page(before=page.next)
        assert [t.id for t in page.tournaments + older.tournaments] == [rained.id, cup, empty.id]
        assert await refusal(operator.page(limit=51)) == (400, "invalid_request")


async def test_it_has_as_many_matches_in_the_queue_as_a_busy_ladder(start, link, monkeypatch):
    async def play_nothing(*_):
        pass

    monkeypatch.setattr(MatchRunner, "on_event", play_nothing)
    monkeypatch.setattr(tournament_rounds, "USUAL_WAITING", 2)
    await start("replay-store")
    await start("arena-sim")
    pair = contender(0), contender(1)
    for id in "abcde":
        await Entities(link.log, MATCH, match).execute(id, rated_match(id, *pair, "temple"))
    terms = Terms(name="Cup", deadline=order().deadline, maps=("temple",), arena_rules="1", sets=4)
    await link.bus.ask(OpenTournament(tournament="cup", terms=terms))
    for entry in pair:
        await link.bus.ask(EnterTournament(tournament="cup", entry=entry))
    await link.bus.ask(CloseEntries(tournament="cup"))

    async def queued():
        progress = await link.bus.ask(GetRoundProgress(tournament="cup", round=1, matches=8))
        return progress if progress.scheduled >= 5 else None

    assert await eventually(queued) == RoundProgress(scheduled=5, played=0, ladder_waiting=5)
