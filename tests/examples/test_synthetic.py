"""The generators against the theory that they claim."""

import random
from collections import Counter
from math import log, sqrt
from statistics import NormalDist, fmean, stdev

import pytest

from clfmetrics import InputError, examples, roc_auc


def test_the_spam_case_is_the_famous_table():
    rows = examples.spam()
    assert Counter(zip(rows.y_true, rows.y_pred)) == {
        ("spam", "spam"): 1,
        ("ham", "spam"): 1,
        ("spam", "ham"): 8,
        ("ham", "ham"): 90,
    }
    assert [score >= 0.5 for score in rows.scores] == [label == "spam" for label in rows.y_pred]


@pytest.mark.parametrize("prevalence", [0.05, 0.5])
@pytest.mark.parametrize("auc", [0.08, 0.5, 0.75, 0.99])
def test_the_auc_and_the_prevalence_are_those_asked_for(auc, prevalence):
    rows = examples.scored(20_000, auc=auc, prevalence=prevalence)
    positives = sum(rows.y_true)
    assert positives == 20_000 * prevalence
    largest_error = sqrt(auc * (1 - auc) / positives)  # Birnbaum and Klose's bound.
    assert roc_auc(rows.y_true, rows.scores) == pytest.approx(auc, abs=3 * largest_error)
    assert rows.y_pred == [int(score >= 0.5) for score in rows.scores]


@pytest.mark.parametrize("label", [0, 1])
def test_the_log_odds_are_normal_as_bayes_rule_requires(label):
    """For unit normals d apart, the log likelihood ratio has mean +-d*d/2 and spread d."""
    d = sqrt(2) * NormalDist().inv_cdf(0.9)
    rows = examples.scored(20_000, auc=0.9, prevalence=0.25)
    ratios = [log(3 * s / (1 - s)) for y, s in zip(rows.y_true, rows.scores) if y == label]
    error = d / sqrt(len(ratios))
    assert fmean(ratios) == pytest.approx((label - 0.5) * d * d, abs=4 * error)
    assert stdev(ratios) == pytest.approx(d, abs=4 * error)


@pytest.mark.parametrize(("auc", "prevalence"), [(0.7, 0.5), (0.95, 0.1)])
def test_the_scores_are_calibrated(auc, prevalence):
    rows = examples.scored(20_000, auc=auc, prevalence=prevalence)
    for fifth in range(5):
        inside = [(y, s) for y, s in zip(rows.y_true, rows.scores) if int(s * 5) == fifth]
        error = sqrt(sum(s * (1 - s) for _, s in inside))
        assert abs(sum(y - s for y, s in inside)) < 4 * error


@pytest.mark.parametrize("auc", [1e-300, 1e-9, 1 - 1e-15])
@pytest.mark.parametrize("prevalence", [1e-300, 0.5, 1 - 1e-15])
def test_extreme_settings_still_give_probabilities(auc, prevalence):
    assert all(0 <= s <= 1 for s in examples.scored(50, auc=auc, prevalence=prevalence).scores)


def test_the_intents_have_the_faults_that_they_claim():
    rows = examples.intents(10_000)
    sizes, pairs = Counter(rows.y_true), Counter(zip(rows.y_true, rows.y_pred))
    mistakes = [pair for pair, _ in pairs.most_common() if pair[0] != pair[1]]
    assert set(mistakes[:2]) == {("refund", "return"), ("return", "refund")}
    assert min(sizes, key=lambda name: pairs[name, name] / sizes[name]) == "complaint"
    assert sizes.most_common()[-1] == ("legal", 100)
    assert all(1 / 8 <= confidence <= 1 for confidence in rows.scores)


@pytest.mark.parametrize("generate", [examples.scored, examples.intents])
def test_the_seed_alone_decides_the_rows(generate):
    state = random.getstate()
    assert generate(50, seed=1) == generate(50, seed=1) != generate(50, seed=2)
    assert random.getstate() == state


@pytest.mark.parametrize("generate", [examples.scored, examples.intents])
@pytest.mark.parametrize("n", [1, 7, 333])
def test_there_are_exactly_n_rows(generate, n):
    rows = generate(n)
    assert len(rows.y_true) == len(rows.scores) == len(rows.y_pred) == n


@pytest.mark.parametrize("generate", [examples.scored, examples.intents])
@pytest.mark.parametrize("n", [0, -3, 2.5, "9"])
def test_a_bad_size_is_refused(generate, n):
    with pytest.raises(InputError) as caught:
        generate(n)
    assert str(caught.value) == f"n is {n!r}. Pass a whole number from 1 to 100,000,000."


@pytest.mark.parametrize("name", ["auc", "prevalence"])
@pytest.mark.parametrize("value", [0, 1, 92, float("nan")])
def test_a_bad_share_is_refused(name, value):
    with pytest.raises(InputError, match=f"^{name} is "):
        examples.scored(**{name: value})


@pytest.mark.parametrize("generate", [examples.scored, examples.intents])
@pytest.mark.parametrize("seed", [None, -1, 0.5, "alice"])
def test_a_bad_seed_is_refused(generate, seed):
    with pytest.raises(InputError) as caught:
        generate(5, seed=seed)
    assert str(caught.value) == f"seed is {seed!r}. Pass a whole number, 0 or more."
