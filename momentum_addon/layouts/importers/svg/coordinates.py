"""Reads SVG's lengths, transforms and viewports. A point is (x, y, 1), and a box is its lowest and
its highest corner."""

import re
from math import cos, radians, sin, tan
from xml.etree.ElementTree import Element

import numpy as np

from ....common.arrays import Floats
from ....common.findings import MomentumError

Size = tuple[float, float]

NUMBER = r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?"
LARGEST = 1e15  # far enough from overflow to be squared
PIXELS = {"": 1.0, "px": 1.0, "in": 96.0, "pt": 96 / 72, "pc": 16.0, "em": 16.0, "rem": 16.0}
PIXELS |= {"ex": 8.0, "cm": 96 / 2.54, "mm": 96 / 25.4, "q": 96 / 101.6}
ALIGNMENT = {"Min": 0.0, "Mid": 0.5, "Max": 1.0}
EVERYWHERE = np.array([[-np.inf, -np.inf], [np.inf, np.inf]])


def check_size(largest: float) -> None:
    if not largest < LARGEST:
        raise MomentumError("The drawing has a coordinate that is too large")


def numbers(text: str) -> list[float]:
    found = [float(word) for word in re.findall(NUMBER, text)]
    check_size(max(map(abs, found), default=0.0))
    return found


def length(element: Element, name: str, whole: float, default: float = 0.0) -> float:
    """Returns an attribute in pixels. A percentage is of `whole`."""
    text = element.get(name, "").strip().lower()
    if text in ("", "auto"):
        return default
    units = PIXELS | dict.fromkeys(("%", "vw", "vh"), whole / 100)
    number = re.match(NUMBER, text)
    if not number or (unit := text[number.end() :].strip()) not in units:
        raise MomentumError(f"The {name} of a <{element.tag}> is {text[:40]!r}, not a length")
    return numbers(number[0])[0] * units[unit]


def place(element: Element, size: Size, x: str = "x", y: str = "y") -> Size:
    return length(element, x, size[0]), length(element, y, size[1])


def affine(a: float, b: float, c: float, d: float, x: float, y: float) -> Floats:
    return np.array([[a, c, x], [b, d, y], [0.0, 0.0, 1.0]])


def shift(x: float, y: float = 0.0) -> Floats:
    return affine(1, 0, 0, 1, x, y)


def transform(element: Element) -> Floats:
    matrix, text = shift(0), element.get("transform", "")
    for step in text.lower().split(")"):
        name, _, values = step.partition("(")
        match name.strip(", \t\r\n"), numbers(values):
            case "" | "none", []:
                continue
            case "matrix", [_, _, _, _, _, _] as entries:
                own = affine(*entries)
            case "translate", [_] | [_, _] as offset:
                own = shift(*offset)
            case "scale", [_] | [_, _] as factors:
                own = affine(factors[0], 0, 0, factors[-1], 0, 0)
            case "rotate", [_] | [_, _, _] as turn:
                c, s, (x, y) = cos(radians(turn[0])), sin(radians(turn[0])), turn[1:] or (0, 0)
                own = affine(c, s, -s, c, x, y) @ shift(-x, -y)
            case "skewx", [angle]:
                own = affine(1, 0, tan(radians(angle)), 1, 0, 0)
            case "skewy", [angle]:
                own = affine(1, tan(radians(angle)), 0, 1, 0, 0)
            case _:
                raise MomentumError(f"The transform {text[:60]!r} is not valid SVG")
        matrix = matrix @ own
    return matrix


def view_box(element: Element) -> list[float] | None:
    box = numbers(element.get("viewBox", ""))
    return box if len(box) == 4 and min(box[2:]) > 0 else None


def fitted(element: Element, size: Size) -> tuple[Floats, Size]:
    """Returns the matrix that fits an element's viewBox into a viewport, and the size within."""
    if not (box := view_box(element)):
        return shift(0), size
    how, inner = element.get("preserveAspectRatio", ""), np.array(box[2:])
    scale = np.array(size) / inner
    if "none" not in how:
        scale[:] = scale.max() if "slice" in how else scale.min()
    sides = re.search(r"x(Min|Mid|Max)Y(Min|Mid|Max)", how)
    share = np.array([ALIGNMENT[side] for side in sides.groups()] if sides else 0.5)
    x, y = (size - inner * scale) * share - box[:2] * scale
    return affine(scale[0], 0, 0, scale[1], x, y), (box[2], box[3])


def box_of(points: Floats) -> Floats:
    flat = points.reshape(-1, 3)[:, :2]
    return np.array([flat.min(axis=0, initial=np.inf), flat.max(axis=0, initial=-np.inf)])


def overlap(a: Floats, b: Floats) -> Floats:
    return np.array([np.maximum(a[0], b[0]), np.minimum(a[1], b[1])])
