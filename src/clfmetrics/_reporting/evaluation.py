"""`evaluate`: check the caller's columns, and make a model of each."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from .._core import ClassProbabilities
from .._core.class_tables import column_names
from .._core.errors import InputError
from .._core.inputs import (
    as_list,
    as_number,
    check_same_index,
    checked_counts,
    checked_probabilities,
    columns,
    numbers,
    plain,
    refuse_empty,
)
from .._core.labels import check_labels, distinct, listed_labels, settle_positive
from .._core.multilabel import indicated
from .._core.sweep import warn_if_labels
from .._core.text import quoted
from .._decision import Choice, Cost
from .model import Model, Truth
from .report import Report
from .summary import ORDERS, summarise

MAX_GROUPS = 1000


def evaluate(
    y_true: Iterable[Any],
    *,
    y_pred: Iterable[Any] | Mapping[str, Iterable[Any]] | None = None,
    scores: Iterable[float] | Mapping[str, Iterable[float]] | None = None,
    probabilities: Any = None,
    confidence: Iterable[float] | None = None,
    positive: Any = None,
    labels: Iterable[Any] | None = None,
    threshold: float | Choice | None = None,
    weights: Iterable[float] | None = None,
    groups: Iterable[Any] | None = None,
    ids: Iterable[Any] | None = None,
    multilabel: bool = False,
    before: Iterable[Any] | None = None,
    mix: Mapping[Any, float] | None = None,
    cost: Cost | Mapping[tuple[Any, Any], float] | None = None,
    sort: str = "worst",
) -> Report:
    """Everything worth knowing about one or more models on the same rows.

    >>> report = evaluate([1, 1, 0, 1, 0], scores=[0.9, 0.7, 0.6, 0.4, 0.2])
    >>> report.value("recall")  # At 0.5, since the scores are probabilities.
    0.666...

    `y_pred` and `scores` are each one column, or a mapping from model name to column.
    `probabilities` has a column per class, and `confidence` is in the predicted label. `groups`
    names each row's segment, `ids` names suspect rows, `before` holds the predictions before a
    rule overrode them, and `mix` is each class's share in production. With `multilabel`, each row
    is a set of labels, or a 0 or 1 for each of `labels`. Classes are listed "worst" first, by
    "label" or by "support".
    """
    if sort not in list(ORDERS):
        raise InputError(f"sort is {quoted(sort)}. Use 'worst', 'label' or 'support'.")
    unfit = {"scores": scores, "probabilities": probabilities, "confidence": confidence}
    for name, given in {**unfit, "positive": positive, "before": before, "cost": cost}.items():
        if multilabel and given is not None:
            raise InputError(f"multilabel compares sets of labels, so it cannot take {name}.")
    labels = None if labels is None else listed_labels(labels)
    # Beside a frame of indicators, a frame of predictions is one model and not one per column.
    if multilabel and hasattr(y_true, "columns") and hasattr(y_pred, "columns"):
        y_pred = {"y_pred": y_pred}
    predicted, scored = _by_model(y_pred, "y_pred"), _by_model(scores, "scores")
    if not (predicted or scored) and probabilities is None:
        raise InputError("There is no model to evaluate. Pass y_pred, scores or probabilities.")
    if len(predicted) != 1 and not (confidence is None and before is None):
        raise InputError("confidence and before each go with exactly one column of y_pred.")
    named = {"y_true": y_true, **dict(predicted.values()), **dict(scored.values())}
    extras = {"confidence": confidence, "before": before, "groups": groups, "ids": ids}
    check_same_index("probabilities", {"probabilities": probabilities, "y_true": y_true})
    rows = _read(named, {**extras, "weights": weights}, multilabel)
    if multilabel and (size := _indicator_columns(rows["y_true"])):
        labels = labels or column_names(y_true) or list(range(size))
        for place, given in named.items():  # A frame is read by its column names.
            rows[place] = indicated(given if column_names(given) else rows[place], place, labels)
    truth = Truth(
        rows["y_true"],
        None if weights is None else checked_counts(rows["weights"]),
        labels,
        multilabel,
    )
    refuse_empty(len(truth.y_true) if truth.weights is None else sum(truth.weights))
    classes: list[Any] = []
    if not multilabel:
        label_columns = {place: rows[place] for place, _ in predicted.values()}
        truth, classes = _with_positive(truth, label_columns, positive, required=bool(scored))
    if len(scored) > 1 and set(scored) == set(map(str, classes)):
        raise InputError(
            "scores has a column for each class, but takes one for each model. Pass the positive "
            "class's column alone, or pass them all as probabilities."
        )
    threshold = threshold.threshold if isinstance(threshold, Choice) else threshold
    threshold = None if threshold is None else as_number(threshold, "threshold")

    built = [
        (name, Model(truth, scores=numbers(rows[place], place), threshold=threshold))
        for name, (place, _) in scored.items()
    ]
    for name, (place, _) in predicted.items():
        sure = None if confidence is None else numbers(rows["confidence"], "confidence")
        converted = _as_scores(truth, rows[place], sure) if len(classes) < 3 else None
        model = Model(
            truth, y_pred=rows[place], scores=converted, confidence=sure, threshold=threshold
        )
        built.append((name, model))
    if probabilities is not None:
        built.append(
            ("probabilities", _of_probabilities(truth, probabilities, positive, threshold))
        )
    models = dict(built)
    if len(models) < len(built):
        raise InputError("Two models have the same name. Give each its own.")
    if threshold is not None and not any(model.sweep for model in models.values()):
        raise InputError("threshold needs scores for a positive class. Pass both, or leave it out.")
    for model in models.values():
        if model.sweep and not model.y_pred:
            warn_if_labels(model.sweep)
    segments = None if groups is None else _segments(rows["groups"], truth.weights)
    data = summarise(models, segments, rows.get("ids"), rows.get("before"), mix, cost, sort)
    return Report(data, models, rows.get("ids"), cost)


def _by_model(given: Any, argument: str) -> dict[str, tuple[str, Any]]:
    """Each model's name -> what an error calls its column, and the column."""
    names = column_names(given)
    if names is None:
        return {} if given is None else {argument: (argument, given)}
    if len(names) > 1 and set(names) == set(range(len(names))):
        raise InputError(
            f"{argument} has numbered columns. Name each after its model, or, if there is one "
            "for each class, pass them as probabilities."
        )
    return {
        str(name): (f"{argument}[{name!r}]" if len(names) > 1 else argument, given[name])
        for name in names
    }


