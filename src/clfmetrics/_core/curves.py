"""Any metric against any other, at every threshold."""

from __future__ import annotations

from itertools import compress, count, islice
from operator import add, and_, eq, truediv

from .confusion import measure
from .names import name_of
from .record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .confusion import MetricLike
    from .thresholded import Thresholded

_COMMON = (("fpr", "recall"), ("recall", "precision"))


class Curve(Record):
    """Three lists of one length: at `thresholds[i]`, the two axes read `x[i]` and `y[i]`.

    Thresholds fall, from the `math.inf` that flags nothing. Undefined points are left out.
    """

    x: list[float]
    y: list[float]
    thresholds: list[float]
    x_name: str
    y_name: str

    def __repr__(self) -> str:
        return f"<Curve: {self.y_name} against {self.x_name}, {len(self.x):,} points>"


def trace(sweep: Thresholded, x: MetricLike, y: MetricLike) -> Curve:
    if (x, y) in _COMMON and (quick := _trace_row_counts(sweep, x, y)):
        return quick
    formulas = [None if axis == "threshold" else measure(axis, sweep) for axis in (x, y)]
    cuts = sweep._ranking.cuts()
    xs, ys = (list(map(f, *cuts.columns()) if f else cuts.thresholds) for f in formulas)
    defined = bytes(map(and_, map(eq, xs, xs), map(eq, ys, ys)))  # NaN does not equal itself.
    xs, ys, thresholds = (list(compress(values, defined)) for values in (xs, ys, cuts.thresholds))
    return Curve(x=xs, y=ys, thresholds=thresholds, x_name=name_of(x), y_name=name_of(y))


def _trace_row_counts(sweep: Thresholded, x: MetricLike, y: MetricLike) -> Curve | None:
    """The two usual curves from running counts of rows, with no call of a formula per point."""
    positives, negatives = sweep._ranking.positives, sweep._ranking.negatives
    if not (positives and negatives and positives.whole) or sweep._prevalence:
        return None
    thresholds, positive, negative = sweep._ranking.steps()
    tp, fp = positives.flagged(positive), negatives.flagged(negative)
    if x == "fpr":
        xs, ys = _over(fp, negatives.total), _over(tp, positives.total)
    else:
        del thresholds[0]  # With nothing flagged, precision is undefined.
        hits = list(tp)[1:]
        one_row_each = len(thresholds) == positives.total + negatives.total
        flagged = count(1) if one_row_each else map(add, hits, islice(fp, 1, None))
        xs, ys = _over(hits, positives.total), list(map(truediv, hits, flagged))
    return Curve(x=xs, y=ys, thresholds=thresholds, x_name=x, y_name=y)


def _over(counts: Iterable[float], total: float) -> list[float]:
    return [count / total for count in counts]
