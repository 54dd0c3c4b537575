"""The areas under the ROC and precision-recall curves."""

from __future__ import annotations

from itertools import accumulate, count, repeat
from math import fsum, log1p, nan
from operator import add, mul, sub, truediv

from .arithmetic import divide

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .ranking import Ranking


def roc_auc(ranking: Ranking, tie_halves: int = 1) -> float:
    """The share of (positive, negative) pairs in the right order. A tie earns half a pair.

    With `tie_halves` of 0 or 2, ties count as wrong or as right.
    """
    positives, negatives = ranking.positives, ranking.negatives
    if not (positives and negatives):
        return nan
    places, tied = ranking.places()
    own, others = positives.counts(), negatives.counts()
    beaten = negatives.below(places)
    if positives.whole:
        wins = sum(beaten if positives.weights is None else map(mul, own, beaten))
        ties = sum([own[i] * others[places[i]] for i in tied])
        return (2 * wins + tie_halves * ties) / (2 * positives.total * negatives.total)
    # Shares first, since a product of two weights could overflow or vanish.
    everyone = negatives.total
    wins = fsum(map(mul, own, map(truediv, beaten, repeat(everyone))))
    ties = fsum([own[i] * (others[places[i]] / everyone) for i in tied])
    perfect = places[0] == len(negatives)  # Rounding must not take it below 1, or above.
    return 1.0 if perfect else min(1.0, (wins + tie_halves * ties / 2) / positives.total)


def average_precision(ranking: Ranking, prevalence: float | None) -> float:
    """The precision at each positive's own score, averaged over the positives."""
    positives, negatives, places = ranking.positives, ranking.negatives, ranking.places()[0][::-1]
    if positives.weights is None and prevalence is None:
        # The k-th positive from the top flags k positives, and the negatives that are not below it.
        flagged = map(sub, count(negatives.total + 1), negatives.below(places))
        return divide(fsum(map(truediv, count(1), flagged)), positives.total)
    fp = _in_positive_units(ranking, negatives.above(places), prevalence)
    tp = positives.running_totals(from_top=True)[1:]
    precisions = map(truediv, tp, map(add, tp, fp))
    return divide(fsum(map(mul, reversed(positives.counts()), precisions)), positives.total)


def interpolated_pr_auc(ranking: Ranking, prevalence: float | None) -> float:
    """The area under the true path between precision-recall points (Davis and Goadrich, 2006).

    Within a tie, hits and false alarms arrive in a fixed ratio, so precision follows a hyperbola.
    """
    positives, negatives = ranking.positives, ranking.negatives
    places, tied = ranking.places()
    tied_with = {i: negatives.counts()[places[i]] for i in tied}
    order = range(len(positives) - 1, -1, -1)
    higher = negatives.above([places[i] + (i in tied_with) for i in order])
    gains = positives.counts()[::-1]
    steps = zip(
        gains,
        _in_positive_units(ranking, [tied_with.get(i, 0) for i in order], prevalence),
        accumulate(gains, initial=0),
        _in_positive_units(ranking, higher, prevalence),
    )
    areas = []
    for hits, false_alarms, tp, fp in steps:
        slope, before = hits / (hits + false_alarms), tp + fp
        bend = (tp - slope * before) * log1p((hits + false_alarms) / before) if before else 0
        areas.append(slope * (hits + bend))
    return divide(fsum(areas), positives.total)


def _in_positive_units(
    ranking: Ranking, negatives: Iterable[float], prevalence: float | None
) -> Iterable[float]:
    """Counts of negatives, re-weighted so that the positives make up a stated prevalence."""
    if prevalence is None:
        return negatives
    odds = (1 - prevalence) / prevalence
    return map(mul, negatives, repeat(odds * ranking.positives.total / ranking.negatives.total))


def area_between(x: list[float], y: list[float], start: float, stop: float) -> float:
    """The area under straight lines through the points, from x = start to stop. `x` rises."""
    slices = []
    for x0, x1, y0, y1 in zip(x, x[1:], y, y[1:]):
        left, right = max(x0, start), min(x1, stop)
        if left < right:
            middle = (left + right) / 2
            slices.append((right - left) * (y0 + (y1 - y0) * (middle - x0) / (x1 - x0)))
    return fsum(slices)
