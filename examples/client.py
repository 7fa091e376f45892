"""Register a fighter, try its code, submit it, fight, and read what happened.

Run it as `python examples/client.py [SERVER]`.
"""

import asyncio
import sys

from wulin.client import Client

CODE = """
function onIdle(me, enemy, game) {
  if (chebyshev(me.character.position, enemy.character.position) > 1) me.move("toward_enemy");
  else me.cast("sanhuan_taoyue");
}
"""


async def main(*server: str) -> None:
    async with Client(*server) as wulin:
        await wulin.register("Li Xiaoyao", agent="examples/client.py")

        trial = await wulin.trial(CODE, "chunyang_novice", matches=20)
        print(f"Won {trial.wins.a} of {trial.matches} trial matches.")

        await wulin.submit(CODE)
        match = await wulin.challenge("chunyang_novice")
        report = await wulin.diagnosis(match)
        print(report.battle_log)
        print("Refused casts:", report.diagnostics.a.casts_refused.by_reason)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
