"""Small hard inputs. The file holds NaN and Infinity, which Python's json reads."""

import json
import math
import warnings
from pathlib import Path

import pytest

import clfmetrics
from clfmetrics import ConfusionMatrix, InputError, MetricsWarning, Sweep

from ..oracle import cells, close

CASES = json.loads(Path(__file__).with_name("edge_cases.json").read_text())


def compute(case):
    quantity, columns = case["quantity"], (case["y_true"], case.get("scores", case.get("y_pred")))
    options = {name: case[name] for name in ("positive", "weights") if name in case}
    if quantity == "counts_at":
        return list(cells(Sweep.from_scores(*columns, **options).at(case["threshold"])))
    if hasattr(clfmetrics, quantity):
        return getattr(clfmetrics, quantity)(*columns, **options)
    return ConfusionMatrix.from_labels(*columns, **options).value(quantity)


def check(case):
    if case["expected"] == "error":
        with pytest.raises(InputError):
            compute(case)
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", MetricsWarning)
        result = compute(case)
    if case["expected"] == "undefined":
        assert math.isnan(result) and len(caught) == hasattr(clfmetrics, case["quantity"])
    else:
        assert result == (case["expected"] if isinstance(result, list) else close(case["expected"]))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_edge_case(case):
    check(case)
