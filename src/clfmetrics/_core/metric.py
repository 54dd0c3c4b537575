"""What a metric is, and how a name leads to one. The formulas are in `formulas`."""

from __future__ import annotations

from math import inf, nan

from .arithmetic import as_integers, divide, restate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Fraction = tuple[float, float]
    Formula = Callable[[float, float, float, float], Fraction]

HIGHER, NEITHER, LOWER = 1, 0, -1  # Which way is better.

BY_NAME: dict[str, Metric] = {}  # Aliases too.


class Metric:
    """One formula over tp, fp, fn and tn, with all that the library knows about it.

    `fraction` gives a numerator and a denominator, so that there is one division and one
    rounding, and so that an interval can ask "how many, out of how many?".
    """

    def __init__(
        self,
        fraction: Formula,
        formula: str,
        *,
        name: str = "",
        aliases: str = "",
        better: int = HIGHER,
        bounds: tuple[float, float] = (0, 1),
        undefined: str = "there are no rows",
        proportion: bool = False,  # So many rows out of so many.
        within_class: bool = False,  # The mix of the classes does not affect it.
        count: bool = False,  # It grows with the number of rows. Its denominator is 1.
    ) -> None:
        self.fraction, self.formula = fraction, formula
        self.name, self.aliases = name or fraction.__name__, tuple(aliases.split())
        self.better = better
        self.low: float = 0 if count else bounds[0]
        self.high: float = inf if count else bounds[1]
        self.undefined = "" if count else undefined
        self.proportion, self.within_class, self.count = proportion, within_class, count

    @property
    def meaning(self) -> str:
        """The first paragraph of the formula's docstring."""
        return " ".join((self.fraction.__doc__ or "").split("\n\n")[0].split())

    @property
    def worst(self) -> float:
        """What an undefined class counts as in an average. NaN if there is no worst value."""
        worst = {HIGHER: self.low, LOWER: self.high}.get(self.better, nan)
        return float(worst) if abs(worst) < inf else nan

    def __call__(self, tp: float, fp: float, fn: float, tn: float) -> float:
        if self.count:
            return self.fraction(tp, fp, fn, tn)[0]
        if type(tp) is float and not self.proportion:  # The others multiply or subtract.
            tp, fp, fn, tn = as_integers((tp, fp, fn, tn))[0]
        numerator, denominator = self.fraction(tp, fp, fn, tn)
        return divide(numerator, denominator)

    def at_prevalence(self, prevalence: float | None) -> Callable[..., float]:
        """The metric at a stated prevalence, if any, as a function of the real counts."""
        if prevalence is None or self.within_class:
            return self.__call__  # Python calls a method faster than it calls an object.

        def restated(*counts: float) -> float:
            cells, scale = restate(counts, prevalence)
            return self(*[cell / scale for cell in cells]) if self.count else self(*cells)

        return restated


def metric(formula: str, **traits: Any) -> Callable[[Formula], Metric]:
    """Define a metric, and make it known everywhere by its name and aliases."""

    def define(fraction: Formula) -> Metric:
        defined = Metric(fraction, formula, **traits)
        BY_NAME.update(dict.fromkeys((defined.name, *defined.aliases), defined))
        return defined

    return define


def canonical(name: str) -> str:
    """A name as we spell it: "False-positive rate" becomes "false_positive_rate"."""
    return "_".join(name.lower().replace("-", " ").split())
