"""The props that an author placed, in track space. A race never changes them."""

from enum import Enum
from math import pi
from typing import NamedTuple

from ..sim.base.body import Pose
from ..sim.base.vec import Vec

PLANE_THICKNESS = 0.1  # m


# The keys of saved laps hold the numbers of shapes and effects, so they never change.
class PropShape(Enum):
    BALL = 1
    BOX = 2
    PLANE = 3  # a thin box
    JOINT = 4  # a ball that grips, and does not roll
    CLOTH = 5  # a joint that meets only cars and the ground, and never holds a car back


class Prop(NamedTuple):
    name: str
    shape: PropShape
    pose: Pose
    half: Vec  # m to the right, forward and up; a ball's radius three times
    mass: float = 0.0  # kg; zero is fixed
    bounce: float = 0.5  # the share of the closing speed that comes back
    posed: bool = False  # it stays as it is until touched

    @property
    def is_box(self) -> bool:
        return self.shape in (PropShape.BOX, PropShape.PLANE)

    @property
    def volume(self) -> float:
        x, y, z = self.half
        return x * y * z * (8 if self.is_box else 4 / 3 * pi)


class Spring(NamedTuple):
    name: str
    first: int  # among the bodies
    second: int
    rest: float  # m
    stiffness: float  # N/m
    damping: float  # N·s/m


class Effect(Enum):
    BOOST = 1
    SLOW = 2
    RESPAWN = 3
    LAUNCH = 4


class Throw(NamedTuple):
    position: Vec
    velocity: Vec


class Trigger(NamedTuple):
    name: str
    pose: Pose
    half: Vec
    effect: Effect
    keep: float = 0.5  # the share of its speed that a slowed car keeps
    throw: Throw | None = None


class Pool(NamedTuple):
    """A box of liquid, which is level whatever its object's tilt."""

    name: str
    pose: Pose
    half: Vec
    density: float = 1000.0  # kg/m³
    drag: float = 2.0  # 1/s, on what is wholly under


class Props(NamedTuple):
    bodies: tuple[Prop, ...] = ()
    springs: tuple[Spring, ...] = ()
    triggers: tuple[Trigger, ...] = ()
    pools: tuple[Pool, ...] = ()
