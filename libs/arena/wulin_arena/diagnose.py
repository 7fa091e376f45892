"""Each side's report, read off what happened in a match."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from wulin_arena.actions import IDLE, WAIT
from wulin_arena.bout import TRACED, A, B, Bout
from wulin_arena.field import Combatant
from wulin_arena.replay import Refold
from wulin_arena.review.weights import WEIGHTS_2, Weights
from wulin_schemas.combat import Happening, Recording, Setup
from wulin_schemas.report import Refusals, Report, Reports, SkillReport
from wulin_schemas.rules import Versions


@dataclass(frozen=True, kw_only=True)
class DiagnosisRules:
    """A version says only what it said when it was released: a new field needs a new version."""

    version: str
    first_frames: int
    """How many frames are listed for each reason of refusal."""
    review: Weights | None = None
    """Reviews are not stored. They are folded on request, and the version fixes what they say."""


DIAGNOSIS_RULES = Versions(
    "diagnosis",
    DiagnosisRules(version="1", first_frames=5),
    DiagnosisRules(version="2", first_frames=5, review=WEIGHTS_2),
)
FIRST_FRAMES = DIAGNOSIS_RULES.current.first_frames


def reviewer(rules: DiagnosisRules) -> tuple[str, Weights]:
    """The version that reviews a match diagnosed by `rules`. Version 1 has no review of its own."""
    return (rules.version, rules.review) if rules.review else ("2", WEIGHTS_2)


def diagnose(
    setup: Setup, recording: Recording, rules: DiagnosisRules = DIAGNOSIS_RULES.current
) -> Reports:
    return reports(Refold(setup, recording).finish(), rules)


def reports(bout: Bout, rules: DiagnosisRules = DIAGNOSIS_RULES.current) -> Reports:
    """The same as `diagnose`, for a match that has just been played and need not be folded."""
    return Reports(a=_report(bout, A, rules), b=_report(bout, B, rules))


def _report(bout: Bout, side: int, rules: DiagnosisRules) -> Report:
    field = bout.field
    me, enemy = field.orders[0][side]
    mine: dict[str, list[Happening]] = defaultdict(list)
    for happening in field.happenings:
        if happening.side == me.side:
            mine[happening.kind].append(happening)
    return Report(
        frames=field.frame,
        skills=_skill_reports(me, mine),
        damage_dealt=me.damage_dealt,
        damage_taken={
            "skills": enemy.damage_dealt - me.poison_damage,
            "poison": me.poison_damage,
            "mist": me.mist_damage,
        },
        qi_starved_frames=len(
            _frames_too_poor_to_cast(bout, side, me, mine["cast"])
            | {each.frame for each in mine["refused"] if each.reason == "not_enough_qi"}
        ),
        idle_frames=me.actions.count(IDLE, 0, me.cursor),
        rest_frames=me.actions.count(WAIT, 0, me.cursor),
        moves_blocked=_refusals(mine["blocked"], rules),
        casts_refused=_refusals(
            [each for each in mine["refused"] if each.reason != "queue_full"], rules
        ),
        queue_overflows=_refusals(
            [each for each in mine["refused"] if each.reason == "queue_full"], rules
        ),
    )


def _skill_reports(me: Combatant, mine: dict[str, list[Happening]]) -> dict[str, SkillReport]:
    casts = [cast.skill for cast in mine["cast"]]
    return {
        skill.key: _skill_report(skill.key, casts.count(skill.key), mine)
        if skill.key in casts
        else SkillReport()
        for skill in me.sect.skills
    }


def _skill_report(key: str, casts: int, mine: dict[str, list[Happening]]) -> SkillReport:
    damages = [hit.damage for hit in mine["hit"] if hit.skill == key]
    misses = [miss.reason for miss in mine["miss"] if miss.skill == key and miss.reason]
    return SkillReport(
        casts=casts,
        hits=len(damages),
        misses=len(misses),
        damage=sum(damages),
        misses_by_reason=dict(Counter(misses)) if misses else {},
    )


def _refusals(happenings: list[Happening], rules: DiagnosisRules) -> Refusals:
    if not happenings:
        return Refusals()
    frames: dict[str, list[int]] = {}
    ids: dict[str, list[str]] = {}
    for happening in happenings:
        reason, asked = str(happening.reason), happening.skill or happening.unknown_id
        frames.setdefault(reason, []).append(happening.frame)
        if asked is not None and asked not in ids.setdefault(reason, []):
            ids[reason].append(asked)
    return Refusals(
        count=len(happenings),
        by_reason={reason: len(when) for reason, when in frames.items()},
        first_frames={reason: when[: rules.first_frames] for reason, when in frames.items()},
        ids=ids,
    )


def _frames_too_poor_to_cast(
    bout: Bout, side: int, me: Combatant, casts: list[Happening]
) -> set[int]:
    skills = {skill.key: skill for skill in me.sect.skills}
    cast_in = {cast.frame: skills[str(cast.skill)] for cast in casts}
    cheapest_first = sorted(me.sect.skills, key=lambda skill: skill.cost)
    ready_at = dict.fromkeys(skills, 0)
    qi, free_at = (
        bout.trace[side * len(TRACED) + TRACED.index(name) :: 2 * len(TRACED)]
        for name in ("qi", "free_at")
    )
    starved = set()
    for frame in range(bout.field.frame):
        if frame in cast_in:
            ready_at[cast_in[frame].key] = frame + cast_in[frame].cooldown
        elif frame and free_at[frame - 1] <= frame:
            for skill in cheapest_first:
                if ready_at[skill.key] <= frame:
                    if skill.cost > qi[frame - 1]:
                        starved.add(frame)
                    break
    return starved
