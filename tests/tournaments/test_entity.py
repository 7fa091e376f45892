"""A server's tournament as pure rules: its entries, seeds, pairings and final order."""

import random
from collections import Counter
from datetime import timedelta
from itertools import combinations

import msgspec
import pytest
from msgspec.structs import astuple

from tests.rules.tournament_scenarios import BEFORE, DEADLINE, SECRET, Cup, by_luck, contender
from wulin_arena.tournament import rounds
from wulin_arena.tournament.entity import Cancel, Close, Enter, Invite, Open, Proceed, Withdraw
from wulin_arena.tournament.invitations import invitation_code, invitation_hash
from wulin_arena.tournament.pairing import swiss_pairs
from wulin_arena.tournament.rules import TOURNAMENT_RULES
from wulin_arena.tournament.terms import playable_rulebook, require_coming
from wulin_eventlog.log import MAX_RECORD_BYTES
from wulin_schemas.problems import Refusal
from wulin_schemas.tournament import EntryMade, EntryWithdrawn, Placing, TournamentFinished


def refusal(action, *arguments, **options):
    with pytest.raises(Refusal) as refused:
        action(*arguments, **options)
    return refused.value.code


def higher_wins(a, b):
    return "a" if a > b else "b"


def order(cup):
    return [int(placing.entry[1:]) for placing in cup.state.finished.standings]


def seeds(cup):
    matches = cup.play(higher_wins).matches.values()
    return {(m.a.fighter, m.b.fighter): m.setup.seed for m in matches}


@pytest.mark.parametrize(
    ("code", "terms"),
    [
        ("bad_name", {"name": "x" * 65}),
        ("bad_name", {"name": "two\nlines"}),
        ("no_maps", {"maps": ()}),
        ("unknown_map", {"maps": ("moon",)}),
        ("bad_sets", {"sets": 5}),
        ("bad_finalists", {"finalists": 1}),
        ("bad_finalists", {"finalists": 33}),
        ("bad_rounds", {"format": "swiss", "rounds": 25}),
        ("bad_rounds", {"rounds": 3}),
        ("too_many_invitations", {"invitations": list(map(str, range(513)))}),
        ("too_many_invitations", {"format": "round_robin", "invitations": [*map(str, range(129))]}),
    ],
)
def test_terms_have_limits(code, terms):
    assert refusal(Cup, **terms) == code


def test_a_deadline_is_within_a_year_and_the_rules_are_ones_that_we_have():
    for now in (DEADLINE, DEADLINE - timedelta(days=367)):
        assert refusal(require_coming, DEADLINE, now) == "bad_deadline"
    assert refusal(playable_rulebook, "99") == "unknown_rules"


def test_opening_again_changes_nothing_and_never_the_secret():
    cup = Cup(maps=(" Temple", "temple"))
    again = msgspec.structs.replace(cup.state.opened, secret_hash="another")
    assert cup.state.terms.maps == ("temple",)
    assert cup.do(Open(again)) == []
    assert refusal(cup.do, Open(Cup(name="Other").state.opened)) == "idempotency_key_reused"


def test_an_entry_can_be_replaced_until_the_deadline_and_not_at_it():
    cup, newer = Cup(2), contender(0, version=2)
    assert cup.do(Enter(newer, BEFORE)) == [EntryMade(entry=newer, invitation=None, at=BEFORE)]
    assert cup.do(Enter(newer, DEADLINE)) == []
    for late in (Enter(contender(0), DEADLINE), Withdraw("f0", DEADLINE, by_operator=True)):
        assert refusal(cup.do, late) == "entries_closed"
    played = cup.play(higher_wins).matches.values()
    assert {m.a.version for m in played if m.a.fighter == "f0"} == {2}


def test_a_full_field_takes_only_replacements():
    cup = Cup(128, format="round_robin")
    assert refusal(cup.do, Enter(contender(128), BEFORE)) == "tournament_full"
    assert cup.do(Enter(contender(5, version=2), BEFORE))


