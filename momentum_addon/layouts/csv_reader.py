"""Reads a centre line from CSV, as spreadsheets and people save it."""

import csv
import re
from pathlib import Path

import numpy as np

from ..track.arrays import Floats
from ..track.problems import MomentumError
from .centre_line import ACROSS, BANK, LEFT, RIGHT, CentreLine, piece_of
from .files import check_point_count, read_bytes

MAX_TITLE_LINES = 200

# Header names, in lower case and without units or punctuation.
COLUMNS = {
    "x": ("x",),
    "y": ("y",),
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
UNITS = {"m": 1.0, "km": 1000.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048}
ANGLE_UNITS = {"rad": 1.0, "deg": np.pi / 180}
HEADERLESS = {2: ("x", "y"), 4: ("x", "y", "right", "left")}
SEPARATORS = ("\t", ";", "|", ",", " ")  # a comma comes late, as it may be a decimal mark
LINE_END = re.compile(r"\r*\n|\r")
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)

Row = tuple[int, list[str]]  # the line number, and the cells
Layout = dict[str, tuple[int, float]]  # for each meaning, its column and its factor to m or rad


def read_csv(path: Path) -> CentreLine:
    text = read_bytes(path).decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise MomentumError("The file is not UTF-8 text; save it as CSV UTF-8")
    lines = [(n, line) for n, line in enumerate(LINE_END.split(text), 1) if line.strip(' \t,;|"')]
    check_point_count(len(lines))
    try:
        layout, rows = _table(lines)
    except csv.Error as error:
        raise MomentumError(f"The file is not CSV: {error}") from error
    return _centre_line({name: _column(rows, name, *place) for name, place in layout.items()}, rows)


def _cells(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    cells = [
        cell.strip()
        for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    ]
    while cells and not cells[-1]:
        cells.pop()
    return [cell.replace("\N{MINUS SIGN}", "-") for cell in cells]


def _table(lines: list[tuple[int, str]]) -> tuple[Layout, list[Row]]:
    """The table starts at its header or, in a file without one, at the first row of numbers."""

    def rows_from(index: int, separator: str) -> list[Row]:
        kept = ((n, line) for n, line in lines[index:] if not line.lstrip().startswith("#"))
        return [(n, _cells(line, separator)) for n, line in kept]

    top = list(enumerate(lines[:MAX_TITLE_LINES]))
    for index, (number, line) in top:
        for separator in SEPARATORS:
            header = _cells(line.lstrip("# "), separator)
            if layout := _header_layout(header, number):
                data = rows_from(index + 1, separator)
                return layout, _checked([row for row in data if row[1] != header], len(header))
    for index, (number, line) in top:
        for separator in SEPARATORS:
            cells = _cells(line, separator)
            if len(cells) > 1 and all(NUMBER.fullmatch(cell) for cell in cells):
                if index:
                    _refuse_unknown_header(*lines[index - 1], separator, len(cells))
                if len(cells) not in HEADERLESS:
                    raise MomentumError(
                        f"Line {number}: {len(cells)} columns with no header could mean several "
                        "things; name them, as in 'x,y,z,width'"
                    )
                layout = {name: (k, 1.0) for k, name in enumerate(HEADERLESS[len(cells)])}
                return layout, _checked(rows_from(index, separator), len(cells))
    raise MomentumError("The file has no x and y columns and no rows of numbers")


def _refuse_unknown_header(number: int, line: str, separator: str, columns: int) -> None:
    if separator != " " and len(_cells(line, separator)) == columns:
        raise MomentumError(
            f"Line {number}: {line.strip()[:80]!r} is neither numbers nor a header "
            "with x and y columns"
        )


def _header_layout(cells: list[str], number: int) -> Layout | None:
    found: list[tuple[str, int, str]] = []
    for index, cell in enumerate(cells):
        words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower())
        unit = words.pop() if words and words[-1] in UNITS | ANGLE_UNITS else ""
        found += [
            (name, index, unit) for name, known in COLUMNS.items() if " ".join(words) in known
        ]
    names = [name for name, _, _ in found]
    if not ({"x", "y"} <= set(names) or set(names) >= EDGES):
        return None
    layout = {}
    for name, index, unit in found:
        if names.count(name) > 1:
            raise MomentumError(f"Line {number}: more than one column gives {name}")
        factor = ANGLE_UNITS.get(unit) if name == "banking" else UNITS.get(unit or "m")
        if factor is None:
            example = "banking_rad or banking_deg" if name == "banking" else f"{name}_m"
            raise MomentumError(f"Line {number}: {cells[index]!r} needs its unit, as in {example}")
        layout[name] = (index, factor)
    used = {index for index, _ in layout.values()}
    for index, cell in enumerate(cells):
        # Other columns are ignored, but one that seems to shape the road must not be.
        if index not in used and re.search(r"left|right|width|bank|^[xyz][\W_]", cell.lower()):
            raise MomentumError(f"Line {number}: the column {cell!r} is not one that is understood")
    if edges := [name for name in layout if " " in name]:
        if ("left z" in layout) != ("right z" in layout) or not set(layout) >= EDGES:
            raise MomentumError(f"Line {number}: the two edges do not have the same columns")
        if "z" in layout and "left z" not in layout:  # one height for both
            return {name: layout[name] for name in edges} | dict.fromkeys(EDGE_HEIGHTS, layout["z"])
        if "banking" in layout and "left z" not in layout:
            raise MomentumError(
                f"Line {number}: edges are banked by their heights, not by an angle"
            )
    if ("left" in layout) != ("right" in layout):
        raise MomentumError(f"Line {number}: there is a width for only one side of the road")
    return layout


