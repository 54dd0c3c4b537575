"""What a report says, and in what order, whatever the format."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple, Union

from .._core.confusion import CELLS
from .._core.text import number, quoted
from .._stats.baseline import BaselineTest
from .model import Model
from .summary import AREAS, LOSSES, PER_CLASS, Data

MOST_FINDINGS, MOST_ROWS = 4, 200
_AT_THRESHOLD = ["accuracy", "balanced_accuracy", "precision", "recall", "specificity", "f1", "mcc"]
_BY_GROUP = ["roc_auc", "accuracy", "precision", "recall", "f1", "exact_match", "macro_f1"]


class Table(NamedTuple):
    """A heading row and a body. The first `left` columns are names."""

    rows: Sequence[Sequence[object]]
    left: int = 1


Block = Union[str, list[str], Table]  # A paragraph, bullet points, or a table.


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]
    model: str | None = None


def headline(data: Data) -> str:
    positive = "" if data["positive"] is None else f", positive class {quoted(data['positive'])}"
    return f"Classifier report: {data['n']:,} {'weighted ' * data['weighted']}rows{positive}"


def titled(name: str, title: str, models: Collection[str]) -> str:
    """A model's heading. A lone model that the caller did not name needs no name."""
    unnamed = len(models) == 1 and name in ("scores", "y_pred", "probabilities")
    return title[0].upper() + title[1:] if unnamed else f"{name}: {title}"


def sections(data: Data, models: dict[str, Model], notes: Sequence[Section]) -> Iterator[Section]:
    yield from notes
    summaries = data["models"]
    findings = sorted(
        (rank, place, f"{name}: " * (len(summaries) > 1) + f"{f['message']} {f['advice']}")
        for place, (name, summary) in enumerate(summaries.items())
        for rank, f in enumerate(summary["findings"])
    )
    texts = [text for *_, text in findings]
    yield Section("Findings", [texts[:MOST_FINDINGS] or "Nothing stands out."])
    weights = next(iter(models.values())).truth.weights
    if weights and isinstance(weights[0], float):
        note = "There are no intervals or tests, since fractional weights give no sample size."
        yield Section("Weights", [note])
    if data["comparisons"]:
        advice = "An area averages over all thresholds. Compare at the one you would ship, too."
        tests = [comparison["text"] for comparison in data["comparisons"]]
        areas = any(comparison["metric"] == "roc_auc" for comparison in data["comparisons"])
        yield Section("Comparison", [tests, *[advice] * areas])
    for name, summary in summaries.items():
        for title, blocks in _of_model(summary, models[name]):
            yield Section(titled(name, title, models), blocks, name)
    if texts[MOST_FINDINGS:]:
        yield Section("Lesser findings", [texts[MOST_FINDINGS:]])


def _of_model(s: Data, model: Model) -> Iterator[tuple[str, list[Block]]]:
    if model.sweep:
        yield "over all thresholds", _over_thresholds(s)
    verdict = [str(BaselineTest(**s["baseline_test"]))] if "baseline_test" in s else []
    if model.confusion:
        where = "as predicted" if s["threshold"] is None else f"at threshold {s['threshold']!r}"
        note = "The baseline always guesses the commoner class."
        figures = _figures(s, _AT_THRESHOLD)
        yield where, [Table(model.confusion._rows()), figures, " ".join(verdict or [note])]
    if "best_f1" in s:
        yield f"best F1, at threshold {s['best_f1']['threshold']!r}", _tuned(s["best_f1"], s)
    if "per_class" in s and (not model.confusion or len(s["per_class"]) > 2):
        if not model.confusion:
            overall = [name for name in s["metrics"] if name.partition("_")[2] not in PER_CLASS]
            overall = [name for name in overall if name != "majority_accuracy"]
            yield "overall", [_figures(s, overall), *verdict]
        yield "by class", _by_class(s, model)
    for key, (title, arrange) in _OPTIONAL.items():
        if key in s:
            yield title, arrange(s[key], s)


def _figures(s: Data, names: Sequence[str]) -> Table:
    rows = [("metric", "value", "95% interval", "baseline")]
    for name in names:
        ends, baseline = s["intervals"].get(name), s["baseline"].get(name)
        span = f"{number(ends['low'])} to {number(ends['high'])}" if ends else ""
        rows.append((name, number(s["metrics"][name]), span, _shown(baseline)))
    return Table(rows)


def _shown(value: Any) -> str:
    return "" if value is None else number(value)


def _over_thresholds(s: Data) -> list[Block]:
    rows = list(_figures(s, AREAS).rows)
    if not (fit := s.get("calibration")):
        note = "The scores are not probabilities, so there is no default threshold."
        return [Table(rows), *[note] * (s["threshold"] is None)]
    for name in LOSSES:
        baseline = _shown(fit.get(f"{name}_baseline"))
        rows.append((name.replace("ece", "calibration error"), number(fit[name]), "", baseline))
    return [Table(rows)]


def _tuned(best: Data, s: Data) -> list[Block]:
    where = "as predicted" if s["threshold"] is None else f"at {s['threshold']!r}"
    shown = {f"at {best['threshold']!r}": best["metrics"], where: s["metrics"]}
    shown = {heading: metrics for heading, metrics in shown.items() if "tp" in metrics}
    names = (*CELLS, "precision", "recall", "f1")
    rows = [(heading, *(number(m[name]) for name in names)) for heading, m in shown.items()]
    note = "This threshold was tuned on these rows, so expect a little less from new ones."
    return [Table([("threshold", *names), *rows]), note]


