# ruff: noqa: E501
import json
import math
import pickle
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clfmetrics import Cost, InputError, MetricsWarning, Sweep, choose_threshold, evaluate, examples

from .. import oracle
from ..oracle import close

Y, S = [1, 1, 0, 1, 0, 0], [0.9, 0.7, 0.6, 0.4, 0.2, 0.1]
TRUE, PRED = list("aaaabbbcc"), list("aaabbbcca")
FORMATS = ("text", "markdown", "json", "csv", "html")


def only(report):
    (model,) = report.to_dict()["models"].values()
    return model


def cells(metrics):
    return [metrics[cell] for cell in ("tp", "fp", "fn", "tn")]


def test_the_spam_case_says_in_words_that_it_is_no_better_than_doing_nothing():
    rows = examples.spam()
    for model in ({"y_pred": rows.y_pred}, {"scores": rows.scores}):
        report = evaluate(rows.y_true, positive="spam", **model)
        assert "never flagging also scores 0.91" in " ".join(str(report).split())
        assert cells(only(report)["metrics"]) == [1, 1, 8, 90]
        assert only(report)["baseline"]["accuracy"] == 0.91


def test_scores_are_judged_at_one_half_and_the_tuned_threshold_stands_apart():
    model = only(evaluate(Y, scores=S))
    assert (model["threshold"], cells(model["metrics"])) == (0.5, [2, 1, 1, 2])
    assert (model["metrics"]["roc_auc"], model["baseline"]["average_precision"]) == (8 / 9, 0.5)
    assert (model["best_f1"]["threshold"], model["best_f1"]["value"]) == (0.3, 6 / 7)
    assert model["intervals"]["recall"]["method"] == "wilson"
    assert cells(only(evaluate(Y, scores=S, threshold=0.7))["metrics"]) == [2, 0, 1, 3]


def test_scores_that_are_not_probabilities_have_no_default_threshold():
    report = evaluate(Y, scores=[10 * s for s in S])
    assert list(only(report)["metrics"]) == ["roc_auc", "average_precision"]
    for options in ({}, {"label": 1}):
        with pytest.raises(InputError, match=r"^recall needs a threshold, and the scores are not"):
            report.value("TPR", **options)


def test_value():
    report = evaluate(Y, scores=S, threshold=0.3)
    assert (report.value("f2"), report.value("auc")) == (15 / 16, 8 / 9)
    assert report.value("recall", label=0) == 2 / 3
    assert report.value("macro_recall") == close((1 + 2 / 3) / 2)
    assert pickle.loads(pickle.dumps(report)).to_dict() == report.to_dict()


def test_labels_with_no_positive_class_get_the_per_class_report():
    model = only(evaluate(TRUE, y_pred=PRED))
    rows = [(row["label"], row["support"], row["f1"]) for row in model["per_class"]]
    assert rows == [("c", 2, 1 / 2), ("b", 3, 2 / 3), ("a", 4, 3 / 4)]
    assert model["metrics"]["macro_f1"] == close((1 / 2 + 2 / 3 + 3 / 4) / 3)
    assert (model["metrics"]["accuracy"], model["baseline"]["accuracy"]) == (6 / 9, 4 / 9)
    for sort in ("label", "support"):
        assert [
            r["label"] for r in only(evaluate(TRUE, y_pred=PRED, sort=sort))["per_class"]
        ] == list("abc")
    assert cells(only(evaluate(TRUE, y_pred=PRED, positive="b"))["metrics"]) == [2, 1, 1, 5]


def test_confidence_in_the_predicted_label_becomes_a_score():
    y_pred, sure = [1, 1, 1, 0, 0, 0], [0.9, 0.7, 0.6, 0.6, 0.8, 0.9]
    report = evaluate(Y, y_pred=y_pred, confidence=sure)
    assert (report.value("roc_auc"), only(report)["threshold"]) == (8 / 9, None)
    assert evaluate(Y, y_pred=y_pred, confidence=sure, threshold=0.4).value("recall") == 1


