"""Choosing one of our languages for a reader."""

import re

from wulin_schemas.languages import DEFAULT_LANGUAGE as DEFAULT_LANGUAGE
from wulin_schemas.languages import LANGUAGES as LANGUAGES

MAX_HEADER_LENGTH = 1024

_TRADITIONAL = {"hant", "tw", "hk", "mo"}
_PREFERENCE = re.compile(r"([a-z0-9_*-]+)(?:;q=([01](?:\.\d*)?))?")


def negotiate(tag: str | None = None, accept_language: str | None = None) -> str:
    """The language of `tag` if we have it, else the header's favourite, else English."""
    wishes = [tag or "", *_by_preference(accept_language or "")]
    return next(filter(None, map(_ours, wishes)), DEFAULT_LANGUAGE)


def _by_preference(header: str) -> list[str]:
    entries = "".join(header[:MAX_HEADER_LENGTH].lower().split()).split(",")
    weighted = [
        (found[1], float(found[2] or 1)) for found in map(_PREFERENCE.fullmatch, entries) if found
    ]
    return [tag for tag, weight in sorted(weighted, key=lambda pair: -pair[1]) if weight]


def _ours(tag: str) -> str | None:
    language, *subtags = re.split("[-_.]", tag.strip().lower())
    if language == "zh":
        traditional = "hans" not in subtags and _TRADITIONAL.intersection(subtags)
        return "zh-Hant" if traditional else "zh-Hans"
    return language if language in LANGUAGES else None
