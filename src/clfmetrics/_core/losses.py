"""How good probabilities are as probabilities: log loss and the Brier score."""

from __future__ import annotations

from math import fsum, inf, log, log1p
from operator import mul

from .arithmetic import divide
from .errors import InputError
from .inputs import as_number
from .text import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    Loss = Callable[[Sequence[float], bool], Iterable[float]]


def surprise(probabilities: Sequence[float], happened: bool) -> Iterable[float]:
    """Minus the log of the probability given to what happened. Infinite if that was 0."""
    if happened:
        return [-log(p) if p else inf for p in probabilities]
    return [-log1p(-p) if p < 1 else inf for p in probabilities]


def clipped_surprise(clip: float) -> Loss:
    """`surprise`, as if no probability were nearer than `clip` to 0 or 1."""
    clip = as_number(clip, "clip")
    if not 0 <= clip <= 0.5:
        raise InputError(f"clip is {quoted(clip)}. Pass a number from 0 to 0.5, such as 1e-15.")
    if not clip:
        return surprise
    least, most = -log1p(-clip), -log(clip)  # The losses are clipped, as 1 - clip may round to 1.
    return lambda given, happened: [min(max(x, least), most) for x in surprise(given, happened)]


def squared_error(probabilities: Sequence[float], happened: bool) -> Iterable[float]:
    """The square of the distance from each probability to what happened, 1 or 0."""
    return [(p - happened) * (p - happened) for p in probabilities]


LOSSES: dict[str, Loss] = {"log_loss": surprise, "brier": squared_error}


def mean_loss(
    loss: Loss,
    positives: tuple[Sequence[float], Sequence[float] | None],
    negatives: tuple[Sequence[float], Sequence[float] | None],
    prevalence: float | None = None,
) -> float:
    """The mean loss over two classes, each given as its probabilities and any weights above 0."""
    sums, sizes = [], []
    for (probabilities, weights), happened in ((positives, True), (negatives, False)):
        losses = loss(probabilities, happened)
        sums.append(fsum(losses if weights is None else map(mul, losses, weights)))
        sizes.append(len(probabilities) if weights is None else fsum(weights))
    if prevalence is None:
        return divide(sum(sums), sum(sizes))
    return prevalence * sums[0] / sizes[0] + (1 - prevalence) * sums[1] / sizes[1]
