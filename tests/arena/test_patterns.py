"""What many lost matches have in common, and the links to their replays."""

import random
import zlib
from base64 import urlsafe_b64encode

import pytest
from msgspec.structs import replace

from tests.arena.manual_matches import brawl
from wulin_arena.packed import pack, unpack
from wulin_arena.review.patterns import patterns
from wulin_arena.review.sample import MOST_OF_EACH, Game, Sample
from wulin_names import LANGUAGES
from wulin_names.review import explain_patterns
from wulin_schemas.problems import Refusal
from wulin_schemas.review import Finding

BOUT = brawl(1)
SETUP, RECORDING = BOUT.setup, BOUT.recording()


def game(number, winner, enemy="badao"):
    script = replace(RECORDING.a, actions=str(number))
    recording = replace(RECORDING, a=script, winner=winner)
    return Game("a", replace(SETUP, seed=number, sect_b=enemy), recording, match=f"m{number}")


def found_in(*matches):
    """Each match is its winner, the enemy's sect, and what each finding cost."""
    games = [game(number, winner, enemy) for number, (winner, enemy, _) in enumerate(matches)]
    sample = sum(map(Sample.of, games), Sample())
    costs = (matches[each.setup.seed][2] for each in sample.to_review)
    findings = (
        [Finding(key=key, cost=cost, times=1, frame=cost) for key, cost in each.items()]
        for each in costs
    )
    return patterns(sample, findings)


def test_the_most_costly_is_first_and_leads_to_the_loss_where_it_cost_most():
    found = found_in(
        ("b", "badao", {"idle": 100, "in_mist": 150}),
        ("b", "badao", {"idle": 300}),
        ("a", "badao", {"idle": 900}),
    )
    assert (found.losses, found.wins) == (2, 1)
    assert [
        (each.key, each.losses, each.cost_per_loss, each.cost_per_win, each.example.replay)
        for each in found.patterns
    ] == [
        ("idle", 2, 200, 900, "/matches/m1#frame=300"),
        ("in_mist", 1, 75, 0, "/matches/m0#frame=150"),
    ]


def test_what_sets_losses_apart_is_shown_even_if_five_others_cost_more():
    always = dict.fromkeys(("idle", "held", "cornered", "in_water", "caught_busy"), 200)
    found = found_in(*[("b", "badao", always | {"in_mist": 60}), ("a", "badao", always)] * 10)
    assert [each.gap for each in found.patterns] == [None, None, None, None, 60]
    assert found.patterns[-1].key == "in_mist"
    for language in LANGUAGES:
        told = explain_patterns(found, language)
        assert told.text and "60" in told.patterns[-1].text


def test_a_cost_that_only_comes_with_a_hard_opponent_does_not_set_losses_apart():
    hard = [(winner, "tangmen", {"out_of_reach": 300}) for winner in "b" * 16 + "a" * 4]
    easy = [(winner, "shaolin", {}) for winner in "b" * 4 + "a" * 16]
    (pattern,) = found_in(*hard, *easy).patterns
    assert (pattern.cost_per_loss, pattern.cost_per_win, pattern.gap) == (240, 60, None)


def test_chance_is_seldom_taken_for_a_gap():
    rng = random.Random(1)
    trials = (
        found_in(*[(winner, "badao", {"idle": rng.randrange(25, 300)}) for winner in "ab" * 10])
        for _ in range(100)
    )
    assert sum(each.patterns[0].gap is not None for each in trials) <= 3


def test_a_sample_is_bounded_has_no_repeat_or_draw_and_is_the_same_in_any_grouping():
    games = [game(number % 200, ["a", "b", None][number % 200 % 3]) for number in range(400)]
    whole = sum(map(Sample.of, games), Sample())
    first, second = (sum(map(Sample.of, part), Sample()) for part in (games[:77], games[77:]))
    assert whole == first + second
    assert len({each.match for each in whole.to_review}) == 2 * MOST_OF_EACH
    assert {each.recording.winner for each in whole.to_review} == {"a", "b"}


def test_a_link_holds_the_match_and_none_of_a_fighters_text():
    setup, recording = unpack(pack(SETUP, RECORDING))
    assert (setup, recording.digest) == (SETUP, RECORDING.digest)
    assert RECORDING.a.unknown_ids and set(recording.a.unknown_ids) == {"?"}


@pytest.mark.parametrize(
    "packed",
    [
        "",
        "武林",
        pack(SETUP, RECORDING)[:-20],
        pack(SETUP, replace(RECORDING, winner=None)),
        pack(replace(SETUP, sect_a="nobody"), RECORDING),
        pack(replace(SETUP, seed=10**30), RECORDING),
        pack(SETUP, replace(RECORDING, a=replace(RECORDING.a, actions="Z武!"))),
        urlsafe_b64encode(zlib.compress(b"[" * 10**6)).decode(),
    ],
    ids=range(8),
)
def test_a_link_that_holds_no_true_match_is_refused(packed):
    with pytest.raises(Refusal) as refused:
        unpack(packed)
    assert refused.value.code == "bad_replay_link"
