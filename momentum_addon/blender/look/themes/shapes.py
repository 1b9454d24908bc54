"""Painted solids in meters, which are added, moved and repeated to make a model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import cos, radians, sin, tau

from mathutils import Matrix, Vector

from ....sim.base.vec import Vec
from ..solids import Face, box, loft

Outline = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Solids:
    faces: tuple[tuple[str, Face], ...] = ()  # each with the name of its paint

    def __add__(self, other: "Solids") -> "Solids":
        return Solids(self.faces + other.faces)

    def transformed(self, matrix: Matrix) -> "Solids":
        order = -1 if matrix.is_negative else 1
        return Solids(
            tuple(
                (paint, [(matrix @ Vector(point))[:] for point in face[::order]])
                for paint, face in self.faces
            )
        )

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Solids":
        return self.transformed(Matrix.Translation((x, y, z)))

    def turned(self, degrees: float, axis: str = "Z") -> "Solids":
        return self.transformed(Matrix.Rotation(radians(degrees), 4, axis))

    def scaled(self, x: float, y: float, z: float) -> "Solids":
        return self.transformed(Matrix.Diagonal((x, y, z, 1)))

    def around(self, count: int, axis: str = "Z") -> "Solids":
        """Makes `count` copies, evenly turned about an axis."""
        return joined(self.turned(360 * k / count, axis) for k in range(count))

    def paired(self) -> "Solids":
        """Adds a mirror image across the road."""
        return self + self.scaled(-1, 1, 1)


def joined(shapes: Iterable[Solids]) -> Solids:
    return Solids(tuple(face for shape in shapes for face in shape.faces))


def painted(paint: str, faces: Iterable[Face]) -> Solids:
    return Solids(tuple((paint, face) for face in faces))


def block(paint: str, size: Vec, x: float = 0, y: float = 0, z: float = 0) -> Solids:
    """A box that stands on a point."""
    a, b, height = size[0] / 2, size[1] / 2, size[2]
    return painted(paint, box((x - a, y - b, z), (x + a, y + b, z + height)))


def polygon(sides: int, radius: float = 1.0) -> Outline:
    """A regular polygon, counterclockwise, with a flat side at the bottom. Its sides are `radius`
    from the middle."""
    reach, first = radius / cos(tau / sides / 2), tau * (0.5 / sides - 0.25)
    angles = (first + tau * k / sides for k in range(sides))
    return [(reach * cos(angle), reach * sin(angle)) for angle in angles]


def stack(paint: str, plan: Outline, levels: Outline, cap: str = "") -> Solids:
    """Lofts a counterclockwise plan through levels, from the bottom up. Each level is a scale and a
    height."""
    *sides, foot, top = loft(*([(x * k, y * k, z) for x, y in plan[::-1]] for k, z in levels))
    return painted(paint, sides) + painted(cap or paint, [foot, top])


def lathe(paint: str, sides: int, *levels: tuple[float, float]) -> Solids:
    """Turns a line about Z. Each level is a radius and a height."""
    return stack(paint, polygon(sides), levels)


def ball(paint: str, radius: float, sides: int = 8) -> Solids:
    angles = [tau / 2 * (k + 0.2) / (sides // 2 + 0.4) for k in range(sides // 2 + 1)]
    return lathe(paint, sides, *((radius * sin(a), -radius * cos(a)) for a in angles))


def rod(paint: str, thickness: float, *points: Vec) -> Solids:
    """Square bars from each point to the next."""

    def bar(start: Vector, end: Vector) -> Solids:
        turn = (end - start).to_track_quat("Z", "Y")
        upright = block(paint, (thickness, thickness, (end - start).length))
        return upright.transformed(Matrix.LocRotScale(start, turn, None))

    return joined(bar(Vector(start), Vector(end)) for start, end in pairwise(points))


def plate(paint: str, outline: Outline, depth: float, y: float = 0) -> Solids:
    """Extrudes a counterclockwise outline in X and Z along the road."""
    ends = (y - depth / 2, y + depth / 2)
    return painted(paint, loft(*([(x, end, z) for x, z in outline] for end in ends)))


def rib(
    paint: str, line: Outline, inner: float, outer: float, depth: float, closed: bool = False
) -> Solids:
    """Fills the band between two distances outside a counterclockwise line in X and Z."""
    points = [Vector(point) for point in line]
    sides = [(b - a).normalized() for a, b in pairwise(points + points[:closed])]
    sides = [sides[-1], *sides] if closed else [sides[0], *sides, sides[-1]]
    section = ((inner, -depth / 2), (outer, -depth / 2), (outer, depth / 2), (inner, depth / 2))
    rings = []
    for point, (before, after) in zip(points, pairwise(sides), strict=True):
        x, z = (before + after) / (1 + before.dot(after))
        rings.append([(point.x + z * out, y, point.y - x * out) for out, y in section[::-1]])
    return painted(paint, loft(*rings, rings[0])[:-2] if closed else loft(*rings))


def hoop(paint: str, radius: float, thickness: float, depth: float, sides: int = 24) -> Solids:
    """A ring about Y, whose inside has this radius."""
    return rib(paint, polygon(sides, radius), 0, thickness, depth, closed=True)


def arc(radius: float, start: float, stop: float, steps: int) -> Outline:
    """Points on an arc. The angles are in degrees, counterclockwise from X."""
    angles = (radians(start + (stop - start) * k / steps) for k in range(steps + 1))
    return [(radius * cos(angle), radius * sin(angle)) for angle in angles]
