"""A match or a series, for a person at a terminal."""

from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from wulin.fighting.entrants import Entrant
from wulin_arena.sects import SECTS
from wulin_names import Names
from wulin_sandbox.limits import CALL_STEPS
from wulin_sandbox.source import declared_sect
from wulin_schemas.combat import Recording, Setup
from wulin_schemas.report import Diagnosis, Refusals
from wulin_schemas.series import Diagnoses, Series
from wulin_text.safe import printable_line

CONSOLE_LINES_SHOWN = 20


class Report:
    def __init__(self, setup: Setup, entrants: tuple[Entrant, Entrant], names: Names) -> None:
        self._setup = setup
        self._entrants = dict(zip("ab", entrants, strict=True))
        self._names = names
        self._console = Console()

    def show_match(self, recording: Recording, diagnoses: Diagnoses, log: str | None) -> None:
        if log:
            self._console.print(*map(_plain, log.splitlines()), "", sep="\n", soft_wrap=True)
        winner = f"{self._who(recording.winner)} wins" if recording.winner else "A draw"
        ending = self._names.name("reason", recording.reason)
        self._show(
            _plain(f"{winner}: {ending}, after {_count(recording.frames, 'frame')}", "bold"),
            _plain(
                f"{self._map()}, seed {self._setup.seed}, digest {recording.digest[:16]}", "dim"
            ),
            diagnoses,
        )

    def show_series(self, series: Series) -> None:
        rate, last_seed = series.win_rate, series.seed + series.matches - 1
        interval = f"95% interval {rate.low:.1%} to {rate.high:.1%}"
        self._show(
            _plain(f"{self._who('a')} wins {rate.a:.1%} ({interval})", "bold"),
            _plain(
                f"{series.wins.a:,} won, {series.wins.b:,} lost, {series.draws:,} drawn. "
                f"{self._map()}, seeds {series.seed} to {last_seed}. Counts below are sums.",
                "dim",
            ),
            series.diagnostics,
        )

    def _show(self, headline: Text, subtitle: Text, diagnoses: Diagnoses) -> None:
        self._console.print(headline, subtitle, sep="\n")
        for side, diagnosis in (("a", diagnoses.a), ("b", diagnoses.b)):
            sect = self._names.name("sect", self._entrants[side].sect)
            self._console.print(Text("\n"), _plain(f"{self._who(side)}, {sect}", "bold"), sep="")
            for part in self._parts(side, diagnosis):
                self._console.print(Padding(part, (0, 0, 0, 2), expand=False))

    def _parts(self, side: str, diagnosis: Diagnosis) -> Iterator[RenderableType]:
        yield self._skills(diagnosis)
        taken = ", ".join(f"{n:,} from {cause}" for cause, n in diagnosis.damage_taken.items() if n)
        yield Text(f"Damage: dealt {diagnosis.damage_dealt:,}, took {taken or 0}")
        yield Text(
            f"Frames: {diagnosis.rest_frames:,} resting, {diagnosis.idle_frames:,} idle, "
            f"{diagnosis.qi_starved_frames:,} starved of qi"
        )
        share = diagnosis.peak_steps / CALL_STEPS
        yield Text(
            f"Steps: under {diagnosis.steps:,} in {_count(diagnosis.decisions, 'call')}; "
            f"the heaviest took {f'about {share:.0%}' if share else 'next to none'} of its budget"
        )
        yield from self._refusals("Blocked", "move", diagnosis.moves_blocked)
        yield from self._refusals("Refused", "cast", diagnosis.casts_refused)
        yield from self._refusals("Cut short", "queue", diagnosis.queue_overflows)
        for fault in diagnosis.faults:
            place = self._entrants[side].place(fault.line)
            when = f"{_count(fault.count, 'time')} from" if fault.count > 1 else "in"
            kind = self._names.name("reason", fault.kind)
            yield _plain(f"{kind} at {place}, {when} frame {fault.frame}", "red")
            yield _note(fault.message)
        yield from _sect_hint(side, self._entrants[side], diagnosis)
        yield from _console_output(diagnosis)

    def _skills(self, diagnosis: Diagnosis) -> Table:
        table = Table(box=None, pad_edge=False, header_style="dim")
        table.add_column("Skill")
        table.add_column("Id", style="dim", no_wrap=True)
        for heading in ("Casts", "Hits", "Misses", "Damage"):
            table.add_column(heading, justify="right", no_wrap=True)
        for key, skill in diagnosis.skills.items():
            counts = (f"{n:,}" for n in (skill.casts, skill.hits, skill.misses, skill.damage))
            table.add_row(self._names.name("skill", key), key, *counts)
            for reason, count in skill.misses_by_reason.items():
                why = self._names.name("reason", reason)
                table.add_row(f"  {why}", "", "", "", f"{count:,}", style="dim")
        return table

    def _refusals(self, verb: str, noun: str, refusals: Refusals) -> Iterator[RenderableType]:
        for reason, count in refusals.by_reason.items():
            ids = f" ({', '.join(refusals.ids[reason])})" if reason in refusals.ids else ""
            frames = ", ".join(map(str, refusals.first_frames[reason]))
            why = self._names.name("reason", reason)
            yield _plain(
                f"{verb} {_count(count, noun)}: {why}{ids}; first frames {frames}", "yellow"
            )
            yield _note(self._names.text("reason", reason))

    def _who(self, side: str) -> str:
        return f"{self._entrants[side].label} ({side})"

    def _map(self) -> str:
        return self._names.name("map", self._setup.map)


def _sect_hint(side: str, entrant: Entrant, diagnosis: Diagnosis) -> Iterator[RenderableType]:
    """Another sect's skill is refused when it is cast, and is undefined in `me.skills`."""
    refused = " ".join(diagnosis.casts_refused.ids.get("unknown_skill", ()))
    threw = any(fault.kind == "exception" for fault in diagnosis.faults)
    evidence = entrant.code if threw and not declared_sect(entrant.code) else refused
    named = {key: sum(s.key in evidence for s in sect.skills) for key, sect in SECTS.items()}
    likely = max(named, key=named.__getitem__)
    if named[likely] > named[entrant.sect]:
        yield _note(
            f"Is this a {likely} fighter? Pass --sect-{side} {likely}, "
            f"or add the line `// sect: {likely}`."
        )


def _console_output(diagnosis: Diagnosis) -> Iterator[RenderableType]:
    if diagnosis.console:
        yield Text("Console, by frame:")
    for line in diagnosis.console[:CONSOLE_LINES_SHOWN]:
        yield _plain(f"{line.frame:>5}  {line.text}")
    if (more := len(diagnosis.console) - CONSOLE_LINES_SHOWN) > 0:
        yield _note(f"And {_count(more, 'more line')}, which --json shows.")
    if diagnosis.console_cut:
        yield _note("The log was cut at its limit.")


def _note(text: str) -> RenderableType:
    return Padding(_plain(text, "dim"), (0, 0, 0, 2), expand=False)


def _plain(text: str, style: str = "") -> Text:
    """A fighter's text must not reach the terminal as markup or as escape codes."""
    return Text(printable_line(text), style)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
