"""`group_gaps`: where a model serves one segment worse than another."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import exp, lgamma, nan
from typing import Any

from .._core import BinaryConfusion, ConfusionMatrix, InputError, Sweep
from .._core.metric import LOWER
from .._core.names import SCORE_METRICS, lookup, name_of, split_average
from .._core.text import number, quoted
from .._stats.binomial import wilson
from .._stats.delong import auc_variance

_MOST_TESTED = 10**10  # Rows in a group. Beyond that, log-factorials lose their digits.
_DEFAULT_METRICS = {
    BinaryConfusion: ("accuracy", "precision", "recall", "fpr"),
    ConfusionMatrix: ("accuracy",),
    Sweep: ("roc_auc",),
}


@dataclass(frozen=True)
class Gap:
    """How far the group `worst` trails the group `best`. With no test, `p_value` is NaN."""

    metric: str
    best: Any
    worst: Any
    best_value: float
    worst_value: float
    difference: float
    p_value: float

    @property
    def exceeds_chance(self) -> bool:
        """Whether `p_value`, which allows for every pair of groups and metric, is under 0.05."""
        return self.p_value < 0.05

    def __str__(self) -> str:
        verdict = "more than chance" if self.exceeds_chance else "could be chance"
        return (
            f"{self.metric} is {number(self.best_value)} for {quoted(self.best)} and "
            f"{number(self.worst_value)} for {quoted(self.worst)}: "
            + (f"{verdict} (p = {number(self.p_value)})." if self.p_value >= 0 else "not tested.")
        )


def group_gaps(values_by_group: Mapping[Any, Any], *, metrics: Any = None) -> list[Gap]:
    """Each metric's widest gap between groups that share no rows, the largest first.

    >>> email = BinaryConfusion(tp=90, fp=5, fn=10, tn=95)
    >>> chat = BinaryConfusion(tp=60, fp=5, fn=40, tn=95)
    >>> print(group_gaps({"email": email, "chat": chat})[0])
    recall is 0.900 for 'email' and 0.600 for 'chat': more than chance (p = ...).

    If the extremes are small groups that could differ by chance, and two others clearly differ,
    the gap is between those two.
    """
    kinds = set(map(type, values_by_group.values())) if hasattr(values_by_group, "keys") else {dict}
    if len(kinds) > 1 or not kinds <= _DEFAULT_METRICS.keys():
        raise InputError(
            "values_by_group must be a dictionary from each group's name to its BinaryConfusion, "
            "ConfusionMatrix or Sweep, all of one kind."
        )
    if metrics is None:
        metrics = _DEFAULT_METRICS[kinds.pop()] if kinds else ()
    metrics = [metrics] if isinstance(metrics, str) or callable(metrics) else list(metrics)
    gaps = filter(None, (_gap(values_by_group, metric, len(metrics)) for metric in metrics))
    return sorted(gaps, key=lambda gap: -gap.difference)


def _gap(groups: Mapping[Any, Any], metric: Any, searches: int) -> Gap | None:
    values = {name: x for name, value in groups.items() if (x := value.value(metric)) == x}
    if len(values) < 2:
        return None
    name, averaged = name_of(metric), split_average(metric)
    known = lookup(averaged[1] if averaged else metric)
    sign = -1 if (known.better if known else SCORE_METRICS.get(name)) == LOWER else 1
    counted = ((group, _trials(groups[group], name, metric)) for group in values)
    trials = {group: counts for group, counts in counted if counts and counts[1] <= _MOST_TESTED}
    tests = searches * len(values) * (len(values) - 1) // 2

    def between(pair: Iterable[Any]) -> Gap:
        a, b = sorted(pair, key=lambda group: -sign * values[group])
        p = min(1.0, tests * _fisher(*trials[a], *trials[b])) if {a, b} <= trials.keys() else nan
        return Gap(name, a, b, values[a], values[b], abs(values[a] - values[b]), p)

    ranked = sorted(values, key=values.__getitem__)
    widest = between([ranked[0], ranked[-1]])
    if widest.exceeds_chance or not trials:
        return widest
    bounds = {group: wilson(*counts, level=0.999) for group, counts in trials.items()}
    clearest = between(
        [max(bounds, key=lambda g: bounds[g][0]), min(bounds, key=lambda g: bounds[g][1])]
    )
    return clearest if clearest.exceeds_chance else widest


def _trials(value: Any, name: str, metric: Any) -> tuple[int, int] | None:
    """The metric as so many successes in so many independent tries, where it can be so put."""
    if not value._whole:
        return None
    if isinstance(value, ConfusionMatrix):
        margins = value._pairs.margins
        return (margins.correct, margins.total) if name == "accuracy" else None
    if isinstance(value, Sweep):
        p, q = value.positives, value.negatives
        if name == "roc_auc":
            # As many tries as would give DeLong's variance, within what the class sizes allow.
            area, tries = value.roc_auc, min(p, q)
            if 1 < tries <= _MOST_TESTED and (variance := auc_variance(value)) > 0:
                tries = max(tries, min(area * (1 - area) / variance, 3 * p * q / (p + q)))
        elif name == "average_precision" and not value._prevalence:
            tries = p
        else:
            return None
        return round(value.value(name) * int(tries)), int(tries)
    known = lookup("jaccard" if name == "f1" and lookup(metric) else metric)  # They rise together.
    if not known or not known.proportion or (value._prevalence and not known.within_class):
        return None
    successes, tries = known.fraction(*value._counts)
    return int(successes), int(tries)


def _fisher(k: int, n: int, other_k: int, other_n: int) -> float:
    """Twice the one-sided p-value of Fisher's exact test that two proportions are equal."""
    if k * other_n < other_k * n:
        k, n, other_k, other_n = other_k, other_n, k, n

    def log_choose(n: int, k: int) -> float:
        return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)

    ways = log_choose(n, k) + log_choose(other_n, other_k)
    term, tail = exp(ways - log_choose(n + other_n, k + other_k)), 0.0
    while term > tail * 1e-17:
        tail += term
        term *= (n - k) * other_k / ((k + 1) * (other_n - other_k + 1))
        k, other_k = k + 1, other_k - 1
    return 2 * tail
