"""What the columns of a CSV file mean, by their names."""

import re

import numpy as np

from ...common.findings import MomentumError

# Header names, in lower case and without units or punctuation.
COLUMNS = {
    "x": ("x",),
    "y": ("y",),
    "longitude": ("longitude", "lon", "long", "lng"),
    "latitude": ("latitude", "lat"),
    "z": ("z", "height", "elevation", "altitude", "ele", "elev", "alt"),
    "right": ("w tr right", "width right", "right width", "w right", "right"),
    "left": ("w tr left", "width left", "left width", "w left", "left"),
    "width": ("width", "w", "track width"),
    "banking": ("banking", "bank"),
} | {
    f"{side} {axis}": tuple(
        name
        for edge in (side, f"{side} bound", f"{side} edge", f"{side} border", side[0])
        for name in (f"{edge} {axis}", f"{axis} {edge}")
    )
    for side in ("left", "right")
    for axis in "xyz"
}
EDGES, EDGE_HEIGHTS = {"left x", "left y", "right x", "right y"}, ("left z", "right z")
UNITS = {
    "m": 1.0,
    "km": 1000.0,
    "cm": 0.01,
    "mm": 0.001,
    "ft": 0.3048,
    "feet": 0.3048,
    "meters": 1.0,
    "metres": 1.0,
}
ANGLE_UNITS = {"rad": 1.0, "deg": np.pi / 180, "radians": 1.0, "degrees": np.pi / 180}
DEGREES = {"": 1.0, "deg": 1.0, "degrees": 1.0}
LENGTHS = UNITS | {"": 1.0}
UNITS_OF = {"banking": ANGLE_UNITS, "longitude": DEGREES, "latitude": DEGREES}
XY, GLOBE = {"x", "y"}, {"longitude", "latitude"}

Columns = dict[str, tuple[int, float]]  # for each meaning, its column and its factor


def is_units_row(cells: list[str]) -> bool:
    units = [cell.strip("()[] ").lower() for cell in cells]
    return bool(units) and all(u in LENGTHS or u in ANGLE_UNITS or u == "-" for u in units)


def header_columns(cells: list[str], units: list[str], number: int) -> Columns | None:
    """Reads a header, or returns None if it is none. `units` is any row of units beneath it."""
    found: list[tuple[str, int, str]] = []
    for index, cell in enumerate(cells):
        words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower())
        unit = words.pop() if words and words[-1] in UNITS | ANGLE_UNITS else ""
        unit = unit or "".join(units[index : index + 1]).strip("()[] -").lower()
        found += [
            (name, index, unit) for name, known in COLUMNS.items() if " ".join(words) in known
        ]
    names = [name for name, _, _ in found]
    if not any(needed <= set(names) for needed in (XY, GLOBE, EDGES)):
        return None
    columns = {}
    for name, index, unit in found:
        if names.count(name) > 1:
            raise MomentumError(f"Line {number}: more than one column gives {name}")
        known_units = UNITS_OF.get(name, LENGTHS)
        if unit not in known_units:
            example = " or ".join(f"{name}_{each}" for each in [u for u in known_units if u][:2])
            raise MomentumError(f"Line {number}: {cells[index]!r} needs its unit, as in {example}")
        columns[name] = (index, known_units[unit])
    used = {index for index, _ in columns.values()}
    for index, cell in enumerate(cells):
        # Other columns are ignored, but one that seems to shape the road must not be.
        if index not in used and re.search(r"left|right|width|bank|^[xyz][\W_]", cell.lower()):
            raise MomentumError(f"Line {number}: the column {cell!r} is not one that is understood")
    return _consistent(columns, number)


def _consistent(columns: Columns, number: int) -> Columns:
    if ("left" in columns) != ("right" in columns):
        raise MomentumError(f"Line {number}: there is a width for only one side of the road")
    edges = {name: place for name, place in columns.items() if " " in name}
    if not edges:
        unused = GLOBE if set(columns) >= XY else XY
        return {name: place for name, place in columns.items() if name not in unused}
    if ("left z" in edges) != ("right z" in edges) or not set(edges) >= EDGES:
        raise MomentumError(f"Line {number}: the two edges do not have the same columns")
    if "left z" in edges:
        return edges
    if "banking" in columns:
        raise MomentumError(f"Line {number}: edges are banked by their heights, not by an angle")
    return edges | dict.fromkeys(EDGE_HEIGHTS, columns["z"]) if "z" in columns else edges
