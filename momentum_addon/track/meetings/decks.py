"""Where one road lies in relation to the deck of another, which is carried on sideways."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...common.arrays import Bools, Floats, cross, dot, smoothstep, unwrapped
from ...common.memo import Memo
from ..profile.outline import WALL_THICKNESS
from ..ribbon.ribbon import Ribbon
from ..ribbon.rows import Rows

ON_DECK = 2.0  # m above or below a deck within which another road meets it
CLEARANCE = 3.0  # m between the two decks at which a junction or a crossing ends
BOTH_SIDES = 0  # in place of -1 for the left, or 1 for the right


@dataclass(frozen=True, eq=False)
class PathRange:
    """Some rows of a path, inclusive. It remembers what is projected onto them, which is most of
    the work of a junction or a crossing."""

    path: Ribbon
    start: int
    stop: int
    memo: Memo

    @cached_property
    def rows(self) -> Rows:
        key = self.path.source(self.start, self.stop)
        return self.memo.one(key, lambda: self.path.excerpt(self.start, self.stop))

    @property
    def key(self) -> int:
        """A hash of what the rows hold, which a new block may have left as it was."""
        return self.memo.one((self.rows, "key"), lambda: hash(self.rows.table.tobytes("F")))

    def project(self, points: Floats) -> tuple[Floats, Rows, Floats]:
        return self.memo.one((self.key, points.tobytes()), lambda: self.rows.project(points))


def beyond_edges(rows: Rows, lateral: Floats, side: int) -> Floats:
    """How far (m) places are outside the road's edge: one column for a side, or two for both."""
    both = lateral[:, None] * (-1, 1) - rows.reach
    return both if side == BOTH_SIDES else both[:, [(side + 1) // 2]]


def beside_parent(parent: Rows, side: int, points: Floats) -> tuple[Floats, Floats]:
    """How far points are outside a parent's edge, as in `beyond_edges`, and above its deck."""
    _, rows, local = parent.project(points)
    return beyond_edges(rows, local[:, 0], side), local[:, 1]


def onto_parent(outside: Floats, height: Floats) -> Floats:
    """Meters up that lay a deck exactly on its parent's, where the two are close. `outside` is
    from `beyond_edges`."""
    return -height * (1 - smoothstep(outside.max(axis=1) / CLEARANCE))


def is_clear(forward: Floats, width: Floats, other: Rows, lateral: Floats) -> Bools:
    """Which rows of a road have parted from another. They are `lateral` meters to the right of
    its rows."""
    sideways = (width / 2 + WALL_THICKNESS) * np.abs(dot(forward, other.forward))
    return np.abs(lateral) - sideways - other.width / 2 > CLEARANCE + 0.5


def deck_normals(rows: Rows, lateral: Floats) -> Floats:
    """The deck's normals, `lateral` meters to the right of each row. They are not of unit length.
    Away from its center line, a rolling deck is a ramp."""
    slope = lateral * rows.channel("twist") / rows.channel("step")
    return rows.up + slope[:, None] * rows.forward


def roll_toward(forward: Floats, up: Floats, normals: Floats) -> Floats:
    """The tilt that lays rows flat on a deck with these normals."""
    return unwrapped(np.arctan2(dot(normals, cross(forward, up)), dot(normals, up)))


def is_edge_over(own: Rows, side: int, other: PathRange, outward: float = 0.0) -> Bools:
    """The rows whose edge, or a place so many meters beyond it, lies on another road's deck."""
    reach = side * (own.reach[:, (side + 1) // 2, None] + outward)
    _, rows, local = other.project(own.position + reach * own.binormal)
    outside = beyond_edges(rows, local[:, 0], BOTH_SIDES).max(axis=1)
    return (np.abs(local[:, 2]) < 0.01) & (outside < 0)
