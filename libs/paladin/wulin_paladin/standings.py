"""Agents side by side, by their playthroughs of one game."""

from collections.abc import Iterable, Sequence
from statistics import mean, median
from typing import NamedTuple

from wulin_schemas.playthrough import PlaythroughSummary
from wulin_schemas.playthrough_views import AgentStanding, Arrival


class Run(NamedTuple):
    summary: PlaythroughSummary
    reached: Sequence[int | None]
    """For each of the game's milestones, the command that reached it."""
    last_point: int
    """The command that made its score what it is."""


def rank(runs: Iterable[Run]) -> list[AgentStanding]:
    by_agent: dict[str, list[Run]] = {}
    for run in runs:
        by_agent.setdefault(run.summary.agent, []).append(run)
    ranked = sorted(by_agent.items(), key=lambda pair: (_rank_key(pair[1]), pair[0]))
    return [_standing(agent, own) for agent, own in ranked]


def _rank_key(runs: Sequence[Run]) -> tuple[float, ...]:
    """The less, the better. Commands after the last point do not count, or giving up would pay."""
    return (
        -mean(run.summary.score for run in runs),
        -mean(run.summary.finished for run in runs),
        mean(run.summary.commands if run.summary.finished else run.last_point for run in runs),
        mean(run.summary.deaths for run in runs),
    )


def _standing(agent: str, runs: Sequence[Run]) -> AgentStanding:
    summaries = [run.summary for run in runs]
    return AgentStanding(
        agent=agent,
        runs=len(runs),
        variations=len({each.variation for each in summaries} - {None}),
        score=mean(each.score for each in summaries),
        commands=mean(each.commands for each in summaries),
        deaths=mean(each.deaths for each in summaries),
        finished=_arrival(each.commands for each in summaries if each.finished),
        milestones=[_arrival(column) for column in zip(*(r.reached for r in runs), strict=True)],
        best=min(runs, key=lambda run: _rank_key([run])).summary.id,
    )


def _arrival(commands: Iterable[int | None]) -> Arrival:
    got_there = [number for number in commands if number is not None]
    return Arrival(len(got_there), median(got_there) if got_there else None)
