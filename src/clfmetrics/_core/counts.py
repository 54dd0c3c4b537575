"""The cells and margins of a 2x2 table, as metrics, so that they too can be constrained."""

from __future__ import annotations

from .metric import LOWER, NEITHER, metric

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .metric import Fraction


@metric("tp", aliases="true_positives hits", count=True)
def tp(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """True positives: the positive rows that are flagged."""
    return tp, 1


@metric("fp", aliases="false_positives false_alarms", better=LOWER, count=True)
def fp(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """False positives: the negative rows that are flagged."""
    return fp, 1


@metric("fn", aliases="false_negatives misses", better=LOWER, count=True)
def fn(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """False negatives: the positive rows that are not flagged."""
    return fn, 1


@metric("tn", aliases="true_negatives", count=True)
def tn(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """True negatives: the negative rows that are not flagged."""
    return tn, 1


@metric("tp + fp", aliases="alerts", better=NEITHER, count=True)
def flagged(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """The rows that the model calls positive."""
    return tp + fp, 1


@metric("tp + fn", aliases="support", better=NEITHER, count=True)
def positives(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """The rows that really are positive."""
    return tp + fn, 1


@metric("fp + tn", better=NEITHER, count=True)
def negatives(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """The rows that really are negative."""
    return fp + tn, 1


@metric("tp + fp + fn + tn", better=NEITHER, count=True)
def total(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """All the rows."""
    return tp + fp + fn + tn, 1
