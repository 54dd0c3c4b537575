"""Arrays, series and frames are known by their methods, so small stand-ins do for them here."""

import pytest

from clfmetrics import (
    BinaryConfusion,
    ClassProbabilities,
    InputError,
    MultiLabelConfusion,
    accuracy,
    roc_auc,
)

from ..oracle import cells


class Array:
    """An array or one of its scalars, whose contents only `tolist` gives."""

    def __init__(self, values):
        self.values = values

    def tolist(self):
        return self.values


class Index(tuple):
    def equals(self, other):
        return self == other


class Series(Array):
    dtype = object

    def __init__(self, values, index=(0, 1)):
        self.values, self.index = values, Index(index)

    def keys(self):
        return self.index

    def to_numpy(self):
        raise AssertionError("This could turn integers into floats.")


class Frame:
    def __init__(self, columns, rows, index=(0, 1)):
        self.columns, self.rows, self.index = columns, rows, Index(index)

    def __getitem__(self, name):
        return [row[self.columns.index(name)] for row in self.rows]

    def to_numpy(self):
        return Array(self.rows)


class Table(Array):
    columns = ("only",)  # As in Arrow, whose tables have no `to_numpy`.


class NotAvailable:
    def __eq__(self, other):
        raise TypeError("neither true nor false")

    __hash__ = object.__hash__


@pytest.mark.parametrize(
    "wrap",
    [
        Array,
        Series,
        Table,
        lambda values: list(map(Array, values)),
        lambda values: Frame(["only"], [[value] for value in values]),
    ],
)
def test_a_column_however_it_comes(wrap):
    assert roc_auc(wrap([0, 1]), wrap([0.25, 0.75])) == 1
    confusion = BinaryConfusion.from_labels(wrap([0, 1]), [1, 1], weights=wrap([2, 3]))
    assert cells(confusion) == (3, 2, 0, 0)


def test_a_value_that_cannot_be_compared_is_missing():
    with pytest.raises(InputError, match=r"^y_pred\[1\] is missing"):
        accuracy([0, 1], [0, NotAvailable()])
    with pytest.raises(InputError, match="but an indicator is 0 or 1"):
        MultiLabelConfusion.from_indicators([[NotAvailable()]], [[1]], labels=["a"])


SQUARE = [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    "call",
    [
        lambda index: accuracy(Series([0, 1]), Series([0, 1], index)),
        lambda index: (
            MultiLabelConfusion.from_sets(Series([[0], [1]]), Series([[0], [1]], index)).exact_match
        ),
        lambda index: (
            MultiLabelConfusion.from_indicators(
                Series(SQUARE), Series(SQUARE, index), labels=[0, 1]
            ).exact_match
        ),
        lambda index: (
            ClassProbabilities.from_probabilities(
                Series([0, 1]), Series(SQUARE, index), labels=[0, 1]
            ).matrix.accuracy
        ),
        lambda index: (
            ClassProbabilities.from_probabilities(
                Series([0, 1]), {0: [1, 0], 1: Series([0, 1], index)}
            ).matrix.accuracy
        ),
    ],
)
def test_rows_are_never_paired_across_different_indexes(call):
    assert call((0, 1)) == 1
    with pytest.raises(InputError, match="have different indexes"):
        call((1, 0))


def test_the_columns_of_a_frame_are_matched_by_name():
    frame = Frame(["b", "a"], [[0, 1], [0, 1]])
    assert ClassProbabilities.from_probabilities(["a", "a"], frame).matrix.accuracy == 1
    for names, row in ((["a", "b"], [1, 0]), (["x", "y"], [0, 1])):  # Other names go by position.
        assert MultiLabelConfusion.from_indicators([row, row], frame, labels=names).exact_match == 1


def test_each_row_of_a_table_may_be_an_array():
    rows = [Array([0.75, 0.25]), iter([0.25, 0.75])]
    assert ClassProbabilities.from_probabilities([0, 1], rows, labels=[0, 1]).brier == 1 / 16


def test_what_only_looks_like_a_column_or_a_number_is_refused():
    class Complex(complex):  # NumPy's will drop its imaginary part if asked.
        def __float__(self):
            return self.real

    with pytest.raises(InputError, match=r"^y_true is the single value 1\."):
        accuracy(Array(1), [1])
    with pytest.raises(InputError, match=r"^scores\[0\] is 1j, which is not a number\."):
        roc_auc([0, 1], [Complex(1j), 2])
