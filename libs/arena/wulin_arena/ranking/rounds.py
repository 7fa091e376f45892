"""A round: the ratings that the results give, and the matches that should be played next."""

from wulin_arena.ladder import rated_match
from wulin_arena.ranking.estimates import Estimate, estimate, is_active, totals_among
from wulin_arena.ranking.fit import points
from wulin_arena.ranking.pairing import Pairer
from wulin_arena.ranking.results import Entry, Results, pairings_of
from wulin_arena.ranking.rules import RankingRules
from wulin_schemas.ladder import Contender, Leg, Plan, Proposal, Rating, RoundPlanned
from wulin_schemas.match import MatchScheduled

# A 95% interval reaches this many hundredths of a standard error each way.
_INTERVAL_PERCENT = 196


def propose(results: Results, at_s: int, rules: RankingRules) -> Proposal:
    entries, progress = results.entries, results.progress
    active = {fighter: entry for fighter, entry in entries.items() if is_active(entry, rules)}
    totals = totals_among(active)
    estimates = estimate(totals, frozenset(f for f in active if active[f].house), rules)
    waiting = [m for m in progress.waiting.values() if at_s - m.planned_s < rules.patience_s]
    pairer = Pairer(active, totals, estimates, rules)
    pairer.pair(waiting)

    changed = []
    for fighter, entry in sorted(entries.items()):
        if fighter in active:
            counted = sum([total.matches for total in totals[fighter]])
            unfinished = fighter in pairer.unfinished
            rating = _rating(fighter, entry, estimates.get(fighter), counted, unfinished)
        elif entry.code_hash and not entry.banned:
            rating = Rating(
                fighter=fighter, version=entry.version, status="resting", played=entry.played
            )
        else:
            continue
        if rating != entry.published:
            changed.append(rating)

    named = sorted({fighter for leg in pairer.legs for fighter in leg[:2]})
    plan = Plan(
        contenders=[_contender(fighter, entries[fighter]) for fighter in named],
        legs=[Leg(named.index(a), named.index(b), map_key) for a, b, map_key in pairer.legs],
        ratings=changed[: rules.most_ratings],
    )
    planned = RoundPlanned(
        rules=rules.version, round=progress.round + 1, seen=progress.seen, at_s=at_s, plan=plan
    )
    return Proposal(
        round=planned if plan != Plan() else None, seen=progress.seen, waiting=len(waiting)
    )


def matches_of(planned: RoundPlanned) -> dict[str, MatchScheduled]:
    """The round's matches by id."""
    return {
        match_id: rated_match(match_id, pairing.a, pairing.b, pairing.map)
        for match_id, pairing in pairings_of(planned)
    }


def _rating(
    fighter: str, entry: Entry, own: Estimate | None, counted: int, unfinished: bool
) -> Rating:
    """Code that has settled stays settled, though newcomers bring it more matches."""
    last = entry.published
    was_settled = last and (last.version, last.status) == (entry.version, "settled")
    reach = own.error * _INTERVAL_PERCENT // 100 if own else 0
    return Rating(
        fighter=fighter,
        version=entry.version,
        status="settled" if own and (was_settled or not unfinished) else "placing",
        rating=points(own.strength) if own else None,
        low=max(points(own.strength - reach), 0) if own else None,
        high=points(own.strength + reach) if own else None,
        played=entry.played,
        won=entry.won,
        counted=counted,
        capped=own.capped if own else False,
    )


def _contender(fighter: str, entry: Entry) -> Contender:
    assert entry.code_hash
    return Contender(
        fighter=fighter, version=entry.version, sect=entry.sect, code_hash=entry.code_hash
    )
