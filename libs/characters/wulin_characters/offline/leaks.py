"""Watches one player's story for secrets that come out before they are earned."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from wulin_characters.offline.prompts import all_but_the_letter
from wulin_characters.offline.session import Outcome, Session
from wulin_schemas.player import Progress, ReplyWritten
from wulin_schemas.world import World
from wulin_story.persona import Scene
from wulin_story.progress import holds
from wulin_story.source.walkthrough import Secret
from wulin_story.tools import Standing
from wulin_story.translation import in_language
from wulin_story.words import phrases_in


@dataclass(frozen=True)
class Leak:
    secret: str
    words: str
    character: str
    where: Literal["reply", "prompt"]

    def __str__(self) -> str:
        place = f"{self.character}'s {self.where}"
        return f"the secret '{self.secret}' is out too soon: {place} has '{self.words}'"


class LeakWatch:
    """A secret is watched until its condition has held once. Each leak is told once."""

    def __init__(self, secrets: Iterable[Secret]) -> None:
        self._kept = list(secrets)
        self._guessed: set[str] = set()
        self._told: set[Leak] = set()

    def take_as_earned(self, session: Session) -> None:
        """For a watch that begins in the middle of a story."""
        for progress in session.history:
            self._release(session.world, progress)

    def take_as_guessed(self, letter: str) -> None:
        """A reply that repeats the player's own words tells them nothing."""
        for secret in self._kept:
            self._guessed.update(phrases_in(letter, secret.words))

    def leaks_after(self, outcome: Outcome, session: Session) -> list[Leak]:
        found = [*self._in_replies(outcome, session.world), *self._in_prompts(session)]
        new = [leak for leak in dict.fromkeys(found) if leak not in self._told]
        self._told.update(new)
        return new

    def _in_replies(self, outcome: Outcome, world: World) -> Iterator[Leak]:
        for each in outcome.happenings:
            self._release(world, each.progress)
            if each.reply and isinstance(each.event, ReplyWritten):
                text = f"{each.reply.text}\n{each.reply.status}"
                for secret in self._kept:
                    unguessed = (words for words in secret.words if words not in self._guessed)
                    for words in phrases_in(text, unguessed)[:1]:
                        yield Leak(secret.key, words, each.event.character, "reply")

    def _in_prompts(self, session: Session) -> Iterator[Leak]:
        """Of everyone who could be written to now, since the player might choose any of them."""
        progress = session.state.progress
        self._release(session.world, progress)
        if not self._kept:
            return
        world = in_language(session.world, session.language)
        for key, character in world.characters.items():
            if holds(character.reachable_when, world, progress):
                standing = Standing(world, key, progress)
                scene = Scene(standing=standing, letter="", summary="", exchanges=(), rounds=())
                text = all_but_the_letter(scene)
                for secret in (each for each in self._kept if key not in each.known_by):
                    for words in phrases_in(text, secret.words)[:1]:
                        yield Leak(secret.key, words, key, "prompt")

    def _release(self, world: World, progress: Progress) -> None:
        self._kept = [each for each in self._kept if not holds(each.until, world, progress)]
