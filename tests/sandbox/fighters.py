"""Small fighters and shorthands for the sandbox's tests."""

import json

from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.combat import Setup

NOVICE = HOUSE_FIGHTERS["chunyang_novice"].code
RESTER = "function onIdle(me) { me.wait() }"
STUCK = "Array(1e9).sort()"


def setup_of(seed=7, map="huashan", sect_a="chunyang", sect_b="chunyang"):
    return Setup(seed=seed, map=map, sect_a=sect_a, sect_b=sect_b)


def each_call(body):
    return f"function onIdle(me, enemy, game) {{ {body} }}"


async def fight(pool, code, against=NOVICE, **setup):
    return await pool.play(setup_of(**setup), code, against)


async def value_of(pool, expression, **setup):
    """What an expression comes to in a fighter's first call."""
    played = await fight(
        pool, each_call(f"if (!game.frame) console.log(JSON.stringify({expression}))"), **setup
    )
    assert played.transcripts[0].fault_messages == ()
    return json.loads(played.transcripts[0].console[0].text)
