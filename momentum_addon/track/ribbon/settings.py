"""A track's settings, their defaults and their limits."""

from dataclasses import dataclass
from enum import Enum, auto

from ..profile.outline import Surface
from ..profile.profiles import FLAT, Profile

MIN_WIDTH = 1.0  # m
MAX_WIDTH = 1000.0  # m
MIN_TOLERANCE = 0.001  # m; Blender's float32 vertices are no finer on a large track
MAX_LENGTH = 500_000.0  # m, all paths together
MAX_TRIANGLES = 10_000_000
MAX_REPEATS = 100_000
MAX_ROLLS = 20  # in one section
TILE = 4.0  # m of road per UV unit, for the neon materials and by default


class Orientation(Enum):
    LEVEL = auto()
    TRANSPORT = auto()
    CURVE = auto()
    TOWARD = auto()
    AWAY = auto()


@dataclass(frozen=True)
class Facing:
    """Which way is up, before tilt. `TOWARD` and `AWAY` go by a point, or a line through it."""

    orientation: Orientation
    point: tuple[float, float, float] = (0.0, 0.0, 0.0)
    axis: tuple[float, float, float] = (0.0, 0.0, 0.0)  # a unit vector, or zero for the point
    from_end: bool = False  # whether transport starts from the last row of its stretch


def natural_facing(profile: Profile) -> Facing:
    """The orientation that suits a profile: level, except inside a pipe, which has no level to
    keep and which transport twists least."""
    is_inside = profile.closed and not profile.is_outer
    return Facing(Orientation.TRANSPORT if is_inside else Orientation.LEVEL)


@dataclass(frozen=True)
class UvMapping:
    """How the user's materials lie on the road."""

    tile_length: float = TILE  # m per unit of V, and of U unless that spans the width
    spans_width: bool = False  # U runs from 0 to 1 across each surface


@dataclass(frozen=True)
class TrackSettings:
    width: float = 16.0  # m between the walls, times each point's radius
    profile: Profile = FLAT
    walls: tuple[float, float] = (1.5, 1.5)  # m above the deck, left and right
    facing: Facing | None = None  # None is what suits the profile
    tolerance: float = 0.02  # m between the triangles and the true surface
    max_angle: float = 0.0  # rad that the road may turn or roll between rings; 0 is no limit
    max_span: float = 32.0  # m between rings, 0 for no limit; float32 rays miss longer slivers
    collision_tolerance: float = 0.05  # m
    uv_tolerance: float = 0.05  # m between a texel and its true place; 0 is no limit
    mapping: UvMapping = UvMapping()
    textured: tuple[Surface, ...] = ()  # the surfaces that the mapping applies to
    reversed: bool = False  # whether it was laid out from its other end, where transport starts


@dataclass(frozen=True)
class Section:
    """A stretch that differs from the rest. None keeps what is underneath; later sections win.

    Its ends are *parameters*: a control point's index, plus a share of the segment after it.
    On a closed spline it may run past the first point, and equal ends mean the whole loop.
    """

    spline: int
    start: float
    end: float
    profile: Profile | None = None
    walls: tuple[float, float] | None = None
    facing: Facing | None = None
    gap: bool = False
    tolerance: float | None = None
    blend: float = 40.0  # m beyond each end over which it fades in
    textured: tuple[Surface, ...] = ()  # more surfaces for the track's mapping
    crossing: bool = False  # whether a road that meets it on its level passes through its walls
    rolls: int = 0  # whole turns about the center line, in the sense of tilt
    twist: float = 0.0  # rad that a transported road rolls over it, and stays rolled by
    reversed: bool = False  # as in `TrackSettings`
