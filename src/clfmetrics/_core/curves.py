"""Any metric against any other, at every threshold."""

from __future__ import annotations

from itertools import chain, compress
from math import inf, nan
from operator import and_, eq

from .confusion import measure
from .names import name_of
from .record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .confusion import MetricLike
    from .tally import Tally
    from .thresholded import Thresholded

_ROC, _PR = ("fpr", "recall"), ("recall", "precision")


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
    positives, negatives = sweep._ranking.positives, sweep._ranking.negatives
    small_counts = positives.whole and positives.total + negatives.total < 2**53
    if (x, y) in (_ROC, _PR) and small_counts and positives and negatives and not sweep._prevalence:
        thresholds, recall, other = _walk_down(positives, negatives, roc=(x, y) == _ROC)
        xs, ys = (other, recall) if (x, y) == _ROC else (recall, other)
        return Curve(x=xs, y=ys, thresholds=thresholds, x_name=x, y_name=y)
    formulas = [None if axis == "threshold" else measure(axis, sweep) for axis in (x, y)]
    cuts = sweep._ranking.cuts()
    xs, ys = (list(map(f, *cuts.columns()) if f else cuts.thresholds) for f in formulas)
    defined = bytes(map(and_, map(eq, xs, xs), map(eq, ys, ys)))  # NaN does not equal itself.
    xs, ys, thresholds = (list(compress(values, defined)) for values in (xs, ys, cuts.thresholds))
    return Curve(x=xs, y=ys, thresholds=thresholds, x_name=name_of(x), y_name=name_of(y))


def _walk_down(positives: Tally, negatives: Tally, roc: bool) -> tuple[list[float], ...]:
    """The thresholds, the recall, and the FPR or else the precision, in one pass from the top.

    One loop with no calls is several times faster than a formula per point. It counts in floats,
    which Python divides fastest, and which are exact below 2**53.
    """
    thresholds, recalls, others = ([inf], [0.0], [0.0]) if roc else ([], [], [])
    all_positives, all_negatives = float(positives.total), float(negatives.total)
    tp = fp = recall = 0.0
    rest = chain(negatives.falling(), [(nan, 0.0)])  # NaN is above nothing, and ties nothing.
    upcoming, false_alarms = next(rest)
    for score, hits in chain(positives.falling(), [(-inf, 0.0)]):
        while upcoming > score:
            fp += false_alarms
            thresholds.append(upcoming)
            recalls.append(recall)
            others.append(fp / all_negatives if roc else tp / (tp + fp))
            upcoming, false_alarms = next(rest)
        if upcoming == score:
            fp += false_alarms
            upcoming, false_alarms = next(rest)
        elif not hits:  # The end, and no negative is left at -inf.
            break
        tp += hits
        recall = tp / all_positives
        thresholds.append(score)
        recalls.append(recall)
        others.append(fp / all_negatives if roc else tp / (tp + fp))
    return thresholds, recalls, others
