"""Reads a length of time, such as `2 hours` or `1 day 6 hours`."""

import re
import unicodedata

from wulin_story.source.findings import Place

MAX_WAIT_DAYS = 365
_DAY_S = 86_400
_UNITS_S = {"second": 1, "minute": 60, "hour": 3_600, "day": _DAY_S, "week": 7 * _DAY_S}
_PART = re.compile(r"([0-9]{1,9}) ?([a-z]+?)s?\b,? ?(?:and )?")


def read_duration(text: str, place: Place) -> int:
    """In seconds, or 0 after a mistake."""
    plain = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    parts = _PART.findall(plain)
    if not parts or _PART.sub("", plain):
        place.mistake(f"expected a time like '2 hours' or '1 day 6 hours', not '{text[:60]}'")
    elif all(place.knows("unit of time", unit, _UNITS_S) for _, unit in parts):
        seconds = sum(int(number) * _UNITS_S[unit] for number, unit in parts)
        if seconds <= MAX_WAIT_DAYS * _DAY_S:
            return seconds
        place.mistake(f"a wait is at most {MAX_WAIT_DAYS} days")
    return 0
