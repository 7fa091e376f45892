"""Cuts text into sentences, and sentences into the terms by which they are compared.

English has stems. Chinese and Japanese mark no words, so they have characters and pairs of them.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

import Stemmer

from wulin_story.recall import vocabulary

MAX_SENTENCE_BYTES = 360

_SENTENCE = re.compile(
    r"""[^\n]+?(?:(?<!\b[A-Z])(?<!\b[MD]r)(?<!\bMrs)[.!?…]+["'”’)]*(?=\s|$)|[。！？]+[」』”）]*|$)""",
    re.M,
)
# Mail clients wrap a paragraph at about 70 columns. A shorter line ends where its writer meant.
_WRAP = re.compile(r"\n(?=\S)(?:(?<=.{56}\n)|(?<=[^\x00-\x7f]{12}.{16}\n))")
_BETWEEN_WIDE = re.compile(r" (?=[\u3000-\u9fff])(?<=[\u3000-\u9fff\uff00-\uffef] )")
_PAUSE = re.compile(r".{20,}[\s,;，、；]", re.S)
_QUESTION = re.compile(r"[?？]\W*$|(?:か|っけ|かな|かしら|[吗嗎呢]|[来來][着著])\W*$")
_HAN = "\u3400-\u9fff\U00020000-\U0002ffff々"
_RUN = re.compile(
    rf"(?P<han>[{_HAN}]+)|(?P<katakana>[ァ-ヶー]+)|(?P<hiragana>[ぁ-ゖ]+)|"
    rf"(?P<word>[^\W_{_HAN}ぁ-ー]+)(?:['’][a-z]+)?"
)
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


def sentences_of(text: str) -> Iterator[str]:
    """One that runs on is cut at a pause, so that any of them fits in a prompt."""
    unwrapped = _BETWEEN_WIDE.sub("", _WRAP.sub(" ", text))
    for found in _SENTENCE.finditer(unwrapped):
        rest = " ".join(found[0].split())
        while rest:
            piece = rest[:MAX_SENTENCE_BYTES].encode()[:MAX_SENTENCE_BYTES].decode(errors="ignore")
            if piece != rest and (pause := _PAUSE.match(piece)):
                piece = pause[0]
            yield piece.strip()
            rest = rest[len(piece) :].lstrip()


def is_question(sentence: str) -> bool:
    return bool(_QUESTION.search(sentence) or vocabulary.ASKS_TO_RECALL.search(sentence))


def terms_of(sentence: str) -> frozenset[str]:
    text = unicodedata.normalize("NFKC", sentence).casefold()
    terms, words, synonyms = set[str](), [], []
    if not text.isascii():
        synonyms = vocabulary.UNSPACED_SYNONYMS.findall(text)
        text = vocabulary.FRAMING.sub(" ", text)
    for run in _RUN.finditer(text):
        if word := run["word"]:
            words.append(vocabulary.BASE_FORMS.get(word, word))
        elif run["han"]:
            terms.update(_pairs(run[0]), run[0])
        elif run["katakana"]:
            terms.update(_pairs(run[0].translate(_TO_HIRAGANA)))
        else:
            terms.update(_pairs(run[0]))
    terms.update(filter(None, map(vocabulary.SAME_AS.get, [*words, *synonyms])))
    # With no cache, which would keep a player's words after their erasure.
    stemmer = Stemmer.Stemmer("english", 0)
    return frozenset(terms.union(stemmer.stemWords(set(words) - vocabulary.COMMON_WORDS)))


def _pairs(run: str) -> Iterator[str]:
    return map("".join, pairwise(run))
