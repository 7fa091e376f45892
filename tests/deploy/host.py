"""What a kubelet would do with rendered containers, done with plain processes on loopback.

Commands and settings are the manifest's. Only addresses and the paths of mounts are replaced.
"""

import subprocess
import time
from contextlib import suppress

import httpx

from tests.deploy.cluster import read_env
from tests.harness import WULIN, clean_environment, wulin
from wulin.local.nats_server import find_nats_server
from wulin.local.system import free_ports
from wulin_gateway.settings import Settings as Gateway
from wulin_mail_ingress.main import Settings as MailIngress

_DEFAULT_PORTS = {
    "gateway": {
        "WULIN_HTTP_PORT": Gateway(operator_token="", auditor_token="", secret="").http_port
    },
    "mail-ingress": {
        "WULIN_SMTP_PORT": MailIngress().smtp_port,
        "WULIN_WEBHOOK_PORT": MailIngress().webhook_port,
    },
}
_NATS_PORTS = (4222, 6222, 8222)


class Host:
    def __init__(self, folder, containers, secrets, outside=None):
        """`outside` points the settings that name the outside world at stand-ins."""
        self.folder, self.secrets = folder, secrets
        self.containers = {container.name: container for container in containers}
        self.nodes = [name for name in self.containers if name.startswith("nats-")]
        self.services = [name for name, each in self.containers.items() if "serve" in each.command]
        self.jobs = [name for name in self.containers if name not in (*self.nodes, *self.services)]
        self.processes = {}
        self._outside = outside or {}
        wanted = [(name, port) for name in self.nodes for port in _NATS_PORTS]
        for name in (*self.services, *self.jobs):
            listened = self._port_settings(name).values()
            assert self.containers[name].ports <= set(listened), f"{name} has a port that is shut"
            wanted += [(name, port) for port in listened]
        self.ports = dict(zip(wanted, free_ports(len(wanted)), strict=True))
        self.url = self.address("gateway", 8080)
        self.nats_url = ",".join(f"nats://127.0.0.1:{self.ports[n, 4222]}" for n in self.nodes)
        self._http = httpx.Client(trust_env=False, timeout=30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._http.close()
        for process in self.processes.values():
            process.kill()
            process.wait()

    def boot(self, services=None):
        """All at once, as a cluster would: the services wait for the job, which waits for NATS."""
        services = services or self.services
        for name in (*self.nodes, *services):
            self.start(name)
        assert self.start("setup").wait() == 0, "\n".join(map(self.log, ("setup", *self.nodes)))
        for name in (*self.nodes, *services):
            self.wait_for_probes(name)

    def start(self, name):
        container = self.containers[name]
        for path, files in container.mounts.items():
            self.path(name, path).mkdir(parents=True, exist_ok=True)
            for file, text in files.items():
                (self.path(name, path) / file).write_text(text)
        command, variables = self._nats(name) if name in self.nodes else self._wulin(name)
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                command,
                env=clean_environment() | variables,
                stdout=log,
                stderr=log,
                cwd=self.folder,
            )
        return self.processes[name]

    def wait_for_probes(self, name):
        deadline = time.monotonic() + 240
        for port, path in self.containers[name].probes:
            while True:
                with suppress(httpx.TransportError):
                    if self.get(name, port, path).is_success:
                        break
                alive = self.processes[name].poll() is None
                assert alive and time.monotonic() < deadline, f"{name}{path}: {self.log(name)}"
                time.sleep(0.2)

    def address(self, name, port):
        return f"http://127.0.0.1:{self.ports[name, port]}"

    def get(self, name, port, path):
        return self._http.get(self.address(name, port) + path)

    def path(self, name, path):
        mounts = self.containers[name].mounts
        assert any(f"{path}/".startswith(f"{m}/") for m in mounts), f"{name} lacks a {path} mount"
        return self.folder / name / path.lstrip("/")

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def environment(self, user="operator"):
        reach = {"WULIN_NATS_URL": self.nats_url, "WULIN_URL": self.url}
        if "WULIN_NATS_CA_FILE" in self.containers["setup"].variables:
            reach["WULIN_NATS_CA_FILE"] = str(self.secrets / "nats-tls/ca.crt")
        key = {"WULIN_SEAL_KEY_FILE": str(self.secrets / "seal.key")}
        return read_env(self.secrets / f"{user}.env") | reach | key

    def command(self, *arguments, user="operator"):
        done = wulin(*arguments, env=self.environment(user), cwd=self.folder)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def violations(self):
        lines = (line for node in self.nodes for line in self.log(node).splitlines())
        return [line for line in lines if "Violation" in line]

    def _port_settings(self, name):
        settings = _DEFAULT_PORTS.get(name, {}) | self.containers[name].variables
        return {key: int(value) for key, value in settings.items() if key.endswith("_PORT")}

    def _moved(self, name, text):
        flag, slash, path = text.partition("/")
        is_path = slash and (not flag or flag.endswith("="))
        return flag + str(self.path(name, slash + path)) if is_path else text

    def _wulin(self, name):
        container = self.containers[name]
        assert container.command[0] == "wulin"
        assert container.variables["WULIN_NATS_URL"] == "nats://nats:4222"
        given = container.variables | {"TMPDIR": "/tmp"}
        if name in self.jobs:
            del given["WULIN_DATA_DIR"]
        variables = {key: self._moved(name, value) for key, value in given.items()}
        variables |= {k: str(self.ports[name, p]) for k, p in self._port_settings(name).items()}
        variables |= {"WULIN_HOST": "127.0.0.1", "WULIN_NATS_URL": self.nats_url} | self._outside
        assert "example.com" not in variables.get("WULIN_RELAY_URL", "")
        return [*WULIN, *container.command[1:]], variables

    def _nats(self, name):
        container = self.containers[name]
        assert container.command[0] == "nats-server"
        port, route_port, monitor_port = (self.ports[name, each] for each in _NATS_PORTS)
        flags = [self._moved(name, flag) for flag in container.command[1:]]
        flags = [flag.replace("=8222", f"={monitor_port}") for flag in flags]
        flags += ["--addr=127.0.0.1", f"--port={port}"]
        variables = {key: self._moved(name, value) for key, value in container.variables.items()}
        if len(self.nodes) > 1:
            login = f"route:{variables['NATS_PASSWORD_ROUTE']}"
            flags.append(f"--cluster=nats://{login}@127.0.0.1:{route_port}")
            routes = variables["NATS_ROUTES"]
            for node in self.nodes:
                here = f"@127.0.0.1:{self.ports[node, 6222]}"
                routes = routes.replace(f"@{node}.nats-peers:6222", here)
            assert routes.count("@") == routes.count("@127.0.0.1:") == len(self.nodes)
            variables["NATS_ROUTES"] = routes
        return [find_nats_server(), *flags], variables
