"""How the positives' scores stand among the negatives': the counts behind every curve.

    score      0.9  0.8  0.8  0.6  0.4  0.3  0.1
    truth       +    +    -    -    +    -    -

    threshold  inf  0.9     0.8   0.6  0.4  0.3  0.1      tied rows move together
    tp          0    1       2     2    3    3    3
    fp          0    0       1     2    2    3    4
    corner           *       *          *

Only at a *corner*, the score of a positive, does recall rise. The areas and most threshold
searches need the corners alone, and on imbalanced data those are few.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import groupby
from math import inf

from .sorting import pack_counts, ranks
from .tally import Tally, merge_tallies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any


class Cuts:
    """Some thresholds, falling, with the position of each in both tallies.

    Each count is worked out on request, and can be iterated once per request.
    """

    def __init__(
        self,
        ranking: Ranking,
        thresholds: Sequence[float],
        among_positives: Sequence[int],
        among_negatives: Sequence[int],
    ) -> None:
        self.thresholds = thresholds
        self.among_positives, self.among_negatives = among_positives, among_negatives
        self._positives, self._negatives = ranking.positives, ranking.negatives

    def tp(self) -> Iterable[float]:
        return self._positives.above(self.among_positives)

    def fp(self) -> Iterable[float]:
        return self._negatives.above(self.among_negatives)

    def fn(self) -> Iterable[float]:
        return self._positives.below(self.among_positives)

    def tn(self) -> Iterable[float]:
        return self._negatives.below(self.among_negatives)

    def columns(self) -> tuple[Iterable[float], ...]:
        """tp, fp, fn and tn, ready for `map(metric, *columns)`."""
        return self.tp(), self.fp(), self.fn(), self.tn()


class Ranking:
    """The tallies of the two classes."""

    __slots__ = ("positives", "negatives", "_places")

    def __init__(self, positives: Tally, negatives: Tally) -> None:
        self.positives, self.negatives = positives, negatives
        self._places: tuple[Any, Any] | None = None

    def __len__(self) -> int:
        return len(self.positives.scores) + len(self.negatives.scores)

    def __reduce__(self) -> tuple[Any, ...]:
        return Ranking, (self.positives, self.negatives)  # Without what can be worked out again.

    def counts_at(self, threshold: float, inclusive: bool = True) -> tuple[float, ...]:
        """tp, fp, fn and tn at one threshold, in O(log n)."""
        position = bisect_left if inclusive else bisect_right
        fn, tp = self.positives.split(position(self.positives.scores, threshold))
        tn, fp = self.negatives.split(position(self.negatives.scores, threshold))
        return tp, fp, fn, tn

    def places(self) -> tuple[Sequence[int], Sequence[int]]:
        """The position of each positive score among the negatives; and which of them tie there."""
        if self._places is None:
            below, tied = ranks(self.positives.scores, self.negatives.scores)
            if len(below) > 1000:  # Kept for the sweep's life, so worth packing.
                self._places = pack_counts(below, True), pack_counts(tied, True)
            else:
                self._places = below, tied
        return self._places

    def corners(self) -> Cuts:
        """The thresholds at which recall rises."""
        positions = range(len(self.positives))
        return Cuts(self, self.positives.scores[::-1], positions[::-1], self.places()[0][::-1])

    def cuts(self) -> Cuts:
        """Infinity, which flags nothing, and then every score."""
        sides = self.positives.scores, self.negatives.scores
        thresholds = sorted([*sides[0], *sides[1], inf])  # It finds two runs, and only merges them.
        if self.places()[1]:
            thresholds = [score for score, _ in groupby(thresholds)]
        return Cuts(self, thresholds[::-1], *[ranks(thresholds, side)[0][::-1] for side in sides])

    def extremes(self) -> tuple[float, float]:
        """The lowest score and the highest. With no scores, inf and -inf."""
        sides = [tally.scores for tally in (self.positives, self.negatives) if tally.scores]
        return min([s[0] for s in sides], default=inf), max([s[-1] for s in sides], default=-inf)


def merge_rankings(parts: list[Ranking]) -> Ranking:
    return Ranking(
        merge_tallies([part.positives for part in parts]),
        merge_tallies([part.negatives for part in parts]),
    )
