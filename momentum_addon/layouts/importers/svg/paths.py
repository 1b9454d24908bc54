"""Turns path data into cubic segments.

Blender's importer is not used, since it misreads quadratic curves, arcs whose radius must grow,
and paths that pass through their first point.
"""

import re
from cmath import phase, rect
from collections.abc import Iterator
from itertools import pairwise
from math import ceil, pi, radians, sqrt, tan, tau

import numpy as np

from ....common.arrays import Floats
from ....common.findings import MomentumError
from ..files import check_piece_count, check_point_count
from .coordinates import LARGEST, NUMBER, check_size

Cubic = tuple[complex, complex, complex, complex]

ARC_STEP = pi / 4  # a cubic is then within five millionths of the radius
VALUE, FLAG = rf"[\s,]*+((?>{NUMBER}))", r"[\s,]*+([01])"  # a flag needs nothing after it
COUNTS = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "z": 0}
ARGUMENTS = {command: re.compile(VALUE * count) for command, count in COUNTS.items()}
ARGUMENTS["a"] = re.compile(VALUE * 3 + FLAG * 2 + VALUE * 2)
COMMAND = re.compile(r"[\s,]*+([^\d.+-])?")


def subpaths(data: str, name: str) -> list[Floats]:
    """Returns each unbroken run of segments. `name` is what an error calls the path."""
    runs: list[list[Cubic]] = [[]]
    here = start = 0j
    mirrored: dict[str, complex] = {}  # the handle that a smooth command would begin with
    for letter, values in _commands(data, name):
        command, origin = letter.lower(), here if letter.islower() else 0j
        given = [origin + complex(*pair) for pair in zip(values[::2], values[1::2], strict=False)]
        if command in "st":
            given.insert(0, mirrored.get(command, here))
        mirrored, run = {}, runs[-1]
        match command:
            case "m":
                end = start = given[0]
            case "c" | "s":
                first, second, end = given
                run.append((here, first, second, end))
                mirrored = {"s": 2 * end - second}
            case "q" | "t":
                handle, end = given
                run.append((here, (here + 2 * handle) / 3, (end + 2 * handle) / 3, end))
                mirrored = {"t": 2 * end - handle}
            case "a":
                end = origin + complex(*values[5:])
                run += _arc(here, end, *values[:5])
            case "h":
                run += _line(here, end := complex(origin.real + values[0], here.imag))
            case "v":
                run += _line(here, end := complex(here.real, origin.imag + values[0]))
            case _:
                run += _line(here, end := given[0] if given else start)
        here = end
        check_point_count(len(run))
        if command in "mz" and run:
            check_piece_count(len(runs))
            runs.append([])
    tables = [np.array(run) for run in runs if run]
    return [np.stack([own.real, own.imag, np.ones(own.shape)], axis=-1) for own in tables]


def _commands(data: str, name: str) -> Iterator[tuple[str, list[float]]]:
    letter, at = "", 0
    while (found := COMMAND.match(data, at)) and (found[1] or found.end() < len(data)):
        letter = found[1] or {"M": "L", "m": "l", "Z": "", "z": ""}.get(letter, letter)
        if letter.lower() not in ARGUMENTS:
            odd = letter or data[found.end()]
            raise MomentumError(f"{name} has {odd!r}, which is not an SVG path command")
        if not (arguments := ARGUMENTS[letter.lower()].match(data, found.end())):
            raise MomentumError(f"{name} lacks a number in {data[at : at + 40].strip()!r}")
        values, at = list(map(float, arguments.groups())), arguments.end()
        check_size(sum(map(abs, values)))
        yield letter, values


def _line(start: complex, end: complex) -> list[Cubic]:
    return [] if start == end else [(start, start, end, end)]


def _arc(
    start: complex, end: complex, rx: float, ry: float, tilt: float, large: float, sweep: float
) -> list[Cubic]:
    if min(abs(rx), abs(ry), abs(end - start)) < 1 / LARGEST:
        return _line(start, end)
    # It is worked out where the ellipse is a circle about the origin.
    rx, ry, axis = abs(rx), abs(ry), rect(1, radians(tilt))
    half = (end - start) / 2 / axis
    half = complex(half.real / rx, half.imag / ry)
    radius = max(1.0, abs(half))  # an ellipse that is too small grows until it reaches
    side = 1j if large != sweep else -1j
    middle = -side * half / abs(half) * sqrt(radius**2 - abs(half) ** 2)
    first = middle - half
    turn = abs(phase((middle + half) / first))
    turn = (tau - turn if large else turn) * (1 if sweep else -1)
    count = ceil(abs(turn) / ARC_STEP) or 1
    handle = 4j / 3 * tan(turn / count / 4)

    def drawn(point: complex) -> complex:
        return start + axis * complex((point - first).real * rx, (point - first).imag * ry)

    knots = [first * rect(1, turn * k / count) for k in range(count + 1)]
    return [
        (drawn(a), drawn(a + a * handle), drawn(b - b * handle), drawn(b) if k < count else end)
        for k, (a, b) in enumerate(pairwise(knots), 1)
    ]
