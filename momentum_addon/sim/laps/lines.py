"""Lines of words and tables of whole numbers, with checksums: the syntax of a lap file.

It is read here, from bytes, because Godot's JSON parser accepts files that Python's refuses.
"""

from collections.abc import Sequence

MAX_LINE = 1000  # bytes
MAX_DIGITS = 15
TAB, LINE_FEED, RETURN, SPACE, DIGIT_ZERO, DELETE = 9, 10, 13, 32, 48, 127
BYTE_ORDER_MARK = (0xEF, 0xBB, 0xBF)
ADLER_MODULUS = 65521

Limits = tuple[int, int]  # the least and the most


def whole_number(word: str) -> int | None:
    value, digits, sign = 0, 0, 1
    for letter in word:
        digit = ord(letter) - DIGIT_ZERO
        if 0 <= digit <= 9 and digits < MAX_DIGITS:
            value, digits = 10 * value + digit, digits + 1
        elif letter == "-" and digits == 0 and sign == 1:
            sign = -1
        else:
            return None
    return sign * value if digits else None


class Checksum:
    """The Adler-32 of some lines' words, each followed by one space."""

    def __init__(self) -> None:
        self._low, self._high = 1, 0

    def add(self, words: list[str]) -> None:
        low, high = self._low, self._high
        for letter in " ".join(words) + " ":
            low += ord(letter)
            high += low
        self._low, self._high = low % ADLER_MODULUS, high % ADLER_MODULUS

    @property
    def value(self) -> int:
        return self._high * 65536 + self._low


def _expected(rows: list[list[int]], row: int, column: int) -> int:
    """Where the two rows before lead. A smooth table holds only what differs from that."""
    if row < 2:
        return rows[0][column] if row else 0
    return 2 * rows[row - 1][column] - rows[row - 2][column]


class LineWriter:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._checksum = Checksum()

    def unchecked(self, label: str, text: str) -> None:
        """A line that a person may edit."""
        self._lines.append(f"{label} {text}")

    def field(self, label: str, word: str) -> None:
        """The checksum of the next table covers it."""
        self._add([label, word])

    def table(self, label: str, rows: list[list[int]], is_smooth: bool = False) -> None:
        self.field(label, f"{len(rows)}")
        for number, row in enumerate(rows):
            words: list[str] = []
            for column, value in enumerate(row):
                words.append(f"{value - _expected(rows, number, column) if is_smooth else value}")
            self._add(words)
        self.unchecked("check", f"{self._checksum.value}")
        self._checksum = Checksum()

    def text(self) -> str:
        return "\n".join(self._lines) + "\n"

    def _add(self, words: list[str]) -> None:
        self._checksum.add(words)
        self._lines.append(" ".join(words))


class LineReader:
    """Reads what `LineWriter` wrote. After the first fault, everything that it reads is empty."""

    def __init__(self, data: Sequence[int]) -> None:
        self.fault = ""  # such as "at line 3: ..."
        self.row_lines: list[int] = []  # the line of each row of the last table
        self._data = data
        has_mark = len(data) >= 3 and (data[0], data[1], data[2]) == BYTE_ORDER_MARK
        self._at = 3 if has_mark else 0
        self._line = 0  # the last that was read
        self._checksum = Checksum()
        self._checked_from = 0  # the first line in the checksum

    def fail(self, cause: str, line: int = 0) -> None:
        """The line is the last that was read, unless one is given."""
        if not self.fault:
            self.fault = f"at line {line or self._line}: {cause}"

    def words(self) -> list[str]:
        """Those of the next line that has any."""
        words: list[str] = []
        while not (words or self.fault) and self._at < len(self._data):
            words = self._next_line()
        return words

    def unchecked(self, label: str) -> str:
        words = self._labeled(label)
        return " ".join(words[1:])

    def field(self, label: str) -> str:
        words = self._labeled(label)
        if len(words) != 2:
            self.fail(f'"{label}" takes one value')
            return ""
        self._checksum.add(words)
        self._checked_from = self._checked_from or self._line
        return words[1]

    def count(self, label: str, limits: Limits) -> int:
        """A field that is a whole number."""
        value = whole_number(self.field(label))
        if value is None or not limits[0] <= value <= limits[1]:
            self.fail(f'"{label}" takes a whole number from {limits[0]} to {limits[1]}')
            return 0
        return value

    def table(
        self, label: str, length: Limits, columns: list[Limits], is_smooth: bool = False
    ) -> list[list[int]]:
        rows: list[list[int]] = []
        self.row_lines = []
        count = self.count(label, length)
        while len(rows) < count and not self.fault:
            rows.append(self._row(label, len(columns)))
            self.row_lines.append(self._line)
        self._check(label)
        for number, row in enumerate(rows):
            for column, (least, most) in enumerate(columns):
                if self.fault:
                    return []
                row[column] += _expected(rows, number, column) if is_smooth else 0
                if not least <= row[column] <= most:
                    self.fail(f'a number in "{label}" is out of range', self.row_lines[number])
        return [] if self.fault else rows

    def _row(self, label: str, columns: int) -> list[int]:
        words = self._needed()
        row: list[int] = []
        for word in words:
            value = whole_number(word)
            if value is not None:
                row.append(value)
        if len(words) != columns or len(row) != columns:
            numbers = "one whole number" if columns == 1 else f"{columns} whole numbers"
            self.fail(f'a row of "{label}" takes {numbers}')
        self._checksum.add(words)
        return row

    def _check(self, label: str) -> None:
        if self.unchecked("check") != f"{self._checksum.value}" and not self.fault:
            lines = f"lines {self._checked_from} to {self._line}"
            self.fault = f'in {lines}: "{label}" does not match its checksum'
        self._checksum, self._checked_from = Checksum(), 0

    def _labeled(self, label: str) -> list[str]:
        words = self._needed()
        if words and words[0] != label:
            self.fail(f'it should start with "{label}"')
        return [] if self.fault else words

    def _needed(self) -> list[str]:
        words = self.words()
        if not words:
            self.fail("the rest is missing")
        return words

    def _next_line(self) -> list[str]:
        data, at = self._data, self._at
        stop = min(len(data), at + MAX_LINE + 1)
        words: list[str] = []
        word = ""
        self._line += 1
        while at < stop and data[at] != LINE_FEED:
            byte = data[at]
            at += 1
            if SPACE < byte < DELETE:
                word += chr(byte)
            elif byte not in (SPACE, TAB, RETURN):
                self.fail("it has a character that is not plain ASCII text")
            elif word:
                words.append(word)
                word = ""
        if word:
            words.append(word)
        if at - self._at > MAX_LINE:
            self.fail("it is too long")
        self._at = at + 1
        return [] if self.fault else words
