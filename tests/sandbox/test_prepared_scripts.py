"""A runtime keeps the scripts that it has compiled. No fighter may be able to tell."""

import random

import pytest

from tests.sandbox.fighters import each_call, setup_of
from wulin_arena.bout import Bout
from wulin_sandbox import native, script
from wulin_sandbox.fighter_driver import match_info_json
from wulin_sandbox.script import Script

SCENES = [match_info_json(key, "chunyang", "chunyang") for key in ("huashan", "temple")]
# It says what an earlier match may have left behind, and then leaves something.
TELLER = "console.log(%d, globalThis.left, Math.max(1, 2)); left = [1]; Math.max = () => 0;"
TELLER += each_call("console.log(game.map.terrain[1][1], Math.random())")
PLAIN = [(TELLER % n).encode() for n in range(3)]
CASES = [(code, scene) for code in [*PLAIN, PLAIN[0] + b"exports.x = 1"] for scene in SCENES]


def new_script():
    return Script(lambda verdict: None)


def first_turn(holder, code, scene):
    bout = Bout(setup_of())
    holder.load(code, scene, (1, 2, 3, 4))
    holder.turn((*bout.view(0), *bout.timers(0)))
    return holder.transcript()


@pytest.mark.parametrize("room_bytes", [0, 300_000, script.PREPARED_BYTES])
def test_a_script_runs_as_in_a_new_realm_whatever_was_kept_or_dropped(monkeypatch, room_bytes):
    expected = {case: first_turn(new_script(), *case) for case in CASES}
    assert len(set(expected.values())) == len(PLAIN) * len(SCENES)
    monkeypatch.setattr(script, "PREPARED_BYTES", room_bytes)
    holder = new_script()
    for case in random.Random(1).choices(CASES, k=40):
        assert first_turn(holder, *case) == expected[case]


def test_a_script_is_compiled_once_unless_it_was_used_longest_ago(monkeypatch):
    holder = new_script()
    first, second = (holder.prepare(code, SCENES[0]) for code in PLAIN[:2])
    monkeypatch.setattr(script, "PREPARED_BYTES", first[0].own_bytes * 5 // 2)
    assert holder.prepare(PLAIN[0], SCENES[0]) is first
    holder.prepare(PLAIN[2], SCENES[0])
    assert holder.prepare(PLAIN[0], SCENES[0]) is first
    assert holder.prepare(PLAIN[1], SCENES[0]) is not second


def test_a_dropped_script_frees_each_of_its_blocks_once(monkeypatch):
    held, freed_twice, malloc, free = set(), [], native.malloc, native.free

    def counted_malloc(size):
        held.add(at := malloc(size))
        return at

    def counted_free(at):
        if at not in held:
            return freed_twice.append(at)
        held.remove(at)
        return free(at)

    monkeypatch.setattr(native, "malloc", counted_malloc)
    monkeypatch.setattr(native, "free", counted_free)
    monkeypatch.setattr(script, "PREPARED_BYTES", 0)
    holder, blocks = new_script(), set()
    for n in range(10):
        # Long enough to need blocks of its own.
        first_turn(holder, b"var text = '%b';" % (b"%d" % n * 5000) + PLAIN[0], SCENES[0])
        blocks.add(len(held))
    assert (len(blocks), freed_twice) == (1, [])
