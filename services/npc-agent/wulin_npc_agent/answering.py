"""Answering one open letter within the budgets, with the metrics and alarms that go with it."""

import logging
from collections.abc import Awaitable
from datetime import datetime
from typing import NoReturn

from prometheus_client import Counter, Histogram

from wulin_characters.model import AccountRefused, Answer, Model, ModelAway
from wulin_characters.turn import answer_letter
from wulin_npc_agent.context import ServerContext, seconds_since
from wulin_runtime.alarms import Alarms
from wulin_runtime.rates import Rate, Rates
from wulin_runtime.reactions import Postponed
from wulin_runtime.tracing import span
from wulin_schemas import player as events
from wulin_schemas.inbox import LetterReceived
from wulin_schemas.player import HoldReason
from wulin_schemas.world import WORLD_ID, World
from wulin_story import commands, persona
from wulin_story.notices import notices
from wulin_story.opening import answerable_at
from wulin_story.state import Player
from wulin_story.translation import reader_of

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


class _Metered:
    """A model whose calls are timed, and whose tokens count against the world's budget."""

    def __init__(self, model: Model, alarms: Alarms, rates: Rates, world_tokens: Rate) -> None:
        self.name = model.name
        self._model = model
        self._alarms = alarms
        self._rates = rates
        self._world_tokens = world_tokens

    async def answer(self, scene: persona.Scene) -> Answer:
        return await self._count(self._model.answer(scene))

    async def condense(self, scene: persona.Scene) -> Answer:
        return await self._count(self._model.condense(scene))

    async def check(self) -> str:
        return await self._model.check()

    async def _count(self, asking: Awaitable[Answer]) -> Answer:
        with MODEL_SECONDS.time(), span("model", "client", model=self.name):
            answer = await asking
        self._alarms.clear("model_account")
        self._alarms.clear("model_away")
        if answer.tokens:
            TOKENS.labels(self.name).inc(answer.tokens)
            await self._rates.add(self._world_tokens, WORLD_ID, answer.tokens)
        return answer


class Answering:
    def __init__(
        self,
        context: ServerContext,
        model: Model,
        rates: Rates,
        retry_s: float,
        alarms: Alarms | None = None,
    ) -> None:
        self._context = context
        self._rates = rates
        self._retry_s = retry_s
        self._alarms = alarms or Alarms()
        self._unanswered: set[str] = set()
        self._longest_pause_s = retry_s * _LONGEST_PAUSE_IN_RETRIES
        self._world_tokens = Rate("model tokens", context.settings.world_daily_tokens, _DAY_S)
        self._model = _Metered(model, self._alarms, rates, self._world_tokens)

    async def answer(self, player: str, letter: int, opened_at: datetime) -> None:
        try:
            replied = await answer_letter(
                self._context, self._model, player, letter, self._keep_to_budgets
            )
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
            await self._hold(player, letter, "model_unavailable", pause_s)
        if replied and replied.by_model is not None:
            self._count_fallbacks(player, replied.by_model)
        if replied and replied.is_new:
            LETTER_SECONDS.observe(seconds_since(answerable_at(replied.opened)))

    def _alert(self, alarm: str, cause: str, pause_s: float) -> None:
        advice = "`wulin mail doctor` shows the provider's words."
        detail = f"{self._model.name} {cause}, so letters wait. {advice}"
        self._alarms.set(alarm, detail, lasts_s=pause_s + _ALARM_OUTLASTS_PAUSE_S)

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

    async def _keep_to_budgets(self, state: Player, world: World, received: LetterReceived) -> None:
        """Checked before a letter, never in the middle of one, so that none is left half done."""
        settings = self._context.settings
        reason: HoldReason
        if settings.model is None:
            return
        if state.tokens_on(self._context.today()) >= settings.player_daily_tokens:
            reason = "player_tokens"
        elif await self._rates.used(self._world_tokens, WORLD_ID) >= settings.world_daily_tokens:
            reason = "world_tokens"
        else:
            return
        text = notices(reader_of(world)).waiting
        notice = await self._context.reply(state, world, received, "waiting", text)
        # Looking again before midnight notices a cap that the operator has raised.
        pause_s = min(self._world_tokens.resets_in_s(), self._longest_pause_s)
        await self._hold(received.content.player, received.number, reason, pause_s, notice)

    async def _hold(
        self,
        player: str,
        letter: int,
        reason: HoldReason,
        pause_s: float,
        notice: commands.WriteReply | None = None,
    ) -> NoReturn:
        held = events.LetterHeld(letter=letter, reason=reason, day=self._context.today())
        command = commands.HoldLetter(held, notice)
        if (await self._context.players.execute(player, command)).events:
            HELD.labels(reason).inc()
        raise Postponed(pause_s)
