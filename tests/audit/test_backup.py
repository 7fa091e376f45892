"""A system is backed up, lost, and restored to another NATS with another vault."""

import json
import stat
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from tests.audit import forging, live
from tests.audit.live import alarm, write
from tests.harness import NatsServer, Up, free_port, wulin
from wulin.commands import backup, restore
from wulin_audit.backup.restoring import Restore
from wulin_audit.exporting import close_export
from wulin_audit.verification import verify
from wulin_eventlog.streams import LOG_STREAM, set_up
from wulin_runtime.link import connect
from wulin_runtime.vault import Erased, Vault
from wulin_schemas.fighter import RegisterFighter, SubmitCode
from wulin_schemas.inbox import ErasePlayer, Letter, PlayerErased, PostLetter
from wulin_schemas.match import MatchPlayed
from wulin_schemas.problems import Refusal
from wulin_schemas.views import GetLeaderboard

SERVICES = ("replay-store", "arena-sim", "diagnostics", "npc-agent", "mail-ingress", "mail-egress")
BOARD = GetLeaderboard(offset=0, limit=100)
CODE = "function onIdle(me) { me.move('toward_enemy'); }"


@pytest.fixture
async def new_system(tmp_path, start, environment, monkeypatch):
    """An empty cluster with only its vault running, and the two commands."""
    nats, file, secrets = NatsServer(tmp_path / "nats-2"), tmp_path / "backup", tmp_path / "secrets"
    own = {
        "nats_url": nats.url,
        "vault_dir": tmp_path / "vault-2",
        "outbox": tmp_path / "outbox-2",
        "seal_key_file": secrets / "seal.key",
        "smtp_port": free_port(),
    }
    monkeypatch.setattr("wulin_runtime.bus._RESTART_PATIENCE_S", 0.2)

    async def save():
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        await backup.command(file)

    async def load(**flags):
        monkeypatch.setenv("WULIN_NATS_URL", nats.url)
        await restore.command(file, secrets=secrets, **flags)

    async def start_there(name, **settings):
        service = await start(name, **own | settings)
        stack.push_async_callback(service.stop)
        return service

    async with AsyncExitStack() as stack:
        nats.start()
        stack.callback(nats.kill)
        link = await stack.enter_async_context(connect({"WULIN_NATS_URL": nats.url}))
        await set_up(link.jetstream)
        await start("vault")
        await start_there("vault")
        yield SimpleNamespace(link=link, file=file, save=save, load=load, start=start_there)


async def post(link, address, text="Good evening, I am Zhao Ling'er."):
    letter = PostLetter(
        address=address, character="jack", letter=Letter(text=text), idempotency_key=text
    )
    player = (await link.bus.ask(letter)).player
    await live.settled(link)
    return player


async def refusal(attempt):
    with pytest.raises(Refusal) as refused:
        await attempt
    return refused.value.code


async def test_everything_comes_back_and_nothing_is_done_again(link, start, new_system, tmp_path):
    for name in SERVICES:
        # The round below is one of the first release, which stored every match's diagnosis.
        await start(name, diagnose_ladder=True)
    await link.bus.ask(
        RegisterFighter(fighter="li", name="Li", sect="badao", agent=None, token_hash="0")
    )
    await link.bus.ask(SubmitCode(fighter="li", code=CODE))
    await live.rated_round(link)
    player = await post(link, "linger@example.com")
    await new_system.save()
    assert stat.S_IMODE(new_system.file.stat().st_mode) == 0o600

    export = await live.export(link)
    for private in b"linger", b"Zhao", b"onIdle", b"token-for-tests", b"server-secret":
        assert private not in export

    await new_system.load(latest=True)
    there = new_system.link
    for name in SERVICES:
        await new_system.start(name)
    await live.settled(there)
    assert await live.records(there) == await live.records(link)
    assert await live.export(there, with_code=True) == await live.export(link, with_code=True)
    assert await there.bus.ask(BOARD) == await link.bus.ask(BOARD)
    assert len(await live.events_of(there, MatchPlayed)) > 1
    assert list((tmp_path / "outbox-2/new").iterdir()) == []

    assert await post(there, "linger@example.com", "Any news?") == player
    assert len(list((tmp_path / "outbox-2/new").iterdir())) == 1
    assert verify([await live.export(there)], await live.public_key(link)).verdict == "whole"


