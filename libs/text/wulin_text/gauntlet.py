"""A gauntlet's result in words. The command line, the mailbox and MCP share them."""

from collections.abc import Iterator

from wulin_schemas.gauntlet import Comparison, Gauntlet, Regression, Row, Score
from wulin_schemas.series import Series
from wulin_text.safe import one_line

_MOST_SURE = 8
_MOST_UNSURE = 3
_MOSTLY = 0.9

_STOPS = {
    "matches": "It played all the matches that it was allowed.",
    "repeats": "New seeds brought no new games. Add opponents, maps or the other side.",
    "time": "It stopped at the time limit.",
}


def headline(gauntlet: Gauntlet) -> str:
    if gauntlet.comparison is None:
        own = gauntlet.draft
        return f"Score {own.score:.1f}% (95% interval {own.low:.1f}% to {own.high:.1f}%)"
    result = gauntlet.comparison
    verdict = {
        "better": "Better than the baseline",
        "worse": "Worse than the baseline",
        "same": f"No difference larger than {result.margin:g} points",
        "undecided": "Undecided",
    }[result.verdict]
    interval = f"95% interval {result.low:+.1f} to {result.high:+.1f}"
    return f"{verdict}: {result.difference:+.1f} points of score ({interval})"


def details(gauntlet: Gauntlet) -> Iterator[str]:
    result = gauntlet.comparison
    if result and gauntlet.baseline:
        yield f"Draft: {_tally(gauntlet.draft)}. Baseline: {_tally(gauntlet.baseline)}."
    else:
        yield f"{_tally(gauntlet.draft)}."
    played = gauntlet.draft.matches
    distinct, unit = (result.distinct, "pairs") if result else (gauntlet.draft.distinct, "matches")
    sides = "both sides" if len(gauntlet.sides) > 1 else f"side {gauntlet.sides[0]}"
    yield f"{played:,} {unit} on {sides}, seeds {gauntlet.seed} to {gauntlet.seed + played - 1}."
    if distinct < played:
        yield f"Distinct {unit}: {distinct:,}. The interval is as wide as for those alone."
    if gauntlet.stopped == "time" or (result and result.verdict == "undecided"):
        yield _STOPS[gauntlet.stopped]


def table(gauntlet: Gauntlet) -> list[list[str]]:
    """The headings, then a row for each opponent. A cell is the score, and its change if any."""
    total = Row(opponent=None, map=None, draft=gauntlet.draft, baseline=gauntlet.baseline)
    cells = {(row.opponent, row.map): _cell(row) for row in (*gauntlet.table, total)}
    opponents, maps = _with_sum(gauntlet.opponents), _with_sum(gauntlet.maps)
    rows = (
        [one_line(opponent or "all"), *(cells[opponent, map_key] for map_key in maps)]
        for opponent in opponents
    )
    return [["Opponent", *(map_key or "all" for map_key in maps)], *rows]


def regressions(comparison: Comparison) -> list[Regression]:
    """The ones that are worth a reader's time."""
    sure = [each for each in comparison.worse if each.sure]
    return sure[:_MOST_SURE] or comparison.worse[:_MOST_UNSURE]


def regression(found: Regression) -> str:
    against = f" against {one_line(found.opponent)}" if found.opponent else ""
    where = f"{against} on {found.map}" if found.map else against
    figures = f"{found.difference:+.1f} points in {found.pairs:,} pair{'s' * (found.pairs != 1)}"
    if found.sure:
        return f"Worse{where}: {figures}."
    return f"Behind{where}: {figures}, which may be chance."


def repeats(series: Series) -> list[str]:
    """A warning, if a series had enough repeats to matter."""
    distinct = series.distinct
    if distinct is None or distinct.games > _MOSTLY * series.matches:
        return []
    return [
        f"Distinct games: {distinct.games:,} of {series.matches:,}. The rest repeat their moves."
        f" For so few, the interval is {distinct.low:.0%} to {distinct.high:.0%}."
    ]


def _tally(score: Score) -> str:
    return f"{score.wins:,} won, {score.losses:,} lost, {score.draws:,} drawn"


def _with_sum(keys: list[str]) -> list[str | None]:
    return [*keys, None] if len(keys) > 1 else [*keys]


def _cell(row: Row) -> str:
    if row.baseline is None:
        return f"{row.draft.score:.0f}%"
    return f"{row.draft.score:.0f}% ({round(row.draft.score - row.baseline.score):+d})"
