"""How one agent differs from another: a few lines of TOML."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated

import msgspec

from wulin_schemas.problems import Refusal

_SHIPPED = Path(__file__).with_name("profiles")
_Seconds = Annotated[float, msgspec.Meta(ge=0, le=60)]


class Profile(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The patterns are searched for on the agent's screen, where ^ and $ match at each line."""

    ready: str = ""
    busy: str = ""
    asking: str = ""
    settle_s: _Seconds = 0.5
    enter_delay_s: _Seconds = 0.2
    arguments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for key in ("ready", "busy", "asking"):
            try:
                re.compile(getattr(self, key))
            except re.error as error:
                raise ValueError(f"`{key}` is not a regular expression: {error}") from None

    def is_asking(self, screen: str) -> bool:
        """A menu is open, so Enter would answer a question that is the person's to answer."""
        return _shows(self.asking, screen)

    def is_ready(self, screen: str) -> bool:
        prompt = not self.ready or _shows(self.ready, screen)
        return prompt and not _shows(self.busy, screen) and not self.is_asking(screen)

    def command_line(self, command: list[str]) -> list[str]:
        return [command[0], *(a for a in self.arguments if a not in command), *command[1:]]


def choose_profile(choice: str | None, program: str) -> Profile:
    """By name or path; with no choice, the profile named like the program, or else `plain`."""
    known, name = _known_profiles(), Path(program).stem.lower()
    if choice is None:
        path = known.get(name, known["plain"])
    elif choice.lower().endswith(".toml"):
        path = Path(choice)
    elif choice.lower() in known:
        path = known[choice.lower()]
    else:
        detail = f"There is no profile {choice!r}. Choose {', '.join(sorted(known))} or FILE.toml."
        raise Refusal("unknown_profile", detail)
    profile = _load(path)
    # The agent's arguments would mean something else to a wrapper such as npx or docker.
    return profile if path.stem.lower() == name else msgspec.structs.replace(profile, arguments=())


def _known_profiles() -> dict[str, Path]:
    # Never from the workspace: an agent must not choose the flags that it is started with.
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    folders = (_SHIPPED, config / "wulin" / "profiles")
    return {path.stem.lower(): path for folder in folders for path in folder.glob("*.toml")}


def _load(path: Path) -> Profile:
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), Profile)
    except ValueError as error:
        raise Refusal("bad_profile", f"{path}: {error}") from None


def _shows(pattern: str, screen: str) -> bool:
    return bool(pattern) and re.search(pattern, screen, re.MULTILINE) is not None
