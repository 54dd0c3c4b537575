"""A stroke font for the PNGs, and the widths by which every chart is laid out.

An em is 36 units. The pen runs along y = 0 at the baseline, 16 at the top of "x" and 23 at the top
of capitals. A row gives a character, its width, then strokes parted by ";". In a stroke, "x,y" is a
straight line, "hx,y" and "vx,y" are quarter ellipses that set out horizontally or vertically, and
"~x,y" is a corner that the next line rounds off. "@c" borrows the strokes of another character.
Widths are close to Arial's, so that one layout suits both the PNG and the SVG.
"""

from __future__ import annotations

from functools import cache, lru_cache
from unicodedata import category, east_asian_width, normalize

from ._shapes import Point

EM = 36
BOLD_STRETCH = 1.07

_ROWS = r"""
! 10 5,23 5,7;@.
" 13 4,23 4,16;9,23 9,16
# 20 8,23 4,0;16,23 12,0;2,16 18,16;2,7 18,7
$ 20 16,18 v10,22 h4,17 ~4,13 10,12 ~17,10 17,6 v10,1 h3,6;10,26 10,-3
% 32 24,23 8,0;8,23 h12,18 v8,12 h4,18 v8,23;24,11 h28,5 v24,0 h20,5 v24,11
& 24 22,0 8,15 ~6,17 6,19 v11,23 h16,19 ~16,16 10,13 ~3,10 3,6 v10,0 h20,11
' 7 3,23 3,16
( 12 9,24 ~0,9 9,-7
) 12 3,24 ~12,9 3,-7
* 14 7,23 7,13;3,21 11,15;3,15 11,21
+ 21 3,11 18,11;10.5,18 10.5,4
, 10 5,1 ~6,-3 3,-5;@.
- 12 2,8 10,8
. 10 4.5,0 4.5,1 5.5,1 5.5,0 4.5,0
/ 10 9,23 1,0
0 20 10,23 h17,11.5 v10,0 h3,11.5 v10,23
1 20 5,18 ~10,20 12,23 12,0
2 20 3,17 v10,23 h17,17 ~17,13 11,9 ~4,4 3,0 17,0
3 20 3,18 v10,23 h16,18 v9,12.5 h17,6 v10,0 h3,5
4 20 14,0 14,23 2,6 18,6
5 20 16,23 6,23 4,12 ~6,15 10,15 h17,8 v10,0 h3,5
6 20 16,19 v11,23 h3,11 v10,0 h17,7 v10,14 h3,7
7 20 3,23 17,23 ~9,13 7,0
8 20 10,13 h4,18 v10,23 h16,18 v10,13 h3,6 v10,0 h17,6 v10,13
9 20 4,4 v9,0 h17,12 v10,23 h3,16 v10,9 h17,16
: 10 4.5,15 4.5,16 5.5,16 5.5,15 4.5,15;@.
; 10 @:;@,
< 21 18,18 3,11 18,4
= 21 3,15 18,15;3,7 18,7
> 21 3,18 18,11 3,4
? 20 3,18 v10,23 h17,18 ~17,15 13,13 ~10,11 10,7;10,1 10,0
@ 36 25,16 23,5 v26,2 h33,12 v19,23 h3,8 v19,-6 ~26,-6 30,-3;24,10 v18,16 h11,7 v16,2 h24,10
A 24 2,0 12,23 22,0;6,8 18,8
B 24 4,12 13,12 h19,18 v13,23 4,23 4,0 14,0 h21,6 v13,12
C 26 23,17 ~21,23 14,23 h3,11.5 v14,0 ~21,0 23,7
D 26 4,0 4,23 12,23 h23,11.5 v12,0 4,0
E 24 @F;4,0 21,0
F 22 20,23 4,23 4,0;4,12 18,12
G 28 24,18 ~22,23 15,23 h3,11.5 v15,0 ~21,0 24,3 24,11 15,11
H 26 4,0 4,23;22,0 22,23;4,12 22,12
I 10 5,0 5,23
J 18 14,23 14,6 v8,0 h2,6
K 24 4,0 4,23;21,23 4,7;10,13 22,0
L 20 4,23 4,0 18,0
M 30 4,0 4,23 5,23 15,0 25,23 26,23 26,0
N 26 4,0 4,23 22,0 22,23
O 28 14,23 h25,11.5 v14,0 h3,11.5 v14,23
P 24 4,0 4,23 14,23 h21,17 v14,10 4,10
Q 28 @O;16,5 25,-2
R 26 4,0 4,23 15,23 h22,17 v15,11 4,11;14,11 22,0
S 24 20,18 v12,23 h4,18 ~4,14 12,12 ~21,10 21,6 v12,0 h3,6
T 22 2,23 20,23;11,23 11,0
U 26 4,23 4,9 v13,0 h22,9 22,23
V 24 2,23 12,0 22,23
W 34 2,23 9,0 17,23 25,0 32,23
X 24 3,23 21,0;21,23 3,0
Y 24 2,23 12,10 22,23;12,10 12,0
Z 22 3,23 19,23 2,0 20,0
[ 10 8,23 4,23 4,-7 8,-7
\ 10 1,23 9,0
] 10 2,23 6,23 6,-7 2,-7
^ 17 3,12 8.5,23 14,12
_ 20 1,-6 19,-6
` 12 4,24 8,20
a 20 4,12 v10,16 h16,11 16,0;16,9 9,8.5 h3,4 v8,0 h16,6
b 20 4,23 4,0;4,8 v11,16 h17,8 v11,0 h4,8
c 18 16,12 v10,16 h3,8 v10,0 h16,4
d 20 16,23 16,0;16,8 v9,16 h3,8 v9,0 h16,8
e 20 3,8.5 17,8.5 v10,16 h3,8 v10,0 ~15,0 16.5,3
f 10 10,23 h5,19 5,0;1,16 9,16
g 20 16,16 16,0 v10,-7 h4,-4;16,8 v9,16 h3,8 v9,1 h16,8
h 20 4,23 4,0;@n
ı 8 4,0 4,16
i 8 @ı;4,22 4,23
ȷ 8 4,16 4,-4 v0,-7
j 8 @ȷ;4,22 4,23
k 18 4,23 4,0;15,16 4,5;8,9 16,0
l 8 4,23 4,0
m 30 4,16 4,0;4,9 v10,16 h15,11 15,0;15,9 v21,16 h26,11 26,0
n 20 4,16 4,0;4,9 v11,16 h16,11 16,0
o 20 10,16 h17,8 v10,0 h3,8 v10,16
p 20 4,16 4,-7;4,8 v11,16 h17,8 v11,0 h4,8
q 20 16,16 16,-7;16,8 v9,16 h3,8 v9,0 h16,8
r 12 4,16 4,0;4,9 v11,16
s 18 14.5,13 v9,16 h3,12 ~3,9.5 9,8.3 ~15,7 15,4 v9,0 h3,4
t 10 4.5,21 4.5,3 v9,0;1,16 9,16
u 20 16,16 16,0;16,7 v9,0 h4,5 4,16
v 18 2,16 9,0 16,16
w 26 2,16 7,0 13,16 19,0 24,16
x 18 2,16 16,0;16,16 2,0
y 18 2,16 9,0;16,16 8,-3 ~7,-7 3,-7
z 18 3,16 15,16 2,0 16,0
{ 12 10,23 h6,19 6,13 v2,8 h6,3 6,-3 v10,-7
| 9 4.5,23 4.5,-7
} 12 2,23 h6,19 6,13 v10,8 h6,3 6,-3 v2,-7
~ 21 3,10 ~6,15 10.5,11 ~15,7 18,12
ß 22 4,0 4,17 v10,23 h16,18 ~16,16 13,14 ~10,12 15,9 ~19,7 19,4 v14,0 ~10,0 9,2
æ 32 @a;16,8.5 29,8.5 v22,16 h16,8 v23,0 ~27,0 29,3
Æ 36 1,0 13,23 33,23;18,23 18,0 33,0;18,12 32,12;6,8 18,8
œ 34 @o;17,8.5 31,8.5 v24,16 h17,8 v24,0 ~29,0 31,3
Œ 36 33,23 14,23 h3,11.5 v14,0 33,0;19,23 19,0;19,12 32,12
ø 20 @o;18,18 2,-2
Ø 28 @O;25,24 3,-1
ł 8 @l;0,9 8,15
Ł 20 @L;0,9 11,16
đ 20 @d;10,20 20,20
Đ 26 @D;0,12 12,12
Ð 26 @Đ
ð 20 @o;17,8 ~17,19 7,23;7,18 16,23
þ 20 @b;@p
Þ 24 4,0 4,23;4,18 14,18 h21,12 v14,5 4,5
ħ 20 @h;0,20 10,20
Ħ 26 @H;1,18 25,18
ŧ 10 @t;1,9 9,9
Ŧ 22 @T;6,11 16,11
ŋ 20 @n;16,0 16,-3 v11,-7
Ŋ 26 @N;22,0 v16,-7
ə 20 17,7.5 3,7.5 v10,0 h17,8 v10,16 ~5,16 3.5,13
– 20 1,8 19,8
— 36 1,8 35,8
’ 8 4,23 ~5,19 3,17
‘ 8 4,17 ~3,21 5,23
× 21 5,17 16,5;5,5 16,17
≤ 21 18,20 3,14 18,8;3,2 18,2
≥ 21 3,20 18,14 3,8;3,2 18,2
° 14 7,23 h11,19 v7,15 h3,19 v7,23
"""
# Accents are centred on x = 0, and stand on y = 0 unless they hang below the letter.
_ABOVE = {
    "\u0300": "-3,4 1,0",
    "\u0301": "-1,0 3,4",
    "\u0302": "-4,0 0,4 4,0",
    "\u0303": "-5,1 ~-3,5 0,2 ~3,-1 5,3",
    "\u0304": "-5,1 5,1",
    "\u0306": "-4,4 v0,0 h4,4",
    "\u0307": "0,1 0,2",
    "\u0308": "-4,1 -4,2;4,1 4,2",
    "\u0309": "-2,5 h2,3 v0,0",
    "\u030a": "0,0 h3,3 v0,6 h-3,3 v0,0",
    "\u030b": "-4,0 -1,4;2,0 5,4",
    "\u030c": "-4,4 0,0 4,4",
}
_ATTACHED = {
    "\u031b": "6,14 h11,20",
    "\u0323": "0,-5 0,-6",
    "\u0326": "1,-4 -1,-8",
    "\u0327": "0,0 0,-3 h3,-5 v-2,-7",
    "\u0328": "6,0 h2,-4 v7,-7",
    "\u0331": "-5,-5 5,-5",
}
_GLYPHS = {" ": (10, "")} | {
    char: (int(advance), strokes)
    for char, advance, strokes in (row.split(" ", 2) for row in _ROWS.strip().splitlines())
}