def test_an_invitation_holds_one_entry():
    cup = Cup(invitations=["one", "two"])
    assert refusal(cup.do, Enter(contender(0), BEFORE)) == "no_invitation"
    assert refusal(cup.do, Enter(contender(0), BEFORE, "three")) == "bad_invitation"
    cup.do(Enter(contender(0), BEFORE, "two"))
    assert refusal(cup.do, Enter(contender(0), BEFORE, "one")) == "already_entered"
    assert cup.do(Enter(contender(0, version=2), BEFORE))[0].invitation == 2
    assert cup.do(Enter(contender(1), BEFORE, "two")) == [
        EntryWithdrawn(fighter="f0", by="invitation", at=BEFORE),
        EntryMade(entry=contender(1), invitation=2, at=BEFORE),
    ]
    cup.do(Invite(["two", "three"]))
    assert cup.do(Enter(contender(0), BEFORE, "three"))[0].invitation == 3
    assert refusal(Cup().do, Invite(["one"])) == "open_to_all"


def test_a_code_is_the_same_however_it_is_typed():
    code = "OIB2-ABCD-EFGH-JKLM"
    typed = [" 0182 abcd efgh jklm\n", "ＯＩＢ２－ABCDEFGHJKLM", f"http://x/t/ab#invitation={code}"]
    assert {invitation_hash(each) for each in typed} == {invitation_hash(code)}
    assert len({invitation_hash(invitation_code("key", number)) for number in range(50)}) == 50


def test_it_closes_once_and_early_only_for_the_operator():
    cup = Cup(3)
    assert cup.do(Close(SECRET, BEFORE)) == []
    assert refusal(cup.do, Close("another", DEADLINE)) == "wrong_secret"
    left_out, closed = cup.do(Close(SECRET, BEFORE, frozenset({"f1", "f9"}), by_operator=True))
    assert (left_out.fighter, left_out.by, closed.early) == ("f1", "ban", True)
    assert sorted(cup.state.field) == ["f0", "f2"]
    assert cup.do(Close(SECRET, DEADLINE)) == []
    assert refusal(cup.do, Enter(contender(7), BEFORE)) == "entries_closed"
    first_round = Proceed(0, rounds.after_round("cup", cup.state, {}))
    assert cup.do(first_round) and not cup.do(first_round)


def test_a_cancelled_tournament_goes_no_further_and_a_result_stands():
    cup = Cup(2)
    cup.do(Close(SECRET, DEADLINE))
    first_round = Proceed(0, rounds.after_round("cup", cup.state, {}))
    assert cup.do(Cancel("Rain.")) and not cup.do(Cancel("Rain."))
    assert cup.do(first_round) == []
    assert refusal(cup.do, Enter(contender(0), BEFORE)) == "tournament_cancelled"
    assert refusal(Cup(2).play(higher_wins).do, Cancel("I lost.")) == "tournament_finished"


def test_every_seed_follows_from_the_secret_and_every_entry_and_from_nothing_else():
    usual, changed, removed, earlier = seeds(Cup(4)), Cup(4), Cup(4), Cup()
    changed.do(Enter(contender(3, version=2), BEFORE))
    for other in (Cup(4, secret="another"), changed):
        assert not set(seeds(other).values()) & set(usual.values())
    removed.do(Withdraw("f3", BEFORE, by_operator=True))
    assert seeds(removed).items() < usual.items()
    for number in range(4):
        earlier.do(Enter(contender(number), BEFORE - timedelta(seconds=number)))
    assert seeds(earlier) == usual


@pytest.mark.parametrize("size", [0, 1, 2, 3, 6, 9])
def test_in_a_round_robin_all_meet_on_every_map_and_side(size):
    maps = ("temple", "bamboo_grove")
    cup = Cup(size, maps=maps, sets=2).play(higher_wins)
    played = Counter((m.a.fighter, m.b.fighter, m.setup.map) for m in cup.matches.values())
    pairs = [pair for a, b in combinations(cup.state.field, 2) for pair in ((a, b), (b, a))]
    assert played == {(*pair, ground): 2 for pair in pairs for ground in maps}
    assert order(cup) == list(reversed(range(size)))
    schedule = rounds.schedule_of(cup.state)
    assert (schedule.matches, schedule.rounds) == (len(cup.matches), cup.state.round)


