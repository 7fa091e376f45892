"""Plays matches in this process. Only a worker should: a fighter can end it."""

from time import thread_time

from msgspec.structs import replace

from wulin_arena.bout import A, B, Bout
from wulin_arena.diagnose import reports
from wulin_arena.maps import DEFAULT_MAP
from wulin_arena.sects import DEFAULT_SECT
from wulin_names.explain import explain
from wulin_sandbox.corner import Corner
from wulin_sandbox.jobs import Check, Checked, Job, Play, PlayBatch, Played, Tally
from wulin_sandbox.limits import CALL_CPU_S
from wulin_sandbox.script import Script
from wulin_sandbox.watchdog import Watchdog
from wulin_schemas.combat import Setup

# How long a batch may keep a worker from others who wait for it.
TURN_CPU_S = 0.2

_CHECK_SETUP = Setup(seed=0, map=DEFAULT_MAP, sect_a=DEFAULT_SECT, sect_b=DEFAULT_SECT)


class Ring:
    def __init__(self, watchdog: Watchdog) -> None:
        self._watchdog = watchdog
        self._scripts = Script(watchdog.note_verdict), Script(watchdog.note_verdict)

    def do(self, job: Check | Play | PlayBatch) -> Checked | Played | Tally:
        match job:
            case Check():
                return self._check(job)
            case PlayBatch():
                return self._play_batch(job)
            case Play():
                return self._fight(Bout(job.setup), job)

    def _check(self, job: Check) -> Checked:
        self._watchdog.start_match()
        refusal = self._corner(Bout(_CHECK_SETUP), A, job).load(job.source)
        return Checked(refusal.problem if refusal else None)

    def _play_batch(self, job: PlayBatch) -> Tally:
        tally = self._tally(job, job.setup.seed)
        while tally.matches < job.matches and tally.cpu_s < TURN_CPU_S:
            tally += self._tally(job, job.setup.seed + tally.matches)
        return tally

    def _tally(self, job: PlayBatch, seed: int) -> Tally:
        began_s = thread_time()
        bout = Bout(replace(job.setup, seed=seed))
        played = self._fight(bout, job)
        report = reports(bout)
        private_a, private_b = (
            transcript if wanted else None
            for transcript, wanted in zip(played.transcripts, job.with_transcripts, strict=True)
        )
        return Tally(
            matches=1,
            wins_a=int(played.recording.winner == "a"),
            wins_b=int(played.recording.winner == "b"),
            a=explain(report.a, played.conduct[A], private_a),
            b=explain(report.b, played.conduct[B], private_b),
            cpu_s=thread_time() - began_s + len(job.blames) * CALL_CPU_S,
        )

    def _fight(self, bout: Bout, job: Play) -> Played:
        self._watchdog.start_match()
        corners = a, b = self._corner(bout, A, job), self._corner(bout, B, job)
        a.load(job.sources[A])
        b.load(job.sources[B])
        while idle := bout.advance():
            for side in idle:
                corners[side].decide()
        return Played(
            recording=bout.recording(),
            conduct=(a.conduct(), b.conduct()),
            transcripts=(a.transcript(), b.transcript()),
        )

    def _corner(self, bout: Bout, side: int, job: Job) -> Corner:
        return Corner(bout, side, self._scripts[side], self._watchdog, job.blames.get(side))
