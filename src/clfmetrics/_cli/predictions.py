"""Truth and predictions from a file: the columns that the flags name, or the obvious ones."""

from __future__ import annotations

from argparse import Namespace
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

from .._core.errors import InputError, warn
from .._core.text import listed, quoted
from .cells import find_label, is_fraction, is_number, label
from .names import role, words
from .table import Columns, Table


@dataclass(frozen=True)
class Predictions:
    """Models are keyed by column name. `positive` is None if there is no such class."""

    truth: list[Any]
    scores: dict[str, list[float]]
    predicted: dict[str, list[Any]]
    confidence: list[float] | None
    weights: list[float] | None
    positive: Any
    classes: list[Any]  # Every label seen, true or predicted.
    columns: Columns  # All that was loaded, with the extra columns asked for.
    notes: list[str]  # What was assumed and dropped, to show to the user.


def find_truth(table: Table, name: str | None, taken: Collection[int] = ()) -> int:
    """The column that --truth names, or else the only one that can be meant."""
    if name is not None:
        return table.find(name, "--truth")
    free = [i for i in range(len(table.header)) if i not in taken and _holds_labels(table, i)]
    kinds = ("truth", "label", None)
    named = {kind: [i for i in free if role(table.header[i]) == kind] for kind in kinds}
    binary = [i for i in named[None] if len(set(map(label, _sample(table, i)))) == 2]
    found = named["truth"] or named["label"] or binary
    if len(found) != 1:
        raise _unclear(table, "the true labels", "--truth", found or free)
    table.notes.append(f"Assumed --truth {quoted(table.title(found[0]))}.")
    return found[0]


def read_predictions(
    table: Table,
    args: Namespace,
    *,
    need_scores: bool = False,
    guess: bool = True,
    labels: Collection[int] = (),
    numbers: Collection[int] = (),
    text: Collection[int] = (),
) -> Predictions:
    """Load what the flags of `add_column_arguments` name, and any extra columns.

    With `need_scores`, the result has `scores` and a `positive`: predicted labels with a
    confidence are converted. Without `guess`, there may be no model at all.
    """
    if not table.sample:
        table.load()  # Says why there are no rows.
    scores = _find_all(table, args.score, "--score")
    preds = _find_all(table, args.pred, "--pred")
    confidence = next(iter(_find_all(table, args.confidence, "--confidence")), None)
    weights = next(iter(_find_all(table, args.weights, "--weights")), None)
    taken = {*scores, *preds, confidence, weights, *labels, *numbers, *text}
    truth = find_truth(table, args.truth, [i for i in taken if i is not None])
    if truth in scores or truth in preds:
        raise InputError(f"{quoted(table.title(truth))} is both the truth and a prediction.")
    if guess and not scores and not preds:
        free = [i for i in range(len(table.header)) if i != truth and i not in taken]
        scores, preds, confidence = _guess_models(table, truth, free, confidence, need_scores)
    if confidence is not None and len(preds) != 1:
        raise InputError("--confidence needs one --pred column: the label that it is sure of.")
    for i in preds:
        stray = set(_sample(table, i)) - set(_sample(table, truth))
        if len(stray) > 1 and _holds_scores(table, i) and _holds_labels(table, truth):
            raise InputError(
                f"--pred: {quoted(table.title(i))} holds scores, not labels. Give it to --score."
            )

    columns = table.load(
        labels=[truth, *preds, *labels],
        numbers=[*scores, *([] if confidence is None else [confidence]), *numbers],
        text=text,
        weights=weights,
    )
    classes = sorted(set().union(*columns.labels.values()))
    _notice_slips(classes)
    _refuse_strangers(table, columns, truth)
    by_name = {table.title(i): columns.numbers[i] for i in scores}
    predicted = {table.title(i): columns.labels[i] for i in preds}
    sure = None if confidence is None else columns.numbers[confidence]
    positive = _positive(table, args.positive, classes, list(by_name), need_scores or bool(scores))
    if len(scores) == 1 and not args.score and len(classes) == 2:
        _refuse_reversed(table.title(scores[0]), classes, positive)
    for i in scores:
        _notice_confidence(table, i, columns.numbers[i], truth)
    if need_scores and not scores:
        if sure is None or len(classes) > 2 or not 0 <= min(sure) <= max(sure) <= 1:
            raise InputError(
                "A threshold needs --score or, for two classes, "
                "--pred with a --confidence between 0 and 1."
            )
        ((name, chosen),) = predicted.items()
        # Rounded, so that 1 - 0.55 ties with 0.45.
        by_name = {name: [c if p == positive else round(1 - c, 15) for p, c in zip(chosen, sure)]}
    return Predictions(
        truth=columns.labels[truth],
        scores=by_name,
        predicted=predicted,
        confidence=sure,
        weights=None if weights is None else columns.numbers[weights],
        positive=positive,
        classes=classes,
        columns=columns,
        notes=notes_on(table),
    )


