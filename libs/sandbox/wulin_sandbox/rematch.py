"""Playing a recorded match again, with a draft on one of its sides."""

from wulin_arena.battle_log import battle_log
from wulin_arena.diagnose import diagnose
from wulin_arena.divergence import first_divergence
from wulin_arena.replay import replay
from wulin_arena.review.match import review
from wulin_names.explain import explain
from wulin_names.review import explain_review
from wulin_sandbox.pool import Pool
from wulin_schemas.combat import Recording, Side
from wulin_schemas.match import MatchScheduled
from wulin_schemas.rematch import Outcome, Rematch
from wulin_schemas.series import Diagnoses
from wulin_schemas.trial import RunRematch


async def play_rematch(
    pool: Pool,
    request: RunRematch,
    you: Side,
    scheduled: MatchScheduled,
    original: Recording,
    opponents_code: str,
) -> Rematch:
    """The opponent's code and transcript go no further than this."""
    setup, is_a = scheduled.setup, you == "a"
    codes = (request.code, opponents_code) if is_a else (opponents_code, request.code)
    played = await pool.play(setup, *codes, rules=original.rules)
    recording, reports = played.recording, diagnose(setup, played.recording)
    a, b = (
        explain(report, conduct, transcript if side == you else None, request.language)
        for side, report, conduct, transcript in zip(
            "ab", (reports.a, reports.b), played.conduct, played.transcripts, strict=True
        )
    )
    opponent = scheduled.b if is_a else scheduled.a
    return Rematch(
        match=request.match,
        seed=setup.seed,
        map=setup.map,
        sect=setup.sect_a if is_a else setup.sect_b,
        you=you,
        opponent=opponent.fighter or "",
        opponent_version=opponent.version,
        original=_outcome(original),
        rematch=_outcome(recording),
        parting=first_divergence(setup, original, recording),
        diagnostics=Diagnoses(a=a, b=b),
        review=explain_review(review(setup, recording), request.language),
        battle_log=battle_log(setup, recording),
        replay=replay(setup, recording) if request.replay else None,
    )


def _outcome(recording: Recording) -> Outcome:
    return Outcome(
        winner=recording.winner,
        reason=recording.reason,
        frames=recording.frames,
        digest=recording.digest,
    )
