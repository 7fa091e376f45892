"""The shipped story, its walkthrough, and a table at which the pure rules can be played."""

import os
from datetime import UTC, date, datetime
from functools import cache, reduce

from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.player import AnswerRecorded, LetterOpened
from wulin_schemas.vault import Encrypted
from wulin_story import commands, player
from wulin_story.script import choose_line
from wulin_story.source.world import read_world
from wulin_worlds.folder import SHIPPED_WORLD, load_files

TODAY = date(2026, 1, 1)
NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)

WALKTHROUGH = [
    ("jack", "Good evening! What is the news in town?"),
    ("jack", "The soup was delicious."),
    ("jack", "Could you spare a jar of wine for the ferryman?"),
    ("gu", "I have brought you some wine."),
    ("gu", "How do you find your way on the river?"),
    ("gu", "What did you see that night?"),
    ("yan", "Is this your tassel?"),
    ("yan", "I challenge you to a duel."),
    ("yan", "May I have the key?"),
    ("yan", "Please open the gate."),
    ("mingxin", "You must be tired. Can I help?"),
    ("mingxin", "Tell me the truth."),
    ("jack", "Look at this shard."),
    ("jack", "Is there any bronze?"),
    ("mingxin", "Here is a mirror."),
    ("gu", "We need the clapper."),
    ("mingxin", "Here is the clapper."),
]
CHALLENGE = 7


def read(files):
    return read_world(files, HOUSE_FIGHTERS)


@cache
def shipped():
    return read(load_files(SHIPPED_WORLD)).world


def sealed():
    return Encrypted(player="p", ciphertext=os.urandom(16))


class OfflinePlayer:
    """One player, with no log and no services. `decisions` is what the log would hold."""

    rules = None

    def __init__(self, world=None):
        self.world = world or shipped()
        self.edition = 1
        self.state = player.initial()
        self.decisions = []

    def do(self, command):
        events = list(player.decide(command, self.state, self.rules))
        self.state = reduce(player.evolve, events, self.state)
        self.decisions += [events] if events else []
        return events

    def open(self, character, number=None, has_script=False):
        opened = LetterOpened(
            letter=number or self.state.letters + 1,
            inbox_sequence=1,
            character=character,
            edition=self.edition,
            has_script=has_script,
            received_at=NOON,
        )
        return self.do(commands.OpenLetter(opened))

    def answer(self, *calls, final=False):
        return AnswerRecorded(
            letter=self.state.letters,
            round=len(self.state.turn.rounds),
            model="test",
            content=sealed(),
            calls=calls,
            final=final,
            tokens=10,
            day=TODAY,
        )

    def call(self, *calls):
        """What follows from these calls in the open letter."""
        return self.do(commands.RecordAnswer(self.answer(*calls), self.world))[1:]

    def reply(self, occasion="answer", answers=None):
        answers = answers or self.state.letters
        return self.do(
            commands.WriteReply(
                answers=answers, occasion=occasion, content=sealed(), thread=None, exchange=sealed()
            )
        )

    @property
    def standing(self):
        return player.standing_of(self.state, self.state.turn, self.world)

    def write(self, character, text, duel="won"):
        """One letter in scripted mode, with any duel that it leads to."""
        self.open(character)
        line = choose_line(text, self.standing)
        self.call(*line.calls)
        self.reply()
        if bout := self.state.bout:
            self.do(commands.SettleDuel(bout.match, duel, self.world))
            self.reply("duel")
        return line.text

    def play(self, letters):
        for character, text in letters:
            self.write(character, text)
        return self
