"""Whatever the input, a chart is well formed, and no text is cut, covered or unreadable."""

from itertools import combinations
from math import inf

import pytest

from clfmetrics import ConfusionMatrix, Sweep, plot
from clfmetrics.plot._figure import label_key
from clfmetrics.plot._font import can_show, text_width
from clfmetrics.plot._shapes import Group, Text

from .awkward import LABELS, MATRICES, PLAIN, SWEEPS, figures
from .svg import curves, markers, numbers, parse, texts

FIGURES = dict(figures())


def placed(shapes, left=0, top=0):
    for shape in shapes:
        if isinstance(shape, Group):
            yield from placed(shape.shapes, left + shape.x, top + shape.y)
        elif isinstance(shape, Text):
            yield shape._replace(x=left + shape.x, y=top + shape.y)


def box(text):
    length = max(text_width(form, text.size, text.bold) for form in (text.text, text.plain))
    before, after, half = text.align * length, (1 - text.align) * length, text.size / 2
    if text.upright:
        return text.x - half, text.y - after, text.x + half, text.y + before
    return text.x - before, text.y - half, text.x + after, text.y + half


@pytest.mark.parametrize("name", FIGURES)
def test_layout(name):
    figure = FIGURES[name]
    words = list(placed(figure._shapes))
    assert all(can_show(text.plain) for text in words)
    boxes = [(*box(text), text.text) for text in words]
    for left, top, right, bottom, text in boxes:
        assert 0 <= left <= right <= figure.width, text
        assert 0 <= top <= bottom <= figure.height, text
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (a, b)
    for node in parse(figure).iter():
        assert node.tag.split("}")[1] in ("svg", "title", "desc", "rect", "path", "text", "g")
        assert "id" not in node.attrib
        assert "n" not in node.get("d", "")  # Neither "nan" nor "inf".


def test_labels_stay_text():
    shown = texts(FIGURES["confusion: labels"])
    assert {"<script>", "=1+1", "a|b", r"red\x1b[31m\x00\ud800", "''", "'#2'", "東京"} <= set(shown)


def test_the_key_counts_positions_in_the_matrix_whatever_the_order_drawn():
    key = {8: "東京", 9: "שלום", 10: "🙂", 11: "W" * 300}
    assert FIGURES["confusion: labels"].key == FIGURES["per_class: labels"].key == key
    assert label_key(LABELS) == key


def test_a_png_shows_the_number_and_an_svg_the_label():
    figure = plot.confusion(ConfusionMatrix([[1, 0], [0, 1]], labels=["a", "東京"]))
    assert [t.plain for t in placed(figure._shapes) if t.text == "東京"] == ["#2", "#2"]
    twin = plot.confusion(ConfusionMatrix([[1, 0], [0, 1]], labels=["a", "大阪"]))
    assert figure.to_png(scale=1) == twin.to_png(scale=1)
    assert figure.to_svg() != twin.to_svg()


def test_models_and_titles_join_the_key():
    assert plot.roc({"a": PLAIN, "新": PLAIN}, title="題").key == {2: "新", 3: "題"}


def test_one_class_has_no_roc_curve_and_says_so():
    figure = FIGURES["roc: no positives"]
    assert (curves(figure), "AUC undefined" in texts(figure)) == ([], True)


def test_minus_infinity_has_its_own_place():
    assert "-inf" in texts(plot.histogram(SWEEPS["some -inf"]))
    assert "-inf" not in texts(plot.histogram(PLAIN))


def test_a_class_without_rows_gets_no_bar():
    assert "a" not in texts(plot.per_class(MATRICES["no rows"]))


@pytest.mark.parametrize("chart", [plot.histogram, plot.strip])
def test_a_threshold_of_minus_infinity_is_left_of_every_row(chart):
    figure = chart(Sweep.from_scores([1, 0, 1], [-inf, 1, 2]), threshold=-inf)
    (slot,) = [node for node in parse(figure).findall("{*}text") if node.text == "-inf"]
    assert numbers(markers(figure)[0].get("transform"))[0] < float(slot.get("x")) - 6
