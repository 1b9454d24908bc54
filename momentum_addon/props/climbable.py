"""Fixed boxes and planes as scenery, so that somebody on foot can climb them."""

from collections.abc import Iterable, Iterator
from math import copysign, dist, inf

from ..sim.base.scenery import Hit, Scenery
from ..sim.base.vec import Vec, add, scale, sub
from .collisions import from_box
from .item import Item
from .volumes import line_in_box

RANGE = 30.0  # m around a query for which the list of near boxes holds


def is_climbable(item: Item) -> bool:
    return item.is_box and not item.prop.mass


class ClimbableProps:
    """A `Scenery` that is made of these boxes and of the course's own scenery."""

    def __init__(self, boxes: list[Item], scenery: Scenery | None) -> None:
        self._boxes, self._scenery = boxes, scenery
        self._near: list[Item] = []
        self._listed_at: Vec = (inf, inf, inf)

    def ray(self, origin: Vec, direction: Vec, reach: float) -> Hit | None:
        hits = [_ray(box, origin, direction) for box in self._within(origin, reach)]
        if self._scenery:
            hits.append(self._scenery.ray(origin, direction, reach))
        return _first(hits, reach)

    def nearest(self, point: Vec, reach: float) -> Hit | None:
        hits = [_nearest(box, point) for box in self._within(point, reach)]
        if self._scenery:
            hits.append(self._scenery.nearest(point, reach))
        return _first(hits, reach)

    def _within(self, point: Vec, reach: float) -> Iterator[Item]:
        if dist(point, self._listed_at) + reach > RANGE:
            self._listed_at = point
            self._near = list(_reached(self._boxes, point, max(reach, RANGE)))
        return _reached(self._near, point, reach)


def _reached(boxes: list[Item], point: Vec, reach: float) -> Iterator[Item]:
    return (box for box in boxes if dist(box.body.position, point) < box.reach + reach)


def _first(hits: Iterable[Hit | None], reach: float) -> Hit | None:
    near = (hit for hit in hits if hit and hit.distance <= reach)
    return min(near, key=lambda hit: hit.distance, default=None)


def _nearest(box: Item, point: Vec) -> Hit | None:
    distance, way_out = from_box(box.inward(sub(point, box.body.position)), box.prop.half)
    normal = box.outward(way_out)
    return Hit(add(point, normal, -distance), normal, distance) if distance > 0 else None


def _ray(box: Item, origin: Vec, direction: Vec) -> Hit | None:
    """Returns where a ray enters a box. A ray that starts inside hits nothing."""
    start, way = box.inward(sub(origin, box.body.position)), box.inward(direction)
    enter, leave, axis = line_in_box(start, way, box.prop.half)
    if not 0 <= enter <= leave:
        return None
    normal = (box.body.right, box.body.forward, box.body.up)[axis]
    return Hit(add(origin, direction, enter), scale(normal, -copysign(1.0, way[axis])), enter)
