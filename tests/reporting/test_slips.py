"""Inputs on which a report could mislead."""

import warnings

import pytest

from clfmetrics import InputError, compare_labels, evaluate

from ..oracle import close
from .test_evaluate import PRED, TRUE, S, Y, only
from .test_formats import figures

BITS, SIGNS, PETS = [0, 1] * 10, [-1, 1] * 10, ["cat", "Cat", "dog", "dog"] * 5
SETS = [{pet} for pet in PETS]


def test_one_class_probability_is_not_taken_for_confidence():
    with pytest.raises(InputError) as caught:
        evaluate(Y, y_pred=[1, 1, 1, 0, 0, 0], confidence=S)
    assert str(caught.value) == (
        "confidence is lowest wherever 0 is predicted, so it looks like the other class's "
        "probability. If it is, pass it as scores."
    )


def test_two_classes_with_confidence_get_coverage_and_suspects():
    model = only(evaluate(Y, y_pred=[1, 1, 1, 0, 0, 0], confidence=[0.9, 0.7, 0.6, 0.55, 0.8, 0.9]))
    assert [(level["automated"], level["accuracy"]) for level in model["coverage"]] == [(4, 1)] * 3
    assert [(row["row"], row["margin"]) for row in model["suspects"]["top"]] == [
        (2, -0.6),
        (3, -0.55),
    ]


@pytest.mark.parametrize("kind", ["scores", "confidence"])
def test_a_report_does_not_change_with_the_callers_lists(kind, tmp_path):
    y_true, given = list(Y), {"ids": list("uvwxyz"), "weights": [0.5, 1.5, 0.5, 0.0, 1.0, 1.0]}
    if kind == "scores":
        given.update(scores=list(S))
    else:
        given.update(y_pred=[1, 1, 1, 0, 0, 0], confidence=[0.9, 0.7, 0.6, 0.55, 0.8, 0.9])
    report = evaluate(y_true, **given)
    for column in (y_true, *given.values()):
        column.reverse()
    report.save_suspects(tmp_path / "s.csv")
    # Row 3 is disputed too, but has no weight.
    head, row = (tmp_path / "s.csv").read_text().splitlines()
    assert head == "id,row,label,preferred,margin,confident" and row.startswith("w,2,0,1,-0.")


def test_intervals_by_class_are_rounded_outwards():
    labels = list("abc") * 2000  # Wilson's low end is 2000 / (2000 + 1.96**2) = 0.998.
    assert "1.000 .99-1.0" in str(evaluate(labels, y_pred=labels))
    assert "0.750 .30-.96" in str(evaluate(TRUE, y_pred=PRED))  # 0.301 to 0.954


def test_one_class_against_the_rest_is_kept_apart_from_all_the_classes():
    report = evaluate(list("abcabc"), y_pred=list("acbacb"), positive="a")
    model = only(report)
    assert model["metrics"]["accuracy"] == 1 and "micro_f1" not in model["metrics"]
    assert model["all_classes"]["accuracy"] == report.value("micro_f1") == 2 / 6
    assert "As predicted, 'a' against the rest" in str(report)
    assert "With every class kept apart, accuracy is 0.333." in str(report)
    assert ("all_classes_accuracy", "", "0", str(2 / 6)) in figures(report)


@pytest.mark.parametrize("positive", [None, "b"])
def test_labels_are_compared_with_whole_weights_as_repeated_rows(positive):
    weights, other = [1, 7, 0, 2, 1, 3, 9, 1, 4], list("bcabbabcc")
    report = evaluate(TRUE, y_pred={"a": PRED, "b": other}, weights=weights, positive=positive)
    repeated = [[x for x, n in zip(c, weights) for _ in range(n)] for c in (TRUE, PRED, other)]
    expected = compare_labels(*repeated, positive=positive)
    (found,) = report.to_dict()["comparisons"]
    for key in ("a", "b", "low", "high", "p_value"):
        assert found[key] == close(getattr(expected, key))
    halves = evaluate(TRUE, y_pred={"a": PRED, "b": other}, weights=[0.5] * 9)
    assert halves.to_dict()["comparisons"] == []


def test_n_leaves_out_rows_of_weight_zero():
    report = evaluate(Y, scores=S, weights=[2, 0, 1, 1, 0, 1], groups=list("xxxyyy"))
    assert [report.to_dict()["n"], *(group["n"] for group in only(report)["groups"])] == [4, 2, 2]
    assert str(report).startswith("Classifier report: 4 weighted rows")


def test_labels_must_list_the_classes_of_scored_rows():
    with pytest.raises(InputError, match=r"^The rows hold the label 1, which is not in labels\."):
        evaluate(Y, scores=S, labels=["x", "y"])
    assert evaluate(Y, scores=S, labels=[1, 0]).value("roc_auc") == 8 / 9


def test_what_needs_no_threshold_can_be_read_from_margins():
    assert evaluate([1, 0, 0, 0], scores=[4, 3, 2, 1]).value("prevalence") == 1 / 4


@pytest.mark.parametrize(
    ("y_true", "options", "start"),
    [
        (BITS, {"y_pred": SIGNS}, "y_pred holds -1, but"),
        (BITS, {"y_pred": {"a": SIGNS, "b": SIGNS[::-1]}}, "y_pred holds -1, but"),
        (BITS, {"y_pred": BITS, "before": SIGNS}, "y_pred holds -1, but"),
        (PETS, {"y_pred": PETS, "confidence": [0.9] * 20, "before": PETS}, "The labels 'cat', "),
        (PETS, {"y_pred": {"a": PETS, "b": PETS}, "labels": PETS[:3]}, "The labels 'cat', "),
        (PETS, {"scores": [0.2, 0.9] * 10, "positive": "dog"}, "The labels 'cat', "),
        (PETS, {"probabilities": [[0.5, 0.5, 0]] * 20, "labels": PETS[:3]}, "The labels 'cat', "),
        (SETS, {"y_pred": {"a": SETS, "b": SETS}, "multilabel": True}, "The labels 'Cat', "),
        (BITS, {"scores": {"a": BITS, "b": BITS[::-1]}}, "The scores take only two values"),
    ],
)
def test_a_slip_draws_one_warning_at_the_callers_line(y_true, options, start, tmp_path):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        report = evaluate(y_true, **options, groups=["x"] * 10 + ["y"] * 10)
        report.render("html")
        if "confidence" in options:
            report.save_suspects(tmp_path / "s.csv")
    assert [(str(w.message)[: len(start)], w.filename) for w in caught] == [(start, __file__)]
