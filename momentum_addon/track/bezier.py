"""Cubic Bezier segments, by parameter and by true distance."""

import numpy as np

from .arrays import TINY, Floats, Ints, angle_between, norm, unit

INTERVALS = 32  # per segment; Simpson's rule is then good to well under a millimetre
NEWTON_STEPS = 5


def point(segments: Floats, t: Floats) -> Floats:
    t = t[..., None]
    s = 1 - t
    p0, p1, p2, p3 = np.moveaxis(segments, -2, 0)
    return s * s * (s * p0 + 3 * t * p1) + t * t * (3 * s * p2 + t * p3)


def velocity(segments: Floats, t: Floats) -> Floats:
    t = t[..., None]
    s = 1 - t
    p0, p1, p2, p3 = np.moveaxis(segments, -2, 0)
    return 3 * (s * s * (p1 - p0) + 2 * s * t * (p2 - p1) + t * t * (p3 - p2))


def tangent(segments: Floats, t: Floats) -> Floats:
    # The nudge finds a direction where the velocity is zero: at a collapsed handle or a cusp.
    return unit(velocity(segments, 1e-7 + t * (1 - 3e-7)))


def hermite(start: Floats, start_velocity: Floats, end_velocity: Floats, end: Floats) -> Floats:
    return np.stack([start, start + start_velocity / 3, end - end_velocity / 3, end], axis=1)


class ArcLengths:
    """Distance along each segment. No result depends on any other segment."""

    def __init__(self, segments: Floats) -> None:
        velocities = velocity(segments[:, None], np.linspace(0, 1, 2 * INTERVALS + 1))
        self._speed = norm(velocities) / INTERVALS  # m per interval
        start, middle, end = self._speed[:, :-1:2], self._speed[:, 1::2], self._speed[:, 2::2]
        self._covered = np.zeros((len(segments), INTERVALS + 1))
        self._covered[:, 1:] = np.cumsum((start + 4 * middle + end) / 6, axis=1)
        self.lengths: Floats = self._covered[:, -1]
        coarse = velocities[:, 1::4]
        self.turning: Floats = angle_between(coarse[:, :-1], coarse[:, 1:]).sum(axis=1)  # rad

    def parameter(self, segment: Ints, distance: Floats) -> Floats:
        interval = np.zeros(len(segment), dtype=np.int64)
        stride = INTERVALS // 2
        while stride:
            interval += stride * (self._covered[segment, interval + stride] <= distance)
            stride //= 2
        start, middle, end = (self._speed[segment, 2 * interval + k] for k in range(3))
        remaining = distance - self._covered[segment, interval]
        # Within an interval the speed is the parabola that Simpson's rule integrated.
        linear, square = 4 * middle - 3 * start - end, 2 * (start + end) - 4 * middle
        x = remaining / ((start + 4 * middle + end) / 6 + TINY)
        for _ in range(NEWTON_STEPS):
            excess = x * (start + x * (linear / 2 + x * square / 3)) - remaining
            x = np.clip(x - excess / np.maximum(start + x * (linear + x * square), TINY), 0, 1)
        return (interval + x) / INTERVALS
