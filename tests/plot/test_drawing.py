"""The font, the two back ends, ticks and thinning: everything below the charts."""

import math
import random
import string
import struct
import sys
import unicodedata
import zlib
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clfmetrics.plot import _font, _png, _svg
from clfmetrics.plot._axes import Scale, round_out, simplify, steps, thin, ticks
from clfmetrics.plot._shapes import Area, Boxes, Dots, Group, Line, Text

BLACK = "#000000"


def decode(png):
    """The rows of the red channel, read as the PNG specification says."""
    assert png[:8] == b"\x89PNG\r\n\x1a\n"
    chunks, at = {}, 8
    while at < len(png):
        end = at + 8 + int.from_bytes(png[at : at + 4], "big")
        assert zlib.crc32(png[at + 4 : end]) == int.from_bytes(png[end : end + 4], "big")
        chunks[png[at + 4 : at + 8]], at = png[at + 8 : end], end + 4
    width, height = struct.unpack(">II", chunks[b"IHDR"][:8])
    data, stride = zlib.decompress(chunks[b"IDAT"]), 1 + 3 * width
    assert len(data) == height * stride
    return [data[row * stride + 1 : (row + 1) * stride : 3] for row in range(height)]


def draw(*shapes):
    return decode(_png.render(shapes, 100, 100, 1))


def ink(rows):
    return sum(255 - value for row in rows for value in row) / 255


@pytest.mark.parametrize(
    ("shape", "area"),
    [
        (Boxes([(10, 20, 30, 5)], BLACK), 150),
        (Boxes([(-10, 95, 30, 50)], BLACK), 100),
        (Dots([(50, 50)], BLACK, 20), math.pi * 400),
        (Line([(10, 10), (40, 50)], BLACK, 4), 50 * 4 + math.pi * 4),
        (Line([(10, 10), (50, 10), (10, 10)], BLACK, 4), 40 * 4 + math.pi * 4),
        (Line([(10, 50), (85, 50)], BLACK, 4, (10, 10)), 4 * (10 * 4 + math.pi * 4)),
        (Area([(10, 10), (90, 20), (10, 70)], BLACK, 0.5), 80 * 60 / 2 * 0.5),
    ],
)
def test_a_shape_covers_its_area(shape, area):
    assert ink(draw(shape)) == pytest.approx(area, rel=0.02)


def test_edges_are_smooth():
    assert len(set(b"".join(draw(Line([(5, 5), (95, 40)], BLACK, 2))))) > 10


def test_a_group_moves_its_shapes():
    inner = Group(30, 40, [Boxes([(1, 2, 3, 4)], BLACK)], "", {})
    assert draw(inner) == draw(Boxes([(31, 42, 3, 4)], BLACK))


def test_png_without_zlib(monkeypatch):
    shapes = [Text(5, 90, "no zlib", 40), Line([(0, 0), (300, 200)], "#123456", 3)]
    packed = _png.render(shapes, 300, 200, 1)
    monkeypatch.setitem(sys.modules, "zlib", None)
    stored = _png.render(shapes, 300, 200, 1)
    assert len(stored) > 300 * 200 * 3 > len(packed)
    assert decode(stored) == decode(packed)


def test_letters_differ_and_stay_within_their_width():
    letters = string.digits + string.ascii_letters + string.punctuation + "éèêëçñåßøæłđŁİıőệ"
    pictures = set()
    for letter in letters:
        rows = decode(_png.render([Text(10, 32, letter, 36)], 56, 60, 1))
        inked = [x for x in range(56) if any(row[x] < 128 for row in rows)]
        assert 8 <= inked[0] <= inked[-1] <= 12 + _font.text_width(letter, 36), letter
        pictures.add(b"".join(rows))
    assert len(pictures) == len(letters)


def test_every_accented_european_letter_is_in_the_font():
    letters = [chr(code) for code in [*range(0xC0, 0x180), *range(0x1EA0, 0x1EFA)]]
    accented = [x for x in letters if len(unicodedata.normalize("NFD", x)) > 1]
    assert len(accented) > 200
    assert [x for x in accented if not _font.can_show(x)] == []


def test_svg_keeps_text_as_text():
    nasty = "</text><script>\"'&"
    shapes = [Group(0, 0, [Text(1, 1, nasty)], "marker", {"model": nasty})]
    root = ElementTree.fromstring(_svg.render(shapes, 9, 9, nasty, nasty))
    assert [node.text for node in root.iter() if node.text and node.text.strip()] == [nasty] * 3
    assert root.find("{*}g").get("data-model") == nasty


@pytest.mark.parametrize(
    ("low", "high", "labels"),
    [
        (0, 1, ["0", "0.2", "0.4", "0.6", "0.8", "1.0"]),
        (-3, 14, ["0", "5", "10"]),
        (0, 25000, ["0", "5,000", "10,000", "15,000", "20,000", "25,000"]),
        (
            0.9991,
            0.9994,
            ["0.99910", "0.99915", "0.99920", "0.99925", "0.99930", "0.99935", "0.99940"],
        ),
        (0, 5e-9, ["0", "1e-09", "2e-09", "3e-09", "4e-09", "5e-09"]),
    ],
)
def test_ticks(low, high, labels):
    assert [label for _, label in ticks(low, high)] == labels


@given(st.floats(-1e12, 1e12), st.floats(1e-6, 1e3))
def test_ticks_say_where_they_are(low, relative_span):
    span = max(abs(low), 1e-20) * relative_span
    marks = ticks(low, low + span)
    assert 2 <= len(marks) <= 7
    for value, label in marks:
        assert float(label.replace(",", "")) == value
        assert low - span * 1e-6 <= value <= low + span * (1 + 1e-6)


def test_an_axis_ends_on_a_tick():
    assert [round_out(0, value)[1] for value in (0, 0.93, 1, 101, 37)] == [1, 1, 1, 120, 40]


def distance(point, line):
    def to_segment(a, b):
        p, a, b = complex(*point), complex(*a), complex(*b)
        t = ((p - a) / (b - a)).real if a != b else 0
        return abs(p - a - min(1, max(0, t)) * (b - a))

    return min(map(to_segment, line, line[1:]))


def test_thinning_keeps_every_point_within_a_pixel_even_a_lone_spike():
    rng = random.Random(0)
    xs = sorted(rng.random() for _ in range(20_000))
    ys = [x * x + rng.random() / 4000 for x in xs]
    ys[5000] = 0.9
    scale = Scale(0, 1, 0, 400)
    line = simplify(thin(xs, ys, scale, scale))
    assert len(line) < 400
    assert max(distance((400 * xs[i], 400 * ys[i]), line) for i in range(0, 20_000, 50)) < 0.75


def test_steps_never_slope():
    assert steps([(0, 5), (1, 3), (4, 4)]) == [(0, 5), (0, 3), (1, 3), (1, 4), (4, 4)]
