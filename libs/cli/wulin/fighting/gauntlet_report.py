"""A gauntlet, for a person at a terminal."""

from wulin.fighting.diagnosis_report import DiagnosisReport, plain
from wulin.fighting.review_report import fight_command, show_patterns
from wulin.printing import say_table
from wulin_sandbox.gauntlet import Plan
from wulin_schemas.gauntlet import Gauntlet
from wulin_text import gauntlet as words


def show_gauntlet(plan: Plan, gauntlet: Gauntlet, report: DiagnosisReport) -> None:
    console = report.console
    opponents = {each.label: each for each in plan.opponents}
    details = (plain(line, "dim") for line in words.details(gauntlet))
    console.print(plain(words.headline(gauntlet), "bold"), *details, "", sep="\n")
    headings, *rows = words.table(gauntlet)
    say_table(headings, rows, figures=True)
    if gauntlet.comparison and gauntlet.comparison.worse:
        console.print()
        for found in words.regressions(gauntlet.comparison):
            console.print(plain(words.regression(found), "red" if found.sure else "yellow"))
            command = fight_command(plan.draft, opponents[found.example.opponent], found.example)
            console.print(plain(f"  {command}", "dim"), soft_wrap=True)
    title = f"{plan.draft.label} in {gauntlet.draft.matches:,} matches"
    report.show(title, "a", plan.draft, gauntlet.diagnostics)
    if gauntlet.review:
        show_patterns(console, gauntlet.review, plan.draft, lambda at: opponents[str(at.opponent)])
