"""The partial and interpolated areas, against numerical integration along the curve."""

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from clfmetrics import Sweep

from .oracle import points, rows


def path(truth, scores, steps):
    """Midpoints of small steps along the curve, as tp, fp and the step in each."""
    corners = points(truth, scores)
    for (tp, fp), (next_tp, next_fp) in zip(corners, corners[1:]):
        up, right = (next_tp - tp) / steps, (next_fp - fp) / steps
        yield from ((tp + (i + 0.5) * up, fp + (i + 0.5) * right, up, right) for i in range(steps))


@given(rows(1))
def test_the_interpolated_area_is_the_integral_of_precision(columns):
    area = sum(up * tp / (tp + fp) for tp, fp, up, _ in path(*columns, 200)) / sum(columns[0])
    assert Sweep.from_scores(*columns).interpolated_pr_auc == approx(area, abs=1e-4)


@given(rows(1), st.sampled_from([(0, 0.1), (0.25, 0.6), (0.9, 1), (0, 1)]))
def test_partial_areas(columns, span):
    (low, high), sweep = span, Sweep.from_scores(*columns)
    p, q, steps = columns[0].count(1), columns[0].count(0), list(path(*columns, 400))
    by_fpr = sum(right / q * tp / p for tp, fp, _, right in steps if low <= fp / q <= high)
    by_recall = sum(up / p * (1 - fp / q) for tp, fp, up, _ in steps if low <= tp / p <= high)
    assert sweep.partial_roc_auc(fpr=span) == approx(by_fpr, abs=3e-3)
    assert sweep.partial_roc_auc(recall=span) == approx(by_recall, abs=3e-3)


def test_standardised_areas_run_from_a_half_for_guessing_to_one():
    guessing, perfect = (Sweep.from_scores([0, 1], scores) for scores in ([3, 3], [2, 3]))
    for span in ({"fpr": (0.1, 0.3)}, {"recall": (0.8, 1)}):
        assert guessing.partial_roc_auc(**span, standardized=True) == approx(0.5)
        assert perfect.partial_roc_auc(**span, standardized=True) == approx(1)
