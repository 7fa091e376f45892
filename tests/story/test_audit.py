import msgspec
import pytest
from msgspec.structs import replace

from tests.story.playing import NOON, WALKTHROUGH, OfflinePlayer, shipped
from wulin_schemas.envelope import Envelope, Record, store
from wulin_schemas.player import (
    AnswerRecorded,
    EndingReached,
    FriendshipChanged,
    ItemGiven,
    LetterOpened,
)
from wulin_schemas.tools import GiveItem
from wulin_schemas.world import WorldPublished
from wulin_story import player
from wulin_story.audit import Editions, review


def record(sequence, events):
    envelope = Envelope(
        id="r",
        kind="any",
        entity="p",
        time=NOON,
        correlation="c",
        causation=None,
        events=[store(event) for event in events],
    )
    return Record(sequence, "any", msgspec.json.encode(envelope))


def first_fault(decisions, editions=1):
    known = Editions()
    for edition in range(1, editions + 1):
        published = WorldPublished(edition=edition, cast=(), world=shipped())
        assert known.add(record(edition, [published])) is None
    state = player.initial()
    for sequence, events in enumerate(decisions, 10):
        state, fault = review(record(sequence, events), state, known)
        if fault:
            return fault
    return None


def test_an_honest_game_passes():
    assert first_fault(OfflinePlayer().play(WALKTHROUGH).decisions) is None


KEY = ItemGiven(character="jack", item="tower_key")


@pytest.mark.parametrize(
    "forge",
    [
        lambda events: [*events, KEY],
        lambda events: [replace(events[0], calls=(GiveItem(item="tower_key"),)), KEY],
        lambda events: [KEY],
        lambda events: [*events, EndingReached(ending="bell_rings")],
        lambda events: [
            replace(e, change=50) if isinstance(e, FriendshipChanged) else e for e in events
        ],
    ],
)
def test_an_effect_that_the_world_did_not_allow_is_caught(forge):
    decisions = OfflinePlayer().play(WALKTHROUGH[:1]).decisions
    forged = [forge(d) if isinstance(d[0], AnswerRecorded) else d for d in decisions]
    assert first_fault(forged) is not None


@pytest.mark.parametrize(
    ("edition", "fault"), [(1, "no longer in force"), (3, "not been published")]
)
def test_a_letter_must_be_opened_under_the_edition_of_its_time(edition, fault):
    opened = LetterOpened(
        letter=1,
        inbox_sequence=5,
        character="jack",
        edition=edition,
        has_script=False,
        received_at=NOON,
    )
    assert fault in first_fault([[opened]], editions=2)