def test_probabilities_suspects_and_coverage(tmp_path):
    rows = [[0.8, 0.1, 0.1], [0.1, 0.7, 0.2], [0.9, 0.04, 0.06], [0.2, 0.2, 0.6]]
    report = evaluate(
        list("abcc"), probabilities=rows, labels=list("abc"), ids=["w", "x", "=y", "z"]
    )
    model = only(report)
    assert (model["metrics"]["accuracy"], model["metrics"]["top2_accuracy"]) == (0.75, 1)
    assert model["metrics"]["log_loss"] == close(-math.log(0.8 * 0.7 * 0.06 * 0.6) / 4)
    assert [(s["id"], s["preferred"]) for s in model["suspects"]["top"]] == [("=y", "a")]
    assert model["coverage"] == [] and report.value("roc_auc", label="b") == 1
    assert "macro_average_precision" in str(report)
    report.save_suspects(tmp_path / "s.csv")
    assert (tmp_path / "s.csv").read_text().splitlines()[1].startswith("'=y,2,c,a,-0.84")
    evaluate(Y, scores=S).save_suspects(tmp_path / "s.csv")
    assert {line[0] for line in (tmp_path / "s.csv").read_text().splitlines()[1:]} == {"2", "3"}


def test_groups_are_measured_at_the_same_threshold():
    model = only(evaluate(Y, scores=S, threshold=0.65, groups=list("xxxyyz")))
    found = {group["group"]: cells(group["metrics"]) for group in model["groups"]}
    assert found == {"x": [2, 0, 0, 1], "y": [0, 0, 1, 1], "z": [0, 0, 0, 1]}
    gap = model["gaps"][0]
    assert (gap["metric"], gap["difference"], gap["exceeds_chance"]) == ("recall", 1, False)


def test_costs_overrides_and_mix():
    cost = only(evaluate(Y, scores=S, cost=Cost(fp=1, fn=20)))["cost"]
    assert (cost["total"], cost["cheapest"]["value"]) == (21, 1)
    model = only(evaluate(TRUE, y_pred=PRED, before=list("bbaabbccc"), cost={("a", "b"): 10}))
    assert model["cost"]["total"] == 10 + 1 + 1
    assert (model["overrides"]["fixed"], model["overrides"]["broken"]) == (2, 2)
    shifted = evaluate(TRUE * 50, y_pred=PRED * 50, mix={"a": 0.05, "b": 0.05, "c": 0.9})
    assert "unrepresentative_sample" in [finding["code"] for finding in only(shifted)["findings"]]


def test_several_models_are_compared():
    report = evaluate(Y, scores={"new": S, "old": S[::-1]}, y_pred={"a": Y, "b": [0] * 6})
    found = [(c["models"], c["metric"], c["estimate"]) for c in report.to_dict()["comparisons"]]
    assert found == [(["new", "old"], "roc_auc", close(7 / 9)), (["a", "b"], "accuracy", 0.5)]
    assert report.value("roc_auc", model="old") == 1 / 9


def test_sets_of_labels():
    y_true, y_pred = [{"a"}, ["a", "b"], set(), {"b"}], [["a"], ["a"], [], ["b"]]
    model = only(evaluate(y_true, y_pred=y_pred, multilabel=True, groups=list("xxyy")))
    assert (model["metrics"]["exact_match"], model["metrics"]["hamming_loss"]) == (3 / 4, 1 / 8)
    assert [(g["metric"], g["difference"]) for g in model["gaps"]] == [("exact_match", 0.5)]


def test_fractional_weights_get_no_intervals_and_no_tests():
    report = evaluate(Y, scores={"a": S, "b": S[::-1]}, weights=[0.5] * 6)
    data = report.to_dict()
    assert (data["comparisons"], data["models"]["a"]["intervals"]) == ([], {})
    assert "no intervals or tests" in str(report)


def test_labels_passed_as_scores_draw_a_warning():
    with pytest.warns(MetricsWarning, match="look like predicted labels"):
        evaluate(Y, scores=Y)


