"""Flight over a gap, worked out without driving it."""

from math import dist
from typing import NamedTuple

from ..sim.base.tuning import CAR_HEIGHT, CAR_WIDTH, GRAVITY, Tuning
from ..sim.base.vec import WORLD_UP, Vec, add, scale, sub, unit
from ..sim.road.path import Contact
from ..sim.road.profile import SLAB_THICKNESS
from ..sim.road.route import Route
from .route import TrackRoute

FLIGHT_STEP = 2.0  # m
MAX_FLIGHT = 6.0  # s
OWN_ROAD = 30  # spans before and after a jump that are its ramp and its landing
CAPTURE_HEIGHT = 3.0  # m at which the road has the car firmly again


class Flight(NamedTuple):
    points: list[Vec]
    landing: int | None  # the route's span, or None if the car misses
    short: bool  # it missed by falling below the far side


class Obstruction(NamedTuple):
    point: int  # the first of a flight's that is in it, or beyond it
    road: Contact | None  # None for scenery


def flight(route: Route, gap: tuple[int, int], speed: float, tuning: Tuning) -> Flight:
    """Works out the flight of a car that leaves a gap's lip straight, on the center line."""
    path, row = route.places[gap[0]]
    x, y, z, fx, fy, fz, _, _, _, ux, uy, uz = path.frames[row]
    point, velocity = add((x, y, z), (ux, uy, uz), tuning.ride_height), scale((fx, fy, fz), speed)
    dt = FLIGHT_STEP / max(speed, 20.0)
    span, points, count = gap[0], [point], len(route.places)
    for _ in range(round(MAX_FLIGHT / dt)):
        point = add(add(point, velocity, dt), WORLD_UP, -GRAVITY * dt * dt / 2)
        velocity = add(velocity, WORLD_UP, -GRAVITY * dt)
        points.append(point)
        span, contact = route.follow(span, point)
        if contact.solid and (span - gap[0]) % count >= gap[1] - gap[0]:
            if contact.height < CAR_HEIGHT / 2:
                return Flight(points, None, short=True)
            if contact.height < CAPTURE_HEIGHT:
                inside = contact.wall_gap > CAR_WIDTH / 2
                return Flight(points, span if inside else None, short=False)
    return Flight(points, None, short=(span - gap[0]) % count < gap[1] - gap[0])


def obstruction(route: TrackRoute, gap: tuple[int, int], points: list[Vec]) -> Obstruction | None:
    """Finds the first other road, or scenery, that a flight passes through."""
    course, span = route.course, gap[0]
    for number in range(1, len(points)):
        before, point = points[number - 1], points[number]
        span, _ = route.follow(span, point)
        for contact in course.road.around(point):
            if _passes_through(contact.path.locate(before, contact.row), contact):
                own = [route.places[route.moved(span, by)] for by in range(-OWN_ROAD, OWN_ROAD)]
                joined = [(contact.path.number, contact.row), *contact.path.beside[contact.row]]
                if not any((path.number, row) in joined for path, row in own):
                    return Obstruction(number, contact)
        way = unit(sub(point, before))
        if course.scenery and course.scenery.ray(before, way, dist(before, point)):
            return Obstruction(number, None)
    return None


def _passes_through(before: Contact, after: Contact) -> bool:
    """Whether a car meets a road's slab or a wall, between two places."""
    if not after.solid or max(before.wall_gap, after.wall_gap) < 0:
        return False
    top = after.wall_height if min(before.wall_gap, after.wall_gap) < 0 else 0.0
    low, high = sorted((before.height, after.height))
    return low < top + CAR_HEIGHT / 2 and high > -SLAB_THICKNESS - CAR_HEIGHT / 2


def spans_flown(route: TrackRoute, gap: tuple[int, int], speed: float, tuning: Tuning) -> int:
    """Counts the spans from a gap's lip to the landing, or to the far side if the car misses."""
    landing = flight(route, gap, speed, tuning).landing
    return gap[1] - gap[0] if landing is None else (landing - gap[0]) % len(route)
