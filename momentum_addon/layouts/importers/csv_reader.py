"""Reads a center line from CSV: a header, and below it the rows that have a position."""

import csv
import io
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np

from ...common.arrays import Floats
from ...common.findings import MomentumError
from .center_line import ACROSS, BANK, LEFT, RIGHT, CenterLine, piece_of
from .csv_columns import GLOBE, Columns, header_columns
from .files import MAX_ROWS, check_point_count, read_bytes
from .globe import recording

TOP_ROWS, TOP_BYTES = 200, 1_000_000  # in which the table must start
OPTIONAL = ("z", "width", "banking")  # columns that count as absent if they are empty
SHAPING = ("left", "right", "width", "banking")
HEADERLESS = {2: ("x", "y"), 4: ("x", "y", "right", "left")}
SEPARATORS = "\t;|, "  # a comma comes late, as it may be a decimal mark
END = "\0"  # added as a last row; if it never arrives, a quotation was left open
NUMBER = re.compile(r"[+\-\u2212]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
VALUE = re.compile(r"[+\-\u2212]?[.,]?\d(?!\d*: )|#")  # starts a number or a spreadsheet's error
MARKED = re.compile(r"(-?)(\d+(?:[.,]\d+)?)[ °º\ufffd]*([A-Z]*)")  # with a hemisphere or a unit
MARKS = {"latitude": ("", "N", "NORTH", "S", "SOUTH"), "longitude": ("", "E", "EAST", "W", "WEST")}
UNKNOWN = re.compile("|nan|null|none|n/?a|-", re.IGNORECASE)
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# Thousands that can be nothing else: set off by a space or an apostrophe, or with decimals after.
GROUPING = re.compile(r"(?<=\d)(?:[\s'](?=\d{3}\b)|([.,])(?=\d{3}(?:\1\d{3})*(?!\1)[.,]\d))")
TOTAL = re.compile(r"((grand|sub) ?)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
COMMENT = re.compile(r"#(?!(N/A|NV|[A-Z/0]+[!?]|##+)$)")  # but not a spreadsheet's error

Row = tuple[int, list[str]]  # the line number, and the cells


def read_csv(path: Path) -> CenterLine:
    content = read_bytes(path)
    if b"\0" in content[:16]:
        raise MomentumError("The file is not UTF-8 text; save it as CSV UTF-8")
    content = content.replace(b"\0", b"")  # with which some loggers pad their cells
    check_point_count(max(content.count(b"\n"), content.count(b"\r") // 2), MAX_ROWS)
    separator, start, width, columns = _table(content[:TOP_BYTES])
    places = [index for name, (index, _) in columns.items() if name[-1] in "xy" or name in GLOBE]
    lines, last = array("q"), []
    beside = [columns[name][0] + 1 for name in GLOBE & set(columns)]  # may give the hemisphere
    cells: dict[int, list[str]] = {k: [] for k in [*beside, *(k for k, _ in columns.values())]}
    for line, row in _rows(content, separator):
        row += [""] * (width + 1 - len(row))
        if line < start or COMMENT.match(row[0]) or not any(VALUE.match(row[k]) for k in places):
            continue
        if any(row[width:]):
            raise MomentumError(f"Line {line} has {len(row)} values where {width} are expected")
        lines.append(line)
        last = row
        for index, own in cells.items():
            own.append(row[index])
    count = len(lines) - any(map(TOTAL.fullmatch, last))
    if count < 2:
        raise MomentumError(f"A track needs two or more points, and the file has {count}")
    for k in beside:
        if set(map(str.upper, cells[k])) <= set(chain(*MARKS.values())):
            cells[k - 1] = list(map(str.__add__, cells[k - 1], cells[k]))
    values = {
        name: _numbers(cells[index][:count], name, lines, "latitude" in columns) * factor
        for name, (index, factor) in columns.items()
        if any(cells[index]) or name not in OPTIONAL
    }
    return _center_line(values, lines, count)


def _rows(content: bytes, separator: str) -> Iterator[Row]:
    """Yields the rows that are not empty. A quoted cell may span lines."""
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace")
    lines = (" ".join(line.split()) for line in text) if separator == " " else text
    reader, line = csv.reader(chain(lines, [END]), delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            if row == [END]:
                return
            if any(cells := list(map(str.strip, row))):
                yield line, cells
            start, line = line, reader.line_num + 1
    except csv.Error:  # a cell of great length
        start = line
    raise MomentumError(f"Line {start} has a quotation mark that is never closed")


def _table(top: bytes) -> tuple[str, int, int, Columns]:
    """Returns the separator, the line at which the table starts, its width and its columns."""
    tops: dict[str, list[Row]] = {separator: [] for separator in SEPARATORS}
    for separator, rows in tops.items():
        with suppress(MomentumError):  # quotes may pair up under another separator
            rows.extend(islice(_rows(top, separator), TOP_ROWS))
        for (line, row), (_, below) in pairwise([*rows, (0, [])]):
            header, units = row[row[0] == "#" :], below * (not any(map(NUMBER.fullmatch, below)))
            try:
                if row != below and (columns := header_columns(header, units)):
                    return separator, line, len(header), columns
            except MomentumError as error:
                raise MomentumError(f"Line {line}: {error}") from error
    for separator, rows in tops.items():
        filled = [(line, list(filter(None, row))) for line, row in rows]
        for (before, above), (line, row) in pairwise([(0, []), *filled]):
            if len(row) > 1 and all(map(NUMBER.fullmatch, row)):
                if separator != " " and len(above) == len(row):
                    raise MomentumError(
                        f"Line {before}: {separator.join(above)[:80]!r} is neither numbers nor a "
                        "header with x and y, or with longitude and latitude"
                    )
                if len(row) not in HEADERLESS:
                    raise MomentumError(
                        f"Line {line}: {len(row)} columns with no header could mean several "
                        "things; name them, as in 'x,y,z,width' or 'latitude,longitude'"
                    )
                names = HEADERLESS[len(row)]
                return separator, line, len(row), {name: (k, 1.0) for k, name in enumerate(names)}
    raise MomentumError("The file has no x and y columns and no rows of numbers")


def _numbers(cells: list[str], name: str, lines: Sequence[int], is_logged: bool) -> Floats:
    """Reads a column of numbers. In a GPS log, a cell that is empty or "n/a" becomes NaN."""

    def refusal(row: int, cause: str) -> MomentumError:
        return MomentumError(f"Line {lines[row]}: {name} is {cells[row][:40]!r}, {cause}")

    plain = GROUPING.sub("", END.join(cells).replace("\N{MINUS SIGN}", "-")).split(END)
    marks = MARKS.get(name, ("M",))
    for row, cell in enumerate(plain):
        if NUMBER.fullmatch(cell):
            continue
        if is_logged and (parts := MARKED.fullmatch(cell.upper())) and parts[3] in marks:
            plain[row] = ("-" if parts[3].startswith(("S", "W")) else parts[1]) + parts[2]
        elif is_logged and name not in SHAPING and UNKNOWN.fullmatch(cell):
            plain[row] = "nan"
        else:
            raise refusal(row, "which is not a number")
    values = np.array([cell.replace(",", ".") for cell in plain], dtype=np.float64)
    commas, points = (np.flatnonzero([mark in cell for cell in plain]) for mark in ",.")
    fewer, marked = sorted((commas, points), key=len)
    remedy = "save the file without thousands separators"
    if len(fewer):
        raise refusal(fewer[0], f"but other rows use another decimal mark; {remedy}")
    # Among whole numbers such as 950, "1,200" is more likely a thousand and two hundred.
    is_grouped = len(marked) and all(THOUSANDS.fullmatch(plain[row]) for row in marked)
    if is_grouped and np.abs(values).max() > 20 * np.abs(values[marked]).max():
        raise refusal(marked[0], f"which could be a fraction or thousands; {remedy}")
    if (is_huge := np.abs(values) > 1e9).any():
        raise refusal(int(is_huge.argmax()), "which is too large")
    return values


def _center_line(columns: dict[str, Floats], lines: Sequence[int], count: int) -> CenterLine:
    def points(*names: str) -> Floats:
        return np.column_stack([columns.get(name, np.zeros(count)) for name in names])

    if "left x" in columns:
        left, right = points("left x", "left y", "left z"), points("right x", "right y", "right z")
        piece = piece_of((left + right) / 2)
        piece[:, ACROSS] = (right - left) / 2
        wrong = (left == right).all(axis=1)
    else:
        plan = ("x", "y") if "x" in columns else ("longitude", "latitude")
        piece = piece_of(points(*plan, "z"))
        sides = points("left", "right") if "left" in columns else points("width", "width") / 2
        piece[:, [LEFT, RIGHT]] = sides
        piece[:, BANK] = columns.get("banking", 0.0)  # as in TUM's files, and the same as tilt
        wrong = (sides.sum(axis=1) <= 0) | (sides < 0).any(axis=1)
        wrong &= "left" in columns or "width" in columns
    if wrong.any():
        raise MomentumError(f"Line {lines[wrong.argmax()]}: the road's width is zero or negative")
    if "latitude" in columns:
        return recording(piece, lambda row: f"Line {lines[row]}")
    return CenterLine([piece], has_own_axes=True)