def test_a_report_of_the_first_version_is_still_contained_in_todays():
    def contained(old, new):
        if isinstance(old, dict):
            return all(
                key in ("message", "advice", "text") or contained(old[key], new[key]) for key in old
            )
        if isinstance(old, list):
            return len(old) == len(new) and all(map(contained, old, new))
        return new == (pytest.approx(old) if isinstance(old, float) else old)

    sample = json.loads((Path(__file__).parents[1] / "samples" / "report_v1.json").read_text())
    assert contained(sample, evaluate(Y, scores=S, y_pred=[1, 1, 1, 0, 0, 0]).to_dict())


@pytest.mark.parametrize(
    ("y_true", "options", "message"),
    [
        (
            Y,
            {"probabilities": S},
            "probabilities has one column, not one per class. Pass it as scores.",
        ),
        (
            Y,
            {"scores": {"0": S, "1": S}},
            "scores has a column for each class, but takes one for each model. Pass the positive class's column alone, or pass them all as probabilities.",
        ),
        (
            Y,
            {"scores": S, "cost": {"fp": 1}},
            "cost is {'fp': 1}. Pass a Cost, such as Cost(fp=1, fn=20), or a dictionary from (true, predicted) pairs to numbers.",
        ),
        (Y, {"scores": S, "sort": []}, "sort is []. Use one of 'worst', 'label', 'support'."),
        (Y, {}, "There is no model to evaluate. Pass y_pred, scores or probabilities."),
        (
            [],
            {"scores": []},
            "There are no rows, or none with a weight above 0. Pass at least one.",
        ),
        (Y, {"y_pred": Y, "sort": "f1"}, "sort is 'f1'. Use one of 'worst', 'label', 'support'."),
        (
            Y,
            {"scores": S, "confidence": S},
            "confidence and before each go with exactly one column of y_pred.",
        ),
        (
            Y,
            {"y_pred": Y, "threshold": 0.5},
            "threshold needs scores for a positive class. Pass both, or leave it out.",
        ),
        (
            Y,
            {"scores": S, "multilabel": True},
            "multilabel compares sets of labels, so it cannot take scores.",
        ),
        (
            Y,
            {"scores": {"a": S}, "y_pred": {"a": Y}},
            "Two models have the same name. Give each its own.",
        ),
        (
            Y,
            {"scores": {"a": S, "b": [None] * 6}},
            "scores['b'][0] is missing (None). Fill it in, or drop that row.",
        ),
        (
            Y,
            {"scores": {0: S, 1: S}},
            "scores has numbered columns. Name each after its model, or, if there is one for each class, pass them as probabilities.",
        ),
        (
            TRUE,
            {"y_pred": PRED, "cost": Cost(fp=1, fn=1)},
            "A Cost needs a positive class. Name one, or give a cost for each pair.",
        ),
        (
            range(30),
            {"y_pred": ["a", "b"] * 15},
            "y_true has 30 different values in 30 rows, so it looks like an id column. Pass the column that holds the classes.",
        ),
        (
            [0, 1] * 15,
            {"y_pred": range(30)},
            "y_pred has 30 different values in 30 rows, so it looks like an id column. Pass the column that holds the classes.",
        ),
        (
            [0] * 1001,
            {"y_pred": [0] * 1001, "groups": range(1001)},
            "There are 1,001 groups, and the limit is 1,000. Merge some, or check that the column holds segments rather than ids.",
        ),
        (
            Y,
            {"y_pred": {"a": Y, "b": S}},
            "y_pred['b'][0] is 0.9, which looks like a score rather than a label.\nChoose a threshold first: y_pred = [s >= 0.5 for s in scores].",
        ),
    ],
)
def test_refusals(y_true, options, message):
    with pytest.raises(InputError) as caught:
        evaluate(y_true, **options)
    assert str(caught.value) == message


