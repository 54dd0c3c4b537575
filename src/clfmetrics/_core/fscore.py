"""F-beta: precision and recall in one number, with recall counting beta times as much."""

from __future__ import annotations

from math import inf

from .errors import InputError
from .formulas import ALL_TRUE_NEGATIVES
from .inputs import as_number
from .metric import Metric, metric
from .text import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .metric import Fraction


def _f_score(tp: float, fp: float, fn: float, per_miss: int, per_false_alarm: int) -> Fraction:
    # From counts, not from precision and recall, so that errors with no hits give 0, not NaN.
    hits = (per_miss + per_false_alarm) * tp
    return hits, hits + per_miss * fn + per_false_alarm * fp


@metric("2 * tp / (2 * tp + fp + fn)", aliases="f1_score dice", undefined=ALL_TRUE_NEGATIVES)
def f1(tp: float, fp: float, fn: float, tn: float) -> Fraction:
    """The harmonic mean of precision and recall, which is high only when both are.

    >>> BinaryConfusion(tp=6, fp=2, fn=4, tn=88).f1  # 12 / 18
    0.666...

    It ignores true negatives, and treats a miss and a false alarm as equally bad.
    """
    return _f_score(tp, fp, fn, 1, 1)


def f_beta(beta: float) -> Metric:
    """The metric named "f2", "f0.5" and so on."""
    beta = as_number(beta, "beta")
    if not 0 <= beta < inf:
        raise InputError(
            f"beta is {quoted(beta)}, but it must be finite and not negative. "
            "Use 2 to favour recall, or 0.5 to favour precision."
        )
    if beta == 1:
        return f1
    top, bottom = beta.as_integer_ratio()  # A miss weighs beta squared, kept here in integers.

    def fraction(tp: float, fp: float, fn: float, tn: float) -> Fraction:
        """A mean of precision and recall in which recall counts beta times as much."""
        return _f_score(tp, fp, fn, top * top, bottom * bottom)

    shown = repr(beta).removesuffix(".0")
    hits = f"(1 + {shown}**2) * tp"
    return Metric(
        fraction,
        f"{hits} / ({hits} + {shown}**2 * fn + fp)",
        name=f"f{shown}",
        undefined=ALL_TRUE_NEGATIVES if beta else "nothing is flagged",
    )
