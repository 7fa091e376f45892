"""One player's story, offline. It stands in for the mail, the arena and the passing of time."""

import copy
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import reduce
from typing import Literal

from wulin_characters.duels import settle_duel
from wulin_characters.model import Answer, Model
from wulin_characters.offline.desk import OfflineDesk
from wulin_characters.scripted import ScriptedModel
from wulin_characters.turn import answer_letter, open_next_letter
from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import INBOX, MAX_TEXT_CHARACTERS, Letter, LetterReceived
from wulin_schemas.player import PLAYER, Gift, GiftGranted, PlayerEvent, Progress, ReplyWritten
from wulin_schemas.problems import Refusal
from wulin_schemas.world import World
from wulin_story import commands
from wulin_story.persona import Scene
from wulin_story.progress import advance
from wulin_story.source.findings import advice
from wulin_story.state import Player
from wulin_story.understanding import understood

PLAYER_ID = "offline"
BEGINS_AT = datetime(2026, 1, 1, 9, tzinfo=UTC)

DuelResult = Literal["won", "lost"]


@dataclass(frozen=True)
class Happening:
    """An event, the player's progress once its record was written, and the letter that it sent."""

    time: datetime
    event: PlayerEvent
    progress: Progress
    reply: Reply | None = None


@dataclass
class Outcome:
    """All that followed from one thing that the player did."""

    happenings: list[Happening] = field(default_factory=list)
    scenes: list[Scene] = field(default_factory=list)
    """What the model was asked to answer, round by round."""

    @property
    def replies(self) -> list[Reply]:
        return [each.reply for each in self.happenings if each.reply]


class _Watched:
    def __init__(self, model: Model, scenes: list[Scene]) -> None:
        self.name = model.name
        self._model = model
        self._scenes = scenes

    async def answer(self, scene: Scene) -> Answer:
        self._scenes.append(scene)
        return await self._model.answer(scene)

    async def condense(self, scene: Scene) -> Answer:
        return await self._model.condense(scene)

    async def check(self) -> str:
        return await self._model.check()


class Session:
    def __init__(self, world: World, model: Model | None = None) -> None:
        self.model = model or ScriptedModel()
        self.desk = OfflineDesk.at(BEGINS_AT, world, scripted=model is None)
        self.duels: DuelResult = "won"
        """How the player fares in the arena. `wulin fight` shows how hard a duel really is."""
        self.letters = 0
        self._language = ""
        self._last_replies: dict[str, Reply] = {}
        self._other_models: dict[int, Model] = {}
        self._reported = 0
        self._reported_progress = Progress()

    @property
    def world(self) -> World:
        return self.desk.worlds.editions[-1]

    @property
    def state(self) -> Player:
        return self.desk.players.state

    def copy(self) -> "Session":
        other = copy.copy(self)
        other.desk = self.desk.copy()
        other._last_replies = dict(self._last_replies)
        other._other_models = dict(self._other_models)
        return other

    def publish(self, world: World) -> None:
        """As on a server, the player keeps their progress and the next letter uses this world."""
        self.desk.worlds.editions.append(world)

    async def write(self, character: str, text: str, answered_by: Model | None = None) -> Outcome:
        """`answered_by` takes the model's place for this letter."""
        if character not in self.world.characters:
            hint = advice(character, self.world.characters)
            raise Refusal("unknown_character", f"Nobody has the address {character[:60]}@; {hint}")
        if len(text) > MAX_TEXT_CHARACTERS:
            raise Refusal("too_long", f"A letter has {MAX_TEXT_CHARACTERS:,} characters at most.")
        letter = understood(Letter(text=text), self._last_replies.get(character), self._language)
        self.letters, self._language = self.letters + 1, letter.language
        if answered_by:
            self._other_models[self.letters] = answered_by
        received = LetterReceived(
            number=self.letters,
            character=character,
            fingerprint="",
            proof="token",
            content=await self.desk.vault.encrypt(PLAYER_ID, letter),
        )
        self.desk.log.append(INBOX, PLAYER_ID, [received])
        return await self._run_until(self.desk.now())

    async def grant(self, gift: Gift) -> Outcome:
        """As the operator would: bound by no condition."""
        granted = GiftGranted(gift=gift, edition=len(self.desk.worlds.editions))
        await self.desk.players.execute(PLAYER_ID, commands.Grant(granted, self.world))
        return await self._run_until(self.desk.now())

    async def _run_until(self, time: datetime) -> Outcome:
        desk, outcome = self.desk, Outcome()
        await open_next_letter(desk, PLAYER_ID)
        while turn := self.state.turn:
            letter = turn.opened.letter
            model = _Watched(self._other_models.get(letter, self.model), outcome.scenes)
            await answer_letter(desk, model, PLAYER_ID, letter)
            if bout := self.state.bout:
                await settle_duel(desk, PLAYER_ID, bout.match, self.duels, lambda _: "")
            await open_next_letter(desk, PLAYER_ID)
        await self._report(outcome)
        return outcome

    async def _report(self, outcome: Outcome) -> None:
        log = self.desk.log
        async for record in log.history(PLAYER.subject(PLAYER_ID), self._reported):
            events = PLAYER.events(record)
            progress = self._reported_progress = reduce(advance, events, self._reported_progress)
            for event in events:
                reply = None
                if isinstance(event, ReplyWritten):
                    reply = await self.desk.vault.decrypt(event.content, Reply)
                    self._last_replies[event.character] = reply
                outcome.happenings.append(Happening(record.envelope.time, event, progress, reply))
        self._reported = len(log.records)
