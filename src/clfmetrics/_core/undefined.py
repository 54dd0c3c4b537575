"""What happens when a metric comes to 0/0: the `undefined` option."""

from __future__ import annotations

from math import nan

from .errors import InputError, warn
from .inputs import plain
from .text import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def check_policy(undefined: Any, *, averaging: bool = False) -> None:
    words = ("warn", "raise", "skip") if averaging else ("warn", "raise")
    if not isinstance(plain(undefined), (int, float)) and undefined not in words:
        raise InputError(
            f"undefined is {quoted(undefined)}. Use 'warn', 'raise', a number or, "
            "for an average over classes, 'skip'."
        )


def settle(value: float, name: str, why: str, undefined: str | float) -> float:
    """The value itself if it is defined, and otherwise whatever the caller asked for."""
    check_policy(undefined)
    if value == value:
        return value
    return stand_in(f"{name} is undefined, because {why}", undefined, nan, [])


def stand_in(problem: str, undefined: str | float, fallback: float, labels: list[Any]) -> float:
    """The number that takes an undefined value's place."""
    if not isinstance(undefined, str):
        return float(undefined)
    remedy = "Pass undefined=<number> to choose a value"
    if labels:
        remedy += ", or undefined='skip' to leave such classes out"
    if undefined == "raise":
        raise InputError(f"{problem}. {remedy}.")
    outcome = "The result is NaN" if fallback != fallback else f"It counts as {fallback:g}"
    warn(f"{problem}. {outcome}. {remedy}.", labels)
    return fallback
