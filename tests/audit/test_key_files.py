"""The keys of `wulin offsite` and `wulin audit`, as people save and pass them."""

import io

import pytest
from pyrage.x25519 import Identity

from tests.audit import forging
from wulin.history.trust import read_public_key
from wulin.offsite.encryption import decryptor, encryptor
from wulin_schemas.problems import Refusal

ANN, BO = Identity.generate(), Identity.generate()


def saved_by_notepad(file, text):
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    return file


@pytest.mark.parametrize("in_a_file", [False, True])
@pytest.mark.parametrize("form", ["{},{}", " {}, {},\n", "# Ann, at home\n{}\n\n# Bo\n{}\n"])
def test_each_recipient_can_open_the_backup(tmp_path, form, in_a_file):
    to = form.format(ANN.to_public(), str(BO.to_public()).upper())
    (tmp_path / "plain").write_bytes(b"a backup")
    encrypt = encryptor(str(saved_by_notepad(tmp_path / "to", to)) if in_a_file else to)
    encrypt(tmp_path / "plain", tmp_path / "encrypted")
    for identity in ANN, BO:
        file = saved_by_notepad(tmp_path / "identity", f"# created: today\n{identity}\n")
        decryptor(file)(io.BytesIO((tmp_path / "encrypted").read_bytes()), out := io.BytesIO())
        assert out.getvalue() == b"a backup"


def test_no_recipient_is_left_out_in_silence():
    for to in "", "# Nobody", "missing.txt", str(ANN), f"{BO.to_public()},age1x":
        with pytest.raises(Refusal, match="takes public keys"):
            encryptor(to)


def test_a_missing_key_file_is_named(tmp_path):
    file = saved_by_notepad(tmp_path / "key", f"{forging.KEY}\n\n")
    assert read_public_key(str(file)) == forging.KEY
    with pytest.raises(Refusal, match=r"key\.txt .* No such file"):
        read_public_key("key.txt")
