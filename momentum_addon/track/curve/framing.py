"""What decides the frame that Blender shows on a spline, apart from its points and its tilts."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Protocol

import numpy as np

from ...common.arrays import Bools, Floats

RESOLUTION = 32  # of the curves that Momentum makes


class TwistMethod(Enum):
    Z_UP = auto()
    MINIMUM = auto()
    TANGENT = auto()
    FREE = auto()  # a Curves object's own normals


class Easing(Enum):
    """How tilt goes from one point to the next."""

    LINEAR = auto()
    CARDINAL = auto()
    BSPLINE = auto()
    EASE = auto()
    CATMULL_ROM = auto()


class NurbsControls(Protocol):
    """The control points of a NURBS, which its Beziers do not hold."""

    @property
    def points(self) -> Floats: ...

    @property
    def tilt(self) -> Floats: ...

    def blended(self, values: Floats, shares: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Framing:
    """A spline's settings for its frame. The defaults are those of a curve that Momentum makes."""

    method: TwistMethod = TwistMethod.Z_UP
    easing: Easing = Easing.LINEAR
    resolution: int = RESOLUTION  # facets to a segment
    smooth: float = 0.0  # Blender's Twist Smooth
    is_legacy: bool = True  # of a Curve object, and not of a Curves object
    is_poly: bool = False
    is_tilted: bool = True  # a 2D curve is not, whatever its points say
    matrix: Floats = field(default_factory=np.eye(3).copy)  # from the curve's own space
    straight: Bools | None = None  # for each segment, whether it is drawn as one facet
    normals: Floats | None = None  # to the right of each control point, in the curve's own space
    rolls: Floats | None = None  # in place of each point's tilt; NaN where it is not known
    nurbs: NurbsControls | None = None  # in the curve's own space

    @property
    def rules(self) -> Hashable:
        """The settings that apply to the whole spline, in a form that can be compared."""
        drawn = self.method, self.easing, self.resolution, self.smooth
        return *drawn, self.is_legacy, self.is_poly, self.is_tilted, self.matrix.tobytes()

    @property
    def per_point(self) -> list[Floats]:
        """Each array that it has with a value for every point or segment."""
        controls = (self.nurbs.points, self.nurbs.tilt) if self.nurbs else ()
        columns = self.straight, self.normals, self.rolls, *controls
        return [each.astype(np.float64) for each in columns if each is not None]

    @property
    def key(self) -> Hashable:
        return self.rules, *(each.tobytes() for each in self.per_point)

    @property
    def plain(self) -> "Framing":
        """A framing with these rules and nothing per point, to suit any Bezier spline."""
        resolution = RESOLUTION if self.is_poly else self.resolution
        return replace(
            self,
            resolution=resolution,
            is_poly=False,
            straight=None,
            normals=None,
            rolls=None,
            nurbs=None,
        )
