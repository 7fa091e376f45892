"""pal-bridge-proxy: settings and wiring."""

import logging
import tempfile
from contextlib import aclosing
from pathlib import Path

from wulin_pal_bridge_proxy.adapters.replicas import Replicas
from wulin_pal_bridge_proxy.adapters.sockets import Sockets
from wulin_pal_bridge_proxy.engine_pool import EnginePool, EngineSettings
from wulin_pal_bridge_proxy.handlers import Playthroughs
from wulin_pal_engine.installation import Installation
from wulin_runtime.service import Service
from wulin_schemas.ids import derive_id
from wulin_schemas.playthrough import (
    PlayCommand,
    Started,
    StartPlaythrough,
    StopPlaythrough,
)
from wulin_schemas.problems import Refusal

logger = logging.getLogger(__name__)


async def wire(service: Service) -> None:
    settings = service.settings(EngineSettings)
    try:
        Installation.at(settings.sdlpal, settings.pal_data)
    except Refusal as refusal:
        logger.warning("%s", refusal)

    engines = await service.hold(aclosing(EnginePool(settings)))
    replicas = Replicas(service)
    playthroughs = Playthroughs(service, engines, replicas)
    sockets = Sockets(_socket_folder(service), playthroughs.play)

    async def start(request: StartPlaythrough) -> Started:
        await playthroughs.start(request)
        return Started(id=request.id, seed=request.seed, socket=str(await sockets.open(request.id)))

    async def stop(request: StopPlaythrough) -> None:
        await playthroughs.stop(request)
        sockets.close(request.id)

    service.answer(StartPlaythrough, start)
    for addressee in (None, replicas.me):
        service.answer(PlayCommand, playthroughs.play, replica=addressee)
        service.answer(StopPlaythrough, stop, replica=addressee)
    service.listen(sockets.listening())


def _socket_folder(service: Service) -> Path:
    # A socket's whole path must fit in about 100 bytes, which one in the data folder may not.
    replica = derive_id(str(Path(service.common.data_dir).resolve()))[:8]
    return Path(tempfile.gettempdir()) / f"wulin-{replica}"
