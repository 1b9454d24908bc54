"""What the columns of a CSV file mean, by their names."""

import re
from math import pi

from ...common.findings import MomentumError

# Header names, in lower case and without units or punctuation. The likeliest come first.
NAMES = {
    "x": ("x",),
    "y": ("y",),
    "longitude": ("longitude", "lon", "lng", "long", "longitude e w"),
    "latitude": ("latitude", "lat", "latitude n s"),
    "z": ("altitude", "elevation", "height", "alt", "ele", "elev", "z"),
    "right": ("w tr right", "width right", "right width", "w right", "right"),
    "left": ("w tr left", "width left", "left width", "w left", "left"),
    "width": ("width", "track width", "w"),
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
MEANINGS = {name: meaning for meaning, names in NAMES.items() for name in names}
RANKS = {name: rank for names in NAMES.values() for rank, name in enumerate(names)}
XY, GLOBE = {"x", "y"}, {"longitude", "latitude"}
EDGES = {"left x", "left y", "right x", "right y"}
FILLER = {"gps", "gnss", "location", "position", "pos", "enhanced", "wgs", "msl", "decimal"}
LENGTHS = dict.fromkeys(("m", "meters", "metres", ""), 1.0) | {"km": 1000.0, "cm": 0.01}
LENGTHS |= {"mm": 0.001, "ft": 0.3048, "feet": 0.3048}
DEGREES = dict.fromkeys(("deg", "degrees", "degree", ""), 1.0)
ANGLES = {"rad": 1.0} | dict.fromkeys(("deg", "degrees", "degree"), pi / 180) | {"radians": 1.0}
UNITS_OF = {"banking": ANGLES, "longitude": DEGREES, "latitude": DEGREES}
SHAPES_THE_ROAD = re.compile(r"\b(width|bank|banking)\b|^(\w+ )?(left|right)$|^[xyz] \w{1,2}$")

Columns = dict[str, tuple[int, float]]  # for each meaning, its column and its factor


def header_columns(header: list[str], below: list[str]) -> Columns | None:
    """Reads a header, or returns None if the row is not one. The row `below` may give its units."""
    named = [_name_and_unit(cell, "".join(below[k : k + 1])) for k, cell in enumerate(header)]
    meanings = [MEANINGS.get(name) for name, _ in named]
    on_globe = set(meanings) >= GLOBE
    if not (on_globe or set(meanings) >= XY or set(meanings) >= EDGES):
        return None
    columns: Columns = {}
    # Of a logger's several heights, the one with the likeliest name comes first.
    for index in sorted(range(len(header)), key=lambda k: RANKS.get(named[k][0], 0)):
        (name, unit), meaning = named[index], meanings[index] or ""
        units = UNITS_OF.get(meaning, LENGTHS)
        if on_globe:  # a logger's x, y, z and w are forces or a rotation
            is_ours = len(name) > 1 or (name == "z" and "x" not in meanings)
            if meaning and is_ours and " " not in meaning and unit in units:
                columns.setdefault(meaning, (index, units[unit]))
        elif meaning in columns:
            raise MomentumError(f"more than one column gives {meaning}")
        elif meaning and unit not in units:
            example = " or ".join(f"{meaning}_{each}" for each in list(units)[:2])
            raise MomentumError(f"{header[index]!r} needs its unit, as in {example}")
        elif meaning:
            columns[meaning] = (index, units[unit])
        elif SHAPES_THE_ROAD.search(name):
            raise MomentumError(
                f"the column {header[index]!r} seems to shape the road, but is not understood; "
                "rename it or delete it"
            )
    if on_globe and not set(columns) >= GLOBE:
        raise MomentumError("longitude and latitude must be in degrees")
    return _consistent(columns)


def _name_and_unit(cell: str, below: str) -> tuple[str, str]:
    *name, last = _words(cell) or [""]
    if last in LENGTHS | ANGLES:
        return " ".join(name), last
    # A cell with a digit in it is a value, not a unit.
    return " ".join([*name, last]), "" if re.search(r"\d", below) else " ".join(_words(below))


def _words(cell: str) -> list[str]:
    # A degree sign that was not saved as UTF-8 has become the replacement character.
    spaced = re.sub("(?<=[a-z])(?=[A-Z])|(?=[A-Z][a-z])", " ", re.sub("[°º\ufffd]", " deg ", cell))
    return [word for word in re.findall("[a-z]+", spaced.lower()) if word not in FILLER]


def _consistent(columns: Columns) -> Columns:
    """Refuses columns that do not belong together. If there are edges, only they are kept."""
    if ("left" in columns) != ("right" in columns):
        raise MomentumError("there is a width for only one side of the road")
    edges = {name: place for name, place in columns.items() if " " in name}
    if not edges:
        return columns
    if ("left z" in edges) != ("right z" in edges) or not set(edges) >= EDGES:
        raise MomentumError(
            "the two edges do not have the same columns; each needs x and y, and both or "
            "neither need z"
        )
    if "banking" in columns and "left z" not in edges:
        raise MomentumError(
            "edges cannot have a banking column; give their heights, as left_z and right_z"
        )
    return dict.fromkeys(("left z", "right z"), columns["z"]) | edges if "z" in columns else edges
