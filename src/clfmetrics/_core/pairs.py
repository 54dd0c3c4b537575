"""The sparse table under a `ConfusionMatrix`: a count for each (true, predicted) pair seen."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import chain
from math import inf

from .arithmetic import add_up, as_integers
from .errors import InputError
from .inputs import are_whole, as_number, checked_counts
from .labels import check_class_count, check_labels, distinct, in_order
from .text import listed, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping
    from typing import Any


class Pairs:
    """The classes in order, and the cells that are not zero. Counts are ints if `whole`."""

    __slots__ = ("labels", "cells", "whole", "_margins")

    def __init__(self, labels: Iterable[Any], cells: dict[Any, Any], whole: bool) -> None:
        self.labels, self.cells, self.whole = tuple(labels), cells, whole
        self._margins: Margins | None = None

    def __len__(self) -> int:
        return len(self.labels) + len(self.cells)

    @property
    def margins(self) -> Margins:
        if self._margins is None:
            self._margins = Margins(self)
        return self._margins


class Margins:
    """The diagonal and the row and column totals, by label, as exact integers.

    Fractional counts are multiplied by `scale` first, so that differences lose nothing.
    """

    __slots__ = ("hits", "true", "predicted", "total", "correct", "scale", "per_class")

    def __init__(self, pairs: Pairs) -> None:
        cells = pairs.cells
        counts, scale = (cells.values(), 1) if pairs.whole else as_integers(cells.values())
        hits, true, predicted = (dict.fromkeys(pairs.labels, 0) for _ in range(3))
        for (row, column), count in zip(cells, counts):
            true[row] += count
            predicted[column] += count
            if row == column:
                hits[row] = count
        self.hits, self.true, self.predicted, self.scale = hits, true, predicted, scale
        self.correct = sum(hits.values())
        self.total = total = sum(counts)
        self.per_class: dict[Any, tuple[float, ...]] = {
            label: (tp, flagged - tp, positives - tp, total - positives - flagged + tp)
            for (label, tp), positives, flagged in zip(
                hits.items(), true.values(), predicted.values()
            )
        }
        if not pairs.whole:
            for label, scaled in self.per_class.items():
                self.per_class[label] = tuple(count / scale for count in scaled)


def count_pairs(
    y_true: list[Any], y_pred: list[Any], weights: list[Any] | None, expected: Collection[Any] = ()
) -> Pairs:
    """Count the rows, then check the labels: there are far fewer pairs than rows."""
    named = {"y_true": y_true, "y_pred": y_pred}
    weights = None if weights is None else checked_counts(weights)
    whole = are_whole(weights)
    try:
        rows = zip(y_true, y_pred)
        cells: dict[Any, Any] = Counter(rows) if weights is None else _group(zip(rows, weights))
    except TypeError:
        for name, values in named.items():
            distinct(values, name)  # Names the row that cannot be a label.
        raise
    sides = map(dict.fromkeys, zip(*cells) if cells else ((), ()))
    labels = check_labels(named, dict(zip(named, sides)), expected)
    if weights is not None:
        cells = _totals(cells, whole)
        weighed = set(chain.from_iterable(cells))
        labels = [label for label in labels if label in weighed]
    return Pairs(labels, cells, whole)


def regroup(labels: Iterable[Any], cells: Iterable[tuple[Any, float]], whole: bool) -> Pairs:
    """A table from (pair, count) items, in which a pair may come more than once."""
    return Pairs(labels, _totals(_group(cells), whole), whole)


def merge_pairs(parts: list[Pairs]) -> Pairs:
    """The sum of several tables. It keeps their order of classes if they agree on it."""
    orders = dict.fromkeys(part.labels for part in parts if part.labels)
    labels: Collection[Any] = dict.fromkeys(chain.from_iterable(orders))
    check_class_count(len(labels))
    return regroup(
        labels if len(orders) < 2 else in_order(labels),
        chain.from_iterable(part.cells.items() for part in parts),
        all(part.whole for part in parts),
    )


def with_labels(pairs: Pairs, labels: list[Any]) -> Pairs:
    """The same counts under the caller's list of classes, which must leave none out."""
    known = set(labels)
    for label in pairs.labels:
        if label not in known:
            raise InputError(
                f"The rows hold the label {quoted(label)}, which is not in labels. "
                "List every class; to fold some together, use relabel afterwards."
            )
    return Pairs(labels, pairs.cells, pairs.whole)


def total_cost(pairs: Pairs, costs: Mapping[Any, float], default: float | None) -> float:
    if not hasattr(costs, "items"):
        raise InputError("costs must be a dictionary from (true, predicted) pairs to numbers.")
    prices = {pair: _price(cost, f"costs[{quoted(pair)}]") for pair, cost in costs.items()}
    known = set(pairs.labels)
    for pair in prices:
        if not (isinstance(pair, tuple) and len(pair) == 2 and known.issuperset(pair)):
            raise InputError(
                f"costs has the key {quoted(pair)}, which is not a (true, predicted) pair of the "
                f"labels {listed(pairs.labels)}. Correct it, or add the class with labels=."
            )
    for true, predicted in pairs.cells:
        if true != predicted and (true, predicted) not in prices:
            if default is None:
                raise InputError(
                    f"costs has no entry for {quoted(true)} predicted as {quoted(predicted)}. "
                    "Add it, or pass default= for the mistakes that are not listed."
                )
            prices[true, predicted] = _price(default, "default")
    terms = [count * prices.get(pair, 0) for pair, count in pairs.cells.items()]
    return add_up(terms, all(type(term) is int for term in terms))


def _price(cost: float, place: str) -> float:
    price = as_number(cost, place)
    if abs(price) == inf:
        raise InputError(f"{place} is {price}. Use a large finite cost instead.")
    return price


def _group(items: Iterable[tuple[Any, float]]) -> dict[Any, list[float]]:
    groups = defaultdict(list)
    for pair, count in items:
        groups[pair].append(count)
    return groups


def _totals(groups: dict[Any, list[float]], whole: bool) -> dict[Any, float]:
    return {pair: total for pair, counts in groups.items() if (total := add_up(counts, whole))}
