"""NATS as it is deployed: the shipped configuration, and a user for each service."""

import asyncio
import json
import os
import socket
import subprocess
import time

import httpx

from tests.harness import ROOT, clean_environment, eventually
from wulin.local.nats_server import find_nats_server
from wulin.local.system import free_ports
from wulin_eventlog.streams import LOG_STREAM, reaching_nats, set_up
from wulin_runtime.link import connect
from wulin_schemas.problems import Unavailable

DEPLOY = ROOT / "deploy"


def make_secrets(folder, *restored):
    subprocess.run([DEPLOY / "make-secrets", folder, *restored], check=True, capture_output=True)
    return folder


def read_env(file):
    lines = file.read_text().splitlines()
    return dict(line.split("=", 1) for line in lines if not line.startswith("#"))


class Node:
    """It can be killed and started again on the same ports and store."""

    def __init__(self, folder, name, ports):
        self.name = name
        self.store = folder / name
        self.log_file = folder / f"{name}.log"
        self.port, self.monitor_port, self.route_port = ports
        self.url = f"nats://127.0.0.1:{self.port}"
        self.flags = ["--name", name, "--store_dir", self.store, "--addr", "127.0.0.1"]
        self.flags += ["--port", str(self.port), "--http_port", str(self.monitor_port)]
        self.variables = {}
        self.process = None

    def start(self):
        with self.log_file.open("a") as log:
            command = [find_nats_server(), *self.flags]
            self.process = subprocess.Popen(command, env=os.environ | self.variables, stderr=log)
        while not _listens(self.port):
            assert self.process.poll() is None, self.log_file.read_text()
            time.sleep(0.01)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def monitor(self, path):
        return httpx.get(f"http://127.0.0.1:{self.monitor_port}{path}", trust_env=False, timeout=90)


class Cluster:
    """`async with Cluster(tmp_path) as cluster:` has its streams set up. One node or three."""

    def __init__(self, folder, size=3, max_store="1GB", deploy=DEPLOY):
        self.secrets = make_secrets(folder / "secrets")
        ports = free_ports(3 * size)
        self.nodes = [Node(folder, f"nats-{n}", ports[n::size]) for n in range(size)]
        variables = read_env(self.secrets / "nats.env") | {"NATS_MAX_STORE": max_store}
        route = f"nats://route:{variables['NATS_PASSWORD_ROUTE']}@127.0.0.1"
        variables["NATS_ROUTES"] = json.dumps([f"{route}:{n.route_port}" for n in self.nodes])
        for node in self.nodes:
            node.variables = dict(variables)
            if size == 1:
                node.flags += ["--config", deploy / "nats/single.conf"]
            else:
                node.flags += ["--config", deploy / "nats/cluster.conf"]
                node.flags += ["--cluster", f"{route}:{node.route_port}"]

    async def __aenter__(self):
        try:
            self.start()
            await eventually(self._set_up, 120)
        except BaseException:
            self.kill()
            raise
        return self

    async def __aexit__(self, *_):
        self.kill()

    def start(self):
        for node in self.nodes:
            node.start()

    def kill(self):
        for node in self.nodes:
            node.kill()

    def environment(self, user):
        """For a service by its name, `operator` or `setup`: the way in, and that user's secrets."""
        variables = read_env(self.secrets / f"{user}.env")
        if user in ("replay-store", "operator", "setup"):
            variables["WULIN_SEAL_KEY_FILE"] = str(self.secrets / "seal.key")
        urls = ",".join(node.url for node in self.nodes)
        return clean_environment() | variables | {"WULIN_NATS_URL": urls}

    async def leader(self):
        """The node that leads the log."""
        async with connect(self.environment("operator")) as link:
            with reaching_nats():
                name = (await link.jetstream.stream_info(LOG_STREAM)).cluster.leader
        return next((node for node in self.nodes if node.name == name), None)

    def violations(self):
        """Each time that a node has refused a user a subject."""
        lines = (line for node in self.nodes for line in node.log_file.read_text().splitlines())
        return [line for line in lines if "Violation" in line]

    async def _set_up(self):
        try:
            async with connect(self.environment("setup")) as link:
                with reaching_nats():
                    await set_up(link.nats.jetstream(timeout=2), replicas=len(self.nodes))
        except Unavailable:
            await asyncio.sleep(0.2)
            return False
        return True


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
