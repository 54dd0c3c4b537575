"""Read tables that have a column for each class, matching columns to labels by name."""

from __future__ import annotations

from .errors import InputError
from .inputs import as_list, check_same_index, checked_counts, checked_probabilities, columns
from .labels import check_labels, distinct, listed_labels
from .text import listed, printable, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def read_class_columns(
    y_true: Iterable[Any], given: Any, labels: Iterable[Any] | None, weights: Iterable[float] | None
) -> tuple[list[Any], list[int], list[list[float]], list[float] | None]:
    """The labels, each row's position among them, a checked column for each, and the weights."""
    truth, checked_weights = columns(y_true=y_true, weights=weights)
    classes, named = _named_columns(given, None if labels is None else listed_labels(labels))
    if len(classes) < 2:
        raise InputError(
            "probabilities needs a column for each of two classes or more. "
            "For the positive class's column alone, use Sweep.from_scores."
        )
    check_same_index("probabilities", {"y_true": y_true, "probabilities": given})
    by_class = []
    for place, values in named.items():
        check_same_index(place, {"y_true": y_true, "weights": weights, place: values})
        by_class.append(checked_probabilities(columns(y_true=truth, **{place: values})[1], place))
    position = {label: i for i, label in enumerate(classes)}
    for label in distinct(truth, "y_true"):
        if label not in position:
            check_labels({"y_true": truth}, {"y_true": [label]})  # Says so if it is missing.
            raise InputError(
                f"y_true[{truth.index(label)}] is {quoted(label)}, but the columns are for "
                f"{listed(classes)}. Give every class a column, under exactly its label."
            )
    rows = list(map(position.__getitem__, truth))
    return classes, rows, by_class, None if weights is None else checked_counts(checked_weights)[:]


def _named_columns(given: Any, labels: list[Any] | None) -> tuple[list[Any], dict[str, Any]]:
    """The classes, and each one's column under the name that an error would call it."""
    if (names := column_names(given)) is not None:
        if labels is not None and set(labels) != set(names):
            raise InputError(
                f"The columns are named {listed(names)}, but labels is {listed(labels)}. "
                "Name the columns after their labels, or pass plain rows with labels."
            )
        names = labels or names
        return names, {f"probabilities[{printable(repr(name))}]": given[name] for name in names}
    if labels is None:
        raise InputError(
            "Which class is each column of probabilities for? Name them in order with labels=, "
            "such as labels=model.classes_, or pass a mapping from label to column."
        )
    by_class = list(zip(*table_rows(given, "probabilities", len(labels)))) or [()] * len(labels)
    return labels, {f"probabilities[:, {i}]": values for i, values in enumerate(by_class)}


def column_names(given: Any) -> list[Any] | None:
    """The keys of a mapping or the column names of a data frame. None for plain rows."""
    if hasattr(given, "keys") and not hasattr(given, "dtype"):  # A Series has keys too.
        return listed_labels(list(given.keys()))
    names = getattr(given, "column_names", getattr(given, "columns", None))
    return None if names is None else listed_labels(names)


def table_rows(given: Any, name: str, size: int) -> Iterable[list[Any]]:
    """The rows of a table, each checked to hold a value for each of `size` labels."""
    for position, row in enumerate(as_list(given, name)):
        values = row if type(row) is list else as_list(row, f"{name}[{position}]")
        if len(values) != size:
            raise InputError(
                f"{name}[{position}] has length {len(values)}, but there are {size} labels. "
                "Pass a value for each label in every row."
            )
        yield values


def square_rows(counts: Any, labels: list[Any]) -> list[list[Any]]:
    """A row and a column for each label. A data frame is read by label, not by position."""
    if hasattr(counts, "loc"):
        if set(counts.index) == set(counts.columns) == set(labels):
            counts = counts.loc[labels, labels]
        elif not list(counts.index) == list(counts.columns) == list(range(len(labels))):
            raise InputError(
                f"The rows and columns of counts are not each named {listed(labels)}. Use "
                "counts.reindex(index=labels, columns=labels, fill_value=0), or pass plain rows."
            )
    rows = list(table_rows(counts, "counts", len(labels)))
    if len(rows) != len(labels):
        raise InputError(
            f"counts has length {len(rows)}, but there are {len(labels)} labels. "
            "Pass a square table, with a row and a column for each label."
        )
    return rows
