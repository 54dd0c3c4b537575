import math
import random
from contextlib import suppress
from fractions import Fraction

import pytest

from clfmetrics import BinnedSweep, InfeasibleError, Sweep, choose_threshold, rank_models
from clfmetrics._decision.guarantee import evidence_steps, log_evidence, successes_needed

from .common import EIGHT, refused, sweep_of

REMEDY = " Label more rows, or relax a constraint or the guarantee."


def apart(positives, negatives):
    """Positives scored 1, 2, 3 and so on, above negatives scored -1, -2, -3 and so on."""
    scores = [*range(1, positives + 1), *range(-negatives, 0)]
    return Sweep.from_scores([score > 0 for score in scores], scores)


def tail(k, n, p):
    return sum(math.comb(n, i) * p**i * (1 - p) ** (n - i) for i in range(k, n + 1))


def promised(confusion, metric, op, bound, risk):
    """The two tests, written out plainly."""
    tp, fp, fn, tn = confusion.tp, confusion.fp, confusion.fn, confusion.tn
    cells = {"recall": (tp, fn), "fnr": (fn, tp), "fpr": (fp, tn), "specificity": (tn, fp)}
    cells.update(flag_rate=(tp + fp, fn + tn), precision=(tp, fp), npv=(tn, fn))
    (good, bad), p = (cells[metric], bound) if op == ">=" else (cells[metric][::-1], 1 - bound)
    if metric not in ("precision", "npv"):
        return tail(good, good + bad, p) <= risk
    finest = math.sqrt(2 * math.log(1 / risk) * p / ((1 - p) * confusion.total))
    better = [p + (1 - p) * 0.8 / 2**i for i in range(30) if not i or 0.8 / 2**i >= finest]
    ratios = [(q / p) ** good * ((1 - q) / (1 - p)) ** bad for q in better]
    return sum(ratios) / len(ratios) >= 1 / risk


@pytest.mark.parametrize("tries", [1, 28, 29, 30, 100])
@pytest.mark.parametrize("chance", [0.1, 0.5, 0.9])
def test_successes_needed(tries, chance):
    exact = next(k for k in range(tries + 2) if tail(k, tries, Fraction(str(chance))) <= 0.05)
    assert successes_needed(tries, chance, 0.05) == exact


def test_evidence_by_hand():
    # With 100 rows, the better chances are 0.9 and 0.7: 0.6 is too near 0.5 to tell.
    expected = (1.8**10 * 0.2**2 + 1.4**10 * 0.6**2) / 2
    assert log_evidence(evidence_steps(0.5, 0.05, 100), 10, 2) == pytest.approx(math.log(expected))
    assert [len(evidence_steps(0.5, 0.05, rows)) for rows in (1, 149, 150)] == [1, 2, 3]


@pytest.mark.parametrize(
    ("metric", "constraints"),
    [
        ("precision", [("recall", ">=", 0.8)]),
        ("precision", [("fnr", "<=", 0.2)]),
        ("recall", [("fpr", "<=", 0.1)]),
        ("recall", [("specificity", ">=", 0.9)]),
        ("recall", [("flag_rate", "<=", 0.3)]),
        ("precision", [("flag_rate", ">=", 0.3)]),
        ("recall", [("precision", ">=", 0.7)]),
        ("precision", [("precision", "<=", 0.8)]),
        ("precision", [("npv", ">=", 0.8)]),
        ("f1", [("recall", ">=", 0.75), ("precision", ">=", 0.65)]),
    ],
    ids=str,
)
def test_the_choice_is_the_best_of_those_that_pass_every_test(metric, constraints):
    rng, found = random.Random(str(constraints)), 0
    for size in (20, 80, 150, 200):
        rows = [(i % 2, round(rng.gauss(i % 2 * 2.2, 1), 1), 1) for i in range(size)]
        sweep, risk = sweep_of(rows), 0.1 / len(constraints)
        tables = [sweep.at(score) for score in {score for _, score, _ in rows} | {math.inf}]
        passing = [t for t in tables if all(promised(t, *c, risk) for c in constraints)]
        options = {"maximize": metric, "subject_to": constraints, "guarantee": 0.9}
        if not passing:
            with pytest.raises(InfeasibleError):
                choose_threshold(sweep, **options)
            continue
        choice, found = choose_threshold(sweep, **options), found + 1
        assert choice.confusion in passing
        assert choice.value == max(table.value(metric) for table in passing)
        assert choice.guarantee == 0.9
    assert found


def test_a_recall_floor_holds_where_the_plain_choice_is_a_coin_toss():
    rng, held = random.Random(0), {None: 0, 0.9: 0}
    for _ in range(300):
        sweep = Sweep.from_scores([1, 0] * 60, [rng.random() for _ in range(120)])
        for guarantee in held:  # Scores are uniform, so true recall is 1 - threshold.
            options = {"minimize": "flagged", "subject_to": "recall >= 0.8", "guarantee": guarantee}
            held[guarantee] += choose_threshold(sweep, **options).threshold <= 0.2
    assert held[None] < 190
    assert held[0.9] >= 270


