"""`wulin audit verify` and `wulin log`, on the recorded history."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from codecs import BOM_UTF8
from pathlib import Path

import pytest

from tests.audit import forging, recorded
from tests.foundation import purse
from tests.harness import ROOT, WULIN, clean_environment, eventually, wulin
from wulin.files import MAX_KEPT_BYTES
from wulin.history import explore, parked
from wulin.history.checkpoints import read_checkpoint
from wulin_eventlog.entities import Entities
from wulin_schemas.problems import Refusal

HISTORY = recorded.first()
KEY = HISTORY.folder / "key.txt"


def test_the_auditors_guide_works_as_written(tmp_path):
    shutil.copy(HISTORY.file, tmp_path / "export.jsonl")
    shutil.copy(KEY, tmp_path / "key.txt")
    guide = (ROOT / "docs/audit.md").read_text()
    commands = re.findall(r"^wulin audit verify .*", guide, re.MULTILINE)
    assert len(commands) >= 3
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", "\n".join(commands)],
        cwd=tmp_path,
        env=clean_environment() | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "it extends the checkpoint that you kept" in done.stdout
    assert f"{len(HISTORY.digests())} matches run again" in done.stdout


def test_each_verdict_has_its_exit_status_and_names_the_place(tmp_path):
    def verify(export, key, *flags):
        (tmp_path / "export").write_bytes(export)
        done = wulin("audit", "verify", tmp_path / "export", "--key", key, *flags)
        return done.returncode, done.stdout

    status, words = verify(HISTORY.export.replace(b"Rude.", b"Kind."), KEY)
    assert (
        status,
        f"Record {HISTORY.find('FighterBanned')[0].sequence} has been changed" in words,
    ) == (1, True)

    escaping = forging.edited(
        HISTORY.raws, HISTORY.find("FighterBanned")[0], lambda e: e.update(entity="\x1b[2J")
    )
    status, words = verify(forging.resealed(escaping), forging.KEY)
    assert (status, "FORGED" in words, "\x1b" in words) == (1, True, False)

    status, report = verify(forging.resealed(HISTORY.raws), forging.KEY, "--rerun", "--json")
    assert (status, json.loads(report)["verdict"]) == (3, "unconfirmed")


def test_a_kept_checkpoint_is_read_however_it_was_saved(tmp_path):
    last_line = HISTORY.export.splitlines()[-1]
    note = json.loads(last_line)["checkpoint"]
    for saved in (
        last_line,
        note.encode(),
        BOM_UTF8 + note.replace("\n", " \r\n\r\n").encode(),
        note.strip().encode(),
    ):
        (tmp_path / "kept").write_bytes(saved)
        assert read_checkpoint(tmp_path / "kept") == note
    for saved in b"", b"{}", b"\xff", note.encode()[:60]:
        (tmp_path / "kept").write_bytes(saved)
        with pytest.raises(Refusal, match="kept"):
            read_checkpoint(tmp_path / "kept")


def test_a_huge_file_is_not_taken_for_a_checkpoint(tmp_path):
    (tmp_path / "kept").write_bytes(b" " * (MAX_KEPT_BYTES + 1))
    with pytest.raises(Refusal, match="too large"):
        read_checkpoint(tmp_path / "kept")


async def test_a_trace_has_a_limit(monkeypatch):
    monkeypatch.setattr(explore, "MAX_TRACED", 3)
    with pytest.raises(Refusal, match="more than 3 records"):
        await explore.trace("li", export=HISTORY.file)


def test_the_example_fold_counts_every_decided_match():
    table = subprocess.check_output(
        [sys.executable, ROOT / "examples/fold_sects.py", HISTORY.file], text=True
    )
    winners = [
        forging.data(json.loads(r.raw), "MatchPlayed")["recording"]["winner"]
        for r in HISTORY.find("MatchPlayed")
    ]
    assert sum(map(int, re.findall(r"(\d+)  \w+ beat", table))) == sum(map(bool, winners)) > 0


@pytest.fixture(params=["export", "live"])
async def log(request, link, environment, monkeypatch, capsys):
    """Runs a command of `wulin log` on the history, in a file or in NATS, and gives its output."""
    if request.param == "live":
        monkeypatch.setenv("WULIN_NATS_URL", environment["WULIN_NATS_URL"])
        for record in HISTORY.records:
            await link.jetstream.publish(record.subject, record.raw)

    async def run(command, *arguments, **options):
        await command(
            *arguments, export=HISTORY.file if request.param == "export" else None, **options
        )
        return capsys.readouterr().out

    return run


def sequences(output):
    return [int(line.split()[0]) for line in output.splitlines()]


async def test_tail_filters(log):
    end, banned = len(HISTORY.raws), HISTORY.find("FighterBanned")[0]
    played = [record.sequence for record in HISTORY.find("MatchPlayed")]
    assert sequences(await log(explore.tail)) == list(range(end - 19, end + 1))
    assert sequences(await log(explore.tail, type=["matchplayed"], lines=3)) == played[-3:]
    assert sequences(await log(explore.tail, after=str(end - 30))) == list(range(end - 29, end + 1))
    assert len(sequences(await log(explore.tail, entity="on-temple", kind=["match"]))) == 2
    only = await log(explore.tail, correlation=banned.envelope.correlation, json=True)
    assert json.loads(only) == {"sequence": banned.sequence, "record": json.loads(banned.raw)}
    with pytest.raises(Refusal, match="Is it MatchPlayed"):
        await log(explore.tail, type=["MatchPlaid"])


async def test_show_folds_any_entity_to_any_moment(log):
    for name, state in {n.split("/")[0]: (n, s) for n, s in HISTORY.states().items()}.values():
        assert json.loads(await log(explore.show, name))["state"] == state
    banned = HISTORY.find("FighterBanned")[0]
    for at, reason in (
        (banned.sequence - 1, None),
        (banned.sequence, "Rude."),
        (banned.envelope.time, "Rude."),
    ):
        assert (
            json.loads(await log(explore.show, "li", at=str(at)))["state"]["ban_reason"] == reason
        )
    for entity, at, code in (
        ("li", "1", "not_found"),
        ("li", "noon", "bad_moment"),
        ("a b", None, "bad_entity"),
        ("purse/x", None, "unknown_kind"),
    ):
        with pytest.raises(Refusal) as refused:
            await log(explore.show, entity, at=at)
        assert refused.value.code == code


async def test_the_leaderboard_at_any_point(log):
    now = json.loads(await log(explore.show, "leaderboard"))["fighters"]
    assert [(f["id"], f["rating"]) for f in now] == [
        (f["id"], f["rating"]) for f in HISTORY.pinned("expected")["leaderboard"]
    ]
    rated = next(r for r in HISTORY.find("MatchPlayed") if b'"ladder"' in r.raw)
    for at, matches in (rated.sequence - 1, 0), (rated.sequence, 2):
        then = json.loads(await log(explore.show, "leaderboard", at=str(at)))
        assert (then["sequence"], sum(f["matches"] for f in then["fighters"])) == (at, matches)


async def test_trace_leads_from_a_letter_to_its_duel_to_its_reply(log):
    duel = forging.data(json.loads(HISTORY.find("DuelAgreed")[0].raw), "DuelAgreed")["match"]
    letter = HISTORY.find("LetterReceived")[1]
    story = "LetterReceived.*DuelAgreed.*MatchScheduled.*MatchPlayed.*ReplyWritten.*LetterSent"
    for name in duel, str(letter.sequence), letter.envelope.id, letter.envelope.correlation:
        chain = await log(explore.trace, name)
        assert re.search(story, chain, re.DOTALL), chain
        assert (chain.count("LetterReceived"), chain.count("DuelSettled")) == (1, 1)


async def test_tail_follows(link, environment):
    purses = Entities(link.log, purse.PURSE, purse)
    await purses.execute("mine", 1)
    following = await asyncio.create_subprocess_exec(
        *WULIN, "log", "tail", "-f", env=clean_environment() | environment, stdout=subprocess.PIPE
    )
    try:
        for sequence in (1, 2, 3):
            assert sequences((await following.stdout.readline()).decode()) == [sequence]
            await purses.execute("mine", 1)
    finally:
        following.terminate()
        await following.wait()


async def test_a_parked_record_is_listed_and_retried(link, start, environment, monkeypatch, capsys):
    faults = ["out of \x1b[31mcoins"]

    async def count(record, event):
        if faults:
            raise ValueError(faults[0])

    async def wire(service):
        service.react("count", purse.PURSE, count)

    monkeypatch.setenv("WULIN_NATS_URL", environment["WULIN_NATS_URL"])
    await start("bank", wire, retry_s=0.01)
    await Entities(link.log, purse.PURSE, purse).execute("mine", 1)
    await eventually(link.parking.parked)
    await parked.parked()
    assert re.search(
        r"1  purse/mine  bank count.*\n +ValueError: out of \\x1b", capsys.readouterr().out
    )
    with pytest.raises(Refusal, match="still parked"):
        await parked.parked(retry="1")
    faults.clear()
    await parked.parked(retry="all")
    assert capsys.readouterr().out == "Nothing is parked.\n"
