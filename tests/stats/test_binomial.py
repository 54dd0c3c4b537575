from collections import Counter
from fractions import Fraction
from math import comb, sqrt
from random import Random
from statistics import fmean, pvariance

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from clfmetrics._stats.binomial import (
    clopper_pearson,
    draw_binomial,
    draw_multinomial,
    upper_tail,
    wilson,
)


def chance(k, n, p):
    return comb(n, k) * Fraction(p) ** k * (1 - Fraction(p)) ** (n - k)


@given(st.integers(-1, 130), st.integers(0, 130), st.integers(0, 64))
def test_the_tail_is_the_sum_of_its_terms(k, n, share):
    exact = sum(chance(i, n, share / 64) for i in range(max(k, 0), n + 1))
    assert upper_tail(k, n, share / 64) == approx(float(exact), rel=1e-11, abs=0)


def test_the_tail_keeps_its_digits_at_a_billion_rows():
    assert upper_tail(500_000_001, 1_000_000_001, 0.5) == approx(0.5, rel=1e-10)  # By symmetry.


@pytest.mark.parametrize("k, n", [(1, 9), (5, 10), (29, 30)])
def test_the_ends_solve_their_equations(k, n):
    for end in wilson(k, n):
        assert abs(k / n - end) / sqrt(end * (1 - end) / n) == approx(1.959963985)
    low, high = clopper_pearson(k, n)
    assert float(sum(chance(i, n, low) for i in range(k, n + 1))) == approx(0.025)
    assert float(sum(chance(i, n, high) for i in range(k + 1))) == approx(0.025)


@pytest.mark.parametrize("n, p", [(5, 0.25), (40, 0.5), (150, 0.75)])
def test_draws_follow_the_law(n, p):
    random = Random(0)
    seen = Counter(draw_binomial(random, n, p) for _ in range(20_000))
    for k in range(n + 1):
        expected = 20_000 * float(chance(k, n, p))
        assert abs(seen[k] - expected) <= 4 * sqrt(expected) + 1


def test_multinomial_draws_keep_the_total_the_means_and_the_spread():
    random, n = Random(0), 10**9
    draws = [draw_multinomial(random, n, [0, 1, 3, 0]) for _ in range(3000)]
    assert {(sum(draw), draw[0], draw[3]) for draw in draws} == {(n, 0, 0)}
    assert fmean(draw[1] for draw in draws) == approx(n / 4, abs=1000)
    assert pvariance([draw[1] for draw in draws]) == approx(n * 3 / 16, rel=0.1)
