"""What to try next: the most promising thing that is left, in any scene."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy

from wulin_paladin.explorer.party import Over, Party, Result
from wulin_paladin.explorer.scenes import Move, Scene
from wulin_paladin.playable import Playable

Idea = Callable[[Scene], Move | None]

_FRUITLESS_ROUNDS = 2
_INTERRUPTIONS = 8
_BATTLES_AFTER_A_DEFEAT = 3


async def explore(game: Playable) -> None:
    """Returns at the ending, or when trying everything again has twice brought nothing."""
    with suppress(Over):
        await _Explorer(Party(game)).run()


class _Explorer:
    def __init__(self, party: Party) -> None:
        self._party = party
        self._scenes: dict[int, Scene] = {}
        self._score_when_saved = 0
        self._interrupted = Counter[str]()
        self._out_of_reach: set[int] = set()
        self._shops: dict[int, int] = {}
        """For each, the cash that makes another visit worth while."""
        self._training = 0
        self._when_saved = deepcopy((self._scenes, self._shops, party.choices))
        """A defeat takes the game back to its save, so what was tried since is untried again."""

    @property
    def _here(self) -> Scene:
        return self._scenes.setdefault(self._party.seen.scene or 0, Scene())

    async def run(self) -> None:
        await self._act("look")
        fruitless = 0
        while fruitless < _FRUITLESS_ROUNDS:
            score = self._party.score
            while await self._step():
                await self._party.look_after()
                await self._save_if_further()
            fruitless = fruitless + 1 if self._party.score == score else 0
            self._out_of_reach.clear()
            for scene in self._scenes.values():
                scene.forget(event.id for event in scene.events)

    async def _step(self) -> bool:
        items = self._party.items

        def asked_for(scene: Scene) -> Move | None:
            return scene.use_of(items, asked_for=True)

        def any_use(scene: Scene) -> Move | None:
            return scene.use_of(items, asked_for=False)

        if self._training and (fight := self._here.monster()):
            self._training -= 1
            await self._act(fight.command)
            return True
        nearby = [Scene.something_to_meet, Scene.something_to_step_on, Scene.puzzle_step]
        return (
            await self._follow([*nearby, asked_for, Scene.new_way_out], anywhere=False)
            or await self._follow([*nearby, Scene.new_way_out], anywhere=True)
            or await self._follow([asked_for], anywhere=True)
            or await self._follow([any_use], anywhere=False)
            or await self._follow([any_use], anywhere=True)
        )

    async def _follow(self, ideas: Sequence[Idea], *, anywhere: bool) -> bool:
        """Makes a move here, or sets out for the scene last found that has one."""
        if not anywhere:
            move = next(filter(None, (idea(self._here) for idea in ideas)), None)
            if move:
                await self._make(move)
            return move is not None
        for number, scene in reversed(self._scenes.items()):
            if number not in self._out_of_reach and any(idea(scene) for idea in ideas):
                result = await self._act(f"goto scene {number}")
                if self._party.seen.scene != number and self._is_settled(result, str(number)):
                    self._out_of_reach.add(number)
                return True
        return False

    async def _make(self, move: Move) -> None:
        scene, layout, had = self._here, self._here.layout, {i.id for i in self._party.items}
        result = await self._act(move.command)
        if result.died or not self._is_settled(result, move.command):
            return
        scene.record(move, layout)
        if result.reply.status == "done":
            self._out_of_reach.clear()
        gained = [item for item in self._party.items if item.id not in had]
        for item in gained:
            for each in self._scenes.values():
                each.forget(() if "use" in item.can else each.mentioning(item))
        if move.command.startswith("interact") and not gained:
            scene.words[move.event] = result.words
        if result.wanted:
            self._shops[move.event] = min(result.wanted)
        for shop, price in list(self._shops.items()):
            if price <= (self._party.seen.cash or 0) and shop in [e.id for e in scene.events]:
                del self._shops[shop]
                scene.forget([shop])

    def _is_settled(self, result: Result, aim: str) -> bool:
        """What was interrupted is worth another try, but not for ever."""
        if result.reply.status == "interrupted" and self._interrupted[aim] < _INTERRUPTIONS:
            self._interrupted[aim] += 1
            return False
        del self._interrupted[aim]
        return True

    async def _act(self, line: str) -> Result:
        result = await self._party.act(line)
        if result.died:
            self._scenes, self._shops, self._party.choices = deepcopy(self._when_saved)
            self._training = _BATTLES_AFTER_A_DEFEAT * self._party.deaths
        seen = self._party.seen
        everything = (await self._party.ask("events")).events if seen.more_events else seen.events
        self._here.events = everything or ()
        return result

    async def _save_if_further(self) -> None:
        if self._party.score > self._score_when_saved:
            await self._act("save 1")
            self._score_when_saved = self._party.score
            self._when_saved = deepcopy((self._scenes, self._shops, self._party.choices))
