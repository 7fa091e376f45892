"""Rounds against one house fighter. Each script is a round, on every map and both sides."""

import re
from collections.abc import Callable, Iterator

import msgspec

from wulin_arena.distinct import wilson_interval
from wulin_client.server import Client
from wulin_schemas.gauntlet import Gauntlet
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.series import Diagnoses, Distinct, Series, WinRate, Wins
from wulin_text import briefs
from wulin_text.safe import as_json, one_line
from wulin_workspace.folder import Folder
from wulin_workspace.mailbox import Answer, Ticket

ROUND_MATCHES = 100
"""Rounded up, so that each map and side gets as many."""
TASK_FILE = "TASK.md"
_LOST = WinRate(a=0, low=0, high=0)
_UNFIT_CODE = 422


class Round(msgspec.Struct, frozen=True, kw_only=True):
    key: str
    script: str
    reply: str
    win_rate: WinRate
    reached: bool = False
    note: str = ""
    every_map: bool = False
    """A round that release 0.1.0 saved was judged on the default map, from one side."""


def opponent_in(goal: str, house_fighters: list[str]) -> str:
    named = re.fullmatch(r"beat\s+(.+)", goal.strip().lower())
    if not named or (opponent := re.sub(r"[\s-]+", "_", named[1])) not in house_fighters:
        detail = f'A goal is "beat NAME", where NAME is one of: {", ".join(house_fighters)}.'
        raise Refusal("bad_goal", detail)
    return opponent


