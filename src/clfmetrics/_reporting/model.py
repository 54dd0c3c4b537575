"""One model's column, reduced to whichever values it supports."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import not_
from typing import Any

from .._core import BinaryConfusion, ClassProbabilities, ConfusionMatrix, MultiLabelConfusion, Sweep
from .._core.errors import InputError
from .._core.inputs import all_floats
from .._core.metric import canonical
from .._core.names import lookup, name_of, score_metric, split_average
from .._core.pairs import regroup
from .._core.scored_rows import rank
from .._core.text import listed, quoted
from .._diagnosis.scores import default_threshold
from .._diagnosis.suspects import Review
from .._stats import calibration


@dataclass(frozen=True)
class Truth:
    """The checked columns that all models share. `mask` marks the positive class, if any."""

    y_true: list[Any]
    weights: list[float] | None
    labels: list[Any] | None
    multilabel: bool
    mask: bytearray | None = None
    positive: Any = None
    negative: Any = None
    is_part: bool = False  # A group takes the threshold of the whole, even if that has none.

    def part(self, rows: Sequence[int]) -> Truth:
        mask = self.mask and bytearray(pick(self.mask, rows))
        y_true, weights = pick(self.y_true, rows), pick(self.weights, rows)
        return replace(self, y_true=y_true, weights=weights, mask=mask, is_part=True)


def pick(column: Any, rows: Sequence[int]) -> Any:
    return None if column is None else [column[row] for row in rows]


class Model:
    """`confusion` is at `threshold` or, with none, from the predicted labels."""

    def __init__(
        self,
        truth: Truth,
        *,
        y_pred: list[Any] | None = None,
        scores: list[float] | None = None,
        confidence: list[float] | None = None,
        probabilities: ClassProbabilities | None = None,
        threshold: float | None = None,
    ) -> None:
        self.truth, self.y_pred, self.scores = truth, y_pred, scores
        self.confidence, self.probabilities = confidence, probabilities
        self.sweep: Sweep | None = None
        self.confusion: BinaryConfusion | None = None
        self.matrix: Any = probabilities and probabilities.matrix  # Or a MultiLabelConfusion.
        mask, weights = truth.mask, truth.weights
        if y_pred is not None:
            count = (
                MultiLabelConfusion.from_sets if truth.multilabel else ConfusionMatrix.from_labels
            )
            self.matrix = count(truth.y_true, y_pred, labels=truth.labels, weights=weights)
        if mask and scores:
            self.sweep = Sweep._of(rank(mask, scores, all_floats(scores), weights), truth.positive)
            if threshold is None and y_pred is None and not truth.is_part:
                threshold = default_threshold(self.sweep)
        self.threshold = threshold if self.sweep else None
        if self.sweep and threshold is not None:
            self.confusion = self.sweep.at(threshold)
            sides = truth.positive, truth.negative
            cells = zip([(true, pred) for pred in sides for true in sides], self.confusion._counts)
            self.matrix = ConfusionMatrix._of(regroup(sides, cells, self.sweep._whole))
        elif mask and self.matrix:
            total = self.matrix.total
            absent = BinaryConfusion._of((total * 0,) * 3 + (total,), truth.positive)
            self.confusion = self.matrix.per_class.get(truth.positive, absent)

    def part(self, truth: Truth, rows: Sequence[int]) -> Model:
        """The same model, at the same threshold, on some of the rows."""
        whole, part = self.probabilities, None
        if whole:
            by_class = [pick(column, rows) for column in whole._columns]
            part = whole._of(whole.labels, pick(whole._truth, rows), by_class, truth.weights)
        columns = {name: pick(getattr(self, name), rows) for name in ("y_pred", "scores")}
        return Model(truth, **columns, probabilities=part, threshold=self.threshold)

    @property
    def main(self) -> Any:
        """The value that knows most about the model."""
        return self.sweep or self.confusion or self.probabilities or self.matrix

    def value(self, metric: Any, label: Any = None) -> float:
        if self.sweep and label in (None, self.truth.positive):
            if metric == "ece":
                return calibration(self.sweep).ece
            if score_metric(metric):
                return self.sweep.value(metric)
        if label is not None:
            return self._of_class(metric, label)
        if not self.sweep and not self.probabilities and (name := score_metric(metric)):
            raise InputError(f"{name} needs scores, and this model has only predicted labels.")
        if self.sweep and not self.matrix:
            if split_average(metric) or lookup(metric):
                raise _no_threshold(metric)
            return self.sweep.value(metric)
        if self.confusion and not split_average(metric):
            return self.confusion.value(metric)
        result: float = (self.probabilities or self.matrix).value(metric)
        return result

    def _of_class(self, metric: Any, label: Any) -> float:
        if not self.matrix:
            raise _no_threshold(metric)
        needs_scores = self.probabilities and score_metric(metric)
        per_class = (self.probabilities if needs_scores else self.matrix).per_class  # type: ignore[union-attr]
        if label not in per_class:
            raise InputError(f"There is no class {quoted(label)}, only {listed(per_class)}.")
        result: float = per_class[label].value(metric)
        return result

    def review(self) -> Review | None:
        """The rows as suspects, if the model says how sure it is."""
        truth = self.truth
        if self.probabilities:
            return Review.of_probabilities(self.probabilities)
        if self.confidence and 0 <= min(self.confidence) <= max(self.confidence) <= 1:
            return Review.of_confidence(truth.y_true, self.y_pred, self.confidence, truth.weights)
        if truth.mask and self.scores and self.sweep and self.sweep._holds_probabilities:
            by_class = [self.scores, [1 - score for score in self.scores]]
            sides, rows = [truth.positive, truth.negative], list(map(int, map(not_, truth.mask)))
            return Review.of_probabilities(
                ClassProbabilities._of(sides, rows, by_class, truth.weights)
            )
        return None


def _no_threshold(metric: Any) -> InputError:
    return InputError(
        f"{canonical(name_of(metric))} needs a threshold, and the scores are not probabilities, "
        "so 0.5 means nothing. Give a threshold that was chosen on other rows."
    )
