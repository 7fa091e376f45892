"""Our own DKIM signature, for a relay whose signature leaves the unsubscribe headers out."""

import base64
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

from wulin_mail.relay import RelaySettings
from wulin_schemas.problems import Refusal

# Not Date and Message-ID, which SES replaces. One that a letter lacks cannot be added to it.
_SIGNED = (
    b"from reply-to to cc subject in-reply-to references mime-version content-type auto-submitted"
    b" list-unsubscribe list-unsubscribe-post"
).split()
_KEY_BITS = range(1024, 4097)


class Signer:
    def __init__(self, domain: str, selector: str, key: RSAPrivateKey) -> None:
        self.selector = selector
        self.public_key = base64.b64encode(
            key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
        ).decode()
        self._domain = domain
        self._key = key.private_bytes(
            Encoding.PEM, PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
        )

    def signed(self, raw: bytes) -> bytes:
        import dkim  # Slow to import, and most relays sign for us.

        signature: bytes = dkim.sign(
            raw,
            self.selector.encode(),
            self._domain.encode(),
            self._key,
            canonicalize=(b"relaxed", b"relaxed"),
            include_headers=_SIGNED,
        )
        return signature + raw


def signer_of(settings: RelaySettings) -> Signer | None:
    if not settings.dkim_key_file:
        return None
    try:
        key = serialization.load_pem_private_key(Path(settings.dkim_key_file).read_bytes(), None)
    except OSError as error:
        raise Refusal("bad_setting", f"WULIN_DKIM_KEY_FILE cannot be read: {error}.") from None
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, RSAPrivateKey) or key.key_size not in _KEY_BITS:
        detail = (
            "WULIN_DKIM_KEY_FILE must hold a private RSA key of 1,024 to 4,096 bits, in PEM and"
            " with no password. `openssl genrsa 2048` makes one."
        )
        raise Refusal("bad_setting", detail)
    return Signer(settings.domain, settings.dkim_selector, key)
