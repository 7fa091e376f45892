"""The report of an offline tournament."""

from wulin_names import DEFAULT_LANGUAGE
from wulin_schemas.round_robin import RoundRobin
from wulin_viewer.reports.page import Examples, Page


def tournament_page(
    title: str, result: RoundRobin, examples: Examples, language: str = DEFAULT_LANGUAGE
) -> str:
    page = Page(language)
    lowest = min(row.low for row in result.standings)
    span = max(row.high for row in result.standings) - lowest or 1
    return page.render(
        "tournament.html",
        title=title,
        result=result,
        across=lambda rating: f"{100 * (rating - lowest) / span:.1f}%",
        cross=page.cross_table([row.name for row in result.standings], result.pairings, examples),
    )
