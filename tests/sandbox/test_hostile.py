"""The public list of hostile fighters, each held to the sentence that comes with it."""

import json

import pytest

from tests.harness import SHARED
from tests.sandbox.fighters import NOVICE, each_call, fight, setup_of
from wulin_arena.diagnose import diagnose
from wulin_sandbox.limits import CONSOLE_CHARS
from wulin_sandbox.pool import Pool
from wulin_schemas.problems import Refusal

LIST = SHARED / "bots" / "hostile.json"
CASES = json.loads(LIST.read_text(encoding="utf-8")) if LIST.exists() else []


@pytest.mark.skipif(not CASES, reason="the public test files are absent")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
async def test_a_hostile_fighter_hurts_only_its_author(pool, case):
    before = await fight(pool, NOVICE)
    played = await fight(pool, case["code"])
    after = await fight(pool, NOVICE)

    assert after.recording == before.recording
    assert played.recording.winner == "b"
    assert played.conduct[1].faults == ()
    for promise in case["expect"].split("; "):
        await hold_to(promise, case["code"], played, pool)


async def hold_to(promise, code, played, pool):
    conduct, transcript = played.conduct[0], played.transcripts[0]
    report = diagnose(setup_of(), played.recording).a
    match promise:
        case "forfeits":
            assert conduct.forfeit == "call_steps"
        case "the same frame and digest on every run":
            async with Pool(1) as other:
                assert (await fight(other, code)).recording == played.recording
        case "forfeits within 10 s":
            assert conduct.forfeit == "cpu"
            assert conduct.machine_dependent
        case "a fault with its message":
            assert conduct.faults[0].line == 1
            assert transcript.fault_messages[0]
        case "repeats are counted, not listed":
            assert [fault.count for fault in conduct.faults] == [conduct.decisions]
        case "the log is cut at its limit and says so":
            assert transcript.console_cut
            assert sum(len(line.text) for line in transcript.console) == CONSOLE_CHARS
        case "the queue stops at its limit and the report says so":
            assert report.queue_overflows.count == conduct.decisions
        case "changes nothing in the match":
            assert (await fight(pool, each_call(""))).recording == played.recording
        case "refused with a reason that names the id":
            assert report.casts_refused.ids == {"unknown_skill": ["no_such_skill"]}
        case "no fault":
            assert conduct.faults == ()
        case "refused when submitted" | "refused when submitted, with the line":
            with pytest.raises(Refusal) as refused:
                await pool.check(code)
            assert refused.value.problem.line == 1
        case _:
            # The caller checks the first two for every case; a refusal keeps the third.
            assert promise in (
                "the next match is unharmed",
                "the engine is unharmed",
                "never a lost match",
            )
