"""Waiting for the processes of a local system, and saying what for."""

import asyncio
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

from wulin.local.children import Child
from wulin_runtime.damage import ALARM_PREFIX
from wulin_runtime.link import Link
from wulin_runtime.replicas import list_replicas
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.requests import CheckReady

SAY_EVERY_S = 10


class Reminder:
    """Says now and then what a long step of the start is doing."""

    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._said_at_s = time.monotonic()

    async def say(self) -> None:
        if time.monotonic() - self._said_at_s > SAY_EVERY_S:
            self._said_at_s = time.monotonic()
            _say(self._doing)
        await asyncio.sleep(0)


async def wait_for_port(child: Child, port: int) -> None:
    """No limit, since nats-server may take long over a large log. It is not silent meanwhile."""
    reminder = Reminder(f"{child.name} is reading its files (see {child.log_file}).")
    while True:
        _check_alive(child)
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        await reminder.say()
        await asyncio.sleep(0.02)


async def wait_until_ready(children: Sequence[Child], link: Link) -> None:
    """A slow start is no failure. It ends only if a service dies, stops or finds damage."""
    waiting = list(children)
    watch = asyncio.create_task(_report_until_damage(waiting, link))
    try:
        while waiting:
            if watch.done():
                watch.result()
            if await _is_ready(waiting[0], link):
                waiting.pop(0)
            else:
                for child in waiting:
                    _check_alive(child)
                await asyncio.sleep(0.1)
    finally:
        watch.cancel()


async def _is_ready(child: Child, link: Link) -> bool:
    try:
        await link.bus.ask(CheckReady(), child.name)
    except Unavailable as error:
        if error.code == "projection_stopped":
            raise
        return False
    return True


async def _report_until_damage(waiting: Sequence[Child], link: Link) -> None:
    while True:
        await asyncio.sleep(SAY_EVERY_S)
        present = {replica.service: replica for replica in await list_replicas(link.nats, set())}
        silent = [child.name for child in waiting if child.name not in present]
        reasons = [f"No answer yet from {', '.join(silent)}."] if silent else []
        for name, replica in sorted(present.items()):
            if not replica.unready:
                continue
            reasons.append(f"{name}: {replica.unready}")
            if found := [
                text for key, text in replica.alarms.items() if key.startswith(ALARM_PREFIX)
            ]:
                raise Refusal("damaged", " ".join([f"{name} cannot start.", *found]), 409)
        _say(" ".join(reasons))


def _check_alive(child: Child) -> None:
    if child.deaths:
        detail = f"{child.name} did not start: {child.last_output()} (see {child.log_file})"
        raise Refusal("start_failed", detail)


def _say(reasons: str) -> None:
    print(f"Still starting. {reasons}", file=sys.stderr, flush=True)
