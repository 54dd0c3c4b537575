from dataclasses import astuple
from math import log

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from clfmetrics import Sweep, calibration
from clfmetrics.examples import scored

from .oracle import rows


def flat(result):
    bins, *figures = astuple(result)
    return [*(x for one in bins for x in one), *figures]


def test_a_worked_example():
    found = calibration(Sweep.from_scores([0, 1, 0, 1, 1], [0.0, 0.3, 0.3, 0.9, 1.0]))
    bins = [0, 0.1, 1, 0, 0, 0.3, 0.4, 2, 0.3, 0.5, 0.9, 1, 2, 0.95, 1]
    brier, loss = (0.49 + 0.09 + 0.01) / 5, -log(0.3 * 0.7 * 0.9) / 5
    entropy = -0.6 * log(0.6) - 0.4 * log(0.4)
    assert flat(found) == approx([*bins, (0.4 + 0.1) / 5, brier, 0.24, loss, entropy])


@given(rows(2), st.integers(1, 12), st.sampled_from(["width", "count"]))
def test_each_bin_describes_the_rows_between_its_edges(columns, bins, by):
    truth, scores, weights = columns[0], [s / 8 for s in columns[1]], [w / 4 for w in columns[2]]
    found = calibration(Sweep.from_scores(truth, scores, weights=weights), bins=bins, by=by)
    assert len(found.bins) <= bins and sum(b.count for b in found.bins) == sum(weights)
    for one in found.bins:
        inside = [row for row in zip(truth, scores, weights) if one.low <= row[1] < one.high]
        assert one.count == sum(w for _, _, w in inside)
        assert one.observed == approx(sum(y * w for y, _, w in inside) / one.count)
        assert one.predicted == approx(sum(s * w for _, s, w in inside) / one.count)


def test_bins_by_count_are_equal_unless_ties_forbid_it():
    sample = scored(200)
    found = calibration(Sweep.from_scores(sample.y_true, sample.scores), by="count")
    assert [b.count for b in found.bins] == [20] * 10
    for scores, sizes in (([0.1] * 96 + [0.9] * 4, [96, 4]), ([0.1] * 4 + [0.9] * 96, [4, 96])):
        found = calibration(Sweep.from_scores([0, 1] * 50, scores), by="count")
        assert [b.count for b in found.bins] == sizes


def test_a_stated_prevalence_reweights_the_classes():
    truth, scores = [1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1]
    stated = Sweep.from_scores(truth, scores).at_prevalence(0.25)
    weighted = Sweep.from_scores(truth, scores, weights=[0.5, 0.5, 1.5, 1.5])
    assert flat(calibration(stated, bins=2)) == approx(flat(calibration(weighted, bins=2)))


def test_one_class_has_baselines_of_zero():
    found = calibration(Sweep.from_scores([0, 0], [0.2, 0.4]))
    assert (found.ece, found.brier_baseline, found.log_loss_baseline) == approx((0.3, 0, 0))
