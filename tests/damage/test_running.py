"""On a cluster nothing reads the files first. The services find the damage, and raise alarms."""

import asyncio
import shutil
from types import SimpleNamespace

import pytest
from prometheus_client import REGISTRY

from tests.audit.live import unless_unavailable, write
from tests.damage.damaging import DAMAGE, FIGHTER, LOG, PRIVATE, RECORDS, SEALS, contents, vault
from tests.harness import NatsServer, eventually
from wulin.commands import backup, setup, status
from wulin.local import starting
from wulin_eventlog.streams import set_up
from wulin_replay_store import scrub
from wulin_runtime.damage import HOW_TO_RECOVER, Damaged
from wulin_runtime.replicas import list_replicas
from wulin_runtime.status import take_status
from wulin_runtime.vault import Vault
from wulin_schemas.audit import GetScrubStatus
from wulin_schemas.inbox import ErasePlayer
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.vault import DestroyKey

pytestmark = pytest.mark.usefixtures("commands_reach_nats")


@pytest.fixture
def damage():
    return None


@pytest.fixture
def nats(data, damage):
    if damage:
        DAMAGE[damage](data)
    server = NatsServer(data / "nats")
    server.start()
    yield server
    server.kill()


@pytest.fixture
def environment(environment, data, monkeypatch):
    ours = {"vault", "replay-store"}
    monkeypatch.setattr(
        "wulin_runtime.status.list_replicas", lambda client, _: list_replicas(client, ours)
    )
    monkeypatch.setattr("wulin_runtime.replicas._SILENCE_S", 0.05)
    own = {"WULIN_SEAL_KEY_FILE": str(data / "seal.key"), "WULIN_VAULT_DIR": str(data / "vault")}
    return environment | own


async def problem(link, words):
    async def found():
        return [each for each in (await take_status(link)).problems if words in each]

    return (await eventually(found))[0]


async def scrubbed(link):
    async def finished():
        last = await unless_unavailable(link.bus.ask(GetScrubStatus()))
        return last and last.finished and last

    return await eventually(finished)


@pytest.mark.parametrize(
    ("damage", "alarm", "named"),
    [
        ("vault removed", "damaged_vault", "no key for 3 of the log's players"),
        ("vault cut", "damaged_vault", "keys.sqlite cannot be read"),
        ("key removed", None, "seal.key"),
        ("log zeroed early", "damaged_log", " 10 to "),
        ("log cut, no index", "damaged_log", "gone: records 37 to 38"),
        ("private cut", "damaged_content", f"the code of fighter {FIGHTER}"),
    ],
)
async def test_status_and_backup_name_it_and_a_metric_shows_it(
    link, start, data, tmp_path, alarm, named
):
    keys = contents(data / "vault")
    await start("vault")
    await start("replay-store", wait=False)
    assert HOW_TO_RECOVER in await problem(link, named)
    metric = ("wulin_alarm", {"alarm": alarm}) if alarm else ("wulin_seal_alarm",)
    assert REGISTRY.get_sample_value(*metric) == 1
    with pytest.raises(Damaged, match=named):
        await backup.command(tmp_path / "backup")
    assert not (tmp_path / "backup").exists()
    if alarm == "damaged_vault":
        assert contents(data / "vault") == keys


@pytest.mark.parametrize("damage", ["vault older"])
async def test_an_old_vault_takes_no_player_for_a_new_one_and_revives_nobody(link, start):
    await start("vault")
    for address in "late@example.com", "gone@example.com":
        with pytest.raises(Unavailable, match="does not match the log"):
            await Vault(link.bus).enrol(address)


@pytest.mark.parametrize("damage", ["log cut", "log cut, no index"])
async def test_no_service_writes_where_the_lost_records_were(link, start):
    service, end = await start("vault"), await link.log.end()
    with pytest.raises(Unavailable, match="has lost records"):
        await write(service)
    assert await link.log.end() == end


@pytest.mark.parametrize("stream", [LOG, SEALS, PRIVATE])
async def test_a_removed_stream_is_named_and_is_not_set_up_anew(link, stream):
    await link.jetstream.delete_stream(stream)
    for command in setup.command, status.command:
        with pytest.raises(Damaged, match=rf"no longer has the stream {stream}\."):
            await command()


async def test_the_vault_knows_when_all_of_nats_is_new(link, start, nats, data):
    await (await start("vault")).stop()
    nats.kill()
    shutil.rmtree(data / "nats")
    nats.start()
    await eventually(lambda: link.nats.stats["reconnects"])
    await set_up(link.jetstream)
    assert "now has none" in (await start("vault")).alarms.raised()["damaged_vault"]


async def test_the_vault_knows_when_its_file_is_removed_under_it(start, data, monkeypatch):
    monkeypatch.setattr("wulin_vault.volume.WATCH_S", 0.05)
    service = await start("vault")
    vault(data).unlink()
    assert "was removed" in (await eventually(service.alarms.raised))["damaged_vault"]


async def test_a_restart_of_nats_starts_a_scrub_unasked(link, start, nats, data):
    await start("vault")
    store = await start("replay-store")
    assert ((await scrubbed(link)).records, store.alarms.raised()) == (RECORDS, {})
    nats.kill()
    DAMAGE["private cut"](data)
    nats.start()
    assert FIGHTER in (await eventually(store.alarms.raised))["damaged_content"]


async def test_an_erasure_is_no_damage_unless_the_key_stays(link, start, tmp_path, monkeypatch):
    keys, store = await start("vault"), await start("replay-store")
    ingress = await start("mail-ingress")
    player = (await Vault(link.bus).find("stays@example.com")).player
    await keys.stop()
    with pytest.raises(Unavailable, match="The erasure is in the log"):
        await link.bus.ask(ErasePlayer(player=player))
    await ingress.stop()
    keys = await start("vault")
    await scrubbed(link)
    await backup.command(tmp_path / "backup")
    assert store.alarms.raised() == keys.alarms.raised() == {}

    monkeypatch.setattr(scrub, "ERASURE_PATIENCE_S", 0)
    assert player in await problem(link, "holds the keys of erased players")
    await link.bus.ask(DestroyKey(player=player))

    async def is_over():
        return await scrubbed(link) and not store.alarms.raised()

    await eventually(is_over)


async def test_a_long_scrub_rests_nineteen_times_as_long_as_it_works(monkeypatch):
    clock, rests = [0], []

    async def sleep(seconds):
        rests.append(seconds)
        clock[0] += seconds

    monkeypatch.setattr(scrub, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(scrub, "asyncio", SimpleNamespace(sleep=sleep))
    pace = scrub.Pace()
    for _ in range(43):
        clock[0] += 0.01
        await pace.pause()
    assert rests == pytest.approx([0.19] * 3)


async def test_a_start_that_waits_says_why_and_ends_on_damage(link, start, monkeypatch, capsys):
    async def wire(service):
        async def catching_up():
            raise Unavailable("catching_up", "It has folded 36 of 38 records.")

        service.ready_when(catching_up)

    monkeypatch.setattr(starting, "SAY_EVERY_S", 0)
    monkeypatch.setattr(starting, "list_replicas", lambda c, _: list_replicas(c, {"replay-store"}))
    service = await start("replay-store", wire, wait=False)
    child = SimpleNamespace(name="replay-store", deaths=0)
    waiting = asyncio.create_task(starting.wait_until_ready([child], link))
    await eventually(lambda: "replay-store: It has folded 36" in capsys.readouterr().err)
    service.alarms.set("damaged_log", "Records 37 to 38 are gone.")
    with pytest.raises(Refusal, match=r"cannot start\. Records 37 to 38 are gone"):
        await waiting
