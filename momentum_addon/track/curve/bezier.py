"""Cubic Bezier segments, by parameter and by true distance."""

import numpy as np

from ...common.arrays import TINY, Floats, Ints, angle_between, clamped, norm, unit

INTERVALS = 32  # per segment; Simpson's rule is then good to well under a millimeter
NEWTON_STEPS = 5
LEAST_CHORD = 0.01  # m; an arc that turns on the spot still needs handles to turn with
_SAMPLES = np.linspace(0, 1, 2 * INTERVALS + 1)


def point(segments: Floats, t: Floats) -> Floats:
    t = t[..., None]
    s = 1 - t
    p0, p1, p2, p3 = (segments[..., k, :] for k in range(4))
    return s * s * (s * p0 + 3 * t * p1) + t * t * (3 * s * p2 + t * p3)


def velocity(segments: Floats, t: Floats) -> Floats:
    t = t[..., None]
    s = 1 - t
    legs = segments[..., 1:, :] - segments[..., :-1, :]
    return 3 * (s * s * legs[..., 0, :] + 2 * s * t * legs[..., 1, :] + t * t * legs[..., 2, :])


def tangent(segments: Floats, t: Floats) -> Floats:
    # The nudge finds a direction where the velocity is zero: at a collapsed handle or a cusp.
    return unit(velocity(segments, 1e-7 + t * (1 - 3e-7)))


def hermite(start: Floats, start_velocity: Floats, end_velocity: Floats, end: Floats) -> Floats:
    return np.stack([start, start + start_velocity / 3, end - end_velocity / 3, end], axis=1)


def arcs(start: Floats, start_tangent: Floats, end_tangent: Floats, end: Floats) -> Floats:
    """The cubics closest to circular arcs. The tangents are unit vectors."""
    turn = angle_between(start_tangent, end_tangent)
    chord = np.maximum(norm(end - start), LEAST_CHORD)
    speed = (chord / np.cos(turn / 4) ** 2)[:, None]
    return hermite(start, start_tangent * speed, end_tangent * speed, end)


class ArcLengths:
    """Distance along each segment. No result depends on any other segment."""

    def __init__(self, segments: Floats) -> None:
        self._velocities = velocity(segments[:, None], _SAMPLES)
        self._speed = norm(self._velocities) / INTERVALS  # m per interval
        start, middle, end = self._speed[:, :-1:2], self._speed[:, 1::2], self._speed[:, 2::2]
        self._covered = np.zeros((len(segments), INTERVALS + 1))
        self._covered[:, 1:] = ((start + 4 * middle + end) / 6).cumsum(axis=1)
        self.lengths: Floats = self._covered[:, -1]

    @property
    def turning(self) -> Floats:
        """How far each segment turns in all (rad)."""
        coarse = self._velocities[:, 1::4]
        return angle_between(coarse[:, :-1], coarse[:, 1:]).sum(axis=1)

    def shares(self, segment: Ints, t: Floats) -> Floats:
        """The share of its segment's length that lies before each parameter."""
        interval = np.minimum((t * INTERVALS).astype(np.int64), INTERVALS - 1)
        before, after = self._covered[segment, interval], self._covered[segment, interval + 1]
        covered = before + (t * INTERVALS - interval) * (after - before)
        return covered / (self.lengths[segment] + TINY)

    def parameter(self, segment: Ints, distance: Floats) -> Floats:
        """The parameter at each distance along its segment."""
        covered, first = self._covered.ravel(), segment * (INTERVALS + 1)
        found, stride = first.copy(), INTERVALS // 2
        while stride:
            found += stride * (covered[found + stride] <= distance)
            stride //= 2
        interval, remaining = found - first, distance - covered[found]
        start, middle, end = self._speed.take(2 * found - segment + np.arange(3)[:, None])
        # Within an interval the speed is the parabola that Simpson's rule integrated.
        linear, square = 4 * middle - 3 * start - end, 2 * (start + end) - 4 * middle
        x = remaining / ((start + 4 * middle + end) / 6 + TINY)
        half, third = linear / 2, square / 3
        for _ in range(NEWTON_STEPS):
            excess = x * (start + x * (half + x * third)) - remaining
            x = clamped(x - excess / np.maximum(start + x * (linear + x * square), TINY), 0, 1)
        return (interval + x) / INTERVALS
