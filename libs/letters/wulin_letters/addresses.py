"""Mail addresses: a player's in its one spelling, and a character's with its reply key."""

import hashlib
import re

import msgspec

from wulin_schemas.problems import Refusal

LOCAL_DOMAIN = "wulin.localhost"
DESIGNER = f"designer@{LOCAL_DOMAIN}"

_MAILBOX = re.compile(r"[\w!#$%&'*+/=?^`{|}~.-]{1,64}@[a-z0-9-]+(?:\.[a-z0-9-]+)*")
_MAX_ADDRESS_LENGTH = 254


class Recipient(msgspec.Struct, frozen=True):
    name: str
    tag: str = ""


def canonical(address: str) -> str | None:
    """Lower case with an ASCII domain, or None if mail could not be sent there."""
    local, _, domain = address.strip().lower().rpartition("@")
    try:
        spelled = f"{local}@{domain.removesuffix('.').encode('idna').decode()}"
    except UnicodeError:
        return None
    sendable = len(spelled) <= _MAX_ADDRESS_LENGTH and _MAILBOX.fullmatch(spelled)
    return spelled if sendable and "=?" not in spelled else None


def player_address(address: str) -> str:
    """How the vault knows a player: by mail address, or as `fighter:ID`."""
    if re.fullmatch(r"fighter:[\w-]{1,64}", address):
        return address
    if spelled := canonical(address):
        return spelled
    raise Refusal("bad_address", "That is not a mail address. One looks like you@example.com.")


def fighter_address(fighter: str) -> str:
    return f"fighter:{fighter}"


def domain_of(address: str) -> str:
    return address.rpartition("@")[2]


def recipient(address: str, our_domain: str) -> Recipient:
    spelled = canonical(address)
    if spelled is None or domain_of(spelled) != our_domain:
        raise Refusal("unknown_domain", f"We take mail only for {our_domain}.", 404)
    name, _, tag = spelled.rpartition("@")[0].partition("+")
    return Recipient(name, tag)


def keyed(name: str, reply_key: str, our_domain: str) -> str:
    return f"{name}+{reply_key}@{our_domain}"


def mailbox_bucket(address: str) -> str:
    """One of 65,536 groups, too few to name anyone. All spellings of a mailbox share one."""
    local, _, domain = address.rpartition("@")
    mailbox = f"{local.partition('+')[0].replace('.', '')}@{domain}"
    return hashlib.sha256(mailbox.encode()).hexdigest()[:4]
