"""A stopped data folder is damaged. Nothing starts on it, and nothing in it changes."""

import os
import shutil

import pytest

from tests.damage import damaging
from tests.damage.damaging import DAMAGE, FIGHTER, LOG, NEW_CODE, PRIVATE, block, contents
from tests.harness import free_port, wulin
from wulin.commands import backup
from wulin.local import clean_stop
from wulin.local.folder import DataFolder
from wulin.local.stored import check_folder
from wulin.local.system import run_system
from wulin_runtime.damage import HOW_TO_RECOVER, Damaged

LOST_CODE = f"the code of fighter {FIGHTER} (record 38, hash {NEW_CODE[:12]})"
NAMED = {
    "vault removed": "keys.sqlite is missing",
    "vault emptied": "no key for 3 of the log's players",
    "vault cut": "keys.sqlite cannot be read",
    "vault zeroed": "keys.sqlite cannot be read",
    "vault older": "no key for 1 of the log's players",
    "vault replaced": "no key for 3 of the log's players",
    "vault altered": "no key for 1 of the log's players",
    "key removed": "seal.key is missing",
    "key emptied": "seal.key is altered",
    "key cut": "seal.key is altered",
    "key replaced": "seal.key is altered",
    "log zeroed early": "cannot be read: 10 to 11.",
    "log zeroed late": "cannot be read: 35. The seals hold up to record 31.",
    "log altered": "not as it was sealed in records 17.",
    "log cut": "gone: records 37 to 38.",
    "log cut, no index": "gone: records 37 to 38.",
    "log removed": "gone: records 1 to 38.",
    "nats removed": "gone: records 1 to 38.",
    "private cut": LOST_CODE,
    "private emptied": LOST_CODE,
    "private altered": LOST_CODE,
    "private removed": LOST_CODE,
    "seals zeroed": "seals cannot be read: 9 to 10.",
    "seals cut": "The seal of 38 records is gone",
    "seals removed": "WULIN_SEALS is missing",
    "last seal cut": "last-seal.json cannot be read",
}


async def refusal_of(attempt):
    with pytest.raises(Damaged) as refused:
        await attempt
    return str(refused.value)


@pytest.mark.parametrize("damage", DAMAGE)
async def test_a_start_and_a_backup_name_the_damage_and_change_nothing(data, tmp_path, damage):
    DAMAGE[damage](data)
    before, earlier = contents(data), tmp_path / "earlier.backup"
    saved = earlier.read_bytes()
    said = await refusal_of(run_system(DataFolder(data), ["vault"], {}).__aenter__())
    assert NAMED[damage] in said and HOW_TO_RECOVER in said
    assert await refusal_of(backup.command(earlier, data=data)) == said
    assert (contents(data), earlier.read_bytes()) == (before, saved)


def test_wulin_up_exits_with_the_cause(data):
    DAMAGE["vault removed"](data)
    up = wulin("up", "--data", data, "--http-port", free_port(), "--smtp-port", free_port())
    assert (up.returncode, up.stdout) == (1, "")
    assert NAMED["vault removed"] in up.stderr and HOW_TO_RECOVER in up.stderr


@pytest.mark.parametrize("stream", [LOG, PRIVATE])
async def test_zeros_are_found_in_any_sector(data, stream):
    file = block(data, stream)
    whole = file.read_bytes()
    for at in [*range(0, len(whole), 3 * 512), len(whole) // 512 * 512]:
        file.write_bytes(whole[:at] + bytes(512)[: len(whole) - at] + whole[at + 512 :])
        await refusal_of(check_folder(DataFolder(data)))


async def test_a_stream_that_nats_cannot_load_is_not_made_anew(data):
    os.truncate(damaging.stream(data, LOG) / "meta.inf", 100)
    log = block(data, LOG).read_bytes()
    assert "cannot load" in await refusal_of(run_system(DataFolder(data), [], {}).__aenter__())
    assert block(data, LOG).read_bytes() == log


def half_a_message(data):
    for stream in LOG, PRIVATE:
        with block(data, stream).open("ab") as file:
            file.write(block(data, stream).read_bytes()[:100])


def key_saved_on_windows(data):
    key = data / "seal.key"
    key.write_bytes(b"\xef\xbb\xbf" + key.read_bytes().replace(b"\n", b"\r\n\r\n"))


@pytest.mark.parametrize(
    "change",
    [
        lambda data: None,
        half_a_message,
        key_saved_on_windows,
        lambda data: [index.unlink() for index in data.rglob("index.db")],
        lambda data: shutil.rmtree(data / "replay-store"),
        lambda data: (data / "seal.key").write_text((data / "seal.key").read_text().split()[-1]),
        lambda data: shutil.rmtree(damaging.stream(data, "KV_wulin-snapshots")),
    ],
)
async def test_what_a_crash_or_a_tidy_operator_leaves_is_no_damage(data, change):
    change(data)
    assert await check_folder(DataFolder(data)) == []


async def test_a_large_folder_is_read_only_if_it_was_touched_since_it_stopped(data, monkeypatch):
    monkeypatch.setattr(clean_stop, "ALWAYS_CHECKED_BYTES", 0)
    folder, log = DataFolder(data), block(data, LOG)
    assert clean_stop.needs_check(folder)
    async with run_system(folder, [], {}):
        pass
    assert not clean_stop.needs_check(folder)
    times = log.stat()
    DAMAGE["log zeroed late"](data)
    os.utime(log, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert NAMED["log zeroed late"] in await refusal_of(run_system(folder, [], {}).__aenter__())
