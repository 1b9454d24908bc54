"""The track from above, with the cars on it."""

import numpy as np

from ...sim.race import Race
from ...track.ribbon import GAP
from ..drawing import WHITE, Color, circle, lines
from ..rig import COLORS

POINTS = 240  # along the main line
ROAD: Color = (0.85, 0.8, 1.0, 0.8)


class Minimap:
    def __init__(self, race: Race) -> None:
        paths = race.course.track.paths
        stride = 1 + len(paths[0]) // POINTS
        pieces = []
        for path in paths:
            rows = np.append(np.arange(0, len(path) - 1, stride), len(path) - 1)
            pairs = np.column_stack([rows[:-1], rows[1:]])[path.look_index[rows[:-1]] != GAP]
            pieces.append(path.position[pairs.ravel(), :2])
        self._road = np.vstack(pieces)
        every = np.vstack([path.position[:, :2] for path in paths])
        self._middle = (every.min(axis=0) + every.max(axis=0)) / 2
        self._size = max(float(np.ptp(every, axis=0).max()), 1.0)
        position, forward, _ = race.course.road.main.pose(race.course.furniture.finish)
        across = np.array([forward[1], -forward[0]]) * self._size / 30
        self._finish = position[:2] + np.array([across, -across])

    def draw(self, race: Race, subject: int, x: float, y: float, size: float) -> None:
        """Centred on x and y."""

        def placed(points: np.ndarray) -> np.ndarray:
            return np.clip((points - self._middle) / self._size, -0.6, 0.6) * size + (x, y)

        lines(placed(self._road), ROAD, 2.0)
        lines(placed(self._finish), WHITE, 3.0)
        cars = placed(np.array([racer.car.centre[:2] for racer in race.racers]))
        for number in sorted(range(len(cars)), key=lambda number: number == subject):
            radius = size / (45 if number == subject else 80)
            lines(circle(cars[number], radius, 8), (*COLORS[number][:3], 1.0), 4.0)
