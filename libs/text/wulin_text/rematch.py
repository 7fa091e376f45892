"""A rematch's result in words. The command line, the mailbox and MCP share them."""

from collections.abc import Iterator

from wulin_schemas.combat import Pose, Side
from wulin_schemas.rematch import Action, Outcome, Rematch
from wulin_text.safe import one_line

_DID = {
    "move": "moved {}",
    "cast": "cast {}",
    "wait": "rested",
    "idle": "asked for nothing",
    "busy": "was busy",
    "forfeit": "forfeited ({})",
}


def headline(rematch: Rematch) -> str:
    draft, original = (_result(each, rematch.you) for each in (rematch.rematch, rematch.original))
    return f"The draft {draft}. The original {original}."


def details(rematch: Rematch) -> Iterator[str]:
    yield (
        f"Against {rematch.opponent}, version {rematch.opponent_version}, on {rematch.map},"
        f" as side {rematch.you}, with seed {rematch.seed}."
    )
    if (parting := rematch.parting) is None:
        yield "They never part: the draft plays this match as the original did."
        return
    now, then = _did(parting.rematch), _did(parting.original)
    if parting.side == rematch.you:
        yield f"They part in frame {parting.frame}: the draft {now}, where the original {then}."
    else:
        yield f"They part in frame {parting.frame}: the opponent {now}, where before it {then}."
    a, b = parting.field.a, parting.field.b
    own, other = (a, b) if rematch.you == "a" else (b, a)
    yield f"As that frame began, you were {_pose(own)}. The opponent was {_pose(other)}."


def _result(outcome: Outcome, you: Side) -> str:
    result = {you: "won", None: "drew"}.get(outcome.winner, "lost")
    return f"{result} ({outcome.reason}) after {outcome.frames} frames"


def _did(action: Action) -> str:
    return _DID[action.kind].format(one_line(action.id or ""))


def _pose(pose: Pose) -> str:
    windup = [f"winding up {pose.windup.skill}"] if pose.windup else []
    place = f"at ({pose.x}, {pose.y}) with {pose.hp} HP and {pose.qi} qi"
    return ", ".join([place, *pose.statuses, *windup])
