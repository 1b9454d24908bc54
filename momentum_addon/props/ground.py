"""Props against the road and the scenery."""

from math import dist, inf

from ..sim.base.body import Pose
from ..sim.base.tuning import STEP
from ..sim.base.vec import WORLD_UP, ZERO, Vec, add, cross, dot, length, scale, sub, unit
from ..sim.road.course import Course
from ..sim.road.path import FIELD_HEIGHT, Contact
from ..track.profile.outline import WALL_THICKNESS
from ..track.profile.profiles import SLAB_THICKNESS
from .collisions import MARGIN, against_plane, resolve
from .item import Item
from .model import Prop, PropShape

LOOK_EVERY = 1.5  # m of flight between looks for a road
ALOFT = 0.3  # m clear of its road at which it starts to look
EARTH = Item(
    Prop("", PropShape.JOINT, Pose(ZERO, (0.0, 1.0, 0.0), WORLD_UP), (1, 1, 1), bounce=0.0)
)


def locate(item: Item, course: Course) -> None:
    """It keeps to its own stretch while it is over it, and looks for another while high."""
    position, place, road = item.body.position, item.place, course.road
    if place:
        place = road.locate(position, place)
        if not place.solid or min(place.wall_gap, place.height) < -item.reach - 0.5:
            place = None
    is_aloft = not place or place.height > min(item.reach + ALOFT, FIELD_HEIGHT)
    outside = item.outside if is_aloft else None
    if is_aloft and (not item.looked_from or dist(item.looked_from, position) > LOOK_EVERY):
        item.looked_from = position
        outside = min(road.around(position), key=_from_shell, default=None)
        if not (place and place.height < FIELD_HEIGHT) and (
            found := road.find(add(position, WORLD_UP, min(1.0 - item.reach, 0.0)))
        ):
            place = road.locate(position, found)
    item.place, item.outside = place, outside and road.locate(position, outside)


def _shell(place: Contact) -> tuple[float, Vec] | None:
    """The distance from the road's underside or the back of a wall, and the way out of that."""
    below, behind = -place.height - SLAB_THICKNESS, -place.wall_gap - WALL_THICKNESS
    if not place.solid or min(below, behind) > 0 or place.height > place.wall_height:
        return None
    if below > behind:
        return (below, scale(place.normal, -1.0)) if place.height < 0 else None
    return (behind, scale(place.wall_normal, -1.0)) if place.wall_gap < 0 else None


def _from_shell(place: Contact) -> float:
    return (_shell(place) or (inf,))[0]


def meet_ground(item: Item, course: Course) -> float:
    impulse = 0.0
    if place := item.place:
        if 0 < place.wall_height > place.height - item.reach / 2:
            impulse += meet_plane(item, place.wall_normal, place.wall_gap)
        if place.wall_gap > 0 or place.wall_height:
            impulse += meet_plane(item, place.normal, place.height)
    if item.outside and (shell := _shell(item.outside)):
        impulse += meet_plane(item, shell[1], shell[0])
    if course.scenery:
        position, speed = item.body.position, length(item.body.velocity)
        reach = item.reach + MARGIN + speed * STEP
        if (hit := course.scenery.nearest(position, reach)) and hit.distance:
            impulse += meet_plane(item, unit(sub(position, hit.point)), hit.distance)
            # The nearest face may be the floor, with a wall ahead.
            way = unit(item.body.velocity)
            if speed and (hit := course.scenery.ray(position, way, reach)):
                normal = scale(hit.normal, -1.0 if dot(hit.normal, way) > 0 else 1.0)
                impulse += meet_plane(item, normal, dot(sub(position, hit.point), normal))
    return impulse


def meet_plane(item: Item, normal: Vec, height: float) -> float:
    found = against_plane(item, normal, height)
    if not found:
        return 0.0
    impulse, body = resolve(item, EARTH, found), item.body
    if impulse and item.prop.shape is PropShape.BALL:  # only for the eye
        body.angular_momentum = scale(cross(normal, body.velocity), body.inertia[0] / item.reach)
    return impulse
