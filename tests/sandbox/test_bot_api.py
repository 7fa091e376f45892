import json
import re

import pytest

from tests.sandbox.fighters import NOVICE, RESTER, each_call, fight, setup_of, value_of
from wulin_arena.bout import Bout
from wulin_arena.diagnose import diagnose
from wulin_arena.field import Combatant
from wulin_arena.replay import replay
from wulin_arena.sects import SECTS
from wulin_sandbox import fighter_driver
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.script import Script
from wulin_sandbox.starter import bot_api_reference, type_declarations
from wulin_schemas.conduct import ConsoleLine, Fault

FIELDS = {
    "Me": ["character", "skills", "move", "cast", "wait"],
    "Enemy": ["character", "skills"],
    "Game": ["frame", "map"],
    "GameMap": ["width", "height", "terrain", "walls", "centre", "clearRadius"],
    "Character": ["position", "hp", "maxHp", "qi", "maxQi", "sect", "statuses", "busy", "windup"],
    "Skill": ["ready", "cooldown", "cost", "range", "aim", "radius", "windup", "recovery",
              "damage"],
}  # fmt: skip


async def test_a_fighter_sees_these_fields_and_no_others(pool):
    objects = "[me, enemy, game, game.map, enemy.character, enemy.skills.renjian_heyi]"
    assert await value_of(pool, f"{objects}.map(Reflect.ownKeys)") == list(FIELDS.values())


@pytest.mark.parametrize("interface", FIELDS)
def test_the_types_and_the_reference_name_every_field(interface):
    body = re.search(rf"interface {interface}\b.*?\n}}", type_declarations(), re.DOTALL)[0]
    declared = re.findall(r"^  (?:readonly )?(\w+)[:(]", body, re.MULTILINE)
    inherited = FIELDS["Enemy"] if interface == "Me" else []
    assert inherited + declared == FIELDS[interface]
    assert all(re.search(rf"[`.]{field}\b", bot_api_reference()) for field in declared)


def test_a_new_internal_field_stays_undefined(monkeypatch):
    """Not even one that reaches the runtime, in the match's info, gets into a view."""
    monkeypatch.setattr(Combatant, "secret", 42, raising=False)
    info = json.loads(fighter_driver.match_info_json("huashan", "chunyang", "chunyang"))
    for sheet in (info, info["map"], info["me"], *info["me"]["skills"].values()):
        sheet["secret"] = 42
    code = each_call(
        "console.log(me.secret, me.character.secret, me.skills.renjian_heyi.secret,"
        " game.secret, game.map.secret, /secret/.test(JSON.stringify([me, enemy, game])))"
    )
    bout, script = Bout(setup_of()), Script(lambda verdict: None)
    script.load(code.encode(), json.dumps(info).encode(), (1, 2, 3, 4))
    script.turn((*bout.view(0), *bout.timers(0)))
    assert script.transcript().console[0].text == "undefined " * 5 + "false"


async def test_nothing_of_the_host_or_of_the_clock_is_there(pool):
    absent = "Date performance WeakRef FinalizationRegistry Atomics SharedArrayBuffer setTimeout"
    absent += " fetch require std os print process queueMicrotask scriptArgs"
    assert await value_of(pool, f"{absent.split()}.filter((name) => name in globalThis)") == []


