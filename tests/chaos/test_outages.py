"""Failures that the random run leaves out. A file-size limit stands in for a full disk."""

import asyncio
import resource
import subprocess

import httpx
import pytest

from tests.chaos.fleet import full_disk
from tests.harness import WULIN, clean_environment, eventually, free_port
from tests.limits.owners import Owner, verdict
from wulin_eventlog.streams import LOG_STREAM, set_up
from wulin_runtime.link import connect

needs_prlimit = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux has it")


@pytest.fixture
async def http(environment):
    async with httpx.AsyncClient(base_url=f"{environment['WULIN_URL']}/api/v1", timeout=90) as http:
        yield http


@pytest.fixture
def serve(environment, tmp_path):
    """A service in a process of its own. `until_it_says` waits on its /readyz."""
    processes = []

    def serve(name):
        port = free_port()
        own = {"WULIN_DATA_DIR": str(tmp_path / name), "WULIN_HEALTH_PORT": str(port)}
        variables = clean_environment() | environment | own
        process = subprocess.Popen([*WULIN, "serve", name], env=variables, stderr=subprocess.PIPE)

        async def says(words):
            assert process.poll() is None, process.stderr.read()
            try:
                async with httpx.AsyncClient(timeout=30) as probe:
                    return (await probe.get(f"http://127.0.0.1:{port}/readyz")).text.startswith(
                        words
                    )
            except httpx.TransportError:
                return False

        process.until_it_says = lambda words: eventually(lambda: says(words), 120)
        processes.append(process)
        return process

    yield serve
    for process in processes:
        process.kill()
        process.communicate()


async def accepted(send):
    async def attempt():
        response = await send()
        return response if verdict(response)[0] != 503 else None

    return (await eventually(attempt, 120)).raise_for_status().json()


async def matches_of(me):
    page = await accepted(lambda: me.http.get("/matches", params={"fighter": me.id}))
    return {match["id"] for match in page["matches"]}


@needs_prlimit
async def test_nats_with_a_full_disk_acknowledges_nothing_that_it_loses(start, nats, http):
    for name in ("arena-sim", "replay-store", "gateway"):
        await start(name)
    me = await Owner.at(http)
    told = {(await me.challenge()).json()["id"]}
    with full_disk(nats.process.pid):
        assert verdict(await me.challenge(**{"Idempotency-Key": "refused"}))[0] == 503
    nats.kill()
    nats.start()
    told.add((await accepted(lambda: me.challenge(**{"Idempotency-Key": "refused"})))["id"])
    assert await matches_of(me) == told
    for match in told:
        assert (await http.get(f"/matches/{match}?wait=60")).json()["status"] == "played"


async def test_a_log_at_its_size_limit_still_reads_and_goes_on_once_enlarged(start, link, http):
    for name in ("arena-sim", "replay-store", "gateway"):
        await start(name)
    me = await Owner.at(http)
    await http.get(f"/matches/{(await me.challenge()).json()['id']}?wait=60")
    used_bytes = (await link.jetstream.stream_info(LOG_STREAM)).state.bytes
    await set_up(link.jetstream, max_bytes=used_bytes + 1)
    assert verdict(await me.challenge())[0] == 503
    assert len(await matches_of(me)) == 1
    await set_up(link.jetstream, max_bytes=100 * used_bytes)
    assert (await me.challenge()).is_success


@needs_prlimit
async def test_a_projection_with_a_full_disk_turns_unready_and_recovers(start, serve, link, http):
    store = serve("replay-store")
    for name in ("arena-sim", "gateway"):
        await start(name)
    await store.until_it_says("ready")
    with full_disk(store.pid):
        me = await Owner.at(http)
        assert verdict(await http.get(f"/fighters/{me.id}")) == (503, "projection_stopped")
        await store.until_it_says("The ")
    await store.until_it_says("ready")
    assert (await accepted(lambda: http.get(f"/fighters/{me.id}")))["version"] == 1


@needs_prlimit
async def test_a_vault_with_a_full_disk_takes_no_new_player_and_recovers(start, serve, link, http):
    vault = serve("vault")
    for name in ("arena-sim", "npc-agent", "mail-ingress", "gateway"):
        await start(name)
    await vault.until_it_says("ready")
    me, letter = await Owner.at(http), {"to": "jack", "text": "A room, please."}
    with full_disk(vault.pid):
        assert verdict(await me.call("POST", "/letters", letter))[0] == 503
    assert (await accepted(lambda: me.call("POST", "/letters", letter)))["number"] == 1


async def test_a_service_waits_for_nats_and_then_for_the_log(nats, serve, environment):
    nats.kill()
    service = serve("arena-sim")
    await service.until_it_says("arena-sim waits for NATS")
    nats.start()
    await service.until_it_says("arena-sim is starting")
    async with connect(environment) as link:
        await set_up(link.jetstream)
    await service.until_it_says("ready")


async def test_while_nats_is_away_callers_get_503_and_the_starter_is_served(start, nats, http):
    for name in ("arena-sim", "gateway"):
        await start(name)
    me = await Owner.at(http)
    nats.kill()
    *answers, starter = await asyncio.gather(
        *(me.challenge() for _ in range(30)), http.get("/starter.js")
    )
    assert {verdict(answer)[0] for answer in answers} == {503}
    assert starter.is_success
    nats.start()


@pytest.mark.parametrize("damaged_share", [0.1, 0.5, 0.9])
async def test_damage_anywhere_in_a_sqlite_file_changes_no_answer(
    start, http, tmp_path, damaged_share
):
    for name in ("arena-sim", "gateway"):
        await start(name)
    store = await start("replay-store", data_dir=tmp_path / "store")
    me = await Owner.at(http)
    await http.get(f"/matches/{(await me.challenge()).json()['id']}?wait=60")
    paths = ("/leaderboard", "/matches", f"/fighters/{me.id}")
    before = [await accepted(lambda path=path: http.get(path)) for path in paths]
    await store.stop()
    for file in (tmp_path / "store").glob("*.sqlite"):
        with file.open("r+b") as opened:
            opened.seek(int(file.stat().st_size * damaged_share))
            opened.write(b"\xaa" * 8192)
    await start("replay-store", data_dir=tmp_path / "store")
    assert [await accepted(lambda path=path: http.get(path)) for path in paths] == before