@pytest.mark.parametrize("size", range(2, 30))
def test_swiss_never_repeats_a_pair_or_a_bye_whatever_the_order(size):
    field, draw = [f"f{number}" for number in range(size)], random.Random(size)
    for shuffled in (False, True, True, True):
        met, byes = [], []
        for _ in range(size // 2):
            if shuffled:
                draw.shuffle(field)
            pairs = swiss_pairs(field, met)
            met += pairs
            byes += set(field) - {fighter for pair in pairs for fighter in pair}
        assert len(set(map(frozenset, met))) == len(met) == (size // 2) ** 2
        assert len(set(byes)) == len(byes) == size % 2 * (size // 2)


def test_swiss_finds_the_best_and_gives_way_to_a_round_robin_in_a_small_field():
    cup = Cup(21, format="swiss").play(higher_wins)
    assert rounds.schedule_of(cup.state) == ("swiss", 9, 0, 0, len(cup.matches))
    assert order(cup)[:3] == [20, 19, 18]
    for size, terms, expected in [
        (7, {"format": "swiss"}, "round_robin"),
        (64, {}, "round_robin"),
        (65, {}, "swiss"),
    ]:
        cup = Cup(size, **terms)
        cup.do(Close(SECRET, DEADLINE))
        assert rounds.schedule_of(cup.state).format == expected


def test_swiss_pairs_by_lot_and_by_the_standings_in_turn():
    def pairs(judge):
        results = Cup(32, format="swiss", rounds=3).play(judge).state.results
        return [
            {result[:2] for result in map(astuple, results[at : at + 16])} for at in (0, 16, 32)
        ]

    # The results differ, so only what the lot pairs is shared. It avoids earlier opponents.
    shared = [len(a & b) for a, b in zip(pairs(higher_wins), pairs(by_luck(1)), strict=True)]
    assert shared[0] == 16 and shared[1] < 8 < shared[2]


def test_a_knockout_gives_byes_and_level_ties_to_the_higher_placed_and_upsets_count():
    cup = Cup(6, finalists=5)

    def judge(a, b):
        if not cup.state.seeding:
            return higher_wins(a, b)
        return "a" if a == 1 else "b" if b == 1 else None

    cup.play(judge)
    stages = [[(t.first, t.second, t.winner) for t in s] for s in rounds.bracket_of(cup.state)]
    assert stages == [
        [("f5", None, "f5"), ("f2", "f1", "f1"), ("f4", None, "f4"), ("f3", None, "f3")],
        [("f5", "f1", "f1"), ("f4", "f3", "f4")],
        [("f4", "f1", "f1")],
    ]
    assert order(cup) == [1, 4, 5, 3, 2, 0]
    assert set(cup.state.finished.standings) == set(cup.state.seeding)
    assert rounds.schedule_of(cup.state) == ("round_robin", 5, 5, 3, len(cup.matches))


def test_a_knockout_takes_all_of_a_field_that_is_smaller():
    cup = Cup(3, finalists=8).play(by_luck(1))
    assert [len(stage) for stage in rounds.bracket_of(cup.state)] == [2, 1]


def test_the_largest_field_fits_in_a_record():
    most, fighter = TOURNAMENT_RULES.current.most_entries, "f" * 16
    row = Placing(
        entry=fighter, rating=-1000, low=-1000, high=-1000, wins=999, draws=999, losses=999
    )
    entry = msgspec.structs.replace(contender(0, 10**6), fighter=fighter, sect="chunyang")
    finished = TournamentFinished(name="武" * 64, standings=[row] * most, entries=[entry] * most)
    last_round = [(fighter, fighter, 32, 32, 32, 32)] * (most // 2)
    assert len(msgspec.json.encode([finished, last_round])) < 160 * 1024 < MAX_RECORD_BYTES
