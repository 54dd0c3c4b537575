"""Check labels, settle which class is positive, and mark its rows."""

from __future__ import annotations

from contextvars import ContextVar

from .errors import InputError, warn
from .inputs import column, is_missing, missing_error, plain
from .text import listed, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from typing import Any

MAX_CLASSES = 100_000

# Off while a report counts the same labels many times over. Each thread has its own.
WARN_OF_SLIPS = ContextVar("WARN_OF_SLIPS", default=True)

_ORDINARY = {str, int, bool}  # Never missing, and never a fraction.
BINARY_CODINGS = {frozenset({0, 1}), frozenset({-1, 1})}
_SWAP_0_AND_1 = bytes.maketrans(b"\0\1", b"\1\0")


def mark_positives(named: dict[str, list[Any]], positive: Any) -> tuple[list[bytearray], Any]:
    """For each column a mask, with a byte of 1 for each positive row; and the positive label."""
    positive = plain(positive)
    if positive is None or (type(positive) in (int, bool) and positive == 1):
        masks = zeros_and_ones(named.values())
        if masks:
            has_rows = bool(masks[0])  # An empty shard takes no label, so that it adds to any.
            return masks, 1 if has_rows and positive is None else positive
    seen = {name: distinct(values, name) for name, values in named.items()}
    labels = check_labels(named, seen, expected=[positive])
    positive = settle_positive(positive, labels)
    mark = {label: bool(label == positive) for label in labels}.__getitem__
    return [bytearray(map(mark, values)) for values in named.values()], positive


def zeros_and_ones(columns: Iterable[list[Any]]) -> list[bytearray] | None:
    """Labels that are already 0 and 1 are their own mask, built and checked wholly in C."""
    masks = []
    for values in columns:
        try:
            masks.append(bytearray(values))
        except (TypeError, ValueError):
            return None
        if masks[-1].translate(None, b"\0\1"):
            return None
    return masks


def inverted(mask: bytearray) -> bytearray:
    return mask.translate(_SWAP_0_AND_1)


def both(first: bytearray, second: bytearray) -> bytes:
    """The rows marked in both masks. As two long integers, they take a single `&`."""
    common = int.from_bytes(first, "big") & int.from_bytes(second, "big")
    return common.to_bytes(len(first), "big")


def distinct(values: list[Any], name: str) -> Collection[Any]:
    """A column's labels, each once, in order of appearance."""
    try:
        return dict.fromkeys(values)
    except TypeError:
        for position, value in enumerate(values):
            if not _hashable(value):
                raise InputError(
                    f"{name}[{position}] is {quoted(value)}, which is not a single label. Pass one "
                    "label per row: for one-hot or probability rows, the largest one's class."
                ) from None
            if is_missing(value):
                raise missing_error(f"{name}[{position}]", value) from None
        raise


def check_labels(
    named: dict[str, list[Any]], seen: dict[str, Collection[Any]], expected: Collection[Any] = ()
) -> list[Any]:
    """Check the labels `seen` in each named column, and return them all, sorted if they can be.

    The columns are read only to find the position of a fault.
    """

    def place(name: str, label: Any) -> str:
        rows = enumerate(named[name])
        same = (i for i, row in rows if row is label or (not is_missing(row) and row == label))
        return f"{name}[{next(same)}]"

    union: dict[Any, str] = {}
    for name, labels in seen.items():
        if not set(map(type, labels)) <= _ORDINARY:
            for label in filter(is_missing, labels):
                position = next(i for i, row in enumerate(named[name]) if row is label)
                raise missing_error(f"{name}[{position}]", label)
        union.update(dict.fromkeys(labels, name))

    if "y_true" in seen and len(seen) > 1 and (score := _stray_score(seen, expected)):
        name, value = score
        remedy = "Choose a threshold first: y_pred = [s >= 0.5 for s in scores]."
        raise InputError(
            f"{place(name, value)} is {quoted(value)}, which looks like a score rather than a "
            f"label.\n{'The true labels go first.' if name == 'y_true' else remedy}"
        )
    if clash := mixed_kinds(union):
        one, other = (f"{place(union[label], label)} is {quoted(label)}" for label in clash)
        raise InputError(
            f"{one} but {other}: labels of these two types never match. Convert them to one type."
        )
    check_class_count(len(union))
    if WARN_OF_SLIPS.get() and not warn_of_lookalikes(union) and {"y_true", "y_pred"} <= {*seen}:
        warn_of_other_coding(seen["y_true"], seen["y_pred"], len(named["y_true"]))
    return in_order(union)


def check_class_count(classes: int) -> None:
    if classes > MAX_CLASSES:
        raise InputError(
            f"There are {classes:,} different labels, and the limit is {MAX_CLASSES:,}. "
            "Check that the column holds classes rather than ids or scores."
        )


