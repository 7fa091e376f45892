import asyncio
from datetime import UTC, datetime

import msgspec
import pytest
from prometheus_client import REGISTRY

from tests.audit import forging, live, rfc9162
from tests.audit.live import alarm, write
from tests.foundation import purse
from tests.harness import eventually, read_folder
from wulin_audit import merkle
from wulin_audit.exporting import close_export
from wulin_audit.seals import Tip, next_seal
from wulin_audit.verification import verify
from wulin_eventlog.causes import Cause
from wulin_eventlog.streams import LOG_STREAM, SEALS_STREAM, SEALS_SUBJECT, set_up
from wulin_runtime.rebuilding import rebuild_all
from wulin_schemas.audit import CloseExport, GetSealStatus, ProveInclusion
from wulin_schemas.envelope import Kind
from wulin_schemas.problems import Refusal


@pytest.fixture(autouse=True)
def quick_seals(monkeypatch):
    monkeypatch.setattr("wulin_replay_store.sealer.SEAL_EVERY_S", 0.05)


async def verified(link, export=None, **options):
    return verify(
        [export or await live.export(link)],
        await live.public_key(link),
        check_rules=False,
        **options,
    )


async def replace_log(link, raws, also=()):
    """What an admin of NATS can do, whatever the stream's settings deny."""
    for stream in (LOG_STREAM, *also):
        await link.jetstream.delete_stream(stream)
    await set_up(link.jetstream)
    for raw in raws:
        await link.jetstream.publish(purse.PURSE.subject("mine"), raw)


async def test_it_seals_the_stored_bytes_by_itself_and_nothing_while_idle(link, start):
    await start("replay-store")
    await write(link, 5)
    last = await live.sealed(link, 5)
    assert last.checkpoint.root == rfc9162.mth(tuple(r.raw for r in await live.records(link)))
    before = await live.seals(link)
    for _ in range(3):
        await close_export(link)
    assert await live.seals(link) == before


async def test_an_empty_log_has_an_export_too(link, start):
    await start("replay-store")
    report = await verified(link)
    assert (report.verdict, report.checked.records) == ("whole", 0)


async def test_racing_replicas_never_fork(link, start):
    for _ in range(3):
        await start("replay-store")
    for _ in range(8):
        await asyncio.gather(write(link, 3), *(close_export(link) for _ in range(4)))
    await live.sealed(link, 24)
    raws = tuple(record.raw for record in await live.records(link))
    checkpoints = [opened.checkpoint for opened in await live.seals(link)]
    assert [c.size for c in checkpoints] == sorted({c.size for c in checkpoints})
    assert all(c.root == rfc9162.mth(raws[: c.size]) for c in checkpoints)
    assert (await verified(link)).verdict == "whole"


async def test_a_restart_hashes_only_what_is_new(link, start, nats, tmp_path, monkeypatch):
    first = await start("replay-store", data_dir=tmp_path / "own")
    await write(link, 40)
    await live.sealed(link, 40)
    await first.stop()
    for _ in range(2):
        nats.kill()
        nats.start()
        await eventually(lambda: live.unless_unavailable(link.log.end()))
        await set_up(link.jetstream)
    await write(link, 2)
    hashed, leaf_hash = [], merkle.leaf_hash
    monkeypatch.setattr(merkle, "leaf_hash", lambda raw: hashed.append(raw) or leaf_hash(raw))
    await start("replay-store", data_dir=tmp_path / "own")
    await live.sealed(link, 42)
    assert len(hashed) == 2


async def test_a_rebuild_changes_no_seal(link, start):
    await start("replay-store")
    await write(link, 20)
    before = await live.export(link)
    assert "tree" in [p.projection async for p in rebuild_all(link.nats) if p.done]
    assert await live.export(link) == before


async def test_events_from_a_later_release_are_sealed_and_exported_all_the_same(link, start):
    await start("replay-store")
    await link.log.append(
        Kind("match", purse.CoinsMoved, writer="later"),
        "m",
        [purse.CoinsMoved(1)],
        after=0,
        cause=Cause.fresh(),
    )
    report = verify([await live.export(link)], await live.public_key(link))
    assert (report.verdict, report.checked.records, report.checked.standings) == (
        "unconfirmed",
        1,
        0,
    )