def _checked(rows: list[Row], columns: int) -> list[Row]:
    if len(rows) < 2:
        raise MomentumError(f"A track needs two or more points, and the file has {len(rows)}")
    for number, cells in rows:
        if len(cells) > columns:
            raise MomentumError(
                f"Line {number} has {len(cells)} values where {columns} are expected"
            )
    return rows


def _column(rows: list[Row], name: str, index: int, factor: float) -> Floats:
    cells = [cells[index] if index < len(cells) else "" for _, cells in rows]
    for (number, _), cell in zip(rows, cells, strict=True):
        if not NUMBER.fullmatch(cell):
            raise MomentumError(f"Line {number}: {name} is {cell[:40]!r}, which is not a number")
    commas, points = ([k for k, cell in enumerate(cells) if mark in cell] for mark in ",.")
    if commas and points:
        odd = min(commas, points, key=len)[0]
        raise MomentumError(
            f"Line {rows[odd][0]}: {name} is {cells[odd]!r}, but other rows use another decimal "
            "mark; save the file without thousands separators"
        )
    values = np.array([float(cell.replace(",", ".")) for cell in cells])
    if (np.abs(values) > 1e9).any():
        odd = int(np.abs(values).argmax())
        raise MomentumError(f"Line {rows[odd][0]}: {name} is {cells[odd][:40]}, which is too large")
    return values * factor


def _centre_line(columns: dict[str, Floats], rows: list[Row]) -> CentreLine:
    zeros = np.zeros(len(rows))

    def points(prefix: str) -> Floats:
        return np.column_stack([columns.get(prefix + axis, zeros) for axis in "xyz"])

    if "left x" in columns:
        left, right = points("left "), points("right ")
        piece = piece_of((left + right) / 2)
        piece[:, ACROSS] = (right - left) / 2
        wrong = (left == right).all(axis=1)
    else:
        piece = piece_of(points(""))
        half = columns.get("width", zeros) / 2
        piece[:, LEFT], piece[:, RIGHT] = columns.get("left", half), columns.get("right", half)
        piece[:, BANK] = columns.get("banking", zeros)  # as in TUM's files, and the same as tilt
        sides = piece[:, [LEFT, RIGHT]]
        wrong = (sides.sum(axis=1) <= 0) | (sides < 0).any(axis=1)
        wrong &= "left" in columns or "width" in columns
    if wrong.any():
        raise MomentumError(f"Line {rows[wrong.argmax()][0]}: the road's width is zero or negative")
    return CentreLine([piece])
