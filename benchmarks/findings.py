"""How often `diagnose` accuses a healthy model, and how often it finds a planted fault."""

import sys
from collections import Counter
from math import exp
from random import Random

from timing import print_table

from clfmetrics import (
    BinaryConfusion,
    ClassProbabilities,
    ConfusionMatrix,
    MultiLabelConfusion,
    Sweep,
    diagnose,
    group_gaps,
)


def scored(random, n, prevalence=0.3, gap=2.0, report=lambda odds: odds / (1 + odds)):
    """Normal evidence `gap` apart (2 is an AUC of 0.92), reported as true probabilities."""
    truth = [random.random() < prevalence for _ in range(n)]
    evidence = [random.gauss(gap * (y - 0.5), 1) for y in truth]
    odds = [prevalence / (1 - prevalence) * exp((gap or 1) * x) for x in evidence]
    return truth, list(map(report, odds))


def sweep(*args, **options):
    return Sweep.from_scores(*scored(*args, **options))


def labels_as_scores(random, n):
    # Summed from constant shards, since building it in one call would already warn.
    truth, scores = scored(random, n)
    shards = [[y for y, s in zip(truth, scores) if (s >= 0.5) == flag] for flag in (0, 1)]
    return sum(Sweep.from_scores(rows, [flag] * len(rows)) for flag, rows in enumerate(shards))


def confusion(*args, **options):
    truth, scores = scored(*args, **options)
    return BinaryConfusion.from_labels(truth, [score >= 0.5 for score in scores])


def matrix(random, n, sizes, recall=lambda true: 0.9, twist=lambda true, pred: pred):
    """Each row is right with its class's recall, and otherwise goes to any other class."""
    classes = len(sizes)
    truth = random.choices(range(classes), sizes, k=n)
    wrong = [(t + random.randrange(1, classes)) % classes for t in truth]
    guesses = [t if random.random() < recall(t) else other for t, other in zip(truth, wrong)]
    return ConfusionMatrix.from_labels(truth, list(map(twist, truth, guesses)))


def probabilities(random, n, classes=5, gap=2.8):
    truth = random.choices(range(classes), k=n)
    odds = [[exp(gap * random.gauss(gap * (k == y), 1)) for k in range(classes)] for y in truth]
    rows = [[x / sum(row) for x in row] for row in odds]
    return ClassProbabilities.from_probabilities(truth, rows, labels=range(classes))


def tags(random, n):
    truth = [{k for k in range(6) if random.random() < 0.25} for _ in range(n)]
    guesses = [row ^ {k for k in range(6) if random.random() < 0.06} for row in truth]
    return MultiLabelConfusion.from_sets(truth, guesses)


BINARY_MIX = {1: 0.3, 0: 0.7}

# Each gives a value and its true class mix.
HEALTHY = {
    "labels, 200 rows": lambda r: (confusion(r, 200), BINARY_MIX),
    "scores, 200 rows": lambda r: (sweep(r, 200), BINARY_MIX),
    "scores, 2,000 rows": lambda r: (sweep(r, 2000), BINARY_MIX),
    "scores, 2,000 rows, 3% positive": lambda r: (sweep(r, 2000, 0.03, 3.5), {1: 0.03}),
    "3 classes, 200 rows": lambda r: (matrix(r, 200, [1] * 3), dict.fromkeys(range(3), 1)),
    "5 unequal classes, 1,000 rows": lambda r: (
        matrix(r, 1000, [5, 4, 3, 2, 1]),
        dict(enumerate([5, 4, 3, 2, 1])),
    ),
    "77 classes, 5,000 rows": lambda r: (matrix(r, 5000, [1] * 77), dict.fromkeys(range(77), 1)),
    "probabilities of 5 classes, 300 rows": lambda r: (
        probabilities(r, 300),
        dict.fromkeys(range(5), 1),
    ),
    "6 tags, 300 rows": lambda r: (tags(r, 300), dict.fromkeys(range(6), 0.25)),
}

