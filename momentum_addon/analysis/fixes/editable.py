"""A Blender spline's own control points, in the form in which fixes read and change them."""

from dataclasses import dataclass, replace

import numpy as np

from ...common.arrays import Bools, Floats, Ints
from ...track.curve.nurbs import Nurbs
from ...track.curve.spline import POINT, RADIUS, TILT, Spline, polyline
from ...track.curve.splitting import with_points


@dataclass(frozen=True, eq=False)
class EditableSpline:
    """A spline as its author edits it, in track space."""

    values: Floats  # as `Spline.values`; only a Bezier uses the handles
    closed: bool
    is_bezier: bool
    nurbs: Nurbs | None  # for its weights and knots
    chosen: Bools  # points whose corners are to be smoothed
    source: Ints  # the original point that each one is, or was added after

    def spline(self) -> Spline:
        points, tilt, radius = self.values[:, POINT], self.values[:, TILT], self.values[:, RADIUS]
        if self.nurbs:
            return replace(self.nurbs, points=points, tilt=tilt, radius=radius).to_spline()
        if self.is_bezier:
            return Spline.from_values(self.values, self.closed)
        return polyline(points, tilt, radius, self.closed)


def subdivided(editable: EditableSpline, cuts: dict[int, Floats]) -> EditableSpline:
    """Returns the same shape with more points. `cuts` gives, by segment number, the rising shares
    of its length at which to add them."""
    at = np.array([number for number, own in sorted(cuts.items()) for _ in own])
    chosen = editable.chosen[at] | editable.chosen[(at + 1) % len(editable.values)]
    return replace(
        editable,
        values=with_points(editable.spline(), cuts).values,
        chosen=np.insert(editable.chosen, at + 1, chosen),
        source=np.insert(editable.source, at + 1, editable.source[at]),
    )