def test_a_precision_floor_just_out_of_reach_is_rarely_promised():
    rng, wrong = random.Random(0), 0
    for _ in range(300):
        sweep = Sweep.from_scores([rng.random() < 0.599 for _ in range(150)], range(150))
        with suppress(InfeasibleError):
            choose_threshold(sweep, subject_to="precision >= 0.6", guarantee=0.9)
            wrong += 1
    assert 0 < wrong <= 30


def test_ninety_percent_recall_takes_29_positives():
    options = {"minimize": "flagged", "subject_to": "recall >= 0.9", "guarantee": 0.95}
    choice = choose_threshold(apart(29, 5), **options)
    assert choice.confusion.tp == 29
    assert "Goal: minimize flagged, subject to recall >= 0.9, with a 95% guarantee\n" in str(choice)
    with refused(
        "These rows meet recall >= 0.9 at threshold 2.7, but are too few to promise it with 95% "
        "confidence. recall >= 0.9 takes at least 29 positives, and there are 28. "
        "At the rates seen here, it would take about 2 times the rows." + REMEDY,
        InfeasibleError,
    ) as caught:
        choose_threshold(apart(28, 5), **options)
    assert (caught.value.closest.guarantee, caught.value.closest.confusion.tp) == (None, 26)


@pytest.mark.parametrize(
    ("constraints", "why"),
    [
        (["fpr <= 0"], "No number of rows can promise fpr <= 0."),
        (
            ["precision >= 0.8"],  # With 90 rows the one better chance is 0.96, and 1.2**17 > 20.
            "precision >= 0.8 takes at least 17 flagged rows, and more if any is wrong. "
            # Twice the rows bring in 0.88 too, and the mean of 1.2**20 and 1.1**20 is over 20.
            "At the rates seen here, it would take about 2 times the rows.",
        ),
        (
            ["recall >= 0", "specificity >= 0.5", "fpr <= 0.01"],  # 0.99**408 < 0.05 / 3
            "fpr <= 0.01 takes at least 408 negatives, and there are 80. "
            "At the rates seen here, it would take about 10 times the rows.",
        ),
    ],
)
def test_a_refusal_says_what_is_needed(constraints, why):
    with refused(
        f"These rows meet {' and '.join(constraints)} at threshold 0.0, but are too few to promise "
        f"it with 95% confidence. {why}{REMEDY}",
        InfeasibleError,
    ):
        choose_threshold(apart(10, 80), subject_to=constraints, guarantee=0.95)


def test_not_met_is_told_apart_from_too_few_rows():
    with pytest.raises(InfeasibleError, match=r"^No threshold meets"):
        choose_threshold(EIGHT, subject_to=["recall > 0.9", "fpr < 0.5"], guarantee=0.95)


def test_a_floor_of_zero_needs_no_rows():
    assert choose_threshold(EIGHT, subject_to="precision >= 0", guarantee=0.99).threshold == 0.5


def test_a_stated_prevalence_bins_and_repeat_counts_keep_the_promise():
    options = {"minimize": "flagged", "subject_to": "recall >= 0.9", "guarantee": 0.95}
    rows = [(1, score, 2) for score in range(50)] + [(0, -1, 9)]
    binned = sweep_of(rows, BinnedSweep.from_scores, edges=range(50))
    for sweep in (apart(100, 9), apart(100, 9).at_prevalence(0.001), sweep_of(rows), binned):
        assert choose_threshold(sweep, **options).confusion.recall == 0.96


def test_rival_models_share_the_risk():
    options = {"subject_to": "recall >= 0.9", "guarantee": 0.95}
    assert rank_models({"a": apart(35, 5)}, **options).best.choice.guarantee == 0.95
    ranking = rank_models({"a": apart(35, 5), "b": apart(36, 5)}, **options)  # 0.9**36 < 0.025
    assert [(model.name, model.feasible) for model in ranking] == [("b", True), ("a", False)]
    assert str(ranking).splitlines()[2].endswith("too few rows")


CAN = " cannot be guaranteed. These can: recall, fnr, fpr, specificity, flag_rate, precision, npv."


def recall(confusion):
    return 1


@pytest.mark.parametrize(
    ("sweep", "constraint", "message"),
    [
        (EIGHT, "f1 > 0.5", "f1" + CAN),
        (EIGHT, "alerts < 5", "flagged" + CAN + " Restate it as flag_rate."),
        (EIGHT, (recall, ">", 0.5), "recall" + CAN),
        (
            EIGHT.at_prevalence(0.1),
            "precision > 0.5",
            "precision cannot be guaranteed at a stated prevalence. Use rows that have the real "
            "mix of classes, or guarantee recall and fpr.",
        ),
        (
            sweep_of([(1, 0.9, 100.5), (0, 0.1, 100)]),
            "recall > 0.5",
            "A guarantee needs numbers of rows, and these weights are fractional. If they only "
            "rebalance the classes, leave them out and use at_prevalence.",
        ),
        (
            sweep_of([(1, 0.9, 10**10), (0, 0.1, 1)]),
            "recall > 0.5",
            "A guarantee takes at most 10,000,000,000 rows. Use a random sample.",
        ),
    ],
)
def test_what_cannot_be_promised_is_refused(sweep, constraint, message):
    with refused(message):
        choose_threshold(sweep, subject_to=constraint, guarantee=0.95)
