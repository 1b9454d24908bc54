"""Solid meshes around the track, which vehicles ride on and hit."""

from math import inf
from typing import NamedTuple, Protocol

from .body import Body, CollisionPoint
from .tuning import CAR_LENGTH, FIELD_HEIGHT, STEP
from .vec import ZERO, Vec, add, dot, length, scale, sub

STEEPEST_GROUND = 0.6  # cosine; anything steeper is a wall
FEELER = 0.45  # widths round the nose, middle and tail in which posts too thin for a ray are felt


class Hit(NamedTuple):
    point: Vec
    normal: Vec  # of either side of the face
    distance: float
    velocity: Vec = ZERO  # only a game's scenery moves


class Scenery(Protocol):
    def ray(self, origin: Vec, direction: Vec, reach: float) -> Hit | None: ...

    def nearest(self, point: Vec, reach: float) -> Hit | None: ...


class Patch(NamedTuple):
    """Scenery under a point. To the springs it is a contact on a road without walls."""

    height: float
    normal: Vec
    wall_gap: float = inf
    wall_normal: Vec = ZERO
    wall_height: float = 0.0


def is_near(scenery: Scenery, center: Vec, speed: float) -> bool:
    return scenery.nearest(center, FIELD_HEIGHT + CAR_LENGTH + speed * STEP) is not None


def ground_under(
    scenery: Scenery, point: Vec, up: Vec, depth: float = FIELD_HEIGHT
) -> Patch | None:
    lift = 0.5  # m; a corner that has dipped into a slope still finds it
    hit = scenery.ray(add(point, up, lift), scale(up, -1.0), max(depth + lift, 0.0))
    if hit is None or abs(facing := dot(hit.normal, up)) < STEEPEST_GROUND:
        return None
    return Patch(
        (hit.distance - lift) * abs(facing), scale(hit.normal, 1.0 if facing > 0 else -1.0)
    )


def obstacles(
    scenery: Scenery, body: Body, center: Vec, corners: list[Vec]
) -> list[CollisionPoint]:
    """Finds the points at which a hull is about to hit scenery, at any speed."""
    points = []
    spine, feeler = (body.size[1] - body.size[0]) / 2, FEELER * body.size[0]
    travel = scale(body.velocity, STEP)
    for offset in corners + [ZERO]:
        direction = add(offset, travel)
        reach = length(direction)
        hit = scenery.ray(center, scale(direction, 1 / reach), reach + 0.3) if reach else None
        if hit:
            normal = scale(hit.normal, -1.0 if dot(hit.normal, direction) > 0 else 1.0)
            clearance = min(body.size) / 2 if offset == ZERO else 0.0
            gap = dot(sub(add(center, offset), hit.point), normal) - clearance
            points.append(CollisionPoint(offset, normal, gap, dot(hit.velocity, normal)))
    for along in (-spine, 0.0, spine):
        offset = scale(body.forward, along)
        point = add(center, offset)
        if (hit := scenery.nearest(point, feeler + length(travel))) and hit.distance:
            normal = scale(sub(point, hit.point), 1 / hit.distance)
            if abs(dot(normal, body.up)) < STEEPEST_GROUND:
                gap = hit.distance - feeler
                points.append(CollisionPoint(offset, normal, gap, dot(hit.velocity, normal)))
    return points
