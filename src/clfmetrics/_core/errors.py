"""What the library raises and warns."""

from __future__ import annotations

import sys
import warnings

TYPE_CHECKING = False  # Importing `typing` would cost more than the whole core.
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# Computed, so that the package, or this folder alone, works under any name.
_HOME = __name__.rpartition(".")[0].removesuffix("._core")


class MetricsError(ValueError):
    """The base of every error that this library raises on purpose."""

    __module__ = _HOME


class InputError(MetricsError):
    """The input cannot be used. The message gives the cause, the place and the remedy."""

    __module__ = _HOME


class InfeasibleError(MetricsError):
    """No threshold meets the constraints. `closest` is the `Choice` that comes nearest."""

    __module__ = _HOME

    def __init__(self, message: str, closest: Any = None) -> None:
        super().__init__(message)
        self.closest = closest


class MetricsWarning(UserWarning):
    """The result is correct, but perhaps not the one you meant. `labels` names the classes."""

    __module__ = _HOME

    def __init__(self, message: str, labels: Iterable[Any] = ()) -> None:
        super().__init__(message)
        self.labels = tuple(labels)


def warn(message: str, labels: Iterable[Any] = ()) -> None:
    """Issue a `MetricsWarning` that points at the caller's own line, however deep we are."""
    frame, depth = sys._getframe(), 1
    while frame.f_back and f"{frame.f_globals.get('__name__')}.".startswith(f"{_HOME}."):
        frame, depth = frame.f_back, depth + 1
    warnings.warn(MetricsWarning(message, labels), stacklevel=depth)
