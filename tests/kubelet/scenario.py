"""What an operator and a player do with a new installation, through kubectl alone."""

import asyncio
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from pyrage.x25519 import Identity

from tests.deploy.cluster import DEPLOY, read_env
from tests.deploy.s3 import BUCKET, running_s3
from tests.harness import free_port, wulin
from tests.kubelet.kubectl import KUBECTL, PATIENCE_S, items, kubectl, running, wait_until
from tests.mail.mail_tools import letter, parse, send, text_of
from wulin.client import Client

CODE = "function onIdle(me) { me.move('toward_enemy') }"
WORDS = "Thank you for the osmanthus wine."
OUTAGE_S = 60
MAX_LINES_A_MINUTE = 10
_EXITS = (
    "{.metadata.name} {.status.containerStatuses[0].restartCount} "
    '{.status.containerStatuses[0].state.terminated.exitCode}{"\\n"}'
)


def run(folder, host):
    """`host` is the address at which pods reach this machine's loopback, if they can."""
    steps = [install, play, correspond, roll, stop_nats, check_volumes, play, correspond, audit]
    began = time.monotonic()
    watch = [*KUBECTL, "get", "pods", "--watch", f"--output=jsonpath={_EXITS}"]
    try:
        with running(watch, folder / "exits.log"):
            for step in [*steps, check_exits]:
                said = step(folder)
                print(f"{time.monotonic() - began:5.0f} s  {step.__name__}: {said}", flush=True)
        print(f"back_up: {back_up(folder, host) if host else 'not tried on this cluster'}")
    finally:
        (folder / "pods.txt").write_text(kubectl("describe", "pods"))
        logs = [*KUBECTL, "logs", "--selector=app.kubernetes.io/name", "--prefix", "--tail=-1"]
        (folder / "pods.log").write_bytes(subprocess.run(logs, capture_output=True).stdout)


def install(folder):
    _apply_secrets(folder)
    kubectl("apply", "--warnings-as-errors", "--kustomize", Path(__file__).parent)
    return f"{_wait_until_ready()} workloads are ready"


def play(folder):
    async def one_match(url):
        async with Client(url) as me:
            await me.register(f"Player {time.time():.0f}")
            await me.submit(CODE)
            match = await me.challenge("badao_novice")
            assert (await me.match(match)).status == "played"
            assert (await me.diagnosis(match)).battle_log
            return f"match {match} was played and diagnosed"

    with _forwarded(folder, "gateway", 80) as port:
        return asyncio.run(one_match(f"http://127.0.0.1:{port}"))


def correspond(folder):
    sent = letter(WORDS)
    with _forwarded(folder, "smtp", 25) as port:
        asyncio.run(send(port, sent))
    find = f"grep -rlF '{sent['Message-ID']}' /data/outbox/new 2> /dev/null | xargs -r cat"
    reply = wait_until(lambda: _shell("deployment/mail-egress", find), "the reply")
    reply = parse(reply.encode())
    assert reply["In-Reply-To"] == sent["Message-ID"] and text_of(reply).strip()
    return f"{reply['From']} replied"


def roll(folder):
    """One by one, since an emulated node starts no faster with more at once."""
    before = _pod_names()
    deployments = kubectl("get", "deployments", "--output=name").split()
    for name in deployments:
        kubectl("rollout", "restart", name)
        kubectl("rollout", "status", name, f"--timeout={PATIENCE_S}s")
    wait_until(lambda: before & _pod_names() == {"nats-0", "vault-0"}, "the old pods to go")
    return f"{len(deployments)} Deployments have new pods"


def stop_nats(folder):
    """While NATS is away the services run on, and the vault starts anew."""
    with running([*KUBECTL, "logs", "--follow", "nats-0"], folder / "nats.log") as following:
        wait_until((folder / "nats.log").read_text, "NATS's log")
        kubectl("scale", "statefulset/nats", "--replicas=0")
        following.wait(PATIENCE_S)
    assert "Entering lame duck mode" in (folder / "nats.log").read_text(), "preStop did nothing"
    kubectl("delete", "pod", "vault-0")
    kubectl("wait", "--for=create", "pod/vault-0")
    started = "--for=jsonpath={.status.containerStatuses[0].started}=true"
    kubectl("wait", started, "pod/vault-0", f"--timeout={PATIENCE_S}s")
    time.sleep(OUTAGE_S)
    logs = {pod: kubectl("logs", pod, f"--since={OUTAGE_S}s") for pod in _pod_names()}
    loudest = max(logs.values(), key=lambda log: log.count("\n"))
    count = loudest.count("\n")
    assert 0 < count <= MAX_LINES_A_MINUTE, loudest
    kubectl("scale", "statefulset/nats", "--replicas=1")
    _wait_until_ready()
    return f"in a minute without NATS, no pod logged more than {count} lines"


