"""Answering one open letter. After a crash it goes on from the last answer that was recorded."""

import asyncio
import logging
from collections.abc import Awaitable
from datetime import UTC, date, datetime
from typing import NoReturn

from prometheus_client import Counter, Histogram

from wulin_npc_agent.desk import Desk, seconds_since
from wulin_npc_agent.model import AccountRefused, Answer, Model, ModelAway
from wulin_runtime.alarms import Alarms
from wulin_runtime.rates import Rate, Rates
from wulin_runtime.reactions import Postponed
from wulin_runtime.tracing import span
from wulin_schemas import player as events
from wulin_schemas.inbox import Letter, LetterReceived
from wulin_schemas.player import Exchange, HoldReason, Occasion, Utterance
from wulin_schemas.world import WORLD_ID, World
from wulin_story import commands, persona, replies
from wulin_story.model_text import is_notes
from wulin_story.player import standing_of
from wulin_story.progress import holds
from wulin_story.state import Memory, Player, Turn
from wulin_story.tools import read_calls

_DAY_S = 86_400
_LONGEST_PAUSE_IN_RETRIES = 60
_ALARM_OUTLASTS_PAUSE_S = 120
_OUTAGE_FOR_ALARM_S = 600
# One player alone must not be able to raise the alarm.
_PLAYERS_UNANSWERED_FOR_ALARM = 3
_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 3600 * 6)

LETTER_SECONDS = Histogram(
    "wulin_letter_seconds", "From a letter's arrival to its reply", buckets=_SECONDS
)
MODEL_SECONDS = Histogram("wulin_model_seconds", "One call of the model", buckets=_SECONDS)
TOKENS = Counter("wulin_model_tokens", "Tokens that the model has used", ["model"])
MODEL_FAILURES = Counter("wulin_model_failures", "Calls of the model that failed", ["kind"])
FALLBACKS = Counter("wulin_model_fallbacks", "Letters that got the scripted fallback")
HELD = Counter("wulin_letters_held", "Letters that had to wait", ["reason"])

logger = logging.getLogger(__name__)


