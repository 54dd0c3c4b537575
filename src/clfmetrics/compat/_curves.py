"""The ROC, precision-recall and detection-error curves, with scikit-learn's end points."""

from __future__ import annotations

from math import fsum, nan
from typing import Any

from .._core import InputError, Sweep
from .._core.errors import warn
from .._core.inputs import all_floats, numbers
from .._core.names import find
from .._core.text import listed
from .._core.thresholded import rank
from ._targets import Rows, classes_of, read

Lists = tuple[list[float], list[float], list[float]]
Point = tuple[float, ...]  # tp, fp, fn, tn and the threshold.


def roc_curve(
    y_true: Rows,
    y_score: Rows,
    *,
    pos_label: Any = None,
    sample_weight: Rows | None = None,
    drop_intermediate: bool = True,
) -> Lists:
    """False-positive rates, recalls and their thresholds, which fall from infinity."""
    start, *points = _points(y_true, y_score, pos_label, sample_weight)
    if drop_intermediate:
        points = _without(points, _same_step)
    return _axes([start, *points], "fpr", "recall")


def precision_recall_curve(
    y_true: Rows,
    y_score: Rows,
    *,
    pos_label: Any = None,
    sample_weight: Rows | None = None,
    drop_intermediate: bool = False,
) -> Lists:
    """Precisions, recalls and rising thresholds. The last point, (1, 0), has no threshold."""
    points = _points(y_true, y_score, pos_label, sample_weight)[:0:-1]
    if drop_intermediate:
        points = _without(points, _same_recall)
    precision, recall, thresholds = _axes(points, "precision", "recall", undefined=1.0)
    return [*precision, 1.0], [*recall, 0.0], thresholds


def det_curve(
    y_true: Rows,
    y_score: Rows,
    pos_label: Any = None,
    sample_weight: Rows | None = None,
    drop_intermediate: bool = False,
) -> Lists:
    """False-positive rates, miss rates and rising thresholds, from no miss to no false alarm."""
    points = _points(y_true, y_score, pos_label, sample_weight, two_classes=True)[::-1]
    if drop_intermediate:
        points = _without(points, _same_recall)
    first = max(i for i, point in enumerate(points) if not point[2])
    last = min(i for i, point in enumerate(points) if not point[1])
    return _axes(points[first : last + 1], "fpr", "fnr")


def auc(x: Rows, y: Rows) -> float:
    """The area under straight lines through the points. `x` must only rise or only fall."""
    xs, ys, _ = read(None, x=x, y=y)
    if any(value != value for value in xs + ys):  # As from the curve of a single class.
        return nan
    xs, ys = numbers(xs, "x"), numbers(ys, "y")
    if len(xs) < 2 or sorted(xs) not in (xs, xs[::-1]):
        raise InputError("x must hold two points or more, in rising or in falling order.")
    return fsum([abs(b - a) * (c + d) / 2 for a, b, c, d in zip(xs, xs[1:], ys, ys[1:])])


def mask_of(truth: list[Any], positive: Any) -> bytearray:
    return bytearray([bool(label == positive) for label in truth])


def sweep_of(marks: Rows, scores: list[float], weights: list[float] | None) -> Sweep:
    """From checked rows, with no warning if the scores are only 0 and 1."""
    return Sweep._of(rank(bytearray(marks), scores, all_floats(scores), weights))


def default_positive(classes: list[Any]) -> int:
    if not (set(classes) <= {0, 1} or set(classes) <= {-1, 1}):
        raise InputError(
            f"Which class is positive? The labels are {listed(classes)}. Name it with pos_label."
        )
    return 1


def _points(
    y_true: Rows, y_score: Rows, positive: Any, weights: Any, two_classes: bool = False
) -> list[Point]:
    """The counts at infinity, and then at each score from the highest down."""
    truth, scores, weights = read(weights, y_true=y_true, y_score=y_score)
    classes = classes_of(truth)
    if two_classes and len(classes) != 2:
        raise InputError(f"y_true holds {listed(classes)}, but this curve needs two classes.")
    positive = default_positive(classes) if positive is None else positive
    cuts = sweep_of(mask_of(truth, positive), numbers(scores, "y_score"), weights)._ranking.cuts()
    return list(zip(*cuts.columns(), cuts.thresholds))


def _same_step(before: Point, point: Point, after: Point) -> bool:
    return (
        point[0] - before[0] == after[0] - point[0] and point[1] - before[1] == after[1] - point[1]
    )


def _same_recall(before: Point, point: Point, after: Point) -> bool:
    return before[0] == point[0] == after[0]


def _without(points: list[Point], is_needless: Any) -> list[Point]:
    """Drop the points that, judged with their two neighbours, add nothing. The ends stay."""
    inner = [b for a, b, c in zip(points, points[1:], points[2:]) if not is_needless(a, b, c)]
    return [points[0], *inner, *points[1:][-1:]]


def _axes(points: list[Point], *names: str, undefined: float = nan) -> Lists:
    *counts, thresholds = zip(*points)
    axes = []
    for metric in map(find, names):
        values: list[float] = list(map(metric, *counts))
        if values[0] != values[0]:  # A class is absent, so the whole axis is undefined.
            warn(f"{metric.name} is {undefined} at every threshold, because {metric.undefined}.")
            values = [undefined] * len(values)
        axes.append(values)
    return axes[0], axes[1], list(thresholds)
