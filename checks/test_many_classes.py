"""The values for many classes against scikit-learn, on real predictions."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics

from clfmetrics import ClassProbabilities, ConfusionMatrix, InputError, MultiLabelConfusion, compat

DIGITS = list("0123456789")
SCORERS = {
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "f1": metrics.f1_score,
    "jaccard": metrics.jaccard_score,
}


def close(expected):
    return pytest.approx(expected, rel=0, abs=1e-12)


@pytest.fixture(params=["plain", "weighted"])
def weigh(request):
    rng = np.random.default_rng(0)
    return lambda rows: rng.uniform(0, 2, len(rows)) if request.param == "weighted" else None


@pytest.fixture(scope="module")
def digits(shared_csv):
    table = shared_csv("digits.csv")
    return table["label"], np.array([table[f"p_{digit}"] for digit in DIGITS], dtype=float).T


def assert_averages_agree(value, true, predicted, weights, averages):
    for name, scorer in SCORERS.items():
        each = scorer(true, predicted, average=None, sample_weight=weights)
        assert [confusion.value(name) for confusion in value.per_class.values()] == close(each)
        for how in averages:
            theirs = scorer(true, predicted, average=how, sample_weight=weights, zero_division=0)
            assert value.average(name, how, undefined=0) == close(theirs)


@pytest.mark.parametrize("file", ["digits.csv", "banking77.csv"])
def test_confusion_matrix(shared_csv, file, weigh):
    table = shared_csv(file)
    pair, weights = (table["label"], table["predicted"]), weigh(table["label"])
    matrix = ConfusionMatrix.from_labels(*pair, weights=weights)
    assert np.array(matrix.counts) == close(metrics.confusion_matrix(*pair, sample_weight=weights))
    assert matrix.accuracy == close(metrics.accuracy_score(*pair, sample_weight=weights))
    assert matrix.mcc == close(metrics.matthews_corrcoef(*pair, sample_weight=weights))
    assert matrix.kappa == close(metrics.cohen_kappa_score(*pair, sample_weight=weights))
    balanced = metrics.balanced_accuracy_score(*pair, sample_weight=weights)
    assert matrix.balanced_accuracy == close(balanced)
    assert_averages_agree(matrix, *pair, weights, ["macro", "micro", "weighted"])
    assert compat.classification_report(*pair) == metrics.classification_report(*pair)


def test_class_probabilities(digits, weigh):
    true, rows = digits
    weights = weigh(true)
    value = ClassProbabilities.from_probabilities(true, rows, labels=DIGITS, weights=weights)
    weighted = {"sample_weight": weights}
    for how in ("macro", "micro", "weighted"):
        area = metrics.roc_auc_score(true, rows, multi_class="ovr", average=how, **weighted)
        assert value.average("roc_auc", how) == close(area)
        area = metrics.average_precision_score(true, rows, average=how, **weighted)
        assert value.average("average_precision", how) == close(area)
    for how in ("macro", "weighted") if weights is None else ():
        area = metrics.roc_auc_score(true, rows, multi_class="ovo", average=how)
        assert value.ovo_roc_auc(how) == close(area)
    for k in (1, 2, 5):
        share = metrics.top_k_accuracy_score(true, rows, k=k, **weighted)
        assert value.top_k_accuracy(k) == close(share)
    assert value.log_loss == close(metrics.log_loss(true, rows, **weighted))
    assert value.brier == close(metrics.brier_score_loss(true, rows, **weighted))
    picked = [DIGITS[i] for i in rows.argmax(axis=1)]
    assert value.matrix == ConfusionMatrix.from_labels(true, picked, weights=weights)


def test_data_frames_are_read_by_name_and_rounding_is_tolerated(digits):
    true, rows = digits
    build = ClassProbabilities.from_probabilities
    backwards = dict(zip(DIGITS[::-1], rows.T[::-1]))
    for frame in (backwards, pd.DataFrame(backwards), pl.DataFrame(backwards)):
        assert build(true, frame).log_loss == close(metrics.log_loss(true, rows))
    for coarse in (rows.astype(np.float32), rows.round(2)):
        brier = build(true, coarse, labels=np.array(DIGITS)).brier
        assert brier == pytest.approx(metrics.brier_score_loss(true, rows), abs=1e-3)
    with pytest.raises(InputError, match="different indexes"):
        build(pd.Series(true)[::-1], pd.DataFrame(backwards))


def test_multi_label(digits, weigh):
    """Each digit is tagged with its properties, and so is the model's guess."""
    tags = {"even": "02468", "large": "56789", "looped": "0689", "prime": "2357"}
    marks = np.array([[digit in members for members in tags.values()] for digit in DIGITS])
    true, predicted = marks[list(map(int, digits[0]))], digits[1] @ marks >= 0.5
    weights = weigh(true)
    value = MultiLabelConfusion.from_indicators(true, predicted, labels=list(tags), weights=weights)
    assert value.hamming_loss == close(metrics.hamming_loss(true, predicted, sample_weight=weights))
    assert value.exact_match == close(
        metrics.accuracy_score(true, predicted, sample_weight=weights)
    )
    averages = ["macro", "micro", "weighted", "samples"]
    assert_averages_agree(value, true, predicted, weights, averages)
    frames = (pd.DataFrame(table, columns=list(tags)) for table in (true, predicted))
    by_name = MultiLabelConfusion.from_indicators(*frames, labels=[*tags][::-1], weights=weights)
    assert by_name == value
