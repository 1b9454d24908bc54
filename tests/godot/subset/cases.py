"""Python that means something else if it is copied into GDScript word for word."""

from bisect import bisect_right
from math import copysign, dist, floor, hypot, inf, remainder
from typing import Any

from . import shapes
from .shapes import FAR, ORIGIN, Counter, Dot, HasArea, Pair, Side, Square, Triangle


def division() -> list[float]:
    seven, two = 7, 2
    return [seven / two, -seven // two, seven // -two, -7.5 // two, 1 / 2, two**-1, -(two**2)]


def whole_numbers_among_floats() -> list[float]:
    pair: Pair = (1, 2)
    items: list[float] = [1, 2]
    half: float | None = 1
    return [pair[0] / pair[1], -items[0] * 3 / max(items), sum(items) / 2, (half or 3) / 2]


def remainders() -> list[float]:
    turn = -7
    turn %= 3
    return [turn, 7 % -3, -7.5 % 2, remainder(5.0, 2.0), remainder(7.0, 2.0), remainder(-8.0, 3.0)]


def rounding() -> list[float]:
    zero = 0.0
    halves = [round(value) for value in (0.5, 1.5, 2.5, -0.5, -1.5, 2.6)]
    return [floor(-0.5), int(-1.7), copysign(2.0, -zero), copysign(-2.0, zero)] + halves[:]


def bools_as_numbers() -> list[float]:
    yes, no = 1 < 2, 2 < 1
    return [yes + yes, no - yes, 2.5 * yes, (5, 6)[yes], max(yes, 0.5), yes == 1, yes & no]


def values_of_and_and_or() -> list[float]:
    zero, counter = 0.0, Counter()
    nothing: Counter | None = None
    either = nothing or counter
    return [zero or 3.0, (zero + 2) or 4.0, zero and 3.0, counter.next() or 9, either.count]


def chained_comparisons() -> list[float]:
    counter = Counter()
    inside = 0 < counter.next() < 2
    skipped = 5 < 4 < counter.next()
    return [inside, skipped, counter.count, not 1 < 2 < 2]


def swaps() -> list[float]:
    a, b, items, counter = 1, 2, [3, 4], Counter(5)
    a, b = b, a + b
    items[0], items[1] = items[1], items[0]
    counter.count, before = 0, counter.doubled
    first, (second, third) = counter.next(), (counter.next(), counter.next())
    pair = a, b = b, a
    return [a, b, before, first, second, third, pair[0]] + items


def assignments_in_tests() -> list[float]:
    counter, seen = Counter(), []
    while (count := counter.next()) < 5:
        if count == 1:
            continue
        if count == 2 or (counter.count > 2 and (twice := counter.doubled) == 6):
            seen.append(count)
        elif (twice := counter.doubled) > 7:
            seen.append(twice)
    return seen + [count, counter.count]


def order_of_work() -> list[float]:
    counter = Counter()
    chosen = [counter.next() for _ in range(9)] if counter.count else [0]
    return [counter.next(), sum([counter.next() for _ in range(2)]), counter.next()] + chosen


def scopes() -> list[float]:
    value, total = 10, 0
    squares = [value * value for value in range(value - 7) if value]
    for number in range(4):
        if number % 2 == 0:
            last_even = number
        total += last_even
    for row in range(2):
        total += row
    for row in range(3):
        total += row
    return [value, number, total] + squares


def loops() -> list[float]:
    found = [i * b for i, (_, b) in enumerate([(1, 2), (3, 4)]) for _ in range(2)]
    for a, b in zip(found, [5, 6, 7, 8], strict=True):
        found[0] += a * b
    return found


def lists() -> list[float]:
    items = [3, 1, 2]
    same, other = items, list(items)
    items += [0]
    ranks = sorted([(2.0, 1), (1.0, 3), (inf, 0), (1.0, 2)])
    ends = items[-100:][3:1] + items[1:-1] + items[9:] + [items[-1], items.index(2), items.pop(0)]
    places = [bisect_right([1.0, 2.0, 2.0, 3.0], value) for value in (0.0, 2.0, 3.0)]
    return [len(same), len(other), min(other)] + ends + [n for _, n in ranks] + places + [7] * 2


def records() -> list[float]:
    dot = Dot(1.0, side=Side.RIGHT)
    x, y, side, start = dot
    is_origin = start == ORIGIN and (x - 1.0, -(x - 1.0)) == ORIGIN and (x, 0.0) != ORIGIN
    return [x, y, -side, is_origin, FAR.x, shapes.FAR.y, Side["LEFT"] * 2, dist(start, (3.0, 4.0))]


def classes() -> list[float]:
    both: list[HasArea] = [Square(), Triangle(3.0)]
    static, var = Triangle(2.0), Square(2.0)
    return [each.area for each in both] + [static.perimeter, static.get(), hypot(var.get(), 3.0)]


def text() -> list[str]:
    name = 'a "b"\n\\é'
    return [f"{name} is 100% {2 + 3}", name.upper()]


def letters() -> list[str]:
    word = "aé🏁"
    codes = [f"{ord(letter)}" for letter in word]
    return [", ".join(codes), word[2] + word.replace("é", "e"), f"{len(word)}"]


def json_values() -> list[bool]:
    made: dict[str, Any] = {"list": [1.5], "text": "a", "number": 2.5, "flag": True}
    made["object"] = {}
    values = [made.get(key) for key in ("list", "text", "number", "flag", "object", "none")]
    found = [isinstance(each, list) for each in values] + [isinstance(v, str) for v in values]
    return found + [isinstance(v, float) for v in values] + [isinstance(v, dict) for v in values]
