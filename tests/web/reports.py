"""The pages that open from a file, of a few short matches and with every optional part."""

from dataclasses import dataclass

from msgspec.structs import replace

from wulin_arena.diagnose import diagnose
from wulin_arena.replay import replay
from wulin_arena.review.match import review
from wulin_names import LANGUAGES
from wulin_names.explain import explain
from wulin_names.review import explain_review
from wulin_sandbox.entrants import Entrant
from wulin_sandbox.pairings import Schedule, play_pairings
from wulin_sandbox.round_robin import Results
from wulin_schemas import study
from wulin_schemas.conduct import Conduct
from wulin_schemas.round_robin import BrokenEntry
from wulin_viewer.offline import offline_page
from wulin_viewer.reports.study import study_page
from wulin_viewer.reports.tournament import tournament_page

ERROR = "E" * 80
USERS_WORDS = [ERROR, ".js"]
CODE = f"function onIdle(me, enemy, game) {{ if (game.frame > 3) for (;;); throw '{ERROR}'; }}"


@dataclass
class Reports:
    title: str
    names: list[str]
    results: dict[str, Results]

    @classmethod
    async def play(cls, pool, names, title):
        entrants = [Entrant(name, "chunyang", CODE) for name in names]
        schedule = Schedule(maps=["huashan"], sets=1, seed=1)
        results = {language: Results(entrants, schedule, language) for language in LANGUAGES}
        async for pairing in play_pairings(pool, [entrants], schedule):
            for each in results.values():
                each.add(pairing)
        return cls(title, names, results)

    def replay(self, language):
        [game] = self.results[language].examples.values()
        played = game.setup, game.recording
        seen = diagnose(*played)
        return offline_page(
            replay(*played),
            (self.names[0], "chunyang_novice"),
            [explain(side, Conduct(), language=language) for side in (seen.a, seen.b)],
            language,
            explain_review(review(*played), language),
        )

    def tournament(self, language):
        results = self.results[language]
        broken = BrokenEntry(name=self.names[0], code="syntax_error", error=ERROR, line=1)
        total = replace(results.total(), broken=[broken], skipped=self.names)
        return tournament_page(self.title, total, results.examples, language)

    def study(self, language):
        results = self.results[language]
        total, start = results.total(), study.Strength(rating=1200, low=1100, high=1300)
        end = study.Strength(rating=1700, low=1600, high=1850)
        spent = study.Spent(seconds=600, trials_refused=1, unanswered_calls=1, tokens=10**7, usd=12)
        shared = {"spent": spent, "invalid_submissions": 1}
        turns = [
            study.TurnReport(
                contestant=name,
                ending="crashed",
                detail=ERROR,
                submissions=0,
                invalid=[study.Invalid(code="syntax_error", detail=ERROR, line=1)],
                strength=end,
                code=CODE,
                diff=f"--- a\n+++ b\n+{CODE}",
                notes=ERROR,
                **shared,
            )
            for name in self.names
        ]
        contestants = [
            study.ContestantReport(
                name=name,
                model=model,
                strength=[start, end],
                rounds_without_submission=1,
                endings={"crashed": 1},
                **shared,
            )
            for name, model in zip(self.names, (ERROR, None), strict=True)
        ]
        rounds = [study.RoundReport(number=1, turns=turns, tournament=total)]
        report = study.StudyReport(
            name=self.title,
            engine={},
            seed=1,
            rounds=1,
            repeats=1,
            sects=["chunyang"],
            maps=total.maps,
            budget=study.Budget(),
            rated_against=["chunyang_novice"],
            house={"novice": 1250, "master": 1800},
            contestants=contestants,
            head_to_head=total.pairings,
            runs=[study.RunReport(sect="chunyang", repeat=1, start=start, rounds=rounds)],
        )
        return study_page(report, {("chunyang", 1, 1): results.examples}, language)
