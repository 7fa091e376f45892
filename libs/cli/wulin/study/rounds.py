"""A study from its first round to its last.

A study that resumes takes the same path from the start. Turns that are over and matches that have
been played are read from their files, so it soon arrives where it stopped.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff

from wulin.study.editing import Editing
from wulin.study.intervals import over_repeats
from wulin.study.records import Record, ResultsFolder, Turn
from wulin.study.settings import Study
from wulin.study.task import Task, results_file, results_text
from wulin_sandbox.entrants import Entrant
from wulin_sandbox.house.scale import HOUSE, HouseScale
from wulin_sandbox.pairings import Pairing, Schedule, play_pairings, seed_from
from wulin_sandbox.pool import Pool
from wulin_sandbox.round_robin import Results
from wulin_sandbox.starter import starter_code
from wulin_schemas.problems import Refusal
from wulin_schemas.study import RoundReport, RunReport, TurnReport
from wulin_viewer.reports.page import Examples
from wulin_workspace.folder import Folder

# One label for every version, so that all meet the house on the same seeds.
_RATED = "you"

Measure = tuple[float, float]
"""A rating and its standard error."""


@dataclass(frozen=True)
class Run:
    """One repeat with one sect. `measures[name][n]` is of the version after round n."""

    report: RunReport
    measures: dict[str, list[Measure]]
    examples: dict[int, Examples]


@dataclass(frozen=True, kw_only=True)
class Rounds:
    study: Study
    folder: ResultsFolder
    editing: Editing
    pool: Pool
    scale: HouseScale
    language: str
    tell: Callable[[str], None]

    async def play(self, sect: str, repeat: int) -> Run:
        run, seed = f"{sect}-{repeat}", seed_from(self.study.seed, sect, repeat)
        start = await self._measure(Entrant(_RATED, sect, starter_code(sect)), seed)
        before = [
            Record(contestant=each.name, settings={}, code=starter_code(sect), notes="")
            for each in self.study.contestants
        ]
        measures = {each.contestant: [start] for each in before}
        rounds, examples = [], dict[int, Examples]()
        for number in range(1, self.study.rounds + 1):
            turns = await self._edit(run, sect, number, before)
            entrants = [Entrant(turn.record.contestant, sect, turn.record.code) for turn in turns]
            results = await self._compete(run, number, entrants, turns, seed)
            for each in entrants:
                measures[each.label].append(await self._measure(each, seed))
            reports = [
                _turn_report(number, old, turn.record, measures[old.contestant][-1])
                for old, turn in zip(before, turns, strict=True)
            ]
            rounds.append(RoundReport(number=number, turns=reports, tournament=results.total()))
            examples[number], before = results.examples, [turn.record for turn in turns]
            ratings = ", ".join(f"{each.contestant} {each.strength.rating}" for each in reports)
            self.tell(f"{run}, round {number} is over: {ratings}")
        report = RunReport(sect=sect, repeat=repeat, start=over_repeats([[start]]), rounds=rounds)
        return Run(report, measures, examples)

    async def _edit(self, run: str, sect: str, number: int, before: Sequence[Record]) -> list[Turn]:
        turns = [
            (
                Task(
                    study=self.study,
                    contestant=each,
                    sect=sect,
                    number=number,
                    last_results=old.results,
                ),
                self.folder.turn(run, number, each, old.code, old.notes),
                self.folder.workspace(run, each),
            )
            for each, old in zip(self.study.contestants, before, strict=True)
        ]
        await self.editing.take_turns(
            turns, lambda _, turn: self.tell(f"{run}, round {number}: {_outcome(turn.record)}")
        )
        return [turn for _, turn, _ in turns]

    async def _compete(
        self, run: str, number: int, entrants: list[Entrant], turns: Sequence[Turn], seed: int
    ) -> Results:
        """The round's tournament. Each contestant is then given its own results."""
        schedule = Schedule(
            maps=self.study.maps, sets=self.study.sets, seed=seed_from(seed, number)
        )
        results = Results(entrants, schedule, self.language)
        pairings = [each async for each in play_pairings(self.pool, results.pairs, schedule)]
        for pairing in pairings:
            results.add(pairing)
        standings = results.total().standings
        for contestant, own, turn in zip(self.study.contestants, entrants, turns, strict=True):
            if turn.record.results:
                continue
            if pairings:
                text = await results_text(self.pool, own, pairings, standings)
            else:  # A contestant that is alone learns from the house.
                rated = Entrant(_RATED, own.sect, own.code)
                text = await results_text(self.pool, rated, await self._meet_house(rated, seed), [])
            # It may have wrecked its folder.
            with suppress(Refusal, OSError):
                Folder(self.folder.workspace(run, contestant)).write(results_file(number), text)
            turn.record.results = text
            turn.save()
        return results

    async def _measure(self, own: Entrant, seed: int) -> Measure:
        pairings = await self._meet_house(Entrant(_RATED, own.sect, own.code), seed)
        return self.scale.rate(_RATED, (each.meeting() for each in pairings))

    async def _meet_house(self, own: Entrant, seed: int) -> list[Pairing]:
        pairs = [(own, HOUSE[name]) for name in self.study.rated_against]
        schedule = Schedule(maps=self.study.maps, sets=1, seed=seed)
        return [each async for each in play_pairings(self.pool, pairs, schedule)]


def _turn_report(number: int, old: Record, new: Record, measure: Measure) -> TurnReport:
    versions = f"round {number - 1}", f"round {number}"
    lines = (each.code.rstrip("\n").split("\n") for each in (old, new))
    return TurnReport(
        contestant=new.contestant,
        ending=new.ending or "finished",
        detail=new.detail,
        submissions=new.submissions,
        invalid_submissions=new.invalid_submissions,
        invalid=new.invalid,
        spent=new.spent,
        strength=over_repeats([[measure]]),
        code=new.code,
        diff="\n".join(unified_diff(next(lines), next(lines), *versions, lineterm="")),
        notes=new.notes,
    )


def _outcome(record: Record) -> str:
    ending = (record.ending or "").replace("_", " ") + (record.detail and f" ({record.detail})")
    invalid = f"; {record.invalid_submissions} invalid" * bool(record.invalid_submissions)
    kept = "submitted" if record.submissions else "keeps its last version"
    return f"{record.contestant}: {ending}; {kept}{invalid}"