def notes_on(table: Table) -> list[str]:
    """What was assumed about a table that has been read, and how many rows were dropped."""
    rows = f"{table.dropped:,} bad row{'s' * (table.dropped != 1)}"
    dropped = [f"Dropped {rows}, such as {table.first_dropped}."] if table.dropped else []
    return [*table.notes, *dropped]


def _find_all(table: Table, names: Sequence[str] | str | None, flag: str) -> list[int]:
    names = [names] if isinstance(names, str) else names or []
    return list(dict.fromkeys(table.find(name, flag) for name in names))


def _sample(table: Table, column: int) -> list[str]:
    return [row[column] for row in table.sample if row[column].strip()]


def _holds_numbers(table: Table, column: int) -> bool:
    cells = _sample(table, column)
    return sum(map(is_number, cells)) * 2 > len(cells)


def _holds_scores(table: Table, column: int) -> bool:
    return _holds_numbers(table, column) and any(map(is_fraction, _sample(table, column)))


def _holds_labels(table: Table, column: int) -> bool:
    return bool(table.header[column]) and not _holds_scores(table, column)


def _unclear(table: Table, what: str, flag: str, candidates: list[int]) -> InputError:
    names = listed([table.title(i) for i in candidates or range(len(table.header))], 20)
    return InputError(
        f"Cannot tell which column of {table.name} holds {what}. Name it with {flag}. "
        f"The {'candidates' if candidates else 'columns'} are {names}."
    )


def _guess_models(
    table: Table, truth: int, free: list[int], confidence: int | None, need_scores: bool
) -> tuple[list[int], list[int], int | None]:
    """The columns of scores, of predicted labels and of confidence."""
    named: dict[str | None, list[int]] = defaultdict(list)
    for i in free:
        kind = role(table.header[i])
        if kind == "pred" and _holds_scores(table, i):
            kind = "score"
        if kind not in ("score", "confidence") or _holds_numbers(table, i):
            named[kind].append(i)
    given = confidence
    scores, preds, sure = named["score"], named["pred"], named["confidence"]
    classes = set(map(label, _sample(table, truth)))
    if not scores and not preds:
        scores = sure or [i for i in named[None] if _holds_scores(table, i)]
        if len(scores) != 1:
            raise _unclear(table, "the predictions", "--score or --pred", scores or free)
    elif len(preds) == 1 and confidence is None:
        if len(sure) == 1:
            confidence = sure[0]
        elif len(scores) == 1 and (len(classes) > 2 or _is_confidence(table, scores[0], preds[0])):
            confidence = scores.pop()
    # Scores such as p_cat and p_dog are one model's probabilities, not two rival models.
    if len(scores) > 1 and sum(bool(_named_class(table.header[i], classes)) for i in scores) > 1:
        if not preds or need_scores:
            raise _unclear(table, "the scores", "--score or --probabilities", scores)
        scores = []
    if preds and (len(classes) > 2 or confidence is not None):
        scores = []
    elif scores:
        preds = []
    for flag, found in (("score", scores), ("pred", preds), ("confidence", [confidence])):
        if found and not (flag == "confidence" and confidence == given):
            names = " ".join(quoted(table.title(i)) for i in found if i is not None)
            table.notes.append(f"Assumed --{flag} {names}.")
    return scores, preds, confidence


def _named_class(name: str, classes: Collection[Any]) -> list[Any]:
    """The classes that a name such as p_spam mentions."""
    spaced = f" {' '.join(words(name))} "
    return [c for c in classes if f" {' '.join(words(str(c)))} " in spaced]


