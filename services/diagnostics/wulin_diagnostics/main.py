"""diagnostics: settings and wiring."""

import msgspec

from wulin_diagnostics import conversations, matches, playthroughs
from wulin_eventlog.log import Log
from wulin_runtime.service import Service
from wulin_schemas.ladder import LADDER, THE_LADDER, RoundOpened


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    diagnose_ladder: bool | None = None
    """Append a `MatchDiagnosed` for each ladder match too, which doubles what it stores. Either
    way, its diagnosis is served on request. Unset: only if release 0.1.0 ran this log's ladder."""


async def wire(service: Service) -> None:
    diagnose_ladder = service.settings(Settings).diagnose_ladder
    if diagnose_ladder is None:
        # That release appended them all, and programs that read this log may count on it.
        diagnose_ladder = await _has_first_release_rounds(service.log)
    matches.wire(service, diagnose_ladder=diagnose_ladder)
    conversations.wire(service)
    playthroughs.wire(service)


async def _has_first_release_rounds(log: Log) -> bool:
    async for record in log.history(LADDER.subject(THE_LADDER)):
        if any(stored.type == RoundOpened.__name__ for stored in record.envelope.events):
            return True
    return False
