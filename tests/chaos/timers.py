"""Players who write one letter and then wait, so that only timers move their stories."""

from base64 import b64encode
from collections import Counter

from wulin_schemas.player import ReplyWritten
from wulin_worlds.folder import SHIPPED_WORLD, load_files, load_pictures

_WATCHMAN = """---
name: The Watchman
answers_after: 2 seconds
---

You call the hours.

## Says

All is well.

## Writes when letters to watchman > 0

- after: 3 seconds
- does: change_friendship 1

Midnight.

## Nudges when letters to watchman > 0

- after: 5 seconds

Are you asleep?
"""
_EXPECTED = ["answer", "first", "nudge"]


async def write_and_wait(clients):
    await _publish(clients)
    for turn in clients.turns():
        address = f"sleeper-{turn}@example.com"
        await clients.mail(address, f"<sleeper.{turn}@example.com>", to="watchman")
        clients.told.sleepers.append(address)
        await clients.rest(10)


async def _publish(clients):
    operator = clients.fleet.operator_token
    for picture in load_pictures(SHIPPED_WORLD):
        content = {"content": b64encode(picture).decode()}
        await clients.call("POST", "/operator/world/pictures", content, token=operator)
    files = load_files(SHIPPED_WORLD) | {"characters/watchman.md": _WATCHMAN}
    await clients.call("PUT", "/operator/world", {"files": files}, token=operator)


def unfinished(told, seen):
    for address, mailed in _mailed(told, seen).items():
        if mailed < len(_EXPECTED):
            yield f"{address} was mailed {mailed} of {len(_EXPECTED)} letters"


def each_timer_fired_once(told, seen):
    if not told.sleepers:
        yield "nobody waited for a timer, so there is nothing to check"
    for address, mailed in _mailed(told, seen).items():
        events = seen.events["player"].get(seen.players.get(address), ())
        written = [event.occasion for event in events if isinstance(event, ReplyWritten)]
        if written != _EXPECTED or mailed != len(_EXPECTED):
            yield f"{address} was written {written}, and mailed {mailed} letters"
        elif seen.friendship[address] != 1:
            yield f"{address} had a timer's effect {seen.friendship[address]} times"


def _mailed(told, seen):
    """Copies under one Message-ID count once."""
    mailed = Counter(to for to, _, _ in set(seen.mailed))
    return {address: mailed[address] for address in told.sleepers}
