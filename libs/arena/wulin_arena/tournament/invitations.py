"""The codes that admit one entry each."""

import hmac
import re
import unicodedata
from base64 import b32encode

from wulin_schemas.ids import content_hash

_GROUP = 4
_BYTES = 10


def invitation_code(key: str, number: int) -> str:
    """80 bits, in four groups. No spreadsheet takes that for a number, a date or a formula."""
    letters = b32encode(hmac.digest(key.encode(), b"%d" % number, "sha256")[:_BYTES]).decode()
    return "-".join(letters[at : at + _GROUP] for at in range(0, len(letters), _GROUP))


def invitation_hash(typed: str) -> str:
    """The same for a code however it was typed, and for the link that ends in it."""
    code = unicodedata.normalize("NFKC", typed).rpartition("=")[2].upper()
    # A code has none of these digits, so they stand for the letters that they look like.
    letters = re.sub("[^A-Z2-7]", "", code.translate(str.maketrans("018", "OIB")))
    return content_hash(letters.encode())
