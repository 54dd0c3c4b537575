"""From what a caller calls a metric to its one definition."""

from __future__ import annotations

from math import inf

from . import counts, formulas  # noqa: F401  (importing them defines their metrics)
from .errors import InputError
from .fscore import f_beta
from .metric import BY_NAME, HIGHER, LOWER, NEITHER, Metric, canonical
from .text import quoted, suggestion

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

AVERAGES = ("macro", "micro", "weighted")

# What a sweep measures over all its thresholds at once, and which way is better.
SCORE_METRICS = {
    "roc_auc": HIGHER,
    "average_precision": HIGHER,
    "interpolated_pr_auc": HIGHER,
    "log_loss": LOWER,
    "brier": LOWER,
}
_OTHER_METRICS = {"ovo_roc_auc": HIGHER, "exact_match": HIGHER, "hamming_loss": LOWER, "ece": LOWER}
_ABOVE_ONE = {"log_loss": inf, "brier": 2}  # The highest value of the others is 1.
SCORE_ALIASES = {
    "auc": "roc_auc",
    "auroc": "roc_auc",
    "ap": "average_precision",
    "logloss": "log_loss",
    "brier_score": "brier",
}

# Where to find what the nearest spelling would mistake for something else.
_ELSEWHERE = {
    **dict.fromkeys(
        ("pr_auc", "prauc", "auc_pr", "aucpr", "aupr", "auprc"),
        " For the area under the precision-recall curve, use 'average_precision'.",
    ),
    "partial_roc_auc": " It needs a range: lambda sweep: sweep.partial_roc_auc(fpr=(0, 0.1)).",
    "ece": " Read calibration(sweep).ece.",
}


def lookup(metric: object) -> Metric | None:
    """The definition of a 2x2 metric, if this is a name for one or carries one, as `Cost` does."""
    if not isinstance(metric, str):
        found = getattr(metric, "_metric", metric)
        if isinstance(found, Metric):
            return found
        _refuse_function_of_rows(metric)
        return None
    if found := BY_NAME.get(metric) or BY_NAME.get(metric.strip().lower()):
        return found
    name = canonical(metric)
    if name[:1] == "f" and name[1:].replace(".", "", 1).isdecimal():
        return f_beta(float(name[1:]))
    return BY_NAME.get(name)


def _refuse_function_of_rows(metric: object) -> None:
    """A metric takes one value, so `f1` itself, or scikit-learn's `f1_score`, is not one."""
    function = getattr(metric, "__wrapped__", metric)
    if code := getattr(function, "__code__", None):
        supplied = len(getattr(function, "__defaults__", None) or ()) + hasattr(metric, "__self__")
        if code.co_argcount - supplied > 1:
            raise InputError(
                f"{code.co_name}({', '.join(code.co_varnames[:2])}) is not a metric here. Pass a "
                "name in quotes, such as 'f1' or 'roc_auc', or a function of one argument."
            )


def find(metric: object) -> Metric:
    """Like `lookup`, but an unknown name is an error."""
    if found := lookup(metric):
        return found
    if name := score_metric(metric):
        raise InputError(
            f"{name} is measured on scores, over all thresholds, and has no value at one. "
            "Read it from a Sweep, or use a metric such as 'f1' here."
        )
    if (averaged := split_average(metric)) and lookup(averaged[1]):
        raise InputError(
            f"{quoted(metric)} is an average over classes. Read it from a ConfusionMatrix, or use "
            f"{quoted(averaged[1])} here."
        )
    raise unknown(metric, BY_NAME)


def score_metric(metric: object) -> str | None:
    """The canonical name of a whole-sweep metric such as "auc", or None for anything else."""
    name = canonical(metric) if isinstance(metric, str) else ""
    return name if name in SCORE_METRICS else SCORE_ALIASES.get(name)


def split_average(metric: object) -> tuple[str, str] | None:
    """("macro", "f1") for "macro_f1" or "f1_macro", and None for anything else."""
    name = canonical(metric) if isinstance(metric, str) else ""
    for how in AVERAGES:
        if name.startswith(f"{how}_") or name.endswith(f"_{how}"):
            return how, name.removeprefix(f"{how}_").removesuffix(f"_{how}")
    return None


def name_of(metric: object) -> str:
    """What to call a metric, or a caller's own function, in a message or on an axis."""
    found = lookup(metric)
    return found.name if found else score_metric(metric) or getattr(metric, "__name__", str(metric))


def full_name(metric: object) -> str:
    """Like `name_of`, but seeing through an average: "TPR macro" is "macro_recall"."""
    averaged = split_average(metric)
    return f"{averaged[0]}_{name_of(averaged[1])}" if averaged else name_of(metric)


def traits(metric: object) -> tuple[int, float, float]:
    """Which way any metric is better, and its lowest and highest values, as far as we know."""
    if isinstance(metric, str) and not lookup(metric):
        metric = (split_average(metric) or ("", canonical(metric)))[1]
        metric = metric.removeprefix("samples_").removesuffix("_samples")
    if found := lookup(metric):
        return found.better, found.low, found.high
    name = score_metric(metric) or (metric if isinstance(metric, str) else "")
    if name.startswith("top") and name.endswith("accuracy"):
        return HIGHER, 0, 1
    better = SCORE_METRICS.get(name) or _OTHER_METRICS.get(name)
    return (better, 0, _ABOVE_ONE.get(name, 1)) if better else (NEITHER, -inf, inf)


def unknown(metric: object, known: Iterable[str]) -> InputError:
    if not isinstance(metric, str):
        return InputError(f"{quoted(metric)} is not a metric here. Pass a name, such as 'recall'.")
    name, known = canonical(metric), list(known)
    usual = "'roc_auc' or 'brier'" if "roc_auc" in known else "'accuracy' or 'mcc'"
    hint = _ELSEWHERE.get(name) or suggestion(name, known) or f" Try a name such as {usual}."
    return InputError(f"There is no metric named {quoted(metric)} here.{hint}")
