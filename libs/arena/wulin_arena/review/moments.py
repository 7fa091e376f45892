"""The spans of a match in which it turned most."""

from collections.abc import Iterator

from wulin_arena.review.incidents import Incident, by_cause, cost_of, sources_of
from wulin_arena.review.timeline import Timeline
from wulin_schemas.review import Moment

MOST_MOMENTS = 3
# The key of a moment that no finding explains.
EXCHANGE = "exchange"


def moments(losers: list[tuple[Timeline, Timeline]]) -> list[Moment]:
    """`losers` has each side that did not win, with its enemy."""
    chosen = [moment for own, _ in losers for moment in _forfeit(own)]
    spans = [(*span, own, enemy) for own, enemy in losers for span in _swings(own, enemy)]
    taken: list[int] = []
    for _, start, own, enemy in sorted(spans, key=lambda span: -span[0]):
        if len(chosen) == MOST_MOMENTS:
            break
        if all(abs(start - other) >= own.weights.span_frames for other in taken):
            moment = _moment(own, enemy, start)
            # Going back to its cause may take in a blow of its own that evens it out.
            if moment.hp_lost - moment.enemy_hp_lost >= own.weights.least_cost:
                taken.append(start)
                chosen.append(moment)
    return sorted(chosen, key=lambda moment: moment.frame)


def _swings(own: Timeline, enemy: Timeline) -> Iterator[tuple[int, int]]:
    """From each frame in which it was hurt: how much more HP it lost than the enemy in a span."""
    for start in dict.fromkeys(loss.frame for loss in own.hp_losses):
        end = start + own.weights.span_frames
        if (swing := _lost(own, start, end) - _lost(enemy, start, end)) >= own.weights.least_cost:
            yield swing, start


def _moment(own: Timeline, enemy: Timeline, start: int) -> Moment:
    span = range(start, start + own.weights.span_frames)
    hp_losses = [loss for loss in own.hp_losses if loss.frame in span]
    end = hp_losses[-1].frame + 1
    groups = by_cause(
        each for each in own.incidents if start <= each.paid_frame < end and each.key != "forfeit"
    )
    # A finding names the moment only if it accounts for a good part of it.
    if groups and 4 * cost_of(groups[0]) >= _lost(own, start, end):
        causes = groups[0]
    else:
        causes = [Incident(EXCHANGE, start, cost=w.damage, source=w.source) for w in hp_losses]
    # The replay opens where the cause began, unless that was long before.
    first = min([start, *(each.frame for each in causes if start - each.frame <= len(span))])
    return Moment(
        key=causes[0].key,
        skill=causes[0].skill,
        sources=sources_of(causes),
        side=own.me.side,
        frame=first,
        last_frame=end - 1,
        hp_lost=_lost(own, first, end),
        enemy_hp_lost=_lost(enemy, first, end),
    )


def _forfeit(own: Timeline) -> Iterator[Moment]:
    for each in own.incidents:
        if each.key == "forfeit":
            yield Moment(
                key=each.key,
                side=own.me.side,
                frame=each.frame,
                last_frame=each.frame,
                hp_lost=0,
                enemy_hp_lost=0,
            )


def _lost(timeline: Timeline, start: int, end: int) -> int:
    return timeline.hp[start] - timeline.hp[min(end, len(timeline.hp) - 1)]