class Answering:
    def __init__(
        self, desk: Desk, model: Model, rates: Rates, retry_s: float, alarms: Alarms | None = None
    ) -> None:
        self._desk = desk
        self._model = model
        self._rates = rates
        self._retry_s = retry_s
        self._alarms = alarms or Alarms()
        self._unanswered: set[str] = set()
        self._longest_pause_s = retry_s * _LONGEST_PAUSE_IN_RETRIES
        self._world_tokens = Rate("model tokens", desk.settings.world_daily_tokens, _DAY_S)

    async def answer(self, player: str, letter: int, opened_at: datetime) -> None:
        desk = self._desk
        state = await desk.players.load(player)
        if state.blocked:
            aside = commands.SetAside(events.LetterSetAside(letter=letter))
            state = (await desk.players.execute(player, aside)).state
        if not (turn := state.turn_of(letter)):
            return
        world = await desk.worlds.edition(turn.opened.edition)
        received = await desk.received(turn.opened)
        character = world.characters.get(received.character)
        reachable = character and holds(character.reachable_when, world, state.progress)
        if not reachable and not turn.rounds:
            text = character.away if character else replies.GONE
            await self._send(state, turn, world, received, "away", text)
            return
        try:
            await self._converse(state, world, received)
        except ModelAway as away:
            MODEL_FAILURES.labels(str(away)).inc()
            logger.warning("a letter waits for %s: %s", self._model.name, away)
            pause_s = min(self._retry_s + seconds_since(opened_at) / 2, self._longest_pause_s)
            pause_s = max(pause_s, away.retry_after_s)
            if isinstance(away, AccountRefused):
                self._alert(
                    "model_account", f"refuses this account or its settings ({away})", pause_s
                )
            elif seconds_since(opened_at) > _OUTAGE_FOR_ALARM_S:
                self._alert("model_away", f"does not answer ({away})", pause_s)
            await self._hold(received, "model_unavailable", pause_s)

    def _alert(self, alarm: str, cause: str, pause_s: float) -> None:
        advice = "`wulin mail doctor` shows the provider's words."
        detail = f"{self._model.name} {cause}, so letters wait. {advice}"
        self._alarms.set(alarm, detail, lasts_s=pause_s + _ALARM_OUTLASTS_PAUSE_S)

    async def _converse(self, state: Player, world: World, received: LetterReceived) -> None:
        desk = self._desk
        letter = await desk.vault.decrypt(received.content, Letter)
        words = persona.words_of(letter, has_script=received.script is not None)
        while turn := state.turn_of(received.number):
            scene = await self._scene(state, turn, world, words)
            if turn.answered:
                text, written = persona.reply_text(scene), bool(persona.written_letter(scene))
                self._count_fallbacks(received.content.player, written)
                # A letter that the provider refused would spoil every prompt that recalled it.
                remembered = words if written else None
                await self._send(state, turn, world, received, "answer", text, remembered)
                return
            if not turn.rounds:
                await self._keep_to_budgets(state, world, received)
            command: commands.Command
            if len(scene.exchanges) >= scene.standing.rules.max_exchanges:
                command = await self._condense(scene, received)
            else:
                command = await self._ask(scene, received)
            state = (await desk.players.execute(received.content.player, command)).state

    def _count_fallbacks(self, player: str, written: bool) -> None:
        if written:
            self._unanswered.clear()
            self._alarms.clear("model_unusable")
            return
        FALLBACKS.inc()
        logger.warning("%s wrote no usable letter, so the scripted fallback goes", self._model.name)
        if len(self._unanswered) < _PLAYERS_UNANSWERED_FOR_ALARM:
            self._unanswered.add(player)
        if len(self._unanswered) == _PLAYERS_UNANSWERED_FOR_ALARM:
            detail = (
                f"{self._model.name} wrote no usable letter for several players in a row, who got "
                "the scripted fallback. npc-agent's log says why."
            )
            self._alarms.set("model_unusable", detail, lasts_s=_DAY_S)

    async def _scene(self, state: Player, turn: Turn, world: World, words: str) -> persona.Scene:
        vault, memory = self._desk.vault, state.memory_of(turn.opened.character)
        summary, exchanges, utterances = await asyncio.gather(
            self._summary(memory),
            asyncio.gather(*(vault.decrypt(e, Exchange) for e in memory.exchanges)),
            asyncio.gather(*(vault.decrypt(r.content, Utterance) for r in turn.rounds)),
        )
        return persona.Scene(
            standing=standing_of(state, turn, world),
            letter=words,
            summary=summary,
            exchanges=tuple(exchanges),
            rounds=tuple(zip(utterances, (r.results for r in turn.rounds), strict=True)),
        )

    async def _summary(self, memory: Memory) -> str:
        return await self._desk.vault.decrypt(memory.summary, str) if memory.summary else ""

    async def _condense(
        self, scene: persona.Scene, received: LetterReceived
    ) -> commands.CondenseMemory:
        answer = await self._metered(self._model.condense(scene))
        notes = answer.utterance.text if is_notes(answer.utterance.text) else scene.summary
        summary = persona.excerpt(notes, persona.MAX_SUMMARY_BYTES)
        condensed = events.MemoryCondensed(
            letter=received.number,
            character=received.character,
            summary=await self._desk.vault.encrypt(received.content.player, summary),
            tokens=answer.tokens,
            day=_today(),
        )
        return commands.CondenseMemory(condensed)

    async def _ask(self, scene: persona.Scene, received: LetterReceived) -> commands.RecordAnswer:
        answer = await self._metered(self._model.answer(scene))
        utterance, world = persona.bounded(answer.utterance), scene.standing.world
        recorded = events.AnswerRecorded(
            letter=received.number,
            round=len(scene.rounds),
            model=self._model.name,
            content=await self._desk.vault.encrypt(received.content.player, utterance),
            calls=read_calls(utterance.calls, world),
            final=answer.final or persona.ends_the_reply(utterance, scene),
            tokens=answer.tokens,
            day=_today(),
        )
        return commands.RecordAnswer(recorded, world)

    async def _metered(self, asking: Awaitable[Answer]) -> Answer:
        with MODEL_SECONDS.time(), span("model", "client", model=self._model.name):
            answer = await asking
        self._alarms.clear("model_account")
        self._alarms.clear("model_away")
        if answer.tokens:
            TOKENS.labels(self._model.name).inc(answer.tokens)
            await self._rates.add(self._world_tokens, WORLD_ID, answer.tokens)
        return answer

    async def _keep_to_budgets(self, state: Player, world: World, received: LetterReceived) -> None:
        """Checked before a letter, never in the middle of one, so that none is left half done."""
        settings = self._desk.settings
        reason: HoldReason
        if settings.model is None:
            return
        if state.tokens_on(_today()) >= settings.player_daily_tokens:
            reason = "player_tokens"
        elif await self._rates.used(self._world_tokens, WORLD_ID) >= settings.world_daily_tokens:
            reason = "world_tokens"
        else:
            return
        notice = await self._desk.reply(state, world, received, "waiting", replies.WAITING)
        # Looking again before midnight notices a cap that the operator has raised.
        pause_s = min(self._world_tokens.resets_in_s(), self._longest_pause_s)
        await self._hold(received, reason, pause_s, notice)

    async def _hold(
        self,
        received: LetterReceived,
        reason: HoldReason,
        pause_s: float,
        notice: commands.WriteReply | None = None,
    ) -> NoReturn:
        held = events.LetterHeld(letter=received.number, reason=reason, day=_today())
        command = commands.HoldLetter(held, notice)
        if (await self._desk.players.execute(received.content.player, command)).events:
            HELD.labels(reason).inc()
        raise Postponed(pause_s)

    async def _send(
        self,
        state: Player,
        turn: Turn,
        world: World,
        received: LetterReceived,
        occasion: Occasion,
        text: str,
        words: str | None = None,
    ) -> None:
        reply = await self._desk.reply(state, world, received, occasion, text, remembered_as=words)
        if (await self._desk.players.execute(received.content.player, reply)).events:
            LETTER_SECONDS.observe(seconds_since(turn.opened.received_at))


def _today() -> date:
    return datetime.now(UTC).date()
