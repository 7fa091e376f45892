"""One of a world's pictures. Its id is the hash of its content, so it is stored once."""

import msgspec

from wulin_schemas.envelope import Event, Kind
from wulin_schemas.requests import Request

PICTURES_FOLDER = "pictures"
MAX_PICTURE_BYTES = 350 * 1024
"""In base64 it still fits one record."""


class PictureStored(Event, frozen=True, kw_only=True):
    media_type: str
    content: bytes


PICTURE = Kind[PictureStored]("picture", PictureStored, writer="npc-agent")


class PictureFile(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A PNG, JPEG or GIF file, in base64."""

    content: bytes


class PictureHash(msgspec.Struct, frozen=True, kw_only=True):
    hash: str


class StorePicture(Request[PictureHash], frozen=True, kw_only=True):
    service = "npc-agent"
    content: bytes
