"""Playing Chinese Paladin, and reading back its record."""

from contextlib import aclosing

import msgspec

from wulin_eventlog.entities import Entities
from wulin_eventlog.reading import read
from wulin_gateway.access import Access
from wulin_gateway.settings import Settings
from wulin_gateway.usecases.idempotency import key_or_fresh
from wulin_paladin import playthrough
from wulin_paladin.dialog import unpack_lines
from wulin_paladin.playthrough import Playthrough
from wulin_runtime.rates import Rate
from wulin_runtime.service import Service
from wulin_schemas.envelope import Record
from wulin_schemas.ids import derive_id
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import (
    PLAYTHROUGH,
    CommandPlayed,
    ComparePlaythroughs,
    Comparison,
    GetPlaythroughDiagnosis,
    ListPlaythroughs,
    NewPlaythrough,
    PlayCommand,
    PlaythroughDiagnosis,
    PlaythroughPage,
    RecordPage,
    StartedWithToken,
    StartPlaythrough,
    StopPlaythrough,
    TranscriptEntry,
    TranscriptPage,
)
from wulin_schemas.problems import Refusal
from wulin_schemas.tokens import claimed_entity, token_hash

STARTS = Rate("playthroughs from one address", most=60, window_s=3600)
COMMANDS = Rate("commands", most=3000, window_s=60)
# Starting needs no token, so whoever guessed a key would be given that playthrough's.
MIN_START_KEY_CHARS = 32


class _Settings(msgspec.Struct, frozen=True):
    pal_operator_only: bool = False
    """Only the operator starts a playthrough. Whoever starts one reads the game's dialog."""


class Playthroughs:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._settings = service.settings(_Settings)
        self._secret = service.settings(Settings).secret
        self._access = Access(service)
        self._entities = Entities(service.log, PLAYTHROUGH, playthrough)
        self._ask = service.bus.ask

    async def start(
        self, token: str, order: NewPlaythrough, address: str, key: str | None = None
    ) -> StartedWithToken:
        """The same `key` is the same playthrough and the same token, at any age."""
        if self._settings.pal_operator_only:
            self._access.operator(token)
        else:
            await self._service.rates.spend(STARTS, address)
        if not order.agent.isprintable():
            raise Refusal("bad_agent", "An agent's label is one line of printable text.")
        key = key_or_fresh(key, MIN_START_KEY_CHARS)
        id, secret, dice = (derive_id(self._secret, use, key) for use in ("id", "token", "seed"))
        own_token = f"{PLAYTHROUGH.name}.{id}.{secret}"
        seed = int(dice, 16) % 2**31 if order.seed is None else order.seed
        agent = order.agent.strip()
        if order.variation and not order.adventure:
            raise Refusal("unknown_adventure", "Name the adventure that has that variation.", 404)
        started = await self._ask(
            StartPlaythrough(
                id=id,
                seed=seed,
                agent=agent,
                token_hash=token_hash(own_token),
                adventure=order.adventure,
                variation=order.variation,
            )
        )
        return StartedWithToken(**msgspec.structs.asdict(started), token=own_token)

    async def play(
        self, token: str, command: str, only: str | None = None, key: str | None = None
    ) -> Reply:
        """A command that the game refuses is a `Reply` like any other."""
        id = (await self._access.playthrough(token, only)).id
        await self._service.rates.spend(COMMANDS, id)
        key_hash = derive_id(id, key_or_fresh(key)) if key else None
        return await self._ask(PlayCommand(id=id, command=command, idempotency_hash=key_hash))

    async def stop(self, token: str, id: str) -> None:
        if claimed_entity(token, PLAYTHROUGH.name) or not token:
            await self._access.playthrough(token, id)
        else:
            self._access.operator(token)
        await self._ask(StopPlaythrough(id=id))

    async def record(self, token: str, id: str, after: int) -> RecordPage:
        """It has no dialog, so an auditor may read it too."""
        if claimed_entity(token, PLAYTHROUGH.name) or not token:
            state = (await self._access.playthrough(token, id)).state
        else:
            self._access.auditor(token)
            state = await self._entities.load(id)
        start = playthrough.started(state)
        commands, next = await self._page(id, state, after)
        return RecordPage(
            seed=start.seed,
            data_hash=start.data_hash,
            digest=start.digest,
            commands=commands,
            next=next,
            game=start.game,
            adventure=start.adventure,
            variation=start.variation,
        )

    async def transcript(self, token: str, id: str, after: int) -> TranscriptPage:
        state = (await self._access.playthrough(token, id)).state
        commands, next = await self._page(id, state, after)
        return TranscriptPage([await self._entry(played) for played in commands], next)

    async def save(self, token: str, id: str, slot: int) -> bytes:
        state = (await self._access.playthrough(token, id)).state
        if slot not in state.saves:
            raise Refusal("unknown_save", f"Nothing is saved in slot {slot}.", 404)
        return await self._service.private.get(state.saves[slot])

    async def page(
        self, agent: str | None, before: str | None, limit: int, game: str | None = None
    ) -> PlaythroughPage:
        return await self._ask(ListPlaythroughs(agent=agent, before=before, limit=limit, game=game))

    async def diagnosis(self, id: str) -> PlaythroughDiagnosis:
        return await self._ask(GetPlaythroughDiagnosis(id=id))

    async def compare(self, milestones: list[str], agents: list[str]) -> Comparison:
        return await self._ask(ComparePlaythroughs(milestones=milestones, agents=tuple(agents)))

    async def _page(
        self, id: str, state: Playthrough, after: int
    ) -> tuple[list[CommandPlayed], int | None]:
        reading = read(self._service.log, after=after, subject=PLAYTHROUGH.subject(id))
        async with aclosing(reading) as batches:
            records: list[Record] = await anext(batches, [])
        events = (event for record in records for event in PLAYTHROUGH.events(record))
        commands = [event for event in events if isinstance(event, CommandPlayed)]
        finished = not records or (commands and commands[-1].number >= state.commands)
        return commands, None if finished else records[-1].sequence

    async def _entry(self, played: CommandPlayed) -> TranscriptEntry:
        dialog = []
        if heard := played.dialog:
            content = await self._service.private.get(heard.content_hash)
            dialog = unpack_lines(content, heard.first_seq)
        return TranscriptEntry(
            number=played.number,
            command=played.command,
            status=played.status,
            detail=played.detail,
            dialog=dialog,
        )