TEN, TAIL = [1] * 10, [30] * 3 + [1] * 12
PLANTED = {
    "inverted_scores": (
        "the other class's probability",
        lambda r, n: sweep(r, n, report=lambda odds: 1 / (1 + odds)),
    ),
    "scores_look_like_labels": ("0 or 1 as the score", labels_as_scores),
    "no_better_than_baseline": ("scores that are noise", lambda r, n: sweep(r, n, gap=0)),
    "default_threshold_poor": (
        "odds divided by 10",
        lambda r, n: sweep(r, n, report=lambda odds: odds / (10 + odds)),
    ),
    "unrepresentative_sample": (
        "45% positive, against 30% in production",
        lambda r, n: sweep(r, n, 0.45),
    ),
    "never_predicted": (
        "1 class of 10 lost",
        lambda r, n: matrix(r, n, TEN, twist=lambda true, pred: pred or 1),
    ),
    "roc_flatters": ("AUC 0.92, 2% positive", lambda r, n: sweep(r, n, 0.02)),
    "overlapping_classes": (
        "2 classes of 10 swap 25%",
        lambda r, n: matrix(
            r, n, TEN, twist=lambda true, pred: 1 - true if true < 2 and r.random() < 0.25 else pred
        ),
    ),
    "weak_class": (
        "1 class of 10 at recall 0.5",
        lambda r, n: matrix(r, n, TEN, lambda true: 0.9 if true else 0.5),
    ),
    "start_with_fewer_classes": (
        "3 classes of 15 hold 88%; the rest at recall 0.5",
        lambda r, n: matrix(r, n, TAIL, lambda true: 0.95 if true < 3 else 0.5),
    ),
    "miscalibrated": (
        "odds cubed",
        lambda r, n: sweep(r, n, report=lambda odds: odds**3 / (1 + odds**3)),
    ),
    "too_few_samples": ("a class of about 10 rows", lambda r, n: matrix(r, n, [10, n / 2, n / 2])),
}


def false_findings(name, runs):
    """The share of runs with any finding, and how often each code came."""
    random, accused, codes = Random(0), 0, Counter()
    for _ in range(runs):
        value, mix = HEALTHY[name](random)
        findings = diagnose(value, mix=mix)
        accused += bool(findings)
        codes.update(finding.code for finding in findings)
    return accused / runs, codes


def share_found(code, n, runs):
    random, mix = Random(0), BINARY_MIX if code == "unrepresentative_sample" else None
    found = (diagnose(PLANTED[code][1](random, n), mix=mix) for _ in range(runs))
    return sum(any(f.code == code for f in findings) for findings in found) / runs


def false_gaps(build, sizes, runs):
    """How often groups drawn from one population show a gap that exceeds chance."""
    random = Random(0)
    gaps = (group_gaps(dict(enumerate(build(random, n) for n in sizes))) for _ in range(runs))
    return sum(any(gap.exceeds_chance for gap in found) for found in gaps) / runs


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 500
    print_table(
        ["healthy model", "runs with a finding", "commonest"],
        (
            [name, f"{share:.1%}", "".join(f"`{code}`" for code, _ in codes.most_common(1))]
            for name in HEALTHY
            for share, codes in [false_findings(name, runs)]
        ),
    )
    print_table(
        ["code", "planted fault", "found in 300 rows", "in 3,000 rows"],
        (
            [f"`{code}`", fault, *(f"{share_found(code, n, runs // 5):.0%}" for n in (300, 3000))]
            for code, (fault, _) in PLANTED.items()
        ),
    )
    print_table(
        ["rows in each of the equal groups", "false gap in labels", "in scores"],
        (
            [sizes, *(f"{false_gaps(build, sizes, runs):.1%}" for build in (confusion, sweep))]
            for sizes in ([500, 500], [10, 30, 100, 300, 1000])
        ),
    )
