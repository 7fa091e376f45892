"""`wulin bench memory`: whether a fact from an old letter is in the prompt that asks about it."""

import random
import sys
from collections.abc import Sequence
from time import process_time
from typing import Literal, TypeVar

from wulin.bench._correspondence import Correspondence, EchoModel, Fact, plant, world_in
from wulin.bench._report import Count, Figure, Report, compare, show
from wulin.options import Flag, JsonOption
from wulin_characters.chat import with_tools
from wulin_characters.offline.context import MemoryCache, NoCipher
from wulin_characters.offline.session import Session
from wulin_schemas.languages import LANGUAGES
from wulin_schemas.vault import Encrypted
from wulin_worlds.folder import STARTER_WORLD

T = TypeVar("T")

_CHARACTER = "shu"
_LONG_IN_SHORT_ONES = 5


async def command(
    *,
    facts: Literal["held-out", "held-out-2", "tuning"] = "held-out",
    letters: Count = 200,
    questions: Count | None = None,
    growth: bool = True,
    seed: int = 1,
    misses: Flag = False,
    json: JsonOption = False,
) -> None:
    """Plant facts in a long correspondence in each language, and ask about each in other words.

    The letters go through the real turn, offline. No model takes notes, so a fact counts only if
    its own words are in the prompt.

    Parameters
    ----------
    facts
        A model wrote each set. Recall was adjusted on the tuning set alone.
    questions
        Ask only this many in each language.
    growth
        Also compare the cost of a letter with that after five times as many.
    misses
        Print each question whose fact was not in the prompt.
    """
    figures, found, before, asked = [], 0, 0, 0
    for language in LANGUAGES:
        planted = plant(facts, language, letters, random.Random(seed))
        session = await _played(planted)
        chosen = planted.facts[:questions]
        recent = [await _has(session, fact, recalls=False) for fact in chosen]
        recalled = [await _has(session, fact, recalls=True) for fact in chosen]
        for fact, is_there in zip(chosen, recalled, strict=True):
            if misses and not is_there:
                print(f"{fact.statement}\n  {fact.question}", file=sys.stderr)
        unit = f"of {len(chosen)}; {sum(recent)} with no recall"
        figures.append(Figure(f"Facts in the prompt, {language}", sum(recalled), unit))
        found, before, asked = found + sum(recalled), before + sum(recent), asked + len(chosen)
    unit = f"% (target 90); {100 * before / asked:.1f}% with no recall"
    figures.append(Figure(f"Facts in the prompt, {facts}", 100 * found / asked, unit))
    cost = await _cost(facts, letters, seed) if growth else Report()
    show(Report(figures=figures) + cost, json)


async def _played(planted: Correspondence) -> Session:
    """The index is made once at the end. It is the same as one made letter by letter."""
    session = Session(world_in(STARTER_WORLD), EchoModel(planted.goodbye))
    session.context.memory_cache = None
    for letter, reply in planted.exchanges:
        await session.write(_CHARACTER, letter, EchoModel(reply))
    session.context.memory_cache = MemoryCache()
    await session.write(_CHARACTER, planted.goodbye)
    return session


async def _has(session: Session, fact: Fact, *, recalls: bool) -> bool:
    asking = session.copy()
    if not recalls:
        asking.context.memory_cache = None
    scene = (await asking.write(_CHARACTER, fact.asked_in)).scenes[0]
    prompt = "".join(message["content"] for message in with_tools(scene).messages)
    return "".join(fact.statement.split()) in "".join(prompt.split())


class _CountingCipher(NoCipher):
    def __init__(self) -> None:
        self.sizes: list[int] = []

    async def decrypt(self, encrypted: Encrypted, shape: type[T]) -> T:
        self.sizes.append(len(encrypted.ciphertext))
        return await super().decrypt(encrypted, shape)


async def _cost(facts: str, letters: int, seed: int) -> Report:
    """On a server each decryption is a trip to the vault, and most follow one to the log."""
    lengths = (letters * _LONG_IN_SHORT_ONES, letters)
    long, short = [await _costs(plant(facts, "en", n, random.Random(seed))) for n in lengths]
    work, beside = (f"A letter after {length:,}" for length in lengths)
    units = ("decryptions", "KiB decrypted", "ms of CPU")
    return Report(
        rows=[
            compare(work, beside.lower(), unit, *costs)
            for unit, *costs in zip(units, long, short, strict=True)
        ]
    )


async def _costs(planted: Correspondence) -> list[Sequence[float]]:
    session, costs = await _played(planted), []
    for fact in planted.facts[:5]:
        cipher = session.context.vault = _CountingCipher()
        began_s = process_time()
        await session.write(_CHARACTER, fact.asked_in)
        spent_ms = 1000 * (process_time() - began_s)
        costs.append((len(cipher.sizes), sum(cipher.sizes) / 1024, spent_ms))
    return list(zip(*costs, strict=True))
