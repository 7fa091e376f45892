"""The bodies of the HTTP routes for letters."""

from typing import Annotated

import msgspec

from wulin_schemas.delivery import ReceivedReply


class LetterOrder(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    to: Annotated[str, msgspec.Meta(max_length=254, description="A character's key")]
    text: str
    script: Annotated[str | None, msgspec.Meta(description="A fighter's code, for a duel")] = None


class LetterAccepted(msgspec.Struct, frozen=True, kw_only=True):
    """A reply to this letter has its number as `answers`."""

    number: int


class Replies(msgspec.Struct, frozen=True, kw_only=True):
    """Pass `next` as `after` to get only newer ones."""

    replies: tuple[ReceivedReply, ...]
    next: int


class CharacterView(msgspec.Struct, frozen=True, kw_only=True):
    key: str
    name: str
    about: str
    address: str


class Characters(msgspec.Struct, frozen=True, kw_only=True):
    characters: tuple[CharacterView, ...]
