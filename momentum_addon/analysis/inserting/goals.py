"""The goals that a piece is bent toward, apart from meeting the road at its end."""

import numpy as np

from ...common.arrays import Floats, cross, dot, unit
from .rods import FORWARD, RADIUS, STEPS, Derivatives, Goal, Rod, derivative_of

SKY = np.array([0.0, 0.0, 1.0])
DIGGING = 0.3  # what it costs for a step to lie 1 m too low
LEG = STEPS * 3 // 8  # steps at each end that may cross those at the other
CROSSING = 10.0  # m around a crossing over which the distance between two roads is averaged
NEARLY_VERTICAL = np.sin(np.radians(11))  # well within where a level road is carried through


def carrying_on(rates: Floats, weight: float) -> Goal:
    """Asks that the rod start and end with these `rates`, which are the old road's there."""

    def goal(rod: Rod, derivatives: Derivatives) -> tuple[Floats, Floats]:
        scale = weight * RADIUS
        misses = (rod.rates[[0, -1]] - rates).ravel()
        return scale * misses, scale * derivatives.rates[[0, -1]].reshape(6, -1)

    return goal


def rate_within(axis: int, low: Floats | float, high: Floats | float, weight: float) -> Goal:
    """Asks that the rate of turn about an axis stay between `low` and `high`."""

    def goal(rod: Rod, derivatives: Derivatives) -> tuple[Floats, Floats]:
        excess = rod.rates[:, axis] - rod.rates[:, axis].clip(low, high)
        scale = weight * RADIUS / np.sqrt(STEPS)
        return scale * excess[excess != 0], scale * derivatives.rates[excess != 0, axis]

    return goal


def passing(step: int, point: Floats, direction: Floats, weight: float = 4.0) -> Goal:
    """Asks that a step start level with `point`, measured along `direction`. `weight` is the cost
    of each meter."""

    def goal(rod: Rod, derivatives: Derivatives) -> tuple[Floats, Floats]:
        along = weight * direction[None]
        return along @ (rod.position[step] - point), along @ derivatives.position[step]

    return goal


def square_to(step: int, axis: int, direction: Floats, weight: float) -> Goal:
    """Asks that one of a step's axes be at right angles to `direction`. `weight` is the cost of
    each radian."""

    def goal(rod: Rod, derivatives: Derivatives) -> tuple[Floats, Floats]:
        own, along = rod.axes[step, axis], weight * direction[None]
        return along @ own, along @ derivative_of(own, derivatives.turn[step])

    return goal


def above(height: float) -> Goal:
    """Asks that the center line stay above a height, since there may be ground under the old
    road."""

    def goal(rod: Rod, derivatives: Derivatives) -> tuple[Floats, Floats]:
        low = rod.position[:, 2] < height
        return DIGGING * (rod.position[low, 2] - height), DIGGING * derivatives.position[low, 2]

    return goal


def crossing_itself(direction: Floats, apart: float) -> Goal:
    """Asks that the way out pass the way in `apart` meters away, roughly in `direction`."""

    def goal(rod: Rod, derivatives: Derivatives) -> tuple[Floats, Floats]:
        offsets = rod.position[None, -LEG:] - rod.position[:LEG, None]
        forward, across = rod.axes[:, FORWARD], direction
        for _ in range(2):  # the nearest way between two roads is at right angles to both
            beside = (dot(offsets, offsets) - (offsets @ across) ** 2) / CROSSING**2
            weights = np.exp(beside.min() - beside)
            into, out = weights.sum(axis=1) / weights.sum(), weights.sum(axis=0) / weights.sum()
            normal = cross(into @ forward[:LEG], out @ forward[-LEG:])
            across = unit(normal * np.sign(normal @ direction) + direction / 20)
        found = out @ rod.position[-LEG:] - into @ rod.position[:LEG]
        moves = across @ derivatives.position
        slopes = out @ moves[-LEG:] - into @ moves[:LEG]
        return np.array([found @ across - apart]), slopes[None]

    return goal


def through_vertical(rod: Rod, derivatives: Derivatives) -> tuple[Floats, Floats]:
    """Asks that the rod point nearly straight up and later nearly straight down, since a Level road
    turns over only there."""
    forward = rod.axes[:, FORWARD]
    steps = 1 + np.array([forward[1:-1, 2].argmax(), forward[1:-1, 2].argmin()])
    aside = unit(cross(SKY, forward[steps + 1] - forward[steps - 1]))[:, None]
    lean = (aside @ forward[steps, :, None])[:, 0, 0]
    excess = lean - lean.clip(-NEARLY_VERTICAL, NEARLY_VERTICAL)
    slopes = (aside @ derivative_of(forward[steps], derivatives.turn[steps]))[:, 0]
    return RADIUS / 3 * excess[excess != 0], RADIUS / 3 * slopes[excess != 0]
