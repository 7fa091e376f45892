"""What a letter carries to show later that it is ours: a return tag and an unsubscribe token.

Each is a player's random id with a MAC under their reply key. Neither gives away the key or the
address, and both stop working when the player is erased.
"""

import hmac
import re

from wulin_letters.delivery import Purpose, delivery_id, parts_of
from wulin_schemas.vault import Identity

RETURN_TAG = re.compile(r"\b([0-9a-f]{24})-([ri])([0-9]{1,9})-[0-9a-f]{16}\b")

_PURPOSES: dict[str, Purpose] = {"r": "reply", "i": "invitation"}


def return_tag(to: Identity, delivery: str) -> str:
    """Short and in lower case, since it is part of an address."""
    _, purpose, number = parts_of(delivery)
    return f"{to.player}-{purpose[0]}{number}-{_mac(to, delivery)[:16]}"


def delivery_named(tag: str) -> str | None:
    """What the tag claims. Only `is_return_tag` shows that the claim is true."""
    found = RETURN_TAG.fullmatch(tag)
    return delivery_id(found[1], _PURPOSES[found[2]], int(found[3])) if found else None


def is_return_tag(tag: str, player: Identity) -> bool:
    delivery = delivery_named(tag)
    return delivery is not None and hmac.compare_digest(tag, return_tag(player, delivery))


def unsubscribe_token(player: Identity) -> str:
    return f"{player.player}-{_mac(player, 'unsubscribe')[:32]}"


def is_unsubscribe_token(token: str, player: Identity) -> bool:
    return token.isascii() and hmac.compare_digest(token, unsubscribe_token(player))


def player_named(tag_or_token: str) -> str:
    return tag_or_token.partition("-")[0]


def _mac(player: Identity, purpose: str) -> str:
    return hmac.digest(player.reply_key.encode(), purpose.encode(), "sha256").hex()
