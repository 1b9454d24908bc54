"""A prop, or a car, as the collisions see it."""

from itertools import product
from math import ceil

from ..sim.base.body import Body, Pose
from ..sim.base.tuning import STEP
from ..sim.base.vec import ZERO, Vec, add, cross, dot, length, scale
from ..sim.road.path import Contact
from .model import Prop, PropShape

# A ball's friction stands for its rolling resistance.
FRICTION = {PropShape.BALL: 0.03, PropShape.CLOTH: 0.1}
GRIP = 0.6  # the friction of everything else
MAX_SPHERES = 6  # along an edge

Sphere = tuple[Vec, float]  # a ball that stands for part of a shape: its offset and its radius


class Item:
    def __init__(self, prop: Prop, body: Body | None = None) -> None:
        self.prop = prop
        self.body = body or Body(scale(prop.half, 2.0), prop.pose)
        self.is_box = prop.is_box
        self.reach = length(prop.half) if self.is_box else prop.half[0]  # m to its furthest point
        self.friction = FRICTION.get(prop.shape, GRIP)
        self.inverse_mass = 0.0  # 1/kg; zero while it is fixed or asleep
        self.fall = ZERO  # m/s that gravity adds to the coming step's mean velocity
        self.group = [self]  # what wakes and sleeps with it
        self.hangs = False  # from something fixed
        self.contact: Contact | None = None
        self.outside: Contact | None = None  # on a road that it is under or beside
        self.looked_from: Vec | None = None  # where it last looked for a road
        self.before = prop.pose  # a step ago
        self._spheres = _edge_spheres(prop.half) if self.is_box else _row_spheres(prop.half)

    @property
    def pose(self) -> Pose:
        return Pose(self.body.position, self.body.forward, self.body.up)

    def reshape(self, spheres: list[Sphere]) -> None:
        self._spheres = spheres
        self.reach = max(length(offset) + radius for offset, radius in spheres)

    def spheres(self) -> list[Sphere]:
        """Returns the spheres that stand for the item's shape, with offsets in the world's axes."""
        if len(self._spheres) == 1:
            return self._spheres
        return [(self.outward(offset), radius) for offset, radius in self._spheres]

    def outward(self, local: Vec) -> Vec:
        body, (x, y, z) = self.body, local
        (rx, ry, rz), (fx, fy, fz), (ux, uy, uz) = body.right, body.forward, body.up
        return x * rx + y * fx + z * ux, x * ry + y * fy + z * uy, x * rz + y * fz + z * uz

    def inward(self, vector: Vec) -> Vec:
        body = self.body
        return dot(vector, body.right), dot(vector, body.forward), dot(vector, body.up)

    def velocity_at(self, arm: Vec) -> Vec:
        body = self.body
        if self.is_box and self.inverse_mass:
            return add(body.velocity, cross(body.spin_from(body.angular_momentum), arm))
        return body.velocity

    def give(self, arm: Vec, direction: Vec) -> float:
        """Returns the m/s that an impulse of 1 N·s at `arm` would add there. Only boxes spin."""
        if self.is_box and self.inverse_mass:
            lever = cross(arm, direction)
            return self.inverse_mass * (1 + dot(lever, self.body.spin_from(lever)))
        return self.inverse_mass

    def push(self, arm: Vec, direction: Vec, impulse: float) -> None:
        if change := impulse * self.inverse_mass:
            body = self.body
            body.velocity = add(body.velocity, direction, change)
            if self.is_box:
                body.angular_momentum = add(body.angular_momentum, cross(arm, direction), change)

    def move(self) -> None:
        """Moves one step along an exact parabola, so that falling keeps the item's energy."""
        body = self.body
        self.before = self.pose
        if body.angular_momentum is ZERO:
            body.position = add(body.position, add(body.velocity, self.fall), STEP)
        else:
            body.move(STEP)
            body.position = add(body.position, self.fall, STEP)
        body.velocity = add(body.velocity, self.fall, 2.0)


def _row_spheres(half: Vec) -> list[Sphere]:
    """Returns one sphere for a ball, or a row of them for a wide piece of cloth."""
    wide, _, radius = half
    count = min(ceil(wide / radius / 1.5), MAX_SPHERES)
    return [((wide * ((2 * k + 1) / count - 1), 0.0, 0.0), radius) for k in range(count)]


def _edge_spheres(half: Vec) -> list[Sphere]:
    """Returns spheres just inside a box's edges, so that stacked equal boxes meet squarely."""
    least = min(half)
    radius = min(least, max(least / 3, 0.1))
    stops = []
    for side in half:
        count = min(ceil(side / max(least, 0.5) - 0.2) + 1, MAX_SPHERES) if side > radius else 1
        count = max(count, 1 + (side > radius))
        stops.append([(side - radius) * (2 * k / max(count - 1, 1) - 1) for k in range(count)])
    spheres: list[Sphere] = [
        ((x, y, z), radius)
        for x, y, z in product(*stops)
        if sum(v in (s[0], s[-1]) for v, s in zip((x, y, z), stops, strict=True)) > 1
    ]
    return [*spheres, (ZERO, least)]
