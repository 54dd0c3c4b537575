"""Every figure of a report, as the plain data that becomes its JSON."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from math import fsum
from typing import Any

from .._core import BinaryConfusion, InputError, MultiLabelConfusion, storage
from .._core.metric import BY_NAME
from .._core.names import AVERAGES
from .._core.text import quoted
from .._decision import Choice, Cost, choose_threshold
from .._diagnosis import coverage, diagnose, group_gaps, mixes, override_effect
from .._stats import baseline_test, calibration, closed_form, compare_labels, paired_delong
from .model import Model

Data = dict[str, Any]

PER_CLASS = ("precision", "recall", "f1")
ORDERS: dict[str, Callable[[Data], float]] = {
    "worst": lambda row: row["f1"] if row["f1"] == row["f1"] else 2,
    "label": lambda row: 0,
    "support": lambda row: -row["support"],
}
_TWO_CLASS = tuple(dict.fromkeys(metric.name for metric in BY_NAME.values()))
AREAS = ("roc_auc", "average_precision")
LOSSES = ("log_loss", "brier", "ece")
_MOST_CLASSES_PAIRED = 100  # One-against-one AUC costs a step for each pair.


def summarise(
    models: dict[str, Model], segments: dict[Any, list[int]] | None, ids: Any, before: Any,
    mix: Any, cost: Any, sort: str,
) -> Data:  # fmt: skip
    truth = next(iter(models.values())).truth
    parts = {group: (truth.part(rows), rows) for group, rows in (segments or {}).items()}
    summaries = {}
    for name, model in models.items():
        summaries[name] = summary = {**_measure(model, sort, mix), **_extras(model, ids)}
        if mix is not None:
            summary["reweighted"] = _reweighted(model, mix)
        if cost is not None:
            summary["cost"] = _cost(model, cost)
        if before is not None and model.y_pred:
            effect = override_effect(truth.y_true, before, model.y_pred, weights=truth.weights)
            summary["overrides"] = {
                **{key: getattr(effect, key) for key in ("fixed", "broken", "changed", "p_value")},
                "per_class": [{"label": k, **vars(e)} for k, e in effect.per_class.items()],
                "accuracy_before": effect.before.accuracy,
                "accuracy_after": effect.after.accuracy,
            }
        if parts:
            summary.update(_groups({g: model.part(*part) for g, part in parts.items()}, sort))
    return {
        **storage.header("report"),
        "n": len(truth.y_true),
        "weighted": truth.weights is not None,
        "positive": truth.positive,
        "models": summaries,
        "comparisons": list(_comparisons(models)),
    }


def _measure(model: Model, sort: str, mix: Any = None) -> Data:
    """What is measured alike on all the rows and on a group."""
    sweep, confusion, matrix = model.sweep, model.confusion, model.matrix
    metrics: Data = {}
    data: Data = {"threshold": model.threshold, "metrics": metrics, "intervals": {}, "baseline": {}}

    def add(value: Any, names: Iterable[str]) -> None:
        metrics.update({name: value.value(name) for name in names})
        data["intervals"].update(_intervals(value, names))

    if sweep:
        add(sweep, AREAS)
        data["baseline"] = dict(zip(AREAS, (0.5, sweep.value("prevalence"))))
        if sweep._ranking.positives:
            data["best_f1"] = _tuned(choose_threshold(sweep, maximize="f1"))
    if confusion:
        add(confusion, _TWO_CLASS)
        p, q = confusion.positives, confusion.negatives
        guess = BinaryConfusion._of((p, q, p * 0, q * 0) if p > q else (p * 0, q * 0, p, q))
        data["baseline"].update({name: guess.value(name) for name in _TWO_CLASS})
    elif isinstance(matrix, MultiLabelConfusion):
        metrics.update(exact_match=matrix.exact_match, hamming_loss=matrix.hamming_loss)
    elif matrix:
        add(matrix, ("accuracy", "majority_accuracy", "balanced_accuracy", "mcc", "kappa"))
        data["baseline"] = {"accuracy": matrix.majority_accuracy, "mcc": 0.0, "kappa": 0.0}
    if matrix and model.threshold is None:
        kinds = (*AVERAGES, "samples") if model.truth.multilabel else AVERAGES
        for how, name in ((how, name) for how in kinds for name in PER_CLASS):
            metrics[f"{how}_{name}"] = matrix.average(name, how, undefined=0)  # Their worst value.
        rows = [
            {
                "label": label,
                "support": c.positives,
                **{name: c.value(name) for name in PER_CLASS},
                "intervals": _intervals(c, PER_CLASS),
            }
            for label, c in matrix.per_class.items()
        ]
        data["per_class"] = sorted(rows, key=ORDERS[sort])
    if (chances := model.probabilities) and not sweep:
        for how, name in ((how, name) for how in ("macro", "weighted") for name in AREAS):
            metrics[f"{how}_{name}"] = chances.average(name, how, undefined=0)
        names = [f"top{k}_accuracy" for k in (2, 3, 5) if k < len(chances.labels)]
        names += ["ovo_roc_auc"] * (len(chances.labels) <= _MOST_CLASSES_PAIRED)
        metrics.update({name: chances.value(name) for name in (*names, "log_loss", "brier")})
    findings = diagnose(model.main, mix=mix, threshold=model.threshold)
    if confusion and model.y_pred and (sweep or len(matrix.labels) > 2):
        # The labels decide here, so they, not a threshold, are held against the baseline.
        stale = ("no_better_than_baseline", "default_threshold_poor") if sweep else ()
        findings = [finding for finding in findings if finding.code not in stale]
        known = {finding.code for finding in findings}
        findings += [f for f in diagnose(confusion if sweep else matrix) if f.code not in known]
    data["findings"] = [dict(vars(finding)) for finding in findings]
    return data


def _intervals(value: Any, names: Iterable[str]) -> Data:
    found = ((name, closed_form(value, name)) for name in names)
    fields = ("low", "high", "level", "method")
    return {name: {key: getattr(it, key) for key in fields} for name, it in found if it}


def _tuned(choice: Choice) -> Data:
    metrics = {name: choice.confusion.value(name) for name in _TWO_CLASS}
    return {"threshold": choice.threshold, "value": choice.value, "metrics": metrics}


def _extras(model: Model, ids: Any) -> Data:
    """What is measured on all the rows only."""
    sweep, matrix, truth = model.sweep, model.matrix, model.truth
    data: Data = {}
    if matrix and not truth.multilabel:
        with suppress(InputError):  # Fractional weights allow no test.
            data["baseline_test"] = asdict(baseline_test(model.confusion or matrix))
        if model.threshold is None:
            data["most_confused"] = [dict(vars(pair)) for pair in matrix.most_confused()]
    if sweep and sweep._holds_probabilities:
        data["calibration"] = asdict(calibration(sweep))
    if sweep:
        return data
    chances = model.probabilities
    if chances:
        triage = coverage(
            chances._truth, chances._predicted, chances._confidence, weights=truth.weights
        )
    elif model.confidence and model.y_pred:
        triage = coverage(truth.y_true, model.y_pred, model.confidence, weights=truth.weights)
    else:
        return data
    data["coverage"] = []
    for required in (0.9, 0.95, 0.99):
        if triage._accurate_cuts(required):
            data["coverage"].append({"required": required, **vars(triage.at_accuracy(required))})
    if review := model.review():
        top = [dict(vars(row)) for row in review.ranked(ids, 10) if row.margin < 0]
        data["suspects"] = {"flagged": review.flagged, "top": top}
    return data


def _reweighted(model: Model, mix: Any) -> Data:
    """The headline metrics at production's mix. Empty if a class has no rows to re-weight."""
    if two := model.sweep or model.confusion:
        if not (two.positives and two.negatives):
            return {}
        given = mixes._checked(mix, [model.truth.positive])
        share = given[model.truth.positive] / (1 if mixes._partial(given) else fsum(given.values()))
        sources = (model.sweep, AREAS), (model.confusion, ("accuracy", *PER_CLASS))
        moved = [(value.at_prevalence(share), names) for value, names in sources if value]
        return {"prevalence": share, **{n: v.value(n) for v, names in moved for n in names}}
    if model.truth.multilabel:  # Each label has its own share, so only their average is known.
        shares = dict(mix.items())
        each = [
            c.at_prevalence(shares[label]) if label in shares and c.positives and c.negatives else c
            for label, c in model.matrix.per_class.items()
            if c.positives or c.flagged
        ]
        values = {name: [c.value(name) for c in each] for name in PER_CLASS if each}
        return {f"macro_{n}": fsum(x for x in v if x == x) / len(v) for n, v in values.items()}
    matrix = mixes.many_classes(model.matrix, mix)[1]
    averages = {f"macro_{name}": matrix.average(name, undefined=0) for name in PER_CLASS}
    return {"accuracy": matrix.accuracy, **averages}


