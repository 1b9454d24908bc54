"""A terrain's mesh, and the triangles that it may be drawn with."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, ragged
from ...common.findings import MomentumError
from ...common.plan_index import PlanIndex

UPRIGHT = 1e-4  # a face is vertical if, from above, it covers less of its diagonal squared


class Triangles(NamedTuple):
    vertices: Ints  # (triangles, 3)
    face: Ints


@dataclass(frozen=True, eq=False)
class Land:
    """A terrain's mesh. Its faces may have any number of corners, and face any way."""

    vertices: Floats  # m
    corners: Ints  # the vertex at each corner of each face
    starts: Ints  # each face's first corner

    def require_valid(self) -> None:
        """Refuses a mesh that cannot be fitted. The message is worded to follow the terrain's
        name."""
        if not len(self.starts):
            raise MomentumError("has no faces")
        if not np.isfinite(self.vertices).all():
            raise MomentumError("has a vertex that is not a number (NaN or infinite)")

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.starts, append=len(self.corners))

    @cached_property
    def _plan(self) -> list[Floats]:
        """The x and the y of each corner."""
        return [axis.take(self.corners) for axis in self.vertices.T[:2]]

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """The low and high corners of each face's bounds, as seen from above."""
        low, high = (
            np.array([pick.reduceat(axis, self.starts) for axis in self._plan]).T
            for pick in (np.minimum, np.maximum)
        )
        return low, high

    @cached_property
    def is_sheet(self) -> bool:
        """Whether its faces all face up or all down, so it has no sides, bottom or overhang."""
        (x, y), (low, high) = self._plan, self.bounds
        following = np.arange(1, len(x) + 1)
        following[self.starts + self.sizes - 1] = self.starts
        area = np.add.reduceat(x * y.take(following) - y * x.take(following), self.starts)
        least = UPRIGHT * ((high - low) ** 2).sum(axis=1)
        return bool((area > least).all() or (area < -least).all())

    def faces_near(self, lows: Floats, highs: Floats) -> Ints:
        """The faces whose bounds meet any of these rectangles."""
        low, high = self.bounds
        # With cells much smaller than the faces, each face would ask about very many.
        grown = np.sqrt(np.square(high - low).mean()) / 2
        face, box = PlanIndex(lows - grown, highs + grown).pairs(low, high)
        for axis in (0, 1):
            meets = (low[face, axis] <= highs[box, axis]) & (high[face, axis] >= lows[box, axis])
            face, box = face[meets], box[meets]
        return face[np.diff(face, prepend=-1) > 0]

    def corners_of(self, faces: Ints) -> tuple[Ints, Ints]:
        """For each corner of the given faces, the index of its face in `faces`, and its vertex."""
        owner, index = ragged(self.sizes[faces])
        return owner, self.corners[self.starts[faces][owner] + index]

    def fans(self, faces: Ints, first: int = 0) -> Triangles:
        """Splits faces into fans of triangles around their corner number `first`."""
        owner, index = ragged(self.sizes[faces] - 2)
        face = faces[owner]
        around = np.column_stack([0 * index, index + 1, index + 2]) + first
        corners = self.starts[face, None] + around % self.sizes[face, None]
        return Triangles(self.corners[corners], face)

    def both_triangulations(self, faces: Ints) -> Triangles:
        """Splits faces into triangles, and each quad along both diagonals, since an exporter may
        not choose the one that Blender does."""
        both = self.fans(faces), self.fans(faces[self.sizes[faces] == 4], 1)
        return Triangles(*map(np.concatenate, zip(*both, strict=True)))
