"""The operator's powers over the story: its world, and the people who play it."""

from litestar import Router, delete, get, patch, post, put
from litestar.params import FromPath, JSONBody

from wulin_gateway.operators import operator_router
from wulin_gateway.parameters import Limit, Position
from wulin_gateway.usecases.story import PlayerDirectory
from wulin_runtime.service import Service
from wulin_schemas.conversation import (
    Blocking,
    ConversationReport,
    GetQuestReport,
    PlayerAddress,
    PlayerList,
    QuestReport,
    WorldFiles,
)
from wulin_schemas.inbox import ErasePlayer
from wulin_schemas.picture import PictureFile, PictureHash, StorePicture
from wulin_schemas.player import (
    BlockPlayer,
    GetPlayer,
    GetPlayerHistory,
    Gift,
    GrantGift,
    HistoryPage,
    PlayerView,
    ResetPlayer,
)
from wulin_schemas.vault import Erasure
from wulin_schemas.world import Published, PublishWorld


def router(service: Service) -> Router:
    return operator_router(service, [_world(service), _players(service), _one_player(service)])


def _world(service: Service) -> Router:
    @put()
    async def publish_world(data: JSONBody[WorldFiles]) -> Published:
        """Make these files the next edition of the world. Players keep their progress."""
        return await service.bus.ask(PublishWorld(files=data.files))

    @post("/pictures", status_code=200)
    async def store_picture(data: JSONBody[PictureFile]) -> PictureHash:
        """Store a picture. Among a world's files, its hash then stands for it."""
        return await service.bus.ask(StorePicture(content=data.content))

    @get("/diagnostics")
    async def quest_report() -> QuestReport:
        """Where players are in each quest, and where they get stuck."""
        return await service.bus.ask(GetQuestReport())

    return Router("/world", route_handlers=[publish_world, store_picture, quest_report])


def _players(service: Service) -> Router:
    directory = PlayerDirectory(service)

    @get()
    async def list_players(offset: Position = 0, limit: Limit = 50) -> PlayerList:
        """Players by progress, the furthest along first."""
        return await directory.players(offset, limit)

    @post("/lookup", status_code=200)
    async def find_player(data: JSONBody[PlayerAddress]) -> PlayerView:
        """The player at a mail address, or at `fighter:ID`."""
        return await directory.find(data.address)

    @get("/{player:str}/diagnostics")
    async def conversation_report(player: FromPath[str]) -> ConversationReport:
        """For each character: tools called and refused, tokens, and delays."""
        return await directory.report(player)

    return Router("/players", route_handlers=[list_players, find_player, conversation_report])


def _one_player(service: Service) -> Router:
    ask = service.bus.ask

    @get()
    async def player_progress(player: FromPath[str]) -> PlayerView:
        """Friendships, items, switches and steps."""
        return await ask(GetPlayer(player=player))

    @get("/history")
    async def player_history(player: FromPath[str], after: Position = 0) -> HistoryPage:
        """Every letter, answer and tool call, decrypted, oldest first."""
        return await ask(GetPlayerHistory(player=player, after=after))

    @post("/gifts", status_code=200)
    async def grant_gift(player: FromPath[str], data: JSONBody[Gift]) -> PlayerView:
        """Give items, set switches or set friendships, whatever the world's conditions."""
        return await ask(GrantGift(player=player, gift=data))

    @post("/reset", status_code=200)
    async def reset_player(player: FromPath[str]) -> PlayerView:
        """Start the player's story again."""
        return await ask(ResetPlayer(player=player))

    @patch()
    async def block_player(player: FromPath[str], data: JSONBody[Blocking]) -> PlayerView:
        """Stop answering the player's letters, or start again."""
        return await ask(BlockPlayer(player=player, blocked=data.blocked))

    @delete(status_code=200)
    async def erase_player(player: FromPath[str]) -> Erasure:
        """Destroy the player's key, and with it their address and every letter."""
        return await ask(ErasePlayer(player=player))

    handlers = [
        player_progress,
        player_history,
        grant_gift,
        reset_player,
        block_player,
        erase_player,
    ]
    return Router("/players/{player:str}", route_handlers=handlers)
