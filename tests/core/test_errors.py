"""Every refusal, with its whole text: the cause, the place and the remedy."""

import math
import pickle
import re
from pathlib import Path

import pytest

import clfmetrics
from clfmetrics import BinaryConfusion, ConfusionMatrix, InfeasibleError, InputError, Sweep

NAMES = {
    **{name: getattr(clfmetrics, name) for name in clfmetrics._core.__all__},
    "nan": math.nan,
    "inf": math.inf,
    "binary": BinaryConfusion(tp=1, fp=1, fn=8, tn=90),
    "matrix": ConfusionMatrix([[1, 2], [0, 3]], labels=["a", "b"]),
    "sweep": Sweep.from_scores([1, 0], [2.5, -1.0]),
}
# The file holds a call on one line, its message on the next, and then a blank line.
CASES = re.findall(
    r"^>>> (.+)\n((?:.+\n)+)", Path(__file__).with_name("errors.txt").read_text(), re.M
)


@pytest.mark.parametrize(("call", "message"), CASES, ids=[call for call, _ in CASES])
def test_message(call, message):
    with pytest.raises(InputError) as caught:
        eval(call, dict(NAMES))
    assert str(caught.value) == message.rstrip("\n")


def test_errors_are_value_errors_that_survive_transport():
    error = pickle.loads(pickle.dumps(InfeasibleError("no", closest=3)))
    assert (str(error), error.closest) == ("no", 3)
    assert isinstance(error, ValueError) and type(error).__module__ == "clfmetrics"


def test_unlike_things_do_not_add():
    for other in (NAMES["matrix"], 1, 0.0):
        with pytest.raises(TypeError):
            NAMES["binary"] + other
        with pytest.raises(TypeError):
            other + NAMES["binary"]


def test_a_sweep_says_how_to_build_it():
    with pytest.raises(TypeError, match=r"Build one with Sweep\.from_scores"):
        Sweep([1, 0], [0.2, 0.4])


def test_methods_and_functions_with_defaults_are_metrics():
    class Prices:
        def bill(self, confusion, each=3):
            return each * confusion.fn

    assert NAMES["binary"].value(Prices().bill) == 24
