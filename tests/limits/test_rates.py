import asyncio

import pytest

from tests.limits.owners import CODE, Owner, verdict
from wulin_gateway import admission
from wulin_gateway.usecases import arena, reviews
from wulin_runtime.rates import Rate

LIMITED = (429, "rate_limited")
# No test may straddle the end of a window.
FOR_EVER_S = 10**10


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A count that is slow is let through uncounted, as it can be on a busy machine."""
    monkeypatch.setattr(admission, "_COUNTER_PATIENCE_S", 60)


async def test_an_address_has_one_rate_across_replicas(gateway, monkeypatch):
    monkeypatch.setattr(admission, "REQUESTS", Rate("requests", 2 * admission.BLOCK, FOR_EVER_S))
    replicas = [await gateway(), await gateway()]
    answers = [await replicas[n % 2].get("/starter.js") for n in range(2 * admission.BLOCK + 2)]
    assert all(answer.is_success for answer in answers[:-2])
    assert [verdict(answer) for answer in answers[-2:]] == [LIMITED] * 2


@pytest.mark.parametrize(
    ("proxies", "first", "second", "apart"),
    [
        ("127.0.0.1", "192.0.2.1", "192.0.2.2", True),
        ("127.0.0.0/8, 10.0.0.0/8", "192.0.2.1, 10.0.0.7", "192.0.2.2, 10.0.0.7", True),
        ("127.0.0.1", "198.51.100.1, 192.0.2.1", "198.51.100.2, 192.0.2.1", False),
        ("127.0.0.1", "2001:db8::1", "2001:db8::2", False),
        ("", "192.0.2.1", "192.0.2.2", False),
    ],
)
async def test_only_a_trusted_proxy_says_who_calls(
    gateway, monkeypatch, proxies, first, second, apart
):
    monkeypatch.setattr(admission, "REQUESTS", Rate("requests", admission.BLOCK, FOR_EVER_S))
    http = await gateway(trusted_proxies=proxies)
    for _ in range(admission.BLOCK):
        assert (await http.get("/starter.js", headers={"X-Forwarded-For": first})).is_success
    assert verdict(await http.get("/starter.js", headers={"X-Forwarded-For": first})) == LIMITED
    assert (await http.get("/starter.js", headers={"X-Forwarded-For": second})).is_success == apart


async def test_each_action_has_one_rate_across_replicas(start, gateway, monkeypatch):
    await start("arena-sim")
    await start("replay-store")
    replicas = [await gateway(), await gateway()]
    me, other = await Owner.at(replicas[0]), await Owner.at(replicas[0])
    actions = {
        "REGISTRATIONS": lambda owner: owner.http.post("/fighters", json={"name": "Zhao"}),
        "SUBMISSIONS": lambda owner: owner.submit(CODE),
        "CHALLENGES": Owner.challenge,
        "TRIAL_MATCHES": Owner.trial,
        "TOKEN_ROTATIONS": Owner.rotate,
    }
    for name, act in actions.items():
        monkeypatch.setattr(arena, name, Rate(name, 2, FOR_EVER_S))
        for me.http in replicas:
            assert (await act(me)).is_success, name
        for me.http in replicas:
            assert verdict(await act(me)) == LIMITED, name
        assert (await act(other)).is_success == (name != "REGISTRATIONS"), name


async def test_an_address_has_only_so_many_reviews(start, gateway, monkeypatch):
    for service in ("arena-sim", "replay-store", "diagnostics"):
        await start(service)
    monkeypatch.setattr(reviews, "REVIEWS", Rate("reviews", 1, FOR_EVER_S))
    http = await gateway()
    assert (await http.get("/fighters/badao_novice/review")).is_success
    assert verdict(await http.get("/fighters/badao_adept/review")) == LIMITED


async def test_an_address_has_only_so_many_requests_under_way(start, gateway, monkeypatch):
    monkeypatch.setattr(admission, "MAX_AT_ONCE", 2)
    http = await gateway()
    # With no replay-store, each of these waits a while for one to appear.
    answers = await asyncio.gather(*(http.get("/leaderboard") for _ in range(3)))
    assert sorted(map(verdict, answers))[0] == (429, "too_many_waiting")
    assert (await http.get("/starter.js")).is_success
