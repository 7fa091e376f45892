"""Adding a study's runs up to its report."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from wulin.study.intervals import over_repeats
from wulin.study.rounds import Run
from wulin.study.settings import Contestant, Study
from wulin_arena.tournament.table import Score
from wulin_sandbox.version import ENGINE_VERSION
from wulin_schemas.round_robin import PairingResult
from wulin_schemas.study import ContestantReport, Spent, StudyReport
from wulin_text.round_robin import scores


def summarise(study: Study, runs: Sequence[Run], house: dict[str, int]) -> StudyReport:
    contestants = [_contestant(study, each, runs) for each in study.contestants]
    rounds = [each for run in runs for each in run.report.rounds]
    pairings = (pairing for each in rounds for pairing in each.tournament.pairings)
    table = scores((each.name for each in contestants), pairings)
    names = ranked({each.name: each.strength[-1].rating for each in contestants}, table)
    contestants.sort(key=lambda each: names.index(each.name))
    return StudyReport(
        name=study.name,
        engine={"version": ENGINE_VERSION},
        seed=study.seed,
        rounds=study.rounds,
        repeats=study.repeats,
        sects=list(study.sects),
        maps=list(study.maps),
        budget=study.budget,
        rated_against=list(study.rated_against),
        house=house,
        contestants=contestants,
        head_to_head=[
            PairingResult(first=first, second=second, wins=s.wins, draws=s.draws, losses=s.losses)
            for first, second in combinations(names, 2)
            for s in [table[first][second]]
        ],
        runs=[run.report for run in runs],
    )


def ranked(ratings: dict[str, int], table: dict[str, dict[str, Score]]) -> list[str]:
    """Against few house fighters equal ratings are common, and then head to head decides."""
    points = {name: sum(each.half_points for each in row.values()) for name, row in table.items()}
    return sorted(ratings, key=lambda name: (-ratings[name], -points[name]))


def _contestant(study: Study, contestant: Contestant, runs: Sequence[Run]) -> ContestantReport:
    name = contestant.name
    turns = [t for run in runs for r in run.report.rounds for t in r.turns if t.contestant == name]
    repeats = [
        [run.measures[name] for run in runs if run.report.repeat == repeat]
        for repeat in range(1, study.repeats + 1)
    ]
    return ContestantReport(
        name=name,
        model=contestant.model,
        strength=[
            over_repeats([[curve[number] for curve in sects] for sects in repeats])
            for number in range(study.rounds + 1)
        ],
        spent=_total([turn.spent for turn in turns]),
        invalid_submissions=sum(turn.invalid_submissions for turn in turns),
        rounds_without_submission=sum(not turn.submissions for turn in turns),
        endings=dict(Counter(turn.ending for turn in turns)),
    )


def _total(parts: Sequence[Spent]) -> Spent:
    total = Spent()
    for field in Spent.__struct_fields__:
        if known := [value for each in parts if (value := getattr(each, field)) is not None]:
            setattr(total, field, round(sum(known), 6))
    return total
