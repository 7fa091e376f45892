"""Adding up diagnoses over many matches, in a size that does not grow with them."""

from collections.abc import Callable, Mapping
from operator import add
from typing import TypeVar

import msgspec

from wulin_arena.actions import MAX_UNKNOWN_IDS
from wulin_arena.diagnose import FIRST_FRAMES
from wulin_schemas.report import Diagnosis, ExplainedFault, Refusals, SkillReport

MAX_FAULTS = 20

_UNUSED_SKILL = SkillReport()
_NO_REFUSALS = Refusals()

Key = TypeVar("Key")
Value = TypeVar("Value")


def add_diagnoses(x: Diagnosis, y: Diagnosis) -> Diagnosis:
    """Counts are summed, and first frames are the earliest of any match.

    The console is that of the first match that wrote to it.
    """
    faults = _merge(
        {(fault.kind, fault.line): fault for fault in x.faults},
        {(fault.kind, fault.line): fault for fault in y.faults},
        _add_faults,
    )
    talker = x if x.console else y
    return Diagnosis(
        frames=x.frames + y.frames,
        skills=_merge(x.skills, y.skills, _add_skills),
        damage_dealt=x.damage_dealt + y.damage_dealt,
        damage_taken=_merge(x.damage_taken, y.damage_taken, add),
        qi_starved_frames=x.qi_starved_frames + y.qi_starved_frames,
        idle_frames=x.idle_frames + y.idle_frames,
        rest_frames=x.rest_frames + y.rest_frames,
        moves_blocked=_add_refusals(x.moves_blocked, y.moves_blocked),
        casts_refused=_add_refusals(x.casts_refused, y.casts_refused),
        queue_overflows=_add_refusals(x.queue_overflows, y.queue_overflows),
        faults=list(faults.values())[:MAX_FAULTS],
        decisions=x.decisions + y.decisions,
        steps=x.steps + y.steps,
        peak_steps=max(x.peak_steps, y.peak_steps),
        console=talker.console,
        console_cut=talker.console_cut,
        rules=x.rules | y.rules,
    )


def _add_skills(x: SkillReport, y: SkillReport) -> SkillReport:
    if y == _UNUSED_SKILL:
        return x
    return SkillReport(
        casts=x.casts + y.casts,
        hits=x.hits + y.hits,
        misses=x.misses + y.misses,
        damage=x.damage + y.damage,
        misses_by_reason=_merge(x.misses_by_reason, y.misses_by_reason, add),
    )


def _add_refusals(x: Refusals, y: Refusals) -> Refusals:
    if y == _NO_REFUSALS:
        return x
    return Refusals(
        count=x.count + y.count,
        by_reason=_merge(x.by_reason, y.by_reason, add),
        first_frames=_merge(
            x.first_frames, y.first_frames, lambda p, q: sorted({*p, *q})[:FIRST_FRAMES]
        ),
        ids=_merge(x.ids, y.ids, lambda p, q: list(dict.fromkeys(p + q))[: MAX_UNKNOWN_IDS + 1]),
    )


def _add_faults(x: ExplainedFault, y: ExplainedFault) -> ExplainedFault:
    return msgspec.structs.replace(x, frame=min(x.frame, y.frame), count=x.count + y.count)


def _merge(
    x: Mapping[Key, Value], y: Mapping[Key, Value], combine: Callable[[Value, Value], Value]
) -> dict[Key, Value]:
    merged = dict(x)
    for key, value in y.items():
        merged[key] = combine(x[key], value) if key in x else value
    return merged
