"""`wulin.toml`, in a game's folder: its title, its milestones, and whether anyone may see it."""

import tomllib
import unicodedata
from typing import Annotated

import msgspec

from wulin_paladin.scoring import item_goal
from wulin_schemas.languages import LANGUAGES
from wulin_schemas.playthrough import GameInfo, Milestone, Name, Seed
from wulin_schemas.problems import Refusal

NAME = "wulin.toml"
MAX_BYTES = 128 * 1024
MAX_MILESTONES = 200

_Text = Annotated[str, msgspec.Meta(max_length=80)]
_Number = Annotated[int, msgspec.Meta(ge=0, le=0xFFFF)]
_TAGS = {tag.casefold(): tag for tag in LANGUAGES}


class _Milestone(msgspec.Struct, forbid_unknown_fields=True):
    name: _Text | dict[str, _Text]
    scene: Annotated[int, msgspec.Meta(ge=1, le=0xFFFF)] | None = None
    item: _Number | _Text | None = None
    battle: _Number | None = None
    ending: bool = False


class _File(msgspec.Struct, forbid_unknown_fields=True):
    title: _Text | dict[str, _Text] | None = None
    series: _Text = ""
    variation: Seed | None = None
    public: bool = False
    milestone: Annotated[list[_Milestone], msgspec.Meta(max_length=MAX_MILESTONES)] = []


def read(content: bytes) -> GameInfo:
    if len(content) > MAX_BYTES:
        raise _bad(f"It is over {MAX_BYTES // 1024} KiB.")
    try:
        file = msgspec.convert(tomllib.loads(content.decode("utf-8-sig")), _File, strict=False)
    except UnicodeDecodeError:
        raise _bad("It is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise _bad("Its values are nested too deeply.") from None
    except ValueError as error:
        raise _bad(f"{error}.") from None
    milestones = tuple(map(_milestone, file.milestone))
    for what, values in (
        ("goal", [milestone.goal for milestone in milestones]),
        ("name", [in_language(milestone.name) for milestone in milestones]),
    ):
        if twice := [value for value in values if values.count(value) > 1]:
            raise _bad(f"Two milestones have the {what} {twice[0]!r}.")
    return GameInfo(
        title=_name(file.title) if file.title else {},
        series=file.series.strip(),
        variation=file.variation,
        public=file.public,
        milestones=milestones,
    )


def in_language(name: Name, language: str = "en") -> str:
    return name.get(language) or name.get("en") or next(iter(name.values()), "")


def _milestone(given: _Milestone) -> Milestone:
    name = _name(given.name)
    goals = [
        *([] if given.scene is None else [f"scene:{given.scene}"]),
        *([item_goal(str(given.item))] if str(given.item or "").strip() else []),
        *([] if given.battle is None else [f"battle:{given.battle}"]),
    ]
    if len(goals) != 1:
        raise _bad(f"The milestone {in_language(name)!r} needs one of scene, item and battle.")
    return Milestone(name=name, goal=goals[0], ending=given.ending)


def _name(given: str | dict[str, str]) -> Name:
    name = {}
    for tag, text in ({"en": given} if isinstance(given, str) else given).items():
        if tag.casefold() not in _TAGS:
            raise _bad(f"{tag!r} is not one of the languages {', '.join(LANGUAGES)}.")
        name[_TAGS[tag.casefold()]] = " ".join(text.split())
    has_control = any(unicodedata.category(c) == "Cc" for c in "".join(name.values()))
    if has_control or not (name and all(name.values())):
        raise _bad(f"A name is one line of text, and {given!r} is not.")
    return name


def _bad(cause: str) -> Refusal:
    return Refusal("bad_game_file", f"{NAME} cannot be used. {cause}", 501)
