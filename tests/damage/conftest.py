import pytest

from tests.damage.damaging import unpack


@pytest.fixture
def data(tmp_path):
    return unpack(tmp_path)


@pytest.fixture
def commands_reach_nats(environment, monkeypatch):
    """Commands that are given no data folder now act on the test's NATS, as on a cluster."""
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("wulin_runtime.bus._RESTART_PATIENCE_S", 0.2)
