"""Playing each match that is scheduled, and recording what came of it."""

from datetime import UTC, datetime, timedelta

import msgspec
from msgspec.structs import replace
from prometheus_client import Histogram

from wulin_arena import match
from wulin_arena.rulebook import CURRENT, RULEBOOKS, Rulebook
from wulin_arena_sim.fairness import bill_for, charged
from wulin_eventlog.entities import Entities
from wulin_runtime.service import Service
from wulin_runtime.vault import Erased, Vault
from wulin_sandbox.pool import Pool
from wulin_sandbox.version import ENGINE_VERSION, PLATFORM, SANDBOX_VERSION
from wulin_schemas.combat import Script, Setup
from wulin_schemas.conduct import Transcript
from wulin_schemas.envelope import NeedsUpgrade, Record
from wulin_schemas.match import MATCH, Entrant, MatchEvent, MatchPlayed, MatchScheduled

_RECENT_VERSIONS = 128

MATCH_SECONDS = Histogram(
    "wulin_match_seconds",
    "From a match being scheduled to its result being in the log",
    ["purpose"],
    buckets=(0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300),
)


class MatchRunner:
    def __init__(self, service: Service, pool: Pool) -> None:
        self._private = service.private
        self._vault = Vault(service.bus)
        self._pool = pool
        self._claim = timedelta(seconds=service.common.ack_wait_s)
        self._recent_code: dict[str, str] = {}
        self._matches = Entities(service.log, MATCH, match)

    async def on_event(self, record: Record, event: MatchEvent) -> None:
        if not isinstance(event, MatchScheduled) or await self._was_played(record):
            return
        with charged(bill_for(event)):
            played = await self._play(event)
        decision = await self._matches.execute(record.envelope.entity, played)
        if decision.record:
            waited = decision.record.envelope.time - record.envelope.time
            MATCH_SECONDS.labels(event.purpose).observe(waited.total_seconds())

    async def _was_played(self, scheduling: Record) -> bool:
        """This only saves work, since the append refuses a second result anyway."""
        self._matches.note(scheduling)
        # No replica's claim on so new a record has run out, so nobody else has played it.
        if datetime.now(UTC) - scheduling.envelope.time < self._claim:
            return False
        return (await self._matches.load(scheduling.envelope.entity)).played is not None

    async def _play(self, scheduled: MatchScheduled) -> MatchPlayed:
        a, b = scheduled.a, scheduled.b
        book = RULEBOOKS[scheduled.rules] if scheduled.rules else CURRENT
        _require_rules_for(scheduled.setup, book)
        code_a, code_b = await self._code(a), await self._code(b)
        played = await self._pool.play(scheduled.setup, code_a, code_b, rules=book.version)
        recording = played.recording
        return MatchPlayed(
            purpose=scheduled.purpose,
            recording=replace(recording, a=_public(recording.a, a), b=_public(recording.b, b)),
            conduct=played.conduct,
            transcript_hashes=(
                await self._keep(played.transcripts[0], a),
                await self._keep(played.transcripts[1], b),
            ),
            engine=ENGINE_VERSION,
            sandbox=SANDBOX_VERSION,
            platform=PLATFORM,
        )

    async def _code(self, entrant: Entrant) -> str:
        if entrant.script is None:
            return await self._stored_code(entrant.code_hash or "")
        try:
            return await self._vault.decrypt(entrant.script, str)
        except Erased:
            # With no code it forfeits, and the match still comes to an end.
            return ""

    async def _stored_code(self, code_hash: str) -> str:
        """A new version plays many rated matches in a row."""
        if (code := self._recent_code.pop(code_hash, None)) is None:
            code = (await self._private.get(code_hash)).decode()
        self._recent_code[code_hash] = code
        if len(self._recent_code) > _RECENT_VERSIONS:
            del self._recent_code[next(iter(self._recent_code))]
        return code

    async def _keep(self, transcript: Transcript, entrant: Entrant) -> str | None:
        """A duellist has no token to read one with, and a player's could never be erased."""
        if entrant.fighter is None or transcript == Transcript():
            return None
        return await self._private.put(msgspec.json.encode(transcript))


def _require_rules_for(setup: Setup, book: Rulebook) -> None:
    """Whoever scheduled the match had its map and sects, so a replica that lacks one is older."""
    if lacking := ({setup.map} - {*book.maps}) | ({setup.sect_a, setup.sect_b} - {*book.sects}):
        raise NeedsUpgrade(f"This release's arena has no {min(lacking)!r}. Upgrade it.")


def _public(script: Script, entrant: Entrant) -> Script:
    """No text from a player's own script may enter the log in the clear."""
    return (
        replace(script, unknown_ids=("?",) * len(script.unknown_ids)) if entrant.script else script
    )
