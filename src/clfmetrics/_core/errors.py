"""What the library raises and warns."""

from __future__ import annotations

import sys
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class MetricsError(ValueError):
    """The base of every error that this library raises on purpose."""


class InputError(MetricsError):
    """The input cannot be used. The message gives the cause, the place and the remedy."""


class InfeasibleError(MetricsError):
    """No threshold meets the constraints. `closest` is the `Choice` that comes nearest."""

    def __init__(self, message: str, closest: Any = None) -> None:
        super().__init__(message)
        self.closest = closest


class MetricsWarning(UserWarning):
    """The result is correct, but perhaps not the one you meant. `labels` names the classes."""

    def __init__(self, message: str, labels: Iterable[Any] = ()) -> None:
        super().__init__(message)
        self.labels = tuple(labels)


def warn(message: str, labels: Iterable[Any] = ()) -> None:
    """Issue a `MetricsWarning` that points at the caller's own line, however deep we are."""
    home = MetricsWarning.__module__.removesuffix(".errors")  # The package, under any name.
    frame, depth = sys._getframe(), 1
    while frame.f_back and f"{frame.f_globals.get('__name__')}.".startswith(f"{home}."):
        frame, depth = frame.f_back, depth + 1
    warnings.warn(MetricsWarning(message, labels), stacklevel=depth)
