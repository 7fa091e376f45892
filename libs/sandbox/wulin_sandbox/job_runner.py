"""Plays matches in this process. Only a worker should: a fighter can end it."""

from collections.abc import Sequence
from time import thread_time

from msgspec.structs import replace

from wulin_arena.bout import A, B, Bout
from wulin_arena.diagnose import reports
from wulin_arena.distinct import game_key
from wulin_arena.maps import DEFAULT_MAP
from wulin_arena.review.match import findings_in
from wulin_arena.review.sample import Game, Sample
from wulin_arena.rulebook import RULEBOOKS
from wulin_arena.sects import DEFAULT_SECT
from wulin_names.explain import explain
from wulin_sandbox.fighter_driver import FighterDriver
from wulin_sandbox.jobs import Check, Checked, Job, Play, PlayBatch, Played, ReviewGame, Tally
from wulin_sandbox.limits import CALL_CPU_S
from wulin_sandbox.script import CHECK_SEED, Script
from wulin_sandbox.watchdog import Watchdog
from wulin_schemas.combat import Setup
from wulin_schemas.review import Finding

# How long a batch may keep a worker from others who wait for it.
TURN_CPU_S = 0.2

_CHECK_SETUP = Setup(seed=CHECK_SEED, map=DEFAULT_MAP, sect_a=DEFAULT_SECT, sect_b=DEFAULT_SECT)


class JobRunner:
    def __init__(self, watchdog: Watchdog) -> None:
        self._watchdog = watchdog
        self._scripts = Script(watchdog.note_verdict), Script(watchdog.note_verdict)

    def do(
        self, job: Check | Play | PlayBatch | ReviewGame
    ) -> Checked | Played | Tally | list[Finding]:
        match job:
            case ReviewGame():
                self._watchdog.start_match(0)  # or what is left of the last job's time runs out
                return findings_in(job.game)
            case Check():
                return self._check(job)
            case PlayBatch():
                return self._play_batch(job)
            case Play():
                return self._play(Bout(job.setup, RULEBOOKS[job.rules]), job, 0)

    def _check(self, job: Check) -> Checked:
        driver, _ = self._start(Bout(_CHECK_SETUP), self._scripts, job, 0)
        refusal = driver.load(job.source)
        return Checked(refusal.problem if refusal else None)

    def _play_batch(self, job: PlayBatch) -> Tally:
        tally = self._tally(job, 0)
        while tally.matches < job.matches and tally.cpu_s < TURN_CPU_S:
            tally += self._tally(job, tally.matches)
        return tally

    def _tally(self, job: PlayBatch, place: int) -> Tally:
        began_s = thread_time()
        bout = Bout(replace(job.setup, seed=job.setup.seed + place), RULEBOOKS[job.rules])
        played = self._play(bout, job, place)
        report = reports(bout)
        private_a, private_b = (
            transcript if wanted else None
            for transcript, wanted in zip(played.transcripts, job.with_transcripts, strict=True)
        )
        lost_s = sum(CALL_CPU_S for blame in job.blames.values() if blame.match == place)
        return Tally(
            matches=1,
            wins_a=int(played.recording.winner == "a"),
            wins_b=int(played.recording.winner == "b"),
            a=explain(report.a, played.conduct[A], private_a),
            b=explain(report.b, played.conduct[B], private_b),
            cpu_s=thread_time() - began_s + lost_s,
            games=frozenset([game_key(played.recording)]),
            sample=Sample.of(Game("a", bout.setup, played.recording)),
        )

    def _play(self, bout: Bout, job: Play, place: int) -> Played:
        # The two runtimes are alike. A pair has the same ones when it changes sides, so that each
        # runtime has already compiled its script.
        in_order = (job.setup.sect_a, job.sources[A]) <= (job.setup.sect_b, job.sources[B])
        scripts = self._scripts if in_order else self._scripts[::-1]
        drivers = a, b = self._start(bout, scripts, job, place)
        a.load(job.sources[A])
        b.load(job.sources[B])
        while idle := bout.advance():
            for side in idle:
                drivers[side].decide()
        return Played(
            recording=bout.recording(),
            conduct=(a.conduct(), b.conduct()),
            transcripts=(a.transcript(), b.transcript()),
        )

    def _start(
        self, bout: Bout, scripts: Sequence[Script], job: Job, place: int
    ) -> list[FighterDriver]:
        self._watchdog.start_match(place)
        blames = {side: blame for side, blame in job.blames.items() if blame.match == place}
        return [
            FighterDriver(bout, side, script, self._watchdog, blames.get(side))
            for side, script in enumerate(scripts)
        ]
