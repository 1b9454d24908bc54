"""What the built-in vehicles share: their state, and finding the ground."""

from math import hypot

from ..base import scenery
from ..base.body import Body, Pose
from ..base.tuning import (
    CAR_HEIGHT,
    CAR_LENGTH,
    CAR_WIDTH,
    FIELD_HEIGHT,
    MAX_PACE,
    STEP,
    Inputs,
    Tuning,
)
from ..base.vec import Vec, add, clamp, dot, scale
from ..road.course import Course
from ..road.path import Contact
from ..road.profile import SLAB_THICKNESS
from ..road.roof import EAVES
from ..road.strips import BARE
from .vehicle import Ground

PASSES = 4  # out of one surface may be into another
HOP = 0.5  # m above its ride height from which a vehicle looks for a road overhead
CROSSING = 25.0  # m each way along that road over which it must clear the one below
COVERED = 0.3  # m over the deck from which scenery hides a strip


class Chassis:
    """All of a `Vehicle` but its step."""

    size: Vec = (CAR_WIDTH, CAR_LENGTH, CAR_HEIGHT)
    fullness = 0.4
    flies = False
    has_hook = False

    def __init__(self, tuning: Tuning, pose: Pose, contact: Contact | None = None) -> None:
        """`pose` is that of the middle of the body."""
        self.tuning, self.mass = tuning, tuning.mass
        self.body = Body(self.size, pose)
        self.center = self.wall_point = pose.position
        self.contact = contact
        self.ground: Ground | None = contact
        self._stretch = contact  # the road whose walls it is between, even when high above it
        self._hop_height = min(tuning.ride_height + HOP, FIELD_HEIGHT)
        self.boost = self.wall_impact = self.floor_impact = self.scraping = 0.0
        self.bumped = self.lean = self.lean_rate = 0.0
        self.has_fallen = False
        self.strip, self.grip, self.surge = BARE, 1.0, 0.0

    @property
    def pose(self) -> Pose:
        return Pose(self.center, self.body.forward, self.body.up)

    @property
    def speed(self) -> float:
        x, y, z = self.body.velocity
        return hypot(x, y, z)

    def _feel_strip(self, course: Course, inputs: Inputs, is_airborne: bool = False) -> None:
        """Sets the strip, grip and surge from what lies under the vehicle. A flyer feels only a
        boost."""
        contact, ground, strip = self.contact, self.ground, BARE
        if contact and ground and not is_airborne:
            strip = course.strip_map.under(course.road.on_top(self.center, contact))
            if not (strip.boost if self.flies else contact.height - ground.height < COVERED):
                strip = BARE
        self.strip, self.grip, self.surge = strip, 1.0 if self.flies else strip.grip, 0.0
        if strip.boost and not inputs.brake:
            room = (MAX_PACE * self.tuning.top_speed - self.speed) / STEP
            self.surge = clamp(room, 0.0, strip.boost * inputs.throttle)

    def _settle(self, course: Course, contact: Contact | None, point: Vec) -> None:
        """Sets the vehicle's contact after a move, and stops it at a roof or a road overhead.
        `contact` is on the stretch that it was on, or None if it has left that."""
        if contact and contact.height < self._hop_height:
            self.contact = self._stretch = contact
            return
        if contact and contact.height > EAVES:
            point = self._meet_roof(contact, point)
        if not (contact and contact.is_enclosed):  # a pipe is its own ceiling
            point = self._keep_under(course, contact, point)
        if contact and contact.height < FIELD_HEIGHT:
            self.contact = self._stretch = contact
            return
        if not (contact and contact.is_enclosed):  # in a pipe, no other road can be nearer
            contact = course.road.below(point) or contact
        self._stretch = contact
        self.contact = contact if contact and contact.on_road else None

    def _keep_under(self, course: Course, own: Contact | None, point: Vec) -> Vec:
        """Stops the vehicle at the underside of a road, after a move. `own` is the road that it is
        over, if any. Returns where its middle, `point`, is now."""
        body, ceiling = self.body, -SLAB_THICKNESS - self.size[2] / 2
        travel = self.speed * STEP
        for over in course.road.around(point):
            if not (over.solid and over.wall_gap >= 0.0 and ceiling < over.height < travel):
                continue
            before = over.path.locate(add(point, body.velocity, -STEP), over.row)
            if before.height >= -SLAB_THICKNESS or (own and _cuts_through(over, own, -ceiling)):
                continue  # it came from above or from the side, or its own road leads through
            return self._push_off(point, scale(over.normal, -1.0), over.height - ceiling)
        return point

    def _meet_roof(self, contact: Contact, point: Vec) -> Vec:
        """Stops the vehicle at a tunnel's roof, from inside or from above. Returns where its
        middle, `point`, is now."""
        gap, inward = contact.path.roof_over(contact)
        room, was = self.size[2] / 2, gap - dot(self.body.velocity, inward) * STEP
        if was > -SLAB_THICKNESS / 2:
            return self._push_off(point, inward, room - gap) if gap < room else point
        depth = gap + SLAB_THICKNESS + room
        return self._push_off(point, scale(inward, -1.0), depth) if depth > 0.0 else point

    def _push_off(self, point: Vec, normal: Vec, depth: float) -> Vec:
        """Moves the vehicle `depth` m out of a surface, and returns where its middle is now."""
        body = self.body
        into = max(-dot(body.velocity, normal), 0.0)
        body.position = add(body.position, normal, depth)
        body.velocity = add(body.velocity, normal, into)
        self.center = add(point, normal, depth)
        self.wall_impact += into
        self.wall_point = add(self.center, normal, -self.size[2] / 2)
        return self.center

    def _is_within_reach(self, contact: Contact) -> bool:
        """Whether the vehicle can have touched this surface in one step. Far from a curved road,
        the nearest surface can change to one that it is well behind."""
        return (
            contact.solid
            and min(contact.height, contact.wall_gap) > -CAR_LENGTH - self.speed * STEP
        )


def _cuts_through(over: Contact, own: Contact, room: float) -> bool:
    """Whether the road overhead comes down to a vehicle's own, here or nearby. Like a flat
    crossing, that is driven through."""
    if own.height - over.height < room + HOP:
        return True
    for along in (-CROSSING, CROSSING):
        at = over.distance + along
        point = over.path.pose(at % over.path.length if over.path.closed else at).position
        under = own.path.locate(point, own.row)
        if under.solid and under.wall_gap >= 0.0 and under.height < room + HOP:
            return True
    return False


def higher(
    contact: Contact | None, solid: scenery.Scenery | None, point: Vec, up: Vec
) -> Ground | None:
    """The road under a point, or scenery that is over that road."""
    if not solid:
        return contact
    if not contact:
        return scenery.ground_under(solid, point, up)
    # It looks no further than the deck: the plane of a steep face just under that can be nearer.
    to_deck = contact.height / max(dot(contact.normal, up), 1e-9)
    patch = scenery.ground_under(solid, point, up, min(to_deck, FIELD_HEIGHT))
    if patch and patch.height < contact.height:
        return contact.raised(patch.height, patch.normal)
    return contact
