"""How often the default 95% intervals hold the true value, by seeded simulation.

Scores are normal in each class, and 30% of rows are positive. Each sample has a random number of
positives around the stated one. Threshold metrics take turns over fixed thresholds whose true
recall is 50% to 90%. A sample that is refused an interval counts as a miss.
"""

from functools import cache
from math import sqrt
from random import Random
from statistics import NormalDist, fmean
from warnings import catch_warnings, simplefilter

from timing import print_table

from clfmetrics import BinaryConfusion, ConfusionMatrix, InputError, MetricsWarning, Sweep, interval

PREVALENCE = 0.3
RECALLS = (0.5, 0.6, 0.7, 0.8, 0.9)
SAMPLES, RESAMPLED_SAMPLES = 4000, 1000
NORMAL = NormalDist()
AREAS = ("roc_auc", "average_precision")
# Positives, true ROC AUC, and the spread of the positives' scores relative to the negatives'.
SETTINGS = ((30, 0.9, 1), (100, 0.9, 1), (10, 0.9, 1), (100, 0.99, 2))


def true_table(scores, recall):
    fpr = 1 - NORMAL.cdf(scores.inv_cdf(1 - recall))
    p, q = PREVALENCE, 1 - PREVALENCE
    return BinaryConfusion(tp=p * recall, fp=q * fpr, fn=p * (1 - recall), tn=q * (1 - fpr))


@cache
def remembered(table, metric):
    return interval(table, metric)


def covers(truth, method, *arguments):
    try:
        result = method(*arguments)
    except InputError:
        return False
    return result.low <= truth <= result.high


def coverage(metric, stated, samples, positives, auc, spread):
    random, scores = Random(0), NormalDist(NORMAL.inv_cdf(auc) * sqrt(1 + spread**2), spread)
    steps = [true_table(scores, (i + 0.5) / 2000).precision for i in range(2000)]
    areas, hits = {"roc_auc": auc, "average_precision": fmean(steps)}, []
    for i in range(samples):
        y = [random.random() < PREVALENCE for _ in range(round(positives / PREVALENCE))]
        x = [random.gauss(scores.mean, spread) if label else random.gauss(0, 1) for label in y]
        sweep, recall = Sweep.from_scores(y, x), RECALLS[i % len(RECALLS)]
        if metric in AREAS:
            hits.append(covers(areas[metric], interval, sweep, metric))
            continue
        truth, table = true_table(scores, recall), sweep.at(scores.inv_cdf(1 - recall))
        if stated:
            truth, table = truth.at_prevalence(stated), table.at_prevalence(stated)
        hits.append(covers(truth.value(metric), remembered, table, metric))
    return f"{100 * fmean(hits):.1f}"


def two_class_rows():
    closed = ("accuracy", "precision", "recall", "f1", "lr_positive", *AREAS)
    cases = [(metric, None, SAMPLES) for metric in closed]
    for case in [*cases, ("precision", 0.01, SAMPLES), ("mcc", None, RESAMPLED_SAMPLES)]:
        name = f"{case[0]} at a prevalence of {case[1]}" if case[1] else case[0]
        yield name, f"{case[2]:,}", *(coverage(*case, *setting) for setting in SETTINGS)


def macro_f1(rows_per_class, classes, samples):
    """Each class is right 80% of the time, and errs evenly, so the true macro F1 is 0.8."""
    random, hits = Random(0), []
    for _ in range(samples):
        y = random.choices(range(classes), k=classes * rows_per_class)
        said = [
            k if random.random() < 0.8 else (k + random.randrange(1, classes)) % classes for k in y
        ]
        matrix = ConfusionMatrix.from_labels(y, said)
        with catch_warnings():
            simplefilter("ignore", MetricsWarning)
            hits.append(covers(0.8, interval, matrix, "macro_f1"))
    return (
        f"macro_f1, {classes} classes of {rows_per_class} rows",
        samples,
        f"{100 * fmean(hits):.1f}",
    )


if __name__ == "__main__":
    columns = [
        f"{positives} positives, AUC {auc}" + (", twice as spread" if spread > 1 else "")
        for positives, auc, spread in SETTINGS
    ]
    print_table(["metric", "samples", *columns], two_class_rows())
    cases = (macro_f1(*case) for case in ((30, 5, 200), (3, 30, 100)))
    print_table(["metric", "samples", "coverage"], cases)
