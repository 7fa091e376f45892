"""Every service as real processes on a three-node NATS, each behind proxies of its own."""

import asyncio
import resource
import signal
import socket
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

import httpx
from aiosmtpd.smtp import SMTP

from tests.chaos import processes
from tests.chaos.outside import MODEL_TIMEOUT_S, Model, Relay
from tests.chaos.playthroughs import engine_settings
from tests.chaos.proxy import Proxy
from tests.chaos.routes import Routes
from tests.deploy.cluster import Cluster
from tests.harness import ROOT
from tests.story.provider import running_provider
from wulin_runtime.lifecycle import SERVICES
from wulin_runtime.link import connect

PATIENCE_S = 400
ACK_WAIT_S = 3


class Stuck(Exception):
    """The system did not come back, though nothing was wrong with it any more."""


class Replica:
    def __init__(self, fleet, service, number):
        self.service = service
        self.name = f"{service}-{number}"
        self.folder = fleet.folder / self.name
        self.log_file = fleet.folder / f"{self.name}.log"
        self.health_port, self.port = fleet.reserve_port(), fleet.reserve_port()
        self.proxies = [Proxy(node.port) for node in fleet.cluster.nodes]
        self.process = None
        self.release = None
        """The checkout of an earlier release that it runs, until it is upgraded."""
        self._fleet = fleet

    def start(self, **settings):
        own = {
            "nats_url": ",".join(proxy.url for proxy in self.proxies),
            "data_dir": self.folder,
            "health_port": self.health_port,
            "http_port": self.port,
            "smtp_port": self.port,
        }
        variables = self._fleet.cluster.environment(self.service)
        for key, value in (self._fleet.settings | own | settings).items():
            variables[f"WULIN_{key.upper()}"] = str(value)
        removed = self._fleet.removed
        self.process = processes.serve(
            self.service, variables, self.log_file, removed, self.release
        )

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.join()

    async def stop(self):
        self.process.terminate()
        await until(lambda: self.process.exitcode is not None, f"{self.name} exits on SIGTERM")
        if self.process.exitcode not in (0, -signal.SIGTERM):
            raise Stuck(f"{self.name} answered SIGTERM with status {self.process.exitcode}")

    async def is_ready(self):
        if (status := self.process.exitcode) is not None:
            raise Stuck(f"{self.name} exited by itself with status {status}")
        try:
            reply = await self._fleet.http.get(f"http://127.0.0.1:{self.health_port}/readyz")
        except httpx.TransportError:
            return False
        return reply.is_success

    async def ready(self):
        await until(self.is_ready, f"{self.name} is ready")

    def cut(self):
        for proxy in self.proxies:
            proxy.cut()

    @contextmanager
    def network(self, ailment):
        """`refusing` or `losing_replies`, until the block ends."""
        for proxy in self.proxies:
            setattr(proxy, ailment, True)
        try:
            yield
        finally:
            for proxy in self.proxies:
                setattr(proxy, ailment, False)
            self.cut()


class Fleet:
    def __init__(self, folder, cluster, http, removed):
        self.folder = folder
        self.cluster = cluster
        self.http = http
        self.removed = removed
        self.operator_token = cluster.environment("operator")["WULIN_OPERATOR_TOKEN"]
        self.routes = Routes(cluster.nodes)
        self.model = Model()
        self.relay = Relay()
        self.relay_port = self.reserve_port()
        self.settings = {
            "workers": 1,
            "ack_wait_s": ACK_WAIT_S,
            "relay_url": f"smtp://127.0.0.1:{self.relay_port}",
        }
        self.replicas = []

    async def add(self, service):
        replica = Replica(self, service, len(self.of(service)))
        for proxy in replica.proxies:
            await proxy.open(self.reserve_port())
        self.replicas.append(replica)
        return replica

    def of(self, service):
        return [replica for replica in self.replicas if replica.service == service]

    def link(self, user="operator"):
        return connect(self.cluster.environment(user))

    async def ready(self):
        for replica in self.replicas:
            await replica.ready()

    def kill(self):
        for replica in self.replicas:
            replica.kill()
        self.cluster.kill()

    @staticmethod
    def reserve_port():
        return next(_quiet_ports)


@asynccontextmanager
async def running_fleet(folder, removed=(), extras=(), release=None):
    """Two replicas of each service but the vault, all ready."""
    await asyncio.to_thread(processes.import_services, "model" in extras)
    async with AsyncExitStack() as stack:
        cluster = Cluster(folder, deploy=(release or ROOT) / "deploy")
        for node in cluster.nodes:
            # Three nodes share one machine, where Go's idle threads would spin.
            node.variables |= {"GOMAXPROCS": "1", "GOGC": "400"}
        http = await stack.enter_async_context(httpx.AsyncClient(trust_env=False))
        fleet = Fleet(folder, cluster, http, removed)
        if "network" in extras:
            await fleet.routes.open(fleet.reserve_port)
            stack.callback(fleet.routes.close)
        if "model" in extras:
            provider = await stack.enter_async_context(running_provider())
            provider.otherwise = fleet.model.answer
            fleet.settings |= provider.settings | {"model_timeout_s": MODEL_TIMEOUT_S}
        if "playthroughs" in extras:
            fleet.settings |= engine_settings(folder)
        await stack.enter_async_context(cluster)
        if "network" in extras:
            await until(fleet.routes.carry_every_connection, "all routes go through the proxies")
        relay = await asyncio.get_running_loop().create_server(
            lambda: SMTP(fleet.relay, hostname="relay"), "127.0.0.1", fleet.relay_port
        )
        try:
            for service in sorted(SERVICES.names):
                for _ in range(1 if service == "vault" else 2):
                    replica = await fleet.add(service)
                    replica.release = release
                    replica.start()
            await fleet.ready()
            yield fleet
        finally:
            relay.close()
            for replica in fleet.replicas:
                replica.kill()
                for proxy in replica.proxies:
                    proxy.close()


@contextmanager
def full_disk(pid):
    """A limit on file size stands in for it. Only Linux can set one on another process."""
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, before[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


async def until(probe, what):
    """The first truthy result of `probe`, which may be async."""
    deadline = asyncio.get_running_loop().time() + PATIENCE_S
    while asyncio.get_running_loop().time() < deadline:
        result = probe()
        if result := await result if asyncio.iscoroutine(result) else result:
            return result
        await asyncio.sleep(0.2)
    raise Stuck(f"not within {PATIENCE_S} s: {what}")


def _ports_below_the_ephemeral_range():
    """A port that the kernel hands out could be taken while its service is dead."""
    with socket.create_server(("127.0.0.1", 0)) as lot:
        first = 10_000 + lot.getsockname()[1] % 100 * 200
    for port in range(first, 32_768):
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        yield port


_quiet_ports = _ports_below_the_ephemeral_range()