@pytest.mark.parametrize("restart", [False, True], ids=["running", "fresh replica"])
@pytest.mark.parametrize(
    ("code", "rewrite"),
    [
        ("history_rewritten", lambda raws: [raws[1], raws[0], *raws[2:], raws[0]]),
        ("history_shortened", lambda raws: raws[:3]),
    ],
)
async def test_a_rewritten_log_raises_the_alarm_and_gets_no_seal(
    link, start, code, rewrite, restart
):
    service = await start("replay-store")
    await write(link, 6)
    await live.sealed(link, 6)
    before = await live.seals(link)
    if restart:
        await service.stop()
    await replace_log(link, rewrite([record.raw for record in await live.records(link)]))
    if restart:
        await start("replay-store")

    async def sounds():
        return await alarm(link) == code

    await eventually(sounds)
    for request in CloseExport(), ProveInclusion(position=1):
        with pytest.raises(Refusal) as refused:
            await link.bus.ask(request)
        assert refused.value.problem.status == 409
    assert REGISTRY.get_sample_value("wulin_seal_alarm") == 1
    assert await live.seals(link) == before


async def test_a_record_deleted_in_place_raises_the_alarm(link, start):
    config = (await link.jetstream.stream_info(LOG_STREAM)).config
    await link.jetstream.delete_stream(LOG_STREAM)
    await link.jetstream.add_stream(config.evolve(deny_delete=False))
    await start("replay-store")
    await write(link, 6)
    await live.sealed(link, 6)
    await link.jetstream.delete_msg(LOG_STREAM, 3)
    assert await alarm(link) == "history_shortened"


async def test_wiping_the_seals_too_does_not_get_a_second_history_signed(link, start, tmp_path):
    service = await start("replay-store", data_dir=tmp_path / "own")
    await write(link, 4)
    await live.sealed(link, 4)
    await service.stop()
    raws = [record.raw for record in await live.records(link)]
    await replace_log(link, raws[::-1], also=[SEALS_STREAM])
    for file in (tmp_path / "own").glob("*.sqlite*"):
        file.unlink()
    await start("replay-store", data_dir=tmp_path / "own")
    assert await alarm(link) == "history_rewritten"
    assert await live.seals(link) == []


async def test_a_forged_seal_raises_the_alarm(link, start):
    await start("replay-store")
    await live.sealed(link, 0)
    await link.jetstream.publish(SEALS_SUBJECT, b"{}")
    assert await alarm(link) == "seals_replaced"


async def test_seals_by_a_strangers_key_are_not_taken_for_ours(link, start):
    theirs = next_seal(None, Tip(0, 0, merkle.EMPTY_ROOT), [forging.PRIVATE], datetime.now(UTC))
    await link.jetstream.publish(SEALS_SUBJECT, msgspec.json.encode(theirs))
    await start("replay-store")
    with pytest.raises(Refusal, match="the key file does not hold that key"):
        await link.bus.ask(GetSealStatus())


async def test_an_old_seal_put_back_on_top_is_overtaken(link, start, key_file):
    await start("replay-store")
    await write(link)
    old = await live.sealed(link, 1)
    key_file.rotate()
    await write(link)
    await live.sealed(link, 2)
    await link.jetstream.publish(SEALS_SUBJECT, msgspec.json.encode(old.seal))
    await write(link)
    report = await verified(link)
    assert (report.verdict, len(report.handovers)) == ("whole", 1)


async def test_the_first_key_verifies_after_rotations_and_the_old_secrets_can_go(
    link, start, key_file
):
    await start("replay-store")
    key = await live.public_key(link)
    parts, size = [], 0
    for writes_after in (0, 3, 2):
        await write(link, 2)
        parts.append(await live.export(link, after=size))
        size = await link.log.end()
        key_file.rotate()
        await close_export(link)
        key_file.path.write_text(key_file.secrets[-1])
        del key_file.secrets[:-1]
        await write(link, writes_after)
    parts.append(await live.export(link, after=size))
    assert await live.public_key(link) == key
    for export in await live.export(link), b"".join(parts):
        report = await verified(link, export)
        assert (report.verdict, [h.size for h in report.handovers]) == ("whole", [2, 4, 9])


async def test_a_replica_without_the_key_signs_nothing_and_recovers(link, start, key_file):
    await start("replay-store")
    await live.sealed(link, 0)
    key_file.path.write_text("x" * 32)
    await write(link)
    assert await alarm(link) == "no_seal_key"
    assert (await live.status(link)).unsealed == 1
    key_file.path.write_text(f"\ufeff{key_file.secrets[0]}\r\n\r\n")
    await live.sealed(link, 1)


async def test_the_private_key_is_nowhere_in_nats(link, start, key_file, nats):
    await start("replay-store")
    await write(link)
    await live.sealed(link, 1)
    stored = b"".join(read_folder(nats.store).values())
    assert b"wulin/" in stored
    assert key_file.secrets[0].encode() not in stored
