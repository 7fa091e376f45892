"""One player's story, offline. It stands in for the mail, the arena and the passing of time."""

import copy
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial, reduce

from wulin_characters.between_turns import do_what_is_due
from wulin_characters.duels import settle_duel
from wulin_characters.model import Answer, Model
from wulin_characters.offline.context import DOMAIN, OfflineContext
from wulin_characters.scripted import ScriptedModel
from wulin_characters.turn import answer_letter
from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import INBOX, MAX_TEXT_CHARACTERS, Letter, LetterReceived
from wulin_schemas.player import PLAYER, PlayerEvent, Progress, ReplyWritten, ToolRefused, Utterance
from wulin_schemas.problems import Refusal
from wulin_schemas.tools import AnyTool
from wulin_schemas.world import World
from wulin_story.assumed_state import assumed_state
from wulin_story.persona import Scene
from wulin_story.progress import advance
from wulin_story.replies import watch_duel
from wulin_story.scheduling import due_times
from wulin_story.source.findings import advice
from wulin_story.source.walkthrough import Action, DuelResult
from wulin_story.state import Player
from wulin_story.tools import speak
from wulin_story.understanding import understood

PLAYER_ID = "offline"
BEGINS_AT = datetime(2026, 1, 1, 9, tzinfo=UTC)
_REPLAY = f"http://{DOMAIN}/no-replay-offline"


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

    def __add__(self, later: "Outcome") -> "Outcome":
        return Outcome(self.happenings + later.happenings, self.scenes + later.scenes)

    @property
    def refusals(self) -> list[str]:
        return [
            each.event.reason for each in self.happenings if isinstance(each.event, ToolRefused)
        ]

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


@dataclass
class _Calling(ScriptedModel):
    """A model that makes these calls, whatever the letter says."""

    calls: tuple[AnyTool, ...]

    async def answer(self, scene: Scene) -> Answer:
        return Answer(Utterance(text="", calls=tuple(map(speak, self.calls))), final=True)


class Session:
    def __init__(self, world: World, model: Model | None = None) -> None:
        self.model = model or ScriptedModel()
        self.context = OfflineContext.at(BEGINS_AT, world, scripted=model is None)
        self.letters = 0
        self.language = ""
        self.history = [Progress()]
        """The player's progress after each record that has been reported."""
        self._duels: dict[int, DuelResult] = {}
        self._last_replies: dict[str, Reply] = {}
        self._other_models: dict[int, Model] = {}
        self._reported = 0

    @property
    def world(self) -> World:
        return self.context.worlds.editions[-1]

    @property
    def state(self) -> Player:
        return self.context.players.state

    def copy(self) -> "Session":
        other = copy.copy(self)
        other.context = self.context.copy()
        other.history = list(self.history)
        other._duels = dict(self._duels)
        other._last_replies = dict(self._last_replies)
        other._other_models = dict(self._other_models)
        return other

    def hand_over_to(self, model: Model) -> None:
        self.model, self.context.scripted = model, False

    def publish(self, world: World) -> None:
        """As on a server, the player keeps their progress and the next letter uses this world."""
        self.context.worlds.editions.append(world)

    async def write(
        self, character: str, text: str, answered_by: Model | None = None, duel: DuelResult = "won"
    ) -> Outcome:
        """`answered_by` takes the model's place. If the letter starts a duel, it ends as `duel`."""
        if character not in self.world.characters:
            hint = advice(character, self.world.characters)
            raise Refusal("unknown_character", f"Nobody has the address {character[:60]}@; {hint}")
        if len(text) > MAX_TEXT_CHARACTERS:
            raise Refusal("too_long", f"A letter has {MAX_TEXT_CHARACTERS:,} characters at most.")
        letter = understood(Letter(text=text), self._last_replies.get(character), self.language)
        self.letters, self.language = self.letters + 1, letter.language
        self._duels[self.letters] = duel
        if answered_by:
            self._other_models[self.letters] = answered_by
        received = LetterReceived(
            number=self.letters,
            character=character,
            fingerprint="",
            proof="token",
            content=await self.context.vault.encrypt(PLAYER_ID, letter),
        )
        self.context.log.append(INBOX, PLAYER_ID, [received])
        return await self._run_until(self.context.now())

    async def do(self, action: Action) -> Outcome:
        """If it raises, part of the action may have happened."""
        outcome = Outcome()
        if action.given:
            players = self.context.players
            players.state = assumed_state(
                action.given, self.world, players.state, self.context.now()
            )
            self.history.append(players.state.progress)
        if action.to:
            calling = _Calling(action.calls) if action.calls else None
            outcome = await self.write(action.to, action.text, calling, action.duel)
        return outcome + await self._run_until(
            self.context.now() + timedelta(seconds=action.wait_s)
        )

    async def wait_for_answers(self) -> Outcome:
        """Until no letter is delayed."""
        times = (letter.until for letter in self.state.delayed)
        return await self._run_until(max(times, default=self.context.now()))

    async def _run_until(self, time: datetime) -> Outcome:
        """The clock stops at each time that is due, as a server that is never down would."""
        outcome, log = Outcome(), self.context.log
        await self._answer_all(outcome.scenes)
        while log.time < time:
            log.time = min([time, *(t for t in due_times(self.state).values() if t > log.time)])
            await self._answer_all(outcome.scenes)
        await self._report(outcome)
        return outcome

    async def _answer_all(self, scenes: list[Scene]) -> None:
        context = self.context
        await do_what_is_due(context, PLAYER_ID)
        while turn := self.state.turn:
            letter = turn.opened.letter
            model = _Watched(self._other_models.get(letter, self.model), scenes)
            await answer_letter(context, model, PLAYER_ID, letter)
            if bout := self.state.bout:
                result = self._duels[bout.challenge.letter]
                await settle_duel(
                    context, PLAYER_ID, bout.match, result, partial(watch_duel, _REPLAY)
                )
            await do_what_is_due(context, PLAYER_ID)

    async def _report(self, outcome: Outcome) -> None:
        log = self.context.log
        async for record in log.history(PLAYER.subject(PLAYER_ID), self._reported):
            events = PLAYER.events(record)
            self.history.append(progress := reduce(advance, events, self.history[-1]))
            for event in events:
                reply = None
                if isinstance(event, ReplyWritten):
                    reply = await self.context.vault.decrypt(event.content, Reply)
                    self._last_replies[event.character] = reply
                outcome.happenings.append(Happening(record.envelope.time, event, progress, reply))
        self._reported = len(log.records)
