"""What the commands that send a fighter's file to a server have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wulin_schemas.problems import Refusal


def require_token(token: str) -> None:
    if not token:
        detail = "Set WULIN_TOKEN to the fighter's token. `wulin register NAME` makes a fighter."
        raise Refusal("no_token", detail)


@contextmanager
def blaming_file(file: Path) -> Iterator[None]:
    """Puts the file and line before a refusal of its code."""
    try:
        yield
    except Refusal as refusal:
        if refusal.problem.status not in (413, 422):
            raise
        place = ":".join(str(part) for part in (file, refusal.problem.line) if part)
        raise Refusal(refusal.code, f"{place}: {refusal}") from None
