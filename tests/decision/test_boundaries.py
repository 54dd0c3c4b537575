"""Ties, limits and rare paths of choosing a threshold."""

import math
import re
from dataclasses import fields
from unittest.mock import ANY

import pytest

from clfmetrics import (
    BinaryConfusion,
    BinnedSweep,
    ConfusionMatrix,
    Cost,
    InfeasibleError,
    InputError,
    Rule,
    Sweep,
    choose_threshold,
    cost_curves,
    cross_validate_threshold,
    rank_models,
)
from clfmetrics._decision import folds, guarantee, rule
from clfmetrics._decision.constraints import parse_constraint
from clfmetrics._decision.rounding import between

from ..oracle import cells
from .common import EIGHT, SCORES, TRUTH, refused, sweep_of
from .test_guarantee import apart


def refusal(sweep, constraints, confidence=0.95):
    with pytest.raises(InfeasibleError) as caught:
        choose_threshold(sweep, subject_to=constraints, guarantee=confidence)
    return str(caught.value).partition("confidence. ")[2].partition("Label more rows")[0].strip()


@pytest.mark.parametrize(("prevalence", "flagged"), [(0.4, 2), (0.6, 4), (0.9, 7)])
def test_ties_go_to_the_fewest_errors_at_the_stated_prevalence(prevalence, flagged):
    # The errors are prevalence * fn + (1 - prevalence) * fp, with four rows in each class.
    sweep = EIGHT.at_prevalence(prevalence)
    choice = choose_threshold(sweep, maximize=lambda confusion: 1)
    assert sum(score >= choice.threshold for score in SCORES) == flagged


@pytest.mark.parametrize("least", range(1, 9))
def test_when_a_hit_costs_more_than_a_miss_the_fewest_hits_allowed_are_cheapest(least):
    cost = Cost(fp=1, fn=0, tp=1)
    assert (
        choose_threshold(apart(8, 3), minimize=cost, subject_to=("tp", ">=", least)).value == least
    )


def test_as_many_flags_as_a_limit_allows():
    assert choose_threshold(EIGHT, maximize="flagged", subject_to="fp <= 2").value == 5


def test_a_score_of_minus_infinity_can_be_the_threshold():
    sweep = Sweep.from_scores([1, 0], [-math.inf, 0.5])
    assert choose_threshold(sweep, maximize=lambda c: c.tp).threshold == -math.inf
    only = Sweep.from_scores([0], [-math.inf])
    assert choose_threshold(only, maximize="precision").threshold == -math.inf


def test_rows_all_below_the_edges_leave_only_flagging_nothing():
    binned = BinnedSweep.from_scores([1, 0], [0.1, 0.2], edges=[0.5])
    assert choose_threshold(binned).threshold == math.inf


def test_the_best_f1_with_tiny_weights():
    rows = [(1, 0.9, 0.25), (0, 0.8, 0.125), (1, 0.7, 0.25), (0, 0.6, 0.125)]
    assert choose_threshold(sweep_of(rows)).value == 8 / 9


@pytest.mark.parametrize(("low", "high", "expected"), [(0.75, 1.75, 1), (0.25, 1.25, 1)])
def test_the_ends_of_the_middle_half_belong_to_it(low, high, expected):
    assert between(low, high) == expected


def test_neighbouring_floats_have_nothing_between_them():
    for low in (1.0, math.nextafter(1, 2), 0.0, 5e-324):
        assert between(low, math.nextafter(low, 2)) == math.nextafter(low, 2)


def test_a_gap_with_one_float_inside():
    below_one = math.nextafter(1, 0)
    assert between(math.nextafter(below_one, 0), 1.0) == below_one
    assert between(0.0, 1e-323) == 5e-324
    assert between(-5e-324, 5e-324) == 0


def test_a_small_saving_is_still_a_saving():
    printed = str(choose_threshold(EIGHT, minimize=Cost(fp=0.25, fn=0.125)))
    assert printed.splitlines()[1] == "Goal: minimize Cost(fp=0.25, fn=0.125)"
    assert "It costs 0.250 less than flagging none." in printed


