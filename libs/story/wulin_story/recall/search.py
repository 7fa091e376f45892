"""Two steps: the index names a few texts, and then their sentences are weighed one by one.

Each sentence of the new letter searches by itself, so that small talk cannot hide a question.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import TypeVar

from wulin_story.recall.index import Index, Source, Writer
from wulin_story.recall.quoting import MAX_RECALL_BYTES, Passage, quoted
from wulin_story.recall.terms import is_question, sentences_of, terms_of
from wulin_story.recall.vocabulary import ASKS_TO_RECALL, FIRST_PERSON, REFERS_BACK, SECOND_PERSON

T = TypeVar("T")

MAX_TEXTS = 20
_MAX_QUERIES = 24
_TERMS_OF_A_QUERY = 24
_QUESTION_WEIGHT = 5
_NEWS_WEIGHT = 3
_WRITER_WEIGHT = 1.5
# A sentence's rare terms are in its own stretch, and perhaps in an answer to it.
_SEEN_AND_STILL_NEWS = 3
# A passage must have this share of the best score that its query found.
_WORTH_QUOTING = 0.1
_NEIGHBOUR_SHARE = 0.3
_REPEAT_PENALTY = 0.3
_WITH_THE_NEXT_BELOW_BYTES = 200
_WITH_THE_LAST_BELOW_BYTES = 120


@dataclass(frozen=True)
class Query:
    """One sentence of the new letter, as the weight of each term that the index has."""

    weights: Mapping[str, float]
    urgency: float
    likely_writer: Writer | None

    def prior(self, source: Source, is_news: bool) -> float:
        by_writer = _WRITER_WEIGHT if source.writer == self.likely_writer else 1
        return by_writer * (_NEWS_WEIGHT if is_news else 1)

    def score(self, terms: frozenset[str]) -> float:
        return sum(weight for term, weight in self.weights.items() if term in terms)


@dataclass(frozen=True, eq=False)
class _Sentence:
    source: Source
    text: str
    terms: frozenset[str]
    before: str
    after: str
    nearby_terms: frozenset[str]
    is_news: bool


def queries_of(letter: str, index: Index) -> list[Query]:
    """Of a long letter, the questions and then the sentences with the rarest terms."""
    sentences = {sentence: terms_of(sentence) for sentence in sentences_of(letter)}
    weights = {term: index.rarity(term) ** 2 for term in frozenset().union(*sentences.values())}
    queries = []
    for sentence, terms in sentences.items():
        known = nlargest(_TERMS_OF_A_QUERY, ((weights[t], t) for t in terms if weights[t]))
        if known:
            urgency = known[0][0] ** 0.25 * (_QUESTION_WEIGHT if is_question(sentence) else 1)
            queries.append(
                Query({term: weight for weight, term in known}, urgency, _likely_writer(sentence))
            )
    return nlargest(_MAX_QUERIES, queries, key=lambda query: query.urgency)


def _likely_writer(sentence: str) -> Writer | None:
    """Each is the likelier to have told of their own affairs."""
    about = ASKS_TO_RECALL.sub("", sentence)
    return (
        "player"
        if FIRST_PERSON.search(about)
        else "character"
        if SECOND_PERSON.search(about)
        else None
    )


def likely_sources(queries: Sequence[Query], index: Index) -> list[Source]:
    rankings = []
    for query in queries:
        scores = defaultdict[int, float](float)
        for term, weight in query.weights.items():
            for stretch in index.stretches_with(term):
                scores[stretch] += weight
        found = ((scores[place], index.stretches[place]) for place in sorted(scores, reverse=True))
        best = _varied((score * query.prior(*stretch), stretch.source) for score, stretch in found)
        rankings.append(list(dict.fromkeys(best)))
    return list(dict.fromkeys(_in_turns(queries, rankings)))[:MAX_TEXTS]


def best_passages(
    queries: Sequence[Query], index: Index, texts: Mapping[Source, str], shown: Iterable[str]
) -> tuple[Passage, ...]:
    """As many as fit, oldest first. Sentences of `shown` are in the prompt already."""
    said = {sentence for text in shown for sentence in sentences_of(text)}
    newest_first = sorted(texts, key=lambda source: source.sequence, reverse=True)
    sought = {term for query in queries for term in query.weights}
    sentences = [
        each for source in newest_first for each in _sentences(source, texts[source], index, sought)
    ]
    unseen = [sentence for sentence in sentences if sentence.text not in said]
    chosen: dict[_Sentence, Passage] = {}
    for sentence in _in_turns(queries, [_ranked(unseen, query) for query in queries]):
        if sentence.text not in said:
            parts = _in_context(sentence, said)
            passage = Passage(sentence.source.letter, sentence.source.writer, " ".join(parts))
            if len(quoted([*chosen.values(), passage]).encode()) > MAX_RECALL_BYTES:
                break
            chosen[sentence] = passage
            said.update(parts)
    in_order = sorted(chosen, key=lambda each: (each.source.sequence, sentences.index(each)))
    return tuple(chosen[sentence] for sentence in in_order)


def _sentences(source: Source, text: str, index: Index, sought: set[str]) -> Iterator[_Sentence]:
    """Those with a term that is sought."""
    texts = ["", *sentences_of(text), ""]
    terms = list(map(terms_of, texts))
    for n in range(1, len(texts) - 1):
        if sought.isdisjoint(terms[n]):
            continue
        nearby = (terms[n - 1] | terms[n + 1]) - terms[n]
        is_news = index.is_news(terms[n], seen=_SEEN_AND_STILL_NEWS)
        yield _Sentence(source, texts[n], terms[n], texts[n - 1], texts[n + 1], nearby, is_news)


def _ranked(sentences: Sequence[_Sentence], query: Query) -> list[_Sentence]:
    scored, sought = [], frozenset(query.weights)
    for sentence in sentences:
        if not sought.isdisjoint(sentence.terms):
            score = query.score(sentence.terms)
            score += _NEIGHBOUR_SHARE * query.score(sentence.nearby_terms)
            score *= query.prior(sentence.source, sentence.is_news)
            # The same question asked before is the closest match of all, and tells nothing.
            scored.append((score / 2 if is_question(sentence.text) else score, sentence))
    return _varied(scored)


def _varied(newest_first: Iterable[tuple[float, T]]) -> list[T]:
    """The best by score. Equal scores match the same terms, so each counts less than the last.

    Then twenty letters about one thing leave room for the one about another. The newest of them
    leads, since it may correct the others.
    """
    equals, scored = Counter[float](), []
    for score, found in newest_first:
        equals[score] += 1
        scored.append((score / equals[score] ** _REPEAT_PENALTY, found))
    best = nlargest(2 * MAX_TEXTS, scored, key=lambda pair: pair[0])
    return [found for score, found in best if score >= _WORTH_QUOTING * best[0][0]]


def _in_turns(queries: Sequence[Query], rankings: Sequence[Sequence[T]]) -> list[T]:
    """All the rankings as one. A query gets places in proportion to its urgency."""
    places = [
        (query.urgency / rank, found)
        for query, ranking in zip(queries, rankings, strict=True)
        for rank, found in enumerate(ranking, 1)
    ]
    return [found for _, found in sorted(places, key=lambda place: place[0], reverse=True)]


def _in_context(sentence: _Sentence, said: set[str]) -> list[str]:
    """What follows may finish the thought, and what goes before may say who "she" is."""
    parts = [sentence.text]
    if sentence.after and _is_short(parts, _WITH_THE_NEXT_BELOW_BYTES):
        parts.append(sentence.after)
    refers_back = REFERS_BACK.match(sentence.text)
    if sentence.before and (refers_back or _is_short(parts, _WITH_THE_LAST_BELOW_BYTES)):
        parts.insert(0, sentence.before)
    return [part for part in parts if part not in said]


def _is_short(parts: list[str], limit_bytes: int) -> bool:
    return len("".join(parts).encode()) < limit_bytes
