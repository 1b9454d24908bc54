"""The shallow-water equations in a rectangular basin, on a staggered grid.

Arrays have a row for each cell along the basin (Y) and a column for each across it (X).
Places are in meters from the basin's middle.
"""

from math import ceil, exp, sqrt

import numpy as np

from ..common.arrays import Floats
from ..sim.base.tuning import GRAVITY, STEP
from ..sim.base.vec import Vec

CELL = 0.25  # m, unless the basin is very small, large or deep
FEWEST_ACROSS, MAX_CELLS = 12, 2048
COURANT = 0.5  # cells that a wave may cross in a sub-step
VISCOSITY = 0.08  # of the time that a wave takes over a cell; it damps what the grid cannot carry
MAX_FROUDE = 2.0  # the fastest flow, in wave speeds
DRY = 1e-3  # m


def grid_shape(half: Vec) -> tuple[int, int]:
    """Returns a basin's rows and columns. A deep one has larger cells, since its waves are fast."""
    width, length, depth = (2 * side for side in half)
    cell = max(
        min(CELL, min(width, length) / FEWEST_ACROSS),
        sqrt(width * length / MAX_CELLS),
        max(width, length) / (MAX_CELLS / 2),
        sqrt(GRAVITY * depth) * STEP,
    )
    return max(int(length / cell + 1e-3), 2), max(int(width / cell + 1e-3), 2)


class Footprints:
    """Smooth weights over the grid, one set for each body, that add up to 1.

    A body is read from the water by the same weights as it is written into it. That makes the
    forces between them equal and opposite, so that neither can pump the other up.
    """

    def __init__(self, water: "ShallowWater", places: Floats, radii: Floats) -> None:
        """Works out the weights. `places` has a row of Y and X for each body."""
        self.cells, self.faces = [], []  # for each axis, by body and then along that axis
        for centers, cell, place in zip(water.centers, water.cell, places.T, strict=True):
            radius = np.maximum(radii, 2 * cell)
            room = np.maximum(centers[-1] - radius / 2, 0.0)
            place = np.minimum(np.maximum(place, -room), room)
            off = (centers - place[:, None]) / radius[:, None]
            weights = np.maximum(1 - off * off, 0.0) ** 2
            weights /= weights.sum(axis=1, keepdims=True)
            self.cells.append(weights)
            self.faces.append((weights[:, 1:] + weights[:, :-1]) / 2)


