"""Answers worked by hand. checks/test_compat.py compares with scikit-learn itself."""

from math import inf, isnan, log, nan

import pytest

from clfmetrics import InputError, MetricsWarning, compat

TRUE, PREDICTED = list("aaabbc"), list("aabbcc")
TAGS, GUESSED = [[1, 0, 1], [0, 1, 0]], [[1, 1, 0], [0, 1, 0]]
Y, SCORES = [1, 0, 1, 0], [0.8, 0.6, 0.4, 0.2]
ROWS = [[0.5, 0.25, 0.25], [0.5, 0.375, 0.125], [0.125, 0.625, 0.25]]


@pytest.mark.parametrize(
    ("name", "columns", "options", "expected"),
    [
        ("accuracy_score", (TRUE, PREDICTED), {}, 4 / 6),
        ("accuracy_score", (TAGS, GUESSED), {"sample_weight": [1, 3]}, 3 / 4),
        ("zero_one_loss", (TRUE, PREDICTED), {"normalize": False}, 2),
        ("hamming_loss", (TAGS, GUESSED), {}, 2 / 6),
        ("hamming_loss", (TRUE, PREDICTED), {}, 2 / 6),
        ("balanced_accuracy_score", (TRUE, PREDICTED), {}, (2 / 3 + 1 / 2 + 1) / 3),
        ("balanced_accuracy_score", (Y, [1, 1, 1, 0]), {"adjusted": True}, 0.5),
        ("matthews_corrcoef", (TRUE, PREDICTED), {}, (24 - 12) / (22 * 24) ** 0.5),
        ("matthews_corrcoef", (Y, [1] * 4), {}, 0),
        ("cohen_kappa_score", (TRUE, PREDICTED), {}, (24 - 12) / (36 - 12)),
        ("cohen_kappa_score", (TRUE, PREDICTED), {"weights": "linear"}, 1 - (2 / 6) / (32 / 36)),
        ("class_likelihood_ratios", ([*Y, 0], [1, 1, 0, 0, 0]), {}, (3 / 2, 3 / 4)),
        ("precision_score", (TRUE, PREDICTED), {"average": None}, [1, 1 / 2, 1 / 2]),
        ("recall_score", (TRUE, PREDICTED), {"average": "micro", "labels": ["a", "b"]}, 3 / 5),
        ("f1_score", (TAGS, GUESSED), {"average": "samples"}, (1 / 2 + 1) / 2),
        ("fbeta_score", (Y, [1, 1, 1, 0]), {"beta": 2, "pos_label": 0}, 5 / 9),
        ("jaccard_score", (TRUE, PREDICTED), {"average": "weighted"}, (2 + 2 / 3 + 1 / 2) / 6),
        ("precision_score", (TAGS, GUESSED), {"average": "macro", "zero_division": nan}, 3 / 4),
        ("precision_recall_fscore_support", (Y, Y), {"average": "binary"}, (1, 1, 1, None)),
        ("auc", ([1, 0.5, 0], [1, 1, 0]), {}, 3 / 4),
        ("roc_auc_score", (Y, SCORES), {}, 3 / 4),
        ("roc_auc_score", (Y, SCORES), {"max_fpr": 0.5}, 2 / 3),
        ("roc_auc_score", ([0, 1, 2], ROWS), {"multi_class": "ovr"}, (3 / 4 + 1 / 2 + 3 / 4) / 3),
        ("roc_auc_score", ([0, 1, 2], ROWS), {"multi_class": "ovo"}, (3 / 4 + 3 / 4 + 1 / 2) / 3),
        ("average_precision_score", (Y, SCORES), {}, (1 + 2 / 3) / 2),
        ("average_precision_score", (TAGS, ROWS[:2]), {"average": None}, [1 / 2, 1, 1]),
        ("log_loss", ([0, 1, 2], ROWS), {"normalize": False}, -log(0.5 * 0.375 * 0.25)),
        ("log_loss", ([0, 1],), {"y_pred": [1, 0]}, 52 * log(2)),
        ("brier_score_loss", (Y, SCORES), {}, (0.04 + 0.36 + 0.36 + 0.04) / 4),
        ("top_k_accuracy_score", ([1, 2, 0], ROWS), {}, 0),
        ("top_k_accuracy_score", ([2, 1, 0], ROWS), {}, 2 / 3),
    ],
)
def test_numbers(name, columns, options, expected):
    result = getattr(compat, name)(*map(iter, columns), **options)
    assert result == pytest.approx(expected, abs=1e-14)


def test_matrices():
    assert compat.confusion_matrix(TRUE, PREDICTED, labels=["b", "a"]) == [[1, 0], [1, 2]]
    weightless = compat.confusion_matrix([0, 1], [0, 1], sample_weight=[2, 0], normalize="true")
    assert weightless == [[1, 0], [0, 0]]
    assert compat.multilabel_confusion_matrix(TAGS, GUESSED, labels=[1]) == [[[0, 1], [0, 1]]]


def test_curves():
    assert compat.roc_curve([1, 1, 1, 0], SCORES) == (
        [0, 0, 0, 1],
        [0, 1 / 3, 1, 1],
        [inf, 0.8, 0.4, 0.2],
    )
    assert compat.precision_recall_curve(Y, SCORES) == (
        [1 / 2, 2 / 3, 1 / 2, 1, 1],
        [1, 1, 1 / 2, 1 / 2, 0],
        SCORES[::-1],
    )
    assert compat.det_curve(Y, SCORES) == ([0.5, 0.5, 0], [0, 0.5, 0.5], [0.4, 0.6, 0.8])