def _cost(model: Model, cost: Any) -> Data:
    if not isinstance(cost, Cost):
        if not hasattr(cost, "keys") or {"fp", "fn"}.intersection(cost.keys()):
            raise InputError(
                f"cost is {quoted(cost)}. Pass a Cost, such as Cost(fp=1, fn=20), or a dictionary "
                "from (true, predicted) pairs to numbers."
            )
        if not model.matrix:
            raise InputError(
                "A cost for each pair needs predicted labels or a threshold. Give one."
            )
        return {"total": model.matrix.cost(cost, default=1), "unlisted_mistake": 1}
    if not (model.sweep or model.confusion):
        raise InputError("A Cost needs a positive class. Name one, or give a cost for each pair.")
    data: Data = {"prices": cost._prices, "total": model.confusion and cost(model.confusion)}
    if model.sweep:
        cheapest = choose_threshold(model.sweep, minimize=cost)
        data["cheapest"] = {**_tuned(cheapest), "savings": cheapest.savings}
    return data


def _groups(parts: dict[Any, Model], sort: str) -> Data:
    rows = [{"group": g, "n": len(m.truth.y_true), **_measure(m, sort)} for g, m in parts.items()]
    values: dict[Any, Any] = {
        group: m.confusion or m.sweep or m.matrix for group, m in parts.items()
    }
    if next(
        iter(parts.values())
    ).truth.multilabel:  # Compared on exact matches, as hits and misses.
        for group, value in values.items():
            hits = value.exact_match * value.total
            hits = round(hits) if isinstance(value.total, int) else hits
            values[group] = BinaryConfusion._of((hits, hits * 0, value.total - hits, hits * 0))
        gaps = [replace(gap, metric="exact_match") for gap in group_gaps(values, metrics="recall")]
    else:
        gaps = group_gaps(values)
    described = [{**vars(g), "exceeds_chance": g.exceeds_chance, "text": str(g)} for g in gaps]
    return {"groups": rows, "gaps": described}


def _comparisons(models: dict[str, Model]) -> Iterator[Data]:
    """The first model of each kind against each of the others."""
    scored = [name for name, model in models.items() if model.sweep]
    labelled = [name for name, model in models.items() if model.y_pred]
    for first, other in [(names[0], b) for names in (scored, labelled) for b in names[1:]]:
        a, b = models[first], models[other]
        truth = a.truth
        with suppress(InputError):  # Too few rows, or weights that are no sample size.
            if a.sweep and b.sweep and a.scores and b.scores and truth.mask:
                result = paired_delong(
                    truth.mask, a.scores, b.scores, a.sweep, b.sweep, truth.weights
                )
            elif a.y_pred and b.y_pred and not (truth.weights or truth.multilabel):
                result = compare_labels(truth.y_true, a.y_pred, b.y_pred, positive=truth.positive)
            else:
                continue
            fields = {key: value for key, value in vars(result).items() if key[0] != "_"}
            yield {"models": [first, other], **fields, "text": result.describe(first, other)}
