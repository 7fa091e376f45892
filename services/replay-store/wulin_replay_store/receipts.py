"""A receipt: the records of one result, with their proofs under a cosigned checkpoint."""

from wulin_arena import match
from wulin_arena.tournament.state import unknown_tournament
from wulin_audit import merkle
from wulin_audit.notes import sign
from wulin_audit.receipts import fighters_in
from wulin_audit.seals import CannotSeal, Opened
from wulin_audit.statements import Checkpoint, names_text
from wulin_eventlog.log import Log
from wulin_eventlog.projections import Projector
from wulin_replay_store.arena_queries import submission_sequence
from wulin_replay_store.board_tables import load_standing
from wulin_replay_store.cosigning import Cosigning
from wulin_replay_store.sealer import Sealer
from wulin_replay_store.tree_tables import Tree
from wulin_schemas.audit import GetReceipt, Inclusions, Receipt, SealedRecord, SignedNames
from wulin_schemas.envelope import Record
from wulin_schemas.ids import is_id
from wulin_schemas.match import MATCH
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.tournament import TOURNAMENT, TournamentFinished


class Receipts:
    def __init__(self, log: Log, arena: Projector, sealer: Sealer, cosigning: Cosigning) -> None:
        self._log = log
        self._arena = arena
        self._sealer = sealer
        self._cosigning = cosigning

    async def receipt(self, request: GetReceipt) -> Receipt:
        records = await self._records(request)
        last = self._sealer.last
        if last is None or last.seal.sequence < records[-1].sequence or self._sealer.alarm:
            last = await self._sealer.seal()
        async with self._sealer.tree() as tree:
            positions = [tree.tip_at(record.sequence).size for record in records]
        cosigned = await self._cosigning.covering(positions[-1], last.seal.checkpoint)
        notes = cosigned or [last.seal.checkpoint]
        async with self._sealer.tree() as tree:
            latest, *earlier = [_inclusions(tree, note, positions) for note in notes]
        return Receipt(
            checkpoint=latest.checkpoint,
            paths=latest.paths,
            key=last.seal.key,
            handovers=last.seal.handovers,
            records=[
                SealedRecord(position=position, record=record.raw.decode())
                for position, record in zip(positions, records, strict=True)
            ],
            earlier=earlier,
            names=await self._names(fighters_in(records), last),
        )

    async def _names(self, fighters: list[str], last: Opened) -> SignedNames | None:
        """Today's, as on every page. The records are proven without them."""
        try:
            signer = last.checkpoint.origin, last.signer(self._sealer.keys())
            async with self._arena.current() as db:
                standings = [load_standing(db, fighter) for fighter in fighters]
        except (CannotSeal, Unavailable):
            return None
        names = {standing.id: standing.name for standing in standings if standing}
        return SignedNames(fighters=names, note=sign(names_text(names), signer))

    async def _records(self, request: GetReceipt) -> list[Record]:
        match request.of:
            case "match":
                return await self._of_match(request.id)
            case "tournament":
                return [await self._of_tournament(request.id)]
            case "submission":
                async with self._arena.current() as db:
                    sequence = submission_sequence(db, request.id, request.version)
                if (record := await self._log.at(sequence)) is None:
                    raise Unavailable("history_shortened", "The log has lost this record.")
                return [record]

    async def _of_match(self, match_id: str) -> list[Record]:
        if not is_id(match_id):
            raise match.unknown_match()
        records, state = [], match.initial()
        async for record in self._log.history(MATCH.subject(match_id)):
            records.append(record)
            for event in MATCH.events(record):
                state = match.evolve(state, event)
        if match.both_facts(state)[0].player:
            raise Refusal("no_receipt", "A duel's records name its player, so are not public.", 403)
        return records

    async def _of_tournament(self, tournament: str) -> Record:
        record = await self._log.last(TOURNAMENT.subject(tournament)) if is_id(tournament) else None
        if record is None:
            raise unknown_tournament()
        if not isinstance(TOURNAMENT.events(record)[-1], TournamentFinished):
            raise Refusal("not_finished", "Only a finished tournament has a receipt.", 409)
        return record


def _inclusions(tree: Tree, note: str, positions: list[int]) -> Inclusions:
    checkpoint = Checkpoint.of(note)
    if not tree.has(checkpoint):
        raise Unavailable("history_rewritten", "The log no longer agrees with its seal.")
    paths = [merkle.inclusion_path(tree.subtree, p - 1, checkpoint.size) for p in positions]
    return Inclusions(checkpoint=note, paths=paths)
