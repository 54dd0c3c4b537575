"""The blocks of docs/recipes.md, against what scikit-learn makes of the same rows."""

import matplotlib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from clfmetrics import ConfusionMatrix, Sweep, compat, examples

from .documented import ROOT, run

SPAM = pd.read_csv(ROOT / "examples" / "spam.csv")
IS_SPAM = SPAM["label"] == "spam"
SWEEP = Sweep.from_scores(IS_SPAM, SPAM["score"])


def test_grid_search_finds_the_best_f2_and_keeps_its_threshold():
    X, y = make_classification(1500, weights=[0.9], random_state=0)
    y = np.array(["ham", "spam"])[y]
    X, X_new, y, y_new = X[:1000], X[1000:], y[:1000], y[1000:]
    heading = "Search for the model and the threshold together"
    names = run("recipes.md", heading, X=X, y=y, X_new=X_new)
    results = names["search"].cv_results_

    best, thresholds = np.zeros((3, 5)), np.zeros((3, 5))
    for i, candidate in enumerate(results["params"]):
        for fold, (train, test) in enumerate(StratifiedKFold(5).split(X, y)):
            model = LogisticRegression(**candidate).fit(X[train], y[train])
            truth, scores = y[test] == "spam", model.predict_proba(X[test])[:, 1]
            precision, recall, _ = metrics.precision_recall_curve(truth, scores)
            best[i, fold] = np.max(5 * precision * recall / (4 * precision + recall + 1e-300))
            thresholds[i, fold] = threshold = results[f"split{fold}_test_threshold"][i]
            reached = metrics.fbeta_score(truth, scores >= threshold, beta=2)
            assert reached == pytest.approx(best[i, fold], abs=1e-12)
    assert results["mean_test_f2"] == pytest.approx(best.mean(axis=1), abs=1e-12)
    assert names["threshold"] == np.median(thresholds[best.mean(axis=1).argmax()])
    tuned, at_half = (
        metrics.fbeta_score(y_new == "spam", flags, beta=2)
        for flags in (names["flags"], names["search"].predict(X_new) == "spam")
    )
    assert tuned > at_half


@pytest.mark.parametrize("library", [pd, pl])
def test_columns_as_input(library):
    frame = library.read_csv(ROOT / "examples" / "spam.csv")
    sweep = run("recipes.md", "Arrays and columns as input", frame=frame)["sweep"]
    assert sweep.roc_auc == pytest.approx(metrics.roc_auc_score(IS_SPAM, SPAM["score"]), abs=1e-12)


def test_results_as_data_frames():
    intents = pd.read_csv(ROOT / "examples" / "intents.csv")
    truth, predicted = intents["label"], intents["predicted"]
    matrix = ConfusionMatrix.from_labels(truth, predicted)
    names = run("recipes.md", "Results as a data frame", matrix=matrix, sweep=SWEEP)
    assert names["counts"].to_dict() == pd.crosstab(truth, predicted).to_dict()
    table = names["per_class"].set_index("label")[["precision", "recall", "f1", "support"]]
    assert list(table.index) == sorted(set(truth))
    expected = metrics.precision_recall_fscore_support(truth, predicted)
    np.testing.assert_allclose(table.T, expected, rtol=1e-12)
    precision, recall, thresholds = metrics.precision_recall_curve(IS_SPAM, SPAM["score"])
    expected = np.column_stack([thresholds, recall[:-1], precision[:-1]])[::-1]
    np.testing.assert_allclose(names["points"].to_numpy(), expected, rtol=1e-12)


def test_the_areas_under_the_matplotlib_curves(tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    names = run("recipes.md", "Curves in matplotlib", sweep=SWEEP)
    names["plt"].close(names["figure"])
    peers = {"left": metrics.roc_auc_score, "right": metrics.average_precision_score}
    for side, peer in peers.items():
        x, y = names[side].lines[0].get_path().vertices.T
        assert np.trapezoid(y, x) == pytest.approx(peer(IS_SPAM, SPAM["score"]), abs=1e-12)
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_arithmetic_on_the_results_of_compat():
    given = {"y_true": IS_SPAM, "y_pred": SPAM["score"] >= 0.5, "scores": SPAM["score"]}
    names = run("scikit-learn.md", "Lists in place of arrays", **given)
    table = metrics.confusion_matrix(IS_SPAM, given["y_pred"])
    assert [names[cell] for cell in ("tn", "fp", "fn", "tp")] == table.ravel().tolist()
    fpr, tpr, thresholds = metrics.roc_curve(IS_SPAM, SPAM["score"])
    assert names["best"] == thresholds[np.argmax(tpr - fpr)]


def test_make_scorer_takes_the_functions_of_compat():
    X, y = make_classification(100, random_state=0)
    model = LogisticRegression().fit(X, y)
    ours, theirs = (metrics.make_scorer(m.fbeta_score, beta=2) for m in (compat, metrics))
    assert ours(model, X, y) == pytest.approx(theirs(model, X, y), abs=1e-12)


@pytest.mark.parametrize("generate", [examples.scored, examples.intents])
def test_the_examples_take_numpy_integers(generate):
    assert generate(np.int64(20), seed=np.int64(3)) == generate(20, seed=3)
