"""Collides props with the road and the scenery."""

from math import dist, inf

from ..sim.base.body import Pose
from ..sim.base.tuning import FIELD_HEIGHT, STEP
from ..sim.base.vec import WORLD_UP, ZERO, Vec, add, cross, dot, length, scale, sub, unit
from ..sim.road.course import Course
from ..sim.road.path import Contact
from ..sim.road.profile import SLAB_THICKNESS
from ..track.profile.outline import WALL_THICKNESS
from .collisions import MARGIN, against_plane, resolve
from .item import Item
from .model import Prop, PropShape

LOOK_EVERY = 1.5  # m of flight between looks for a road
ALOFT = 0.3  # m above its road at which a prop starts to look for another
EARTH = Item(
    Prop("", PropShape.JOINT, Pose(ZERO, (0.0, 1.0, 0.0), WORLD_UP), (1, 1, 1), bounce=0.0)
)


def locate(item: Item, course: Course) -> None:
    """Updates the road that an item is on.

    It keeps its stretch, but looks for another when high.
    """
    position, contact, road = item.body.position, item.contact, course.road
    if contact:
        contact = road.locate(position, contact)
        if not contact.solid or min(contact.wall_gap, contact.height) < -item.reach - 0.5:
            contact = None
    is_aloft = not contact or contact.height > min(item.reach + ALOFT, FIELD_HEIGHT)
    outside = item.outside if is_aloft else None
    if is_aloft and (not item.looked_from or dist(item.looked_from, position) > LOOK_EVERY):
        item.looked_from = position
        outside = min(road.around(position), key=_from_shell, default=None)
        if not (contact and contact.height < FIELD_HEIGHT) and (
            found := road.find(add(position, WORLD_UP, min(1.0 - item.reach, 0.0)))
        ):
            contact = road.locate(position, found)
    item.contact, item.outside = contact, outside and road.locate(position, outside)


def _shell(contact: Contact) -> tuple[float, Vec] | None:
    """Returns the distance from the road's underside, the back of a wall or the top of a roof, and
    that surface's outward normal."""
    gap, inward = contact.path.roof_over(contact)
    if gap < -SLAB_THICKNESS / 2:
        return -gap - SLAB_THICKNESS, scale(inward, -1.0)
    below, behind = -contact.height - SLAB_THICKNESS, -contact.wall_gap - WALL_THICKNESS
    if not contact.solid or min(below, behind) > 0 or contact.height > contact.wall_height:
        return None
    if below > behind:
        return (below, scale(contact.normal, -1.0)) if contact.height < 0 else None
    return (behind, scale(contact.wall_normal, -1.0)) if contact.wall_gap < 0 else None


def _from_shell(contact: Contact) -> float:
    return (_shell(contact) or (inf,))[0]


def meet_ground(item: Item, course: Course) -> float:
    impulse = 0.0
    if contact := item.contact:
        if 0 < contact.wall_height > contact.height - item.reach / 2:
            impulse += meet_plane(item, contact.wall_normal, contact.wall_gap)
        if contact.wall_gap > 0 or contact.wall_height:
            impulse += meet_plane(item, contact.normal, contact.height)
        gap, inward = contact.path.roof_over(contact)
        if -SLAB_THICKNESS / 2 < gap < inf:
            impulse += meet_plane(item, inward, gap)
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
    if impulse and item.prop.shape is PropShape.BALL:  # a ball's spin is only drawn
        body.angular_momentum = scale(cross(normal, body.velocity), body.inertia[0] / item.reach)
    return impulse
