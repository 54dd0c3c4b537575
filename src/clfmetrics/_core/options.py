"""Check the options that many functions take."""

from __future__ import annotations

from math import inf
from operator import index

from .errors import InputError
from .text import listed, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def as_whole(value: Any, name: str, *, low: float = -inf, high: float = inf) -> int:
    """An option such as a seed or a number of bins, as an int within its range."""
    if hasattr(value, "__index__") and not isinstance(value, bool) and low <= value <= high:
        return index(value)
    within = (
        f" from {low:,} to {high:,}" if high < inf else f", {low:,} or more" if low > -inf else ""
    )
    raise InputError(f"{name} is {quoted(value)}. Pass a whole number{within}.")


def check_option(name: str, value: Any, *allowed: Any) -> None:
    if value not in allowed:
        raise InputError(f"{name} is {quoted(value)}. Use one of {listed(allowed)}.")