def _by_class(s: Data, model: Model) -> list[Block]:
    def cell(row: Data, name: str) -> str:
        ends = row["intervals"].get(name)
        span = (
            "-".join(f"{ends[end]:.2f}".lstrip("0")[:3] for end in ("low", "high")) if ends else ""
        )
        return f"{number(row[name])} {span}".strip()

    shown = s["per_class"][:MOST_ROWS]
    rows = [(r["label"], *(cell(r, n) for n in PER_CLASS), number(r["support"])) for r in shown]
    averages = [name[:-3] for name in s["metrics"] if name.endswith("_f1")]
    means = [(how, *(number(s["metrics"][f"{how}_{n}"]) for n in PER_CLASS)) for how in averages]
    blocks: list[Block] = [Table([("class", *PER_CLASS, "support"), *rows])]
    if any(row["intervals"] for row in shown):
        blocks.append("Beside each value is its 95% interval.")
    blocks += _left_out(s["per_class"], "classes")
    blocks.append(Table([("average", *PER_CLASS), *means]))
    if any(row[name] != row[name] for row in s["per_class"] for name in PER_CLASS):
        blocks.append("In an average, an undefined value counts as 0.")
    if len(shown) <= 12 and not model.truth.multilabel:
        blocks.append(Table(model.matrix._fitted_rows()))
    elif pairs := [
        (p["true"], p["predicted"], number(p["count"])) for p in s.get("most_confused", ())
    ]:
        blocks.append(Table([("most confused: true", "predicted", "rows"), *pairs], left=2))
    from ..plot._figure import label_key

    if key := [(f"#{i}", label) for i, label in label_key(model.matrix.labels).items()]:
        blocks.append(Table([("in pictures", "class"), *key[:MOST_ROWS]], left=2))
    return blocks


def _left_out(rows: Sequence[Any], what: str) -> list[Block]:
    rest = len(rows) - MOST_ROWS
    return [f"{rest:,} more {what} are in the JSON and CSV forms of the report."] * (rest > 0)


def _records(records: Sequence[Data], names: Sequence[str], left: int = 1) -> Table:
    rows = [[r[n] if i < left else _shown(r[n]) for i, n in enumerate(names)] for r in records]
    return Table([names, *rows[:MOST_ROWS]], left)


def _reweighted(moved: Data, s: Data) -> list[Block]:
    if not moved:
        return ["These rows lack a class, so they cannot be re-weighted."]
    tested = {"prevalence": s["baseline"].get("average_precision"), **s["metrics"]}
    rows = [(name, number(tested[name]), number(value)) for name, value in moved.items()]
    where = "" if s["threshold"] is None else f", at threshold {s['threshold']!r}"
    note = f"The same rows{where}, re-weighted to each class's share in production."
    return [note, Table([("metric", "these rows", "production"), *rows])]


def _cost(cost: Data, s: Data) -> list[Block]:
    prices = ", ".join(f"{cell} {price:g}" for cell, price in cost.get("prices", {}).items())
    lines = [f"Each costs: {prices}." if prices else "A mistake that is not listed costs 1."]
    if cost["total"] is not None:
        where = "as predicted" if s["threshold"] is None else f"at threshold {s['threshold']!r}"
        lines.append(f"The total is {number(cost['total'])} {where}.")
    if best := cost.get("cheapest"):
        lines.append(
            f"The least is {number(best['value'])}, at threshold {best['threshold']!r}, "
            "which was tuned on these rows."
        )
    return [lines]


def _coverage(levels: list[Data], _: Data) -> list[Block]:
    if not levels:
        return ["At no confidence is the model 90% accurate."]
    rows = [{**level, "required": f"{level['required']:.0%}"} for level in levels]
    for row in rows:
        row["threshold"] = repr(row["threshold"]) if row["deferred"] else "any"
    return [
        "From this confidence up the model can act alone, deferring the rest to a person. "
        "The thresholds were tuned on these rows.",
        _records(rows, ("required", "threshold", "coverage", "accuracy", "deferred"), left=2),
    ]


def _suspects(found: Data, _: Data) -> list[Block]:
    note = (
        f"Rows flagged for review: {found['flagged']:,}. Some will be hard rather than wrong. "
        "Below are the labels that the model disputes most, with a margin of -1 for certainty."
    )
    rows = [{**row, "flagged": "yes" if row["flagged"] else "no"} for row in found["top"]]
    key = "row" if all(row["id"] == row["row"] for row in rows) else "id"
    note += " Rows count from 0." * (key == "row")
    table = _records(rows, (key, "label", "preferred", "flagged", "margin"), left=4)
    return [note, table] if found["top"] else ["The model disputes no label."]


def _overrides(effect: Data, _: Data) -> list[Block]:
    touched = [row for row in effect["per_class"] if row["fixed"] or row["broken"]]
    touched.sort(key=lambda row: row["fixed"] - row["broken"])
    text = (
        "The rule changed {changed} rows: it fixed {fixed} and broke {broken}. Accuracy went "
        "from {accuracy_before} to {accuracy_after} (p = {p_value})."
    ).format(**{key: number(value) for key, value in effect.items() if key != "per_class"})
    return [text, _records(touched, ("label", "fixed", "broken")), *_left_out(touched, "classes")]


def _groups(groups: list[Data], s: Data) -> list[Block]:
    names = [name for name in _BY_GROUP if name in s["metrics"]][:5]
    table = _records([{**group["metrics"], **group} for group in groups], ("group", "n", *names))
    gaps: list[Block] = [[gap["text"] for gap in s["gaps"]]] if s["gaps"] else []
    return [table, *_left_out(groups, "groups"), *gaps]


_OPTIONAL: dict[str, tuple[str, Any]] = {
    "reweighted": ("at the production mix", _reweighted),
    "cost": ("cost", _cost),
    "coverage": ("acting alone", _coverage),
    "suspects": ("suspected mislabels", _suspects),
    "overrides": ("effect of the overrides", _overrides),
    "groups": ("by group", _groups),
}
