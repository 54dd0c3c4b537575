"""One class's scores, sorted, with how many rows lie on either side of any point."""

from __future__ import annotations

from functools import reduce
from itertools import accumulate, chain, compress, islice, repeat
from operator import add, getitem, sub

from .arithmetic import add_up
from .inputs import all_floats
from .sorting import distinct_scores, pack_counts, pack_scores

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

_STRIDE = 64  # Every 64th running total is kept, and the rest are a short sum away.


class Tally:
    """Distinct `scores`, rising, with the count or weight at each.

    `weights` is None when every score is one row. A *position* is a number of scores: at
    position 2, two scores are below and the others are above.
    """

    __slots__ = ("scores", "weights", "whole", "total", "_checkpoints")

    def __init__(
        self, scores: Sequence[float], weights: Sequence[float] | None, whole: bool, floats: bool
    ) -> None:
        self.scores = pack_scores(scores, floats)
        self.weights = None if weights is None else pack_counts(weights, whole)
        self.whole = whole
        self.total = len(scores) if self.weights is None else add_up(self.weights, whole)
        self._checkpoints: list[Sequence[float]] = []

    @classmethod
    def of(
        cls, scores: list[float], weights: list[float] | None, whole: bool, floats: bool
    ) -> Tally:
        """From rows in any order. `floats` says that no score is an int."""
        if weights and not all(weights):  # Rows of weight zero vanish.
            scores, weights = list(compress(scores, weights)), list(filter(None, weights))
        return cls(*distinct_scores(scores, weights, whole, floats), whole, floats)

    def __len__(self) -> int:
        return len(self.scores)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Tally)
            and list(self.scores) == list(other.scores)
            and list(self.counts()) == list(other.counts())
        )

    def counts(self) -> Sequence[float]:
        """The count or weight at each score."""
        if self.weights is None:
            return b"\1" * len(self.scores)  # A sequence of ones, at a byte each.
        return self.weights

    def split(self, position: int) -> tuple[float, float]:
        """The totals below and above one position, in constant time."""
        if self.weights is None:
            return position, len(self.scores) - position
        # The same additions in the same order as `running_totals`, so the same floats.
        if not self._checkpoints:
            self._checkpoints = [
                pack_counts(list(islice(self._running(from_top), 0, None, _STRIDE)), self.whole)
                for from_top in (False, True)
            ]
        upward, downward = self._checkpoints
        block, rest = divmod(position, _STRIDE)
        below = reduce(add, self.weights[position - rest : position], upward[block])
        block, rest = divmod(len(self.scores) - position, _STRIDE)
        above = reduce(add, self.weights[position : position + rest][::-1], downward[block])
        return below, above

    def below(self, positions: Iterable[int]) -> Iterable[float]:
        """The total below each of many positions."""
        if self.weights is None:
            return positions
        return map(getitem, repeat(self.running_totals(from_top=False)), positions)

    def above(self, positions: Iterable[int]) -> Iterable[float]:
        """The total above each of many positions. Floats are summed afresh, never subtracted."""
        if self.weights is None:
            return map(sub, repeat(self.total), positions)
        return map(getitem, repeat(self.running_totals(from_top=True)[::-1]), positions)

    def falling(self) -> Iterable[tuple[float, float]]:
        """Each score with its count as a float, from the highest down."""
        counts = repeat(1.0) if self.weights is None else map(float, reversed(self.weights))
        return zip(self.scores[::-1], counts)

    def running_totals(self, from_top: bool) -> Sequence[float]:
        """The total of none of the scores, of one, of two and so on, from either end."""
        return list(self._running(from_top))

    def _running(self, from_top: bool) -> Iterable[float]:
        counts = self.counts()[::-1] if from_top else self.counts()
        return accumulate(counts, initial=0 if self.whole else 0.0)


def merge_tallies(tallies: list[Tally]) -> Tally:
    """The rows of several tallies together. Sorting finds the runs, and only merges them."""
    scores = list(chain.from_iterable(tally.scores for tally in tallies))
    if all(tally.weights is None for tally in tallies):
        return Tally.of(scores, None, True, all_floats(scores))
    weights = list(chain.from_iterable(tally.counts() for tally in tallies))
    return Tally.of(scores, weights, all(tally.whole for tally in tallies), all_floats(scores))
