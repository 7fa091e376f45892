import pytest

from tests.sandbox.fighters import NOVICE, RESTER, STUCK, each_call, fight, setup_of, value_of
from wulin_arena.diagnose import diagnose
from wulin_arena.maps import MAPS
from wulin_arena.replay import verify
from wulin_sandbox import limits
from wulin_schemas.conduct import Fault

# As a newcomer would write it: string keys, an object for each cell, and no early exit.
SEARCH_THE_WHOLE_MAP = """
const STEPS = [[0,-1],[1,-1],[1,0],[1,1],[0,1],[-1,1],[-1,0],[-1,-1]];
const key = (p) => `${p.x},${p.y}`;
function onIdle(me, enemy, game) {
  const queue = [me.character.position], from = new Map([[key(queue[0]), null]]);
  while (queue.length) {
    const here = queue.shift();
    for (const [dx, dy] of STEPS) {
      const next = { x: here.x + dx, y: here.y + dy };
      if (game.map.terrain[next.y][next.x] === "wall" || from.has(key(next))) continue;
      if (game.map.walls.some((wall) => wall.x === next.x && wall.y === next.y)) continue;
      from.set(key(next), here);
      queue.push(next);
    }
  }
  if (from.size < 100) throw new Error("searched too little");
  if (game.frame === 10) for (;;);
}
"""


@pytest.mark.parametrize("map_key", MAPS)
async def test_the_budget_has_room_to_search_the_whole_map_in_every_frame(pool, map_key):
    [fault] = (played := await fight(pool, SEARCH_THE_WHOLE_MAP, map=map_key)).conduct[0].faults
    assert (fault.kind, fault.frame) == ("call_steps", 10)
    steps_a_call = (played.conduct[0].steps - limits.CALL_STEPS) / 11
    assert 5_000 < steps_a_call < limits.MATCH_STEPS / 800


@pytest.mark.parametrize(
    "body",
    [
        "for (;;);",
        "for (;;) try { for (;;); } catch {} finally {}",
        "for (;;) (async () => { for (;;); })()",
        "for (;;) try { new Promise(() => { for (;;); }) } catch {}",
        "(async () => { for (;;); })(); me.wait()",
        "(async function dive(n) { if (n) dive(n - 1); for (;;) dive(0) })(200)",
        "for (;;) (async function* () { for (;;); })().next()",
        "for (;;) Promise.try(() => { for (;;); })",
        "[2, 1].sort(() => { for (;;); })",
        "/^(a+)+$/.test('a'.repeat(50) + '!')",
        "eval('for (;;);')",
        "throw { get stack() { for (;;); } }",
        "throw { toJSON() { for (;;); } }",
        "console.log({ toJSON() { for (;;); } })",
        "me.cast({ toString() { for (;;); } })",
    ],
)
async def test_an_endless_loop_forfeits_by_its_steps_wherever_it_hides(pool, body):
    played = await fight(pool, each_call(f"if (game.frame === 3) {{ {body} }}"))
    assert (played.recording.winner, played.recording.frames) == ("b", 3)
    assert played.conduct[0].forfeit == "call_steps"
    assert not played.conduct[0].machine_dependent


async def test_calls_that_each_fit_can_use_up_the_match(pool):
    played = await fight(pool, each_call("for (let i = 0; i < 200000; i++);"), RESTER)
    assert played.conduct[0].forfeit == "match_steps"
    assert played.conduct[0].peak_steps < limits.CALL_STEPS


@pytest.mark.parametrize(
    "body",
    [
        "'x'.repeat(1e9)",
        "try { new ArrayBuffer(1e8) } catch {}",
        "for (globalThis.h = [];;) h.push(new ArrayBuffer(5e4))",
        "for (let h = null;;) try { h = { h, a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7 } } catch {}",
    ],
)
async def test_running_out_of_memory_forfeits_even_if_it_is_caught(pool, body):
    played = await fight(pool, each_call(f"console.log('before'); {body}"))
    assert played.conduct[0].forfeit == "memory"
    assert "out of memory" in played.transcripts[0].fault_messages[0]
    assert played.transcripts[0].console[0].text == "before"


async def test_garbage_does_not_count_against_memory(pool):
    cycle = "const junk = { bytes: new ArrayBuffer(1 << 20) }; junk.self = junk"
    played = await fight(pool, each_call(cycle))
    assert played.conduct[0].decisions << 20 > 2 * limits.MEMORY_BYTES
    assert played.conduct[0].faults == ()


