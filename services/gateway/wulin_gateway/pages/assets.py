"""Scripts, styles and the icon, under one address: the viewer's, the pages' and CodeMirror."""

from hashlib import sha256
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path, PurePath

from litestar import Response
from litestar.exceptions import NotFoundException

from wulin_viewer.page_data import STATIC

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_CODEMIRROR = Path(str(distribution("nicegui").locate_file("nicegui/elements/codemirror/dist")))
_FOLDERS = (
    ("", STATIC),
    ("", files("wulin_gateway.pages") / "static"),
    ("codemirror/", _CODEMIRROR),
)
_FILES = {
    prefix + file.name: file.read_bytes()
    for prefix, folder in _FOLDERS
    for file in sorted(folder.iterdir(), key=lambda file: file.name)
    if PurePath(file.name).suffix in _MEDIA_TYPES
}
_EDITION = sha256(b"".join(_FILES.values())).hexdigest()[:12]


def asset_url(name: str) -> str:
    return f"/static/{_EDITION}/{name}"


def asset(edition: str, name: str) -> Response[bytes]:
    """During an upgrade a page may ask for another replica's edition. That is not to be kept."""
    if name not in _FILES:
        raise NotFoundException
    keep = "public, max-age=31536000, immutable" if edition == _EDITION else "no-store"
    media_type = _MEDIA_TYPES[PurePath(name).suffix]
    return Response(_FILES[name], media_type=media_type, headers={"Cache-Control": keep})
