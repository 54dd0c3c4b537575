import math
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import clfmetrics
from clfmetrics import (
    BinaryConfusion,
    BinnedSweep,
    Cost,
    InfeasibleError,
    Sweep,
    choose_threshold,
    rank_models,
)

from .common import EIGHT, SCORES, TRUTH, refused

TABLE = BinaryConfusion(tp=6, fp=2, fn=4, tn=88)


def test_the_default_is_the_best_f1():
    choice = choose_threshold(EIGHT)
    assert (choice.threshold, choice.value) == (0.5, 6 / 8)
    assert choice.confusion == BinaryConfusion(tp=3, fp=1, fn=1, tn=3)
    assert (choice.guarantee, choice.savings) == (None, {})
    assert choice == choose_threshold(EIGHT, maximize="Dice", subject_to=[])
    assert choose_threshold(EIGHT, subject_to="fp < 1").value == 4 / 6


def test_printing():
    choice = choose_threshold(EIGHT, maximize="precision", subject_to=["recall > 0.75", "fp < 4"])
    assert repr(choice) == "<Choice: threshold 0.17, precision 0.571 on the tuning rows>"
    assert str(choice).splitlines() == [
        "Flag when score >= 0.17",
        "Goal: maximize precision, subject to recall > 0.75 and fp < 4",
        "On the tuning rows: precision 0.571, recall 1.000, fp 3 (tp 4, fp 3, fn 0, tn 1)",
    ]


def test_a_choice_is_read_only_and_travels():
    choice = choose_threshold(EIGHT, minimize=Cost(fp=1, fn=2), subject_to="f2 > 0.5")
    assert pickle.loads(pickle.dumps(choice)) == choice
    choice.savings.clear()
    assert choice.savings
    with pytest.raises(AttributeError):
        choice.threshold = 0


def test_ties_go_to_the_fewest_errors_and_then_the_highest():
    assert choose_threshold(EIGHT, maximize="precision").confusion.tp == 2
    assert choose_threshold(EIGHT, maximize="recall").confusion.fp == 3
    assert choose_threshold(EIGHT, maximize="accuracy").threshold == 0.77  # 2 errors, as at 0.5.


@pytest.mark.parametrize(
    ("scores", "threshold"),
    [([5, 5, 5], 5), ([-math.inf, 0.3, 0.4], 0.3), ([0.2, -math.inf, 0.4], -math.inf)],
)
def test_with_no_finite_gap_the_threshold_is_the_score(scores, threshold):
    sweep = Sweep.from_scores([0, 1, 1], scores)
    assert choose_threshold(sweep, maximize="recall").threshold == threshold


def test_integers_beyond_floats_stay_apart():
    choice = choose_threshold(Sweep.from_scores([0, 1], [2**60, 2**60 + 1]))
    assert (choice.threshold, choice.value) == (2**60 + 1, 1)


def test_a_binned_sweep_never_offers_the_bin_below_its_edges():
    binned = BinnedSweep.from_scores(TRUTH, SCORES, edges=[0.35, 0.75])
    for metric in ("recall", lambda confusion: confusion.recall):
        choice = choose_threshold(binned, maximize=metric)
        assert (choice.threshold, choice.value) == (0.35, 0.75)


def test_infeasible_names_what_fails_at_the_closest_point():
    with refused(
        "No threshold meets recall >= 0.7 and precision >= 0.8. The closest is threshold 0.5, "
        "where precision is 0.750. Relax a constraint, or improve the model.",
        InfeasibleError,
    ) as caught:
        choose_threshold(EIGHT, subject_to=["recall >= 0.7", "precision >= 0.8"])
    assert str(caught.value.closest).endswith("(tp 3, fp 1, fn 1, tn 3)\nNot met: precision >= 0.8")


def test_an_undefined_value_never_wins():
    message = "precision is undefined at every threshold that meets flagged <= 0, because nothing "
    with refused(message + "is flagged.", InfeasibleError) as caught:
        choose_threshold(EIGHT, maximize="precision", subject_to="alerts <= 0")
    assert caught.value.closest.threshold == math.inf
    with refused("<lambda> is undefined at every threshold.", InfeasibleError):
        choose_threshold(EIGHT, maximize=lambda confusion: 1 / 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"maximize": "fpr"},
            "To maximize fpr would pick the worst threshold. Ask to minimize it.",
        ),
        ({"minimize": "f1"}, "To minimize f1 would pick the worst threshold. Ask to maximize it."),
        (
            {"maximize": "f1", "minimize": "fp"},
            "Pass maximize or minimize, not both. Make the other a constraint.",
        ),
        (
            {"maximize": ""},
            "There is no metric named '' here. Try a name such as 'accuracy' or 'mcc'.",
        ),
        ({"guarantee": 0.9}, "A guarantee is about constraints. Add one, such as 'recall >= 0.9'."),
        (
            {"guarantee": 95},
            "guarantee is 95, but it must lie between 0 and 1. For 95%, pass 0.95.",
        ),
    ],
)
def test_bad_goals(options, message):
    with refused(message):
        choose_threshold(EIGHT, **options)


