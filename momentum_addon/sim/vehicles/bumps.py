"""Vehicles against each other."""

from math import dist

from ..base.tuning import CAR_LENGTH, STEP
from ..base.vec import add, clamp, dot, length, sub, unit
from .vehicle import Vehicle

BOUNCE = 0.2
NEAR = CAR_LENGTH + 4.0  # m; covers a step of closing at 480 m/s
PASS_OVER = 0.5  # m between one's top and the other's bottom at which they miss
SEPARATION = 2.0  # m/s at which an overlap is undone
LEAST_IMPACT = 2.0  # m/s; a gentler bump or landing is neither heard nor felt


def bump(vehicles: list[Vehicle]) -> None:
    """Collides each pair of vehicles. They push only along the ground and through their centers of
    mass, so none is launched."""
    for number, first in enumerate(vehicles):
        for second in vehicles[number + 1 :]:
            if dist(first.center, second.center) < NEAR and not _on_different_roads(first, second):
                _bump(first, second)


def note_bump(vehicle: Vehicle, speed: float) -> None:
    """Adds one step's impact, in m/s, to a vehicle's bumps. Steady pushing is too gentle to
    count."""
    if speed > LEAST_IMPACT:
        vehicle.bumped += speed


def _on_different_roads(first: Vehicle, second: Vehicle) -> bool:
    """Whether two vehicles are on different stretches of a road that runs through itself with no
    crossing marked."""
    a, b = first.contact, second.contact
    if not (a and b and a.path is b.path) or a.path.crossed[a.row]:
        return False
    apart = abs(a.distance - b.distance)
    return 10 * NEAR < apart < a.path.length - 10 * NEAR * a.path.closed


def _bump(first: Vehicle, second: Vehicle) -> None:
    """Collides two vehicles, each taken as a capsule seen from above."""
    a, b = first.body, second.body
    (a_width, a_length, a_height), (b_width, b_length, b_height) = first.size, second.size
    a_spine, b_spine = (a_length - a_width) / 2, (b_length - b_width) / 2
    near_second = second.center
    for _ in range(2):
        along = clamp(dot(sub(near_second, first.center), a.forward), -a_spine, a_spine)
        near_first = add(first.center, a.forward, along)
        along = clamp(dot(sub(near_first, second.center), b.forward), -b_spine, b_spine)
        near_second = add(second.center, b.forward, along)
    offset, up = sub(near_second, near_first), unit(add(a.up, b.up))
    height = dot(offset, up)
    if abs(height) > (a_height + b_height) / 2 + PASS_OVER:
        return
    offset = add(offset, up, -height)
    normal = unit(offset) if length(offset) > 1e-6 else a.right
    gap = length(offset) - (a_width + b_width) / 2
    closing = dot(sub(a.velocity, b.velocity), normal)
    if closing > 0 and closing * STEP > gap:
        impulse = closing * (1 + BOUNCE) / 2
        a.velocity, b.velocity = add(a.velocity, normal, -impulse), add(b.velocity, normal, impulse)
        note_bump(first, closing)
        note_bump(second, closing)
    if gap < 0:
        shift = min(-gap, SEPARATION * STEP) / 2
        a.position, b.position = add(a.position, normal, -shift), add(b.position, normal, shift)
