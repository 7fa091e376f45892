"""Each planned round, against what the results before it give."""

from collections import deque

from wulin_arena.ranking.results import Results
from wulin_arena.ranking.rounds import propose
from wulin_arena.ranking.rules import ranking_rules
from wulin_schemas.envelope import Event
from wulin_schemas.ladder import Plan, RoundPlanned
from wulin_schemas.match import MatchPlayed
from wulin_schemas.problems import Refusal


class RoundCheck:
    """A round names how many events it saw, so events wait here until a round has seen them."""

    def __init__(self) -> None:
        self._results = Results()
        self._unseen = deque[tuple[str, Event]]()
        self._round = 0

    def note(self, entity: str, event: Event) -> None:
        if isinstance(event, RoundPlanned):
            self._round = event.round
        # Other matches count for nothing here, and there may be millions before the first round.
        if not isinstance(event, MatchPlayed) or (self._round and event.purpose == "ladder"):
            self._unseen.append((entity, event))

    def check(self, planned: RoundPlanned) -> None:
        """Call it before `note` for the same event."""
        rules, progress, previous = (
            ranking_rules(planned.rules),
            self._results.progress,
            self._round,
        )
        while self._unseen and progress.seen < planned.seen:
            self._results.apply(*self._unseen.popleft())
        if planned.round != previous + 1:
            raise Refusal("bad_round", f"Round {planned.round} follows round {previous}.")
        if (progress.seen, progress.round) != (planned.seen, previous):
            detail = f"Round {planned.round} was not planned from the results of its time."
            raise Refusal("bad_round", detail)
        due = propose(self._results, planned.at_s, rules).round
        plan, expected = planned.plan, due.plan if due else Plan()
        if (plan.contenders, plan.legs) != (expected.contenders, expected.legs):
            raise Refusal("wrong_pairings", "The results before this round give other pairings.")
        if plan.ratings != expected.ratings:
            raise Refusal("wrong_ratings", "The results before this round give other ratings.")
