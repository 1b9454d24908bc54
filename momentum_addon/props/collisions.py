"""Finds where two items will touch in the coming step, at any speed, and bounces them."""

from math import copysign, sqrt
from typing import NamedTuple

from ..sim.base.body import PUSH_OUT_SPEED
from ..sim.base.tuning import STEP
from ..sim.base.vec import WORLD_UP, ZERO, Vec, add, clamp, dot, length, scale, sub
from .item import Item

MARGIN = 0.03  # m within which items count as touching
SLOP = 0.01  # m of overlap that is left alone
LEAST_BOUNCE = 0.3  # m/s; anything slower comes to rest
PASSES = 4
ADVANCES = 6


class Touch(NamedTuple):
    arm: Vec  # from the middle of the first item
    normal: Vec  # toward the first item
    gap: float  # m along the normal; negative is an overlap


def touches(first: Item, second: Item) -> list[Touch]:
    apart = sub(first.body.position, second.body.position)
    travel = scale(sub(first.body.velocity, second.body.velocity), STEP)
    if first.is_box and not second.is_box:
        return _reversed(_against_box(second, first, scale(apart, -1), scale(travel, -1)), apart)
    if not second.is_box:
        return _between_balls(first, second, apart, travel)
    found = _against_box(first, second, apart, travel)
    if first.is_box and len(found) < 3:
        found += _reversed(_against_box(second, first, scale(apart, -1), scale(travel, -1)), apart)
    return found


def _reversed(found: list[Touch], apart: Vec) -> list[Touch]:
    return [Touch(sub(arm, apart), scale(normal, -1.0), gap) for arm, normal, gap in found]


def _between_balls(first: Item, second: Item, apart: Vec, travel: Vec) -> list[Touch]:
    """Returns the first touch of any two of the items' spheres, with its normal at that moment."""
    found = []
    for offset, radius in first.spheres():
        for other, other_radius in second.spheres():
            start, size = add(apart, sub(offset, other)), radius + other_radius
            clear, toward = dot(start, start) - size * size, -dot(start, travel)
            when = 0.0
            if clear > 2 * size * MARGIN:
                root = toward * toward - dot(travel, travel) * clear
                if toward <= 0 or root < 0 or (when := clear / (toward + sqrt(root))) > 1:
                    continue
            then = add(start, travel, when)
            normal = scale(then, 1 / far) if (far := length(then)) else WORLD_UP
            found.append((when, dot(start, normal) - size, normal, add(offset, normal, -radius)))
    if not found:
        return []
    _, gap, normal, arm = min(found)
    return [Touch(arm, normal, gap)]


def _against_box(item: Item, box: Item, apart: Vec, travel: Vec) -> list[Touch]:
    """Returns the touches of an item's spheres on a box.

    Each sphere advances only by its distance from the box, so it cannot pass through.
    """
    half, way = box.prop.half, box.inward(travel)
    if from_box(box.inward(apart), half)[0] > item.reach + length(travel) + MARGIN:
        return []
    found = []
    for offset, radius in item.spheres():
        start, when = box.inward(add(apart, offset)), 0.0
        for _ in range(ADVANCES):
            distance, normal = from_box(add(start, way, when), half)
            gap, closing = distance - radius, -dot(way, normal)
            if gap < MARGIN:
                normal = box.outward(normal)
                found.append(Touch(add(offset, normal, -radius), normal, gap + closing * when))
                break
            if closing <= 0 or (when := when + gap / closing) > 1:
                break
    return found


def from_box(point: Vec, half: Vec) -> tuple[float, Vec]:
    """Returns a point's distance from a box, negative inside, and the direction out of it."""
    (x, y, z), (a, b, c) = point, half
    out = (x - clamp(x, -a, a), y - clamp(y, -b, b), z - clamp(z, -c, c))
    if distance := length(out):
        return distance, scale(out, 1 / distance)
    return max(
        (abs(x) - a, (copysign(1, x), 0.0, 0.0)),
        (abs(y) - b, (0.0, copysign(1, y), 0.0)),
        (abs(z) - c, (0.0, 0.0, copysign(1, z))),
    )


def against_plane(item: Item, normal: Vec, height: float) -> list[Touch]:
    """Returns an item's touches on a plane that is `height` below its middle."""
    near = MARGIN + max(-dot(item.body.velocity, normal), 0.0) * STEP
    reach = item.reach if item.is_box else item.prop.half[2]
    if height - reach > near:
        return []
    if not item.is_box:
        return [Touch(scale(normal, -reach), normal, height - reach)]
    (a, b, c), (x, y, z) = item.prop.half, item.inward(normal)
    return [
        Touch(item.outward((i, j, k)), normal, gap)
        for i in (-a, a)
        for j in (-b, b)
        for k in (-c, c)
        if (gap := height + i * x + j * y + k * z) < near + MARGIN
    ]


def resolve(first: Item, second: Item, found: list[Touch]) -> float:
    """Bounces two items apart and returns the impulse (N·s).

    It uses the larger bounce and the smaller friction of the two.
    """
    inverse_mass = first.inverse_mass + second.inverse_mass
    if not (found and inverse_mass):
        return 0.0
    bounce = max(first.prop.bounce, second.prop.bounce)
    apart, fall = sub(first.body.position, second.body.position), sub(first.fall, second.fall)
    rows = []
    for arm, normal, gap in found:
        other = add(arm, apart)
        opening = dot(sub(first.velocity_at(arm), second.velocity_at(other)), normal)
        least = -max(gap, 0.0) / STEP - dot(fall, normal)
        if opening < least and -opening * bounce > LEAST_BOUNCE:
            least = -opening * bounce
        give = first.give(arm, normal) + second.give(other, normal)
        rows.append((arm, other, normal, least, give))
    impulses = [0.0] * len(rows)
    for _ in range(PASSES if len(rows) > 1 else 1):
        for index, (arm, other, normal, least, give) in enumerate(rows):
            opening = dot(sub(first.velocity_at(arm), second.velocity_at(other)), normal)
            if change := max((least - opening) / give, -impulses[index]):
                impulses[index] += change
                first.push(arm, normal, change)
                second.push(other, normal, -change)
    if total := sum(impulses):
        middle = ZERO
        for (arm, *_), impulse in zip(rows, impulses, strict=True):
            middle = add(middle, arm, impulse / total)
        normal = rows[impulses.index(max(impulses))][2]
        _rub(first, second, (middle, add(middle, apart)), normal, total)
    _, normal, gap = min(found, key=lambda touch: touch.gap)
    if gap < -SLOP:
        shift = min(-gap - SLOP, PUSH_OUT_SPEED * STEP) / inverse_mass
        first.body.position = add(first.body.position, normal, shift * first.inverse_mass)
        second.body.position = add(second.body.position, normal, -shift * second.inverse_mass)
    return total


def _rub(first: Item, second: Item, arms: tuple[Vec, Vec], normal: Vec, impulse: float) -> None:
    slide = sub(first.velocity_at(arms[0]), second.velocity_at(arms[1]))
    slide = add(slide, normal, -dot(slide, normal))
    if (speed := length(slide)) > 1e-9:
        way = scale(slide, 1 / speed)
        to_stop = speed / (first.give(arms[0], way) + second.give(arms[1], way))
        rub = min(to_stop, min(first.friction, second.friction) * impulse)
        first.push(arms[0], way, -rub)
        second.push(arms[1], way, rub)
