"""A running server and its witnesses, and an operator who rewrites the history."""

import asyncio
import json
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from types import SimpleNamespace

import httpx
import pytest

from tests.audit import forging, live
from tests.audit.live import write
from tests.audit.witnessing import (
    as_sigsum_log,
    cosigned,
    cosigner,
    note_of,
    our_witness,
    policy_text,
    sigsum_witness,
)
from tests.harness import NatsServer, eventually, free_port, wulin
from wulin.witness.folder import open_witness
from wulin.witness.following import cosign_latest
from wulin_audit.merkle import EMPTY_ROOT
from wulin_audit.notes import PrivateKey, sign
from wulin_audit.seal_stream import SealStream
from wulin_audit.statements import Checkpoint
from wulin_audit.verification import verify
from wulin_audit.witnessing.policy import Policy
from wulin_client.server import Client
from wulin_eventlog.streams import set_up
from wulin_replay_store.cosigning import Cosigning
from wulin_runtime.alarms import Alarms
from wulin_runtime.link import connect
from wulin_schemas.audit import AddCosignature, ListWitnesses, Seal
from wulin_schemas.problems import Refusal


@pytest.fixture
def policy_file(tmp_path):
    (tmp_path / "policy").write_text("quorum none")
    return tmp_path / "policy"


@pytest.fixture
def environment(environment, policy_file):
    witnesses = {"WULIN_WITNESS_POLICY_FILE": str(policy_file), "WULIN_WITNESS_EVERY_S": "1"}
    return environment | witnesses


def name_witnesses(policy_file, **witnesses):
    """All of them are the quorum."""
    named = [f"witness {n} {w.key} {getattr(w, 'url', '')}\n" for n, w in witnesses.items()]
    text = f"{''.join(named)}group every all {' '.join(witnesses)}\nquorum every\n"
    policy_file.with_suffix(".draft").write_text(text)
    policy_file.with_suffix(".draft").replace(policy_file)
    return Policy.parse(text)


async def cosigned_sizes(link, *sizes):
    async def reached():
        listed = await link.bus.ask(ListWitnesses())
        return tuple(witness.size for witness in listed.witnesses) == sizes

    await eventually(reached)


async def audit(link, policy):
    export, key = await live.export(link), await live.public_key(link)
    report = verify([export], key, check_rules=False, policy=policy)
    return report.verdict, report.witnessed.records, [w.records for w in report.witnessed.witnesses]


async def test_two_kinds_of_witness_cosign_and_one_that_is_down_stops_nothing(
    start, link, tmp_path, policy_file, key_file
):
    private = PrivateKey(key_file.secrets[0])
    key, port = as_sigsum_log(private), free_port()
    empty = sign(Checkpoint(key.name, 0, EMPTY_ROOT).text, (key.name, private))
    first = Seal(key=str(key), checkpoint=empty, sequence=0, time=datetime.now(UTC))
    await SealStream(link.log).append(first, after=0)
    stores = [await start("replay-store") for _ in range(2)]
    await write(link, 5)
    async with sigsum_witness(tmp_path / "sigsum", key) as theirs:
        async with our_witness(tmp_path / "ours", key, port) as ours:
            policy = name_witnesses(policy_file, theirs=theirs, ours=ours)
            await cosigned_sizes(link, 5, 5)
            await write(link, 2)
            await live.sealed(link, 7)
            assert await audit(link, policy) == ("whole", 7, [7, 7])
        await write(link, 4)
        await cosigned_sizes(link, 11, 7)
        assert await audit(link, policy) == ("unconfirmed", 7, [11, 7])
        assert [store.alarms.raised() for store in stores] == [{}, {}]
        async with our_witness(tmp_path / "ours", key, port):
            await cosigned_sizes(link, 11, 11)
    assert await audit(link, policy) == ("whole", 11, [11, 11])

    policy_file.write_text("witness theirs")
    await eventually(lambda: "Line 1" in stores[0].alarms.raised().get("witness_policy", ""))
    await write(link)
    await live.sealed(link, 12)


