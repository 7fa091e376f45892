"""A study's result as lines of text. As in a tournament's, names come last."""

from collections.abc import Iterator

from wulin_schemas.study import StudyReport
from wulin_text.round_robin import cross_table_lines


def study_lines(study: StudyReport) -> Iterator[str]:
    yield f"Strength after round {study.rounds}, where the house masters average 1800"
    yield "  #  Start    End    95% interval  Seconds    Tokens      USD  Invalid  Kept  Contestant"
    for place, each in enumerate(study.contestants, 1):
        start, end, spent = each.strength[0], each.strength[-1], each.spent
        strength = f"{start.rating:5}  {end.rating:5}  {end.low:5} to {end.high:5}"
        tokens = "-" if spent.tokens is None else f"{spent.tokens:,}"
        usd = "-" if spent.usd is None else f"{spent.usd:.4f}"
        cost = f"{spent.seconds:7.0f}  {tokens:>8}  {usd:>7}"
        failures = f"{each.invalid_submissions:7}  {each.rounds_without_submission:4}"
        yield f"{place:3}  {strength}  {cost}  {failures}  {each.name}"
    yield "Kept counts the rounds with no valid submission, in which the last version played."
    for each in study.contestants:
        for ending, times in each.endings.items():
            if ending != "finished":
                rounds = f"{times} of {sum(each.endings.values())} rounds"
                yield f"{ending.replace('_', ' ').capitalize()} in {rounds}: {each.name}"
    if study.head_to_head:
        yield ""
        yield from cross_table_lines([each.name for each in study.contestants], study.head_to_head)
