"""Whom an auditor trusts: the log's key, and a policy of witnesses."""

from pathlib import Path

from wulin.files import read_text
from wulin_audit.notes import PublicKey
from wulin_audit.witnessing.coverage import Witnessed
from wulin_audit.witnessing.policy import Policy
from wulin_schemas.problems import Refusal


def read_public_key(key: str) -> PublicKey:
    """The key itself, or the name of a file that holds it."""
    try:
        key = read_text(Path(key))
    except OSError as error:
        if "+" not in key:
            detail = f"{key} is no public key, and as a file it cannot be read: {error.strerror}."
            raise Refusal("bad_public_key", detail) from None
    return PublicKey.parse(key.strip())


def read_trust(key: str | None, policy_file: Path | None) -> tuple[PublicKey, Policy | None]:
    policy = Policy.parse(read_text(policy_file)) if policy_file else None
    if key is not None:
        return read_public_key(key), policy
    if policy and len(policy.logs) == 1:
        return policy.logs[0], policy
    raise Refusal("bad_flags", "Give the log's --key, or a --policy with one `log` line.")


def witnesses_in_words(witnessed: Witnessed) -> list[str]:
    return [
        f"           {each.witness}: {each.records} records, at {each.time:%Y-%m-%d %H:%M} UTC"
        if each.time
        else f"           {each.witness}: no cosignature"
        for each in witnessed.witnesses
    ]