def test_bad_sweeps():
    with refused("sweep is [1], not a Sweep. Build one with Sweep.from_scores(y_true, scores)."):
        choose_threshold([1])
    with refused("The model 'a' has no rows. Build it from labelled scores."):
        rank_models({"a": Sweep.from_scores([], [])})
    for nameless in ({}, ["x"]):
        with refused(f"{nameless} names no sweeps. Pass a dict of model name to Sweep."):
            rank_models(nameless)


def test_choosing_imports_nothing_heavy():
    code = (
        "import sys; sys.path.insert(0, sys.argv[1]); before = set(sys.modules)\n"
        "from clfmetrics import Sweep, choose_threshold\n"
        "choose_threshold(Sweep.from_scores([0, 1], [0.1, 0.2]), subject_to='recall > 50%')\n"
        "print(*set(sys.modules) - before)"
    )
    home = str(Path(clfmetrics.__file__).parents[1])
    loaded = subprocess.check_output([sys.executable, "-S", "-c", code, home], text=True).split()
    assert "clfmetrics._decision.search" in loaded
    assert not {"re", "typing", "dataclasses", "json", "fractions", "random"} & set(loaded)
    assert not hasattr(clfmetrics._decision, "no_such_name")


def test_cost_prices_all_four_outcomes():
    cost = Cost(fp=1, fn=20, tp=-3, tn=2)
    assert cost(TABLE) == TABLE.value(cost) == 2 + 80 - 18 + 176
    assert type(cost(TABLE)) is int
    assert cost(BinaryConfusion(tp=0.5, fp=0.25, fn=1, tn=0)) == 0.25 + 20 - 1.5
    assert Cost(fp=0.5, fn=0.2)(BinaryConfusion(tp=0.5, fp=0.25, fn=5, tn=0)) == 1.125
    assert Cost(fp=9, fn=1)(TABLE.at_prevalence(0.5)) == pytest.approx(9 * 50 / 45 + 20)
    assert TABLE.explain(Cost(fp=1, fn=20)).startswith("cost = 1 * fp + 20 * fn\n")
    assert EIGHT.curve(Cost(fp=1, fn=2)).y == [8, 6, 4, 5, 3, 4, 5, 3, 4]


def test_prices_are_the_decimals_that_were_typed():
    assert Cost(fp=0.1, fn=1)(BinaryConfusion(tp=0, fp=3, fn=0, tn=0)) == 0.3 != 3 * 0.1


def test_a_cost_beyond_floats_is_infinite():
    assert Cost(fp=1e100, fn=1)(BinaryConfusion(tp=0, fp=1e299, fn=0, tn=0)) == math.inf


def test_cost_is_a_value():
    cost = Cost(fp=0, fn=2.5, tn=-1)
    assert repr(cost) == "Cost(fp=0, fn=2.5, tn=-1)"
    assert len({cost, pickle.loads(pickle.dumps(cost)), Cost(fp=0, fn=2.5), "cost"}) == 3
    assert cost != Cost(fp=0, fn=2.5) != "cost"


def test_bad_costs():
    with refused("The cost of fp is nan, but it must be a number."):
        Cost(fp=math.nan, fn=1)
    with refused(
        "The cost of fn is inf, but it must lie within ±1e+100. "
        "To forbid an outcome, use a constraint such as 'fn <= 0'."
    ):
        Cost(fp=1, fn=math.inf)
    with refused(
        "cost lies from 0 to inf, so -1 cannot be its bound. Choose a bound in that range."
    ):
        choose_threshold(EIGHT, subject_to=(Cost(fp=1, fn=1), "<", -1))


