"""What the charts share: their input, their wording, and the markers that a slider can move.

A marker in an SVG is a group drawn about its own origin:

    <g class="clf-marker" data-model="new" data-x="fpr" data-x-map="0 1 62 436"
       data-y="recall" data-y-map="0 1 430 60" transform="translate(70.1 98.6)">

`data-x` and `data-y` name what the axes measure: "threshold" or a metric's canonical name. Each map
is "low high start end": clamp a value to low..high, and its pixel is that far from start to end. To
move the marker, set `transform`; where a value is undefined, set `visibility="hidden"`.

- An upright line has `data-x="threshold"` and no `data-y`: its y is 0.
- On the cost curve, `data-x` is "fixed", `data-at` holds that x, and `data-y` is "normalized_cost",
  which is `at * fnr + (1 - at) * fpr`. That may pass the top of the axis: hide it then.
- `data-model` is the model's name, or "" where the chart was given one bare sweep.

Its caption is the `<text>` within `<g class="clf-label" data-model="new">`, and reads "threshold
0.37". A point's caption stays in the legend. A line's caption is inside the marker, and needs
`text-anchor` "start" in the first fifth of the axis, "end" in the last, and otherwise "middle".
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from math import inf, isfinite
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from .._core import BinaryConfusion, BinnedSweep, Sweep
from .._core.errors import InputError
from .._core.inputs import as_number
from .._core.names import name_of
from .._core.text import listed, printable, quoted
from ._axes import Scale, simplify
from ._figure import Page
from ._shapes import BLUE, GREEN, INK, ORANGE, PAPER, Dots, Group, Line, Point, Shape, Text

if TYPE_CHECKING:
    from .._decision import Choice

AnySweep = Union[Sweep, BinnedSweep]
Sweeps = Union[AnySweep, Mapping[Any, AnySweep]]
Threshold = Union[float, "Choice", None]
Thresholds = Union[Threshold, Mapping[Any, Threshold]]
Entry = tuple[Sequence[Shape], Union[str, Group]]

MOST_CURVES = 50
MOST_CLASSES, SHOWN_OF_MANY = 100, 40
SAMPLE = ((-11, 0), (11, 0))  # The line beside a caption in the legend.
# After Okabe and Ito. The first two differ in lightness, and the others in their dashes too.
_COLORS = (BLUE, ORANGE, GREEN, "#a8447f", INK, "#56b4e9", "#c24a00")
_DASHES = ((), (), (7, 5), (0.5, 4), (10, 4, 0.5, 4))
_CAPTIONS = {"fpr": "false-positive rate", "fnr": "false-negative rate", "youden": "Youden's J"}


class Model(NamedTuple):
    sweep: AnySweep
    threshold: float | None
    key: str  # The name in full, for scripts.
    prefix: str  # The name as captions start with it.
    pen: Line


def pen(index: int) -> Line:
    """The look of one curve among several, as the legend shows it."""
    return Line(SAMPLE, _COLORS[index % len(_COLORS)], 2, _DASHES[index % len(_DASHES)])


def curve(style: Line, points: Sequence[Point], among: int = 1) -> Line:
    return style._replace(points=simplify(points, max(0.2, among / 25)))


def expect(value: object, name: str, *kinds: type) -> None:
    if not isinstance(value, kinds):
        build = "ConfusionMatrix.from_labels(y_true, y_pred)"
        if Sweep in kinds:
            build = "Sweep.from_scores(y_true, scores)"
        raise InputError(f"{name} is of type {type(value).__name__}. Build one with {build}.")


def check_count(count: int, name: str) -> None:
    if not 1 <= count <= MOST_CURVES:
        raise InputError(f"There are {count:,} {name}. Pass from 1 to {MOST_CURVES}.")


def read_threshold(given: object) -> float | None:
    return None if given is None else as_number(getattr(given, "threshold", given), "threshold")


def read_models(page: Page, sweeps: Sweeps, threshold: Thresholds) -> list[Model]:
    named = dict(sweeps) if isinstance(sweeps, Mapping) else {"": sweeps}
    check_count(len(named), "sweeps")
    chosen = threshold if isinstance(threshold, Mapping) else dict.fromkeys(named, threshold)
    if strays := [name for name in chosen if name not in named]:
        known = f"Use {listed(named)}" if isinstance(sweeps, Mapping) else "Pass one number"
        raise InputError(f"threshold names {quoted(strays[0])}, which is not a model. {known}.")
    models = []
    for index, (name, sweep) in enumerate(named.items()):
        bare = sweep is sweeps
        expect(sweep, "sweeps" if bare else f"sweeps[{quoted(name)}]", Sweep, BinnedSweep)
        prefix = "" if bare else f"{page.name(name)}: "
        cut = read_threshold(chosen.get(name))
        models.append(Model(sweep, cut, printable(name), prefix, pen(index)))
    return models


def class_names(page: Page, value: BinaryConfusion | AnySweep) -> list[str]:
    if value._positive in (None, 1, "1"):
        return ["positive", "negative"]
    name = page.name(value._positive)
    return [name, f"not {name}"]


def caption(page: Page, metric: object) -> str:
    name = name_of(metric)
    if name in ("mcc", "npv", "fdr") or (name[:1] == "f" and name[1:2].isdigit()):
        return name.upper()
    return _CAPTIONS.get(name) or page.name(name.replace("_", " "))


def amount(count: float) -> str:
    """A count in full, or a weight to about three digits."""
    if count >= 1e9 or (count < 100 and isinstance(count, float)):
        return f"{count:.3g}"
    return f"{count:,.0f}"


def percent(share: float, decimals: int = 1) -> str:
    """A share that never rounds to all or nothing.

    >>> [percent(share) for share in (0, 0.0001, 0.5, 0.9999, 1)]
    ['0%', '<0.1%', '50.0%', '>99.9%', '100%']
    >>> percent(0.005, decimals=0), percent(0.995, decimals=0)
    ('<1%', '>99%')
    """
    if not 0 < share < 1:
        return f"{share:.0%}" if share == share else "undefined"
    text, least = f"{share:.{decimals}%}", 10**-decimals
    return {0.0: f"<{least:g}%", 100.0: f">{100 - least:g}%"}.get(float(text[:-1]), text)


def sizes(sweep: AnySweep) -> str:
    positives, negatives = sweep._ranking.positives.total, sweep._ranking.negatives.total
    text = f"{amount(positives)} positive and {amount(negatives)} negative"
    text += " rows" if sweep._whole else " by weight"
    if sweep._prevalence:
        text += f", restated at a prevalence of {sweep._prevalence:g}"
    return text + ("." if sweep._edges is None else ", known only at the edges of their bins.")


def _label(threshold: float, model: str, y: float = 0, align: float = 0) -> Group:
    shown = quoted(threshold).removesuffix(".0")
    if len(shown) > 10 and abs(threshold) < 1000 and not 0.999 < threshold < 1:
        shown = f"{threshold:.5g}"
    text = Text(0, 0, f"threshold {shown}", align=align)
    return Group(0, y, [text], "clf-label", {"model": model})


def _axis(letter: str, measures: str, scale: Scale) -> dict[str, str]:
    return {
        letter: measures,
        f"{letter}-map": " ".join(repr(x).removesuffix(".0") for x in astuple(scale)),
    }


def mark_line(
    page: Page, threshold: float | None, x: Scale, top: float, bottom: float, slot: float = 0
) -> None:
    """A threshold of -inf flags every row, so it stands left of any `slot` for such scores."""
    if threshold is not None:
        along = (x(threshold) - x.start) / (x.end - x.start)
        label = _label(threshold, "", top - 14, 0 if along < 0.2 else 1 if along > 0.8 else 0.5)
        shapes: list[Shape] = [Line([(0, top - 5), (0, bottom)], INK, 1.5), label]
        data = {"model": "", **_axis("x", "threshold", x)}
        if slot:
            data["floor"] = f"{x.start - slot:g}"
        at = x(threshold) if threshold > -inf else x.start - slot
        page.shapes.append(Group(at, 0, shapes, "clf-marker", data))


def mark_point(
    page: Page, model: Model, across: tuple[str, Scale, float], up: tuple[str, Scale, float]
) -> Entry:
    """Draw the model's threshold, given what each axis measures, its scale and the value there."""
    assert model.threshold is not None
    (_, x, x_value), (_, y, y_value) = across, up
    rings = ((PAPER, 7), (INK, 5.5), (model.pen.color, 4))
    dot: list[Shape] = [Dots([(0, 0)], color, radius) for color, radius in rings]
    data = {"model": model.key, **_axis("x", *across[:2]), **_axis("y", *up[:2])}
    if across[0] == "fixed":
        data["at"] = repr(x_value)
    shown = isfinite(x_value) and isfinite(y_value)
    left, top = (x(x_value), y(y_value)) if shown else (0, 0)
    page.shapes.append(Group(left, top, dot, "clf-marker", data, shown))
    return dot, _label(model.threshold, model.key)
