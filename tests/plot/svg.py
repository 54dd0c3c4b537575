"""Read a chart back from its SVG, as a browser or a slider's script would."""

import re
from xml.etree import ElementTree


def parse(figure):
    return ElementTree.fromstring(figure.to_svg())


def numbers(text):
    return [float(x) for x in re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", text)]


def texts(figure):
    return [node.text for node in parse(figure).findall(".//{*}text")]


def markers(figure):
    return parse(figure).findall("{*}g[@class='clf-marker']")


def value(marker, axis, pixel):
    """What a pixel stands for, by the marker's own map."""
    low, high, start, end = numbers(marker.get(f"data-{axis}-map"))
    return low + (pixel - start) / (end - start) * (high - low)


def position(marker):
    pixels = numbers(marker.get("transform"))
    return [value(marker, a, p) for a, p in zip("xy", pixels) if marker.get(f"data-{a}")]


def points(figure, path):
    """A path's points in the units of the axes. The figure must have a point marker."""
    marker, flat = markers(figure)[0], numbers(path.get("d"))
    return [(value(marker, "x", x), value(marker, "y", y)) for x, y in zip(flat[::2], flat[1::2])]


def curves(figure):
    return parse(figure).findall("{*}path[@stroke-width='2'][@fill='none']")
