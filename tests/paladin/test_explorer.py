import ast
import gzip
import json
from itertools import product
from pathlib import Path

import msgspec
import pytest

from tests.paladin.record_explorer import EXCHANGES, GAMES
from wulin.pal.runs import Setting, play_once
from wulin_paladin import explorer
from wulin_paladin.explorer.exploring import explore
from wulin_schemas.paladin import EventView, MemberView, Observation, Progress, Reply


@pytest.mark.parametrize("adventure", GAMES)
async def test_it_finishes_and_replays(real_engine, adventure):
    setting = Setting(adventure, budget=2000, replay=True, engine=Path(real_engine))
    run = await play_once("explorer", explore, 2, setting)
    assert (run.finished, run.score, run.replays) == (True, run.of, True)


@pytest.mark.parametrize("adventure", GAMES)
async def test_it_plays_to_the_end_on_recorded_replies(adventure):
    """After a change in how it plays, record again."""
    left = json.loads(gzip.decompress(EXCHANGES.read_bytes()))[adventure]
    assert left[-1][1]["observation"]["mode"] == "finished"

    class Recorded:
        async def do(self, line):
            sent, reply = left.pop(0)
            assert line == sent
            return msgspec.convert(reply, Reply)

    await explore(Recorded())
    assert left == []


class Levers:
    """A room with a way out that opens to three levers in the right order. Lamps count them."""

    def __init__(self, order):
        self.order, self.lit, self.lines = order, 0, 0

    async def do(self, line):
        self.lines += 1
        is_open = self.lit == len(self.order)
        if line.startswith("interact") and not is_open:
            self.lit = self.lit + 1 if line == f"interact {self.order[self.lit]}" else 0
        kinds = dict.fromkeys((1, 2, 3), "searchable") | {9: "exit"}
        kinds |= dict.fromkeys(range(10, 10 + self.lit), "object")
        events = [
            EventView(
                id=id, kind=kind, at=(id, 0), reachable=id != 9 or self.lit == len(self.order)
            )
            for id, kind in kinds.items()
        ]
        self.finished = is_open and line == "interact 9"
        return reply_with(events, self.finished)


class Stone:
    """It opens the way out at 3. At 1 it is not movable, until the winch is turned."""

    PUSHES = {(0, "north"): 1, (0, "west"): 2, (2, "north"): 1, (2, "south"): 3}  # noqa: RUF012
    place = lines = 0

    async def do(self, line):
        self.lines += 1
        assert self.lines < 40
        self.finished = self.place == 3 and line == "interact 9"
        pushed = self.PUSHES.get((self.place, line.split()[-1]), self.place)
        self.place = 0 if line == "interact 2" else pushed
        kind = "searchable" if self.place == 1 else "movable"
        events = [
            EventView(id=1, kind=kind, at=(self.place, 0), reachable=True),
            EventView(id=2, kind="searchable", at=(0, 2), reachable=True),
            EventView(id=9, kind="exit", at=(0, 9), reachable=self.place == 3),
        ]
        return reply_with(events, self.finished)


def reply_with(events, finished):
    seen = Observation(
        mode="finished" if finished else "world",
        scene=1,
        events=tuple(events),
        party=(MemberView(name="a", hp=(1, 1), mp=(0, 0)),),
        actions=(),
    )
    return Reply(status="done", reason="", observation=seen, progress=Progress(score=0))


async def test_it_does_not_keep_going_back_to_a_dead_end():
    await explore(yard := Stone())
    assert yard.finished


async def test_it_leaves_a_game_that_never_lets_it_walk():
    class Stuck:
        lines = 0

        async def do(self, line):
            self.lines += 1
            seen = Observation(mode="dialog", actions=("advance",))
            return Reply(status="refused", reason="engine_stuck", observation=seen)

    await explore(game := Stuck())
    assert game.lines == 1000


async def test_it_finds_any_order_of_levers():
    for order in product((1, 2, 3), repeat=4):
        await explore(room := Levers(order))
        assert room.finished, order
        assert room.lines < 40


async def test_it_gives_up_when_nothing_is_left_to_try():
    await explore(room := Levers((1, 7)))
    assert not room.finished
    assert room.lines < 40


def test_it_knows_nothing_of_the_adventures():
    for path in Path(explorer.__file__).parent.glob("*.py"):
        source = path.read_text(encoding="utf-8")
        imports = [n.module for n in ast.walk(ast.parse(source)) if isinstance(n, ast.ImportFrom)]
        allowed = ("wulin_paladin.explorer", "wulin_paladin.playable", "wulin_schemas.paladin")
        assert all(name.startswith(allowed) for name in imports if name.startswith("wulin"))
        assert source.isascii()