@settings(max_examples=60)
@given(
    oracle.scored_rows(max_size=6),
    st.sampled_from(["scores", "labels", "sure", "sets", "chances"]),
    st.booleans(),
)
def test_any_valid_rows_give_a_report_in_every_format(rows, kind, weighted):
    y_true, scores, weights = oracle.unzip([(1, 0.5, 1), *rows])
    y_pred = [int(score > 0) for score in scores]
    options = {
        "scores": {"scores": {"a": scores, "b": scores[::-1]}, "cost": Cost(fp=1, fn=3)},
        "labels": {"y_pred": [p * 2 for p in y_pred], "before": y_true},
        "sure": {"y_pred": y_pred, "confidence": [0.75] * len(y_pred)},
        "sets": {"y_pred": [{0, 1} if p else set() for p in y_pred], "multilabel": True},
        "chances": {
            "probabilities": [[0.5, p / 2, (1 - p) / 2] for p in y_pred],
            "labels": [0, 1, 2],
        },
    }[kind]
    y_true = [{y} for y in y_true] if kind == "sets" else y_true
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The scores take only two values")
        report = evaluate(y_true, **options, weights=weights if weighted else None, groups=y_pred)
    n = sum(weight > 0 for weight in weights) if weighted else len(y_true)
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["n"] == n
    assert all(report.render(format) for format in FORMATS)


@pytest.mark.parametrize("options", [{"scores": S}, {"y_pred": [1, 1, 1, 0, 0, 0]}])
def test_a_mix_always_gives_reweighted_figures(options):
    report = evaluate(Y, **options, mix={1: 0.4})  # Recall is 2/3, and FPR 1/3.
    assert "unrepresentative_sample" not in [f["code"] for f in only(report)["findings"]]
    assert only(report)["reweighted"]["precision"] == close(0.8 / (0.8 + 0.6))
    assert ["precision", "0.667", "0.571"] in map(str.split, str(report).splitlines())


def test_a_mix_reweights_every_kind_of_model():
    classes = only(evaluate(TRUE, y_pred=PRED, mix={"a": 2, "b": 1, "c": 1}))
    assert classes["reweighted"]["accuracy"] == close((2 * 3 / 4 + 2 / 3 + 1 / 2) / 4)
    sets = evaluate([{1}, {2}], y_pred=[{1}, {1, 2}], multilabel=True, mix={1: 0.2})
    assert only(sets)["reweighted"]["macro_precision"] == close((0.2 + 1) / 2)
    margins = evaluate([1, 0, 1], scores=[3, 2, 1], mix={1: 0.5})
    assert only(margins)["reweighted"]["average_precision"] == close((1 + 0.5) / 2)
    assert "0.667       0.500" in str(margins)
    assert "cannot be re-weighted" in str(evaluate([1, 1, 1], scores=S[:3], mix={1: 0.5}))


@pytest.mark.parametrize("labels", [None, ["a", "b"]])
def test_indicator_rows_are_not_taken_for_sets_of_the_labels_0_and_1(labels):
    y_true, y_pred = [[1, 0], [0, 1], [0, 1]], [[0, 1], [0, 1], [0, 1]]
    report = evaluate(y_true, y_pred=y_pred, multilabel=True, labels=labels, groups=["x", "y", "y"])
    assert report.value("exact_match") == 2 / 3
    assert report.value("precision", label="b" if labels else 1) == 2 / 3
    assert evaluate([[0], [0, 1]], y_pred=[[0], [1]], multilabel=True).value("exact_match") == 0.5


def test_a_choice_is_a_threshold_and_whatever_is_shown_can_be_read():
    choice = choose_threshold(Sweep.from_scores(Y, S), maximize="f1")
    report = evaluate(Y, scores=S, threshold=choice)
    assert (report.value("recall"), report.value("roc_auc", label=1)) == (1, 8 / 9)
    assert report.value("ece") == close((0.1 + 0.3 + 0.6 + 0.6 + 0.2 + 0.1) / 6)


def test_suspects_say_which_are_confident_and_coverage_needs_no_idle_threshold():
    sure = [0.8123456789] * 20 + [0.9, 0.4]
    text = str(evaluate(list("ab" * 11), y_pred=list("ab" * 10 + "ba"), confidence=sure))
    lines = [line.split() for line in text.splitlines()]
    assert ["row", "label", "preferred", "confident", "margin"] in lines
    assert ["20", "a", "b", "yes", "-0.900"] in lines and ["21", "b", "a", "no", "-0.400"] in lines
    assert ["90%", "any", "1.000", "0.909", "0"] in lines
