"""What a tournament's rules are pinned by. Changing a scenario voids its pins: add one."""

import random
from datetime import UTC, datetime, timedelta

from wulin_arena.tournament import entity, rounds
from wulin_schemas.combat import Recording, Script
from wulin_schemas.ids import content_hash
from wulin_schemas.ladder import Contender
from wulin_schemas.tournament import Terms, TournamentOpened

DEADLINE = datetime(2030, 1, 1, tzinfo=UTC)
BEFORE = DEADLINE - timedelta(seconds=1)
SECRET = "a secret"


def contender(number, version=1):
    code_hash = content_hash(f"{number} {version}".encode())
    return Contender(fighter=f"f{number}", version=version, sect="badao", code_hash=code_hash)


class Cup:
    """A tournament with no server. `records` has the events of each decision."""

    def __init__(self, entries=0, rules="1", secret=SECRET, invitations=(), **terms):
        self.state, self.records, self.matches, self.secret = entity.initial(), [], {}, secret
        usual = {"name": "Cup", "deadline": DEADLINE, "maps": ("temple",), "arena_rules": "1"}
        opened = TournamentOpened(
            rules=rules,
            terms=Terms(**usual | terms, invited=bool(invitations)),
            secret_hash=content_hash(secret.encode()),
        )
        self.do(entity.Open(opened, invitations))
        for number in range(entries):
            self.do(entity.Enter(contender(number), BEFORE))

    def do(self, command):
        events = list(entity.decide(command, self.state))
        for event in events:
            self.state = entity.evolve(self.state, event)
        self.records.append(events)
        return events

    def play(self, judge):
        """`judge(a, b)` is given the two fighters' numbers, and gives the side that wins."""
        self.do(entity.Close(self.secret, DEADLINE))
        while self.state.status == "playing":
            outcomes = {}
            for match_id, match in rounds.matches_of("cup", self.state).items():
                assert match_id not in self.matches
                self.matches[match_id] = match
                winner = judge(int(match.a.fighter[1:]), int(match.b.fighter[1:]))
                outcomes[match_id] = rounds.outcome_of(_recording(winner, match.setup.seed % 3))
            self.do(
                entity.Proceed(self.state.round, rounds.after_round("cup", self.state, outcomes))
            )
        return self


def _recording(winner, game):
    script = Script(actions=str(game))
    return Recording(
        rules="1", a=script, b=script, winner=winner, reason="knockout", frames=1, digest=""
    )


def by_luck(seed):
    draw = random.Random(seed)

    def judge(a, b):
        lead = 20 * (a - b) + draw.randrange(-500, 501)
        return "a" if lead > 30 else "b" if lead < -30 else None

    return judge


def tournament(rules):
    yield "numbers", rules
    for name, size, terms in [
        ("round robin", 7, {"sets": 2, "maps": ("temple", "bamboo_grove")}),
        ("knockout", 8, {"finalists": 6}),
        ("swiss", 19, {"format": "swiss", "finalists": 4}),
        ("alone", 1, {"finalists": 2}),
    ]:
        cup = Cup(size, rules.version, **terms)
        cup.do(entity.Enter(contender(0, version=2), BEFORE))
        cup.play(by_luck(size))
        yield name, [cup.records, cup.matches]
