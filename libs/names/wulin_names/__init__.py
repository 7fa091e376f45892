"""Display names and descriptions of everything in the arena, in each language."""

from wulin_names.languages import DEFAULT_LANGUAGE, LANGUAGES, negotiate
from wulin_names.tables import Entry, IncompleteNames, Names, check_complete, names

__all__ = [
    "DEFAULT_LANGUAGE",
    "LANGUAGES",
    "Entry",
    "IncompleteNames",
    "Names",
    "check_complete",
    "names",
    "negotiate",
]
