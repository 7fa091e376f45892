"""A one-node cluster in Docker, by the steps of docs/deploy.md."""

import shutil
import subprocess
from contextlib import contextmanager

from tests.harness import ROOT

NAME = "--name=wulin-test"


def kind_can_run():
    if not (shutil.which("kind") and shutil.which("docker")):
        return False
    return subprocess.run(["docker", "info"], capture_output=True).returncode == 0


@contextmanager
def kind_cluster():
    """Gives None, since its pods cannot reach this machine's loopback."""
    _run("docker", "build", "--file=deploy/Dockerfile", "--tag=wulin:0.1.0", ".")
    _run("kind", "create", "cluster", NAME, "--wait=5m")
    try:
        _run("kind", "load", "docker-image", NAME, "wulin:0.1.0")
        yield None
    finally:
        _run("kind", "delete", "cluster", NAME)


def _run(*command):
    subprocess.run(command, cwd=ROOT, check=True)
