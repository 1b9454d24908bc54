"""What a race, its cameras and its props need of whatever is driven."""

from typing import Protocol

from ..base.body import Body, Pose
from ..base.scenery import Patch
from ..base.tuning import Inputs, Tuning
from ..base.vec import Vec
from ..road.course import Course
from ..road.path import Contact
from ..road.strips import Strip

Ground = Contact | Patch


class Vehicle(Protocol):
    tuning: Tuning
    size: Vec  # m across, along and up
    fullness: float  # the share of that box which displaces liquid
    mass: float  # kg
    flies: bool
    has_hook: bool
    body: Body
    center: Vec  # the middle of that box
    contact: Contact | None  # None off the road
    ground: Ground | None  # None in the air
    boost: float  # s left
    strip: Strip  # that acts on it; BARE if none does
    grip: float  # the share of its own that it has there
    surge: float  # m/s² that the strip's boost gives it
    # The m/s that walls and the floor took in the last step, and where a wall was touched.
    wall_impact: float
    floor_impact: float
    wall_point: Vec
    scraping: float  # s for which the last touch still drags
    bumped: float  # the sum of its m/s into vehicles, props, and walls too soon for a new hit
    # Of a rider: rad and rad/s forward.
    lean: float
    lean_rate: float
    has_fallen: bool

    @property
    def pose(self) -> Pose: ...

    @property
    def speed(self) -> float: ...

    def step(self, course: Course, inputs: Inputs, pull: Vec) -> None:
        """`pull` is the rope's acceleration."""
