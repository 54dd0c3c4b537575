"""Every metric of a 2x2 table, each written once, as a numerator and a denominator.

                  flagged   not flagged
    positive         tp         fn
    negative         fp         tn

The examples share one spam filter. Of 100 messages 10 are spam, and it flags 8, of which 6 are.
"""

from __future__ import annotations

from math import inf

from .arithmetic import over_root
from .metric import LOWER, NEITHER, metric

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .metric import Fraction

_NO_POSITIVES = "no row is positive"
_NO_NEGATIVES = "no row is negative"
_NONE_FLAGGED = "nothing is flagged"
_ONE_CLASS = "only one class occurs"
ALL_TRUE_NEGATIVES = "no row is positive and nothing is flagged"


@metric("(tp + tn) / total", proportion=True)
def accuracy(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """The share of all rows that the model gets right.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).accuracy  # 94 / 100
    0.94

    When one class is rare, it is high for doing nothing: read it beside `majority_accuracy`.
    """
    return tp + tn, (tp + tn) + (fp + fn)


@metric("max(positives, negatives) / total", better=NEITHER, proportion=True)
def majority_accuracy(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """The accuracy of always guessing the commoner class: the figure to beat.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).majority_accuracy  # 90 / 100
    0.9
    """
    return max(tp + fn, fp + tn), (tp + fn) + (fp + tn)


@metric(
    "tp / (tp + fp)",
    aliases="ppv positive_predictive_value",
    undefined=_NONE_FLAGGED,
    proportion=True,
)
def precision(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """Of the rows flagged, the share that really are positive.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).precision  # 6 / 8
    0.75

    Misses do not lower it, so read it beside `recall`.
    """
    return tp, tp + fp


@metric(
    "tp / (tp + fn)",
    aliases="tpr sensitivity true_positive_rate",
    undefined=_NO_POSITIVES,
    proportion=True,
    within_class=True,
)
def recall(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """Of the positive rows, the share that are flagged.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).recall  # 6 / 10
    0.6

    Flagging everything makes it 1, so read it beside `precision` or `fpr`.
    """
    return tp, tp + fn


@metric(
    "tn / (fp + tn)",
    aliases="tnr true_negative_rate",
    undefined=_NO_NEGATIVES,
    proportion=True,
    within_class=True,
)
def specificity(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """Of the negative rows, the share that are left alone.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).specificity  # 88 / 90
    0.977...
    """
    return tn, fp + tn


@metric(
    "fp / (fp + tn)",
    aliases="false_positive_rate",
    better=LOWER,
    undefined=_NO_NEGATIVES,
    proportion=True,
    within_class=True,
)
def fpr(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """Of the negative rows, the share that are flagged by mistake.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).fpr  # 2 / 90
    0.022...
    """
    return fp, fp + tn


@metric(
    "fn / (tp + fn)",
    aliases="false_negative_rate miss_rate",
    better=LOWER,
    undefined=_NO_POSITIVES,
    proportion=True,
    within_class=True,
)
def fnr(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """Of the positive rows, the share that are missed.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).fnr  # 4 / 10
    0.4
    """
    return fn, tp + fn


@metric(
    "tn / (fn + tn)",
    aliases="negative_predictive_value",
    undefined="everything is flagged",
    proportion=True,
)
def npv(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """Of the rows not flagged, the share that really are negative.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).npv  # 88 / 92
    0.956...
    """
    return tn, fn + tn


@metric(
    "fp / (tp + fp)",
    aliases="false_discovery_rate",
    better=LOWER,
    undefined=_NONE_FLAGGED,
    proportion=True,
)
def fdr(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """Of the rows flagged, the share that are false alarms.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).fdr  # 2 / 8
    0.25
    """
    return fp, tp + fp


@metric("tp / (tp + fp + fn)", aliases="iou", undefined=ALL_TRUE_NEGATIVES, proportion=True)
def jaccard(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """Of the rows that are positive or flagged, the share that are both.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).jaccard  # 6 / 12
    0.5
    """
    return tp, tp + fp + fn


@metric("positives / total", aliases="base_rate", better=NEITHER, proportion=True)
def prevalence(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """The share of all rows that are positive."""
    return tp + fn, (tp + fn) + (fp + tn)


@metric("flagged / total", aliases="alert_rate share_flagged", better=NEITHER, proportion=True)
def flag_rate(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """The share of all rows that are flagged."""
    return tp + fp, (tp + fp) + (fn + tn)


@metric("(recall + specificity) / 2", within_class=True)
def balanced_accuracy(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """The mean recall of the classes that occur, so that a rare class counts as much as any.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).balanced_accuracy  # (6/10 + 88/90) / 2
    0.788...
    """
    positives, negatives = tp + fn, fp + tn
    if not (positives and negatives):
        return tp + tn, positives + negatives
    return tp * negatives + tn * positives, 2 * positives * negatives


@metric(
    "recall - fpr", aliases="informedness", bounds=(-1, 1), undefined=_ONE_CLASS, within_class=True
)
def youden(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """How far above the ROC diagonal the model stands: 0 is guessing and 1 is perfect.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).youden  # 6/10 - 2/90
    0.577...
    """
    return tp * tn - fp * fn, (tp + fn) * (fp + tn)


@metric(
    "(tp * tn - fp * fn) / sqrt(flagged * positives * negatives * (fn + tn))",
    aliases="matthews phi",
    bounds=(-1, 1),
    undefined="the truth or the prediction is the same for every row",
)
def mcc(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """The correlation between truth and prediction: 0 is guessing and 1 is perfect.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).mcc  # 520 / sqrt(8 * 10 * 90 * 92)
    0.638...
    """
    return over_root(tp * tn - fp * fn, (tp + fp) * (tp + fn) * (fp + tn) * (fn + tn))


@metric(
    "2 * (tp * tn - fp * fn) / (flagged * negatives + positives * (fn + tn))",
    aliases="cohen_kappa",
    bounds=(-1, 1),
    undefined="truth and prediction hold one and the same label",
)
def kappa(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """How much of the way from chance agreement to perfect agreement the model goes.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).kappa  # 1040 / (8 * 90 + 10 * 92)
    0.634...
    """
    return 2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)


@metric(
    "precision / prevalence", bounds=(0, inf), undefined="nothing is flagged, or no row is positive"
)
def lift(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """How many times likelier a flagged row is to be positive than a row picked at random.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).lift  # 0.75 / 0.1
    7.5
    """
    return tp * (tp + fp + fn + tn), (tp + fp) * (tp + fn)


@metric(
    "recall / fpr",
    aliases="lr+",
    bounds=(0, inf),
    undefined="nothing is flagged, or only one class occurs",
    within_class=True,
)
def lr_positive(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """The factor by which a flag multiplies the odds that a row is positive.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).lr_positive  # (6/10) / (2/90)
    27.0
    """
    return tp * (fp + tn), fp * (tp + fn)


@metric(
    "fnr / specificity",
    aliases="lr-",
    better=LOWER,
    bounds=(0, inf),
    undefined="everything is flagged, or only one class occurs",
    within_class=True,
)
def lr_negative(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """The factor by which the lack of a flag multiplies the odds that a row is positive.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).lr_negative  # (4/10) / (88/90)
    0.409...
    """
    return fn * (fp + tn), tn * (tp + fn)


@metric("fp / tp", better=LOWER, bounds=(0, inf), undefined=_NONE_FLAGGED)
def false_alarms_per_hit(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """How many false alarms someone must look through for each real case.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).false_alarms_per_hit  # 2 / 6
    0.333...
    """
    return fp, tp
