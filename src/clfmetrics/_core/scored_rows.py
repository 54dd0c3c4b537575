"""From labelled, scored rows to a `Ranking`."""

from __future__ import annotations

from itertools import compress
from math import inf

from .inputs import all_floats, are_whole, checked_counts, columns, numbers
from .labels import inverted, mark_positives
from .ranking import Ranking
from .tally import Tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    Side = tuple[list[float], "list[float] | None"]


def split_by_class(
    mask: bytearray, scores: list[float], weights: list[float] | None
) -> Iterable[Side]:
    """The scores and weights of the positive rows, and then those of the negative rows."""
    for side in (mask, inverted(mask)):
        yield list(compress(scores, side)), None if weights is None else [*compress(weights, side)]


def read_scored_rows(
    y_true: Iterable[Any], scores: Iterable[float], positive: Any, weights: Iterable[float] | None
) -> tuple[bytearray, list[float], bool, list[float] | None, Any]:
    """The mask of positives, the scores, whether all are floats, the weights, and the label."""
    y_true, scores, weights = columns(y_true=y_true, scores=scores, weights=weights)
    (mask,), positive = mark_positives({"y_true": y_true}, positive)
    floats = all_floats(scores)
    if not (floats and sum(scores) < inf):
        scores = numbers(scores, "scores")
        floats = all_floats(scores)
    return mask, scores, floats, None if weights is None else checked_counts(weights), positive


def rank(
    mask: bytearray, scores: list[float], floats: bool, weights: list[float] | None
) -> Ranking:
    whole = are_whole(weights)
    sides = split_by_class(mask, scores, weights)
    return Ranking(*[Tally.of(*side, whole, floats) for side in sides])
