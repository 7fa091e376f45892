"""docs/limits.md, from limits.toml and the constants that it names."""

import re
import tomllib
from pathlib import Path
from pkgutil import resolve_name

from wulin_runtime.rates import Rate

AREAS = tomllib.loads(Path(__file__).with_name("limits.toml").read_text(encoding="utf-8"))

_WINDOWS = {60: "a minute", 3600: "an hour", 86_400: "a day"}
_DIVISORS = {"": 1, "KiB": 2**10, "MiB": 2**20, "minutes": 60, "days": 86_400}


def fill(text):
    """`{module.NAME}` is that constant, and `{module.NAME KiB}` is the same in that unit."""
    return re.sub(r"\{([\w.]+) ?(\w*)\}", lambda found: _amount(*found.groups()), text)


def _amount(name, unit):
    value = resolve_name(name)
    if isinstance(value, Rate):
        return f"{value.most:,} {_WINDOWS[value.window_s]}"
    return f"{value / _DIVISORS[unit]:,.12g} {unit}".rstrip()
