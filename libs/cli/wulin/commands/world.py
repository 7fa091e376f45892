"""`wulin world`: start, try out and publish a world of characters."""

import shutil
from pathlib import Path

from cyclopts import App

from wulin.options import Flag, JsonOption
from wulin.printing import say, say_json, say_table
from wulin.story.folder import accepted
from wulin.story.operator import DataOption, operator_client
from wulin.story.printing import describe_calls
from wulin_arena.rulebook import CURRENT
from wulin_arena.sects import DEFAULT_SECT
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.pool import Pool
from wulin_sandbox.source import declared_sect
from wulin_schemas.conversation import QuestReport, WorldFiles
from wulin_schemas.picture import PictureFile, PictureHash
from wulin_schemas.problems import Refusal
from wulin_schemas.world import Finding, Published, World
from wulin_story.source.world import read_world
from wulin_worlds.folder import (
    SHIPPED_WORLD,
    STARTER_WORLD,
    load_files,
    load_pictures,
    walkthrough_paths,
    world_paths,
)

# Each has a module of `wulin.story`, and a summary.
_OFFLINE = {
    "play": ("playing", "Play in the terminal, with no server."),
    "prompt": ("prompting", "Show what a character's model would be sent."),
    "test": ("testing", "Run the world's walkthroughs."),
    "rehearse": ("rehearsing", "Let a model play as honest, lost and cheating players."),
}

command = App(name="world", help="Start, try out and publish a world of characters.")
for place, (verb, (module, summary)) in enumerate(_OFFLINE.items(), 2):
    command.command(f"wulin.story.{module}:command", name=verb, help=summary, sort_key=place)


@command.command(sort_key=0)
def new(folder: Path, /, *, shipped: Flag = False) -> None:
    """Start a world in a new folder.

    Parameters
    ----------
    folder
        It must be empty, or not exist yet.
    shipped
        Copy the story that Wulin comes with, in place of the small starter.
    """
    if folder.exists() and any(folder.iterdir()):
        raise Refusal("folder_not_empty", f"{folder} is not empty; choose another folder.")
    original = SHIPPED_WORLD if shipped else STARTER_WORLD
    for name, source in (world_paths(original) | walkthrough_paths(original)).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
        say(f"Wrote {folder / name}")
    say(f"Next: wulin world check {folder}")


@command.command(sort_key=1)
async def check(folder: Path = Path(), /) -> None:
    """Name the file and line of each mistake, and any ending that cannot be reached."""
    world = await _checked(folder, load_files(folder))
    steps = sum(len(quest.steps) for quest in world.quests)
    say(
        f"{world.title}: no mistakes. Characters: {len(world.characters)}, "
        f"quest steps: {steps}, endings: {len(world.endings)}."
    )


@command.command(sort_key=6)
async def publish(folder: Path = Path(), /, *, data: DataOption = None) -> None:
    """Check a world, and put it in force from the next letter. Players keep their progress."""
    files = load_files(folder)
    await _checked(folder, files)
    async with operator_client(data) as client:
        for content in load_pictures(folder):
            picture = PictureFile(content=content)
            await client.call("POST", "/operator/world/pictures", PictureHash, picture)
        published = await client.call("PUT", "/operator/world", Published, WorldFiles(files=files))
    state = "is now" if published.changed else "was already"
    say(f"{published.title} {state} in force, as edition {published.edition}.")


@command.command(sort_key=7)
async def report(*, data: DataOption = None, json: JsonOption = False) -> None:
    """Show where players are in each quest, and where they get stuck."""
    async with operator_client(data) as client:
        found = await client.call("GET", "/operator/world/diagnostics", QuestReport)
    if json:
        return say_json(found)
    endings = "".join(f", {ending}: {count}" for ending, count in found.endings.items())
    say(f"{found.title}. Players: {found.players}{endings}.\n")
    rows = (
        (f"{s.quest}/{s.step}", s.done, s.here, s.stuck, s.left, describe_calls(s.refusals))
        for s in found.steps
    )
    return say_table(["Step", "Done", "Here", "Stuck", "Left", "Refused here"], rows)


async def _checked(folder: Path, files: dict[str, str]) -> World:
    return accepted(folder, read_world(files, HOUSE_FIGHTERS), await _fighter_mistakes(files))


async def _fighter_mistakes(files: dict[str, str]) -> list[Finding]:
    mistakes = []
    async with Pool(1) as pool:
        for name in (name for name in files if name.endswith(".js")):
            try:
                CURRENT.sect(declared_sect(files[name]) or DEFAULT_SECT)
                await pool.check(files[name])
            except Refusal as refusal:
                line = refusal.problem.line or 1
                mistakes.append(Finding(file=name, line=line, message=str(refusal)))
    return mistakes
