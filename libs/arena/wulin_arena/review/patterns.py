"""What one fighter's lost matches have in common, and how they differ from those that it won."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from wulin_arena.diagnose import DIAGNOSIS_RULES
from wulin_arena.packed import pack
from wulin_arena.review.sample import Game, Sample
from wulin_schemas.review import Finding, LostMatch, Pattern, Patterns

MOST_PATTERNS = 5
LEAST_COST_PER_LOSS = 10
# A gap counts from 2.5 standard errors, since some twenty findings are tried at once.
_LEAST_Z_SQUARED = Fraction(25, 4)
_LEAST_OF_EACH = 3

_Identity = tuple[str, str | None]


class _Reviewed(NamedTuple):
    game: Game
    findings: dict[_Identity, Finding]

    def cost(self, identity: _Identity) -> int:
        return self.findings[identity].cost if identity in self.findings else 0


def patterns(sample: Sample, findings: Iterable[list[Finding]]) -> Patterns:
    """The most costly in a lost match. The one with the widest gap is always among them.

    `findings` has those of each game in `sample.to_review`, so that the caller can spread the work.
    """
    reviewed = [
        _Reviewed(game, {(each.key, each.skill): each for each in own})
        for game, own in zip(sample.to_review, findings, strict=True)
    ]
    losses, wins = reviewed[: len(sample.lost)], reviewed[len(sample.lost) :]
    identities = dict.fromkeys(identity for each in losses for identity in each.findings)
    found = sorted(
        (_pattern(identity, losses, wins) for identity in identities),
        key=lambda each: (-each.cost_per_loss, each.key, each.skill or ""),
    )
    found = [each for each in found if each.cost_per_loss >= LEAST_COST_PER_LOSS]
    shown = found[:MOST_PATTERNS]
    widest = max(found, key=lambda each: each.gap or 0, default=None)
    if widest and widest not in shown:
        shown[-1] = widest
    return Patterns(
        rules=DIAGNOSIS_RULES.current.version,
        wins=len(sample.won),
        losses=len(losses),
        patterns=shown,
    )


def _pattern(identity: _Identity, losses: list[_Reviewed], wins: list[_Reviewed]) -> Pattern:
    having = [each for each in losses if identity in each.findings]
    worst = max(having, key=lambda each: each.cost(identity))
    sources: Counter[str] = Counter()
    for finding in (each.findings[identity] for each in having):
        sources.update(dict.fromkeys(finding.sources[:1], finding.cost))
    return Pattern(
        key=identity[0],
        skill=identity[1],
        sources=[source for source, _ in sources.most_common()],
        losses=len(having),
        cost_per_loss=sum(each.cost(identity) for each in losses) // len(losses),
        cost_per_win=sum(each.cost(identity) for each in wins) // len(wins) if wins else None,
        gap=_gap(_costs_by_sect(identity, losses), _costs_by_sect(identity, wins)),
        example=_lost_match(worst.game, worst.findings[identity].frame),
    )


def _lost_match(game: Game, frame: int) -> LostMatch:
    page = (
        f"/matches/{game.match}" if game.match else f"/replays/{pack(game.setup, game.recording)}"
    )
    return LostMatch(
        opponent=game.opponent,
        map=game.setup.map,
        side=game.side,
        seed=game.setup.seed,
        frame=frame,
        replay=f"{page}#frame={frame}",
    )


def _costs_by_sect(identity: _Identity, games: Iterable[_Reviewed]) -> dict[str, list[int]]:
    costs: dict[str, list[int]] = {}
    for each in games:
        setup = each.game.setup
        sect = setup.sect_b if each.game.side == "a" else setup.sect_a
        costs.setdefault(sect, []).append(each.cost(identity))
    return costs


def _gap(lost: dict[str, list[int]], won: dict[str, list[int]]) -> int | None:
    """Compared within each enemy sect, or a sect that it often loses to would explain it all."""
    pairs = [(lost[sect], won[sect]) for sect in lost if sect in won]
    counts = [sum(len(pair[place]) for pair in pairs) for place in (0, 1)]
    if min(counts) < _LEAST_OF_EACH:
        return None
    weights = [Fraction(len(x) * len(y), len(x) + len(y)) for x, y in pairs]
    differences = (_mean(x) - _mean(y) for x, y in pairs)
    gap = sum(w * d for w, d in zip(weights, differences, strict=True)) / sum(weights, Fraction())
    # The spread of costs within a sect, if winning and losing made no difference.
    squares = sum(sum(n * n for n in x + y) - _mean(x + y) * sum(x + y) for x, y in pairs)
    variance = Fraction(squares) / (sum(counts) - len(pairs))
    beyond_chance = gap * gap * sum(weights) >= _LEAST_Z_SQUARED * variance
    return int(gap) if gap >= 1 and beyond_chance else None


def _mean(costs: list[int]) -> Fraction:
    return Fraction(sum(costs), len(costs))
