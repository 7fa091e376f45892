"""From an earlier release to this one, as the runbook says, while the clients go on."""

import asyncio
import subprocess

from tests.chaos.fleet import Stuck, until
from tests.deploy.cluster import DEPLOY
from tests.harness import WULIN

ORDER = (
    "vault",
    "replay-store",
    "diagnostics",
    "gateway",
    "mail-egress",
    "npc-agent",
    "mail-ingress",
    "pal-bridge-proxy",
    "arena-sim",
)
"""Readers before writers, as in docs/log.md."""


async def upgrade(fleet, say):
    for node in fleet.cluster.nodes:
        await _restart_with_new_permissions(node)
    await _command(fleet, "setup", "setup")
    say("NATS has the new configuration")
    for service in ORDER:
        for replica in fleet.of(service):
            await replica.stop()
            replica.release = None
            replica.start()
            await replica.ready()
        say(f"{service} is upgraded")
    await _command(fleet, "operator", "log", "parked", "--retry", "all")


async def _restart_with_new_permissions(node):
    node.process.terminate()
    await asyncio.to_thread(node.process.wait)
    node.flags[node.flags.index("--config") + 1] = DEPLOY / "nats/cluster.conf"
    await asyncio.to_thread(node.start)

    async def has_caught_up():
        return (await asyncio.to_thread(node.monitor, "/healthz")).is_success

    await until(has_caught_up, f"{node.name} has caught up")


async def _command(fleet, user, *arguments):
    options = {"env": fleet.cluster.environment(user), "capture_output": True, "text": True}
    done = await asyncio.to_thread(subprocess.run, [*WULIN, *arguments], **options)
    if done.returncode:
        raise Stuck(f"`wulin {' '.join(arguments)}` failed: {done.stdout}{done.stderr}")
