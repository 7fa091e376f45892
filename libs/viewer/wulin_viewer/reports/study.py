"""The report of a study."""

from collections.abc import Mapping

from wulin_names import DEFAULT_LANGUAGE
from wulin_schemas.study import StudyReport
from wulin_viewer.reports.chart import lay_out
from wulin_viewer.reports.page import Examples, Page

RoundKey = tuple[str, int, int]
"""A sect, a repeat and a round's number."""

_COLOURS = 6
_DASHES = 4


def study_page(
    study: StudyReport, examples: Mapping[RoundKey, Examples], language: str = DEFAULT_LANGUAGE
) -> str:
    page = Page(language)
    order = [each.name for each in study.contestants]
    crosses = {}
    for run in study.runs:
        for played in run.rounds:
            key, result = (run.sect, run.repeat, played.number), played.tournament
            ranked = [row.name for row in result.standings]
            crosses[key] = page.cross_table(ranked, result.pairings, examples[key])
    return page.render(
        "study.html",
        title=study.name,
        study=study,
        chart=lay_out({each.name: each.strength for each in study.contestants}, study.house),
        looks={n: f"colour-{i % _COLOURS} dashes-{i % _DASHES}" for i, n in enumerate(order)},
        head_to_head=page.cross_table(
            order, study.head_to_head, examples[study.sects[0], 1, study.rounds]
        ),
        crosses=crosses,
        count=lambda value: None if value is None else f"{value:,.0f}",
        dollars=lambda usd: None if usd is None else f"{usd:,.{4 if 0 < usd < 1 else 2}f}",
        starting=lambda lines, sign: sum(line.startswith(sign) for line in lines),
    )