async def test_a_witness_that_fetches_follows_a_rotation_and_hands_in_its_signature(
    start, link, tmp_path, policy_file, key_file, environment
):
    await start("replay-store")
    await start("gateway")
    await write(link, 3)
    await live.sealed(link, 3)
    key, url = await live.public_key(link), environment["WULIN_URL"]
    flags = ["--key", key, "--server", url, "--name", "ann.example", "--once"]
    first = await asyncio.to_thread(wulin, "audit", "witness", tmp_path / "ann", *flags)
    assert (first.returncode, "did not take the signature" in first.stdout) == (0, True)
    policy_file.write_text(f"{first.stdout.splitlines()[1]}\nquorum ann.example")

    key_file.rotate()
    await write(link, 3)
    await eventually(lambda: _rotated(link))
    await live.sealed(link, 6)
    with open_witness(tmp_path / "ann", None, [key]) as ann:
        async with Client(url) as client:
            assert "server has the signature" in await cosign_latest(ann, client, key)
        assert (ann.first_key, len(ann.handovers)) == (str(key), 1)
    assert await audit(link, Policy.parse(policy_file.read_text())) == ("whole", 6, [6])

    name_witnesses(policy_file, bo=cosigner("bo"))
    with pytest.raises(Refusal, match="of another log, wulin/tests"):
        await link.bus.ask(AddCosignature(checkpoint=cosigned(note_of([b"1"]), "bo")))
    async with httpx.AsyncClient(timeout=90) as http:
        listed = (await http.get(f"{url}/api/v1/audit/witnesses")).json()["witnesses"]
    assert [(witness["name"], witness["size"]) for witness in listed] == [("bo", 0)]


async def test_a_receipt_opens_the_tree_once_for_any_number_of_witnesses(link, policy_file):
    raws, opened = [b"1", b"2", b"3"], []

    @asynccontextmanager
    async def tree():
        opened.append(True)
        yield SimpleNamespace(has=lambda checkpoint: checkpoint == forging.checkpoint(raws))

    sealer = SimpleNamespace(tree=tree, last=SimpleNamespace(keys=[forging.KEY]))
    service = SimpleNamespace(jetstream=link.jetstream, alarms=Alarms())
    cosigning = Cosigning(service, sealer, policy_file)
    policy_file.write_text(policy_text(*"abcd"))
    for name in "abcd":
        await cosigning.add(AddCosignature(checkpoint=cosigned(note_of(raws), name)))
    opened.clear()
    assert await cosigning.covering(3, note_of(raws)) == [cosigned(note_of(raws), *"abcd")]
    assert len(opened) == 1
    raws[0] = b"rewritten"
    assert await cosigning.covering(3, note_of(raws)) == []


async def _rotated(link):
    return (await live.status(link)).handovers


async def test_a_history_that_is_rewritten_with_the_operators_key_is_caught(
    start, link, tmp_path, policy_file, environment
):
    honest = await start("replay-store")
    await write(link, 5)
    key, other_nats = await live.public_key(link), NatsServer(tmp_path / "other")
    async with our_witness(tmp_path / "witness", key) as witness:
        policy = name_witnesses(policy_file, only=witness)
        await cosigned_sizes(link, 5)
        await honest.stop()
        other_nats.start()
        try:
            async with connect(environment | {"WULIN_NATS_URL": other_nats.url}) as second:
                await set_up(second.jetstream)
                await write(second, 3, coins=2)
                port = free_port()
                store = await start("replay-store", nats_url=other_nats.url)
                gateway = await start("gateway", nats_url=other_nats.url, http_port=port)
                assert await live.public_key(second) == key
                await eventually(lambda: "has fewer" in store.alarms.raised().get("witness", ""))
                async with Client(f"http://127.0.0.1:{port}") as client:
                    with pytest.raises(Refusal, match="shows 3 records, and had sealed 5"):
                        await cosign_latest(witness, client, key)
                await write(second, 6, coins=2)
                await eventually(lambda: "not extend" in store.alarms.raised().get("witness", ""))
                assert await audit(second, policy) == ("unconfirmed", 0, [0])
                export = await live.export(second)
                await gateway.stop()
                await store.stop()
        finally:
            other_nats.kill()

    assert verify([export], key, check_rules=False).verdict == "whole"
    (evidence,) = tmp_path.glob("witness/evidence/fork-*")
    checked = await asyncio.to_thread(wulin, "audit", "evidence", evidence, "--key", key)
    assert (checked.returncode, "differ within the first 5 records" in checked.stdout) == (0, True)
    since = json.loads(evidence.read_text())["checkpoint"]
    assert verify([export], key, check_rules=False, since=since).broken.code == "history_rewritten"
