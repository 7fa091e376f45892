"""The viewer's and the pages' sentences are read like any others."""

from wulin_names.words import Words, read_words

__all__ = ["Words", "read_words"]
