"""Reads a centre line from CSV, as spreadsheets and people save it."""

import csv
import re
from pathlib import Path
from typing import Any

import numpy as np

from ...common.arrays import Floats
from ...common.findings import MomentumError
from .centre_line import ACROSS, BANK, LEFT, RIGHT, CentreLine, piece_of
from .csv_header import Columns, header_columns, is_units_row
from .files import check_point_count, read_bytes
from .globe import TOLERANCE, check_places, to_metres

MAX_TITLE_LINES = 200
MAX_LINE = 10_000  # characters
OPTIONAL = ("z", "width", "banking")  # an empty one is as good as none
HEADERLESS = {2: ("x", "y"), 4: ("x", "y", "right", "left")}
SEPARATORS = ("\t", ";", "|", ",", " ")  # a comma comes late, as it may be a decimal mark
LINE_END = re.compile(r"\r{0,2}\n|\r")
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# Thousands that can be nothing else: set off by a space or an apostrophe, or with decimals after.
GROUPED = re.compile(
    r"[+-]?\d{1,3}(?:([\s'])\d{3}(?:\1\d{3})*(?:[.,]\d+)?|([.,])\d{3}(?:\2\d{3})*(?!\2)[.,]\d+)"
)
SUMMARY = re.compile(r"((grand|sub) ?)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
# A spreadsheet's error in the first cell, such as #N/A, does not make the row a comment.
COMMENT = re.compile(r"\s*(```|#(?!(N/A|NV|[A-Z/0]+[!?]|##+)\s*[,;|\s]\s*[-+.\d]))")

Row = tuple[int, list[str]]  # the line number, and the cells


def read_csv(path: Path) -> CentreLine:
    text = read_bytes(path).decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise MomentumError("The file is not UTF-8 text; save it as CSV UTF-8")
    lines = [(n, line) for n, line in enumerate(LINE_END.split(text), 1) if line.strip(' \t,;|"')]
    check_point_count(len(lines))
    if long := next((number for number, line in lines if len(line) > MAX_LINE), None):
        raise MomentumError(f"Line {long} is longer than the limit, {MAX_LINE:,} characters")
    try:
        layout, rows = _table(lines)
    except csv.Error as error:
        raise MomentumError(f"The file is not CSV: {error}") from error
    columns = {
        name: _column(rows, name, index, factor)
        for name, (index, factor) in layout.items()
        if name not in OPTIONAL or any(any(cells[index : index + 1]) for _, cells in rows)
    }
    return _centre_line(columns, rows)


def _cells(line: str, separator: str) -> list[str]:
    return _tidied(next(_reader([line], separator)))


def _reader(lines: list[str], separator: str) -> Any:
    spaced = (" ".join(line.split()) for line in lines) if separator == " " else lines
    return csv.reader(spaced, delimiter=separator, skipinitialspace=True)


def _tidied(cells: list[str]) -> list[str]:
    cells = [cell.strip().replace("\N{MINUS SIGN}", "-") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _rows(lines: list[tuple[int, str]], separator: str) -> list[Row]:
    """Splits a file into rows, without comments or totals. A quoted cell may span lines."""
    kept = [(number, line) for number, line in lines if not COMMENT.match(line)]
    reader, rows, first = _reader([*(line for _, line in kept), ""], separator), [], 0
    while first < len(kept):
        rows.append((kept[first][0], _tidied(next(reader))))
        if (first := reader.line_num) > len(kept):
            raise MomentumError(f"Line {rows[-1][0]} has a quotation mark that is never closed")
    while rows and any(map(SUMMARY.fullmatch, rows[-1][1])):
        rows.pop()
    return rows


def _table(lines: list[tuple[int, str]]) -> tuple[Columns, list[Row]]:
    """Finds the table, which starts at its header or else at the first row of numbers."""
    top = list(enumerate(lines[:MAX_TITLE_LINES]))
    for index, (number, line) in top:
        for separator in SEPARATORS:
            header = _cells(line.lstrip("# "), separator)
            below = _cells(lines[index + 1][1], separator) if index + 1 < len(lines) else []
            units = below if is_units_row(below) else []
            if layout := header_columns(header, units, number):
                data = _rows(lines[index + 1 + bool(units) :], separator)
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
                return layout, _checked(_rows(lines[index:], separator), len(cells))
    raise MomentumError("The file has no x and y columns and no rows of numbers")


def _refuse_unknown_header(number: int, line: str, separator: str, columns: int) -> None:
    if separator != " " and len(_cells(line, separator)) == columns:
        raise MomentumError(
            f"Line {number}: {line.strip()[:80]!r} is neither numbers nor a header "
            "with x and y columns"
        )


def _checked(rows: list[Row], columns: int) -> list[Row]:
    if len(rows) < 2:
        raise MomentumError(f"A track needs two or more points, and the file has {len(rows)}")
    for number, cells in rows:
        if len(cells) > columns:
            raise MomentumError(
                f"Line {number} has {len(cells)} values where {columns} are expected"
            )
    return rows


def _ungrouped(cell: str) -> str:
    found = GROUPED.fullmatch(cell)
    return cell.replace(found[1] or found[2], "") if found else cell


def _column(rows: list[Row], name: str, index: int, factor: float) -> Floats:
    cells = [_ungrouped(cells[index]) if index < len(cells) else "" for _, cells in rows]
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
    # Among whole numbers such as 950, "1,200" is more likely a thousand and two hundred.
    marked = commas or points
    grouped = marked and all(THOUSANDS.fullmatch(cells[k]) for k in marked)
    if grouped and np.abs(values).max() > 20 * np.abs(values[marked]).max():
        raise MomentumError(
            f"Line {rows[marked[0]][0]}: {name} is {cells[marked[0]]!r}, which could be a "
            "fraction or thousands; save the file without thousands separators"
        )
    if (np.abs(values) > 1e9).any():
        odd = int(np.abs(values).argmax())
        raise MomentumError(f"Line {rows[odd][0]}: {name} is {cells[odd][:40]}, which is too large")
    return values * factor


def _centre_line(columns: dict[str, Floats], rows: list[Row]) -> CentreLine:
    zeros = np.zeros(len(rows))

    def points(prefix: str) -> Floats:
        return np.column_stack([columns.get(prefix + axis, zeros) for axis in "xyz"])

    on_globe = "longitude" in columns
    if on_globe:
        places = np.column_stack([columns["longitude"], columns["latitude"], points("")[:, 2]])
        check_places(places, lambda row: f"Line {rows[row][0]}")
        columns = columns | dict(zip("xyz", to_metres([places])[0].T, strict=True))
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
    return CentreLine([piece], TOLERANCE) if on_globe else CentreLine([piece])
