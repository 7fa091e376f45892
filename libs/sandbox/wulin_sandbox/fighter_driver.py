"""One side of one match: calls the fighter, passes on what it asks for, and keeps its record."""

from functools import cache

import msgspec

from wulin_arena.bout import Bout
from wulin_arena.match_info import match_info
from wulin_arena.rulebook import CURRENT, RULEBOOKS
from wulin_sandbox import limits
from wulin_sandbox.js_runtime import Thrown
from wulin_sandbox.native import STEPS_PER_POLL
from wulin_sandbox.script import UNKNOWN_DIRECTION, UNKNOWN_SKILL, Script, random_words
from wulin_sandbox.watchdog import LOADING, Blame, Watchdog
from wulin_schemas.conduct import Conduct, Fault, FaultKind, Forfeit, Transcript
from wulin_schemas.problems import Refusal

VERDICTS: dict[Forfeit, str] = {
    "call_steps": f"Took more than {limits.CALL_STEPS:,} steps at once. Is there an endless loop?",
    "match_steps": f"Took more than {limits.MATCH_STEPS:,} steps in the match.",
    "memory": f"Ran out of memory: the limit is {limits.MEMORY_BYTES >> 20} MiB.",
    "cpu": f"Used more than {limits.CALL_CPU_S} s of CPU at once, "
    f"or {limits.MATCH_CPU_S} s in the match.",
    "crash": "Crashed the JavaScript engine.",
}
_STACK_OVERFLOW = "RangeError: Maximum call stack size exceeded"


class FighterDriver:
    def __init__(
        self, bout: Bout, side: int, script: Script, watchdog: Watchdog, blame: Blame | None
    ) -> None:
        self._bout = bout
        self._side = side
        self._script = script
        self._watchdog = watchdog
        self._blame = blame
        self._started = False
        self._revision_seen = -1
        self._decisions = 0
        self._peak_steps = 0
        # The call that is blamed is not made again, but its time was spent.
        self._cpu_s: float = limits.CALL_CPU_S if blame else 0
        self._faults: dict[tuple[FaultKind, int | None], tuple[Fault, str]] = {}
        self._forfeit: Forfeit | None = None

    def load(self, source: bytes) -> Refusal | None:
        """Start the script. If that fails the side forfeits, and this says why."""
        if self._blame and self._blame.frame == LOADING:
            return self._fail_to_load(self._blame.verdict, None)
        setup, runtime = self._bout.setup, self._script.runtime
        sects = (setup.sect_a, setup.sect_b)
        scene = match_info_json(
            setup.map, sects[self._side], sects[1 - self._side], self._bout.rules.version
        )
        refusal = None
        self._started = True
        self._watchdog.enter(self._side, LOADING)
        try:
            # Preparing may run the top level too, so each of the two is timed as one call.
            self._script.prepare(source, scene)
            self._cpu_s += self._watchdog.leave()
            self._watchdog.enter(self._side, LOADING)
            self._script.load(source, scene, random_words(setup.seed, self._side))
        except Refusal as error:
            refusal = error
        self._cpu_s += self._watchdog.leave()
        self._peak_steps = runtime.steps
        if runtime.verdict:
            return self._fail_to_load(runtime.verdict, refusal.problem.line if refusal else None)
        if refusal:
            self._give_up("load_error", refusal.problem.line, str(refusal))
        return refusal

    def decide(self) -> None:
        """Call onIdle once. This is the hot path."""
        bout, side, script = self._bout, self._side, self._script
        runtime = script.runtime
        view = bout.view(side)
        self._decisions += 1
        if self._blame and self._blame.frame == view[0]:
            return self._give_up(self._blame.verdict)
        if self._revision_seen != bout.field.revision:
            self._revision_seen = bout.field.revision
            view = (*view, *bout.timers(side))

        error = None
        steps_before = runtime.steps
        self._watchdog.enter(side, view[0])
        try:
            script.turn(view)
        except Thrown as thrown:
            error = script.read(thrown)
        self._cpu_s += self._watchdog.leave()
        if runtime.steps - steps_before > self._peak_steps:
            self._peak_steps = runtime.steps - steps_before

        if runtime.verdict:
            return self._give_up(runtime.verdict, error.line if error else None)
        if self._cpu_s > limits.MATCH_CPU_S and not self._blame:
            return self._give_up("cpu")
        if error:
            overflowed = error.message == _STACK_OVERFLOW
            self._note("stack_overflow" if overflowed else "exception", error.line, error.message)
        try:
            bout.ask(side, script.answer())
        except ValueError:
            bout.ask(side, [self._named(*each) for each in enumerate(script.answer())])
        return None

    def conduct(self) -> Conduct:
        return Conduct(
            decisions=self._decisions,
            steps=self._script.runtime.steps + STEPS_PER_POLL if self._started else 0,
            peak_steps=self._peak_steps,
            cpu_us=round(self._cpu_s * 1e6),
            faults=tuple(fault for fault, _ in self._faults.values()),
            forfeit=self._forfeit,
        )

    def transcript(self) -> Transcript:
        console = self._script.transcript() if self._started else Transcript()
        messages = tuple(message for _, message in self._faults.values())
        return msgspec.structs.replace(console, fault_messages=messages)

    def _named(self, place: int, action: int) -> int:
        if action == UNKNOWN_SKILL:
            return self._bout.unknown_skill(self._side, self._script.unknown_id(place))
        if action == UNKNOWN_DIRECTION:
            return self._bout.unknown_direction(self._side, self._script.unknown_id(place))
        return action

    def _fail_to_load(self, verdict: Forfeit, line: int | None) -> Refusal:
        self._give_up(verdict, line)
        detail = f"The code does not finish loading. {VERDICTS[verdict]}"
        return Refusal("load_error", detail, line=line)

    def _give_up(self, kind: Forfeit, line: int | None = None, message: str = "") -> None:
        self._forfeit = kind
        fault = Fault(kind=kind, frame=self._bout.field.frame, line=line)
        self._faults[kind, line] = fault, message or VERDICTS[kind]
        self._bout.forfeit(self._side, kind)

    def _note(self, kind: FaultKind, line: int | None, message: str) -> None:
        if (kind, line) not in self._faults and len(self._faults) >= limits.LISTED_FAULTS:
            line = None
        first = Fault(kind=kind, frame=self._bout.field.frame, line=line, count=0), message
        fault, message = self._faults.get((kind, line), first)
        self._faults[kind, line] = msgspec.structs.replace(fault, count=fault.count + 1), message


@cache
def match_info_json(
    map_key: str, my_sect: str, enemy_sect: str, rules: str = CURRENT.version
) -> bytes:
    return msgspec.json.encode(match_info(map_key, my_sect, enemy_sect, RULEBOOKS[rules]))
