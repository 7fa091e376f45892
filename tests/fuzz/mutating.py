"""Seeded damage to real inputs. WULIN_FUZZ=200 runs that many times as long, on other seeds.

The mutations are blind, not guided by coverage.
"""

import copy
import json
import os
import random
import re

EFFORT = int(os.environ.get("WULIN_FUZZ", "1"))

_AWKWARD_BYTES = [
    *(b"\0", b"\r", b"\n", b"\r\n\r\n", b"\xff", b"\xef\xbb\xbf", b"\xed\xa0\x80", b"\x1b[2J"),
    *(b"\\ud800", b"\\u0000", b'"', b"\\", b"-1", b"1e999", b"9" * 5000, b"[" * 2000, b"(" * 2000),
    *("武\u2028İ²".encode(), b"null", b"{}"),
]
_AWKWARD_VALUES = [None, True, 0, -1, 255, 2**31, 2**64, 0.5, "", "x", "\0", "武" * 300, [], {}]


def dice(what):
    return random.Random(f"{what} {EFFORT}")


def mutants(samples, tries, words=()):
    """Each is a sample with a few edits. `words` are the format's own."""
    lot, words = dice("bytes"), [*words, *words, *_AWKWARD_BYTES]
    for _ in range(tries * EFFORT):
        data = lot.choice(samples)
        for _ in range(lot.choice([1, 1, 2, 3, 8])):
            data = _edited(lot, data, lot.choice(samples), lot.choice(words))
        yield data


def _edited(lot, data, other, word):
    # Most edits go where a token begins or ends, since that is where parsers decide.
    at = lot.randint(0, len(data))
    if lot.random() < 0.7 and (edge := re.compile(rb"\b").search(data, at)):
        at = edge.start()
    end, start = at + lot.choice([1, 2, 8, 60]), lot.randint(0, len(other))
    middle = lot.choice(
        [b"", word, word + data[at:end], lot.randbytes(1), data[at:end] * 3, other[start:][:200]]
    )
    return data[:at] + middle + (data[end:] if lot.random() < 0.97 else b"")


def reshaped(lot, document):
    """Still JSON, with one value dropped, replaced, or swapped for another of the document's."""
    document = copy.deepcopy(document)
    places = list(_places(document))
    (holder, key), (other, other_key) = lot.choice(places), lot.choice(places)
    match lot.randrange(4):
        case 0:
            del holder[key]
        case 1:
            holder[key] = copy.deepcopy(other[other_key])
        case _:
            holder[key] = lot.choice(_AWKWARD_VALUES)
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode()


def _places(value):
    keys = range(len(value)) if isinstance(value, list) else value if type(value) is dict else ()
    for key in keys:
        yield value, key
        yield from _places(value[key])
