"""`wulin world play`: the terminal, and the folder that is read again when a file is saved."""

import asyncio
import readline
import sys
import threading
from contextlib import suppress
from pathlib import Path

from wulin.printing import say
from wulin.story.folder import world_in
from wulin.story.game import Game
from wulin.story.starting import (
    AfterOption,
    GivenOption,
    ScriptedOption,
    configured_model,
    opening_actions,
)
from wulin_schemas.problems import Refusal
from wulin_story.introduction import introduction
from wulin_worlds.folder import world_paths

_LOOK_EVERY_S = 0.3
_ERASE_LINE = "\r\x1b[K"

_Stamps = dict[str, tuple[int, int, int]]


def command(
    folder: Path = Path(),
    /,
    *,
    after: AfterOption = None,
    given: GivenOption = None,
    scripted: ScriptedOption = False,
) -> None:
    """Play a world in the terminal, with no server. A file that is saved counts at once."""
    stamps, world = _stamps_of(folder), world_in(folder)
    actions = opening_actions(folder, world, after, given)
    model = None if scripted else configured_model()
    game = Game(folder, world, model)
    with asyncio.Runner() as runner:
        runner.run(game.begin(actions))
        story = introduction(world, "", domain="")
        say(f"{story.title}\n\n{story.premise}\n")
        for key, character in world.characters.items():
            say(f"  {key}@  {character.name}. {character.about}".rstrip())
        voice = f"{model.name} speaks for them" if model else "They say their scripted lines"
        say(f"\n{voice}. Type a letter, NAME@ to write to someone else, or /help.")
        _Terminal(folder, stamps, game).run(runner)


class _Terminal:
    """The main thread reads lines, so that Ctrl-C reaches it. Another watches the folder."""

    def __init__(self, folder: Path, stamps: _Stamps, game: Game) -> None:
        self._folder = folder
        self._stamps = stamps
        self._game = game
        self._is_live = sys.stdin.isatty() and sys.stdout.isatty()
        self._prompt = ""
        self._busy = threading.Lock()
        self._ended = threading.Event()

    def run(self, runner: asyncio.Runner) -> None:
        watcher = threading.Thread(target=self._watch)
        watcher.start()
        try:
            while True:
                try:
                    if (line := self._read()).strip().lower() == "/quit":
                        return None
                    with self._busy:
                        self._reload()
                        runner.run(self._game.enter(line))
                except (Refusal, OSError) as error:
                    if isinstance(error, BrokenPipeError) or not self._is_live:
                        raise
                    say(str(error))
                except KeyboardInterrupt:
                    if not self._is_live:
                        raise
                    say("\nCancelled. Ctrl-D leaves.")
                except EOFError:
                    return say("")
        finally:
            self._ended.set()
            watcher.join()

    def _read(self) -> str:
        lines: list[str] = []
        self._prompt = f"to {self._game.to}@ > "
        say("")
        while True:
            line = input(self._prompt)
            if not self._is_live:
                say(line)
            if not line.endswith("\\"):
                # A terminal that is not UTF-8 leaves surrogates, which no letter can hold.
                return "\n".join([*lines, line]).encode(errors="replace").decode()
            lines.append(line[:-1])
            self._prompt = "> ".rjust(len(self._prompt))

    def _watch(self) -> None:
        """It waits for a second look that is the same, since an editor saves in several moves."""
        last = self._stamps
        while self._is_live and not self._ended.wait(_LOOK_EVERY_S):
            stamps = _stamps_of(self._folder)
            with self._busy:
                if stamps == last != self._stamps:
                    print(_ERASE_LINE, end="")
                    self._reload()
                    print(self._prompt + readline.get_line_buffer(), end="", flush=True)
            last = stamps

    def _reload(self) -> None:
        if (stamps := _stamps_of(self._folder)) == self._stamps:
            return
        self._stamps = stamps
        try:
            self._game.world = world_in(self._folder)
        except (Refusal, OSError) as error:
            say(f"{str(error).rstrip('.')}. The last good edition stays in force.")
        else:
            say("Reloaded. /again repeats the last step in the new edition.")


def _stamps_of(folder: Path) -> _Stamps:
    """Empty if the folder cannot be listed. Reading it then names the cause."""
    with suppress(Refusal, OSError):
        stats = {name: path.stat() for name, path in world_paths(folder).items()}
        return {name: (s.st_ino, s.st_mtime_ns, s.st_size) for name, s in stats.items()}
    return {}
