"""Flight over a gap, worked out without driving it."""

from typing import NamedTuple

from ..sim.base.tuning import CAR_HEIGHT, CAR_WIDTH, GRAVITY, Tuning
from ..sim.base.vec import WORLD_UP, Vec, add, scale
from .route import TrackRoute

FLIGHT_STEP = 2.0  # m
MAX_FLIGHT = 6.0  # s
CAPTURE_HEIGHT = 3.0  # m at which the road has the car firmly again


class Flight(NamedTuple):
    points: list[Vec]
    landing: int | None  # the route's span, or None if the car misses
    short: bool  # it missed by falling below the far side


def flight(route: TrackRoute, gap: tuple[int, int], speed: float, tuning: Tuning) -> Flight:
    """Of a car that leaves the lip straight, on the centre line."""
    path, row = route.places[gap[0]]
    x, y, z, fx, fy, fz, _, _, _, ux, uy, uz = path.frames[row]
    point, velocity = add((x, y, z), (ux, uy, uz), tuning.ride_height), scale((fx, fy, fz), speed)
    dt = FLIGHT_STEP / max(speed, 20.0)
    span, points = gap[0], [point]
    for _ in range(round(MAX_FLIGHT / dt)):
        point = add(add(point, velocity, dt), WORLD_UP, -GRAVITY * dt * dt / 2)
        velocity = add(velocity, WORLD_UP, -GRAVITY * dt)
        points.append(point)
        span, contact = route.follow(span, point)
        if contact.solid and (span - gap[0]) % len(route) >= gap[1] - gap[0]:
            if contact.height < CAR_HEIGHT / 2:
                return Flight(points, None, short=True)
            if contact.height < CAPTURE_HEIGHT:
                inside = contact.wall_gap > CAR_WIDTH / 2
                return Flight(points, span if inside else None, short=False)
    return Flight(points, None, short=(span - gap[0]) % len(route) < gap[1] - gap[0])


def spans_flown(route: TrackRoute, gap: tuple[int, int], speed: float, tuning: Tuning) -> int:
    """From the lip to the landing; or to the far side, if it misses."""
    landing = flight(route, gap, speed, tuning).landing
    return gap[1] - gap[0] if landing is None else (landing - gap[0]) % len(route)
