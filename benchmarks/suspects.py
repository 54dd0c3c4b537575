"""Flip 5% of the digits' labels, and see how many of that many top suspects are the flipped rows.

Usage: python benchmarks/suspects.py [digits.csv]. The file has `label` and `p_0` to `p_9`.
"""

import csv
import sys
from pathlib import Path
from random import Random
from statistics import mean

import cleanlab
import numpy as np
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from timing import print_table

from clfmetrics import suspected_mislabels

SEEDS = 20


def read(path):
    with open(path, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [int(r["label"]) for r in rows], [[float(r[f"p_{k}"]) for k in range(10)] for r in rows]


def flip(truth, seed):
    random, noisy = Random(seed), list(truth)
    flipped = set(random.sample(range(len(truth)), round(0.05 * len(truth))))
    for row in sorted(flipped):
        noisy[row] = (truth[row] + random.randrange(1, 10)) % 10
    return noisy, flipped


# Each method gives the rows in order of suspicion, and the rows that it flags.
def ours(noisy, probabilities):
    suspects = suspected_mislabels(noisy, probabilities=probabilities, labels=range(10))
    return [s.row for s in suspects], {s.row for s in suspects if s.confident}


def ours_from_confidence(noisy, probabilities):
    top = list(map(max, probabilities))
    predicted = list(map(list.index, probabilities, top))
    suspects = suspected_mislabels(noisy, y_pred=predicted, confidence=top)
    return [s.row for s in suspects], {s.row for s in suspects if s.confident}


def theirs(noisy, probabilities):
    given = np.array(noisy), np.array(probabilities)
    order = np.argsort(get_label_quality_scores(*given), kind="stable")
    return order.tolist(), set(np.flatnonzero(find_label_issues(*given, n_jobs=1)).tolist())


def measure(method, truth, probabilities):
    tops, real, caught = [], [], []
    for seed in range(SEEDS):
        noisy, flipped = flip(truth, seed)
        order, flags = method(noisy, probabilities)
        tops.append(len(flipped.intersection(order[: len(flipped)])) / len(flipped))
        real.append(len(flags & flipped) / len(flags))
        caught.append(len(flags & flipped) / len(flipped))
    return [f"{share:.1%}" for share in (mean(tops), min(tops), mean(real), mean(caught))]


if __name__ == "__main__":
    default = Path(__file__).resolve().parents[2] / "shared" / "data" / "digits.csv"
    data = read(sys.argv[1] if sys.argv[1:] else default)
    methods = {
        "clfmetrics, probabilities": ours,
        "clfmetrics, top confidence only": ours_from_confidence,
        f"cleanlab {cleanlab.__version__}, defaults": theirs,
    }
    print_table(
        [
            "method",
            "top suspects flipped",
            "worst seed",
            "confident that are flips",
            "flips marked confident",
        ],
        ([name, *measure(method, *data)] for name, method in methods.items()),
    )
