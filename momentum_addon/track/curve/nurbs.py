"""NURBS as Blender defines them, turned into Beziers."""

from dataclasses import dataclass, replace

import numpy as np

from ...common.arrays import Floats, Ints, wrap_angle
from ...common.findings import MomentumError
from . import bezier
from .spline import Spline, from_segments, polyline

# Beziers per knot span. Up to cubic the shape is exact, and the pieces only carry tilt and
# radius. With weights or a higher order, a circle of 1 km radius is within a millimeter.
EXACT_PIECES = 4
APPROXIMATE_PIECES = 16
DIFFERENCE_STEP = 1e-4  # in knot units


@dataclass(frozen=True, eq=False)
class Nurbs:
    points: Floats
    weights: Floats
    tilt: Floats
    radius: Floats
    closed: bool
    order: int
    endpoint: bool  # Blender's "Endpoint" knots
    bezier_knots: bool  # Blender's "Bezier" knots

    def to_spline(self) -> Spline:
        order = min(self.order, len(self.points))
        if order <= 2:
            return polyline(self.points, self.tilt, self.radius, self.closed)
        if (self.weights <= 0).any():
            raise MomentumError("A NURBS point has a weight of zero or less")
        knots, control = self._knots(order), self._weighted(self._control(order))
        spans = self._spans(order)
        if not len(spans):
            raise MomentumError(f"A NURBS spline has too few points for its order, {order}")
        exact = order <= 4 and np.ptp(self.weights) == 0
        pieces = EXACT_PIECES if exact else APPROXIMATE_PIECES
        span = np.repeat(spans, pieces)
        first = knots[span] + np.tile(np.arange(pieces), len(spans)) / pieces

        def at(u: Floats) -> Floats:
            return _de_boor(control, knots, order, span, u)

        def velocity(u: Floats) -> Floats:
            change = at(u + DIFFERENCE_STEP) - at(u - DIFFERENCE_STEP)
            return change[:, :3] / (2 * DIFFERENCE_STEP * pieces)

        last = first + 1 / pieces
        start, end = at(first), at(last)
        segments = bezier.hermite(start[:, :3], velocity(first), velocity(last), end[:, :3])
        keys = start if self.closed else np.vstack([start, end[-1]])
        # A control point pulls hardest at the mean of its knots.
        nearest = np.convolve(knots[1:], np.ones(order - 1) / (order - 1), "valid")[: len(control)]
        parameters = np.interp(np.column_stack([first, last]), nearest, np.arange(len(control)))
        spline = from_segments(segments, keys[:, 3], keys[:, 4], self.closed)
        return replace(spline, source=(parameters, len(self.points)))

    def blended(self, values: Floats, shares: Floats) -> Floats:
        """Blends a row of values for each control point, at shares of the way through its knots."""
        order = min(self.order, len(self.points))
        knots, spans = self._knots(order), self._spans(order)
        number = np.minimum((shares * len(spans)).astype(np.int64), len(spans) - 1)
        u = knots[spans[number]] + shares * len(spans) - number
        control = np.vstack([values, values[: self.closed * (order - 1)]])
        return _de_boor(self._weighted(control), knots, order, spans[number], u)

    def _spans(self, order: int) -> Ints:
        """The first knot of each span that has a length."""
        knots = self._knots(order)
        spans = np.arange(order - 1, len(self.points) + self.closed * (order - 1))
        return spans[knots[spans + 1] > knots[spans]]

    def _knots(self, order: int) -> Floats:
        """The knots: whole numbers, each repeated as Blender's two knot options say."""
        count = len(self.points)
        repeats = order - 1 if self.bezier_knots else 1
        first_repeats = order - self.closed if self.endpoint else min(2, repeats)
        lead = int(self.closed and self.endpoint)
        index = np.arange(count + 2 * order)
        knots = lead + np.maximum((index - lead - first_repeats) // repeats + 1, 0)
        knots[0] = 0
        if self.closed:
            knots = knots[index % count] + index // count * knots[count]
        elif self.endpoint:
            knots = np.minimum(knots, knots[count])
        return knots.astype(np.float64)

    def _control(self, order: int) -> Floats:
        control = np.column_stack([self.points, self.tilt, self.radius])
        if self.closed:
            again = control[: order - 1].copy()
            closing = self.tilt[:1] - self.tilt[-1:]
            again[:, 3] += wrap_angle(closing) - closing  # a full roll must not unwind
            control = np.vstack([control, again])
        return control

    def _weighted(self, control: Floats) -> Floats:
        """The rows in homogeneous form. A closed spline's weights repeat for a second lap."""
        weights = np.resize(self.weights, (len(control), 1))
        return np.hstack([control * weights, weights])


def _de_boor(control: Floats, knots: Floats, order: int, span: Ints, u: Floats) -> Floats:
    degree = order - 1
    values = [control[span - degree + k] for k in range(order)]
    for level in range(1, order):
        for k in range(degree, level - 1, -1):
            low, high = knots[span - degree + k], knots[span + 1 + k - level]
            share = ((u - low) / (high - low))[:, None]
            values[k] = values[k - 1] + share * (values[k] - values[k - 1])
    return values[degree][:, :-1] / values[degree][:, -1:]
