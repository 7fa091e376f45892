"""What is known of a running game, and the two things that a plan can do to it.

A plan is a generator: it yields a line for the bridge and is sent the answer. So it holds all of
the logic and none of the I/O, and runs alike on an engine or on a recording of one.
"""

from collections.abc import Generator
from typing import TypeVar

from wulin_paladin import wire
from wulin_paladin.dialog import Transcript
from wulin_paladin.geometry import Cell, Pixel
from wulin_paladin.outcomes import interrupted, refused
from wulin_paladin.terrain import Terrain
from wulin_schemas.paladin import DialogLine

T = TypeVar("T")
A = TypeVar("A", bound=wire.Answer)
N = TypeVar("N", bound=wire.News)
Plan = Generator[str, wire.Answer, T]

MAX_INPUTS_PER_COMMAND = 2000


def ask(request: str, answer_type: type[A]) -> Plan[A]:
    answer = yield request
    if not isinstance(answer, answer_type):
        raise TypeError(f"the bridge answered {request!r} with {answer!r}")
    return answer


class Game:
    def __init__(self, state: wire.State) -> None:
        self.state = state
        self.transcript = Transcript()
        self.saved_slots: set[int] = set()
        self.menu_default = state.menu.cursor if state.menu else 0
        self._defeated = False
        self._floor: tuple[tuple[int, Pixel], frozenset[Cell]] | None = None
        self.begin_command()

    def begin_command(self) -> None:
        self.before = self.state
        self._lines_before = len(self.transcript.lines)
        self.inputs: list[str] = []
        self.states = [self.state]
        """Every state since the command began."""
        self.news: list[wire.News] = []
        self.loads = 0

    @property
    def world(self) -> wire.World:
        if self.state.world is None:
            raise refused("wrong_mode", "The game has not begun; choose from the title menu.")
        return self.state.world

    @property
    def menu_kind(self) -> str | None:
        return self.state.menu.kind if self.state.menu else None

    @property
    def new_lines(self) -> tuple[DialogLine, ...]:
        return tuple(self.transcript.lines[self._lines_before :])

    def heard(self, kind: type[N]) -> list[N]:
        """The news of this kind since the command began."""
        return [news for news in self.news if isinstance(news, kind)]

    def press(self, input: str) -> Plan[None]:
        menu = self.state.menu
        if len(self.inputs) >= MAX_INPUTS_PER_COMMAND:
            raise interrupted("too_long", f"Stopped after {MAX_INPUTS_PER_COMMAND} inputs.")
        if input == "confirm" and menu and menu.kind == "quit" and menu.cursor > 0:
            raise refused("would_quit", "That would end the engine. Stop the playthrough instead.")
        state = yield from ask(wire.request_for(input), wire.State)
        self.inputs.append(input)
        self._absorb(state)

    def survey(self) -> Plan[Terrain]:
        world = self.world
        key = (world.map, world.offset)
        if self._floor is None or self._floor[0] != key:
            grid = yield from ask("grid", wire.Grid)
            self._floor = key, frozenset(map(Cell.at, grid.open))
        return Terrain(world, self._floor[1])

    def _absorb(self, state: wire.State) -> None:
        old, new = self.state.menu, state.menu
        if new and (old is None or (old.source, old.options) != (new.source, new.options)):
            self.menu_default = new.cursor
        self.state = state
        self.states.append(state)
        self.news += state.news
        for news in state.news:
            match news:
                case wire.Line():
                    self.transcript.hear(news)
                case wire.Saved():
                    self.saved_slots.add(news.slot)
                case wire.Fought():
                    self._defeated = news.result == "lost"
                case wire.Loaded():
                    # Slot 0 is a new game, and after a defeat the game reloads by itself.
                    self.loads += news.slot > 0 and not self._defeated
        if state.wait == "world":
            self._defeated = False
