"""What people hand us is UTF-8, or is refused by name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wulin_schemas.problems import Refusal


@contextmanager
def expecting_utf8(name: str | Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise Refusal("not_utf8", f"{name} is not UTF-8 text. Save it as UTF-8.") from None
