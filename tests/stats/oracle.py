"""Slow and obvious versions, in exact fractions."""

from fractions import Fraction
from statistics import variance

from hypothesis import strategies as st


def rows(columns):
    """Labels, with two or more of each class, and some columns of small whole numbers."""
    row = st.tuples(*[st.integers(2, 7)] * columns)
    side = st.lists(row, min_size=2, max_size=9)
    return st.tuples(side, side).map(
        lambda sides: [
            [1] * len(sides[0]) + [0] * len(sides[1]),
            *map(list, zip(*sides[0], *sides[1])),
        ]
    )


def repeated(column, weights):
    return [value for value, weight in zip(column, weights) for _ in range(weight)]


def placements(truth, scores):
    positives, negatives = ([s for y, s in zip(truth, scores) if y == k] for k in (1, 0))
    wins = [[Fraction((p > n) + (p >= n), 2) for n in negatives] for p in positives]
    return [[sum(line) / len(line) for line in table] for table in (wins, zip(*wins))]


def delong_variance(truth, a, b=None):
    sides = placements(truth, a)
    if b is not None:
        sides = [[x - y for x, y in zip(*pair)] for pair in zip(sides, placements(truth, b))]
    return sum(variance(side) / len(side) for side in sides)


def points(truth, scores):
    """(tp, fp) as the threshold falls."""
    flagged = ([y for y, s in zip(truth, scores) if s >= t] for t in sorted(set(scores))[::-1])
    return [(0, 0), *((sum(ys), len(ys) - sum(ys)) for ys in flagged)]
