"""Flipped digit labels rise to the top of the suspects."""

from random import Random

import numpy as np
import pandas as pd
import pytest
from cleanlab.rank import get_normalized_margin_for_each_label

from clfmetrics import suspected_mislabels


@pytest.fixture(scope="module")
def digits(shared):
    frame = pd.read_csv(shared / "data" / "digits.csv")
    return frame["label"].to_numpy(), frame.filter(like="p_").to_numpy()


@pytest.mark.parametrize("seed", range(10))
def test_the_top_suspects_are_the_flipped_rows(digits, seed):
    truth, probabilities = digits
    random, noisy = Random(seed), truth.copy()
    flipped = random.sample(range(len(truth)), round(0.05 * len(truth)))
    noisy[flipped] = (truth[flipped] + random.choices(range(1, 10), k=len(flipped))) % 10
    suspects = suspected_mislabels(noisy, probabilities=probabilities, labels=range(10))
    assert sum(s.row in flipped for s in suspects[: len(flipped)]) >= 0.85 * len(flipped)


def test_margins_agree_with_cleanlab(digits):
    suspects = suspected_mislabels(digits[0], probabilities=digits[1], labels=range(10))
    theirs = 2 * get_normalized_margin_for_each_label(*digits) - 1  # Theirs run from 0 to 1.
    np.testing.assert_allclose([s.margin for s in suspects], theirs[[s.row for s in suspects]])
