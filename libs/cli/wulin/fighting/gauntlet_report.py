"""A gauntlet, for a person at a terminal."""

import shlex

from wulin.fighting.diagnosis_report import DiagnosisReport, plain
from wulin.printing import say_table
from wulin_sandbox.gauntlet import Plan
from wulin_schemas.gauntlet import Example, Gauntlet
from wulin_text import gauntlet as words


def show_gauntlet(plan: Plan, gauntlet: Gauntlet, report: DiagnosisReport) -> None:
    console = report.console
    details = (plain(line, "dim") for line in words.details(gauntlet))
    console.print(plain(words.headline(gauntlet), "bold"), *details, "", sep="\n")
    headings, *rows = words.table(gauntlet)
    say_table(headings, rows, figures=True)
    if gauntlet.comparison and gauntlet.comparison.worse:
        console.print()
        for found in words.regressions(gauntlet.comparison):
            console.print(plain(words.regression(found), "red" if found.sure else "yellow"))
            console.print(plain(f"  {_command(plan, found.example)}", "dim"), soft_wrap=True)
    title = f"{plan.draft.label} in {gauntlet.draft.matches:,} matches"
    report.show(title, "a", plan.draft, gauntlet.diagnostics)


def _command(plan: Plan, example: Example) -> str:
    """Plays that match again."""
    opponent = next(each for each in plan.opponents if each.label == example.opponent)
    a, b = (plan.draft, opponent) if example.side == "a" else (opponent, plan.draft)
    flags = f"--map {example.map} --seed {example.seed} --sect-a {a.sect} --sect-b {b.sect}"
    return f"wulin fight {shlex.join((a.label, b.label))} {flags}"
