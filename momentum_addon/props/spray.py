"""Drops that a body throws out of a pool. Each flies a parabola and gives its water back."""

from math import ceil, cos, inf, pi, sin, tau
from random import Random

import numpy as np

from ..common.arrays import Floats
from ..sim.base.tuning import GRAVITY
from ..sim.base.vec import Vec, clamp, length
from .shallow_water import ShallowWater

MAX_DROPS = 400  # in the air over one pool
BURST = 16  # drops that one body may throw in a step; fewer as the air fills
RADII = (0.015, 0.075)  # m, of the smallest and the largest drop
MAX_THROW = 9.0  # m/s; a faster body throws more water, but no higher
SWELL = 0.08  # s over which a drop is drawn growing at its start, and shrinking at its end

# The columns of a table of drops: seconds, m³, and its start in the pool's axes.
BORN, LANDS, VOLUME, PLACE, VELOCITY = 0, 1, 2, slice(3, 6), slice(6, 9)
NO_DROPS = np.empty((0, 9))


def radii_of(drops: Floats) -> Floats:
    return np.cbrt(drops[:, VOLUME] * (3 / 4 / pi))


def flying(drops: Floats, time: float) -> tuple[Floats, Floats]:
    """Returns where each drop is at a time, and the radius that it is drawn with."""
    age = time - drops[:, BORN]
    places = drops[:, PLACE] + drops[:, VELOCITY] * age[:, None]
    places[:, 2] -= GRAVITY / 2 * age * age
    swell = np.minimum(age, drops[:, LANDS] - time) / SWELL
    return places, radii_of(drops) * swell.clip(0.0, 1.0)


class Spray:
    def __init__(self, water: ShallowWater, half: Vec) -> None:
        self._water, self._half = water, half
        self.drops = NO_DROPS  # replaced and never changed, so a snapshot may keep it
        self._next_landing = inf
        self._random = Random(0)  # a replay throws the same drops

    @property
    def volume(self) -> float:
        return float(self.drops[:, VOLUME].sum())

    def throw(self, now: float, volume: float, place: Vec, radius: float, velocity: Vec) -> None:
        """Throws up to `volume` m³ of drops from around a body of this radius on the surface."""
        least, most = (4 / 3 * pi * r**3 for r in (clamp(radius / 28, *RADII), RADII[1]))
        wanted = int(volume / least + self._random.random())
        count = min(wanted, ceil(BURST * (1 - len(self.drops) / MAX_DROPS) ** 3))
        if count > 0:
            each = clamp(volume / count, least, most)
            thrown = [self._drop(now, each, place, radius, velocity) for _ in range(count)]
            self._keep(np.vstack([self.drops, thrown]))

    def _drop(
        self, now: float, volume: float, place: Vec, radius: float, velocity: Vec
    ) -> list[float]:
        uniform, water = self._random.uniform, self._water
        speed, angle = min(length(velocity), MAX_THROW), uniform(0.0, tau)
        rising, outward = speed * uniform(0.3, 0.85), speed * uniform(0.1, 0.4)
        flight, carried = 2 * rising / GRAVITY, uniform(0.1, 0.6)
        start, across = [], []
        for axis, way in enumerate((cos(angle), sin(angle))):
            side = self._half[axis]
            start.append(clamp(place[axis] + way * radius, -side, side))
            travel = (way * outward + carried * velocity[axis]) * flight
            # One that would land outside falls short, so that the pool never runs dry.
            room = side - start[axis] if travel > 0 else side + start[axis]
            across.append(travel * min(room * uniform(0.6, 1.0) / (abs(travel) or 1), 1) / flight)
        cell = water.cell_at(*start)
        volume = min(volume * uniform(0.2, 1.0), water.depth[cell] * water.cell_area / 2)
        water.depth[cell] -= volume / water.cell_area
        return [now, now + flight, volume, *start, place[2], *across, rising]

    def land(self, now: float) -> None:
        """Gives back the water of the drops that have come down by now."""
        if now < self._next_landing:
            return
        down, water = self.drops[:, LANDS] <= now, self._water
        for born, lands, volume, x, y, _, across, along, _ in self.drops[down].tolist():
            cell = water.cell_at(x + across * (lands - born), y + along * (lands - born))
            water.depth[cell] += volume / water.cell_area
        self._keep(self.drops[~down])

    def _keep(self, drops: Floats) -> None:
        self.drops = drops
        self._next_landing = float(drops[:, LANDS].min(initial=inf))
