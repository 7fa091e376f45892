"""`wulin bench worlds`: what the search for endings costs in a large world, and what it decides."""

import time
from functools import partial

from wulin.bench._large_world import large_world
from wulin.bench._report import Count, Figure, Report, Rounds, compare, show, take_turns
from wulin.options import JsonOption
from wulin_story.source.world import read_world

WINNABLE = "north and has horse"
UNWINNABLE = {
    "both sides must be joined": "north and south",
    "there are too few coins": "has horse and has boat",
    "a letter comes too late": "north and has permit",
}


async def command(*, rounds: Rounds = 7, quests: Count = 20, json: JsonOption = False) -> None:
    """Check a large world that can be won, and three that each have one mistake.

    Parameters
    ----------
    quests
        Of nine steps each, up to 20.
    """
    endings = {"it can be won": WINNABLE} | UNWINNABLE
    verdicts: dict[str | None, list[bool]] = {}

    async def check(ending: str | None) -> float:
        files, began = large_world(quests, ending), time.process_time()
        findings = read_world(files, ()).findings
        verdicts[ending] = ["'won' cannot be reached" in each.message for each in findings]
        return time.process_time() - began

    reading, *checks = await take_turns(
        rounds, *(partial(check, ending) for ending in (None, *endings.values()))
    )
    rows = [
        compare(f"Checking a world: {name}", "it with no goal to reach", "CPU s", ours, reading)
        for name, ours in zip(endings, checks, strict=True)
    ]
    right = (verdicts[WINNABLE] == []) + sum(verdicts[e] == [True] for e in UNWINNABLE.values())
    show(Report(rows=rows, figures=[Figure("Worlds judged rightly", right, "of 4")]), json)
