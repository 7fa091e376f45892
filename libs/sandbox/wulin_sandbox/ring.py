"""Plays matches in this process. Only a worker should: a fighter can end it."""

from wulin_arena.bout import A, B, Bout
from wulin_arena.maps import DEFAULT_MAP
from wulin_arena.sects import DEFAULT_SECT
from wulin_sandbox.corner import Corner
from wulin_sandbox.jobs import Check, Checked, Job, Play, Played
from wulin_sandbox.script import Script
from wulin_sandbox.watchdog import Watchdog
from wulin_schemas.combat import Setup

_CHECK_SETUP = Setup(seed=0, map=DEFAULT_MAP, sect_a=DEFAULT_SECT, sect_b=DEFAULT_SECT)


class Ring:
    def __init__(self, watchdog: Watchdog) -> None:
        self._watchdog = watchdog
        self._scripts = Script(watchdog.note_verdict), Script(watchdog.note_verdict)

    def check(self, job: Check) -> Checked:
        refusal = self._corner(Bout(_CHECK_SETUP), A, job).load(job.source)
        return Checked(refusal.problem if refusal else None)

    def play(self, job: Play) -> Played:
        bout = Bout(job.setup)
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
