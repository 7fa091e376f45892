"""One match's review."""

from collections import Counter

from wulin_arena.diagnose import DIAGNOSIS_RULES, DiagnosisRules, reviewer
from wulin_arena.review.moments import moments
from wulin_arena.review.sample import Game
from wulin_arena.review.timeline import Timeline, timelines
from wulin_schemas.combat import Recording, Setup
from wulin_schemas.review import Finding, Review, SideReview, Verdict

VERDICTS = ("draw", "forfeit", "outscored", "close", "lead_lost", "outfought")


def review(
    setup: Setup, recording: Recording, rules: DiagnosisRules = DIAGNOSIS_RULES.current
) -> Review:
    version, weights = reviewer(rules)
    a, b = timelines(setup, recording, weights, "a", "b")
    losers = [pair for pair in ((a, b), (b, a)) if pair[0].me.side != recording.winner]
    return Review(
        rules=version,
        loser=losers[0][0].me.side if recording.winner else None,
        verdict=_verdict(recording, *losers[0]),
        moments=moments(losers),
        a=_side_review(a),
        b=_side_review(b),
    )


def findings_in(game: Game) -> list[Finding]:
    """Always by the current version, since matches can be compared only under one."""
    _, weights = reviewer(DIAGNOSIS_RULES.current)
    (timeline,) = timelines(game.setup, game.recording, weights, game.side)
    return timeline.findings()


def _verdict(recording: Recording, loser: Timeline, winner: Timeline) -> Verdict:
    if recording.winner is None:
        return Verdict(key="draw", margin=0, lead=0, lead_frame=0)
    # Sects start with different HP, which is no lead.
    head_start = loser.hp[0] - winner.hp[0]
    leads = [own - other - head_start for own, other in zip(loser.hp, winner.hp, strict=True)]
    lead, margin = max(leads), winner.me.hp
    if recording.reason == "forfeit":
        key = "forfeit"
    elif recording.reason == "decision":
        key, margin = "outscored", winner.me.damage_dealt - loser.me.damage_dealt
    elif margin <= loser.weights.close_hp:
        key = "close"
    else:
        key = "lead_lost" if lead >= loser.weights.clear_lead_hp else "outfought"
    return Verdict(key=key, margin=margin, lead=lead, lead_frame=leads.index(lead))


def _side_review(timeline: Timeline) -> SideReview:
    by_source: Counter[str] = Counter()
    by_distance: Counter[int] = Counter()
    for loss in timeline.hp_losses:
        by_source[loss.source] += loss.damage
        if loss.distance is not None:
            by_distance[loss.distance] += loss.damage
    return SideReview(
        findings=timeline.findings(),
        damage_by_source=dict(by_source.most_common()),
        damage_by_distance=dict(sorted(by_distance.items())),
        frames=timeline.frames,
    )
