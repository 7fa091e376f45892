import subprocess

import pytest

from tests.deploy.cluster import Cluster
from tests.harness import WULIN, wulin


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path, max_store="100MB")
    yield cluster
    cluster.kill()


def test_it_waits_for_a_node_that_is_late_and_refuses_what_can_never_fit(cluster):
    *early, late = cluster.nodes
    for node in early:
        node.start()
    environment = cluster.environment("setup")
    command = [*WULIN, "setup", "--replicas=3"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as patient:
        assert any(line.startswith("Waiting for NATS") for line in patient.stderr)
        hasty = wulin("setup", "--replicas=3", "--wait-s=0", env=environment)
        assert "wulin: NATS is not ready after 0 s" in hasty.stderr
        late.start()
        said = patient.stderr.read()
    assert patient.returncode == 0, said

    too_large = wulin("setup", "--max-bytes=1000000000", env=environment)
    assert "wulin: NATS refuses these streams: insufficient storage" in too_large.stderr


def test_one_node_cannot_keep_three_copies(environment):
    refused = wulin("setup", "--replicas=3", env=environment)
    assert refused.stderr.startswith("wulin: NATS refuses these streams: replicas > 1")
