"""Add many shards without merging the running total again for each one."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Pile:
    """Parts that wait to be merged, until they are read or outweigh the largest of them.

    Each merge thus handles mostly new material, so that `sum` over k shards costs about as much
    as building the total once, not k times, and memory stays within a small multiple of it.
    """

    __slots__ = ("_parts", "_size", "_largest", "_merge")

    def __init__(self, part: Any, merge: Callable[[list[Any]], Any]) -> None:
        # One part, or a list of two such trees, as in [[a, b], c]: joining takes constant time.
        self._parts: Any = part
        self._size = self._largest = len(part)
        self._merge = merge

    def __add__(self, other: Pile) -> Pile:
        total = Pile.__new__(Pile)
        total._parts, total._merge = [self._parts, other._parts], self._merge
        total._size = self._size + other._size + 1  # Even empty parts must not pile up.
        total._largest = max(self._largest, other._largest)
        if total._size > 3 * total._largest:
            total.merged()
        return total

    def merged(self) -> Any:
        if type(self._parts) is list:
            parts, waiting = [], [self._parts]
            while waiting:
                item = waiting.pop()
                if type(item) is list:
                    waiting += reversed(item)
                else:
                    parts.append(item)
            self._parts = self._merge(parts)
            self._size = self._largest = len(self._parts)
        return self._parts

    def __reduce__(self) -> tuple[Any, ...]:
        return Pile, (self.merged(), self._merge)
