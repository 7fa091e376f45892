"""What is known of a running game, and the two things that a plan can do to it.

A plan is a generator: it yields a line for the bridge and is sent the answer. So it holds all of
the logic and none of the I/O, and runs alike on an engine or on a recording of one.
"""

from collections.abc import Generator
from typing import TypeVar

from wulin_paladin import wire
from wulin_paladin.dialog import Transcript
from wulin_paladin.geometry import FACINGS, Cell, Pixel
from wulin_paladin.outcomes import interrupted, refused
from wulin_paladin.passages import Passage, PassageKey
from wulin_paladin.terrain import Monsters, Terrain
from wulin_schemas.paladin import DialogLine

T = TypeVar("T")
A = TypeVar("A", bound=wire.Answer)
N = TypeVar("N", bound=wire.News)
Plan = Generator[str, wire.Answer, T]

MAX_INPUTS_PER_COMMAND = 2000
MAX_PLAYING_MS = 30 * 60 * 1000
"""Of game time, for a scene or a battle that goes on by itself after one key."""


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
        self.passages: dict[PassageKey, Passage] = {}
        self._defeated = False
        self._floor: tuple[tuple[int, Pixel, Pixel], frozenset[Cell]] | None = None
        self.begin_command()

    def begin_command(self) -> None:
        self.before = self.state
        self._lines_before = len(self.transcript.lines)
        self.inputs: list[str] = []
        self.states = [self.state]
        """Every state since the command began."""
        self.news: list[wire.News] = []
        self._last_press = 0
        self.loads = 0
        self.carried_to: Cell | None = None
        """Where a script last put the party, within one scene."""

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

    def just_heard(self, kind: type[N]) -> list[N]:
        """The same, since the last key was pressed."""
        return [news for news in self.news[self._last_press :] if isinstance(news, kind)]

    def learn(self, passage: Passage) -> None:
        self.passages[passage.key] = passage

    def press(self, input: str) -> Plan[None]:
        """Goes on until the game has something to ask of its player."""
        self._last_press, deadline_ms = len(self.news), self.state.clock_ms + MAX_PLAYING_MS
        yield from self.send(input)
        while self.state.wait == "playing":
            if self.state.clock_ms >= deadline_ms:
                minutes = MAX_PLAYING_MS // 60_000
                raise interrupted("too_long", f"The game has played by itself for {minutes} min.")
            yield from self.send(wire.WAIT)

    def send(self, input: str) -> Plan[None]:
        """Exactly one input."""
        menu = self.state.menu
        if len(self.inputs) >= MAX_INPUTS_PER_COMMAND:
            raise interrupted("too_long", f"Stopped after {MAX_INPUTS_PER_COMMAND} inputs.")
        if input == "confirm" and menu and menu.kind == "quit" and menu.cursor > 0:
            raise refused("would_quit", "That would end the engine. Stop the playthrough instead.")
        state = yield from ask(wire.request_for(input), wire.State)
        self.inputs.append(input)
        self._notice_carrying(input, state)
        self._absorb(state)

    def survey(self, monsters: Monsters = "around") -> Plan[Terrain]:
        world = self.world
        key = (world.map, world.offset, world.view)
        if self._floor is None or self._floor[0] != key:
            grid = yield from ask("grid", wire.Grid)
            self._floor = key, frozenset(map(Cell.at, grid.open))
        return Terrain(world, self._floor[1], self.passages, monsters)

    def _notice_carrying(self, input: str, state: wire.State) -> None:
        old, new = self.state.world, state.world
        if not (old and new) or old.scene != new.scene:
            self.carried_to = None
            return
        steps = [old.cell.step(f) for f in FACINGS if f.key == input and self.state.wait == "world"]
        # A step forward and a push back leave the party where it was.
        pushed = steps and any(isinstance(n, wire.Ran) and n.to != n.origin for n in state.news)
        if pushed or new.cell not in (old.cell, *steps):
            self.carried_to = new.cell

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
                case wire.Ran():
                    self.learn(Passage.seen_in(news))
                case wire.Saved():
                    self.saved_slots.add(news.slot)
                case wire.Fought():
                    self._defeated = news.result == "lost"
                case wire.Loaded():
                    # Slot 0 is a new game, and after a defeat the game reloads by itself.
                    self.loads += news.slot > 0 and not self._defeated
        if state.wait == "world":
            self._defeated = False
