"""A match or a series, for a person at a terminal."""

from rich.text import Text

from wulin.fighting.diagnosis_report import CONSOLE_LINES_SHOWN as CONSOLE_LINES_SHOWN
from wulin.fighting.diagnosis_report import DiagnosisReport, counted, plain
from wulin.fighting.entrants import Entrant
from wulin.fighting.review_report import show_patterns, show_review
from wulin_names import Names
from wulin_schemas.combat import Recording, Setup
from wulin_schemas.review import Review
from wulin_schemas.series import Diagnoses, Series
from wulin_text.gauntlet import repeats


class Report:
    def __init__(self, setup: Setup, entrants: tuple[Entrant, Entrant], names: Names) -> None:
        self._setup = setup
        self._entrants = dict(zip("ab", entrants, strict=True))
        self._names = names
        self._diagnosis = DiagnosisReport(names)
        self._console = self._diagnosis.console

    def show_match(
        self,
        recording: Recording,
        diagnoses: Diagnoses,
        log: str | None,
        review: Review | None = None,
    ) -> None:
        if log:
            self._console.print(*map(plain, log.splitlines()), "", sep="\n", soft_wrap=True)
        winner = f"{self._who(recording.winner)} wins" if recording.winner else "A draw"
        ending = self._names.name("reason", recording.reason)
        self._show(
            plain(f"{winner}: {ending}, after {counted(recording.frames, 'frame')}", "bold"),
            plain(f"{self._map()}, seed {self._setup.seed}, digest {recording.digest[:16]}", "dim"),
            diagnoses,
        )
        if review:
            show_review(self._console, review, {side: self._who(side) for side in "ab"})

    def show_series(self, series: Series) -> None:
        rate, last_seed = series.win_rate, series.seed + series.matches - 1
        interval = f"95% interval {rate.low:.1%} to {rate.high:.1%}"
        self._show(
            plain(f"{self._who('a')} wins {rate.a:.1%} ({interval})", "bold"),
            plain(
                f"{series.wins.a:,} won, {series.wins.b:,} lost, {series.draws:,} drawn. "
                f"{self._map()}, seeds {series.seed} to {last_seed}. Counts below are sums.",
                "dim",
            ),
            series.diagnostics,
            *(plain(warning, "yellow") for warning in repeats(series)),
        )
        if series.review:
            a, b = self._entrants.values()
            show_patterns(self._console, series.review, a, lambda _: b)

    def _show(self, headline: Text, subtitle: Text, diagnoses: Diagnoses, *notes: Text) -> None:
        self._console.print(headline, subtitle, *notes, sep="\n")
        for side, diagnosis in (("a", diagnoses.a), ("b", diagnoses.b)):
            self._diagnosis.show(self._who(side), side, self._entrants[side], diagnosis)

    def _who(self, side: str) -> str:
        return f"{self._entrants[side].label} ({side})"

    def _map(self) -> str:
        return self._names.name("map", self._setup.map)
