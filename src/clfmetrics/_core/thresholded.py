"""What `Sweep` and `BinnedSweep` share: a confusion at each threshold, curves, sums, storage."""

from __future__ import annotations

from . import storage
from .adding import TwoClass
from .confusion import BinaryConfusion, checked_prevalence
from .curves import Curve, trace
from .errors import InputError
from .inputs import all_floats, as_number
from .metric import BY_NAME
from .names import lookup, name_of, unknown
from .pile import Pile
from .ranking import Ranking, merge_rankings
from .tally import Tally
from .text import html_table, number, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any, TypeVar

    from .confusion import MetricLike

    Self = TypeVar("Self", bound="Thresholded")

SAME_AT_EVERY_THRESHOLD = ("positives", "negatives", "total", "prevalence", "majority_accuracy")


class Thresholded(TwoClass):
    """Scored rows, reduced to a `BinaryConfusion` at each threshold."""

    __slots__ = ("_pile", "_edges")

    _pile: Pile
    _edges: tuple[float, ...] | None  # The only thresholds there are, if the scores were binned.

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError(f"Build one with {type(self).__name__}.from_scores(y_true, scores, ...).")

    @classmethod
    def _of(
        cls: type[Self],
        ranking: Ranking | Pile,
        positive: Any = None,
        prevalence: float | None = None,
        edges: tuple[float, ...] | None = None,
    ) -> Self:
        self = cls.__new__(cls)
        self._pile = ranking if isinstance(ranking, Pile) else Pile(ranking, merge_rankings)
        self._positive, self._prevalence, self._edges = positive, prevalence, edges
        return self

    @property
    def _ranking(self) -> Ranking:
        ranking: Ranking = self._pile.merged()
        return ranking

    @property
    def _whole(self) -> bool:
        return self._ranking.positives.whole

    @property
    def _holds_probabilities(self) -> bool:
        lowest, highest = self._ranking.extremes()
        return 0 <= lowest <= highest <= 1

    @property
    def _default_threshold(self) -> float | None:
        """0.5 where the scores are probabilities, and otherwise there is none."""
        if edges := self._edges:
            return 0.5 if edges[0] >= 0 and edges[-1] <= 1 and 0.5 in edges else None
        return 0.5 if self._holds_probabilities else None

    @property
    def total(self) -> float:
        """The number, or weight, of all the rows."""
        return self._flag_nothing().total

    @property
    def prevalence(self) -> float:
        """The share of the rows that are positive."""
        return self._flag_nothing().prevalence

    @property
    def positives(self) -> float:
        """The number, or weight, of positive rows."""
        return self._flag_nothing().positives

    @property
    def negatives(self) -> float:
        """The number, or weight, of negative rows."""
        return self._flag_nothing().negatives

    def _flag_nothing(self) -> BinaryConfusion:
        positives, negatives = self._ranking.positives.total, self._ranking.negatives.total
        counts = (positives * 0, negatives * 0, positives, negatives)  # Zeros of the same type.
        return BinaryConfusion._of(counts, self._positive, self._prevalence)

    def at(self, threshold: float, *, inclusive: bool = True) -> BinaryConfusion:
        """The confusion from flagging `score >= threshold`, or `>` if not inclusive. O(log n)."""
        counts = self._ranking.counts_at(as_number(threshold, "threshold"), inclusive)
        return BinaryConfusion._of(counts, self._positive, self._prevalence)

    def curve(self, y: MetricLike, *, x: MetricLike = "threshold") -> Curve:
        """One metric against the threshold, or against another metric."""
        return trace(self, x, y)

    def roc_curve(self) -> Curve:
        """Recall (y) against the false-positive rate (x)."""
        return trace(self, "fpr", "recall")

    def pr_curve(self) -> Curve:
        """Precision (y) against recall (x). Do not join the points with straight lines."""
        return trace(self, "recall", "precision")

    def at_prevalence(self: Self, prevalence: float) -> Self:
        """The same model where this share of rows is positive. The ROC curve stays put."""
        ranking = self._ranking
        stated = checked_prevalence(prevalence, ranking.positives.total, ranking.negatives.total)
        return self._of(self._pile, self._positive, stated, self._edges)

    def _value_at_any_threshold(self, metric: MetricLike, known: Iterable[str]) -> float:
        found = lookup(metric)
        if found and found.name in SAME_AT_EVERY_THRESHOLD:
            return self._flag_nothing().value(metric)
        if found or callable(metric):
            raise InputError(
                f"{name_of(metric)} depends on the threshold. "
                "Read it from sweep.at(threshold), or find one with choose_threshold."
            )
        raise unknown(metric, [*known, *BY_NAME])

    def _stored(self, kind: str) -> dict[str, Any]:
        sides = {"positives": self._ranking.positives, "negatives": self._ranking.negatives}
        return {
            **storage.header(kind),
            **{
                name: {"scores": storage.store_rising(tally.scores), "counts": list(tally.counts())}
                for name, tally in sides.items()
            },
            "real_counts": self._whole,
            "positive": storage.store_label(self._positive),
            "prevalence": self._prevalence,
        }

    @classmethod
    def _loaded(
        cls: type[Self], data: Any, kind: str, edges: tuple[float, ...] | None = None
    ) -> Self:
        *sides, real, positive, prevalence = storage.fields(
            data, kind, "positives", "negatives", "real_counts", "positive", "prevalence"
        )
        tallies = [_load_tally(side, real, kind) for side in sides]
        prevalence = storage.load_prevalence(prevalence, all(tallies), kind)
        return cls._of(Ranking(*tallies), storage.load_label(positive, kind), prevalence, edges)

    def _plus(self: Self, other: Self) -> Self:
        positive = self._shared_positive(other)
        if self._edges != other._edges:
            raise InputError(
                "Cannot add sweeps whose edges differ. Give every shard the same edges."
            )
        return self._of(self._pile + other._pile, positive, self._prevalence, self._edges)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Thresholded):
            return NotImplemented
        mine, theirs = (
            (s._edges, s._prevalence, s._ranking.positives, s._ranking.negatives)
            for s in (self, other)
        )
        return mine == theirs

    def __hash__(self) -> int:
        return hash((len(self._ranking), self._ranking.extremes()))

    def __repr__(self) -> str:
        facts = ", ".join(f"{name} {value}" for name, value in self._rows()[1:])
        return f"<{type(self).__name__}: {facts}>"

    def __str__(self) -> str:
        return table(self._rows()[1:])

    def _repr_html_(self) -> str:
        return html_table(self._rows())

    def _rows(self) -> list[Sequence[str]]:
        stated = [("stated prevalence", f"{self._prevalence:g}")] if self._prevalence else []
        sizes = [("positives", number(self.positives)), ("negatives", number(self.negatives))]
        return [(type(self).__name__, ""), *sizes, *stated]


def _load_tally(stored: Any, real: Any, kind: str) -> Tally:
    side = stored if isinstance(stored, dict) else {}
    counts = storage.load_counts(side.get("counts"), real, kind)
    scores = storage.load_rising(side.get("scores"), kind)
    if len(scores) != len(counts) or not all(counts):
        raise storage.damaged(kind, "its scores and counts do not pair up")
    once_each = real and sum(counts) == len(counts)
    return Tally(scores, None if once_each else counts, real, all_floats(scores))
