"""Takes values out of parsed JSON that cannot be trusted. All of its numbers are floats."""

from typing import Any

from ..road.track_json import Json

Limits = tuple[int, int]  # the least and the most


class JsonChecker:
    """It notes the first value that is not as asked, and gives an empty one in its place.

    Each method takes a value and where that stands in the document.
    """

    def __init__(self) -> None:
        self.fault = ""  # such as "at splits[2]: ..."

    def fail(self, where: str, cause: str) -> None:
        if not self.fault:
            self.fault = f"at {where}: {cause}"

    def members(self, value: Any, where: str) -> Json:
        if isinstance(value, dict):
            return value
        self.fail(where, "it should be an object")
        return {}

    def text(self, value: Any, where: str) -> str:
        if isinstance(value, str):
            return value
        self.fail(where, "it should be text")
        return ""

    def number(self, value: Any, where: str, limits: Limits) -> float:
        if _is_within(value, limits):
            return float(value)
        self.fail(where, f"it should be a number from {limits[0]} to {limits[1]}")
        return 0.0

    def whole(self, value: Any, where: str, limits: Limits) -> int:
        if _is_within(value, limits) and value == float(int(value)):
            return int(value)
        self.fail(where, f"it should be a whole number from {limits[0]} to {limits[1]}")
        return 0

    def items(self, value: Any, where: str, count: Limits) -> list[Any]:
        least, most = count
        if isinstance(value, list) and least <= len(value) <= most:
            return value
        amount = f"{least}" if least == most else f"{least} to {most}"
        self.fail(where, f"it should be a list of {amount} items")
        return []

    def rows(
        self, value: Any, where: str, count: Limits, columns: list[Limits]
    ) -> list[list[float]]:
        """Returns a list of lists of numbers, or an empty one after any fault."""
        rows, width = self.items(value, where, count), len(columns)
        for index, row in enumerate(rows):
            for column, each in enumerate(self.items(row, f"{where}[{index}]", (width, width))):
                if not _is_within(each, columns[column]):
                    self.number(each, f"{where}[{index}][{column}]", columns[column])
            if self.fault:
                return []
        return rows


def _is_within(value: Any, limits: Limits) -> bool:
    return isinstance(value, float) and limits[0] <= value <= limits[1]
