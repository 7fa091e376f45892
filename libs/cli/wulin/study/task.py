"""What a contestant is told: its task, and its own results."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass

from wulin.study.allowance import without_links
from wulin.study.settings import Contestant, Study
from wulin_sandbox.entrants import Entrant
from wulin_sandbox.gauntlet import Plan, Round, add_up
from wulin_sandbox.pairings import Pairing
from wulin_sandbox.pool import Pool
from wulin_schemas.round_robin import Standing
from wulin_text import briefs
from wulin_text.gauntlet import headline

TASK_FILE = "TASK.md"
NOTES_FILE = "NOTES.md"
SUBMITTED_FILE = "submitted.js"
DONE_FILE = "DONE"
MAX_NOTES_CHARS = 16_000


@dataclass(frozen=True, kw_only=True)
class Task:
    study: Study
    contestant: Contestant
    sect: str
    number: int
    last_results: str

    def text(self) -> str:
        """The part that every kind of contestant is told alike."""
        study, budget = self.study, self.study.budget
        tokens = f", {budget.tokens:,} tokens, {budget.model_calls} answers" * bool(
            self.contestant.model
        )
        paragraphs = (
            f"# Task: round {self.number} of {study.rounds}",
            f"Make your fighter, of the `{self.sect}` sect, as strong as you can, and submit it."
            " After this round it meets the other contestants' fighters, which are of the same"
            f" sect, from both sides on these maps: {', '.join(study.maps)}. It is also rated"
            " against house fighters of every sect. Your last valid submission counts. With none,"
            " you keep your last version. Nobody is watching, so ask no questions.",
            f"In this round you have {budget.seconds:g} seconds{tokens} and {budget.trials} trials"
            f" of about {budget.matches_per_trial} matches at most, against house fighters."
            " The time runs on during a trial.",
            study.instructions,
            self.contestant.instructions,
        )
        return "\n\n".join(filter(None, map(str.strip, paragraphs)))


def results_file(number: int) -> str:
    return f"results/round-{number}.md"


async def results_text(
    pool: Pool, own: Entrant, pairings: Sequence[Pairing], standings: Sequence[Standing]
) -> str:
    """Scores, and the diagnosis of its own side. It holds no text that an opponent wrote."""
    matches = [m for each in pairings if own.label in each.labels for m in each.seen_by(own.label)]

    async def one_round() -> AsyncGenerator[Round, None]:
        yield [(match, None) for match in matches]

    plan = Plan(
        draft=own,
        opponents=[Entrant(label, "", "") for label in dict.fromkeys(m.opponent for m in matches)],
        maps=list(dict.fromkeys(match.setup.map for match in matches)),
        sides=("a", "b"),
        matches=len(matches),
        seed=0,
    )
    gauntlet = await add_up(pool, plan, one_round())
    assert gauntlet
    places = (
        f"{place}. {row.name}{' (you)' * (row.name == own.label)}"
        for place, row in enumerate(standings, 1)
    )
    lines = ["## The standings", *places, "", "## Your scores", f"{headline(gauntlet)}.", ""]
    return without_links("\n".join([*lines, *briefs.gauntlet_findings(gauntlet)])) + "\n"