def letters(text: str) -> list[str]:
    """Split text into letters, each followed by its accents."""
    found: list[str] = []
    for char in normalize("NFD", text):
        if found and (char in _ABOVE or char in _ATTACHED):
            found[-1] += char
        else:
            found.append(char)
    return found


def can_show(text: str) -> bool:
    """Whether the font has every letter.

    >>> can_show("Łódź"), can_show("東京")
    (True, False)
    """
    return text.isascii() or all(x[0] in _GLYPHS and len(x) < 4 for x in letters(text))


def text_width(text: str, size: float, bold: bool = False) -> float:
    """The width in pixels. For letters outside the font, it is a generous guess."""
    units = sum(map(advance, normalize("NFC", text)))
    return units * size / EM * (BOLD_STRETCH if bold else 1)


@lru_cache(maxsize=4096)
def advance(letter: str) -> int:
    base = normalize("NFD", letter)[0]
    if base in _GLYPHS:
        return _GLYPHS[base][0]
    if category(base) in ("Mn", "Cf"):
        return 0
    if category(base) == "So":  # Emoji are wider than an em.
        return 46
    return 38 if east_asian_width(base) in "WF" else 30 if base.isupper() else 25


def outline(letter: str) -> list[list[Point]]:
    """The strokes of one of `letters`, as lines through points."""
    base, accents = letter[0], letter[1:]
    if any(accent in _ABOVE for accent in accents):
        base = {"i": "ı", "j": "ȷ"}.get(base, base)
    width, source = _GLYPHS[base]
    strokes = list(_trace(source))
    top = max((y for stroke in strokes for _, y in stroke), default=16)
    for accent in accents:
        if accent in _ABOVE:
            source, rise, top = _ABOVE[accent], top + 4.5, top + 6
        else:  # The horn sits on the letter's shoulder.
            source, rise = _ATTACHED[accent], top - 16 if accent == "\u031b" else 0
        strokes += [[(x + width / 2, y + rise) for x, y in stroke] for stroke in _trace(source)]
    return strokes


@cache
def _trace(source: str) -> list[list[Point]]:
    strokes: list[list[Point]] = []
    for stroke in filter(None, source.split(";")):
        if stroke[0] == "@":
            strokes += _trace(_GLYPHS[stroke[1]][1])
            continue
        points: list[Point] = []
        corner = None
        for step in stroke.split():
            x, y = map(float, step.lstrip("hv~").split(","))
            if step[0] == "~":
                corner = x, y
                continue
            if step[0] in "hv":
                corner = (x, points[-1][1]) if step[0] == "h" else (points[-1][0], y)
            if corner:
                points += _bend(points[-1], corner, (x, y), 0.78 if step[0] in "hv" else 1)
            points.append((x, y))
            corner = None
        strokes.append(points)
    return strokes


def _bend(start: Point, corner: Point, end: Point, pull: float) -> list[Point]:
    """Inner points of a conic arc. A pull of 1 gives a parabola, and 0.707 an ellipse."""
    points = []
    for t in (0.2, 0.4, 0.6, 0.8):
        a, b, c = (1 - t) ** 2, 2 * pull * t * (1 - t), t * t
        x, y = ((a * p + b * q + c * r) / (a + b + c) for p, q, r in zip(start, corner, end))
        points.append((x, y))
    return points