def listed_labels(labels: Iterable[Any]) -> list[Any]:
    """A `labels` argument: the classes, each once, in the caller's order."""
    given = column(labels, "labels")
    seen = distinct(given, "labels")
    check_labels({"labels": given}, {"labels": seen})
    if len(seen) < len(given):
        firsts = [*seen, None]
        position = next(i for i, label in enumerate(given) if label is not firsts[i])
        raise InputError(f"labels[{position}] repeats {quoted(given[position])}. List each once.")
    return list(map(plain, given))


def in_order(labels: Iterable[Any]) -> list[Any]:
    """Labels sorted where they can be, and otherwise as they came."""
    unsorted = list(map(plain, labels))
    try:
        return sorted(unsorted)
    except TypeError:
        return unsorted


def mixed_kinds(labels: Collection[Any]) -> tuple[Any, Any] | None:
    """Two labels, such as "1" and 1, whose types show a conversion that was forgotten."""
    if len(set(map(type, labels))) < 2:
        return None
    examples: dict[object, Any] = {}
    for label in labels:
        for kind in (str, bytes, (int, float)):
            if isinstance(plain(label), kind):
                examples.setdefault(kind, label)
    found = list(examples.values())
    return (found[0], found[1]) if len(found) > 1 else None


def _stray_score(
    seen: dict[str, Collection[Any]], expected: Collection[Any]
) -> tuple[str, float] | None:
    """A fraction among the labels, unless truth and prediction agree that it is a class."""
    fractions = [
        (name, label)
        for name, labels in seen.items()
        if not set(map(type, labels)) <= _ORDINARY
        for label in labels
        if _is_fraction(label) and label not in expected
    ]
    for name, label in fractions:
        if label not in seen["y_true"]:
            return name, label
    only_in_truth = {name for name, _ in fractions} == {"y_true"}  # Are the arguments swapped?
    return fractions[0] if only_in_truth and not any(map(_is_fraction, expected)) else None


def _is_fraction(label: Any) -> bool:
    return hasattr(label := plain(label), "__float__") and bool(label % 1)


def _hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def warn_of_lookalikes(labels: Iterable[Any]) -> bool:
    """Whether some labels differ only by case or spaces, which draws a warning."""
    first_spelling: dict[str, str] = {}
    alike: dict[str, None] = {}
    for label in labels:
        if isinstance(label, str):
            first = first_spelling.setdefault(label.strip().casefold(), label)
            if first is not label:
                alike.update({first: None, label: None})
    if alike:
        warn(
            f"The labels {listed(alike)} differ only by case or surrounding spaces, and count as "
            "different classes. If that is a slip, clean them with label.strip().lower().",
            alike,
        )
    return bool(alike)


def warn_of_other_coding(true: Collection[Any], predicted: Collection[Any], rows: int) -> None:
    """Warn of predictions written in other terms than the truth: "1.0" for "1", or -1 for 0."""
    strangers = [label for label in predicted if label not in true]
    if not strangers or min(len(true), len(predicted)) < 2 or rows < max(20, 2 * len(true)):
        return  # A few rows, or a shard of one class, can lack any label by chance.
    signs_and_bits = {frozenset(true), frozenset(predicted)} == BINARY_CODINGS
    whole_scores = frozenset(true) in BINARY_CODINGS and len(strangers) > 10
    if signs_and_bits or whole_scores or len(strangers) == len(predicted):
        warn(
            f"y_pred holds {listed(in_order(strangers))}, but the true labels are "
            f"{listed(in_order(true))}, so those rows count as wrong. If that is a slip, write "
            "both in the same labels, or threshold the scores.",
            strangers,
        )


def one_is_positive(labels: Iterable[Any]) -> bool:
    """Whether the labels are coded so that the positive class goes without saying."""
    return any(map(frozenset(labels).issubset, BINARY_CODINGS))


def settle_positive(positive: Any, labels: list[Any]) -> Any:
    if positive is None:
        if not labels:
            return None
        if one_is_positive(labels):
            return 1
        remedy = "Name it with positive=..."
        if len(labels) > 2:
            remedy += ", for one class against the rest, or average over the classes."
        raise _no_positive("Which class is positive? The", labels, remedy)
    if not _hashable(positive) or is_missing(positive):
        raise InputError(f"positive is {quoted(positive)}, which is not a label. Name one class.")
    if positive not in labels and (len(labels) > 1 or mixed_kinds([positive, *labels])):
        raise _no_positive(f"positive is {quoted(positive)}, but the", labels, "Name one.")
    return positive


def _no_positive(opening: str, labels: list[Any], remedy: str) -> InputError:
    if any(map(_is_fraction, labels)):
        remedy = "These look like scores: the true labels go first."
    return InputError(f"{opening} labels are {listed(labels)}. {remedy}")