def test_gains_are_negative_costs():
    gain = Cost(fp=1, fn=0, tp=-1)
    choice = choose_threshold(EIGHT, maximize="recall", subject_to=(gain, "<=", -2))
    assert cells(choice.confusion) == (3, 1, 1, 3)
    assert parse_constraint((gain, "<=", -4)).shortfall(-2) == 0.5
    huge = BinaryConfusion(tp=1e300, fp=0, fn=0, tn=0)
    assert Cost(fp=0, fn=0, tp=-(10**99))(huge) == -math.inf
    with pytest.raises(InputError, match=r"^The cost of tp is -1e\+101, but it must lie within"):
        Cost(fp=1, fn=1, tp=-1e101)


def test_a_cost_of_fractional_counts_is_rounded_once():
    confusion = BinaryConfusion(tp=0.5, fp=2.0**53, fn=2.0**53, tn=0)
    assert Cost(tp=1, fp=1, fn=-1)(confusion) == 0.5


def test_a_matrix_says_how_to_average_a_cost():
    with refused(
        "A matrix has one cost for each class. Ask for average(metric), or read per_class."
    ):
        ConfusionMatrix([[1]], labels=["a"]).value(Cost(fp=1, fn=1))


def test_a_cost_of_nothing_explains_itself():
    assert EIGHT.at(0.5).explain(Cost(fp=0, fn=0)).startswith("cost = 0\n")


@pytest.mark.parametrize(
    ("bound", "remedy"),
    [
        (1.5, "Write 'recall >= 1.5%' or 'recall >= 0.015'."),
        (100, "Write 'recall >= 100%' or 'recall >= 1'."),
        (101, "Choose a bound in that range."),
    ],
)
def test_a_percentage_is_suggested_only_where_it_would_be_accepted(bound, remedy):
    with refused(f"recall lies from 0 to 1, so {bound} cannot be its bound. {remedy}"):
        parse_constraint(f"recall >= {bound}")


@pytest.mark.parametrize("bound", [-math.inf, 1e308])
def test_a_bound_on_a_function_must_be_finite_too(bound):
    with pytest.raises(InputError, match=re.escape(f"must be finite, not {bound}.")):
        parse_constraint((lambda confusion: 0, ">=", bound))


def test_folds_keep_a_constraint_on_a_function():
    by_function = cross_validate_threshold(EIGHT, subject_to=(lambda c: c.recall, ">=", 1), folds=2)
    by_name = cross_validate_threshold(EIGHT, subject_to="recall >= 1", folds=2)
    assert by_function.thresholds == by_name.thresholds


def test_limits_that_are_themselves_allowed(monkeypatch, tmp_path):
    monkeypatch.setattr(folds, "MAX_DEALT_ROWS", 8)
    assert cross_validate_threshold(EIGHT, folds=2).confusion.total == 8
    monkeypatch.setattr(guarantee, "MAX_PROMISED_ROWS", 8)
    assert choose_threshold(EIGHT, subject_to="recall >= 0.1", guarantee=0.9).guarantee == 0.9
    saved, path = choose_threshold(EIGHT).rule, tmp_path / "rule.json"
    saved.save(path)
    monkeypatch.setattr(rule, "MAX_BYTES", path.stat().st_size)
    assert Rule.load(path) == saved


@pytest.mark.parametrize(
    ("positives", "growth"), [(15, 2), (10, 3), (6, 5), (3, 10), (2, 20), (1, 50)]
)
def test_the_growth_suggested_is_the_least_round_one_that_reaches_29_positives(positives, growth):
    assert refusal(apart(positives, 5), "recall >= 0.9").endswith(f"about {growth} times the rows.")


def test_growth_is_suggested_up_to_a_hundredfold_and_only_within_the_limits():
    assert refusal(apart(3, 5), "recall >= 0.99").endswith("about 100 times the rows.")
    need = "recall >= 0.9 takes at least 29 positives, and there are 15."
    for rows, more in (
        (5 * 10**7, " At the rates seen here, it would take about 2 times the rows."),
        (5 * 10**7 + 1, ""),
    ):
        sweep = sweep_of([(1, 0.9, 15), (0, 0.1, rows - 15)])
        assert refusal(sweep, "recall >= 0.9") == need + more


