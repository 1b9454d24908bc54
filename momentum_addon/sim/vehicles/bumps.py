"""Vehicles against each other."""

from math import dist

from ..base.tuning import CAR_LENGTH, CAR_WIDTH, STEP
from ..base.vec import add, clamp, dot, length, sub, unit
from .vehicle import Vehicle

BOUNCE = 0.2
SPINE = (CAR_LENGTH - CAR_WIDTH) / 2  # m each way; a car is a capsule round this line
NEAR = CAR_LENGTH + 4.0  # m; covers a step of closing at 480 m/s
PASS_OVER = 1.2  # m of height between two cars at which they miss
SEPARATION = 2.0  # m/s at which an overlap is undone


def bump(vehicles: list[Vehicle]) -> None:
    """Pushes only along the ground and through the centres of mass, so no car is launched."""
    for number, first in enumerate(vehicles, 1):
        for second in vehicles[number:]:
            if dist(first.centre, second.centre) < NEAR and not _on_different_roads(first, second):
                _bump(first, second)


def _on_different_roads(first: Vehicle, second: Vehicle) -> bool:
    """As at a flat crossing, where each car meets only its own stretch."""
    a, b = first.contact, second.contact
    if not (a and b and a.path is b.path):
        return False
    apart = abs(a.distance - b.distance)
    return 10 * NEAR < apart < a.path.length - 10 * NEAR * a.path.closed


def _bump(first: Vehicle, second: Vehicle) -> None:
    a, b = first.body, second.body
    near_second = second.centre
    for _ in range(2):
        along = clamp(dot(sub(near_second, first.centre), a.forward), -SPINE, SPINE)
        near_first = add(first.centre, a.forward, along)
        along = clamp(dot(sub(near_first, second.centre), b.forward), -SPINE, SPINE)
        near_second = add(second.centre, b.forward, along)
    offset, up = sub(near_second, near_first), unit(add(a.up, b.up))
    height = dot(offset, up)
    if abs(height) > PASS_OVER:
        return
    offset = add(offset, up, -height)
    normal = unit(offset) if length(offset) > 1e-6 else a.right
    gap = length(offset) - CAR_WIDTH
    closing = dot(sub(a.velocity, b.velocity), normal)
    if closing > 0 and closing * STEP > gap:
        impulse = closing * (1 + BOUNCE) / 2
        a.velocity, b.velocity = add(a.velocity, normal, -impulse), add(b.velocity, normal, impulse)
    if gap < 0:
        shift = min(-gap, SEPARATION * STEP) / 2
        a.position, b.position = add(a.position, normal, -shift), add(b.position, normal, shift)
