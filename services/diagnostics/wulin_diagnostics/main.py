"""diagnostics: wiring."""

from wulin_diagnostics import conversations, matches, playthroughs
from wulin_runtime.service import Service


async def wire(service: Service) -> None:
    matches.wire(service)
    conversations.wire(service)
    playthroughs.wire(service)
