"""kubectl, in the namespace `wulin` of the cluster that KUBECONFIG names."""

import json
import subprocess
import time
from contextlib import contextmanager

PATIENCE_S = 1800
KUBECTL = ["kubectl", "--namespace=wulin"]


def kubectl(*arguments):
    return subprocess.check_output([*KUBECTL, *arguments], text=True)


def items(*arguments):
    return json.loads(kubectl("get", *arguments, "--output=json"))["items"]


def succeeds(*arguments):
    return subprocess.run([*KUBECTL, *arguments], capture_output=True).returncode == 0


def wait_until(probe, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := probe()):
        assert time.monotonic() < deadline, f"waited {PATIENCE_S} s for {what}"
        time.sleep(5)
    return result


@contextmanager
def running(command, log_file, **options):
    with log_file.open("w") as log:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()
