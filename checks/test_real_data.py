"""The core against scikit-learn on real predictions, and every shared edge case."""

import json
import random

import pytest
from sklearn import metrics as peer

import clfmetrics
from tests.core.test_edge_cases import check

SCORED = [
    ("sms_spam.csv", "label", "score_nb", "spam"),
    ("sms_spam.csv", "label", "score_lr", "spam"),
    ("breast_cancer.csv", "diagnosis", "score", "malignant"),
    ("rare_events.csv", "label", "score", "1"),
    ("asah.csv", "outcome", "wfns", "1"),
]


def near(expected):
    return pytest.approx(expected, abs=1e-12, rel=0)


def test_every_shared_edge_case(shared):
    cases = json.loads((shared / "edge-cases.json").read_text())
    assert len(cases) > 40
    for case in cases:
        check(case)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("file", "truth", "score", "positive"), SCORED)
def test_scores(shared_csv, file, truth, score, positive, weighted):
    data, draw = shared_csv(file), random.Random(0)
    labels, scores = data[truth], list(map(float, data[score]))
    y_true, weights = [int(y == positive) for y in labels], None
    if weighted:
        weights = [draw.uniform(0.1, 3) for _ in labels]
    sweep = clfmetrics.Sweep.from_scores(labels, scores, positive=positive, weights=weights)

    def theirs(function, second, **options):
        return function(y_true, second, sample_weight=weights, **options)

    assert sweep.roc_auc == near(theirs(peer.roc_auc_score, scores))
    assert sweep.average_precision == near(theirs(peer.average_precision_score, scores))
    fpr, tpr, thresholds = theirs(peer.roc_curve, scores, drop_intermediate=False)
    roc, pr = sweep.roc_curve(), sweep.pr_curve()
    assert (roc.x, roc.y, roc.thresholds) == (near(list(fpr)), near(list(tpr)), list(thresholds))
    precision, recall, _ = theirs(peer.precision_recall_curve, scores)
    assert (pr.x, pr.y) == (near(list(recall[-2::-1])), near(list(precision[-2::-1])))

    cut = 0.5 if max(scores) <= 1 else 3
    y_pred = [int(score >= cut) for score in scores]
    for name, function in {
        "accuracy": peer.accuracy_score,
        "balanced_accuracy": peer.balanced_accuracy_score,
        "precision": peer.precision_score,
        "recall": peer.recall_score,
        "f1": peer.f1_score,
        "mcc": peer.matthews_corrcoef,
        "kappa": peer.cohen_kappa_score,
        "jaccard": peer.jaccard_score,
    }.items():
        assert sweep.at(cut).value(name) == near(theirs(function, y_pred)), name
        if one_call := getattr(clfmetrics, name, None):
            assert one_call(y_true, y_pred, weights=weights) == near(theirs(function, y_pred))
    if max(scores) <= 1:
        assert sweep.value("brier") == near(theirs(peer.brier_score_loss, scores))
        clipped = clfmetrics.log_loss(y_true, scores, weights=weights, clip=2**-52)
        assert clipped == near(theirs(peer.log_loss, scores))
