"""What the story's rules are pinned by. Changing a scenario voids its pins: add one."""

import random
from datetime import UTC, datetime, timedelta
from functools import reduce

from msgspec.structs import replace

from tests.story import ferry
from wulin_schemas import player as events
from wulin_schemas import tools
from wulin_schemas.problems import Refusal
from wulin_schemas.vault import Encrypted
from wulin_story import commands, player
from wulin_story.source.world import read_world

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)
FILES = {
    "world.yaml": """
title: The Gate
premise: A keeper, a gate and a seal.
stages: {stranger: 0, friend: 5}
per_letter: {friendship: 12, effects: 2}
items:
  seal: {name: a seal, description: Cold.}
  tea: {name: tea, description: Hot.}
switches: {shown: The seal was shown., beaten: The keeper lost., open: The gate is open.}
quests:
  gate:
    title: The Gate
    steps:
      borrow: {hint: Borrow the seal., done_when: has seal}
      show: {hint: Show it., done_when: shown}
endings:
  force: {title: By Force, when: open and beaten, text: You pass.}
  favour: {title: By Favour, when: open, text: You pass.}
""",
    "characters/keeper.md": """---
name: The Keeper
tools:
  - change_friendship
  - give_item seal when friend and not shown
  - give_item tea
  - set_switch shown when has seal
  - take_item seal
  - duel when not beaten
duel: {fighter: novice, stand_in: novice, victory_sets: beaten}
---
You keep the gate.
## Duel won
Well fought.
## Duel lost
Try again.
## Says
Good day.
""",
    "characters/monk.md": """---
name: The Monk
reachable_when: shown
tools:
  - set_switch open when friend of keeper
  - take_item tea
---
You sweep.
## Away
Nobody answers.
## Says
Peace.
""",
}
WORLD = read_world(FILES, {"novice"}).world
CALLS = [
    *(tools.ChangeFriendship(change=change) for change in (-10, -1, 0, 2, 3, 10, 10)),
    *(tools.SetSwitch(switch=switch) for switch in ("shown", "beaten", "open")),
    *(tool(item=item) for tool in (tools.GiveItem, tools.TakeItem) for item in ("seal", "tea")),
    tools.Duel(),
    tools.UnreadableCall(meant="duel", reason="malformed_arguments"),
]


def any_command(rng, state):
    """Mostly one that fits the state, and now and then one that is late, early or repeated."""
    off = rng.choice([0] * 18 + [-1, 1])
    letter, now = state.letters + off, NOON + timedelta(days=state.letters // 4)
    turn, bout, day = state.turn, state.bout, now.date()
    character = turn.opened.character if turn else rng.choice(["keeper", "keeper", "monk"])
    sealed = Encrypted(player="p", ciphertext=rng.randbytes(4))

    def reply(occasion, answers=letter):
        return commands.WriteReply(
            answers=answers,
            occasion=occasion,
            content=sealed,
            thread=None,
            exchange=sealed if occasion == "answer" else None,
            tells_ending=bool(state.progress.ending),
        )

    opened = events.LetterOpened(
        letter=letter + 1,
        inbox_sequence=letter,
        character=character,
        edition=1,
        has_script=rng.random() < 0.2,
        received_at=now,
    )
    spent = {"letter": letter, "tokens": 10, "day": day}
    answer = events.AnswerRecorded(
        round=(len(turn.rounds) if turn else 0) + off,
        model="a model",
        content=sealed,
        calls=tuple(rng.choices(CALLS, k=rng.randrange(4))),
        final=rng.random() < 0.1,
        **spent,
    )
    condensed = events.MemoryCondensed(character=character, summary=sealed, **spent)
    reason = rng.choice(["player_tokens", "world_tokens", "model_unavailable"])
    held = events.LetterHeld(letter=letter, reason=reason, day=day)
    gift = events.Gift(
        items=rng.choice([(), ("tea",), ("sword",)]),
        switches=rng.choice([(), ("shown",), ("open",)]),
        friendship={"keeper": rng.choice([-95, 4, 95])},
    )
    outcome = rng.choice(["won", "lost", "lost", "called_off"])
    weighted = [
        (30, commands.OpenLetter(opened)),
        (40, commands.RecordAnswer(answer, WORLD)),
        (12, reply("answer")),
        (1, reply("away")),
        (10, commands.CondenseMemory(condensed)),
        (4, commands.HoldLetter(held, rng.choice([None, reply("waiting")]))),
        (3, commands.SettleDuel(bout.match if bout else "none", outcome, WORLD)),
        (3, reply("duel", bout.challenge.letter if bout else letter)),
        (1, commands.Grant(events.GiftGranted(gift=gift, edition=1), WORLD)),
        (2, commands.Block(rng.random() < 0.3)),
        (2, commands.SetAside(events.LetterSetAside(letter=letter))),
        (0.4, commands.Reset()),
    ]
    weights, choices = zip(*weighted, strict=True)
    return rng.choices(choices, weights)[0]


def decisions(rules, seed, count):
    """What came of each command, and the state after it."""
    rng, state = random.Random(seed), player.initial()
    for _ in range(count):
        try:
            decided = list(player.decide(any_command(rng, state), state, rules))
        except Refusal as refusal:
            yield refusal.code, state
        else:
            state = reduce(player.evolve, decided, state)
            yield decided, state


FERRY_CALLS = [
    *(tools.UseTool(name="sell", arguments={"ware": ware}) for ware in ("map", "lamp")),
    *(tools.UseTool(name="sell_buns", arguments={"amount": amount}) for amount in (1, 3, 6)),
    tools.UseTool(name="cross"),
    tools.SetSwitch(switch="asked"),
    tools.ClearSwitch(switch="flooded"),
    tools.ChangeFriendship(change=3),
]


class RandomFerry(ferry.Game):
    def __init__(self, rules, rng):
        super().__init__()
        self.rules, self.rng = rules, rng

    def _answer(self, opened):
        answer = self.answer(*self.rng.choices(FERRY_CALLS, k=self.rng.randrange(4)))
        self.do(commands.RecordAnswer(replace(answer, letter=opened.letter), self.world))
        self.reply("answer", opened.letter)


def crossing(rules, seed):
    """What was decided and when, less what is encrypted."""
    rng = random.Random(seed)
    game = RandomFerry(rules, rng)
    for _ in range(40):
        game.stopped = rng.random() < 0.1
        game.send(rng.choice(["ferryman", "hermit"]), rng.choice(["echo", "open sesame", "hello"]))
        rng.choice([game.wait, game.be_down])(hours=rng.choice([0, 1, 1, 30, 80]))
        if rng.random() < 0.1:
            game.grant(counts={"coins": 18})
        if rng.random() < 0.07:
            game.do(commands.Reset())
    for _ in range(22):
        game.send("hermit", "hello")
    return [
        (time, [replace(event, **dict.fromkeys(_encrypted(event))) for event in decided])
        for time, decided in game.timed
    ]


def _encrypted(event):
    return (name for name in event.__struct_fields__ if isinstance(getattr(event, name), Encrypted))


def story(rules):
    for seed in range(3 if rules.extended else 0):
        yield f"crossing {seed}", crossing(rules, seed)
    for seed in range(6):
        yield (
            f"player {seed}",
            [
                (decided, state.progress, [len(m.exchanges) for m in state.memories.values()])
                for decided, state in decisions(rules, seed, 400)
            ],
        )
