"""The check that probabilities come true as often as they say."""

from __future__ import annotations

from bisect import bisect_left
from operator import mul

from .._core import Sweep
from .._core.tally import Tally
from .._core.text import number
from .finding import Finding, beyond_chance, found, percent, two_sided

_BINS = 10


def miscalibrated(sweep: Sweep, outcome: str) -> Finding | None:
    positives, negatives = sweep._ranking.positives, sweep._ranking.negatives
    if not sweep._ranking:
        return None
    # What one row of each class weighs, at the stated prevalence if there is one.
    share = sweep.value("prevalence")
    up = down = 1 / sweep.value("total")
    if sweep._prevalence:
        up, down = share / positives.total, (1 - share) / negatives.total
    bins = [(*one, *other) for one, other in zip(_binned(positives), _binned(negatives))]
    halves = (bins[: _BINS // 2], bins[_BINS // 2 :])  # A steady drift shows best when pooled.
    error, p_values, worst = 0.0, {}, (0.0, 0.0, 0.0)
    for i, cells in enumerate([*bins, *(tuple(map(sum, zip(*half))) for half in halves)]):
        hits, hit_scores, others, other_scores = cells
        if not (mass := up * hits + down * others):
            continue
        claimed, seen = min(1.0, (up * hit_scores + down * other_scores) / mass), up * hits / mass
        if i < _BINS:
            error += (gap := mass * abs(claimed - seen))
            worst = max(worst, (gap, claimed, seen))
        due = claimed * down / (claimed * down + (1 - claimed) * up or 1)
        p_values[i] = two_sided(hits, hits + others, due) if sweep._whole else 0.0
    if error < max(0.001, min(0.05, share / 4)) or not beyond_chance(p_values, len(p_values)):
        return None
    _, claimed, seen = worst
    return found(
        "miscalibrated",
        f"Of the rows given a probability near {number(claimed)}, {percent(seen)} {outcome}. "
        f"The probabilities are off by {number(error)} on average.",
        "Recalibrate on held-out rows before reading them as chances. The ranking is unharmed.",
        calibration_error=error,
        predicted=claimed,
        observed=seen,
    )


def _binned(tally: Tally) -> list[tuple[float, float]]:
    """Each bin's rows and the sum of their scores. `calibration` costs more, for its losses."""
    scores, counts = tally.scores, tally.weights
    starts = [bisect_left(scores, i / _BINS) for i in range(_BINS)]
    return [
        (part.stop - part.start, sum(scores[part]))
        if counts is None
        else (sum(counts[part]), sum(map(mul, counts[part], scores[part])))
        for part in map(slice, starts, [*starts[1:], len(scores)])
    ]