def test_report():
    assert compat.classification_report(Y, [1, 1, 1, 0], target_names=["ham", "spam\x1b"]) == (
        "              precision    recall  f1-score   support\n\n"
        "         ham       1.00      0.50      0.67         2\n"
        "    spam\\x1b       0.67      1.00      0.80         2\n\n"
        "    accuracy                           0.75         4\n"
        "   macro avg       0.83      0.75      0.73         4\n"
        "weighted avg       0.83      0.75      0.73         4\n"
    )
    report = compat.classification_report(TRUE, PREDICTED, output_dict=True)
    assert report["a"] == {"precision": 1, "recall": 2 / 3, "f1-score": 4 / 5, "support": 3}
    assert report["accuracy"] == 4 / 6


def test_zero_division_warns_at_the_callers_line():
    with pytest.warns(MetricsWarning) as caught:
        assert compat.precision_score(Y, [0] * 4) == 0
    assert [(w.filename, str(w.message), w.message.labels) for w in caught] == [
        (
            __file__,
            "precision is undefined for 1, where nothing is flagged. It counts as 0. "
            "Set that with zero_division.",
            (1,),
        )
    ]


def test_one_class_warns():
    with pytest.warns(MetricsWarning, match="only one class occurs"):
        assert isnan(compat.roc_auc_score([1, 1], [0.2, 0.4]))
    with pytest.warns(MetricsWarning, match="fpr is nan at every threshold"):
        assert isnan(compat.auc(*compat.roc_curve([1, 1], [0.2, 0.4])[:2]))
    with pytest.warns(MetricsWarning, match="kappa divides by zero"):
        assert compat.cohen_kappa_score([1], [1], replace_undefined_by=0.5) == 0.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: compat.accuracy_score([], []), "y_true is empty. Pass at least one row."),
        (
            lambda: compat.accuracy_score([1], [1], sample_weight=[0]),
            "sample_weight is 0 for every row. Give some row a weight.",
        ),
        (
            lambda: compat.accuracy_score([1], [1], sample_weight=[-1]),
            "sample_weight[0] is -1, but it cannot be negative. Use 0 to leave a row out.",
        ),
        (
            lambda: compat.f1_score(TRUE, PREDICTED),
            "average is 'binary', but the input has more than two classes or is multi-label. "
            "Use 'macro', 'micro', 'weighted' or None.",
        ),
        (
            lambda: compat.f1_score(["a", "b"], ["a", "b"]),
            "pos_label is 1, but the labels are 'a', 'b'. Name one.",
        ),
        (
            lambda: compat.f1_score(Y, Y, labels=["1"], average=None),
            "labels is '1', but the classes are 0, 1. Name those.",
        ),
        (
            lambda: compat.confusion_matrix(TAGS, GUESSED),
            "y_true is a table, but this metric takes one label per row.",
        ),
        (
            lambda: compat.roc_auc_score([0, 1, 2], ROWS),
            "With many classes, multi_class is 'raise'. Use one of 'ovr', 'ovo'.",
        ),
        (
            lambda: compat.log_loss([0, 1, 1], ROWS),
            "There are 2 classes, but y_proba has rows of length 3. "
            "Pass a column for each class, and list in labels any that y_true lacks.",
        ),
        (
            lambda: compat.log_loss([0, 1], [0.5, 1.5]),
            "y_proba[1] is 1.5, but a probability lies from 0 to 1. "
            "Convert margins, logits or percentages first.",
        ),
        (
            lambda: compat.roc_auc_score([0.1, 0.8], [0, 1]),
            "y_true holds 0.1, which looks like a score rather than a label. "
            "The true labels go first.",
        ),
        (
            lambda: compat.roc_curve(["a", "b"], [0.1, 0.2]),
            "Which class is positive? The labels are 'a', 'b'. Name it with pos_label.",
        ),
    ],
)
def test_errors(call, message):
    with pytest.raises(InputError) as caught:
        call()
    assert str(caught.value) == message


def test_a_dictionary_of_target_names_gives_its_keys():
    report = compat.classification_report(Y, Y, target_names={"no": 0, "yes": 1}, output_dict=True)
    assert list(report)[:2] == ["no", "yes"]


def test_curves_drop_only_the_points_that_add_nothing():
    y, scores = [1, 1, 1, 0, 0, 0, 1], [7, 6, 5, 4, 3, 2, 1]
    thin = {"drop_intermediate": True}
    assert compat.roc_curve(y, scores, **thin)[2] == [inf, 7, 5, 2, 1]
    assert compat.precision_recall_curve(y, scores, **thin)[2] == [1, 2, 5, 6, 7]
    assert compat.det_curve(y, scores, **thin) == ([1, 1, 0], [0, 0.25, 0.25], [1, 2, 5])
    assert compat.roc_curve([0, 1], [3, 3], **thin) == ([0, 1], [0, 1], [inf, 3])
    assert compat.precision_recall_curve([0, 1], [3, 3], **thin) == ([0.5, 1], [1, 0], [3])
