import asyncio
import json
import math
import random
import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.sandbox.fighters import NOVICE, RESTER, each_call, fight, value_of
from wulin_sandbox import limits
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.pool import Pool
from wulin_sandbox.version import BEHAVIOUR, QUICKJS_VERSION

LAST_STEP = each_call("let n = 0; while (n++ < 507000); for (;;) console.log(n++)")
# Each of these turns something that could differ between runs into what the fighter does or says.
PROBES = [
    each_call("me.move(Math.random() < 0.5 ? 'north' : 'east')"),
    each_call("let n = 0; try { (function dive() { n++; dive() })() } catch {} console.log(n)"),
    LAST_STEP,
    "const hoard = [];"
    + each_call(
        "if (!game.frame) hoard.push(new ArrayBuffer(31.5 * 2 ** 20));"
        "for (let n = 0; ; n++) { hoard.push(new ArrayBuffer(600 + n % 977)); console.log(n) }"
    ),
    "globalThis.leak = (globalThis.leak ?? 0) + 1; Math.max = () => 0; console.log(leak);" + NOVICE,
    HOUSE_FIGHTERS["chunyang_master"].code,
]


def fingerprint(played):
    steps = [(conduct.steps, conduct.faults) for conduct in played.conduct]
    return played.recording, played.transcripts, steps


async def test_a_match_is_the_same_in_another_process_under_load_and_after_any_other(pool):
    first = [fingerprint(await fight(pool, probe)) for probe in PROBES]
    assert not any(transcripts[0].console_cut for _, transcripts, _ in first)
    order = [*range(len(PROBES))] * 4
    random.Random(1).shuffle(order)
    async with Pool(3) as crowd:
        again = await asyncio.gather(*(fight(crowd, PROBES[n]) for n in order))
    assert [fingerprint(played) for played in again] == [first[n] for n in order]


async def test_each_seed_and_side_has_its_own_even_random_numbers(pool):
    code = "console.log(Math.random());" + RESTER
    draws = [
        transcript.console[0].text
        for seed in (0, 1, -1, 2**63)
        for transcript in (await fight(pool, code, code, seed=seed)).transcripts
    ]
    assert len(set(draws)) == 8
    tenths = await value_of(
        pool,
        "Array.from({ length: 20000 }, Math.random)"
        ".reduce((bins, x) => (bins[Math.floor(x * 10)]++, bins), Array(10).fill(0))",
    )
    assert len(tenths) == 10
    assert all(1850 < count < 2150 for count in tenths)


async def test_drawing_random_numbers_does_not_move_the_engines_dice(pool):
    gambler = NOVICE.replace("game) {", "game) { Math.random();")
    assert gambler != NOVICE
    assert (await fight(pool, gambler)).recording == (await fight(pool, NOVICE)).recording


async def test_what_a_fighter_can_observe_changes_only_with_the_version(pool):
    """If this fails, a match could now end differently: raise `BEHAVIOUR`, then update it."""
    assert (BEHAVIOUR, QUICKJS_VERSION) == (1, "0.17.0")
    assert (limits.CALL_STEPS, limits.MATCH_STEPS) == (500_000, 40_000_000)
    assert (limits.SOURCE_BYTES, limits.MEMORY_BYTES, limits.STACK_BYTES) == (2**17, 2**25, 2**21)
    assert (await fight(pool, LAST_STEP)).transcripts[0].console[-1].text == "507065"
    assert await value_of(pool, "[Math.random(), Math.sin(1e5), Math.pow(1.1, 2.5)]") == [
        0.8801122773438692,
        0.03574879797201651,
        1.2690587062858836,
    ]
    assert version("quickjs-ng").startswith(QUICKJS_VERSION + ".")


def test_the_version_is_known_without_loading_quickjs():
    code = "import sys, wulin_sandbox.version, wulin_sandbox.limits, wulin_sandbox.series;"
    code += "print('wulin_sandbox.native' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


SAMPLES = [s * x for s in (1, -1) for x in (1e-9, 0.03, 0.3, 0.77, 0.999, 1.5, 2, 3.2, 44.4, 600)]
UNARY = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"
UNARY += " exp expm1 log log1p log2 log10 cbrt"


def reference(name, *arguments):
    try:
        return getattr(math, name)(*arguments)
    except ValueError:
        return math.nan


def close_to(numbers):
    return pytest.approx(numbers, rel=1e-14, abs=0, nan_ok=True)


async def test_portable_math_agrees_with_the_c_library(pool):
    for name in UNARY.split():
        got = await value_of(pool, f"{SAMPLES}.map((x) => String(Math.{name}(x)))")
        assert list(map(float, got)) == close_to([reference(name, x) for x in SAMPLES]), name
    pairs = [(x, y) for x in (-2, 0.3, 7, 1e9) for y in (-3, -0.4, 0, 0.5, 2.7, 12)]
    for name in ("pow", "atan2", "hypot"):
        got = await value_of(pool, f"{json.dumps(pairs)}.map((xy) => String(Math.{name}(...xy)))")
        assert list(map(float, got)) == close_to([reference(name, *xy) for xy in pairs]), name


EXACT = {
    "pow(2, 53)": "9007199254740992", "pow(10, -2)": "0.01", "pow(2, -1074)": "5e-324",
    "pow(0, 0)": "1", "pow(-8, 1/3)": "NaN", "pow(1, Infinity)": "NaN", "pow(0, -1)": "Infinity",
    "pow(-1, 2001)": "-1", "pow('3', 2)": "9", "pow(2, NaN)": "NaN",
    "log(1)": "0", "log(0)": "-Infinity", "log(Math.E)": "1", "log2(1024)": "10",
    "log10(1000)": "3", "log10(0.001)": "-3", "exp(0)": "1", "exp(1000)": "Infinity",
    "exp(-Infinity)": "0", "cbrt(-27)": "-3", "hypot(3, 4)": "5", "hypot()": "0",
    "sin(0)": "0", "cos(Math.PI)": "-1", "sin(Math.PI / 2)": "1", "sin(Infinity)": "NaN",
    "atan2(1, 1) / Math.PI": "0.25", "atan2(0, -1) / Math.PI": "1",
    "atan2(-1, 0) / Math.PI": "-0.5",
    "atan2(0, 0)": "0", "atan2(NaN, 1)": "NaN", "acos(1)": "0", "tanh(Infinity)": "1",
}  # fmt: skip


async def test_portable_math_is_exact_where_authors_count_on_it(pool):
    got = await value_of(pool, f"[{', '.join(f'Math.{call}' for call in EXACT)}].map(String)")
    assert dict(zip(EXACT, got, strict=True)) == EXACT


async def test_only_exactly_defined_math_is_left_to_the_c_library(pool):
    native = await value_of(
        pool, "Reflect.ownKeys(Math).filter((name) => /native code/.test(Math[name]))"
    )
    exact = "min max abs floor ceil round sqrt trunc sign f16round fround imul clz32 sumPrecise"
    assert native == exact.split()
