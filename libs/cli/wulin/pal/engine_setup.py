"""`wulin pal demo`, `bridge` and `doctor`: getting an engine and a game ready."""

import shlex
import sys
from importlib.resources import files
from pathlib import Path
from typing import Literal

from wulin.pal.options import EngineOption, GameOption
from wulin.printing import say
from wulin_pal_engine.compiling import compile_bridge
from wulin_pal_engine.games import game_info
from wulin_pal_engine.installation import HOW_TO_ATTACH, Installation, check_data, check_engine
from wulin_pal_engine.session import open_session
from wulin_paladin import adventures, data_files, game_file
from wulin_paladin.demo import pack
from wulin_schemas.problems import Refusal

WALKTHROUGH = files("wulin_paladin.demo") / "walkthrough.txt"


def demo(
    folder: Path,
    /,
    *,
    encoding: pack.Encoding = "big5",
    adventure: adventures.Name = "jade",
    variation: int = 0,
) -> None:
    """Write an original adventure that SDLPAL plays.

    Parameters
    ----------
    encoding
        big5 has traditional characters, and gbk simplified.
    adventure
        jade is short, and comes with its walkthrough. lamp is long, and has variations.
    variation
        The number from which lamp's map, puzzles and names are drawn.
    """
    write_demo(folder, encoding, adventure, variation)
    say(f"Wrote the adventure. Set WULIN_PAL_DATA={shlex.quote(str(folder.absolute()))}")


def write_demo(
    folder: Path, encoding: pack.Encoding = "big5", adventure: str = "jade", variation: int = 0
) -> None:
    contents = adventures.build(adventure, variation, encoding)
    if adventure == "jade":
        contents[WALKTHROUGH.name] = WALKTHROUGH.read_bytes()
    folder.mkdir(parents=True, exist_ok=True)
    # It may be the folder of the real game, whose files have the same names.
    for path in folder.iterdir():
        if (ours := contents.get(path.name.lower())) and path.read_bytes() != ours:
            raise Refusal("folder_in_use", f"{path} exists and differs; choose an empty folder.")
    for name, content in contents.items():
        (folder / name).write_bytes(content)


def bridge(
    checkout: Path,
    /,
    *,
    out: Path = Path("wulin-bridge"),
    wrap: bool = sys.platform != "darwin",
    sdl: Literal[2, 3] | None = None,
) -> None:
    """Compile the bridge against your SDLPAL checkout's headers, and print its link flags.

    Add those flags to the link step of SDLPAL's own build, which its README describes.
    CC and CFLAGS are honoured.

    Parameters
    ----------
    out
        Where the object files go.
    wrap
        Hook in with the linker's --wrap. Apple's has none; see docs/paladin-engine.md.
    sdl
        The SDL that the engine is built with. Default: the newest that pkg-config knows.
    """
    print(shlex.join(compile_bridge(checkout, out, wrap=wrap, sdl=sdl)))


async def doctor(*, engine: EngineOption = None, game: GameOption = None) -> None:
    """Check the engine and the game's data, and that the two play alike twice."""
    healthy = True
    for name, path, check in (("engine", engine, check_engine), ("data", game, check_data)):
        try:
            if path is None:
                raise Refusal("no_engine", "not set")
            say(f"ok    {name}: {check(path)}")
        except Refusal as refusal:
            say(f"FAIL  {name}: {refusal}")
            healthy = False
    if not healthy:
        raise Refusal("no_engine", HOW_TO_ATTACH)
    installation = Installation.at(engine, game)
    say(f"ok    data hash: {installation.data_hash}")
    if installation.messages is not None:
        say("ok    translation: the message file that sdlpal.cfg names")
    goals = [milestone.goal for milestone in game_info(installation.data).milestones]
    # A damaged game is the engine's to refuse, so it is started first.
    await _try_out(installation)
    check_goals(installation, goals)
    say(f"ok    milestones: {', '.join(goals) or f'none, since {game_file.NAME} lists none'}")


def check_goals(installation: Installation, goals: list[str]) -> None:
    possible = data_files.possible_goals(
        word_dat=installation.read("word.dat"),
        sss_mkf=installation.read("sss.mkf"),
        data_mkf=installation.read("data.mkf"),
        translation=installation.messages or "",
    )
    if missing := [goal for goal in goals if goal not in possible]:
        detail = f"{game_file.NAME} asks for what this game does not have: {', '.join(missing)}."
        raise Refusal("bad_game_file", detail)


async def _try_out(installation: Installation) -> None:
    async with open_session(installation, seed=1) as session:
        title = session.game.state.menu
        if title is None or title.kind != "title":
            raise Refusal("no_title", "The engine started, but its title menu did not appear.")
        say(f"ok    title menu: {', '.join(option.name for option in title.options)}")
        played = [await session.play(line) for line in ("choose 1", "advance", "wait 5")]
        if not (session.game.state.world and session.game.state.party):
            raise Refusal("no_game", "A new game did not begin.")
        said = len(session.game.transcript.lines)
        say(f"ok    new game: scene {session.game.world.scene}, {said} lines of dialog")
    async with open_session(installation, seed=1) as again:
        for command in played:
            await again.repeat(command)
        say("ok    a second run ends in the same state")
        if again.game.state.wait == "world":
            if not await again.take_checkpoint():
                detail = "A checkpoint failed, so resuming will be slow. Link the bridge again."
                raise Refusal("no_checkpoint", detail)
            say("ok    a third engine goes on from a checkpoint")
