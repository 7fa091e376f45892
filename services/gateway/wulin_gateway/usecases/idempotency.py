"""The key by which a repeated request finds what it made the first time."""

import secrets

from wulin_schemas.problems import Refusal

MAX_KEY_CHARS = 255


def key_or_fresh(key: str | None, least_chars: int = 1) -> str:
    if not key:
        return secrets.token_hex(16)
    if not least_chars <= len(key) <= MAX_KEY_CHARS:
        detail = f"An Idempotency-Key has {least_chars} to {MAX_KEY_CHARS} characters here."
        raise Refusal("bad_idempotency_key", detail)
    return key
