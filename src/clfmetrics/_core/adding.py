"""What values that add with `+` have in common."""

from __future__ import annotations

from .errors import InputError
from .text import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    Value = TypeVar("Value", bound="Additive")


class Additive:
    """A value that adds to its own kind with `+`, and to the 0 that `sum` starts from."""

    __slots__ = ()

    def _plus(self: Value, other: Value) -> Value:
        raise NotImplementedError

    def __add__(self: Value, other: Value) -> Value:
        return self._plus(other) if type(other) is type(self) else NotImplemented

    def __radd__(self: Value, other: int) -> Value:
        return self if type(other) is int and other == 0 else NotImplemented


class TwoClass(Additive):
    """A value that remembers its positive label and any stated prevalence."""

    __slots__ = ("_positive", "_prevalence")

    _positive: Any
    _prevalence: float | None

    @property
    def positive(self) -> Any:
        """The label of the positive class, or None if the value was built from bare counts."""
        return self._positive

    def _shared_positive(self, other: TwoClass) -> Any:
        """The positive label of a sum. Unlike values have no sum."""
        if self._prevalence != other._prevalence:
            one, two = (value._prevalence or "as observed" for value in (self, other))
            raise InputError(
                f"Cannot add values whose prevalences differ ({one} and {two}). "
                "Add the original values, then call at_prevalence on the sum."
            )
        if self._positive is None or other._positive is None:
            return other._positive if self._positive is None else self._positive
        if self._positive != other._positive:
            raise InputError(
                f"Cannot add values whose positive labels differ ({quoted(self._positive)} and "
                f"{quoted(other._positive)}). Build each with the same positive=."
            )
        return self._positive