def test_no_growth_is_suggested_beside_a_demand_for_perfection():
    assert refusal(apart(40, 80), ["recall >= 1", "fpr <= 0.5"]) == (
        "No number of rows can promise recall >= 1."
    )
    assert (
        refusal(apart(40, 80), "precision >= 1") == "No number of rows can promise precision >= 1."
    )


def test_a_high_precision_floor_takes_hundreds_of_flagged_rows():
    least = math.ceil(
        math.log(20, 0.998 / 0.99)
    )  # With so few rows, the one rival chance is 0.998.
    assert f"takes at least {least} flagged rows" in refusal(apart(10, 80), "precision >= 0.99")


def test_having_just_enough_positives_is_not_called_a_lack():
    rows = [(1, 0.9, 35), (1, 0.1, 1), (0, 0.5, 80)]  # 0.9**36 < 0.025 < 0.9**35
    assert refusal(sweep_of(rows), ["recall >= 0.9", "fpr <= 0.5"]).startswith("At the rates seen")


def test_an_unhashable_function_cannot_be_guaranteed_either():
    class Unhashable(list):
        def __call__(self, confusion):
            return 1

    with pytest.raises(InputError, match="cannot be guaranteed"):
        choose_threshold(EIGHT, subject_to=[(Unhashable(), ">=", 0.5)], guarantee=0.9)


def test_a_tail_exactly_at_the_risk_is_enough():
    assert guarantee.successes_needed(1, 0.25, 0.25) == 1
    assert guarantee.successes_needed(1, 0.5, 0.25) == 2


def test_the_growth_suggested_for_precision_is_the_least_round_one_that_works():
    def grown(times):
        return sweep_of([(1, 0.9, 18 * times), (0, 0.9, 2 * times), (0, 0.1, 30 * times)])

    growth = int(re.search(r"about (\d+) times", refusal(grown(1), "precision >= 0.8"))[1])
    options = {"subject_to": "precision >= 0.8", "guarantee": 0.95}
    assert choose_threshold(grown(growth), **options).confusion.precision == 0.9
    assert "times the rows" in refusal(grown(growth // 2), "precision >= 0.8")


def test_a_guarantee_never_settles_on_an_undefined_value():
    def only_with_misses(confusion):
        return 1 / confusion.fn

    with pytest.raises(InfeasibleError, match="too few"):  # 29 positives leave no room for a miss.
        choose_threshold(
            apart(29, 5), maximize=only_with_misses, subject_to="recall >= 0.9", guarantee=0.95
        )


def test_among_models_that_fail_alike_an_undefined_value_is_last():
    models = {
        "none": Sweep.from_scores([0, 0], [0.2, 0.4]),
        "some": Sweep.from_scores([1, 0], [0.2, 0.4]),
    }
    ranking = rank_models(models, maximize="recall", subject_to="flagged >= 3")
    assert [model.name for model in ranking] == ["some", "none"]


def test_a_ranking_of_one_model_prints():
    assert str(rank_models({"only": EIGHT})).splitlines()[1].split() == ["only", "0.5", "0.750"]


def test_rules_with_one_label_can_differ():
    best = choose_threshold(EIGHT).rule
    assert best != choose_threshold(EIGHT, maximize="recall").rule
    assert best == ANY


def test_results_are_read_only():
    check = choose_threshold(EIGHT).rule.check(TRUTH, SCORES, subject_to="recall >= 0.5")
    curves, ranking = cost_curves(EIGHT), rank_models({"a": EIGHT})
    validation = cross_validate_threshold(EIGHT, folds=2)
    for result in (
        check,
        check.constraints[0],
        curves,
        curves.best[0],
        ranking,
        ranking[0],
        validation,
    ):
        with pytest.raises(AttributeError):
            setattr(result, fields(result)[0].name, None)
