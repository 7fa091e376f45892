"""npc-agent: answers letters in character, and applies the characters' tools."""

import asyncio
import importlib
import logging

from wulin_characters.model import Model
from wulin_characters.scripted import ScriptedModel
from wulin_npc_agent.answering import Answering
from wulin_npc_agent.context import ServerContext
from wulin_npc_agent.duels import Duels
from wulin_npc_agent.handlers import Handlers, ends_a_duel
from wulin_npc_agent.operating import Operating
from wulin_npc_agent.settings import Settings
from wulin_npc_agent.timers import Timers
from wulin_runtime.service import Service
from wulin_schemas.inbox import INBOX
from wulin_schemas.match import MATCH
from wulin_schemas.picture import StorePicture
from wulin_schemas.player import (
    PLAYER,
    BlockPlayer,
    CheckModel,
    GetPlayer,
    GetPlayerHistory,
    GrantGift,
    ResetPlayer,
)
from wulin_schemas.world import PublishWorld

logger = logging.getLogger(__name__)


async def wire(service: Service) -> None:
    settings = service.settings(Settings)
    await wire_with(service, settings, await _model_for(settings))


async def wire_with(service: Service, settings: Settings, model: Model) -> None:
    context = ServerContext(service, settings, recalls=not isinstance(model, ScriptedModel))
    answering = Answering(context, model, service.rates, service.common.retry_s, service.alarms)
    handlers = Handlers(context, answering, Duels(context))
    service.react("letters", INBOX, handlers.on_inbox, concurrency=2)
    service.react("turns", PLAYER, handlers.on_player, concurrency=settings.letters_at_once)
    service.react("duels", MATCH, handlers.on_match, only=ends_a_duel)
    service.run(Timers(service, context).run)

    operating = Operating(context)
    service.answer(GetPlayer, operating.get)
    service.answer(GetPlayerHistory, operating.history)
    service.answer(GrantGift, operating.grant)
    service.answer(ResetPlayer, operating.reset)
    service.answer(BlockPlayer, operating.block)
    service.answer(PublishWorld, context.worlds.publish)
    service.answer(StorePicture, context.worlds.store_picture)
    service.answer(CheckModel, lambda _: model.check())

    service.run(context.worlds.publish_shipped_if_first)
    service.ready_when(context.worlds.check_ready)


async def _model_for(settings: Settings) -> Model:
    if settings.model is None:
        logger.info("scripted mode: WULIN_MODEL is not set, so characters pick written lines")
        return ScriptedModel()
    # In a thread, so that the connection to NATS stays alive meanwhile.
    await asyncio.to_thread(importlib.import_module, "wulin_characters.language_model")
    from wulin_characters.language_model import LanguageModel

    return LanguageModel(settings.model, settings)
