"""Any metric against any other, at every threshold."""

from __future__ import annotations

from itertools import compress
from operator import and_, eq

from .confusion import measure
from .names import name_of
from .record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .confusion import MetricLike
    from .thresholded import Thresholded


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
    formulas = [None if axis == "threshold" else measure(axis, sweep) for axis in (x, y)]
    cuts = sweep._ranking.cuts()
    xs, ys = (list(map(f, *cuts.columns()) if f else cuts.thresholds) for f in formulas)
    defined = bytes(map(and_, map(eq, xs, xs), map(eq, ys, ys)))  # NaN does not equal itself.
    xs, ys, thresholds = (list(compress(values, defined)) for values in (xs, ys, cuts.thresholds))
    return Curve(x=xs, y=ys, thresholds=thresholds, x_name=name_of(x), y_name=name_of(y))