async def test_an_older_backup_says_what_it_loses_and_revives_nobody(
    link, start, new_system, tmp_path, capsys
):
    for name in ("npc-agent", "mail-ingress", "mail-egress"):
        await start(name)
    sealer = await start("replay-store", data_dir=tmp_path / "kept-volume")
    gone, stays = await post(link, "gone@example.com"), await post(link, "stays@example.com")
    await new_system.save()
    saved, key = (await close_export(link)).seal.checkpoint, await live.public_key(link)
    size = await link.log.end()
    await post(link, "stays@example.com", "This letter will be lost.")
    await link.bus.ask(ErasePlayer(player=gone))
    await live.settled(link)
    latest = (await close_export(link)).seal.checkpoint
    assert verify([await live.export(link)], key).verdict == "whole"
    await sealer.stop()
    since = {"checkpoint": tmp_path / "checkpoint", "erasures": tmp_path / "erasures"}
    since["checkpoint"].write_text(latest)
    since["erasures"].write_text(f"\ufeff{gone.upper()} \r\n\r\n")

    there = new_system.link
    assert await refusal(new_system.load()) == "what_came_since"
    assert await refusal(new_system.load(checkpoint=since["checkpoint"])) == "what_came_since"
    assert await refusal(new_system.load(**since)) == "would_lose"
    said = capsys.readouterr().out
    assert f"LOSE records {size + 1} to {await link.log.end()}" in said
    assert "players: 2." in said and "stay out: 1." in said
    assert await there.log.end() == 0
    await new_system.load(**since, accept_loss=True)

    with pytest.raises(Erased):
        await Vault(there.bus).identify(gone)
    assert (await Vault(there.bus).identify(stays)).address == "stays@example.com"
    assert len(await live.events_of(there, PlayerErased)) == 1
    await new_system.start("replay-store", data_dir=tmp_path / "kept-volume")
    export = await live.export(there)
    report = verify([export], key, since=saved)
    [handover] = report.handovers
    assert (report.verdict, handover.size, handover.lost) == (
        "whole",
        size,
        await link.log.end() - size,
    )
    assert report.checkpoint.split()[0] != latest.split()[0]
    assert verify([export], key, since=latest).broken.code == "history_abandoned"


async def test_an_interrupted_restore_raises_the_alarm_and_can_be_finished(
    link, start, new_system, monkeypatch
):
    await start("replay-store")
    await write(link, 10)
    await new_system.save()
    messages = Restore._messages
    with monkeypatch.context() as interruption:
        interruption.setattr(Restore, "_messages", lambda self: iter(list(messages(self))[:4]))
        await new_system.load(latest=True)
    early = await new_system.start("replay-store")
    assert await alarm(new_system.link) == "history_shortened"
    assert await refusal(new_system.load(latest=True)) == "services_running"
    await early.stop()
    await new_system.load(latest=True)
    assert await live.records(new_system.link) == await live.records(link)
    assert await refusal(new_system.load(latest=True)) == "not_empty"


async def test_a_gap_in_the_sequences_is_no_gap_in_the_positions_and_is_kept(
    link, start, new_system
):
    config = (await link.jetstream.stream_info(LOG_STREAM)).config
    await link.jetstream.delete_stream(LOG_STREAM)
    await link.jetstream.add_stream(config.evolve(deny_delete=False))
    await write(link, 6)
    await link.jetstream.delete_msg(LOG_STREAM, 2)
    await start("replay-store")
    first = json.loads((await live.export(link, after=3)).splitlines()[0])
    assert (first["position"], first["record"]["id"]) == (4, (await link.log.at(5)).envelope.id)
    await new_system.save()
    await new_system.load(latest=True)
    assert await live.records(new_system.link) == await live.records(link)
    assert (await new_system.link.jetstream.stream_info(LOG_STREAM)).config.deny_delete


async def test_nothing_is_written_from_a_damaged_backup_or_into_a_used_system(
    link, start, new_system, tmp_path
):
    await start("replay-store")
    await write(link, 10)
    await new_system.save()
    whole = new_system.file.read_bytes()
    middle = whole.index(b"log.jsonl") + 100
    for damaged in b"", whole[:-1], whole[:middle] + b"junk" + whole[middle + 4 :]:
        new_system.file.write_bytes(damaged)
        assert await refusal(new_system.load(latest=True)) == "bad_backup"
    new_system.file.write_bytes(whole)
    (tmp_path / "foreign").write_text(forging.signed(forging.checkpoint([]).text))
    assert (
        await refusal(new_system.load(latest=True, checkpoint=tmp_path / "foreign"))
        == "foreign_checkpoint"
    )
    await write(new_system.link)
    assert await refusal(new_system.load(latest=True)) == "not_empty"
    assert (await new_system.link.log.end(), (tmp_path / "secrets").exists()) == (1, False)


def test_the_commands_on_data_folders(tmp_path):
    def run(*arguments):
        done = wulin(*arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    with Up(tmp_path / "old", "--no-ladder", only=["replay-store", "arena-sim", "vault"]):
        key = run("audit", "key", "--data", "old")
        run("audit", "rotate", "--data", "old")
        (tmp_path / "checkpoint").write_text(run("audit", "checkpoint", "--data", "old"))
        (tmp_path / "erasures").write_text(run("audit", "erasures", "--data", "old"))
    run("backup", "backup", "--data", "old")
    run(
        "restore", "backup", "--data", "new", "--checkpoint", "checkpoint", "--erasures", "erasures"
    )
    run("audit", "export", "export", "--data", "new")
    assert "rotated after record" in run("audit", "verify", "export", "--key", key)
    for secret in "seal.key", "server.secret", "operator.token", "auditor.token":
        assert (tmp_path / "new" / secret).read_text() == (tmp_path / "old" / secret).read_text()
