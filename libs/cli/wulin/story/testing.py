"""`wulin world test`: run a world's walkthroughs."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from wulin.printing import say
from wulin.story.folder import secrets_in, walkthrough_in, world_in
from wulin.story.showing import describe_state, outcome_lines
from wulin_characters.offline.walkthroughs import Walked, run_walkthrough
from wulin_schemas.problems import Refusal
from wulin_schemas.world import World
from wulin_story.source.walkthrough import Secret
from wulin_worlds.folder import SECRETS_FILE, WALKTHROUGHS_FOLDER, walkthrough_paths


async def command(folder: Path = Path(), /, *files: Path) -> None:
    """Play the world's walkthroughs in scripted mode, and check what they expect.

    Parameters
    ----------
    files
        Only these walkthroughs. Default: all in the world's walkthroughs/.
    """
    world = world_in(folder)
    secrets = secrets_in(folder, world)
    paths = files or [p for name, p in walkthrough_paths(folder).items() if name != SECRETS_FILE]
    if not paths:
        detail = f"{folder / WALKTHROUGHS_FOLDER} has no walkthrough; /save in `wulin world play`"
        raise Refusal("no_walkthroughs", f"{detail} writes one.")
    passed = [walked for path in paths if (walked := await _passes(path, world, secrets))]
    if failed := len(paths) - len(passed):
        raise Refusal("walkthrough_failed", f"{failed} of {len(paths)} walkthroughs failed.")
    say(f"Walkthroughs passed: {len(passed)}. Secrets watched: {len(secrets)}.")
    reached = {walked.progress.ending for walked in passed}
    if not files and (missed := [each.key for each in world.endings if each.key not in reached]):
        say(f"No walkthrough reaches: {', '.join(missed)}.")


async def _passes(path: Path, world: World, secrets: Sequence[Secret]) -> Walked | None:
    try:
        walkthrough = walkthrough_in(path, world)
    except Refusal as refusal:
        say(f"FAIL  {refusal}")
        return None
    walked = await run_walkthrough(walkthrough, world, secrets)
    name = f"{path.name}: {walkthrough.title}" if walkthrough.title else path.name
    if not walked.faults:
        say(f"ok    {name} (steps: {walked.steps}, ending: {walked.progress.ending or 'none'})")
        return walked
    say(f"FAIL  {name}")
    for fault in walked.faults:
        say(f"{path}:{walkthrough.steps[walked.steps - 1].line}: step {walked.steps}: {fault}")
    lines = [*outcome_lines(walked.outcome), describe_state(world, walked.progress)]
    say(textwrap.indent("\n".join(lines), "    ") + "\n")
    return None
