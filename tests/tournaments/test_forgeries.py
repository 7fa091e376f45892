"""The auditor's checks of a tournament, each against a history that is validly sealed and false."""

import json
from datetime import UTC, datetime, timedelta

from tests.audit import forging
from tests.audit.live import records, settled
from tests.rules import later
from tests.tournaments.every_event import hold_tournaments
from wulin_arena.rulebook import RULEBOOKS
from wulin_audit.verification import verify

IN_TWO_HOURS = (datetime.now(UTC) + timedelta(hours=2)).isoformat()


def setting(*path, to):
    def edit(data, envelope):
        for key in path[:-1]:
            data = data[key]
        data[path[-1]] = to(data[path[-1]]) if callable(to) else to

    return edit


def backwards(values):
    return values[::-1]


def stamped_late(data, envelope):
    envelope["time"] = IN_TWO_HOURS


def as_if_on_time(data, envelope):
    data["early"] = False
    for event in envelope["events"]:
        event["data"]["at"] = IN_TWO_HOURS


def out_of_the_tournament(data, envelope):
    del data["tournament"]


def in_the_tournament(data, envelope):
    data["tournament"] = "cup"


FORGERIES = [
    ("bad_sets", "TournamentOpened", setting("terms", "sets", to=9)),
    ("wrong_entrant", "EntryMade", setting("entry", "code_hash", to="0" * 64)),
    ("bad_invitation", "EntryMade", setting("invitation", to=99)),
    ("bad_invitation", "EntryMade", setting("invitation", to=None)),
    ("late_entry", "EntryMade", setting("at", to=IN_TWO_HOURS)),
    ("late_entry", "EntryMade", stamped_late),
    ("late_entry", "EntryWithdrawn", stamped_late),
    ("not_banned", "EntryWithdrawn", setting("by", to="ban")),
    ("wrong_secret", "EntriesClosed", setting("secret", to="chosen afterwards")),
    ("wrong_draw", "EntriesClosed", setting("field", to=backwards)),
    ("wrong_draw", "EntriesClosed", setting("field", to=lambda field: field[1:])),
    ("closed_early", "EntriesClosed", as_if_on_time),
    ("wrong_pairings", "TournamentRoundPaired", setting("pairs", 0, to=backwards)),
    ("wrong_results", "TournamentRoundPlayed", setting("results", 0, 2, to=lambda wins: wins + 1)),
    ("wrong_standings", "KnockoutSeeded", setting("standings", to=backwards)),
    ("wrong_standings", "TournamentFinished", setting("standings", to=backwards)),
    ("wrong_standings", "TournamentFinished", setting("standings", 0, "low", to=lambda n: n + 1)),
    ("wrong_standings", "TournamentFinished", setting("entries", 0, "version", to=2)),
    ("not_paired", "MatchScheduled", in_the_tournament),
    ("not_paired", "MatchScheduled", out_of_the_tournament, b'"tournament":"cup"'),
    ("not_paired", "MatchScheduled", setting("setup", "map", to="bamboo_grove"), b'"round":'),
    ("chosen_seed", "MatchScheduled", setting("setup", "seed", to=7), b'"round":'),
    # The second entry takes the first one's invitation, and the first stays in.
    ("bad_tournament", "EntryMade", setting("invitation", to=1), b'"invitation":2'),
]


def judge(raws):
    return verify([forging.resealed(raws)], forging.KEY)


def first_finding(raws):
    found = judge(raws).forged.listed
    return (found[0].code, found[0].position) if found else None


async def test_the_true_history_passes_and_each_forgery_is_named(start, link, monkeypatch):
    await start("replay-store")
    await start("arena-sim")
    await hold_tournaments(link)
    await settled(link)
    history = await records(link)
    raws = [record.raw for record in history]

    def find(event_type, holding=b""):
        return next(r for r in history if f'"{event_type}"'.encode() in r.raw and holding in r.raw)

    def forged(record, event_type, edit):
        return forging.edited(raws, record, lambda e: edit(forging.data(e, event_type), e))

    report = judge(raws)
    assert (report.verdict, report.never_played.count) == ("whole", 0)
    assert (report.checked.tournament_rounds, report.checked.tournaments_finished) == (4, 1)

    for code, event_type, edit, *holding in FORGERIES:
        record = find(event_type, *holding)
        assert first_finding(forged(record, event_type, edit)) == (code, record.sequence), code

    closed, ended = find("EntriesClosed"), find("TournamentRoundPlayed")
    assert json.loads(closed.raw)["events"][-1]["data"]["secret"].encode() not in b"".join(
        raws[: closed.sequence - 1]
    )
    too_soon = [*raws[: find("MatchScheduled", b'"round":').sequence], ended.raw]
    assert first_finding(too_soon) == ("round_not_played", len(too_soon))
    for code, event_type in [
        ("bad_tournament", "TournamentOpened"),
        ("wrong_draw", "EntriesClosed"),
        ("bad_tournament", "TournamentFinished"),
    ]:
        again = json.loads(find(event_type).raw)
        again["events"] = [each for each in again["events"] if each["type"] == event_type]
        assert first_finding([*raws, json.dumps(again).encode()]) == (code, len(raws) + 1)
    after_the_close = [*raws[: closed.sequence], find("EntryMade", b'"gone"').raw]
    assert first_finding(after_the_close) == ("entries_closed", closed.sequence + 1)

    opened = find("TournamentOpened")
    for edit in (setting("rules", to="later"), setting("terms", "arena_rules", to="later")):
        report = judge(forged(opened, "TournamentOpened", edit))
        assert (report.verdict, report.needs_upgrade) == ("unconfirmed", True)
    monkeypatch.setitem(RULEBOOKS, later.VERSION, later.ARENA)
    pinned = [raw.replace(b'_rules":"1"', b'_rules":"later"') for raw in raws]
    pinned = [
        raw.replace(b'"rules":"1"', b'"rules":"later"') if b"MatchScheduled" in raw else raw
        for raw in pinned
    ]
    assert {finding.code for finding in judge(pinned).forged.listed} == {"wrong_rules"}
