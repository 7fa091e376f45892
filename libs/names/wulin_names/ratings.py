"""Why a rating last moved, in words."""

from functools import cache
from importlib.resources import files

from msgspec.structs import asdict

from wulin_names.words import Words, read_words
from wulin_schemas.views import RatingMove


def tell_move(move: RatingMove, language: str, *, capped: bool = False) -> str:
    words, key = _words()[language], f"move.{move.cause}"
    if move.cause == "results":
        key += "_up" if (move.after or 0) > (move.before or 0) else "_down"
    told = words[key].format(**asdict(move))
    return f"{told} {words['move.capped']}" if capped else told


@cache
def _words() -> dict[str, Words]:
    return read_words(files("wulin_names") / "rating_words")
