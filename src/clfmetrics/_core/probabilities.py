"""`ClassProbabilities`: a probability for each class, with any number of classes."""

from __future__ import annotations

from array import array
from itertools import compress, permutations, repeat
from math import fsum

from .areas import roc_auc
from .arithmetic import add_up, divide
from .averages import check_average, mean_over_classes
from .class_tables import read_class_columns
from .errors import InputError
from .inputs import (
    are_whole,
)
from .losses import LOSSES, mean_loss, squared_error, surprise
from .matrix import OVERALL_METRICS, ConfusionMatrix
from .metric import canonical
from .names import lookup, name_of, score_metric, split_average, unknown
from .options import as_whole
from .pairs import regroup
from .ranking import Ranking, merge_rankings
from .scored_rows import rank, split_by_class
from .sweep import Sweep
from .tally import Tally
from .text import html_table, number, quoted, table
from .undefined import check_policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

    from .losses import Loss

_AREAS = ("roc_auc", "average_precision", "interpolated_pr_auc")


class ClassProbabilities:
    """Each row's true class, beside the probability that the model gave to every class.

    >>> pets = ClassProbabilities.from_probabilities(
    ...     ["cat", "dog", "fox"],
    ...     {"cat": [0.7, 0.5, 0.1], "dog": [0.2, 0.4, 0.1], "fox": [0.1, 0.1, 0.8]},
    ... )
    >>> pets.matrix.accuracy, pets.top_k_accuracy(2), pets.per_class["dog"].roc_auc
    (0.666..., 1.0, 1.0)
    """

    _labels: list[Any]
    _columns: list[Sequence[float]]  # One for each label, in their order.
    _truth: list[int]  # For each row, the position of its class among the labels.
    _weights: list[float] | None
    _predicted: list[int]  # Likewise, the position of the most probable class.
    _confidence: list[float]  # That class's probability.
    _matrix: ConfusionMatrix | None
    _per_class: dict[Any, Sweep] | None

    def __init__(self) -> None:
        raise TypeError("Build one with ClassProbabilities.from_probabilities(y_true, ...).")

    @classmethod
    def from_probabilities(
        cls,
        y_true: Iterable[Any],
        probabilities: Any,
        *,
        labels: Iterable[Any] | None = None,
        weights: Iterable[float] | None = None,
    ) -> ClassProbabilities:
        """Read a mapping from label to column, a data frame with labels for column names, or
        rows whose columns `labels` names. Each row must add up to 1, give or take rounding.
        """
        self = cls._of(*read_class_columns(y_true, probabilities, labels, weights))
        # Enough for rounding to two decimals, and too little to hide a class that is left out.
        slack = min(0.005 * len(self._labels), 0.05) + 1e-6
        for position, total in enumerate(map(sum, zip(*self._columns))):
            if abs(total - 1) > slack:
                raise InputError(
                    f"The probabilities of row {position} add up to {total:.4g}, not 1. Pass a "
                    "column for every class; for scores that stand alone, build a Sweep for each."
                )
        return self

    @classmethod
    def _of(
        cls, labels: list[Any], truth: list[int], by_class: list[Any], weights: list[float] | None
    ) -> ClassProbabilities:
        self = cls.__new__(cls)
        self._labels, self._truth, self._weights = labels, truth, weights
        self._columns = [array("d", values) for values in by_class]
        self._confidence = list(map(max, zip(*self._columns)))
        self._predicted = list(map(tuple.index, zip(*self._columns), self._confidence))
        self._matrix = self._per_class = None
        return self

    @property
    def labels(self) -> list[Any]:
        """The classes, in the order of `labels` if it was given, and otherwise of the columns."""
        return list(self._labels)

    @property
    def matrix(self) -> ConfusionMatrix:
        """The result of picking each row's most probable class. A tie goes to the first label."""
        if self._matrix is None:
            sides = (map(self._labels.__getitem__, side) for side in (self._truth, self._predicted))
            cells = zip(zip(*sides), self._weights or repeat(1))
            self._matrix = ConfusionMatrix._of(regroup(self._labels, cells, self._whole))
        return self._matrix

    @property
    def per_class(self) -> Mapping[Any, Sweep]:
        """For each label, the sweep of that class against all the rest."""
        from types import MappingProxyType

        if self._per_class is None:
            self._per_class = {
                label: Sweep._of(rank(mask, values, True, self._weights), label)
                for label, (mask, values) in zip(self._labels, self._against_the_rest())
            }
        return MappingProxyType(self._per_class)

    def _against_the_rest(self) -> Iterable[tuple[bytearray, list[float]]]:
        for position, values in enumerate(self._columns):
            yield bytearray(map(position.__eq__, self._truth)), list(values)

    def average(self, metric: str, how: str = "macro", *, undefined: str | float = "warn") -> float:
        """Each class's "roc_auc" or "average_precision" against the rest, as one number.

        `how` and `undefined` work as in `ConfusionMatrix.average`.
        """
        check_average(how)
        check_policy(undefined, averaging=True)
        name = score_metric(metric)
        if name is None or name not in _AREAS:
            raise InputError(
                f"Cannot average {quoted(name_of(metric))} over sweeps. Use 'roc_auc' or "
                "'average_precision', or matrix.average for a metric such as 'f1'."
            )
        if how == "micro":
            rankings = [sweep._ranking for sweep in self.per_class.values()]
            return Sweep._of(merge_rankings(rankings)).value(name)
        # A class that neither occurs nor is predicted says nothing about the model.
        present = {label: c for label, c in self.matrix.per_class.items() if c.tp or c.fp or c.fn}
        values = {label: self.per_class[label].value(name) for label in present}
        sizes = {label: c.positives for label, c in present.items()} if how == "weighted" else None
        why = f"no row{', or every row,' if name == 'roc_auc' else ''} is of that class"
        return mean_over_classes(values, sizes, name, why, 0.0, undefined)

    def ovo_roc_auc(self, how: str = "macro") -> float:
        """The ROC AUC of one class against one other, averaged over all pairs that occur.

        With "macro" (Hand and Till, 2001) the mix of classes does not affect it; "weighted"
        counts each pair by its rows. NaN with under two classes. It costs a step for each pair.
        """
        if how not in ("macro", "weighted"):
            raise InputError(f"how is {quoted(how)}. Pairs are averaged by 'macro' or 'weighted'.")
        weights = self._weights
        rows: dict[int, list[int]] = {}
        for row, true in enumerate(self._truth):
            if weights is None or weights[row]:
                rows.setdefault(true, []).append(row)

        def tally(true: int, scored: int) -> Tally:
            scores = [self._columns[scored][row] for row in rows[true]]
            return Tally.of(scores, weights and [weights[r] for r in rows[true]], self._whole, True)

        own = {true: tally(true, true) for true in rows}
        areas, sizes = [], []
        for one, other in permutations(rows, 2):
            sizes.append(1 if how == "macro" else own[one].total + own[other].total)
            areas.append(sizes[-1] * roc_auc(Ranking(own[one], tally(other, one))))
        return divide(fsum(areas), fsum(sizes))

    def top_k_accuracy(self, k: int) -> float:
        """The share of rows whose class is among the `k` most probable.

        The true class loses every tie, so that giving all classes the same probability earns 0.
        """
        k = as_whole(k, "k", low=1)
        rows = zip(zip(*self._columns), self._given_to_truth())
        hits = [sum(map(own.__le__, row)) <= k for row, own in rows]
        weights = self._weights or [1] * len(hits)
        return divide(add_up(compress(weights, hits), self._whole), add_up(weights, self._whole))

    @property
    def log_loss(self) -> float:
        """The mean of minus the log of the true class's probability. Infinite if one was 0."""
        return self._mean_surprise(surprise)

    def _mean_surprise(self, loss: Loss) -> float:
        given, weights = self._given_to_truth(), self._weights
        if weights:  # Rows of weight zero vanish, even if their loss is infinite.
            given, weights = list(compress(given, weights)), list(filter(None, weights))
        return mean_loss(loss, (given, weights), ([], None))

    @property
    def brier(self) -> float:
        """The mean squared error of the probabilities, summed over the classes: from 0 to 2.

        Two classes have the same error, which is counted once, as the function `brier` does.
        """
        sides = (split_by_class(*rows, self._weights) for rows in self._against_the_rest())
        errors = [mean_loss(squared_error, own, rest) for own, rest in sides]
        return fsum(errors) / (2 if len(errors) == 2 else 1)

    def _given_to_truth(self) -> list[float]:
        return [self._columns[true][row] for row, true in enumerate(self._truth)]

    @property
    def _whole(self) -> bool:
        return are_whole(self._weights)

    def value(self, metric: str) -> float:
        """A metric by name: "macro_roc_auc", "ovo_roc_auc", "top3_accuracy", "log_loss" and the
        like, or any that the matrix knows, such as "accuracy" or "macro_f1".
        """
        how, name = split_average(metric) or ("", canonical(name_of(metric)))
        k = name.removeprefix("top").removesuffix("accuracy").strip("_")
        if name.startswith("top") and name.endswith("accuracy") and k.isdecimal() and not how:
            return self.top_k_accuracy(int(k))
        if name == "ovo_roc_auc":
            return self.ovo_roc_auc(how or "macro")
        if not (found := score_metric(name)):
            if lookup(name) or callable(metric):
                return self.matrix.value(metric)
            common = [f"macro_{name}" for name in (*_AREAS, "precision", "recall", "f1")]
            others = ("ovo_roc_auc", "top3_accuracy", *LOSSES, *OVERALL_METRICS)
            raise unknown(metric, [*common, *others])
        if how:
            return self.average(found, how)
        if found in _AREAS:
            raise InputError(
                f"There is one {found} for each class. Ask for 'macro_{found}', or read per_class."
            )
        return self.log_loss if found == "log_loss" else self.brier

    def __repr__(self) -> str:
        return f"<ClassProbabilities: {len(self._labels):,} classes, {len(self._truth):,} rows>"

    def __str__(self) -> str:
        return table(self._rows())

    def _repr_html_(self) -> str:
        return html_table(self._rows())

    def _rows(self) -> list[Sequence[object]]:
        names = ("positives", "roc_auc", "average_precision")
        sweeps = self.per_class.items()
        body = [[label, *(number(sweep.value(name)) for name in names)] for label, sweep in sweeps]
        return [("class", *names), *body]
