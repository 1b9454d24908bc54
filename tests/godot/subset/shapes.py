"""Classes for `cases`."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Protocol

Pair = tuple[float, float]
ORIGIN: Pair = (0.0, 0.0)


class Side(IntEnum):
    LEFT = -1
    RIGHT = 1


class Dot(NamedTuple):
    x: float
    y: float = 2.0
    side: Side = Side.LEFT
    start: Pair = ORIGIN


FAR = Dot(9.0)


@dataclass
class Counter:
    count: int = 0

    def next(self) -> int:
        self.count += 1
        return self.count

    @property
    def doubled(self) -> int:
        return 2 * self.count


class HasArea(Protocol):
    @property
    def area(self) -> float: ...


class Square:
    corners = 4

    def __init__(self, size: float = 1.0) -> None:
        self.size, self.perimeter = size, self.corners * size

    @property
    def area(self) -> float:
        return self.size**2

    def get(self) -> float:
        return self.area


class Triangle(Square):
    corners = 3

    @property
    def area(self) -> float:
        return self.size**2 / 2

    def get(self) -> float:
        return -super().get()
