"""One number from many classes, in a way that never flatters."""

from __future__ import annotations

from itertools import starmap
from math import fsum, nan
from operator import mul

from .arithmetic import add_up
from .confusion import measure
from .errors import InputError
from .names import AVERAGES, lookup, name_of
from .text import listed, quoted
from .undefined import check_policy, stand_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

    from .confusion import MetricLike


def average(
    per_class: Mapping[Any, Sequence[float]], metric: MetricLike, how: str, undefined: str | float
) -> float:
    """Average a metric over classes, each given as its tp, fp, fn and tn."""
    check_average(how)
    check_policy(undefined, averaging=True)
    formula, found = measure(metric), lookup(metric)
    name, why = (found.name, found.undefined) if found else (name_of(metric), "it gave NaN")
    # A class that neither occurs nor is predicted says nothing about the model.
    present = {label: c for label, c in per_class.items() if c[0] or c[1] or c[2]}
    if how == "micro" and present:
        value = formula(*pool(present.values()))
        if value == value or undefined == "skip":
            return value
        return stand_in(f"micro {name} is undefined, because {why}", undefined, nan, [])
    values = dict(zip(present, starmap(formula, present.values())))
    supports = {label: c[0] + c[2] for label, c in present.items()} if how == "weighted" else None
    return mean_over_classes(values, supports, name, why, found.worst if found else nan, undefined)


def pool(classes: Iterable[Sequence[float]]) -> list[float]:
    """The tp, fp, fn and tn of several classes, added together."""
    return [add_up(cell, type(cell[0]) is int) for cell in zip(*classes)]


def mean_over_classes(
    values: Mapping[Any, float],
    weights: Mapping[Any, float] | None,
    name: str,
    why: str,
    worst: float,
    undefined: str | float,
) -> float:
    """The mean of one value per class. An undefined one counts as `worst`, unless asked."""
    if weights is not None:
        values = {label: value for label, value in values.items() if weights[label]}
    if lacking := [label for label, value in values.items() if value != value]:
        if undefined == "skip":
            values = {label: value for label, value in values.items() if value == value}
        else:
            if isinstance(undefined, str):
                problem = f"{name} is undefined for {listed(lacking)}, where {why}"
                undefined = stand_in(problem, undefined, worst, lacking)
            values = {**values, **dict.fromkeys(lacking, float(undefined))}
    if not values:
        problem = f"The average {name} is undefined, because there is no class to average"
        return nan if undefined == "skip" else stand_in(problem, undefined, nan, [])
    if weights is None:
        return fsum(values.values()) / len(values)
    sizes = list(map(weights.__getitem__, values))
    return fsum(map(mul, values.values(), sizes)) / fsum(sizes)


def check_average(how: object) -> None:
    if how is None:
        raise InputError(
            "An average is one number, so it cannot be None. For a value per class, read "
            "ConfusionMatrix.from_labels(y_true, y_pred).per_class."
        )
    if how not in AVERAGES:
        raise InputError(f"There is no average named {quoted(how)}. Use {listed(AVERAGES)}.")
