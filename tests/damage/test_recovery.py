"""The runbook's way back, from a damaged data folder to an empty cluster."""

import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.audit import live
from tests.damage.damaging import DAMAGE, NEW_CODE, RECORDS, SAVED_RECORDS, SEALS, cut_and_forget
from wulin.commands import backup, restore
from wulin.history import sealed
from wulin.local.folder import DataFolder
from wulin.local.stored import check_folder
from wulin_audit.backup import saving
from wulin_audit.backup.archive import open_archive
from wulin_audit.backup.checking import checked
from wulin_audit.backup.restoring import Restore
from wulin_audit.backup.stores import LiveStore
from wulin_audit.notes import PublicKey
from wulin_audit.verification import verify
from wulin_runtime.damage import Damaged
from wulin_runtime.private import LOST_CODE
from wulin_runtime.vault import Vault
from wulin_schemas.problems import Refusal

pytestmark = pytest.mark.usefixtures("commands_reach_nats")

EARLIER, SALVAGED, SECRETS = Path("earlier.backup"), Path("salvaged.backup"), Path("secrets")
SINCE = {"checkpoint": Path("checkpoint.txt"), "erasures": Path("erasures.txt")}


@pytest.fixture
def environment(environment, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return environment | {"WULIN_SEAL_KEY_FILE": str(tmp_path / SECRETS / "seal.key")}


def first_key():
    with open_archive(EARLIER) as earlier:
        return PublicKey.parse(earlier.manifest.seal.key)


async def players(link):
    addresses = {name: f"{name}@example.com" for name in ("gone", "stays", "late")}
    return {name for name, address in addresses.items() if await Vault(link.bus).find(address)}


async def damage_in(link):
    async with checked(LiveStore(link)) as result:
        return result.damage


@pytest.mark.parametrize(
    ("damage", "loss", "records", "kept"),
    [
        ("vault removed", "ERASE the players whose keys are lost", RECORDS, {"stays"}),
        ("key removed", None, RECORDS, {"stays", "late"}),
        ("log zeroed early", None, RECORDS, {"stays", "late"}),
        ("log zeroed late", "LOSE records 32 to 38", SAVED_RECORDS, {"stays", "late"}),
        ("log cut", "LOSE records 37 to 38", 36, {"stays", "late"}),
        ("private cut", "LOSE that content", RECORDS, {"stays", "late"}),
        ("seals removed", None, RECORDS, {"stays", "late"}),
    ],
)
async def test_all_that_is_left_comes_back_and_the_rest_is_named(
    link, start, data, capsys, damage, loss, records, kept
):
    DAMAGE[damage](data)
    for name, file in SINCE.items():
        await getattr(sealed, name)(data=data)
        file.write_text(capsys.readouterr().out)
    await backup.command(SALVAGED, data=data, salvage=True, earlier=EARLIER)
    assert ("Nothing is lost." in capsys.readouterr().out) == (loss is None)

    await start("vault")
    if loss:
        with pytest.raises(Refusal, match="add --accept-loss"):
            await restore.command(SALVAGED, secrets=SECRETS, **SINCE)
        assert loss in capsys.readouterr().out
    await restore.command(SALVAGED, secrets=SECRETS, accept_loss=bool(loss), **SINCE)

    await start("replay-store")
    assert (await damage_in(link), await players(link)) == ([], kept)
    assert verify([await live.export(link)], first_key()).verdict == "whole"
    with ZipFile(SALVAGED) as salvaged:
        assert salvaged.read("log.jsonl").count(b'{"position":') == records <= await link.log.end()
    if records == RECORDS:
        assert (await link.private.get(NEW_CODE) == LOST_CODE) == (damage == "private cut")


async def test_with_no_copy_of_the_seal_key_the_log_is_sealed_anew(link, start, data, capsys):
    DAMAGE["key removed"](data)
    with pytest.raises(Refusal, match="or else --new-key"):
        await backup.command(SALVAGED, data=data, salvage=True)
    await backup.command(SALVAGED, data=data, salvage=True, new_key=True)
    new_key = PublicKey.parse(capsys.readouterr().out.split()[-1])
    await start("vault")
    await restore.command(SALVAGED, secrets=SECRETS, latest=True)
    await start("replay-store")
    export = await live.export(link)
    assert (verify([export], new_key).verdict, await link.log.end()) == ("whole", RECORDS)
    assert verify([export], first_key()).broken


async def test_whole_records_between_the_last_seal_and_a_cut_are_kept(data, capsys):
    shutil.rmtree(data / "replay-store")
    cut_and_forget(data, SEALS, 4000)
    DAMAGE["log cut"](data)
    await backup.command(SALVAGED, data=data, salvage=True)
    assert "Records 37 to 38 are not in it." in capsys.readouterr().out


async def test_a_salvage_replaces_no_backup_and_keeps_no_erased_key(data, capsys):
    with pytest.raises(Refusal, match="Choose a new name"):
        await backup.command(EARLIER, data=data, salvage=True)
    await sealed.erasures(data=data)
    held = f'"player":"{capsys.readouterr().out.strip()}"'.encode()
    await backup.command(SALVAGED, data=data, salvage=True, earlier=EARLIER)
    with ZipFile(EARLIER) as earlier, ZipFile(SALVAGED) as salvaged:
        assert held in earlier.read("vault.jsonl") and held not in salvaged.read("vault.jsonl")


async def test_a_backup_that_does_not_read_back_whole_replaces_nothing(link, start, monkeypatch):
    await start("vault")
    await restore.command(EARLIER, secrets=SECRETS, latest=True)
    await start("replay-store")
    earlier, entries_in = EARLIER.read_bytes(), saving.entries_in

    async def one_is_dropped(store, stream):
        for entry in [entry async for entry in entries_in(store, stream)][1:]:
            yield entry

    monkeypatch.setattr(saving, "entries_in", one_is_dropped)
    with pytest.raises(Damaged, match="Private content is missing"):
        await backup.command(EARLIER)
    assert EARLIER.read_bytes() == earlier


def without_first_line(content):
    return content.partition(b"\n")[2]


def with_another_seal_key(content):
    manifest = json.loads(content)
    manifest["secrets"]["seal_key"] = "another" * 10
    return json.dumps(manifest)


@pytest.mark.parametrize(
    ("member", "change", "code"),
    [
        ("log.jsonl", lambda log: log.replace(b"Li Xiaoyao", b"Lu Xiaoyao"), "bad_backup"),
        ("seals.jsonl", lambda seals: seals[:-100], "bad_backup"),
        ("manifest.json", with_another_seal_key, "bad_backup"),
        ("budgets.jsonl", lambda _: b"junk\n", "bad_backup"),
        ("private.jsonl", without_first_line, "would_lose"),
        ("vault.jsonl", without_first_line, "would_lose"),
    ],
)
async def test_a_restore_checks_every_member_before_it_writes(member, change, code):
    with ZipFile(EARLIER) as whole, ZipFile(SALVAGED, "w") as changed:
        for name in whole.namelist():
            changed.writestr(name, change(whole.read(name)) if name == member else whole.read(name))
    with pytest.raises(Refusal) as refused:
        await restore.command(SALVAGED, data=Path("new"), latest=True)
    assert (refused.value.code, Path("new").exists()) == (code, False)


async def test_a_folder_whose_restore_stopped_does_not_start(monkeypatch):
    monkeypatch.setattr(Restore, "_load_log", None)
    with pytest.raises(TypeError):
        await restore.command(EARLIER, data=Path("new"), latest=True)
    with pytest.raises(Refusal, match="Run it again"):
        await check_folder(DataFolder(Path("new")))
