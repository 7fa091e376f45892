"""A fold of one's own over an export: which sect beats which. It needs only Python.

    python examples/fold_sects.py export.jsonl

Or live, printing the table again at every seal:

    curl -sN -H "Authorization: Bearer $WULIN_AUDITOR_TOKEN" \\
        "$WULIN_URL/api/v1/audit/export?follow=true" | python examples/fold_sects.py

It takes the records on trust. `wulin audit verify` is what proves them.
"""

import fileinput
import json
from collections import Counter

waiting: dict[str, dict[str, str]] = {}
wins: Counter[tuple[str, str]] = Counter()


def apply(match: str, event_type: str, version: int, data: dict) -> None:
    if (event_type, version) == ("MatchScheduled", 1):
        waiting[match] = {"a": data["setup"]["sect_a"], "b": data["setup"]["sect_b"]}
    elif (event_type, version) == ("MatchPlayed", 1):
        sects, winner = waiting.pop(match), data["recording"]["winner"]
        if winner:
            wins[sects[winner], sects["b" if winner == "a" else "a"]] += 1
    else:
        # A fold that skips what it does not know gives wrong answers in silence.
        raise SystemExit(f"This fold does not know {event_type} version {version}.")


def take(line: dict) -> None:
    if (record := line.get("record")) and record["kind"] == "match":
        for event in record["events"]:
            apply(record["entity"], event["type"], event["version"], event["data"])
    elif line.get("end"):
        print(f"After {line['checkpoint'].splitlines()[1]} records:")
        for (winner, loser), count in wins.most_common():
            print(f"{count:8}  {winner} beat {loser}")
        print(flush=True)


with fileinput.input(encoding="utf-8-sig") as export:
    for text in filter(str.strip, export):
        take(json.loads(text))
