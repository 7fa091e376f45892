"""The words around a character's own: the status footer, the ending, and notices."""

import re

from wulin_schemas.delivery import Reply
from wulin_schemas.player import DuelOutcome, Progress
from wulin_schemas.problems import Problem
from wulin_schemas.world import Character, World
from wulin_story.progress import ending_in, next_steps, stage_with

BARE_ADDRESS = re.compile(r"(?<![A-Za-z0-9_])([a-z][a-z0-9_]{0,31})@(?![A-Za-z0-9])")
SCRIPTED = "Scripted mode: no language model is set, so characters pick written lines by keyword."
WAITING = (
    "The day's allowance for answering letters is used up. Yours are safe, and will be answered "
    "in order after midnight UTC. There is no need to send them again."
)
GONE = "Your letter comes back unopened: nobody of that name lives here any more."


def duel_words(character: Character, outcome: DuelOutcome) -> str:
    if character.duel is None or outcome == "called_off":
        return "The duel could not be fought."
    return character.duel.won if outcome == "won" else character.duel.lost


def called_off(problem: Problem) -> str:
    where = f" (line {problem.line})" if problem.line else ""
    return (
        f"The arena refused a fighter{where}: {problem.detail}\n\n"
        "Challenge again with the file mended, or with none, and a second will fight for you."
    )


def with_domain(text: str, world: World, domain: str) -> str:
    """A world knows no domain, so it writes `jack@`."""
    return BARE_ADDRESS.sub(lambda m: m[0] + domain if m[1] in world.characters else m[0], text)


def compose(
    text: str, character: str, world: World, progress: Progress, *, ending: bool, scripted: bool
) -> Reply:
    """`ending` adds the text of the ending that the player has reached."""
    reached = ending_in(world, progress)
    if ending and reached:
        text += f"\n\n* * *\n\n{reached.title}\n\n{reached.text}"
    status = []
    if known := world.characters.get(character):
        stage = stage_with(character, world, progress).replace("_", " ")
        status.append(f"{known.name}: {stage} ({progress.friendship_with(character)}).")
    if items := [world.items[key].name for key in progress.items if key in world.items]:
        status.append(f"You carry {', '.join(items)}.")
    lines = [" ".join(status)]
    if reached:
        lines.append(f"The end: {reached.title}.")
    else:
        lines += [f"{quest.title}: {step.hint}" for quest, step in next_steps(world, progress)]
    if scripted:
        lines.append(SCRIPTED)
    name = known.name if known else world.title
    return Reply(sender_name=name, text=text, status="\n".join(filter(None, lines)))
