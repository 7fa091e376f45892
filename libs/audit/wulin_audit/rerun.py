"""Running the fighters' code again, which is what catches a match that was made up."""

import asyncio
from collections.abc import Callable

from wulin_audit.report import Report
from wulin_audit.rule_checks.arena import MatchFacts
from wulin_audit.rule_checks.scratch import Shelf
from wulin_sandbox.jobs import Played
from wulin_sandbox.limits import CALL_CPU_S
from wulin_sandbox.pool import Pool
from wulin_sandbox.version import PLATFORM, SANDBOX_VERSION
from wulin_schemas.match import Entrant, MatchPlayed
from wulin_schemas.problems import Refusal

# A whole match in a quarter of what a single call may take.
_WELL_WITHIN_US = CALL_CPU_S * 1_000_000 // 4

Progress = Callable[[int, int], None]
"""Told how many are done, and of how many."""


class Rerun:
    def __init__(self, matches: Shelf[MatchFacts], code: Shelf[str], report: Report) -> None:
        self._matches = matches
        self._code = code
        self._report = report

    async def run(self, workers: int, progress: Progress) -> None:
        # One that did not fold has been reported already.
        due = ((key, facts) for key, facts in self._matches.items() if facts.reports_hash)
        done, total = 0, self._report.checked.matches

        async def work() -> None:
            nonlocal done
            for match_id, facts in due:
                await self._confirm(pool, f"match/{match_id}", facts)
                done += 1
                progress(done, total)

        async with Pool(workers) as pool:
            # Twice as many as workers, so that none waits while a result is being compared.
            await asyncio.gather(*(work() for _ in range(2 * workers)))
        for findings in (
            self._report.forged,
            self._report.unconfirmed,
            self._report.doubtful_forfeits,
        ):
            findings.listed.sort(key=lambda finding: finding.position)

    async def _confirm(self, pool: Pool, entity: str, facts: MatchFacts) -> None:
        report, scheduled, played = self._report, facts.scheduled, facts.played
        assert played
        try:
            code_a, code_b = self._source(scheduled.a), self._source(scheduled.b)
            again = await pool.play(scheduled.setup, code_a, code_b, rules=played.recording.rules)
        except Refusal as refusal:
            return report.unconfirmed.add(refusal.code, facts.position, entity, str(refusal))
        report.checked.matches_rerun += 1
        if difference := compare(played, again):
            code, detail = difference
            lists = {"forged_match": report.forged, "doubtful_forfeit": report.doubtful_forfeits}
            lists.get(code, report.unconfirmed).add(code, facts.position, entity, detail)
        return None

    def _source(self, entrant: Entrant) -> str:
        if entrant.script:
            raise Refusal("private_script", "A player's own script is in the log only encrypted.")
        code = self._code.get(entrant.code_hash or "")
        if code is None:
            raise Refusal("no_code", "The export does not have the code. Ask for one --with-code.")
        return code


def compare(played: MatchPlayed, again: Played) -> tuple[str, str] | None:
    """A code and a sentence, unless running it again gave the recorded match."""
    if played.recording.digest == again.recording.digest:
        return None
    if (played.sandbox, played.platform) != (SANDBOX_VERSION, PLATFORM):
        there, here = f"{played.sandbox} on {played.platform}", f"{SANDBOX_VERSION} on {PLATFORM}"
        return "other_sandbox", f"It was played with {there}, and differs with {here}."
    watched = [side for side in (0, 1) if played.conduct[side].machine_dependent]
    if _same_until_cut_short(played, again):
        for side in watched:
            now = again.conduct[side]
            if now.forfeit is None and now.cpu_us < _WELL_WITHIN_US:
                verdict, used_ms = played.conduct[side].forfeit, now.cpu_us // 1000
                detail = (
                    f"Side {'ab'[side]} forfeited ({verdict}); here it played on in {used_ms} ms."
                )
                return "doubtful_forfeit", detail
        if watched or any(conduct.machine_dependent for conduct in again.conduct):
            return "watchdog", "The watchdog ended it at another point here than on the server."
    return "forged_match", "The fighters' code plays another match than the recorded one."


def _same_until_cut_short(played: MatchPlayed, again: Played) -> bool:
    """A watchdog can end a match early. It cannot change what was done before."""
    then, now = played.recording, again.recording
    pairs = (then.a.actions, now.a.actions), (then.b.actions, now.b.actions)
    return all(one.startswith(other) or other.startswith(one) for one, other in pairs)
