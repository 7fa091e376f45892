"""Record the scenarios from a real engine: WULIN_SDLPAL=... python -m tests.paladin.record"""

import asyncio
import gzip
import json
import os
import tempfile
from pathlib import Path

import msgspec

from tests.paladin.recorded_engine import TRANSCRIPT, is_input, next_place
from tests.paladin.scenarios import RECORDED, SEED
from tests.paladin.trials import playing as trials
from wulin.pal.engine_setup import write_demo
from wulin_pal_engine.installation import Installation
from wulin_pal_engine.session import open_session


async def record(installation):
    """For each history of inputs, the bridge's answer to each request."""
    answers = {}
    for lines in RECORDED:
        async with open_session(installation, SEED) as session:
            ask, place = session.engine.ask, ""

            async def listen(request, ask=ask):
                nonlocal place
                answer = await ask(request)
                if is_input(request):
                    place, request = next_place(place, request), "state"
                answers[f"{place} {request}"] = msgspec.to_builtins(answer)
                return answer

            session.engine.ask = listen
            for request in ("state", "digest"):
                await listen(request)
            for line in lines:
                await session.play(line)
                for request in ("grid", "descriptions"):
                    await listen(request)
    return json.loads(json.dumps(answers))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_demo(Path(folder))
        answers = asyncio.run(record(Installation.at(os.environ["WULIN_SDLPAL"], folder)))
    text = "".join(json.dumps(pair, ensure_ascii=False) + "\n" for pair in answers.items())
    TRANSCRIPT.write_bytes(gzip.compress(text.encode(), mtime=0))
    asyncio.run(trials.record(os.environ["WULIN_SDLPAL"]))
