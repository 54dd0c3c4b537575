"""`MultiLabelConfusion`: for rows that may each carry several labels, or none."""

from __future__ import annotations

from collections import Counter
from itertools import chain, compress
from math import fsum, nan

from .adding import Additive
from .arithmetic import as_integers, divide
from .averages import average
from .class_tables import column_names, table_rows
from .confusion import BinaryConfusion, measure
from .errors import InputError
from .inputs import as_list, check_same_index, checked_counts, columns, is_missing, plain
from .labels import check_class_count, check_labels, distinct, in_order, listed_labels, mixed_kinds
from .metric import canonical
from .names import AVERAGES, lookup, name_of, split_average, unknown
from .text import html_table, listed, number, quoted, table
from .undefined import check_policy, stand_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

    from .confusion import MetricLike

_AVERAGES = (*AVERAGES, "samples")
_OVERALL = ("hamming_loss", "exact_match", "total")
_TP, _FP, _FN = range(3)


class MultiLabelConfusion(Additive):
    """A `BinaryConfusion` for each label, and how many rows were how nearly right.

    >>> tags = MultiLabelConfusion.from_sets([{"a", "b"}, {"b"}], [{"a"}, {"b"}])
    >>> print(tags)
    label  tp  fp  fn  precision  recall     f1
    a       1   0   0      1.000   1.000  1.000
    b       1   0   1      1.000   0.500  0.667
    >>> tags.exact_match, tags.hamming_loss, tags.average("recall", "samples")
    (0.5, 0.25, 0.75)

    True negatives are never listed, so thousands of rare labels are no burden.
    """

    __slots__ = ("_labels", "_cells", "_shapes", "_scale", "_per_class")

    # Weights are multiplied by `_scale` to make them integers, so that differences lose nothing.
    _labels: list[Any]
    _cells: Counter[tuple[Any, int]]  # By label, and by _TP, _FP or _FN.
    _shapes: Counter[tuple[int, ...]]  # Rows, by their own tp, fp and fn across the labels.
    _scale: int
    _per_class: dict[Any, BinaryConfusion] | None

    def __init__(self) -> None:
        raise TypeError("Build one with MultiLabelConfusion.from_sets or from_indicators.")

    @classmethod
    def _empty(cls, labels: list[Any], scale: int) -> MultiLabelConfusion:
        self = cls.__new__(cls)
        self._labels, self._scale, self._per_class = labels, scale, None
        self._cells, self._shapes = Counter(), Counter()
        return self

    @classmethod
    def from_sets(
        cls,
        y_true: Iterable[Iterable[Any]],
        y_pred: Iterable[Iterable[Any]],
        *,
        labels: Iterable[Any] | None = None,
        weights: Iterable[float] | None = None,
    ) -> MultiLabelConfusion:
        """Count rows that each hold their labels. `labels` sets an order and may add others."""
        check_same_index("y_pred", {"y_true": y_true, "y_pred": y_pred, "weights": weights})
        classes = None if labels is None else listed_labels(labels)
        first_seen: dict[str, list[Any]] = {}
        y_true, y_pred = as_list(y_true, "y_true"), as_list(y_pred, "y_pred")
        true = _label_sets(y_true, "y_true", classes, first_seen)
        predicted = _label_sets(y_pred, "y_pred", classes, first_seen)
        # Other indicator rows give themselves away by repeating a 0 or a 1.
        rows = zip(chain(y_true, y_pred), chain(true, predicted))
        if true and all(
            held == {0, 1} and not isinstance(row, (set, frozenset)) for row, held in rows
        ):
            raise InputError(
                "Every row is [0, 1] or [1, 0], which look like indicators. Use from_indicators "
                "or, if 0 and 1 are the labels, pass each row as a set."
            )
        seen = check_labels(first_seen, dict(first_seen)) if classes is None else classes
        self = cls._counted(true, predicted, seen, weights)
        if classes is None:  # Rows of weight zero vanish, and their labels with them.
            weighed = {label for label, _ in self._cells}
            self._labels = [label for label in seen if label in weighed]
        return self

    @classmethod
    def from_indicators(
        cls,
        y_true: Iterable[Iterable[Any]],
        y_pred: Iterable[Iterable[Any]],
        *,
        labels: Iterable[Any],
        weights: Iterable[float] | None = None,
    ) -> MultiLabelConfusion:
        """Count rows of 0s and 1s, whose columns `labels` names in order.

        >>> MultiLabelConfusion.from_indicators([[1, 1]], [[1, 0]], labels=["a", "b"]).hamming_loss
        0.5

        A data frame whose column names are these labels is read by name.
        """
        check_same_index("y_pred", {"y_true": y_true, "y_pred": y_pred, "weights": weights})
        classes = listed_labels(labels)
        true, predicted = indicated(y_true, "y_true", classes), indicated(y_pred, "y_pred", classes)
        return cls._counted(true, predicted, classes, weights)

    @classmethod
    def _counted(
        cls,
        y_true: list[Any],
        y_pred: list[Any],
        labels: list[Any],
        weights: Iterable[float] | None,
    ) -> MultiLabelConfusion:
        y_true, y_pred, given = columns(y_true=y_true, y_pred=y_pred, weights=weights)
        counts, scale = [1] * len(y_true), 1
        if given is not None:
            counts, scale = as_integers(checked_counts(given))
        self = cls._empty(labels, scale)
        for true, predicted, count in compress(zip(y_true, y_pred, counts), counts):
            outcomes = true & predicted, predicted - true, true - predicted
            self._shapes[tuple(map(len, outcomes))] += count
            for cell, members in enumerate(outcomes):
                for label in members:
                    self._cells[label, cell] += count
        return self

    def _unscaled(self, count: int) -> float:
        return count if self._scale == 1 else count / self._scale

    @property
    def labels(self) -> list[Any]:
        """The labels, sorted unless an order was given."""
        return list(self._labels)

    @property
    def total(self) -> float:
        """The number of rows, or their weight."""
        return self._unscaled(sum(self._shapes.values()))

    @property
    def per_class(self) -> Mapping[Any, BinaryConfusion]:
        """For each label, the confusion of having it against not having it."""
        from types import MappingProxyType

        if self._per_class is None:
            total, self._per_class = sum(self._shapes.values()), {}
            for label in self._labels:
                cells = [self._cells[label, cell] for cell in (_TP, _FP, _FN)]
                counts = map(self._unscaled, [*cells, total - sum(cells)])
                self._per_class[label] = BinaryConfusion._of(counts, label)
        return MappingProxyType(self._per_class)

    @property
    def hamming_loss(self) -> float:
        """The share of all yes-or-no decisions, one per row and label, that are wrong.

        With many rare labels it is low for predicting nothing, so read it beside "micro_f1".
        """
        wrong = sum([(fp + fn) * rows for (_, fp, fn), rows in self._shapes.items()])
        return divide(wrong, sum(self._shapes.values()) * len(self._labels))

    @property
    def exact_match(self) -> float:
        """The share of rows that get every label right, and no other."""
        right = sum([rows for (_, fp, fn), rows in self._shapes.items() if not (fp or fn)])
        return divide(right, sum(self._shapes.values()))

    def average(
        self, metric: MetricLike, how: str = "macro", *, undefined: str | float = "warn"
    ) -> float:
        """As `ConfusionMatrix.average`. "samples" scores each row across its labels instead,
        and averages over the rows; a row with no label and no prediction has no F1.
        """
        if how in AVERAGES or how is None:
            cells = {label: confusion._counts for label, confusion in self.per_class.items()}
            return average(cells, metric, how, undefined)
        if how != "samples":
            raise InputError(f"There is no average named {quoted(how)}. Use {listed(_AVERAGES)}.")
        check_policy(undefined, averaging=True)
        formula, found, shapes = measure(metric), lookup(metric), self._shapes
        values = {shape: formula(*shape, len(self._labels) - sum(shape)) for shape in shapes}
        lacking = [shape for shape, value in values.items() if value != value]
        if undefined == "skip":
            values = {shape: value for shape, value in values.items() if value == value}
        elif lacking:
            rows = number(self._unscaled(sum(map(shapes.__getitem__, lacking))))
            problem = f"{name_of(metric)} is undefined for {rows} of {number(self.total)} rows"
            worst = found.worst if found else nan
            values.update(dict.fromkeys(lacking, stand_in(problem, undefined, worst, [])))
        weights = [self._unscaled(shapes[shape]) for shape in values]
        return divide(fsum([v * w for v, w in zip(values.values(), weights)]), fsum(weights))

    def value(self, metric: str) -> float:
        """The "hamming_loss", the "exact_match", or an average such as "samples_f1"."""
        name = canonical(name_of(metric))
        if name in _OVERALL:
            overall: float = getattr(self, name)
            return overall
        if name.startswith("samples_") or name.endswith("_samples"):
            return self.average(name.removeprefix("samples_").removesuffix("_samples"), "samples")
        if averaged := split_average(name):
            return self.average(averaged[1], averaged[0])
        if lookup(metric):
            ask = "exact_match" if name == "accuracy" else f"macro_{name}"
            raise InputError(
                f"There is one {name} for each label. Ask for '{ask}', or read per_class."
            )
        common = [f"{how}_{name}" for how in _AVERAGES for name in ("precision", "recall", "f1")]
        raise unknown(metric, [*_OVERALL, *common])

    def _plus(self, other: MultiLabelConfusion) -> MultiLabelConfusion:
        labels = list(dict.fromkeys(self._labels + other._labels))
        if clash := mixed_kinds(labels):
            raise InputError(
                f"Cannot add values with labels such as {listed(clash)}, whose types never match. "
                "Convert them to one type."
            )
        check_class_count(len(labels))
        agreed = self._labels == other._labels or not (self._labels and other._labels)
        total = self._empty(labels if agreed else in_order(labels), max(self._scale, other._scale))
        for part in (self, other):
            factor = total._scale // part._scale  # Both are powers of two.
            total._cells.update({key: count * factor for key, count in part._cells.items()})
            total._shapes.update({key: count * factor for key, count in part._shapes.items()})
        return total

    def _facts(self) -> frozenset[Any]:
        shapes = [(shape, self._unscaled(rows)) for shape, rows in self._shapes.items()]
        return frozenset([*self.per_class.items(), *shapes])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MultiLabelConfusion):
            return NotImplemented
        return self._facts() == other._facts()

    def __hash__(self) -> int:
        return hash(self._facts())

    def __repr__(self) -> str:
        return f"<MultiLabelConfusion: {len(self._labels):,} labels, {number(self.total)} rows>"

    def __str__(self) -> str:
        return table(self._rows())

    def _repr_html_(self) -> str:
        return html_table(self._rows())

    def _rows(self) -> list[Sequence[object]]:
        names = ("tp", "fp", "fn", "precision", "recall", "f1")
        confusions = self.per_class.items()
        body = [[label, *(number(c.value(name)) for name in names)] for label, c in confusions]
        return [("label", *names), *body]


