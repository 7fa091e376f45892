import pytest

from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.vault import Encrypted
from wulin_vault import keystore
from wulin_vault.keystore import Keystore


@pytest.fixture
def keys(tmp_path):
    return Keystore(tmp_path / "vault")


def test_keys_outlast_a_restart_and_only_their_owner_reads_the_file(keys, tmp_path):
    li = keys.enrol("li@example.com")
    encrypted = keys.encrypt(li.player, b"words")
    reopened = Keystore(tmp_path / "vault")
    assert (reopened.enrol("li@example.com"), reopened.decrypt(encrypted)) == (li, b"words")
    assert (tmp_path / "vault" / "keys.sqlite").stat().st_mode & 0o077 == 0


def test_one_players_key_opens_nothing_of_anothers(keys):
    li, lin = keys.enrol("li@example.com").player, keys.enrol("lin@example.com").player
    with pytest.raises(Refusal, match="not encrypted for"):
        keys.decrypt(Encrypted(player=lin, ciphertext=keys.encrypt(li, b"words").ciphertext))
    assert keys.fingerprint(li, b"same") != keys.fingerprint(lin, b"same")


def test_a_lost_key_is_not_taken_for_an_erasure(keys):
    with pytest.raises(Unavailable):
        keys.identify("unknown")


def test_a_destroyed_key_is_in_no_file(keys, tmp_path):
    for number in range(100):
        keys.enrol(f"{number}@example.com")
    doomed = keys.export().keys[::3]
    keys.destroy(*(held.player for held in doomed))
    on_disk = b"".join(file.read_bytes() for file in (tmp_path / "vault").iterdir())
    assert not any(held.key in on_disk or held.encrypted_address in on_disk for held in doomed)
    assert all(held.key in on_disk for held in keys.export().keys)


@pytest.mark.parametrize("erasures_first", [True, False])
def test_an_old_backup_revives_nobody(keys, tmp_path, monkeypatch, erasures_first):
    monkeypatch.setattr(keystore, "PAGE_SIZE", 2)
    gone, *kept = (keys.enrol(f"{number}@example.com") for number in range(5))
    pages = [keys.export()]
    while pages[-1].next:
        pages.append(keys.export(pages[-1].next))
    keys.destroy(gone.player)
    pages.insert(0 if erasures_first else len(pages), keys.export(with_keys=False))
    restored = Keystore(tmp_path / "restored")
    for page in pages * 2:
        restored.restore(page.keys, page.erased)
    assert [restored.find(identity.address) for identity in kept] == kept
    with pytest.raises(Refusal, match="erased"):
        restored.identify(gone.player)
    with pytest.raises(Refusal, match="No player"):
        restored.find(gone.address)
