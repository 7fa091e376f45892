"""What a contestant may ask of the server in a turn. Models and terminal agents get the same."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from wulin.study.records import Turn
from wulin.study.settings import Study
from wulin_sandbox.entrants import house_tier
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.gauntlet import ALL_MAPS
from wulin_schemas.problems import Problem, Refusal, Unavailable
from wulin_schemas.study import Invalid
from wulin_text.safe import one_line
from wulin_workspace.mailbox import Answer
from wulin_workspace.requests import Gauntlet, Request, Submit, Trial
from wulin_workspace.server_calls import ServerCalls

INVALID_LISTED = 10

_REPLAY_LINK = re.compile(r": \S*/replays/\S+$", re.MULTILINE)


class Allowance:
    def __init__(self, study: Study, turn: Turn, server_calls: ServerCalls) -> None:
        self._study = study
        self._turn = turn
        self._record = turn.record
        self._server_calls = server_calls

    async def perform(self, request: Request, key: str) -> Answer:
        match request:
            case Submit():
                return await self._submit(request, key)
            case Trial() | Gauntlet():
                return await self._try(self._within_budget(request), key)
        raise Refusal("not_in_study", "A study takes only `trial`, `gauntlet` and `submit`.")

    def count_invalid(self, problem: Problem, key: str) -> None:
        if self._is_new(key):
            self._record.invalid_submissions += 1
            invalid = Invalid(
                code=problem.code, detail=one_line(problem.detail, 300), line=problem.line
            )
            self._record.invalid = [*self._record.invalid, invalid][:INVALID_LISTED]
            self._turn.save()

    async def _submit(self, request: Submit, key: str) -> Answer:
        try:
            answer = await self._server_calls.run(request, key)
        except Refusal as refusal:
            if not isinstance(refusal, Unavailable):
                self.count_invalid(refusal.problem, key)
            raise
        self._record.code = request.code.replace("\r\n", "\n")
        self._record.submissions += self._is_new(key)
        self._turn.save()
        return answer

    async def _try(self, request: Trial | Gauntlet, key: str) -> Answer:
        """A trial that the server refuses has played nothing, and is not counted."""
        spent, most = self._record.spent, self._study.budget.trials
        if self._record.ending:
            raise Refusal("turn_over", "The turn ended before this trial began.")
        if spent.trials >= most and key not in self._record.counted:
            spent.trials_refused += self._is_new(f"{key} refused")
            self._turn.save()
            detail = f"This round's {most} trials are used up. You can still submit."
            raise Refusal("out_of_trials", detail)
        answer = await self._server_calls.run(request, key)
        spent.trials += self._is_new(key)
        self._turn.save()
        left = f"Trials left in this round: {most - spent.trials}."
        return Answer(answer.result, f"{without_links(answer.words)}\n\n{left}")

    def _within_budget(self, request: Trial | Gauntlet) -> Trial | Gauntlet:
        most, maps = self._study.budget.matches_per_trial, list(self._study.maps)
        if isinstance(request, Gauntlet):
            _require_house(request.vs.split(",") if isinstance(request.vs, str) else request.vs)
            chosen_maps = maps if request.map == ALL_MAPS else request.map
            return replace(request, matches=min(request.matches or most, most), map=chosen_maps)
        _require_house([request.opponent] if request.opponent else [])
        each = most if request.opponent else max(most // len(HOUSE_FIGHTERS), 1)
        return replace(request, matches=min(request.matches, each), map=request.map or maps[0])

    def _is_new(self, key: str) -> bool:
        is_new = key not in self._record.counted
        self._record.counted.add(key)
        return is_new


def without_links(words: str) -> str:
    """A link to a replay costs hundreds of tokens, and the study's server is soon gone."""
    return _REPLAY_LINK.sub(".", words)


def _require_house(names: Iterable[str]) -> None:
    """Otherwise whoever came later could practise against what a rival had just submitted."""
    for name in map(str.strip, names):
        if name not in HOUSE_FIGHTERS and not house_tier(name):
            detail = "In a study, the opponent is a house fighter, such as badao_adept."
            raise Refusal("not_in_study", f"{detail} {one_line(name, 40)!r} is none.")
