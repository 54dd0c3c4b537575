"""`Finding`, and what the checks share. Most need a fault both large and unlikely by chance."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from math import erfc, sqrt
from typing import Any

from .._core.adding import TwoClass
from .._core.text import listed
from .._stats.binomial import upper_tail

CODES = (  # Most important first.
    "inverted_scores",
    "scores_look_like_labels",
    "no_better_than_baseline",
    "default_threshold_poor",
    "unrepresentative_sample",
    "never_predicted",
    "roc_flatters",
    "overlapping_classes",
    "weak_class",
    "start_with_fewer_classes",
    "miscalibrated",
    "too_few_samples",
)
ALPHA = 0.01  # For each check, so that all of them together seldom accuse a healthy model.


@dataclass(frozen=True)
class Finding:
    """One thing worth knowing. `code` is stable, and the wording may improve."""

    code: str
    message: str
    advice: str
    labels: tuple[Any, ...] = ()
    evidence: Mapping[str, float] = field(default_factory=dict, hash=False)
    groups: tuple[tuple[Any, ...], ...] = ()  # For overlapping classes: which go together.

    def __str__(self) -> str:
        return f"{self.message} {self.advice}"


def found(
    code: str, message: str, advice: str, labels: Iterable[Any] = (), **evidence: float
) -> Finding:
    return Finding(code, message, advice, tuple(labels), evidence)


def positive_label(value: TwoClass) -> Any:
    return 1 if value.positive is None else value.positive


def named(labels: Collection[Any]) -> str:
    """The first few classes, for a message. A finding's `labels` holds them all."""
    return f"class{'es' if len(labels) > 1 else ''} {listed(labels, 3)}"


def tail(k: float, n: float, p: float) -> float:
    """The binomial chance of `k` or more. Vast counts, slow to sum, get the normal law."""
    if n < 1e9 or not 0 < p < 1 or not k:
        return upper_tail(int(k), int(n), p)
    return erfc((k - n * p) / sqrt(2 * n * p * (1 - p))) / 2


def two_sided(k: float, n: float, p: float) -> float:
    """Twice the smaller binomial tail at `k`."""
    return min(1.0, 2 * min(tail(k, n, p), tail(n - k, n, 1 - p)))


def beyond_chance(p_values: Mapping[Any, float], tests: int) -> list[Any]:
    """The keys that stand out among so many tests (Benjamini-Hochberg), in their own order."""
    ranked = enumerate(sorted(p_values.values()), 1)
    bar = max((p for rank, p in ranked if p * tests <= ALPHA * rank), default=-1)
    return [key for key, p in p_values.items() if p <= bar]


def percent(share: float) -> str:
    """A share as a percentage, never rounded to none or all.

    >>> percent(0.25), percent(0.00012), percent(0.9996)
    ('25%', '0.012%', '99.96%')
    """
    digits = 3 if share > 0.99 else 2
    while share < 1 and f"{100 * share:.{digits}g}" == "100":
        digits += 1
    return f"{100 * share:.{digits}g}%"
