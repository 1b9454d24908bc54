"""The track from above, with the cars on it."""

import numpy as np

from ....common.arrays import Floats
from ....course.track_course import TrackCourse
from ....sim.base.vec import Vec
from ....track.ribbon.ribbon import GAP
from ...base.drawing import WHITE, Rgba, circle, colored_lines, lines
from ..rig import COLORS

POINTS = 240  # along the main line
ROAD: Rgba = (0.85, 0.8, 1.0, 0.8)
DOT, DOT_COLORS = circle((0.0, 0.0), 1.0, 8), np.array([(*color, 1.0) for color in COLORS])


class Minimap:
    def __init__(self, course: TrackCourse) -> None:
        paths = course.track.paths
        stride = 1 + len(paths[0]) // POINTS
        pieces = []
        for path in paths:
            rows = np.append(np.arange(0, len(path) - 1, stride), len(path) - 1)
            pairs = np.column_stack([rows[:-1], rows[1:]])[path.profile_index[rows[:-1]] != GAP]
            pieces.append(path.position[pairs.ravel(), :2])
        every = np.vstack([path.position[:, :2] for path in paths])
        self._middle = (every.min(axis=0) + every.max(axis=0)) / 2
        self._size = max(float(np.ptp(every, axis=0).max()), 1.0)
        position, forward, _ = course.road.main.pose(course.markers.finish)
        across = np.array([forward[1], -forward[0]]) * self._size / 30
        self._finish = self._fitted(position[:2] + np.array([across, -across]))
        self._road = self._fitted(np.vstack(pieces))

    def _fitted(self, points: Floats) -> Floats:
        """Scales points so that the track fits a unit square. A distant car stays just outside."""
        return ((points - self._middle) / self._size).clip(-0.6, 0.6)

    def draw(self, positions: list[Vec], subject: int, x: float, y: float, size: float) -> None:
        """Draws the map centered on x and y, with the subject's dot largest."""
        lines(self._road * size + (x, y), ROAD, 2.0)
        lines(self._finish * size + (x, y), WHITE, 3.0)
        cars = self._fitted(np.array(positions)[:, :2]) * size + (x, y)
        order = sorted(range(len(cars)), key=lambda number: number == subject)
        radii = np.array([size / (45 if number == subject else 80) for number in order])
        dots = cars[order, None] + radii[:, None, None] * DOT
        colored_lines(dots.reshape(-1, 2), DOT_COLORS[order].repeat(len(DOT), axis=0), 4.0)
