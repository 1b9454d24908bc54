"""What the built-in vehicles share: their state, and finding the ground."""

from math import hypot, inf

from ..base import scenery
from ..base.body import Body, Pose
from ..base.tuning import CAR_HEIGHT, CAR_LENGTH, CAR_WIDTH, FIELD_HEIGHT, STEP, Tuning
from ..base.vec import Vec
from ..road.course import Course
from ..road.path import Contact
from .vehicle import Ground

PASSES = 4  # out of one surface may be into another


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
        self.centre = self.wall_point = pose.position
        self.contact = contact
        self.ground: Ground | None = contact
        self._stretch = contact  # the road whose walls it is between, even when high above it
        self.boost = self.wall_impact = self.floor_impact = self.scraping = 0.0
        self.lean = self.lean_rate = 0.0
        self.has_fallen = False

    @property
    def pose(self) -> Pose:
        return Pose(self.centre, self.body.forward, self.body.up)

    @property
    def speed(self) -> float:
        x, y, z = self.body.velocity
        return hypot(x, y, z)

    def _settle(self, course: Course, contact: Contact | None, point: Vec) -> None:
        """`contact` is on the stretch that it was on, unless it has left that."""
        if contact and contact.height < FIELD_HEIGHT:
            self.contact = self._stretch = contact
            return
        if not (contact and contact.wall_gap == inf):  # in a pipe, no other road can be nearer
            contact = course.road.below(point) or contact
        self._stretch = contact
        self.contact = contact if contact and contact.on_road else None

    def _is_within_reach(self, contact: Contact) -> bool:
        """Far from a curved road, the nearest surface can change to one that it is well behind."""
        return (
            contact.solid
            and min(contact.height, contact.wall_gap) > -CAR_LENGTH - self.speed * STEP
        )


def higher(
    contact: Contact | None, solid: scenery.Scenery | None, point: Vec, up: Vec
) -> Ground | None:
    """The road under a point, or scenery that is over that road."""
    patch = scenery.ground_under(solid, point, up) if solid else None
    if patch and contact and patch.height < contact.height:
        return contact.raised(patch.height, patch.normal)
    return contact or patch
