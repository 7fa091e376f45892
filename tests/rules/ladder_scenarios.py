"""What the ladder's rules are pinned by. Changing a scenario voids its pins: add one."""

import random
from datetime import UTC, datetime
from itertools import count

import msgspec

from wulin_arena import ladder
from wulin_arena.ranking import rounds
from wulin_arena.ranking.board import Board
from wulin_arena.ranking.results import Results
from wulin_arena.standings import Standings
from wulin_audit.statements import Checkpoint, standings_text
from wulin_schemas.combat import Recording, Script
from wulin_schemas.conduct import Conduct
from wulin_schemas.envelope import Envelope, Record, store
from wulin_schemas.fighter import FIGHTER, CodeSubmitted, FighterBanned, FighterRegistered
from wulin_schemas.ladder import LADDER, Candidate, Contender
from wulin_schemas.match import MATCH, MatchPlayed

AT = Checkpoint("wulin/pins", 1, bytes(32))
HOUSE = {"a_novice": 1200, "b_adept": 1500, "a_master": 1750, "b_master": 1850}
PLAYERS = {f"p{number}": 900 + 130 * number for number in range(13)}
STRENGTHS = HOUSE | PLAYERS | {"broken": 0}


class Season:
    """A field whose results are drawn from strengths. In it, one resubmits and one is banned."""

    def __init__(self, *folds):
        self._folds, self._rng = folds, random.Random(1)
        for name in STRENGTHS:
            token_hash = None if name in HOUSE else "0" * 64
            registered = FighterRegistered(name=name, sect="s", agent=None, token_hash=token_hash)
            self.log(FIGHTER, name, registered)
            self.log(FIGHTER, name, CodeSubmitted(code_version=1, code_hash=name))

    def log(self, kind, entity, event):
        envelope = Envelope(
            id="", kind=kind.name, entity=entity, time=datetime.fromtimestamp(0, UTC),
            correlation="", causation=None, events=[store(event)],
        )  # fmt: skip
        for fold in self._folds:
            fold(Record(0, kind.subject(entity), msgspec.json.encode(envelope)), event)

    def play(self, number, matches):
        if number == 6:
            self.log(FIGHTER, "p5", CodeSubmitted(code_version=2, code_hash="again"))
            self.log(FIGHTER, "p7", FighterBanned(reason="Rude."))
        for match_id, scheduled in matches.items():
            self.log(MATCH, match_id, scheduled)
            if self._rng.random() > 0.002:
                self.log(MATCH, match_id, self._played(scheduled.a.fighter, scheduled.b.fighter))

    def _played(self, a, b):
        lead = STRENGTHS[a] - STRENGTHS[b] + self._rng.randrange(-500, 501)
        winner = "a" if lead > 15 else "b" if lead < -15 else None
        nothing = Script(actions="")
        return MatchPlayed(
            purpose="ladder",
            recording=Recording(
                rules="1", a=nothing, b=nothing, winner=winner, reason="knockout", frames=1,
                digest="",
            ),
            conduct=tuple(Conduct(forfeit="memory" if f == "broken" else None) for f in (a, b)),
            transcript_hashes=(None, None),
            engine="", sandbox="", platform="",
        )  # fmt: skip


def first_candidates(standings):
    active = [s for s in standings.fighters.values() if s.status in ("placing", "settled")]
    named = {
        s.id: Contender(fighter=s.id, version=s.version, sect=s.sect, code_hash=s.code_hash)
        for s in active
    }
    for own in sorted(active, key=lambda s: (s.placed, s.id)):
        if own.status == "placing":
            near = sorted(active, key=lambda s: (s is own, abs(s.skill.mu - own.skill.mu), s.id))
            neighbours = [named[s.id] for s in near[: ladder.NEIGHBOURS]]
            yield Candidate(contender=named[own.id], neighbours=neighbours)


def first_season():
    standings, state = Standings(), ladder.initial()
    season = Season(lambda record, event: standings.apply(record))
    for number in count(1):
        candidates = list(first_candidates(standings))
        opening = ladder.OpenRound(round=number, salt="salt", candidates=candidates)
        if not (decided := ladder.decide(opening, state)):
            return
        state = ladder.evolve(state, decided[0])
        season.play(number, matches := ladder.matches_of(decided[0]))
        yield matches, standings_text(AT, standings.board())


def ranked_season(rules):
    results, board = Results(), Board()
    season = Season(
        lambda record, event: results.apply(record.envelope.entity, event),
        lambda record, event: board.apply(record),
    )
    for number in count(1):
        proposal = rounds.propose(results, 100 * number, rules)
        if planned := proposal.round:
            season.log(LADDER, "ranking", planned)
            season.play(number, matches := rounds.matches_of(planned))
            yield planned, matches, standings_text(AT, board.fighters(), rules.version)
        elif not proposal.waiting:
            return


def ladder_rules(rules):
    if rules.version == "1":
        yield "season", [ladder.MATCHES_PER_ROUND, *first_season()]
    else:
        # Some of them act only in a field too large to play here.
        yield "numbers", rules
        yield "season", list(ranked_season(rules))