class Goal:
    """The rounds of earlier runs are kept, so a worse run never replaces the best script."""

    def __init__(
        self,
        opponent: str,
        most_rounds: int,
        client: Client,
        folder: Folder,
        report: Callable[[str], None],
    ) -> None:
        self.opponent = opponent
        self.best_path = f"goals/{opponent}/best.js"
        self._history_path = f"goals/{opponent}/rounds.json"
        self._client = client
        self._folder = folder
        self._report = report
        has_history = folder.has(self._history_path)
        self.rounds = folder.load(self._history_path, list[Round]) if has_history else []
        self._earlier = len(self.rounds)
        self.last_round = self._earlier + most_rounds
        folder.require_replaceable(TASK_FILE, "# Task: beat ")
        self._write_task()

    @property
    def is_reached(self) -> bool:
        return any(each.reached for each in self.rounds[self._earlier :])

    @property
    def is_over(self) -> bool:
        return self.is_reached or len(self.rounds) >= self.last_round

    @property
    def best(self) -> Round | None:
        return max(self.rounds, key=_rank_key, default=None)

    def has_judged(self, ticket: Ticket) -> bool:
        return any(each.key == ticket.key for each in self.rounds)

    async def judge(self, ticket: Ticket, code: str) -> Answer:
        """Code that does not load has had its round too, or the loop might never end."""
        try:
            played = await self._play(code)
            # Among many tries one may be lucky, so a pass counts only if it happens again.
            if passed := _beats(played):
                played = await self._play(code)
        except Unavailable:
            raise
        except Refusal as refusal:
            if refusal.problem.status == _UNFIT_CODE:
                self._record(ticket, code, _LOST, reached=False, note=refusal.code)
            raise
        reached, series = passed and _beats(played), _as_series(played)
        self._record(ticket, code, series.win_rate, reached)
        verdict = f"Round {len(self.rounds)}: the goal is {'' if reached else 'not '}reached."
        result = {
            "round": len(self.rounds),
            "reached": reached,
            "trials": {self.opponent: series},
            "table": played.table,
        }
        by_map = ", ".join(
            f"{row.map} {row.draft.wins} of {row.draft.matches}"
            for row in played.table
            if row.map and row.opponent
        )
        brief = briefs.trial(self.opponent, series, self._client.server)
        return Answer(result, f"{verdict} Wins by map: {by_map}.\n\n{brief}")

    def table(self) -> Iterator[str]:
        yield "| Round | Win rate | 95% interval | Script |"
        yield "|---|---|---|---|"
        for number, each in enumerate(self.rounds, 1):
            rate = each.win_rate
            note = each.note or ("best" if each is self.best else "")
            script = one_line(each.script + (note and f" ({note})"))
            script += "" if each.every_map or each.note else ", on one map"
            figures = f"{rate.a:.0%} | {rate.low:.0%} to {rate.high:.0%}"
            yield f"| {number} | {'refused | ' if each.note else figures} | {script} |"

    async def _play(self, code: str) -> Gauntlet:
        return await self._client.gauntlet(code, vs=self.opponent, matches=ROUND_MATCHES)

    def _record(
        self, ticket: Ticket, code: str, rate: WinRate, reached: bool, note: str = ""
    ) -> None:
        reply = f"replies/{ticket.stem}.md"
        played = Round(
            key=ticket.key,
            script=ticket.kept_as,
            reply=reply,
            win_rate=rate,
            reached=reached,
            note=note,
            every_map=True,
        )
        if self.rounds and self.rounds[-1].key == ticket.key:  # We were killed before the reply.
            self.rounds.pop()
            self._earlier = min(self._earlier, len(self.rounds))
        self.rounds.append(played)
        if self.best is played and not note:
            self._folder.write(self.best_path, code)
        self._folder.write(self._history_path, as_json(self.rounds))
        self._write_task()
        outcome = f"refused ({note})" if note else f"{rate.a:.0%} {'#' * round(20 * rate.a)}"
        self._report(f"Round {len(self.rounds)} of {self.last_round}: {outcome}")

    def _write_task(self) -> None:
        lines = [f"# Task: beat {self.opponent}", "", self._instructions()]
        if self.rounds:
            lines += ["", f"The last diagnosis is in `{one_line(self.rounds[-1].reply)}`."]
            lines += ["", *self.table()]
        self._folder.write(TASK_FILE, "\n".join(lines) + "\n")

    def _instructions(self) -> str:
        if self.is_over:
            return f"{'The goal is reached' if self.is_reached else 'No round is left'}. Stop here."
        number = len(self.rounds) + 1
        start = self.best_path if self._folder.has(self.best_path) else "fighter.js"
        return (
            f"This is round {number} of {self.last_round}. AGENTS.md explains this folder, and"
            " guide.md the game.\n\n"
            f"Improve on `{start}`, save the result as `mailbox/round-{number}.js`, and end your"
            f" turn. It plays about {ROUND_MATCHES} matches against {self.opponent}, on every map"
            " and both sides, with new seeds. The goal is reached when the whole 95% interval of"
            " its win rate is above 50%, twice running. Nobody is watching, so ask no questions."
        )


def _win_rate(played: Gauntlet) -> WinRate:
    """A game that repeats another does not narrow the interval."""
    share = played.draft.wins / played.draft.matches
    low, high = wilson_interval(share, played.draft.distinct)
    return WinRate(a=round(share, 4), low=round(low, 4), high=round(high, 4))


def _as_series(played: Gauntlet) -> Series:
    """A round's reply has the shape of a trial's. `a` is the script, on whichever side it stood."""
    own, other, score = played.diagnostics, played.opponents_diagnostics, played.draft
    if other is None:
        raise Refusal("old_server", "The server is older than this workspace. Upgrade it.", 501)
    rate = _win_rate(played)
    return Series(
        seed=played.seed,
        matches=score.matches,
        wins=Wins(a=score.wins, b=score.losses),
        draws=score.draws,
        decisions=own.decisions + other.decisions,
        win_rate=rate,
        diagnostics=Diagnoses(a=own, b=other),
        distinct=Distinct(games=score.distinct, low=rate.low, high=rate.high),
        review=played.review,
    )


def _beats(played: Gauntlet) -> bool:
    return _win_rate(played).low > 0.5


def _rank_key(played: Round) -> tuple[bool, bool, bool, float]:
    return played.reached and played.every_map, played.reached, not played.note, played.win_rate.a
