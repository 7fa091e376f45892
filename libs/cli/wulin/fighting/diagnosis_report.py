"""One fighter's diagnosis, for a person at a terminal."""

from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from wulin_arena.sects import SECTS
from wulin_names import Names
from wulin_sandbox.entrants import Entrant
from wulin_sandbox.limits import CALL_STEPS
from wulin_sandbox.source import declared_sect
from wulin_schemas.report import Diagnosis, Refusals
from wulin_text.safe import printable_line

CONSOLE_LINES_SHOWN = 20


class DiagnosisReport:
    def __init__(self, names: Names) -> None:
        self.console = Console()
        self._names = names

    def show(self, title: str, side: str | None, entrant: Entrant, diagnosis: Diagnosis) -> None:
        """`side` is that of the flag which sets this fighter's sect, if one does."""
        sect = self._names.name("sect", entrant.sect)
        self.console.print(Text("\n"), plain(f"{title}, {sect}", "bold"), sep="")
        for part in self._parts(side, entrant, diagnosis):
            self.console.print(Padding(part, (0, 0, 0, 2), expand=False))

    def _parts(
        self, side: str | None, entrant: Entrant, diagnosis: Diagnosis
    ) -> Iterator[RenderableType]:
        yield self._skills(diagnosis)
        taken = ", ".join(f"{n:,} from {cause}" for cause, n in diagnosis.damage_taken.items() if n)
        yield Text(f"Damage: dealt {diagnosis.damage_dealt:,}, took {taken or 0}")
        yield Text(
            f"Frames: {diagnosis.rest_frames:,} resting, {diagnosis.idle_frames:,} idle, "
            f"{diagnosis.qi_starved_frames:,} starved of qi"
        )
        share = diagnosis.peak_steps / CALL_STEPS
        yield Text(
            f"Steps: under {diagnosis.steps:,} in {counted(diagnosis.decisions, 'call')}; "
            f"the heaviest took {f'about {share:.0%}' if share else 'next to none'} of its budget"
        )
        yield from self._refusals("Blocked", "move", diagnosis.moves_blocked)
        yield from self._refusals("Refused", "cast", diagnosis.casts_refused)
        yield from self._refusals("Cut short", "queue", diagnosis.queue_overflows)
        for fault in diagnosis.faults:
            place = entrant.place(fault.line)
            when = f"{counted(fault.count, 'time')} from" if fault.count > 1 else "in"
            kind = self._names.name("reason", fault.kind)
            yield plain(f"{kind} at {place}, {when} frame {fault.frame}", "red")
            yield _note(fault.message)
        if side:
            yield from _sect_hint(side, entrant, diagnosis)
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
            yield plain(
                f"{verb} {counted(count, noun)}: {why}{ids}; first frames {frames}", "yellow"
            )
            yield _note(self._names.text("reason", reason))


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
        yield plain(f"{line.frame:>5}  {line.text}")
    if (more := len(diagnosis.console) - CONSOLE_LINES_SHOWN) > 0:
        yield _note(f"And {counted(more, 'more line')}, which --json shows.")
    if diagnosis.console_cut:
        yield _note("The log was cut at its limit.")


def _note(text: str) -> RenderableType:
    return Padding(plain(text, "dim"), (0, 0, 0, 2), expand=False)


def plain(text: str, style: str = "") -> Text:
    """A fighter's text must not reach the terminal as markup or as escape codes."""
    return Text(printable_line(text), style)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
