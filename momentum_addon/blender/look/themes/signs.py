"""Neon lettering and emblems. Each lies about the origin, and faces a driver who comes along Y."""

from itertools import pairwise
from random import Random

from mathutils import Vector

from .shapes import Outline, Solids, arc, block, joined, painted

# A letter's strokes join the keys of a number pad, which has 7 at its top left.
STROKES = {
    "A": "14863 46",
    "D": "178621",
    "E": "9713 45",
    "F": "179 45",
    "H": "17 39 46",
    "I": "82 79 13",
    "L": "713",
    "M": "17593",
    "N": "1739",
    "O": "17931",
    "P": "17964",
    "R": "17964 53",
    "S": "974631",
    "T": "79 82",
    "U": "7139",
    "V": "729",
    "X": "19 37",
    "Z": "7913",
}
GLYPHS = (
    "79 852 46",
    "7931 45",
    "84 86 52 13",
    "71 963 45",
    "796 51 53",
    "47 4631 85",
    "78 46 291",
)
PITCH = 0.95  # of a letter's height, from one to the next


def line(paint: str, points: Outline, weight: float) -> Solids:
    faces = []
    for start, end in pairwise(map(Vector, points)):
        along = (end - start).normalized() * weight / 2
        left, start, end = Vector((-along.y, along.x)), start - along * 0.8, end + along * 0.8
        faces.append([(x, 0.0, z) for x, z in (start - left, end - left, end + left, start + left)])
    return painted(paint, faces)


def _letter(paint: str, strokes: str, height: float) -> Solids:
    keys = ([divmod(int(key) - 1, 3) for key in stroke] for stroke in strokes.split())
    lines = ([((x - 1) * 0.3 * height, (z - 1) * 0.5 * height) for z, x in own] for own in keys)
    return joined(line(paint, points, 0.16 * height) for points in lines)


def word(paint: str, text: str, height: float) -> Solids:
    letters = (_letter(paint, STROKES[letter], height) for letter in text)
    middle = (len(text) - 1) / 2
    return joined(own.moved((k - middle) * PITCH * height) for k, own in enumerate(letters))


def banner(paint: str, count: int, height: float, rng: Random) -> Solids:
    """A framed column of invented script, to be read from either side."""
    x, z = 0.65 * height, 0.7 * height * count + 0.1 * height
    face = line(paint, [(-x, -z), (x, -z), (x, z), (-x, z), (-x, -z)], 0.07 * height)
    for k, glyph in enumerate(rng.sample(GLYPHS, count)):
        face += _letter(paint, glyph, height).moved(z=(k - (count - 1) / 2) * 1.4 * height)
    return block("SOOT", (2.2 * x, 1, 2 * z + 0.2 * x), z=-z - 0.1 * x) + face.moved(y=-1).around(2)


def chevrons(paint: str, count: int, height: float) -> Solids:
    """A row of chevrons that point to the left."""
    a, b = 0.3 * height, 0.5 * height
    upper = [(-a, 0.0, 0.0), (0.0, 0.0, 0.0), (1.3 * a, 0.0, b), (0.3 * a, 0.0, b)]
    one = painted(paint, [upper, [(x, y, -z) for x, y, z in upper[::-1]]])
    return joined(one.moved((k - (count - 1) / 2) * 2.2 * a) for k in range(count))


def emblem(paint: str, kind: int, radius: float) -> Solids:
    """An eye, a bolt in a ring or a setting sun, for a `kind` of 0, 1 or 2."""
    weight = 0.13 * radius
    if kind == 0:
        diamond = arc(radius, 0, 360, 4)
        return line(paint, diamond, weight) + line(paint, arc(0.3 * radius, 0, 360, 8), 2 * weight)
    if kind == 1:
        bolt = [(0.2, 0.6), (-0.3, -0.05), (0.3, 0.05), (-0.2, -0.6)]
        inside = line(paint, [(x * radius, z * radius) for x, z in bolt], weight)
        return inside + line(paint, arc(radius, 0, 360, 14), weight)
    dome = painted(paint, [[(x, 0.0, z) for x, z in arc(radius, 0, 180, 10)]])
    bars = ([(-x * radius, z * radius), (x * radius, z * radius)] for x, z in _SUN_BARS)
    return dome + joined(line(paint, bar, weight) for bar in bars)


_SUN_BARS = ((0.92, -0.18), (0.8, -0.46), (0.55, -0.74))  # half a length and a height, in radii
