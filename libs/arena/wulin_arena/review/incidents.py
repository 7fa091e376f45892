"""What a review can find, and how single incidents add up to findings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wulin_arena.review.weights import Weights
from wulin_schemas.review import Finding

# fmt: off
FINDINGS = (
    # HP that was lost
    "stayed_in_mark", "not_interrupted", "not_walled_off", "not_escaped", "not_guarded", "held",
    "caught_busy", "cornered", "stayed_close", "poison_kept", "in_mist", "cast_wasted",
    "cast_too_far",
    # Damage that was not dealt
    "out_of_reach", "out_of_sight", "in_water", "skill_unused", "qi_short", "cast_dodged",
    "cast_missed", "cast_interrupted", "cast_into_guard",
    # Frames in which the code asked for nothing that could be done
    "idle", "cast_refused", "move_blocked", "forfeit",
)
# fmt: on


class Incident(NamedTuple):
    """What the fighter did or failed to do in `frame` cost it `cost` HP in `paid_frame`."""

    key: str
    frame: int
    paid_frame: int = 0
    cost: int = 0
    skill: str | None = None
    source: str | None = None
    forced: bool = False
    """It had no better choice by then."""


def by_cause(incidents: Iterable[Incident]) -> list[list[Incident]]:
    """The incidents of each key and own skill together, the most costly group first."""
    groups: dict[tuple[str, str | None], list[Incident]] = {}
    for incident in sorted(incidents, key=lambda each: each.frame):
        groups.setdefault((incident.key, incident.skill), []).append(incident)
    return sorted(groups.values(), key=cost_of, reverse=True)


def cost_of(incidents: Iterable[Incident]) -> int:
    return sum(incident.cost for incident in incidents)


def sources_of(incidents: Iterable[Incident]) -> list[str]:
    costs: Counter[str] = Counter()
    for incident in incidents:
        if incident.source:
            costs[incident.source] += incident.cost
    return [source for source, _ in costs.most_common()]


def findings(incidents: Iterable[Incident], weights: Weights, most_cost: int) -> list[Finding]:
    """A forced loss counts for less, so that what the author can change comes first."""
    weighed = (
        each._replace(cost=each.cost * weights.forced_percent // 100) if each.forced else each
        for each in incidents
    )
    found = []
    for group in by_cause(weighed):
        if (cost := cost_of(group)) >= weights.least_cost:
            runs = _runs(group)
            found.append(
                Finding(
                    key=group[0].key,
                    skill=group[0].skill,
                    sources=sources_of(group),
                    cost=min(cost, most_cost),
                    times=len(runs),
                    frame=max(runs, key=cost_of)[0].frame,
                )
            )
    return found


def _runs(incidents: Sequence[Incident]) -> list[list[Incident]]:
    """Incidents in consecutive frames count as one time."""
    runs: list[list[Incident]] = []
    for incident in incidents:
        if runs and incident.frame <= runs[-1][-1].frame + 1:
            runs[-1].append(incident)
        else:
            runs.append([incident])
    return runs
