"""What the shipped NATS configuration lets each user do, tried on a real server."""

import asyncio
import re

import nats
import pytest

from tests.deploy.cluster import DEPLOY, Cluster
from tests.harness import ROOT
from wulin_eventlog.streams import ALL_STREAMS, set_up
from wulin_runtime import permissions
from wulin_runtime.lifecycle import SERVICES
from wulin_runtime.link import connect
from wulin_runtime.vault import Vault
from wulin_schemas.problems import Refusal
from wulin_schemas.requests import Request

USERS = [*SERVICES.names, "operator", "setup"]
WRITERS = dict(
    re.findall(
        r'Kind\[.*\]\(\s*"(\w+)",.*writer="([\w-]+)"',
        "".join(file.read_text() for file in (ROOT / "schemas").rglob("*.py")),
    )
)


@pytest.fixture
async def cluster(tmp_path):
    async with Cluster(tmp_path, size=1) as cluster:
        yield cluster


@pytest.fixture
async def who_may(cluster):
    """Every user tries it. The answer is those whom the server does not refuse."""
    clients, refusals = {}, []

    async def note(error):
        refusals.append(str(error))

    for user in USERS:
        password = cluster.environment(user)["WULIN_NATS_PASSWORD"]
        url = cluster.nodes[0].url
        clients[user] = await nats.connect(url, user=user, password=password, error_cb=note)

    async def who_may(verb, subject, **options):
        allowed = set()
        for user, client in clients.items():
            refusals.clear()
            await getattr(client, verb)(subject, **options)
            # The first ping can overtake what the client has buffered; the second cannot.
            await client.flush()
            await client.flush()
            if not refusals:
                allowed.add(user)
        return allowed

    yield who_may
    await asyncio.gather(*(client.close() for client in clients.values()))


async def test_only_its_writer_appends_to_a_kind(who_may):
    assert len(WRITERS) >= 9
    for kind, writer in WRITERS.items():
        assert await who_may("publish", f"wulin.log.{kind}.abc") == {writer, "setup"}
    assert await who_may("publish", "wulin.seals") == {"replay-store", "setup"}
    snapshot = "$KV.wulin-snapshots.arena-sim.wulin.log.fighter.abc"
    assert await who_may("publish", snapshot) == {"arena-sim", "setup"}


async def test_only_the_set_up_job_changes_or_deletes_a_stream(who_may):
    for stream in ALL_STREAMS:
        for verb in ("CREATE", "UPDATE", "PURGE", "MSG.DELETE", "RESTORE", "SNAPSHOT", "DELETE"):
            assert await who_may("publish", f"$JS.API.STREAM.{verb}.{stream}") == {"setup"}


async def test_nobody_takes_or_spoils_anothers_work(who_may):
    for subject in (
        "$JS.API.CONSUMER.MSG.NEXT.WULIN.arena-sim-play",
        "$JS.API.CONSUMER.DELETE.WULIN.arena-sim-play",
        "$JS.API.CONSUMER.CREATE.WULIN.arena-sim-play",
        "$JS.API.CONSUMER.CREATE.WULIN.arena-sim-play.wulin.log.match.abc",
        "$JS.API.CONSUMER.DURABLE.CREATE.WULIN.arena-sim-play",
        "$KV.wulin-parked.arena-sim.play.1",
    ):
        assert await who_may("publish", subject) == {"arena-sim", "setup"}
    assert await who_may("publish", "$JS.ACK.WULIN.arena-sim-play.1.1.1.1.0") == {"arena-sim"}
    assert await who_may("publish", "$JS.API.CONSUMER.CREATE.WULIN") == {"setup"}


async def test_nobody_overhears_anothers_requests_or_replies(who_may):
    for service in SERVICES.names:
        assert await who_may("subscribe", f"wulin.ask.{service}.Any", queue=service) == {service}
        assert await who_may("subscribe", f"wulin.ask.{service}.>") == {service}
        assert await who_may("subscribe", f"_INBOX.{service}.>") == {service}
    for wide in (">", "wulin.>", "wulin.ask.*.Decrypt", "_INBOX.>", "$JS.API.>", "$KV.>"):
        assert await who_may("subscribe", wide) == set()


async def test_the_vault_serves_each_only_what_it_needs(who_may):
    async def askers(request):
        return await who_may("publish", f"wulin.ask.vault.{request}") - {"operator", "setup"}

    assert await askers("ExportVault") == await askers("ImportVault") == set()
    assert await askers("DestroyKey") == await askers("EnrolPlayer") == {"mail-ingress"}
    assert await askers("Decrypt") == {"mail-ingress", "mail-egress", "npc-agent", "arena-sim"}


async def test_setting_up_again_keeps_the_limit_and_never_drops_a_record(cluster):
    async with connect(cluster.environment("setup")) as link:
        await set_up(link.jetstream, max_bytes=100_000)
        await link.jetstream.publish("wulin.log.match.abc", bytes(5000))
        await set_up(link.jetstream)
        with pytest.raises(Refusal, match="already"):
            await set_up(link.jetstream, max_bytes=1000)
        log = await link.jetstream.stream_info("WULIN")
        assert (log.config.max_bytes, log.state.messages) == (100_000, 1)


def test_the_shipped_users_are_generated_from_the_table():
    shipped = (DEPLOY / "nats/users.conf").read_text()
    assert shipped == permissions.configuration(), "run `make nats-users`"
    assert set(permissions.users()) == set(USERS)


@pytest.mark.parametrize("service", sorted(SERVICES.names))
def test_the_table_has_every_request_that_a_services_code_names(service):
    """A refused request looks like a timeout, and only where permissions are on."""
    source = "".join(file.read_text() for file in (ROOT / "services" / service).rglob("*.py"))
    for method in filter(vars(Vault).get, set(re.findall(r"vault\.(\w+)\(", source))):
        source += " ".join(("", *getattr(Vault, method).__code__.co_names))
    for module in set(re.findall(r"from (wulin_schemas\.\w+)", source)):
        __import__(module)
    asks = permissions.SERVICES[service].asks
    for request in Request.__subclasses__():
        answerer = getattr(request, "service", service)
        if answerer in SERVICES.names - {service} and re.search(rf"\b{request.__name__}\b", source):
            assert f"{answerer}.>" in asks or f"{answerer}.{request.__name__}" in asks


@pytest.mark.parametrize("service", sorted(SERVICES.names))
def test_the_table_has_every_reaction_of_a_service(service):
    source = "".join(file.read_text() for file in (ROOT / "services" / service).rglob("*.py"))
    reactions = re.findall(r'\.react\(\s*"([^"]+)"', source)
    assert set(reactions) == set(permissions.SERVICES[service].reactions)