def _label_sets(
    rows: list[Any], name: str, allowed: list[Any] | None, first_seen: dict[str, list[Any]]
) -> list[frozenset[Any]]:
    """Each row's labels. A row that brings a new one goes into `first_seen`, to be checked."""
    sets, known = [], set(allowed or ())
    for position, row in enumerate(rows):
        place, row = f"{name}[{position}]", plain(row)
        if isinstance(row, (str, bytes)) or hasattr(row, "keys") or not hasattr(row, "__iter__"):
            raise InputError(
                f"{place} is {quoted(row)}, which is not a collection of labels. "
                "Pass a set or a list for each row, empty if it has no label."
            )
        members = list(row)
        sets.append(frozenset(distinct(members, place)))
        if len(sets[-1]) < len(members) and sets[-1] <= {0, 1}:
            raise InputError(f"{place} looks like a row of 0s and 1s. Use from_indicators.")
        if sets[-1] <= known:
            continue
        for label in members:
            if is_missing(label):
                raise InputError(f"{place} holds a missing label ({quoted(label)}). Remove it.")
            if allowed is not None and label not in known:
                raise InputError(f"{place} holds {quoted(label)}, which is not in labels. Add it.")
            if allowed is None and isinstance(label, float) and label % 1:
                raise InputError(
                    f"{place} holds {quoted(label)}, which looks like a score rather than a label. "
                    "Choose a threshold first, and list the labels that reach it."
                )
        known.update(members)
        first_seen[place] = members
    return sets


def indicated(given: Any, name: str, labels: list[Any]) -> list[frozenset[Any]]:
    """The labels that each row marks with a 1."""
    if (names := column_names(given)) and set(names) == set(labels):
        labels = names
    sets = []
    for position, row in enumerate(table_rows(given, name, len(labels))):
        try:
            clean = {0, 1}.issuperset(row)
        except TypeError:
            clean = False
        for i, mark in enumerate(() if clean else map(plain, row)):
            if is_missing(mark) or mark not in (0, 1):
                raise InputError(
                    f"{name}[{position}][{i}] is {quoted(mark)}, but an indicator is 0 or 1. "
                    "Apply a threshold to scores first; for rows of labels, use from_sets."
                )
        sets.append(frozenset(compress(labels, row)))
    return sets