class ShallowWater:
    """A basin's water. Depths are in the cells and flows on their faces, so none is lost."""

    def __init__(self, half: Vec, friction: float) -> None:
        """Fills the basin. `friction` is the rate (1/s) at which a flow dies away."""
        self.shape = rows, columns = grid_shape(half)
        self.cell = (2 * half[1] / rows, 2 * half[0] / columns)  # m
        self.cell_area = self.cell[0] * self.cell[1]
        self.centers = [
            (np.arange(count) - (count - 1) / 2) * cell
            for count, cell in zip(self.shape, self.cell, strict=True)
        ]
        self.rest_depth, self._friction = 2 * half[2], friction
        self.wave_speed = sqrt(GRAVITY * self.rest_depth)
        self.depth = np.full(self.shape, self.rest_depth)  # m of water
        self.displaced = np.zeros(self.shape)  # m by which bodies raise the surface over that
        # In m/s, along Y and along X. Each has its own axis first, and is zero at the sides.
        self.flows = (np.zeros((rows + 1, columns)), np.zeros((columns + 1, rows)))
        self._fluxes = [np.zeros_like(flow) for flow in self.flows]  # m²/s
        self._rise = np.zeros(self.shape)  # m/s

    @property
    def volume(self) -> float:
        return float(self.depth.sum()) * self.cell_area

    def heights(self) -> Floats:
        """Returns the surface's height over the level at rest in each cell, in meters."""
        return self.depth + self.displaced - self.rest_depth

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        (rows, columns), (along, across) = self.shape, self.cell
        row, column = int(y / along + rows / 2), int(x / across + columns / 2)
        return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)

    def displace(self, footprints: Footprints, volumes: Floats) -> None:
        """Sets the m³ that each body takes up."""
        along, across = footprints.cells
        self.displaced = (along.T * (volumes / self.cell_area)) @ across

    def push(self, footprints: Footprints, impulses: Floats) -> None:
        """Adds each body's impulse to the flow: a row of Y and X, in m³ of water times m/s."""
        changes = impulses.T / (self.cell_area * self.rest_depth)
        for axis, flow in enumerate(self.flows):
            flow[1:-1] += (footprints.faces[axis].T * changes[axis]) @ footprints.cells[1 - axis]

    def sample(self, footprints: Footprints, heights: Floats) -> Floats:
        """Returns, for each body, the surface's height, its slopes in Y and X, and the two
        flows."""
        found = np.empty((5, len(footprints.cells[0])))
        for axis, surface in enumerate((heights, heights.T)):
            faces, across = footprints.faces[axis], footprints.cells[1 - axis]
            profile = across @ surface.T
            found[1 + axis] = ((profile[:, 1:] - profile[:, :-1]) * faces).sum(1) / self.cell[axis]
            found[3 + axis] = ((across @ self.flows[axis][1:-1].T) * faces).sum(1)
        found[0] = (profile * footprints.cells[1]).sum(1)
        return found.T

    def unrest(self) -> float:
        """Returns the height in meters of the largest wave, whether it is now a slope or a flow."""
        heights = self.heights()[self.depth > DRY]
        fluxes = (np.abs(flux).max() for flux in self._fluxes)
        return float(max(np.ptp(heights) / 2 if len(heights) else 0, max(fluxes) / self.wave_speed))

    def level(self) -> None:
        """Stops the water and makes its surface flat. Its volume stays."""
        depth = np.maximum((self.depth + self.displaced).mean() - self.displaced, 0.0)
        if total := depth.sum():
            self.depth = depth * (self.depth.sum() / total)
        for rates in (*self.flows, *self._fluxes, self._rise):
            rates.fill(0.0)

    def advance(self, seconds: float) -> None:
        cell, limit = min(self.cell), MAX_FROUDE * self.wave_speed
        flow = min(max(np.abs(flow).max() for flow in self.flows), limit)
        count = ceil(seconds * (sqrt(GRAVITY * self.depth.max()) + flow) / (COURANT * cell)) or 1
        # Four faces that each take under a quarter of a cell's water cannot overdraw it.
        limit = min(limit, 0.249 * cell * count / seconds)
        for _ in range(count):
            self._accelerate(seconds / count, limit)
            self._carry(seconds / count)

    def _accelerate(self, seconds: float, limit: float) -> None:
        lag = VISCOSITY * min(self.cell) / self.wave_speed
        head = GRAVITY * (self.depth + self.displaced + lag * self._rise)
        rates = [self._slowing(0, head, self.depth), self._slowing(1, head.T, self.depth.T)]
        for flow, rate in zip(self.flows, rates, strict=True):
            slowed = (flow[1:-1] - rate * seconds) * exp(-self._friction * seconds)
            np.minimum(np.maximum(slowed, -limit), limit, out=flow[1:-1])

    def _slowing(self, axis: int, head: Floats, depth: Floats) -> Floats:
        """Returns the deceleration (m/s²) on one axis's inner faces, from the slope and the inflow.

        The inflow brings its momentum, by mass, which gives a bore its true height and speed.
        """
        flow, flux, other = self.flows[axis], self._fluxes[axis], self._fluxes[1 - axis]
        gain, through = flow[1:] - flow[:-1], flux[1:] + flux[:-1]
        brought = (
            np.maximum(through[:-1], 0.0) * gain[:-1] + np.minimum(through[1:], 0.0) * gain[1:]
        )
        sideways = (other[1:-1, 1:] + other[1:-1, :-1]).T
        shear = (flow[1:-1, 1:] - flow[1:-1, :-1]) * (self.cell[axis] / self.cell[1 - axis])
        brought[:, 1:] += np.maximum(sideways, 0.0) * shear
        brought[:, :-1] += np.minimum(sideways, 0.0) * shear
        return (head[1:] - head[:-1] + brought / (depth[1:] + depth[:-1] + DRY)) / self.cell[axis]

    def _carry(self, seconds: float) -> None:
        """Moves water through each face, from the cell that is upwind of it."""
        self._rise.fill(0.0)
        for axis, (depth, rise) in enumerate(
            ((self.depth, self._rise), (self.depth.T, self._rise.T))
        ):
            flow, flux = self.flows[axis][1:-1], self._fluxes[axis]
            flux[1:-1] = flow * np.where(flow > 0, depth[:-1], depth[1:])
            rise += (flux[:-1] - flux[1:]) / self.cell[axis]
        self.depth += self._rise * seconds
