"""Three contestants that need no model. They use their folder as any terminal agent does.

Each builds its fighter from the habits below, and keeps the list of them in its notes.

planner   adds the next habit in each round, and never tests it
tester    tries one that it lacks, chosen by chance, and keeps it only if it scores better
careless  adds one, then submits a syntax error, then crashes
"""

import json
import random
import sys
import time
import uuid
from pathlib import Path
from typing import Any

HABITS = {
    "dodge": """
function dodge({ me, enemy, here }) {
  const threat = enemy.character.windup;
  if (!threat || enemy.skills[threat.skill].aim !== "ground") return false;
  if (me.character.statuses.rooted || chebyshev(here, threat.target) > threat.radius) return false;
  me.move("away_from_enemy");
  return true;
}
""",
    "strikeWhenPinned": """
function strikeWhenPinned({ me, enemy, distance }) {
  const pinned = enemy.character.statuses.rooted || enemy.character.statuses.stunned;
  const [id] = Object.entries(me.skills)
    .filter(([, skill]) => skill.ready && skill.damage && skill.range >= distance)
    .filter(([, skill]) => pinned || skill.aim !== "ground")
    .sort(([, p], [, q]) => q.damage - p.damage)[0] ?? [];
  if (id) me.cast(id);
  else if (distance === 1) me.wait();
  return id || distance === 1;
}
""",
    "findWay": """
function findWay({ me, here, there, distance, map }) {
  const rows = [["northwest", "north", "northeast"], ["west", "", "east"],
    ["southwest", "south", "southeast"]];
  const seen = new Set([here.y * map.width + here.x]);
  const queue = distance > 1 ? [here] : [];
  for (const cell of queue) {
    if (chebyshev(cell, there) === 1) {
      me.move(cell.first);
      return true;
    }
    for (const dy of [0, -1, 1]) for (const dx of [0, -1, 1]) {
      const x = cell.x + dx, y = cell.y + dy;
      if (seen.has(y * map.width + x) || map.terrain[y][x] === "wall") continue;
      seen.add(y * map.width + x);
      queue.push({ x, y, first: cell.first ?? rows[dy + 1][dx + 1] });
    }
  }
  return false;
}
""",
}

ON_IDLE = """
function onIdle(me, enemy, { map }) {
  const here = me.character.position, there = enemy.character.position;
  const fight = { me, enemy, map, here, there, distance: chebyshev(here, there) };
  if (![%s].some((habit) => habit(fight))) plainly(me, enemy);
}
"""
NOTES, STARTER = Path("NOTES.md"), Path("fighter.js")


def fighter(habits: list[str]) -> str:
    """The starter decides whatever no habit does."""
    used = [name for name in HABITS if name in habits]
    starter = STARTER.read_text(encoding="utf-8-sig").replace("function onIdle", "function plainly")
    return starter + ON_IDLE % ", ".join(used) + "".join(HABITS[name] for name in used)


def ask(**request: object) -> Any:
    name = f"{uuid.uuid4().hex}.json"
    Path("mailbox", name).write_text(json.dumps(request), encoding="utf-8")
    while not (reply := Path("replies", name)).exists():
        time.sleep(0.1)
    return json.loads(reply.read_bytes())


def score(habits: list[str], seed: int) -> float:
    reply = ask(type="gauntlet", code=fighter(habits), vs="shaolin_novice", matches=16, seed=seed)
    return float(reply["result"]["draft"]["score"]) if reply["ok"] else 0


def main(style: str) -> None:
    number = int(Path("TASK.md").read_text(encoding="utf-8-sig").split()[3])
    habits = NOTES.read_text(encoding="utf-8-sig").split() if NOTES.exists() else []
    lacking = [name for name in HABITS if name not in habits]
    if style == "planner":
        habits = list(HABITS)[:number]
    elif style == "tester" and lacking:
        more, seed = [*habits, random.choice(lacking)], random.randrange(10**6)
        habits = more if score(more, seed) > score(habits, seed) else habits
    elif style == "careless" and number == 1:
        habits = ["findWay"]
    elif style == "careless" and number == 2:
        ask(type="submit", code=fighter(habits).replace("const fight =", "const fight"))
        return
    elif style == "careless":
        sys.exit("The careless contestant has crashed, as its script says.")
    ask(type="submit", code=fighter(habits))
    NOTES.write_text("\n".join(habits), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
