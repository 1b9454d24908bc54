"""How much of a ball or a box is under a surface."""

from itertools import product
from math import sqrt
from typing import NamedTuple

from ..sim.base.vec import WORLD_UP, ZERO, Vec, clamp
from .item import Item

OCTANTS = tuple(product((-1.0, 1.0), repeat=3))


class Immersion(NamedTuple):
    share: float  # of its volume
    gain: float = 0.0  # 1/m by which that share grows as it sinks
    moment: Vec = ZERO  # m from its middle to that of the part under, times the share


def half_height(item: Item) -> float:
    if not item.is_box:
        return item.prop.half[2]
    return sum(abs(a) * b for a, b in zip(item.inward(WORLD_UP), item.prop.half, strict=True))


def of_ball(radius: float, depth: float) -> Immersion:
    """Returns the immersion of a ball whose middle is `depth` under the surface."""
    under = clamp((depth + radius) / (2 * radius), 0.0, 1.0)
    return Immersion(under * under * (3 - 2 * under), 3 * under * (1 - under) / radius)


def of_box(item: Item, depth: float, normal: Vec) -> Immersion:
    """Returns a box's immersion as the sum of eight octants that each fill evenly upward.

    The moment is the exact derivative of their energy, so a box that rocks gains none.
    """
    a, b, c = (side / 2 for side in item.prop.half)
    x, y, z = item.inward(normal)
    x, y, z = a * x, b * y, c * z
    height = sqrt(x * x + y * y + z * z)
    share = gain = low = right = forward = up = 0.0
    for i, j, k in OCTANTS:
        under = (depth - i * x - j * y - k * z + height) / (2 * height)
        if under >= 1:
            under = 1.0
        elif under > 0:
            gain += 1 / (2 * height)
            low += under * (1 - under) / height
        else:
            continue
        share += under
        right, forward, up = right + i * under, forward + j * under, up + k * under
    moment = (a * (right - low * x) / 8, b * (forward - low * y) / 8, c * (up - low * z) / 8)
    return Immersion(share / 8, gain / 8, item.outward(moment))


def of_prop(item: Item, depth: float, normal: Vec = WORLD_UP) -> Immersion:
    return of_box(item, depth, normal) if item.is_box else of_ball(item.prop.half[2], depth)
