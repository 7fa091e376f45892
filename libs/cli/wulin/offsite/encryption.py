"""Files in the format of age-encryption.org, which the `age` command also opens."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

import pyrage

from wulin.files import read_text
from wulin_schemas.problems import Refusal


def encryptor(recipients: str) -> Callable[[Path, Path], None]:
    """It writes its first file, encrypted, to its second."""
    with suppress(OSError):
        recipients = read_text(Path(recipients))
    words = re.sub("#.*", "", recipients).replace(",", " ").lower().split()
    try:
        keys = [pyrage.x25519.Recipient.from_str(key) for key in words or [""]]
    except pyrage.RecipientError:
        detail = "--to takes public keys from `age-keygen`, such as age1…, or a file of them."
        raise Refusal("bad_recipient", detail) from None

    def encrypt(plain: Path, encrypted: Path) -> None:
        with plain.open("rb") as source, encrypted.open("wb") as out:
            pyrage.encrypt_io(source, out, keys)

    return encrypt


def decryptor(identity_file: Path) -> Callable[[IO[bytes], IO[bytes]], None]:
    words = read_text(identity_file).upper().split()
    secrets = [word for word in words if word.startswith("AGE-SECRET-KEY-")]
    try:
        keys = [pyrage.x25519.Identity.from_str(secret) for secret in secrets or [""]]
    except pyrage.IdentityError:
        raise Refusal("bad_identity", f"{identity_file} is not from `age-keygen`.") from None

    def decrypt(encrypted: IO[bytes], out: IO[bytes]) -> None:
        try:
            pyrage.decrypt_io(encrypted, out, keys)
        except (pyrage.DecryptError, OSError) as error:
            detail = f"{identity_file} does not open this backup: {error}."
            raise Refusal("not_decrypted", detail) from None

    return decrypt
