"""Playing a trial on the real engine, or on what the real engine once answered."""

import json
import lzma
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from tests.paladin.trials import opcodes, situations, tiny_games, waits
from wulin_pal_engine.engine import Engine
from wulin_pal_engine.installation import Installation
from wulin_paladin import turns, wire
from wulin_paladin.game import Game, ask

SEED = 1
RECORDING = Path(__file__).with_name("recording.json.xz")
TRIALS = {
    **{f"{op:02X}": trial for row in opcodes.TABLE.values() for op, trial in row.items()},
    **waits.TABLE,
    **situations.TRIALS,
}


def plan(trial):
    """Gives each command that has an arrow, with what its reply told."""
    game, told = Game((yield from ask("state", wire.State))), []
    for number, (line, expected) in enumerate(trial.lines(), 1):
        if question := turns.question_in(line):
            reply = yield from turns.answer(game, question)
        else:
            played = yield from turns.play(game, line, number)
            reply = yield from turns.report(game, played)
        assert expected or reply.status == "done", (line, reply.detail)
        told.append((line, expected and tiny_games.facts(reply)))
    return told


async def on_engine(trial, program):
    """Gives what was told, and every request with its answer."""
    with TemporaryDirectory() as folder:
        tiny_games.write(trial, Path(folder))
        async with Engine(Installation.at(program, folder), SEED) as engine:
            exchanges, ask_engine = [], engine.ask

            async def listen(request):
                answer = await ask_engine(request)
                exchanges.append([request, json.loads(msgspec.json.encode(answer))])
                return answer

            engine.ask = listen
            return await engine.run(plan(trial)), exchanges


def on_recording(name):
    steps, answer = plan(TRIALS[name]), None
    for request, recorded in recording()[name]:
        assert steps.send(answer) == request, "The plan changed: record the trials again."
        answer = msgspec.convert(recorded, wire.Answer)
    try:
        raise AssertionError(f"{steps.send(answer)!r} was not recorded.")
    except StopIteration as end:
        return end.value


@cache
def recording():
    return json.loads(lzma.decompress(RECORDING.read_bytes()))


async def record(program):
    exchanges = {name: (await on_engine(trial, program))[1] for name, trial in TRIALS.items()}
    RECORDING.write_bytes(lzma.compress(json.dumps(exchanges, ensure_ascii=False).encode()))