def _positive(
    table: Table, given: str | None, classes: list[Any], scores: list[str], needed: bool
) -> Any:
    if given is not None:
        if len(classes) == 1 and label(given) != label(str(classes[0])):
            table.notes.append(f"No row has the positive label {quoted(given)}.")
            return given if isinstance(classes[0], str) else label(given)
        positive = find_label(given, classes, "--positive")
        if len(classes) > 2:
            rest = listed([c for c in classes if c != positive])
            table.notes.append(f"{quoted(positive)} is positive. All others are negative: {rest}.")
        return positive
    if set(classes) <= {0, 1} or set(classes) <= {-1, 1}:
        return True if isinstance(classes[0], bool) else 1
    if not needed:
        return None
    named = _named_class(scores[0], classes) if len(scores) == 1 and len(classes) == 2 else []
    if len(named) == 1 and isinstance(named[0], str) and not _is_negated(scores[0]):
        table.notes.append(f"Assumed --positive {quoted(named[0])}, from the name of the scores.")
        return named[0]
    raise InputError(
        f"Which label do high scores stand for? Name it with --positive. "
        f"The labels are {listed(classes)}."
    )


def _is_negated(name: str) -> bool:
    return not {"no", "not", "non"}.isdisjoint(words(name))


def _refuse_reversed(name: str, classes: list[Any], positive: Any) -> None:
    """Guessed scores such as prob_0 that are named after the negative class."""
    named = _named_class(name, classes)
    if named and positive not in named and not _is_negated(name):
        raise InputError(
            f"The scores {quoted(name)} are named after {quoted(named[0])}, but the positive "
            f"class is {quoted(positive)}. Pass --positive {quoted(named[0])} or, if high scores "
            f"do stand for {quoted(positive)}, --score {quoted(name)}."
        )


def _refuse_strangers(table: Table, columns: Columns, truth: int) -> None:
    """Predictions in another spelling than the truth would all count as mistakes."""
    true = set(columns.labels[truth]) if len(columns.labels) > 1 else set()
    for i, values in columns.labels.items():
        if len(true) > 1 and true.isdisjoint(values):
            raise InputError(
                f"No label in {quoted(table.title(i))} is among the true ones. It holds "
                f"{listed(sorted(set(values)))}, but {quoted(table.title(truth))} holds "
                f"{listed(sorted(true))}. Check the columns, and spell their labels alike."
            )


def _notice_slips(classes: list[Any]) -> None:
    """Warn of 'spam.' or a full-width 'spam' beside 'spam'."""
    known = set(classes)
    for text in classes if isinstance(classes[0], str) else ():
        meant = normalize("NFKC", text).rstrip(".,;")
        if meant != text and meant in known:
            warn(f"The labels {listed([meant, text])} look alike, but count as different classes.")
            return


def _is_confidence(table: Table, score: int, pred: int) -> bool:
    """Whether scores are high whichever label is predicted, so that no threshold gives it."""
    by_label = defaultdict(list)
    for row in table.sample:
        try:
            value = table.number(0, row, score)
        except InputError:
            continue
        by_label[label(row[pred])].append(value)
    lows, highs = [min(v) for v in by_label.values()], [max(v) for v in by_label.values()]
    return (
        len(lows) > 1 and 1 / len(lows) <= min(lows) and max(lows) < min(highs) <= max(highs) <= 1
    )


def _notice_confidence(table: Table, column: int, values: list[float], truth: int) -> None:
    """Warn of confidence in the predicted class: read as a score, it gives a wrong AUC."""
    name = quoted(table.title(column))
    for i, other in enumerate(table.header):
        could_be_pred = i != truth and role(other) in ("pred", "label") and _holds_labels(table, i)
        if could_be_pred and _is_confidence(table, column, i):
            remedy = f"--pred {quoted(table.title(i))} --confidence {name}"
            break
    else:
        if len(values) < 10 or not all(0.5 <= value <= 1 for value in values):
            return
        remedy = f"--confidence {name}, with the predicted labels as --pred"
    message = (
        f"{name} looks like the confidence in the predicted class, not a score for the "
        f"positive one. If so, these figures are wrong: pass {remedy}."
    )
    table.notes.append(message)
    warn(message)
