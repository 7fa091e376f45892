from prometheus_client import REGISTRY

from wulin_runtime import status
from wulin_runtime.alarms import Alarms
from wulin_runtime.replicas import list_replicas


def metric(name):
    return REGISTRY.get_sample_value("wulin_alarm", {"alarm": name})


def test_an_alarm_stands_until_it_is_cleared_or_its_time_is_over():
    alarms = Alarms()
    alarms.set("lasting", "Pay the bill.")
    alarms.set("brief", "Pay it soon.", lasts_s=0)
    assert alarms.raised() == {"lasting": "Pay the bill."}
    assert (metric("lasting"), metric("brief")) == (1, 0)
    alarms.clear("lasting")
    assert (alarms.raised(), metric("lasting")) == ({}, 0)


async def test_status_says_an_alarm_once_and_the_replicas_stay_ready(link, start, monkeypatch):
    async def wire(service):
        service.alarms.set("unpaid", "Pay the bill.")

    monkeypatch.setattr(
        status, "list_replicas", lambda client, _: list_replicas(client, {"gateway"})
    )
    for _ in range(2):
        await start("gateway", wire)
    taken = await status.take_status(link)
    assert taken.problems.count("gateway: Pay the bill.") == 1
    assert [replica.unready for replica in taken.services["gateway"]] == [None, None]
