"""Suspects, coverage and overrides, against arithmetic done row by row."""

from fractions import Fraction
from math import isnan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clfmetrics import (
    ClassEffect,
    ClassProbabilities,
    InfeasibleError,
    InputError,
    coverage,
    override_effect,
    suspected_mislabels,
)
from clfmetrics._diagnosis.suspects import Review

EIGHTHS = [(a / 8, b / 8, (8 - a - b) / 8) for a in range(9) for b in range(9 - a)]


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from(EIGHTHS)), min_size=1, max_size=12))
def test_suspects_follow_confident_learning(rows):
    truth, table = zip(*rows)
    bars = {j: sum(Fraction(p[j]) for t, p in rows if t == j) / truth.count(j) for j in set(truth)}
    expected = []
    for i, (true, p) in enumerate(rows):
        confident = max(
            (j for j in bars if p[j] >= bars[j]), key=lambda j: (p[j], j == true), default=true
        )
        top = max(range(3), key=lambda j: (p[j], j == true))
        margin = p[true] - max(p[j] for j in range(3) if j != true)
        expected.append((margin, i, true, top, confident != true))
    suspects = suspected_mislabels(truth, probabilities=table, labels=range(3))
    assert [(s.margin, s.id, s.label, s.preferred, s.confident) for s in suspects] == sorted(
        expected
    )
    value = ClassProbabilities.from_probabilities(truth, table, labels=range(3))
    review = Review.of_probabilities(value)
    assert review.ranked(most=2) == suspects[:2]
    assert review.confident == sum(row[-1] for row in expected)


def test_rows_of_weight_zero_are_not_suspects():
    columns = {0: [0.9, 0.1, 0.1], 1: [0.1, 0.9, 0.9]}
    value = ClassProbabilities.from_probabilities([0, 0, 1], columns, weights=[1, 0, 2])
    review = Review.of_probabilities(value)
    assert ([s.row for s in review.ranked()], review.confident) == ([0, 2], 0)


def test_suspects_from_a_top_confidence():
    suspects = suspected_mislabels(
        list("aabbb"), y_pred=list("aaaab"), confidence=[0.9, 0.7, 0.6, 0.8, 0.5], ids=list("vwxyz")
    )
    assert [(s.id, s.row, s.preferred, s.margin, s.confident) for s in suspects[:3]] == [
        ("y", 3, "a", -0.8, True),  # It reaches the mean of 0.9 and 0.7.
        ("x", 2, "a", -0.6, False),
        ("z", 4, "b", 0.5, False),
    ]


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 6), st.integers(1, 3)), min_size=1),
    st.sampled_from([0.5, 0.75, 0.9, 1]),
)
def test_coverage_is_the_widest_that_is_accurate_enough(rows, required):
    right, confidence, weights = zip(*rows)
    triage = coverage([True] * len(rows), right, confidence, weights=weights)
    points = [
        (sum(w for _, c, w in rows if c >= t), sum(w for ok, c, w in rows if ok and c >= t))
        for t in sorted(set(confidence), reverse=True)
    ]
    assert triage.curve.x == [acted / sum(weights) for acted, _ in points]
    assert triage.curve.y == [hits / acted for acted, hits in points]
    enough = [acted for acted, hits in points if hits / acted >= required]
    if not enough:
        with pytest.raises(InfeasibleError, match="No confidence threshold reaches"):
            triage.at_accuracy(required)
        return
    choice = triage.at_accuracy(required)
    assert choice.automated == max(enough) == sum(w for _, c, w in rows if c >= choice.threshold)
    assert choice.deferred == sum(weights) - max(enough)


def test_a_guarantee_costs_coverage_and_needs_rows():
    right = [i >= 500 or i % 2 == 0 for i in range(1000)]
    triage = coverage([True] * 1000, right, range(1000))
    sure = triage.at_accuracy(0.9, guarantee=0.95)
    assert 0.5 <= sure.coverage < triage.at_accuracy(0.9).coverage
    with pytest.raises(InfeasibleError) as error:
        coverage([1, 1], [1, 1], [0.8, 0.9]).at_accuracy(0.9, guarantee=0.95)
    assert str(error.value) == (
        "Some threshold reaches an accuracy of 0.9 on these rows, but they are too few to "
        "guarantee it. Label more rows, or require less."
    )
    assert error.value.closest is None


@pytest.mark.parametrize(("guesses", "best"), [([0, 0, 0], "0.000"), ([0, 1, 1], "0.667")])
@pytest.mark.parametrize("guarantee", [None, 0.95])
def test_an_accuracy_out_of_reach_names_the_best(guesses, best, guarantee):
    with pytest.raises(InfeasibleError, match=f"of 0.9; the best is {best}. Require") as error:
        coverage([1, 1, 1], guesses, [3, 2, 1]).at_accuracy(0.9, guarantee=guarantee)
    assert error.value.closest is None


def test_results_cannot_be_changed_through_their_parts():
    triage = coverage([1, 1], [1, 0], [0.9, 0.8])
    triage.curve.y.clear()
    assert triage.curve.y == [1, 0.5]
    assert repr(triage) == "<Coverage: 2 rows, accuracy 0.500>"
    with pytest.raises(TypeError, match="read-only"):
        override_effect([1], [1], [0]).per_class.clear()


def test_overrides_fix_break_and_move():
    rows = list("aabca"), list("babac"), list("aaaba")
    effect = override_effect(*rows, weights=[5, 10, 1, 2, 0])
    assert (effect.fixed, effect.broken, effect.changed) == (5, 1, 8)
    assert (effect.before.accuracy, effect.after.accuracy) == (11 / 18, 15 / 18)
    assert effect.p_value == pytest.approx(2 * (1 + 6) / 2**6)
    assert effect.per_class == {
        "a": ClassEffect(5, 0),
        "b": ClassEffect(0, 1),
        "c": ClassEffect(0, 0),
    }
    weighted = override_effect(*rows, weights=[0.5] * 5)
    assert isnan(weighted.p_value)
    assert str(effect).endswith("(p = 0.219).") and str(weighted).endswith("(not tested).")
    assert override_effect([1], [1], [1]).p_value == 1


def test_many_overridden_classes_print_briefly():
    lines = str(override_effect(range(77), [-1] * 77, range(77))).splitlines()
    assert len(lines) == 24
    assert lines[11] == "(57 more)"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: suspected_mislabels([1], y_pred=[1]),
            "Pass either probabilities, with any labels, or both y_pred and confidence.",
        ),
        (
            lambda: suspected_mislabels([1], y_pred=[1], confidence=[0.5], ids=[1, 2]),
            "y_true has 1 rows but ids has 2, so position 1 has no partner. "
            "Pass one value per row in each.",
        ),
        (
            lambda: coverage([], [], []),
            "There are no rows, or none with a weight above 0. Pass at least one.",
        ),
        (
            lambda: coverage([1], [1], [0.5]).at_accuracy(95),
            "required is 95, but it must lie between 0 and 1. For 95%, pass 0.95.",
        ),
        (
            lambda: override_effect([1], [1], [None]),
            "after[0] is missing (None). Fill it in, or drop that row.",
        ),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError) as error:
        call()
    assert str(error.value) == message
