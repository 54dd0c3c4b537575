"""Thresholds, hulls and cost curves against pROC, ROCR and scikit-learn, on real data."""

import csv
import io
import json

import numpy as np
import pytest

from clfmetrics import BinaryConfusion, Rule, Sweep, choose_threshold, cost_curves, roc_hull
from clfmetrics._cli import main

FLOOR = {"maximize": "precision", "subject_to": "recall >= 0.9"}


@pytest.fixture(scope="module")
def cases(shared, shared_csv):
    reference, asah = json.loads((shared / "reference.json").read_text()), shared_csv("asah.csv")

    def with_sweeps(topic):
        assert len(reference[topic]) >= 3
        for case in reference[topic]:
            rows = case.get("input") or {"label": asah["outcome"], "score": asah[case["score"]]}
            yield case, Sweep.from_scores(map(int, rows["label"]), map(float, rows["score"]))

    return with_sweeps


def test_youden(cases):
    for case, sweep in cases("youden"):
        confusion = choose_threshold(sweep, maximize="youden").confusion
        assert ([confusion.tp], [confusion.fp]) == (case["tp"], case["fp"])
        assert confusion == sweep.at(case["threshold"][0])


def test_the_hull(cases):
    for case, sweep in cases("roc_convex_hull"):
        hull = roc_hull(sweep)
        ours, theirs = set(zip(hull.x, hull.y)), set(zip(case["x"], case["y"]))
        assert ours <= theirs
        for x, y in theirs - ours:  # ROCR may keep a point in the middle of an edge.
            assert y == pytest.approx(np.interp(x, hull.x, hull.y), abs=1e-12)


def test_cost_curves(cases):
    for case, sweep in cases("expected_cost_curve"):
        curve = cost_curves(sweep).curves["model"]
        knots = curve.x + case["x"]  # Two broken lines that agree at every knot are the same.
        ours, theirs = np.interp(knots, curve.x, curve.y), np.interp(knots, case["x"], case["y"])
        assert ours == pytest.approx(theirs, abs=1e-12)


@pytest.mark.parametrize(
    ("file", "model"),
    [
        ("sms_spam.csv", "score_nb"),
        ("sms_spam.csv", "score_lr"),
        ("breast_cancer.csv", None),
        ("rare_events.csv", None),
    ],
)
def test_the_best_f1_and_the_best_precision(shared, shared_csv, file, model):
    expected, rows = json.loads((shared / "data/expected.json").read_text())[file], shared_csv(file)
    expected = expected[model] if model else expected
    scores = map(float, rows[expected["score_column"]])
    sweep = Sweep.from_scores(
        rows[expected["label_column"]], scores, positive=expected["positive_label"]
    )
    for key, goal in (("best_f1", {"maximize": "f1"}), ("best_precision_at_recall_0.9", FLOOR)):
        choice, best = choose_threshold(sweep, **goal), expected[key]
        counts = BinaryConfusion(**{cell: best[cell] for cell in ("tp", "fp", "fn", "tn")})
        assert choice.confusion == counts == sweep.at(choice.threshold)
        assert choice.value == pytest.approx(best[goal["maximize"]], abs=1e-12)


@pytest.mark.parametrize(
    "prevalence", [None, "1e-6", "0.001", "0.01", "0.1", "0.3", "0.7", "0.999"]
)
def test_choose_save_apply_and_check_on_rare_events(shared, tmp_path, capsys, prevalence):
    """234 of 260 is exactly 90%, so any rounding at a stated prevalence would move the cut."""
    data, rule = str(shared / "data/rare_events.csv"), str(tmp_path / "rule.json")
    options = ["--maximize", "precision", "--subject-to", "recall >= 90%", "--save", rule]
    assert (
        main(["threshold", data, *options, *["--prevalence", prevalence] * bool(prevalence)]) == 0
    )
    assert Rule.load(rule).confusion.recall == 0.9
    capsys.readouterr()
    assert main(["apply", rule, data, "--score", "score"]) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    flags = BinaryConfusion.from_labels(*([int(r[c]) for r in rows] for c in ("label", "flagged")))
    assert flags == BinaryConfusion(tp=234, fp=1218, fn=26, tn=9705)
    assert main(["check", rule, data]) == 0
