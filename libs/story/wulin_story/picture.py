"""The `picture` entity, and how a text names a picture."""

import re

import msgspec

from wulin_schemas.picture import MAX_PICTURE_BYTES, PICTURES_FOLDER, PictureStored
from wulin_schemas.problems import Refusal

MAX_PICTURES = 100
MAX_PICTURES_PER_LETTER = 4
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif")
# Spaces are never given back, or a reply with thousands of them would take seconds.
IMAGE = re.compile(
    r"!\[(?P<alt>[^\[\]]{0,500})\]\(\s*+<?(?:\.{1,2}/)?(?P<path>[^()<>\"\n]{1,200}?)>?"
    r"(?: ++\"[^\"\n]{0,200}\")? *+\)"
)

# Every mail client shows these three. SVG can hold a script.
_SIGNATURES = {
    b"\x89PNG\r\n\x1a\n": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF87a": "image/gif",
    b"GIF89a": "image/gif",
}


class Picture(msgspec.Struct, frozen=True, kw_only=True):
    media_type: str | None = None
    size_bytes: int = 0


def pictures_in(text: str) -> list[str]:
    """The paths of the world's own pictures that the Markdown shows, in lower case."""
    paths = (found["path"].lower().replace("%20", " ") for found in IMAGE.finditer(text))
    return list(dict.fromkeys(path for path in paths if path.startswith(f"{PICTURES_FOLDER}/")))


def media_type_of(content: bytes, name: str = "The picture") -> str:
    """By the file's first bytes, whatever its name says."""
    if len(content) > MAX_PICTURE_BYTES:
        detail = f"{name} is larger than {MAX_PICTURE_BYTES // 1024} KiB. Scale it down."
        raise Refusal("picture_too_large", detail, 413)
    for signature, media_type in _SIGNATURES.items():
        if content.startswith(signature):
            return media_type
    raise Refusal("not_a_picture", f"{name} is not a PNG, JPEG or GIF file.")


def initial() -> Picture:
    return Picture()


def decide(content: bytes, state: Picture) -> list[PictureStored]:
    stored = PictureStored(media_type=media_type_of(content), content=content)
    return [] if state.media_type else [stored]


def evolve(state: Picture, event: PictureStored) -> Picture:
    return Picture(media_type=event.media_type, size_bytes=len(event.content))
