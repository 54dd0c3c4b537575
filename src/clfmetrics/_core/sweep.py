"""`Sweep`: a model's scores, sorted once, so that every threshold can be tried."""

from __future__ import annotations

from math import nan

from . import areas
from .errors import InputError, warn
from .inputs import all_floats, as_number
from .labels import BINARY_CODINGS
from .losses import LOSSES, mean_loss
from .names import SCORE_METRICS, score_metric
from .scored_rows import rank, read_scored_rows
from .text import number, quoted
from .thresholded import Thresholded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from .confusion import MetricLike

_FORMAT = "sweep"


class Sweep(Thresholded):
    """A `BinaryConfusion` at every threshold. A higher score means more likely positive.

    >>> sweep = Sweep.from_scores([1, 1, 0, 1, 0], [0.9, 0.7, 0.6, 0.4, 0.2])
    >>> sweep.at(0.5)
    BinaryConfusion(tp=2, fp=1, fn=1, tn=1)
    >>> sweep.roc_curve().y
    [0.0, 0.333..., 0.666..., 0.666..., 1.0, 1.0]

    Sweeps add, but only add scores from one model: the folds of a cross-validation each have
    their own scale, and pooling them distorts the areas.
    """

    __slots__ = ()

    @classmethod
    def from_scores(
        cls,
        y_true: Iterable[Any],
        scores: Iterable[float],
        *,
        positive: Any = None,
        weights: Iterable[float] | None = None,
    ) -> Sweep:
        """Sort the rows, in O(n log n). `positive` must be named unless the labels are 0/1."""
        mask, scores, floats, weights, positive = read_scored_rows(
            y_true, scores, positive, weights
        )
        sweep = cls._of(rank(mask, scores, floats, weights), positive)
        warn_if_labels(sweep)
        return sweep

    @classmethod
    def _of_rows(
        cls, mask: bytearray, scores: list[float], weights: list[float] | None, positive: Any = 1
    ) -> Sweep:
        """From rows that need no checking, and with no warning."""
        return cls._of(rank(mask, scores, all_floats(scores), weights), positive)

    @property
    def _looks_like_labels(self) -> bool:
        ranking = self._ranking
        positives, negatives = ranking.positives.scores, ranking.negatives.scores
        return len(positives) + len(negatives) <= 4 and {*positives, *negatives} in BINARY_CODINGS

    @property
    def roc_auc(self) -> float:
        """The chance that a random positive outscores a random negative. A tie counts half.

        >>> Sweep.from_scores([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.2]).roc_auc  # 3 pairs of 4
        0.75

        Guessing gives 0.5 at any prevalence. NaN unless both classes occur.
        """
        return areas.roc_auc(self._ranking)

    @property
    def average_precision(self) -> float:
        """The precision at each positive's own score, averaged over the positives.

        >>> Sweep.from_scores([1, 0, 0, 1], [0.9, 0.6, 0.5, 0.2]).average_precision  # 1/1, 2/4
        0.75

        Guessing gives the prevalence. NaN when no row is positive.
        """
        return areas.average_precision(self._ranking, self._prevalence)

    @property
    def interpolated_pr_auc(self) -> float:
        """The area under the precision-recall curve, following its true, curved path.

        It is close to `average_precision`, and less biased than it when scores are heavily tied.
        """
        return areas.interpolated_pr_auc(self._ranking, self._prevalence)

    def partial_roc_auc(
        self,
        *,
        fpr: tuple[float, float] | None = None,
        recall: tuple[float, float] | None = None,
        standardized: bool = False,
    ) -> float:
        """The ROC area within a range of `fpr`, or within a range of `recall`.

        >>> sweep = Sweep.from_scores([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.2])
        >>> sweep.partial_roc_auc(fpr=(0, 0.5))  # Recall is 1/2 all the way.
        0.25

        `standardized` rescales it so that guessing gives 0.5 and perfection 1 (McClish, 1989).
        """
        if (fpr is None) == (recall is None):
            raise InputError("Give one range: either fpr=(low, high) or recall=(low, high).")
        low, high = (
            _checked_range(fpr, "fpr") if recall is None else _checked_range(recall, "recall")
        )
        chance = (high * high - low * low) / 2
        if recall is None:
            curve = self.roc_curve()
        else:
            curve, chance = self.curve("specificity", x="recall"), high - low - chance
        area = areas.area_between(curve.x, curve.y, low, high) if curve.x else nan
        return (1 + (area - chance) / (high - low - chance)) / 2 if standardized else area

    @property
    def separable(self) -> bool:
        """Whether both classes occur, and some threshold gets every row right."""
        positives, negatives = self._ranking.positives.scores, self._ranking.negatives.scores
        return bool(positives and negatives) and positives[0] > negatives[-1]

    def value(self, metric: MetricLike) -> float:
        """A metric that needs no threshold, such as "roc_auc", "average_precision" or "brier"."""
        name = score_metric(metric)
        if name is None:
            return self._value_at_any_threshold(metric, SCORE_METRICS)
        if name not in LOSSES:
            area: float = getattr(self, name)
            return area
        ranking = self._ranking
        if ranking and not self._holds_probabilities:
            lowest, highest = map(number, ranking.extremes())
            raise InputError(
                f"{name} needs probabilities, but the scores run from {lowest} to {highest}. "
                "Convert them, or use roc_auc or average_precision."
            )
        positives, negatives = (
            (t.scores, t.weights) for t in (ranking.positives, ranking.negatives)
        )
        return mean_loss(LOSSES[name], positives, negatives, self._prevalence)

    def to_dict(self) -> dict[str, Any]:
        """A form that `json.dumps` takes: each class's distinct scores, with their counts."""
        return self._stored(_FORMAT)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Sweep:
        """Read what `to_dict` wrote, in this release or an earlier one."""
        return cls._loaded(data, _FORMAT)

    def _rows(self) -> list[Sequence[str]]:
        names = ("roc_auc", "average_precision")
        return [*super()._rows(), *((name, number(self.value(name))) for name in names)]


def warn_if_labels(sweep: Sweep) -> None:
    if sweep._looks_like_labels:
        warn(
            "The scores take only two values, which look like predicted labels, so there is "
            "one threshold to try. Pass probabilities or decision values instead."
        )


def _checked_range(given: Any, name: str) -> tuple[float, float]:
    ends = [as_number(end, name) for end in given] if hasattr(given, "__iter__") else []
    if len(ends) != 2 or not 0 <= ends[0] < ends[1] <= 1:
        raise InputError(
            f"{name} is {quoted(given)}. Pass a range within 0 to 1, such as (0, 0.1)."
        )
    return ends[0], ends[1]
