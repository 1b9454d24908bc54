"""What a piece is bent to achieve, apart from meeting the road at its end."""

import numpy as np

from ...common.arrays import Floats, cross, dot, unit
from .rods import FORWARD, RADIUS, STEPS, Goal, Rod, Sway, swung

SKY = np.array([0.0, 0.0, 1.0])
DIGGING = 0.3  # what it costs for a step to lie 1 m too low
LEG = STEPS * 3 // 8  # steps at each end that may cross those at the other
CROSSING = 10.0  # m round a crossing over which the distance between two roads is averaged
NEARLY_VERTICAL = np.sin(np.radians(11))  # well within where a level road is carried through


def carrying_on(rates: Floats, weight: float) -> Goal:
    """It starts and ends by bending as the road there does."""

    def goal(rod: Rod, sway: Sway) -> tuple[Floats, Floats]:
        scale = weight * RADIUS
        return scale * (rod.rates[[0, -1]] - rates).ravel(), scale * sway.rates[[0, -1]].reshape(
            6, -1
        )

    return goal


def rate_within(axis: int, low: Floats | float, high: Floats | float, weight: float) -> Goal:
    def goal(rod: Rod, sway: Sway) -> tuple[Floats, Floats]:
        excess = rod.rates[:, axis] - rod.rates[:, axis].clip(low, high)
        scale = weight * RADIUS / np.sqrt(STEPS)
        return scale * excess[excess != 0], scale * sway.rates[excess != 0, axis]

    return goal


def passing(step: int, point: Floats, direction: Floats, weight: float = 4.0) -> Goal:
    """A step starts as far along a direction as a point is. `weight` is for each meter."""

    def goal(rod: Rod, sway: Sway) -> tuple[Floats, Floats]:
        along = weight * direction[None]
        return along @ (rod.position[step] - point), along @ sway.position[step]

    return goal


def square_to(step: int, axis: int, direction: Floats, weight: float) -> Goal:
    """One of a step's axes is at right angles to a direction. `weight` is for each radian."""

    def goal(rod: Rod, sway: Sway) -> tuple[Floats, Floats]:
        own, along = rod.axes[step, axis], weight * direction[None]
        return along @ own, along @ swung(own, sway.turn[step])

    return goal


def above(height: float) -> Goal:
    """Its center line does not dig into ground that may lie under the old road."""

    def goal(rod: Rod, sway: Sway) -> tuple[Floats, Floats]:
        low = rod.position[:, 2] < height
        return DIGGING * (rod.position[low, 2] - height), DIGGING * sway.position[low, 2]

    return goal


def crossing_itself(direction: Floats, apart: float) -> Goal:
    """Where the way out crosses the way in, it is so far from it, roughly in that direction."""

    def goal(rod: Rod, sway: Sway) -> tuple[Floats, Floats]:
        offsets = rod.position[None, -LEG:] - rod.position[:LEG, None]
        forward, across = rod.axes[:, FORWARD], direction
        for _ in range(2):  # the nearest way between two roads is at right angles to both
            beside = (dot(offsets, offsets) - (offsets @ across) ** 2) / CROSSING**2
            weights = np.exp(beside.min() - beside)
            into, out = weights.sum(axis=1) / weights.sum(), weights.sum(axis=0) / weights.sum()
            normal = cross(into @ forward[:LEG], out @ forward[-LEG:])
            across = unit(normal * np.sign(normal @ direction) + direction / 20)
        found = out @ rod.position[-LEG:] - into @ rod.position[:LEG]
        answers = across @ sway.position
        slopes = out @ answers[-LEG:] - into @ answers[:LEG]
        return np.array([found @ across - apart]), slopes[None]

    return goal


def through_vertical(rod: Rod, sway: Sway) -> tuple[Floats, Floats]:
    """It points nearly straight up and straight down, so that a level road turns over in it."""
    forward = rod.axes[:, FORWARD]
    steps = 1 + np.array([forward[1:-1, 2].argmax(), forward[1:-1, 2].argmin()])
    aside = unit(cross(SKY, forward[steps + 1] - forward[steps - 1]))[:, None]
    lean = (aside @ forward[steps, :, None])[:, 0, 0]
    excess = lean - lean.clip(-NEARLY_VERTICAL, NEARLY_VERTICAL)
    slopes = (aside @ swung(forward[steps], sway.turn[steps]))[:, 0]
    return RADIUS / 3 * excess[excess != 0], RADIUS / 3 * slopes[excess != 0]