@pytest.mark.parametrize(
    "sects", [("badao", "tangmen"), ("shaolin", "badao"), ("chunyang", "shaolin")]
)
async def test_every_view_agrees_with_the_replay(pool, sects):
    spy = """;const play = onIdle;
    onIdle = (me, enemy, game) => {
      const pose = ({ position: p, hp, qi, statuses, windup: w }) => [p.x, p.y, hp, qi, statuses,
        w && [w.skill, w.framesLeft, [w.target.x, w.target.y], w.radius]];
      const walls = game.map.walls.map(({ x, y }) => [x, y]);
      console.log([pose(me.character), pose(enemy.character), walls, game.map.clearRadius]);
      play(me, enemy, game);
    }"""
    a, b = (HOUSE_FIGHTERS[f"{sect}_adept"].code for sect in sects)
    played = await fight(pool, a + spy, b, sect_a=sects[0], sect_b=sects[1])
    frames = replay(setup_of(sect_a=sects[0], sect_b=sects[1]), played.recording).frames

    def pose(p):
        windup = p.windup and [
            p.windup.skill,
            p.windup.frames_left,
            list(p.windup.target),
            p.windup.radius,
        ]
        return [p.x, p.y, p.hp, p.qi, p.statuses, windup]

    seen = {line.frame: json.loads(line.text) for line in played.transcripts[0].console[:-1]}
    for number, view in seen.items():
        frame = frames[number]
        walls = [list(cell) for cell in frame.walls]
        assert view == [pose(frame.a), pose(frame.b), walls, frame.clear_radius]
    assert any(view[1][5] for view in seen.values())
    assert any(view[0][4] or view[1][4] for view in seen.values())


async def test_a_skill_counts_down_and_a_kept_view_stays_as_it_was(pool):
    code = """let first;
    function onIdle(me, enemy, game) {
      first ??= enemy;
      const { ready, cooldown } = enemy.skills.zuowang_wuwo;
      if (game.frame === 2) console.log(ready, cooldown, first.skills.zuowang_wuwo.ready);
    }"""
    played = await fight(pool, code, each_call("me.cast('zuowang_wuwo')"))
    left = SECTS["chunyang"].sheet.skills["zuowang_wuwo"].cooldown - 2
    assert played.transcripts[0].console == (ConsoleLine(frame=2, text=f"false {left} true"),)


async def test_another_sects_skill_is_undefined_and_cannot_be_cast(pool):
    assert await value_of(
        pool, "[typeof me.skills.lie_shi, typeof enemy.skills.lie_shi]", sect_b="badao"
    ) == ["undefined", "object"]
    played = await fight(pool, each_call("me.cast('lie_shi'); me.move({ x: 1 }); me.cast()"))
    assert played.recording.a.unknown_ids == ("lie_shi", '{"x":1}', "undefined")


async def test_it_is_called_only_when_its_queue_is_empty_and_keeps_its_globals(pool):
    code = "let calls = 0;" + each_call("console.log(calls++); me.wait(); me.wait(); me.wait()")
    console = (await fight(pool, code)).transcripts[0].console
    assert [(line.frame, line.text) for line in console[:3]] == [(0, "0"), (3, "1"), (6, "2")]


async def test_an_error_names_its_line_and_what_was_queued_stays_queued(pool):
    code = "function onIdle(me, enemy, game) {\n  me.wait();\n  if (game.frame > 4) chebyshev();\n}"
    played = await fight(pool, code)
    count = played.conduct[0].decisions - 5
    assert played.conduct[0].faults == (Fault(kind="exception", frame=5, line=3, count=count),)
    assert played.transcripts[0].fault_messages[0].startswith("TypeError: ")
    assert diagnose(setup_of(), played.recording).a.idle_frames == 0


async def test_the_console_shows_values_as_an_author_expects(pool):
    values = "'a', 1.5, null, undefined, 2n, [1], { b: '武' }, new Set([3]), Error('e'), loop"
    code = f"const loop = {{}}; loop.loop = loop; console.warn({values});{RESTER}"
    [line] = (await fight(pool, code)).transcripts[0].console
    assert line.text == 'a 1.5 null undefined 2 [1] {"b":"武"} [3] Error: e [unprintable object]'


async def test_a_fighter_may_define_its_own_chebyshev(pool):
    own = "const chebyshev = (p, q) => Math.max(Math.abs(p.x - q.x), Math.abs(p.y - q.y));\n"
    assert (await fight(pool, own + NOVICE)).recording == (await fight(pool, NOVICE)).recording
