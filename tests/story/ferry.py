"""A world with all that version 2 of the rules adds, and a game of it with a clock of its own.

The pins of tests/rules are made with this world, so edit a copy.
"""

import dataclasses
from datetime import timedelta
from functools import cache

import msgspec

from tests.story.playing import NOON, OfflinePlayer, read, sealed
from wulin_schemas.envelope import Envelope, Record, store
from wulin_schemas.player import Gift, GiftGranted, LetterOpened, LetterSetAside, ReplyWritten
from wulin_schemas.world import WorldPublished
from wulin_story import commands, player, scheduling
from wulin_story.audit import Editions, review
from wulin_story.progress import holds
from wulin_story.script import choose_line
from wulin_story.words import said_in

WORLD, FERRYMAN, HERMIT = "world.yaml", "characters/ferryman.md", "characters/hermit.md"
FILES = {
    WORLD: """title: The Ferry
premise: A river, and a traveller who must cross it.
stages: {stranger: 0, friend: 5}
items:
  map: {name: a map}
  lamp: {name: a lamp}
switches:
  asked: The riddle has been asked.
  flooded: The river is in flood.
  crossed: The player is across.
counts:
  coins: {name: copper coins, start: 2, max: 20}
  buns: {name: buns}
  suspicion:
words:
  riddle:
    accepts: [echo, こだま, 回声]
    about: The answer to the riddle.
    to: ferryman
    when: asked
    does: add 3 coins
  password:
    accepts: open sesame
tools:
  sell:
    description: Sell a map or a lamp for three coins.
    arguments:
      ware: one of map, lamp
    does: subtract 3 coins, give_item ware
  sell_buns:
    description: Sell buns at two coins each.
    arguments:
      amount: {type: 1 to 5, description: How many.}
    when: amount <= 2 or friend of ferryman
    does: subtract 2 * amount coins, add amount buns, change_friendship 4
  cross:
    description: Row the player over by the secret channel.
    when: has map and not flooded
    does: set_switch crossed
endings:
  across: {title: Across, when: crossed and days < 10, text: You have won.}
  winter: {title: Winter, when: days >= 10 or letters > 99, text: The river freezes.}
""",
    FERRYMAN: """---
name: The Ferryman
tools:
  - set_switch asked
  - sell
  - sell_buns
  - cross
---

You keep the ferry.

## Says

- hears: riddle
- does: set_switch asked

What speaks with no mouth?

## Says

- hears: map
- does: sell map

Three coins.

## Says

- hears: cross
- does: cross

Get in.

## Says

Good day.

## Writes storm when has map and not crossed

- after: 1 day
- does: set_switch flooded

The river is rising.

## Nudges when not has map

- after: 3 days

Still there?

## Nudges again

- after: 5 days

The ferry will not wait.
""",
    HERMIT: """---
name: The Hermit
reachable_when: said password
answers_after:
  - 2 hours when not friend
tools:
  - change_friendship
  - clear_switch flooded
---

You live in a cave.

## Away

The rock does not move.

## Says

- hears: flood
- does: clear_switch flooded

It will fall.

## Says

Peace.

## Writes when said riddle

I heard that.
""",
}


@cache
def ferry():
    reading = read(FILES)
    assert reading.findings == []
    return reading.world


def record(sequence, events, time):
    stored = [store(event) for event in events]
    envelope = Envelope(
        id="r", kind="any", entity="p", time=time, correlation="c", causation=None, events=stored
    )
    return Record(sequence, "any", msgspec.json.encode(envelope))


def first_fault(world, timed_decisions):
    """What an auditor finds in the records of a game."""
    editions, state = Editions(), player.initial()
    editions.add(record(1, [WorldPublished(edition=1, cast=(), world=world)], NOON))
    for sequence, (time, events) in enumerate(timed_decisions, 10):
        state, fault = review(record(sequence, events, time), state, editions)
        if fault:
            return fault
    return None


class Game(OfflinePlayer):
    """`post` puts a letter in the inbox, and `run` does what a server would."""

    def __init__(self, world=None):
        super().__init__(world or ferry())
        self.now, self.stopped = NOON, False
        self.inbox, self.timed = [], []

    def do(self, command):
        events = super().do(command)
        self.timed += [(self.now, events)] if events else []
        return events

    def post(self, character, text):
        self.inbox.append((character, text, self.now))
        return self

    def send(self, character, text):
        return self.post(character, text).run()

    def wait(self, **time):
        """With the server up all the while."""
        end = self.now + timedelta(**time)
        while (due := scheduling.next_due(self.state)) and due <= end:
            self.now = due
            self.run()
        self.now = end
        return self

    def be_down(self, **time):
        self.now += timedelta(**time)
        return self

    def grant(self, **gift):
        self.do(commands.Grant(GiftGranted(gift=Gift(**gift), edition=self.edition), self.world))
        return self.run()

    def next_command(self):
        number, waiting = self.state.letters + 1, None
        if number <= len(self.inbox):
            character, _, time = self.inbox[number - 1]
            waiting = LetterOpened(
                letter=number,
                inbox_sequence=1,
                character=character,
                edition=self.edition,
                has_script=False,
                received_at=time,
            )
        command = scheduling.next_command(
            self.state, self.world, self.edition, self.now, waiting, stopped=self.stopped
        )
        if isinstance(command, commands.OpenLetter):
            text = self.inbox[command.opened.letter - 1][1]
            return dataclasses.replace(command, said=said_in(text, self.world))
        if isinstance(command, commands.FireTimer) and (
            due := scheduling.letter_due(command, self.state)
        ):
            reply = commands.WriteReply(
                answers=0, occasion=due.occasion, content=sealed(), thread=None
            )
            return dataclasses.replace(command, reply=reply)
        return command

    def run(self):
        while command := self.next_command():
            assert self.do(command), command
            assert self.do(command) == [], "a second replica would do it again"
            if self.state.turn:
                self._answer(self.state.turn.opened)
        return self

    def _answer(self, opened):
        character = self.world.characters[opened.character]
        if self.state.blocked:
            self.do(commands.SetAside(LetterSetAside(letter=opened.letter)))
        elif holds(character.reachable_when, self.world, self.state.progress):
            line = choose_line(self.inbox[opened.letter - 1][1], self.standing)
            answer = msgspec.structs.replace(self.answer(*line.calls), letter=opened.letter)
            self.do(commands.RecordAnswer(answer, self.world))
            self.reply("answer", opened.letter)
        else:
            self.reply("away", opened.letter)

    def events(self, kind):
        return [event for events in self.decisions for event in events if isinstance(event, kind)]

    @property
    def mail(self):
        """Hours since the start, who wrote, and the letter answered or else the occasion."""
        return [
            ((time - NOON) / timedelta(hours=1), event.character, event.answers or event.occasion)
            for time, events in self.timed
            for event in events
            if isinstance(event, ReplyWritten)
        ]

    def audited(self):
        assert first_fault(self.world, self.timed) is None
        return self
