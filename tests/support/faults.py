"""Tracks and scenery with one thing that can be made wrong."""

import numpy as np

from momentum_addon.sim.base.scenery import Hit
from support.shapes import poly, turtle


def bridge(height):
    """North, round to the left, and back over itself at (0, 200), so much higher."""
    spline = turtle(280, (80, 270), 80, 200)
    lift = np.array([0, 0, 0, 0.5, 1, 1, 1]) * height
    return spline.moved(lift[:, None] * (0, 0, 1))


def rolled(angle, length):
    """A straight that rolls round (0, 500)."""
    points = [(0, y, 0) for y in (0, 500 - length / 2, 500 + length / 2, 900)]
    return poly(points, tilt=[0, 0, angle, angle])


def hump(height, length):
    """Long slopes up to (0, 600) and down, joined by a crest of about this length."""
    spline = poly(
        [(0, 0, 0), (0, 450 - length, 0), (0, 600, height), (0, 750 + length, 0), (0, 1400, 0)]
    )
    spline.handles_out[1, 2] = spline.handles_in[3, 2] = 0
    spline.handles_in[2], spline.handles_out[2] = (
        (0, 600 + y * length / 4, height) for y in (-1, 1)
    )
    return spline


def ramp(radius):
    """Level, then up by 25° round a dip of this radius at (0, 600)."""
    spline = turtle(600 - radius * 0.22, (radius, -25), 200)
    return spline.transformed(np.array([[0.0, 0, -1], [0, 1, 0], [1, 0, 0]]))


class Box:
    """Scenery: the faces of one box."""

    def __init__(self, low, high):
        self.low, self.high = np.array(low, float), np.array(high, float)

    def _hit(self, point, distance):
        gaps = np.minimum(abs(point - self.low), abs(point - self.high))
        return Hit(tuple(point.tolist()), tuple(np.eye(3)[gaps.argmin()].tolist()), float(distance))

    def nearest(self, point, reach):
        on = np.clip(point, self.low, self.high)
        if (on == point).all():
            gaps = np.array([self.low - on, self.high - on])
            side, axis = np.unravel_index(abs(gaps).argmin(), gaps.shape)
            on[axis] += gaps[side, axis]
        distance = np.linalg.norm(on - point)
        return self._hit(on, distance) if distance <= reach else None

    def ray(self, origin, direction, reach):
        times = (np.array([self.low, self.high]) - origin) / (np.array(direction) + 1e-12)
        enter, leave = times.min(axis=0).max(), times.max(axis=0).min()
        if not 0 <= enter <= min(leave, reach):
            return None
        return self._hit(np.array(origin) + enter * np.array(direction), enter)


def least_radius(ribbon):
    """Of the circles through points about 2 m apart."""
    a, b, c = ribbon.position[:-4], ribbon.position[2:-2], ribbon.position[4:]
    sides = np.prod([np.linalg.norm(side, axis=1) for side in (a - b, b - c, c - a)], axis=0)
    return 1 / (2 * np.linalg.norm(np.cross(b - a, c - a), axis=1) / sides).max()