def check_volumes(folder):
    """Both have been mounted a second time, when the kubelet might open the files to the group."""
    listing = "find {} -exec stat -c '%u %a' {{}} +"
    keys = _shell("vault-0", listing.format("/vault/keys -type f")).splitlines()
    store = _shell("nats-0", listing.format("/data/jetstream")).splitlines()
    assert set(keys) == {"65532 600"}, keys
    assert {line.split()[0] for line in store} == {"65532"}, store
    return f"uid 65532 owns the vault's {len(keys)} private files and NATS's {len(store)}"


def audit(folder):
    with _forwarded(folder, "nats", 4222) as nats, _forwarded(folder, "gateway", 80) as gateway:
        variables = read_env(folder / "secrets/operator.env") | {
            "WULIN_NATS_URL": f"nats://127.0.0.1:{nats}",
            "WULIN_URL": f"http://127.0.0.1:{gateway}",
            "WULIN_SEAL_KEY_FILE": str(folder / "secrets/seal.key"),
        }

        def command(*arguments):
            done = wulin("audit", *arguments, env=variables, cwd=folder)
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout.strip()

        command("export", "log.jsonl", "--with-code")
        return command("verify", "log.jsonl", "--key", command("key"))


def check_exits(folder):
    rows = [line.split() for line in (folder / "exits.log").read_text().splitlines()]
    # The job may start before NATS is there, and is then run again.
    rows = [row for row in rows if len(row) > 1 and not row[0].startswith("setup-")]
    restarted = {row[0] for row in rows if row[1] != "0"}
    assert not restarted, restarted
    exits = {row[0]: row[2] for row in rows if len(row) == 3}
    assert len(exits) == len(_pod_names()) and set(exits.values()) == {"0"}, exits
    return f"{len(exits)} pods, NATS among them, exited with 0, and none had to be restarted"


def back_up(folder, host):
    identity = Identity.generate().to_public()
    settings = f"BACKUP_URL=s3://{BUCKET}/wulin", f"BACKUP_TO={identity}", "BACKUP_KEEP=2"
    kubectl("create", "configmap", "backup", *(f"--from-literal={each}" for each in settings))
    with running_s3(folder / "s3") as s3:
        lines = "".join(f"{name}={value}\n" for name, value in s3.variables.items())
        (folder / "secrets/backup.env").write_text(lines.replace("127.0.0.1", host))
        _apply_secrets(folder)
        kubectl("create", "job", "backup", "--from=cronjob/backup")

        def ended():
            [job] = items("jobs", "--field-selector=metadata.name=backup")
            assert not job["status"].get("failed"), kubectl("logs", "job/backup")
            return job["status"].get("succeeded")

        wait_until(ended, "the backup")
        [stored] = [key for key in s3.keys() if key.endswith(".backup.age")]  # noqa: SIM118
    return f"the CronJob stored {stored}"


def _apply_secrets(folder):
    subprocess.check_output([DEPLOY / "apply-secrets", folder / "secrets"])


def _wait_until_ready():
    workloads = items("deployments,statefulsets")

    def all_ready():
        pods = items("pods", "--field-selector=status.phase!=Succeeded")
        states = [state for pod in pods for state in pod["status"].get("containerStatuses", [])]
        return [state["ready"] for state in states] == [True] * len(workloads)

    wait_until(all_ready, "every pod to be ready")
    return len(workloads)


def _pod_names():
    pods = items("pods", "--selector=!job-name")
    return {pod["metadata"]["name"] for pod in pods}


def _shell(pod, script):
    return kubectl("exec", pod, "--", "sh", "-c", script)


@contextmanager
def _forwarded(folder, service, port):
    log_file, local = folder / f"forward-{service}.log", free_port()
    command = [*KUBECTL, "port-forward", "--address=127.0.0.1", f"service/{service}"]
    with running([*command, f"{local}:{port}"], log_file):
        wait_until(lambda: "Forwarding" in log_file.read_text(), f"a port of {service}")
        yield local
