"""Record the explorer's games: WULIN_SDLPAL=... python -m tests.paladin.record_explorer"""

import asyncio
import gzip
import json
import os
from pathlib import Path

import msgspec

from wulin.pal.runs import installed
from wulin_pal_engine.session import open_session
from wulin_paladin.explorer.exploring import explore

EXCHANGES = Path(__file__).with_name("explorer_games.json.gz")
GAMES = {"jade": 0, "lamp": 3}
"""With the variation."""


async def record(engine, adventure):
    """Each line that the explorer sent, with its reply."""
    exchanges = []

    class Listener:
        async def do(self, line):
            reply = await session.do(line)
            exchanges.append([line, msgspec.to_builtins(reply)])
            return reply

    game = installed(engine, adventure, GAMES[adventure], None)
    async with game as installation, open_session(installation, seed=3) as session:
        await explore(Listener())
    return exchanges


if __name__ == "__main__":
    games = {name: asyncio.run(record(os.environ["WULIN_SDLPAL"], name)) for name in GAMES}
    EXCHANGES.write_bytes(gzip.compress(json.dumps(games, ensure_ascii=False).encode(), mtime=0))
