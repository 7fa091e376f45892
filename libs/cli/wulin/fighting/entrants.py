"""Who fights: a file or a house fighter, and for a gauntlet also a tier or a folder."""

from collections.abc import Iterable
from pathlib import Path

from wulin_arena.sects import DEFAULT_SECT, SECTS
from wulin_sandbox.entrants import Entrant as Entrant
from wulin_sandbox.entrants import check_entrants, house_tier
from wulin_sandbox.house import HOUSE_FIGHTERS, STRENGTHS, HouseFighter
from wulin_sandbox.pool import Pool
from wulin_sandbox.source import declared_sect, read_code
from wulin_schemas.problems import Refusal

MOST_OPPONENTS = 1000
SCRIPT_SUFFIXES = (".js", ".mjs", ".cjs")


def entrant(name: str, sect: str | None) -> Entrant:
    path = Path(name)
    if name and path.exists():
        code = read_code(path)
        own_sect = declared_sect(code) or DEFAULT_SECT
    elif house := _house_fighter(name):
        code, own_sect = house.code, house.sect
    else:
        raise Refusal(
            "unknown_fighter",
            f"There is no such file or house fighter: {name}. A house fighter is a sect "
            f"({', '.join(SECTS)}) and a strength ({', '.join(STRENGTHS)}), as in badao_novice. "
            "--vs also takes a tier, such as masters.",
        )
    return Entrant(name, (sect or own_sect).lower(), code)


def opponents(names: Iterable[str], sect: str | None) -> list[Entrant]:
    """Each tier, house fighter, file and folder's script, once. `sect` is for the files."""
    labels = dict.fromkeys(label for name in names for label in _labels(name))
    if not labels:
        raise Refusal("no_fighters", "--vs names no opponent.")
    if len(labels) > MOST_OPPONENTS:
        raise Refusal("too_many_opponents", f"A gauntlet has at most {MOST_OPPONENTS} opponents.")
    return [entrant(label, sect if Path(label).exists() else None) for label in labels]


async def check_both(pool: Pool, entrants: tuple[Entrant, Entrant]) -> None:
    await check_entrants(pool, entrants)


def _labels(name: str) -> list[str]:
    path = Path(name)
    if name and path.is_dir():
        return _scripts_in(path)
    if path.is_file():
        return [str(path)]
    if "," in name:
        parts = filter(None, map(str.strip, name.split(",")))
        return [label for part in parts for label in _labels(part)]
    house = _house_fighter(name)
    return [house.name] if house else house_tier(name) or [name]


def _scripts_in(folder: Path) -> list[str]:
    scripts = sorted(
        str(path)
        for path in folder.iterdir()
        if path.suffix.lower() in SCRIPT_SUFFIXES and path.is_file() and path.name[0] != "."
    )
    if not scripts:
        raise Refusal("no_fighters", f"The folder {folder} has no .js file.")
    return scripts


def _house_fighter(name: str) -> HouseFighter | None:
    return HOUSE_FIGHTERS.get(name.lower().replace("-", "_"))
