"""Which texts hold a term, without the texts: a Bloom filter for every few sentences of each."""

import hashlib
import math
import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

import msgspec

from wulin_story.recall.terms import sentences_of, terms_of

Writer = Literal["player", "character"]

# A full filter claims about one term in 1,500 that it lacks.
FILTER_BYTES = 128
_TERMS_IN_A_FILTER = 64
_SHARE_OF_RARE_TERMS_IN_NEWS = 0.2
_BITS_OF_A_TERM = struct.Struct("<7H")


class Source(msgspec.Struct, frozen=True, array_like=True):
    """Where one letter or reply is in the log. `letter` is its number, or the one it follows."""

    character: str
    writer: Writer
    letter: int
    sequence: int


class Page(msgspec.Struct, frozen=True):
    """Each source has so many filters for its news and so many for the rest, in this order."""

    sources: tuple[tuple[Source, int, int], ...] = ()
    filters: bytes = b""

    def adding(self, source: Source, text: str, earlier: Sequence["Page"] = ()) -> "Page":
        """What is news is told from this page and the one before it."""
        known = Index([*earlier[-1:], self], source.character)
        sentences: dict[bool, list[frozenset[str]]] = {True: [], False: []}
        for terms in map(terms_of, sentences_of(text)):
            sentences[known.is_news(terms, seen=0)].append(terms)
        news, rest = ([*map(_filter_of, _stretches(each))] for each in sentences.values())
        filters = b"".join([self.filters, *news, *rest])
        return Page((*self.sources, (source, len(news), len(rest))), filters)


class Stretch(NamedTuple):
    """The sentences of one filter."""

    source: Source
    is_news: bool


class Index:
    """What one character has read and written."""

    def __init__(self, pages: Iterable[Page], character: str) -> None:
        self.stretches: list[Stretch] = []
        """The oldest first."""
        filters = bytearray()
        for page in pages:
            start = 0
            for source, news, rest in page.sources:
                end = start + (news + rest) * FILTER_BYTES
                if source.character == character:
                    self.stretches += [Stretch(source, True)] * news
                    self.stretches += [Stretch(source, False)] * rest
                    filters += page.filters[start:end]
                start = end
        # One number holds the same byte of every filter, so one `&` tests a bit in all of them.
        self._slices = [int.from_bytes(filters[n::FILTER_BYTES]) for n in range(FILTER_BYTES)]
        self._everywhere = int.from_bytes(b"\x01" * len(self.stretches))
        self._found: dict[str, int] = {}

    def is_news(self, terms: frozenset[str], *, seen: int) -> bool:
        """Whether a sentence has terms that at most `seen` stretches have. Small talk has none."""
        rare = sum(self._holding(term).bit_count() <= seen for term in terms)
        return rare >= max(1, len(terms) * _SHARE_OF_RARE_TERMS_IN_NEWS)

    def rarity(self, term: str) -> float:
        """The inverse document frequency, or 0 for a term that is nowhere."""
        count = self._holding(term).bit_count()
        return math.log(1 + len(self.stretches) / count) if count else 0

    def stretches_with(self, term: str) -> Iterator[int]:
        marks, place = self._holding(term).to_bytes(len(self.stretches)), -1
        while (place := marks.find(1, place + 1)) >= 0:
            yield place

    def _holding(self, term: str) -> int:
        if term not in self._found:
            found = self._everywhere
            for bit in _bits_of(term):
                found &= self._slices[bit // 8] >> bit % 8
            self._found[term] = found
        return self._found[term]


def _stretches(sentences: Iterable[frozenset[str]]) -> Iterator[set[str]]:
    gathered: set[str] = set()
    for terms in sentences:
        if gathered and len(gathered | terms) > _TERMS_IN_A_FILTER:
            yield gathered
            gathered = set()
        gathered |= terms
        # Only a very long sentence is spread over several.
        while len(gathered) > _TERMS_IN_A_FILTER * 3 // 2:
            part = set(islice(sorted(gathered), _TERMS_IN_A_FILTER))
            yield part
            gathered -= part
    if gathered:
        yield gathered


def _filter_of(terms: Iterable[str]) -> bytes:
    bits = {bit for term in terms for bit in _bits_of(term)}
    return sum(1 << bit for bit in bits).to_bytes(FILTER_BYTES, "little")


def _bits_of(term: str) -> Sequence[int]:
    digest = hashlib.blake2b(term.encode(), digest_size=_BITS_OF_A_TERM.size).digest()
    return [number % (8 * FILTER_BYTES) for number in _BITS_OF_A_TERM.unpack(digest)]