def test_savings():
    cost = Cost(fp=1, fn=10)  # 3 at the best cut; 11 at 0.5, 4 for all and 40 for none.
    assert choose_threshold(EIGHT, minimize=cost).savings == {"0.5": 8, "all": 1, "none": 37}
    margins = Sweep.from_scores(TRUTH, [score * 10 for score in SCORES])
    assert choose_threshold(margins, minimize=cost).savings == {"all": 1, "none": 37}
    for edge, keys in ((0.5, ["0.5", "all", "none"]), (0.1, ["all", "none"])):
        binned = BinnedSweep.from_scores(TRUTH, SCORES, edges=[edge])
        assert list(choose_threshold(binned, minimize=cost).savings) == keys
    assert str(choose_threshold(EIGHT, minimize=cost, subject_to="fp <= 1")).splitlines()[1:] == [
        "Goal: minimize Cost(fp=1, fn=10), subject to fp <= 1",
        "On the tuning rows: cost 11, fp 1 (tp 3, fp 1, fn 1, tn 3)",
        "It costs 7 more than flagging all.",
        "It costs 29 less than flagging none.",
    ]


MODELS = {
    "backward": Sweep.from_scores(TRUTH, SCORES[::-1]),
    "constant": Sweep.from_scores(TRUTH, [0.5] * 8),
    "fair": EIGHT,
    "perfect": Sweep.from_scores(TRUTH, [0.25 + y / 2 for y in TRUTH]),
    "again": EIGHT,
}


def test_models_are_ranked_and_the_infeasible_come_last_nearest_first():
    ranking = rank_models(MODELS, maximize="recall", subject_to="precision >= 0.7")
    assert str(ranking).splitlines() == [
        "model     threshold  recall  precision",
        "perfect         0.6   1.000      1.000",
        "fair            0.5   0.750      0.750",
        "again           0.5   0.750      0.750",
        "backward        0.1   1.000      0.500  not met",
        "constant        0.5   1.000      0.500  not met",
        "Measured on the tuning rows.",
    ]
    assert [model.feasible for model in ranking] == [True] * 3 + [False] * 2
    assert (len(ranking), ranking.best, ranking.best.problem) == (5, ranking[0], None)
    assert rank_models(MODELS, minimize=Cost(fp=1, fn=1)).best.name == "perfect"


def test_there_is_no_best_when_no_model_will_do():
    models = {name: MODELS[name] for name in ("backward", "fair")}
    ranking = rank_models(models, maximize="recall", subject_to=["tp >= 3", "precision >= 0.8"])
    with refused(
        f"No model will do. The nearest is fair: {ranking[0].problem}", InfeasibleError
    ) as e:
        _ = ranking.best
    assert e.value.closest.confusion.precision == 0.75


def test_a_model_whose_metric_is_undefined_ranks_last():
    ranking = rank_models({k: MODELS[k] for k in ("constant", "backward")}, maximize="mcc")
    assert [model.name for model in ranking] == ["backward", "constant"]
    assert str(ranking).splitlines()[2].endswith("undefined  not met")


def test_a_near_miss_is_never_rounded_onto_its_bound():
    sweep = Sweep.from_scores([1, 0, 1], [0.9, 0.5, 0.1], weights=[732, 5, 15])  # 0.97992
    demands = "recall >= 0.98 and fp <= 0"
    with pytest.raises(InfeasibleError, match=r"where recall is 0\.9799\. ") as caught:
        choose_threshold(sweep, subject_to=demands)
    closest = caught.value.closest
    check = closest.rule.check([1, 0, 1], [0.9, 0.5, 0.1], weights=[732, 5, 15])
    for result in (closest, check, rank_models({"m": sweep}, subject_to=demands)):
        assert "0.9799" in str(result)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("no more than 1,000 alerts", "flagged <= 1000"),
        ("no less than 50% recall and fpr <= 0.5", "recall >= 0.5 and fpr <= 0.5"),
    ],
)
def test_a_managers_spellings(written, read):
    assert f"subject to {read}\n" in str(choose_threshold(EIGHT, subject_to=written))


def test_a_risk_is_not_taken_for_a_confidence():
    with refused(
        "guarantee is 0.05, but it is the confidence, not the risk, and must be 0.5 or more. "
        "Did you mean 0.95?"
    ):
        choose_threshold(EIGHT, subject_to="recall >= 0.9", guarantee=0.05)


def test_totals_over_different_rows_are_not_ranked():
    with refused(
        "cost grows with the number of rows, and the models have from 8 to 16. "
        "Score them all on the same rows."
    ):
        rank_models({"once": EIGHT, "twice": EIGHT + EIGHT}, minimize=Cost(fp=1, fn=2))


@pytest.mark.parametrize(("edges", "usual"), [([-2, 0.5, 5], False), ([0.1, 0.5, 0.9], True)])
def test_only_probabilities_are_compared_with_a_half(edges, usual):
    sweep = clfmetrics.BinnedSweep.from_scores([1, 0], [0.95, 0.2], edges=edges)
    assert ("0.5" in choose_threshold(sweep, minimize=Cost(fp=1, fn=2)).savings) == usual