def _read(named: dict[str, Any], extras: dict[str, Any], multilabel: bool) -> dict[str, list[Any]]:
    given = {**named, **{name: values for name, values in extras.items() if values is not None}}
    if not multilabel:
        return dict(zip(given, columns(**given)))
    for name in named:
        check_same_index(name, given)
    sets = {name: as_list(values, name) for name, values in named.items()}
    given.update({name: range(len(values)) for name, values in sets.items()})  # To check lengths.
    return {**dict(zip(given, columns(**given))), **sets}


def _indicator_columns(rows: list[Any]) -> int:
    """The length of the rows, if they are all equally long runs of 0s and 1s. Otherwise 0."""
    if not all(isinstance(row, (list, tuple)) or getattr(row, "ndim", 0) == 1 for row in rows):
        return 0
    sizes = set(map(len, rows))
    marks = (mark for row in rows for mark in row)
    fits = len(sizes) == 1 and max(sizes) > 1 and all(_is_mark(plain(m)) for m in marks)
    return max(sizes) if fits else 0


def _is_mark(value: Any) -> bool:
    return isinstance(value, (int, float)) and value in (0, 1)


def _with_positive(
    truth: Truth, predicted: dict[str, list[Any]], positive: Any, required: bool
) -> tuple[Truth, list[Any]]:
    """The truth with its positive class, if there is one; and all the classes."""
    named = {"y_true": truth.y_true, **predicted}
    seen = {name: distinct(values, name) for name, values in named.items()}
    _refuse_ids(seen, len(truth.y_true))
    classes = check_labels(named, seen, [positive, *(truth.labels or ())])
    usual = set(truth.labels or classes) <= {0, 1} or set(truth.labels or classes) <= {-1, 1}
    if positive is None and not (required or usual):
        return truth, classes
    positive = settle_positive(positive, classes)
    others = [label for label in classes if label != positive]
    mask = bytearray(map({label: label == positive for label in classes}.__getitem__, truth.y_true))
    negative = others[0] if len(others) == 1 else f"not {positive}"
    return replace(truth, mask=mask, positive=positive, negative=negative), classes


def _refuse_ids(seen: dict[str, Collection[Any]], rows: int) -> None:
    for name, own in seen.items():
        others = {label for other, labels in seen.items() if other != name for label in labels}
        unique = rows >= 20 and len(own) > 0.9 * rows and float not in map(type, own)
        if unique and len(others.intersection(own)) < len(own) / 2:
            raise InputError(
                f"{name} has {len(own):,} different values in {rows:,} rows, so it looks like an "
                "id column. Pass the column that holds the classes."
            )


def _as_scores(truth: Truth, y_pred: list[Any], sure: list[float] | None) -> list[float] | None:
    """Confidence in the predicted one of two classes, as the positive one's probability."""
    if not (sure and truth.mask):
        return None
    checked_probabilities(sure, "confidence")
    # Rounded, so that 1 - 0.55 ties with 0.45.
    return [p if label == truth.positive else round(1 - p, 15) for label, p in zip(y_pred, sure)]


def _of_probabilities(truth: Truth, given: Any, positive: Any, threshold: float | None) -> Model:
    if column_names(given) is None:
        given = as_list(given, "probabilities")
        if given and isinstance(plain(given[0]), (int, float)):
            raise InputError("probabilities has one column, not one per class. Pass it as scores.")
    value = ClassProbabilities.from_probabilities(
        truth.y_true, given, labels=truth.labels, weights=truth.weights
    )
    if positive is None and len(value.labels) > 2:  # Even if the rows hold only 0 and 1.
        truth = replace(truth, mask=None, positive=None)
    scores = None
    if truth.mask:
        settle_positive(truth.positive, value.labels)
        scores = list(value._columns[value.labels.index(truth.positive)])
    return Model(truth, scores=scores, probabilities=value, threshold=threshold)


def _segments(groups: list[Any], weights: list[float] | None) -> dict[Any, list[int]]:
    """The rows of each group."""
    seen = distinct(groups, "groups")
    if len(seen) > MAX_GROUPS:
        raise InputError(
            f"There are {len(seen):,} groups, and the limit is {MAX_GROUPS:,}. Merge some, or "
            "check that the column holds segments rather than ids."
        )
    segments: dict[Any, list[int]] = {
        g: [] for g in check_labels({"groups": groups}, {"groups": seen})
    }
    for row, group in enumerate(groups):
        if weights is None or weights[row]:
            segments[group].append(row)
    return {group: rows for group, rows in segments.items() if rows}
