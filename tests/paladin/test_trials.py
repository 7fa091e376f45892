"""What an agent is told for each opcode, in each of the engine's waits, and on each sort of route.

Without an engine, the same trials run on its recorded answers.
"""

import re
from itertools import chain

import pytest

from tests.harness import ROOT
from tests.paladin.trials import opcodes, playing, situations, tiny_games, waits
from tests.paladin.trials.tiny_games import Trial
from wulin_pal_engine.engine import EngineLost
from wulin_pal_engine.installation import Installation
from wulin_pal_engine.session import open_session
from wulin_paladin.turns import question_in

UNDEFINED = (0x32, 0x48, 0x72, 0x9D)
QUESTIONS = ("events", "look", "map", "party", "inventory", "screenshot")


@pytest.mark.parametrize("name", playing.TRIALS)
async def test_on_the_engine(name, real_engine):
    told, exchanges = await playing.on_engine(playing.TRIALS[name], real_engine)
    assert told == playing.TRIALS[name].lines()
    assert exchanges == playing.recording()[name], "Record again: python -m tests.paladin.record"


def test_on_the_recording():
    told = {name: playing.on_recording(name) for name in playing.TRIALS}
    assert told == {name: trial.lines() for name, trial in playing.TRIALS.items()}


@pytest.mark.parametrize("name", [*waits.TABLE, *situations.TRIALS])
async def test_questions_change_nothing(name, real_engine, tmp_path):
    tiny_games.write(trial := playing.TRIALS[name], tmp_path)

    async def play(questions):
        async with open_session(Installation.at(real_engine, tmp_path), playing.SEED) as session:
            for line in (line for line, _ in trial.lines() if not question_in(line)):
                await session.play(line)
                for question in questions:
                    await session.do(question)
            return session.history

    assert await play(QUESTIONS) == await play(())


@pytest.mark.parametrize("opcode", UNDEFINED)
async def test_an_undefined_opcode_ends_the_engine_in_its_own_words(opcode, real_engine):
    with pytest.raises(EngineLost, match="Invalid Instruction"):
        await playing.on_engine(Trial("interact 1", {"it": [(opcode,)]}), real_engine)


def test_the_manual_has_every_opcode_and_wait_and_each_has_its_trial():
    page = (ROOT / "docs" / "paladin-opcodes.md").read_text(encoding="utf-8")
    by_opcode, by_wait = (
        re.findall(r"^\| (.+?) \| (.+?) \|", section, re.MULTILINE)[1:]
        for section in page.split("\n## ")[1:]
    )
    listed = {name: sorted(_opcodes_in(cell)) for name, cell in by_opcode}
    tried = {name: sorted(row) for name, row in opcodes.TABLE.items()}
    assert listed == tried | {"Undefined": list(UNDEFINED)}
    assert sorted(chain(*listed.values())) == [*range(0xA8), 0xFFFF]
    assert [name for name, _ in by_wait] == list(waits.TABLE)


def test_each_trial_has_its_opcode_in_a_script():
    # Some are in the scripts that every trial has.
    shared = {0x18}
    for row in opcodes.TABLE.values():
        for opcode, trial in row.items():
            used = {line[0] for script in trial.scripts.values() for line in script}
            assert opcode in used | shared


def _opcodes_in(cell):
    for first, last in re.findall(r"(\w+)(?:–(\w+))?", cell):
        yield from range(int(first, 16), int(last or first, 16) + 1)
