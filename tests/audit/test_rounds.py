"""The auditor pairs every round of the ladder again, under either version of its rules."""

import random
import sqlite3
from contextlib import closing
from itertools import permutations

import pytest
from msgspec.structs import replace

from tests.audit import forging, recorded
from tests.audit.forging import data, edited
from wulin.bench import _history
from wulin.bench._offline_ladder import OfflineLadder, won_by
from wulin_arena import ladder
from wulin_arena.ranking.board import Board
from wulin_audit.lines import as_record
from wulin_audit.rule_checks.first_rounds import RecentStandings
from wulin_audit.rule_checks.standings import SavedBoard
from wulin_audit.statements import standings_text
from wulin_audit.verification import verify
from wulin_replay_store.arena_tables import ARENA
from wulin_replay_store.next_round import candidates
from wulin_schemas.ladder import LADDER, THE_LADDER, FindCandidates
from wulin_schemas.match import MATCH

RELEASED = recorded.first()
[OPENED] = RELEASED.find("RoundOpened")


def judge(raws, standings=None, **options):
    report = verify([forging.resealed(raws, standings=standings)], forging.KEY, **options)
    findings = report.forged.listed or report.unconfirmed.listed
    return report.verdict, *((finding.code, finding.position) for finding in findings[:1])


def hand_picked(pairings):
    return [list(pair) for pair in permutations([each for pair in pairings for each in pair], 2)]


@pytest.mark.parametrize(
    "pick",
    [
        lambda pairings: hand_picked(pairings)[:40],
        lambda pairings: [pair[::-1] for pair in pairings],
        lambda pairings: pairings[::-1],
        lambda pairings: pairings[1:],
        lambda pairings: [],
    ],
)
def test_a_hand_picked_round_of_the_first_version_is_forged(pick):
    def edit(envelope):
        opened = data(envelope, "RoundOpened")
        opened["pairings"] = pick(opened["pairings"])

    raws = RELEASED.raws[: OPENED.sequence]
    assert judge(raws) == ("whole",)
    assert judge(edited(raws, OPENED, edit)) == ("forged", ("wrong_pairings", OPENED.sequence))


@pytest.mark.parametrize("fighters", [2, 7, 45])
def test_every_round_that_the_first_version_pairs_passes_and_other_opponents_do_not(fighters):
    """Batches of any size break ties differently, and results come while a round is opened."""
    draw, offline, board, sequence = random.Random(fighters), OfflineLadder(), Board(), 0
    board.standings.fighters = recent = RecentStandings()
    late, caught = [], 0
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(ARENA.tables)

        def append(facts):
            nonlocal sequence
            records = [
                as_record(n, _history._record(*f)) for n, f in enumerate(facts, sequence + 1)
            ]
            sequence += len(records)
            while records:
                size = draw.randint(1, 9)
                ARENA.apply(db, records[:size])
                for record in records[:size]:
                    board.apply(record)
                del records[:size]

        append([fact for n in range(fighters) for fact in offline.enter(f"f{n}", "badao", "code")])
        for number in range(1, 31):
            asked = candidates(db, FindCandidates(most=2 * ladder.MATCHES_PER_ROUND))
            opening = ladder.OpenRound(round=1, salt=str(number), candidates=asked)
            [opened] = ladder.decide(opening, ladder.initial())
            append([*late, offline.submit(f"f{draw.randrange(fighters)}", str(number))])
            if len(opened.pairings) > 1:
                (a, b), (c, d), *rest = opened.pairings
                swapped = replace(opened, pairings=[(a, d), (c, b), *rest])
                now = RecentStandings()
                now.update(recent)
                caught += not now.explain(swapped)
            assert recent.explain(opened)
            matches = ladder.matches_of(opened)
            played = [(MATCH, match, won_by(draw.choice(["a", "b", None]))) for match in matches]
            scheduled = [(MATCH, match, event) for match, event in matches.items()]
            append([(LADDER, THE_LADDER, opened), *scheduled, *played[1:]])
            late = played[:1]
    assert caught >= 25 or fighters == 2


@pytest.fixture(scope="module")
def ranked():
    """A small ladder's first rounds: its raw records, and the last round."""
    draw, offline = random.Random(1), OfflineLadder()
    names = ["a_master", "b_master", "c_novice", "li", "zhao"]
    facts = [f for n in names for f in offline.enter(n, "badao", "0" * 64, house="_" in n)]

    def play(_, scheduled):
        return _history._played(_history._bout(scheduled.setup, draw, in_full=False))

    raws = [_history._record(*fact) for fact in [*facts, *offline.until_rest(play)]]
    rounds = [r for n, raw in enumerate(raws, 1) if LADDER.holds(r := as_record(n, raw))]
    return raws, rounds[2]


def more_legs(planned):
    planned["plan"]["legs"] += planned["plan"]["legs"][:1] * 20


def flattered(planned):
    planned["plan"]["ratings"][-1]["rating"] += 1


def favourite_map(planned):
    for leg in planned["plan"]["legs"]:
        leg[2] = "temple"


@pytest.mark.parametrize(
    ("change", "verdict", "code"),
    [
        (more_legs, "forged", "wrong_pairings"),
        (favourite_map, "forged", "wrong_pairings"),
        (lambda planned: planned["plan"]["legs"].pop(), "forged", "wrong_pairings"),
        (flattered, "forged", "wrong_ratings"),
        (lambda planned: planned["plan"]["ratings"].pop(), "forged", "wrong_ratings"),
        (lambda planned: planned.update(round=9), "forged", "bad_round"),
        (lambda planned: planned.update(seen=10), "forged", "bad_round"),
        (lambda planned: planned.update(seen=10**6), "forged", "bad_round"),
        (lambda planned: planned.update(rules="1"), "forged", "bad_round"),
        (lambda planned: planned.update(rules="99"), "unconfirmed", "unknown_rules"),
        (lambda planned: planned.update(rules="99", plan=[]), "unconfirmed", "unknown_rules"),
    ],
)
def test_a_planned_round_must_follow_from_the_results(ranked, change, verdict, code):
    raws, record = ranked
    changed = edited(raws[: record.sequence], record, lambda e: change(data(e, "RoundPlanned")))
    assert judge(changed) == (verdict, (code, record.sequence))


def test_standings_are_checked_by_the_version_that_they_name(ranked):
    raws, board = ranked[0], Board()
    for position, raw in enumerate(raws, 1):
        board.apply(as_record(position, raw))

    def verdicts(fighters, rules):
        signed = forging.signed(standings_text(forging.checkpoint(raws), fighters, rules))
        saved = SavedBoard(fighters, rules)
        return {judge(raws, standings=signed)[0], judge(raws, saved_board=saved)[0]}

    first, *rest = board.fighters()
    narrower = replace(first, low=first.rating)
    assert verdicts(board.fighters(), "2") == verdicts(board.fighters("1"), "1") == {"whole"}
    assert verdicts([narrower, *rest], "2") == verdicts(board.fighters("1"), "2") == {"forged"}
    assert verdicts(board.fighters(), "99") == {"unconfirmed"}
