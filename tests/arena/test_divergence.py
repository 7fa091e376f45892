import pytest

from wulin_arena.actions import FIRST_SKILL, MOVES, QUEUE_LIMIT, TOWARD_ENEMY, WAIT
from wulin_arena.bout import A, B, Bout
from wulin_arena.divergence import first_divergence
from wulin_schemas.combat import Setup
from wulin_schemas.rematch import Action

SETUP = Setup(seed=1, map="huashan", sect_a="chunyang", sect_b="chunyang")
TOWARD = Action("move", "toward_enemy")


def recorded(changes):
    """Both walk toward each other until b gives up, but for `changes` by side and frame."""
    changes = {(B, 6): "memory"} | changes
    bout = Bout(SETUP)
    while idle := bout.advance():
        for side in idle:
            match changes.get((side, bout.field.frame), [TOWARD_ENEMY]):
                case str(fault):
                    bout.forfeit(side, fault)
                case list(actions):
                    bout.ask(side, actions)
                case ask:
                    bout.ask(side, [ask(bout)])
    return bout.recording()


@pytest.mark.parametrize(
    ("side", "asked", "did"),
    [
        (A, [WAIT], Action("wait")),
        (B, [], Action("idle")),
        (A, [MOVES["north"]], Action("move", "north")),
        (A, [FIRST_SKILL], Action("cast", "sanhuan_taoyue")),
        (A, [WAIT] * (QUEUE_LIMIT + 1), Action("wait")),
        (A, lambda bout: bout.unknown_skill(A, "kick"), Action("cast", "kick")),
        (B, lambda bout: bout.unknown_direction(B, "up"), Action("move", "up")),
        (A, "call_steps", Action("forfeit", "call_steps")),
        (B, "cpu", Action("forfeit", "cpu")),
    ],
)
def test_the_first_action_with_another_effect_is_the_parting(side, asked, did):
    original, changed = recorded({}), recorded({(side, 2): asked})
    parting = first_divergence(SETUP, original, changed)
    assert (parting.frame, parting.side) == (2, "ab"[side])
    assert (parting.original, parting.rematch) == (TOWARD, did)
    assert first_divergence(SETUP, changed, original).original == did


def test_a_queued_action_parts_in_the_frame_that_it_is_taken():
    queued = recorded({(A, 1): [TOWARD_ENEMY, TOWARD_ENEMY, WAIT]})
    assert first_divergence(SETUP, recorded({}), queued).frame == 3


def test_another_name_for_the_same_step_is_no_parting():
    original, renamed = recorded({}), recorded({(A, 0): [MOVES["east"]]})
    assert renamed.digest != original.digest
    assert first_divergence(SETUP, original, renamed) is None