async def test_the_stack_holds_a_thousand_calls_and_overflows_as_a_fault(pool):
    assert await value_of(pool, "(function dive(n) { return n && 1 + dive(n - 1) })(1000)") == 1000
    for body in ("(function dive() { dive() })()", "JSON.parse('['.repeat(1e5))"):
        played = await fight(pool, each_call(body))
        assert played.conduct[0].faults[0].kind == "stack_overflow"
        assert played.conduct[0].forfeit is None


async def test_a_call_stuck_in_a_built_in_is_blamed_and_the_match_so_far_is_kept(pool):
    stuck = each_call(f"console.log(game.frame); me.wait(); if (game.frame === 20) {STUCK}")
    played = await fight(pool, NOVICE, stuck)
    assert (played.recording.winner, played.recording.frames) == ("a", 20)
    assert played.conduct[0].faults == ()
    assert played.conduct[1].faults == (Fault(kind="cpu", frame=20),)
    assert played.conduct[1].machine_dependent
    assert played.conduct[1].cpu_us >= limits.CALL_CPU_S * 1e6
    assert played.transcripts[1].console[-1].text == "19"
    verify(setup_of(), played.recording)


async def test_two_fighters_stuck_in_the_same_frame_draw(pool):
    played = await fight(pool, each_call(STUCK), each_call(STUCK))
    assert (played.recording.winner, played.recording.reason) == (None, "forfeit")


async def test_a_verdict_by_steps_stands_when_the_call_never_returns(pool):
    slow_sums = "big * big;" * 4000
    body = f"const big = 3n ** 300000n; new Promise(() => {{ for (;;); }}); {slow_sums}"
    played = await fight(pool, each_call(body))
    assert played.conduct[0].forfeit == "call_steps"
    assert played.conduct[0].cpu_us >= limits.CALL_CPU_S * 1e6


async def test_calls_that_each_return_in_time_can_use_up_the_matchs_cpu(pool):
    slow = "const bytes = new Uint8Array(1 << 24);" + each_call(
        "for (let i = 0; i < 20; i++) bytes.reverse()"
    )
    played = await fight(pool, slow, RESTER)
    assert played.conduct[0].forfeit == "cpu"
    assert played.conduct[0].cpu_us > limits.MATCH_CPU_S * 1e6
    assert played.conduct[1].forfeit is None


async def test_the_console_stops_at_its_limits(pool):
    many = (await fight(pool, each_call("for (let i = 0; i < 99; i++) console.log()"))).transcripts
    assert (len(many[0].console), many[0].console_cut) == (limits.CONSOLE_LINES, True)
    long = (await fight(pool, each_call("console.log('x' + '🀄'.repeat(9999))"))).transcripts
    assert long[0].console[0].text == "x" + "🀄" * (limits.CONSOLE_LINE_CHARS // 2 - 1) + "\ufffd"
    assert long[0].console_cut


async def test_faults_are_counted_by_line_and_their_list_and_messages_are_bounded(pool):
    lines = "".join(
        f"if (game.frame % 40 === {n}) throw Error('x'.repeat(999));\n" for n in range(40)
    )
    played = await fight(pool, each_call(lines))
    faults = played.conduct[0].faults
    assert [fault.line for fault in faults] == [*range(1, limits.LISTED_FAULTS + 1), None]
    assert sum(fault.count for fault in faults) == played.conduct[0].decisions
    assert set(map(len, played.transcripts[0].fault_messages)) == {limits.MESSAGE_CHARS}


@pytest.mark.parametrize(
    "vandalism",
    [
        "Object.defineProperty(Object.prototype, 0, { set() { throw 1 }, get() { return 99 } })",
        "Object.prototype.toJSON = () => 7; JSON.stringify = String = Object.freeze = null",
        "for (const name of Object.getOwnPropertyNames(String.prototype))"
        " delete String.prototype[name]",
        "Object.defineProperty(Uint8Array.prototype.__proto__, 'length', { value: 1e9 })",
        f"String.prototype.concat = Object.prototype.toString = () => {STUCK}",
        "Object.prototype.fly = 250; Function.prototype.call = null",
        "Error.prepareStackTrace = () => { for (;;); }; Error.prototype.toString = () => ({})",
    ],
)
async def test_bending_the_realm_does_not_reach_the_host(pool, vandalism):
    body = "console.log('hello', {}); me.move('fly'); me.cast('fly'); me.move('north'); null.x"
    played = await fight(pool, f"{vandalism};\n{each_call(body)}")
    assert played.recording.reason == "knockout"
    assert played.transcripts[0].console[0].text.startswith("hello")
    report = diagnose(setup_of(), played.recording).a
    assert report.moves_blocked.ids == {"unknown_direction": ["fly"]}
    assert report.casts_refused.ids == {"unknown_skill": ["fly"]}
