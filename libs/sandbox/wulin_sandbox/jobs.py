"""What the pool and a worker say to each other: MessagePack, each after its length."""

import struct
from typing import Self

import msgspec

from wulin_arena.review.sample import Game, Sample
from wulin_arena.rulebook import CURRENT
from wulin_arena.totals import add_diagnoses
from wulin_sandbox.watchdog import Blame
from wulin_schemas.combat import Recording, Setup
from wulin_schemas.conduct import Conduct, Transcript
from wulin_schemas.problems import Problem
from wulin_schemas.report import Diagnosis

LENGTH = struct.Struct("<I")


class Job(msgspec.Struct, frozen=True, kw_only=True, tag=True):
    # For each side, the call that ended an earlier attempt at this job.
    blames: dict[int, Blame] = {}

    def after(self, blame: Blame) -> Self:
        """The job to try next, now that a fighter has ended a worker."""
        return msgspec.structs.replace(self, blames=self.blames | {blame.side: blame})


class Check(Job, frozen=True, kw_only=True):
    source: bytes


class Checked(msgspec.Struct, frozen=True):
    problem: Problem | None


class Play(Job, frozen=True, kw_only=True):
    setup: Setup
    sources: tuple[bytes, bytes]
    rules: str = CURRENT.version


class Played(msgspec.Struct, frozen=True, kw_only=True):
    """One match. Each pair is side a's, then side b's. The transcripts are private."""

    recording: Recording
    conduct: tuple[Conduct, Conduct]
    transcripts: tuple[Transcript, Transcript]


class PlayBatch(Play, frozen=True, kw_only=True):
    """Seeds from the setup's on. A worker plays at least one, and stops when its turn is up."""

    matches: int
    with_transcripts: tuple[bool, bool]

    def after(self, blame: Blame) -> Self:
        return msgspec.structs.replace(super().after(blame), matches=blame.match + 1)


class ReviewGame(Job, frozen=True, kw_only=True):
    """It runs no fighter's code. It is a job only to use every core and leave the caller free."""

    game: Game


class Tally(msgspec.Struct, frozen=True, kw_only=True):
    matches: int
    wins_a: int
    wins_b: int
    a: Diagnosis
    b: Diagnosis
    cpu_s: float
    games: frozenset[int] = frozenset()
    sample: Sample = Sample()
    """Of side a."""

    def __add__(self, later: "Tally") -> "Tally":
        return Tally(
            matches=self.matches + later.matches,
            wins_a=self.wins_a + later.wins_a,
            wins_b=self.wins_b + later.wins_b,
            a=add_diagnoses(self.a, later.a),
            b=add_diagnoses(self.b, later.b),
            cpu_s=self.cpu_s + later.cpu_s,
            games=self.games | later.games,
            sample=self.sample + later.sample,
        )
