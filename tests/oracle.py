"""Slow, obvious definitions in exact fractions, straight from the textbook. None is undefined."""

import math
from fractions import Fraction

import pytest
from hypothesis import strategies as st

TIED_SCORES = st.sampled_from([-math.inf, -2.5, -0.0, 0.0, 0.25, 0.5, 0.75, 3, 2**53 + 1, 2**53])
SCORES = TIED_SCORES | st.floats(max_value=1e300, allow_nan=False)
WHOLE_WEIGHTS = st.integers(0, 4)
WEIGHTS = WHOLE_WEIGHTS | st.sampled_from([0.1, 0.5, 1e-9, 2.75, 1e17])


def scored_rows(weights=WEIGHTS, scores=SCORES, max_size=25):
    """Lists of (label, score, weight)."""
    return st.lists(st.tuples(st.integers(0, 1), scores, weights), max_size=max_size)


def unzip(rows, width=3):
    return [list(column) for column in zip(*rows)] or [[] for _ in range(width)]


def ratio(top, bottom):
    if top is None or bottom is None:
        return None
    return Fraction(top) / bottom if bottom else math.inf if top else None


def metrics(tp, fp, fn, tn):
    tp, fp, fn, tn = map(Fraction, (tp, fp, fn, tn))
    n = tp + fp + fn + tn
    precision, recall, specificity = ratio(tp, tp + fp), ratio(tp, tp + fn), ratio(tn, tn + fp)
    fpr, fnr, accuracy = ratio(fp, fp + tn), ratio(fn, fn + tp), ratio(tp + tn, n)
    recalls = [r for r in (recall, specificity) if r is not None]
    chance = ratio((tp + fp) * (tp + fn) + (tn + fn) * (tn + fp), n * n)
    covariance = n * tp - (tp + fp) * (tp + fn)
    square = ratio(covariance**2, (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return {
        "tp": tp,
        "fp": fp,
        "fn": fn,
        "tn": tn,
        "total": n,
        "flagged": tp + fp,
        "positives": tp + fn,
        "negatives": fp + tn,
        "accuracy": accuracy,
        "fnr": fnr,
        "precision": precision,
        "recall": recall,
        "specificity": specificity,
        "fpr": fpr,
        "prevalence": ratio(tp + fn, n),
        "flag_rate": ratio(tp + fp, n),
        "majority_accuracy": ratio(max(tp + fn, fp + tn), n),
        "balanced_accuracy": ratio(sum(recalls), len(recalls)),
        "npv": ratio(tn, tn + fn),
        "fdr": None if precision is None else 1 - precision,
        "f1": f_beta(tp, fp, fn, 1),
        "jaccard": ratio(tp, n - tn),
        "youden": recall + specificity - 1 if len(recalls) == 2 else None,
        "mcc": None if square is None else math.copysign(math.sqrt(square), covariance),
        "kappa": ratio(accuracy - chance, 1 - chance) if n else None,
        "lift": ratio(precision, ratio(tp + fn, n)),
        "lr_positive": ratio(recall, fpr),
        "lr_negative": ratio(fnr, specificity),
        "false_alarms_per_hit": ratio(fp, tp),
    }


def f_beta(tp, fp, fn, beta):
    if not tp:
        return 0 if fp or fn else None
    precision, recall, square = ratio(tp, tp + fp), ratio(tp, tp + fn), Fraction(beta) ** 2
    return (1 + square) * precision * recall / (square * precision + recall)


def counts_at(rows, threshold):
    def total(label, flagged):
        return sum(Fraction(w) for y, s, w in rows if y == label and (s >= threshold) == flagged)

    return total(1, True), total(0, True), total(1, False), total(0, False)


def thresholds(rows):
    return [math.inf, *sorted({s for _, s, w in rows if w}, reverse=True)]


def roc_auc(rows):
    pairs = [
        (Fraction(w) * Fraction(v), 1 if s > t else Fraction(1, 2) if s == t else 0)
        for y, s, w in rows
        for z, t, v in rows
        if y and not z
    ]
    return ratio(sum(weight * credit for weight, credit in pairs), sum(w for w, _ in pairs))


def average_precision(rows):
    points = [counts_at(rows, t) for t in thresholds(rows)]
    steps = zip(points, points[1:])
    return ratio(sum((b[0] - a[0]) * ratio(b[0], b[0] + b[1]) for a, b in steps), points[-1][0])


def close(expected, rel=1e-12):
    """Compares equal to the float for an oracle's value."""
    value = math.nan if expected is None else float(expected)
    return pytest.approx(value, rel=rel, abs=0, nan_ok=True)


def cells(confusion):
    return confusion.tp, confusion.fp, confusion.fn, confusion.tn
