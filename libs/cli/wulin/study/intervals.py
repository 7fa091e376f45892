"""A mean rating over repeats, with its interval."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev

from wulin_arena.distinct import Z_95
from wulin_schemas.study import Strength

# Student's t for a 95% interval, from one degree of freedom on.
_T_95 = (12.706, 4.303, 3.182, 2.776)


def over_repeats(repeats: Sequence[Sequence[tuple[float, float]]]) -> Strength:
    """Each repeat has a rating and its standard error for each sect, and counts by their mean.

    The interval is Student's, from how much the repeats differ. A few repeats may agree by chance,
    so it is never narrower than the luck of their matches alone makes it.
    """
    means = [fmean(rating for rating, _ in sects) for sects in repeats]
    errors = [error for sects in repeats for _, error in sects]
    reach = Z_95 * sqrt(sum(error**2 for error in errors)) / len(errors)
    if len(means) > 1:
        reach = max(reach, t_95(len(means) - 1) * stdev(means) / sqrt(len(means)))
    mean = fmean(means)
    return Strength(rating=round(mean), low=max(round(mean - reach), 0), high=round(mean + reach))


def t_95(freedom: int) -> float:
    """Past the table, Fisher's series in 1 / freedom is within 0.004."""
    if freedom <= len(_T_95):
        return _T_95[freedom - 1]
    z = Z_95
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
