"""The dictionary forms: strict JSON, with a format name and a version."""

from __future__ import annotations

from math import inf
from operator import lt

from .errors import InputError
from .inputs import as_share
from .text import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

VERSION = 1
_MAX_LABEL_DEPTH = 16


def header(kind: str) -> dict[str, Any]:
    return {"format": f"clfmetrics.{kind}", "version": VERSION}


def fields(data: Any, kind: str, *names: str) -> list[Any]:
    """The named fields of a stored value, once it is known to be ours and not too new."""
    if isinstance(data, (str, bytes)):
        raise InputError("This is text, not a dictionary. Read it with json.loads first.")
    found = data.get("format") if isinstance(data, dict) else None
    if found != f"clfmetrics.{kind}":
        what = "it names no format" if found is None else f"its format is {quoted(found)}"
        raise InputError(f"This is not a stored clfmetrics.{kind}: {what}. Check where it is from.")
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise damaged(kind, f"its version is {quoted(version)}")
    if version > VERSION:
        raise InputError(
            f"This clfmetrics.{kind} has version {quoted(version)}, and this release reads up to "
            f"version {VERSION}. Upgrade clfmetrics."
        )
    for name in names:
        if name not in data:
            raise damaged(kind, f"it has no {name!r}")
    return [data[name] for name in names]


def damaged(kind: str, why: str) -> InputError:
    return InputError(f"This stored clfmetrics.{kind} is damaged: {why}. Restore or rebuild it.")


def store_number(value: float) -> float | str | None:
    """JSON has no NaN and no infinity: they become null, "inf" and "-inf"."""
    return None if value != value else str(value) if abs(value) == inf else value


def strict(data: Any) -> Any:
    """A copy of a result that is strict JSON. A label that JSON cannot hold becomes its text."""
    if hasattr(data, "items"):
        return {str(key): strict(value) for key, value in data.items()}
    if isinstance(data, (list, tuple)):
        return list(map(strict, data))
    if isinstance(data, float):
        return store_number(data)
    return data if data is None or isinstance(data, (str, int)) else str(data)


def load_number(value: Any) -> Any:
    return float(value) if value in ("inf", "-inf") else value


def store_label(label: Any, depth: int = 0) -> Any:
    """A label as a JSON value. A tuple becomes a list."""
    if isinstance(label, tuple) and depth < _MAX_LABEL_DEPTH:
        return [store_label(part, depth + 1) for part in label]
    if label is None or isinstance(label, (str, int)):
        return label
    if isinstance(label, float) and abs(label) < inf:
        return label
    raise InputError(
        f"The label {quoted(label)} cannot be stored as JSON. "
        "Use text, numbers, booleans or tuples of them as labels."
    )


def load_label(stored: Any, kind: str, depth: int = 0) -> Any:
    if isinstance(stored, list) and depth < _MAX_LABEL_DEPTH:
        return tuple(load_label(part, kind, depth + 1) for part in stored)
    if stored is None or (isinstance(stored, (str, int, float)) and stored == stored):
        return stored
    raise damaged(kind, f"a {type(stored).__name__} stands where a label belongs")


def load_counts(stored: Any, real: Any, kind: str) -> list[float]:
    """Counts as ints if they are real and as floats if not, whatever JSON made of them."""
    if not isinstance(stored, list) or not isinstance(real, bool):
        raise damaged(kind, "its counts are not laid out as documented")
    for count in stored:
        if type(count) not in (int, float) or not 0 <= count < 1e308 or (real and count % 1):
            raise damaged(kind, f"{quoted(count)} stands where a count belongs")
    return list(map(int if real else float, stored))


def load_prevalence(stored: Any, both_classes: bool, kind: str) -> float | None:
    if stored is not None and not both_classes:
        raise damaged(kind, "it states a prevalence but lacks a class")
    return None if stored is None else as_share(stored, "The stored prevalence")


def load_labels(stored: Any, kind: str) -> list[Any]:
    if not isinstance(stored, list):
        raise damaged(kind, "its labels are not a list")
    labels = [load_label(label, kind) for label in stored]
    if None in labels or len(set(labels)) < len(labels):
        raise damaged(kind, "a label is missing or repeated")
    return labels


def store_rising(scores: Sequence[float]) -> list[Any]:
    """Rising scores, of which only the first can be -inf."""
    return [*map(store_number, scores[:1]), *scores[1:]]


def load_rising(stored: Any, kind: str) -> list[float]:
    if isinstance(stored, list):
        scores = [*map(load_number, stored[:1]), *stored[1:]]
        if set(map(type, scores)) <= {int, float} and all(map(lt, scores, [*scores[1:], inf])):
            return scores
    raise damaged(kind, "its scores are not a rising list of numbers")
