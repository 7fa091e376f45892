"""`python -m tests.deploy.measure`: what each process of the production overlay uses."""

import asyncio
import tempfile
from pathlib import Path

import psutil

from tests.deploy.host import Host
from tests.deploy.manifests import containers_of, render
from tests.harness import ROOT, eventually
from tests.mail.mail_tools import letter, running_relay, send
from wulin.client import Client
from wulin_eventlog.streams import ALL_STREAMS
from wulin_runtime.link import connect
from wulin_runtime.storage import measure

MATCHES = LETTERS = 100
AT_ONCE = 10
JACK = "jack@wulin.example.com"


def family(host, name):
    process = psutil.Process(host.processes[name].pid)
    return [process, *process.children(recursive=True)]


def memory_mib(host, name, field):
    statuses = (Path(f"/proc/{each.pid}/status").read_text() for each in family(host, name))
    return sum(int(status.partition(f"{field}:")[2].split()[0]) for status in statuses) // 1024


def cpu_s(host, name):
    return sum(sum(each.cpu_times()[:4]) for each in family(host, name))


async def stored_bytes(host):
    async with connect(host.environment()) as link:
        lasting = [stream for stream in ALL_STREAMS if "rates" not in stream]
        return sum([(await measure(link.jetstream, stream)).size_bytes for stream in lasting])


async def matches(host):
    async with Client(host.url) as me:
        await me.register("Li Xiaoyao")
        await me.submit((ROOT / "examples/fighters/chunyang_adept.js").read_text())
        for _ in range(MATCHES // AT_ONCE):
            match = await me.challenge("badao_novice")
            await asyncio.gather(me.replay(match), me.diagnosis(match))


async def letters(host, sender):
    for _ in range(LETTERS // AT_ONCE):
        await send(host.ports["mail-ingress", 2525], letter("Thank you.", sender, JACK))


async def cost(host, names, count, work):
    before, size = {name: cpu_s(host, name) for name in names}, await stored_bytes(host)
    await work()
    spent_ms = {name: (cpu_s(host, name) - before[name]) * 1000 / count for name in names}
    print(f"{work.__name__}: {(await stored_bytes(host) - size) // count} bytes stored for each")
    return spent_ms


async def main(folder):
    objects, secrets = render(folder, "production")
    async with running_relay() as relay:
        outside = {"WULIN_RELAY_URL": relay.url, "WULIN_VERIFY_SENDERS": "false"}
        outside |= {"WULIN_RATE_LIMITS": "false", "WULIN_LADDER": "false"}

        async def play():
            await asyncio.gather(*(matches(host) for _ in range(AT_ONCE)))

        async def write():
            await asyncio.gather(*(letters(host, f"p{n}@example.com") for n in range(AT_ONCE)))
            await eventually(lambda: len(relay.messages) >= LETTERS, 600)

        with Host(folder, containers_of(objects), secrets, outside) as host:
            host.boot()
            names = [*host.services, *host.nodes]
            idle = {name: memory_mib(host, name, "VmRSS") for name in names}
            a_match = await cost(host, names, MATCHES, play)
            a_letter = await cost(host, names, LETTERS, write)
            large = letter("Thank you.", to=JACK)
            large.add_attachment(bytes(17 * 2**20), "image", "png", filename="wine.png")
            await send(host.ports["mail-ingress", 2525], large, timeout=600)
            print("process, idle MiB, peak MiB, CPU ms a match, CPU ms a letter")
            for name in names:
                peak = memory_mib(host, name, "VmHWM")
                print(f"{name}, {idle[name]}, {peak}, {a_match[name]:.0f}, {a_letter[name]:.0f}")

            host.processes["npc-agent"].terminate()
            host.processes["npc-agent"].wait()
            # No letter waits, so the model is loaded and never called.
            outside |= {"WULIN_MODEL": "openai/any", "WULIN_MODEL_API_BASE": host.url}
            host.start("npc-agent")
            host.wait_for_probes("npc-agent")
            print(f"npc-agent with a model, {memory_mib(host, 'npc-agent', 'VmRSS')}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
