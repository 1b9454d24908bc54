"""Bends a length of road, as little and as smoothly as it can, until it meets some goals.

The road is a *rod*: short steps that each pitch, twist and turn at their own rates. Smooth changes
to those rates and to the steps' lengths are found by Gauss-Newton iteration.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, cross, norm, unit
from ...layouts.sampling import rows_at

STEPS = 96
KNOTS = 15  # along the rod, for each of the three rates and for the length
PITCH, TWIST, YAW = RIGHT, FORWARD, UP = range(3)  # a rate is a turn about that axis
RADIUS = 100.0  # m; a rate changed by 1/RADIUS all along the rod costs 1
EASING = 25.0  # m; a change made within a shorter distance costs more to make than to hold
MAX_PASSES = 50
# One for each full pass. Later passes ignore the goals, and only bring the rod's end into place.
DAMPINGS = (0.03, 0.01, 0.01, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)
CUT_SHORT = 0.2  # what a pass counts as if MAX_TURN or MAX_STRETCH limited it
MAX_TURN, MAX_STRETCH = 0.4, 0.25  # rad, and share of a step, in one pass
ARRIVED = 0.02  # m from the end
END_WEIGHTS = 10.0, 1000.0  # for each m and each rad


class Rod(NamedTuple):
    rates: Floats  # rad/m in each step: up, in the sense of tilt, and to the left
    steps: Floats  # m
    position: Floats  # of each step's start, and of the end
    axes: Floats  # there: right, forward and up

    @property
    def distance(self) -> Floats:
        return np.append(0.0, self.steps.cumsum())

    @property
    def length(self) -> float:
        return float(self.steps.sum())

    def at(self, distances: Floats) -> tuple[Floats, Floats]:
        """Returns the positions and the axes at these distances along the rod."""
        along = self.distance
        step = (along.searchsorted(distances, "right") - 1).clip(0, len(self.steps) - 1)
        past = (distances - along[step])[:, None]
        axes = turns(self.rates[step] * past) @ self.axes[step]
        return self.position[step] + past * unit(axes + self.axes[step])[:, FORWARD], axes


class Derivatives(NamedTuple):
    """How a rod changes with each unknown. The last axis of each array runs over the unknowns."""

    rates: Floats
    position: Floats
    turn: Floats  # of each frame, about the world's axes


# A goal returns its misses, which should be zero, and their derivatives by the unknowns.
Goal = Callable[[Rod, Derivatives], tuple[Floats, Floats]]


@dataclass(frozen=True, eq=False)
class Blank:
    """A rod before it is bent, and how stiffly it resists bending."""

    rates: Floats
    length: float
    stiffness: tuple[float, float, float, float]  # of the three rates, and of the length
    freedom: Floats | float = 1.0  # for each step; at 0 it is rigid


def turns(angles: Floats) -> Floats:
    """Returns, for each rotation about a frame's own axes, the matrix from those axes to the turned
    ones."""
    size = norm(angles)[:, None, None]
    across = cross(unit(angles)[:, None], np.eye(3))
    return np.eye(3) + np.sin(size) * across + (1 - np.cos(size)) * across @ across


def laid(rates: Floats, steps: Floats, origin: Floats, axes: Floats) -> Rod:
    """Returns the rod that starts at `origin` with these axes, and turns at these rates."""
    frames = np.concatenate([axes[None], turns(rates * steps[:, None])])
    for power in range(len(steps).bit_length()):  # a running product, by doubling
        frames[2**power :] = frames[2**power :] @ frames[: -(2**power)]
    chords = unit(frames[:-1, FORWARD] + frames[1:, FORWARD]) * steps[:, None]
    return Rod(rates, steps, np.vstack([origin, chords]).cumsum(axis=0), frames)


def eased_rates(distance: Floats, angles: Floats, easing: float) -> Floats:
    """Returns a rod's rates, from the `angles` that a road turns by between places at these
    distances. Each is a mean over `easing` meters, which puts a clothoid between a straight and an
    arc."""
    step = distance[-1] / STEPS
    middles, reach = (np.arange(STEPS) + 0.5) * step, max(easing, step) / 2
    turned = np.vstack([np.zeros(3), angles.cumsum(axis=0)])
    before, after = (rows_at(turned, distance, middles + side) for side in (-reach, reach))
    return (after - before) / (2 * reach)


def bent(
    blank: Blank, places: Floats, axes: Floats, goals: Sequence[Goal]
) -> tuple[Rod, float] | None:
    """Bends a blank to run between two places, each with its axes. Returns the rod and how much it
    was strained, or None if it does not reach the second place."""
    basis = _BASIS * np.reshape(blank.freedom, (-1, 1))
    change = np.diff(basis, axis=0) * EASING * STEPS / blank.length
    strain = np.kron(np.diag(np.square(blank.stiffness)), basis.T @ basis + change.T @ change)
    strain /= STEPS
    unknowns, passes = np.zeros(4 * KNOTS), 0.0
    for _ in range(MAX_PASSES):
        changes = basis @ unknowns.reshape(4, KNOTS).T
        steps = blank.length / STEPS * np.exp(changes[:, 3])
        rod = laid(blank.rates + changes[:, :3] / RADIUS, steps, places[0], axes[0])
        derivatives = _derivatives(rod, basis)
        found = [
            _arrival(rod, derivatives, places[1], axes[1]),
            *(goal(rod, derivatives) for goal in goals),
        ]
        misses, slopes = (np.concatenate(part) for part in zip(*found, strict=True))
        if passes < len(DAMPINGS):
            move = -np.linalg.solve(
                slopes.T @ slopes + strain + DAMPINGS[int(passes)] * np.eye(len(unknowns)),
                slopes.T @ misses + strain @ unknowns,
            )
        elif np.linalg.norm(found[0][0]) > ARRIVED * END_WEIGHTS[0]:
            move = -np.linalg.lstsq(found[0][1], found[0][0], rcond=None)[0]
        else:
            return rod, float(unknowns @ strain @ unknowns + misses @ misses)
        turn, stretch = norm(derivatives.turn @ move).max(), np.abs(move[-KNOTS:]).max()
        excess = max(turn / MAX_TURN, stretch / MAX_STRETCH)
        unknowns += move / max(excess, 1.0)
        passes += 1.0 if excess < 1 else CUT_SHORT
    return None


def _derivatives(rod: Rod, basis: Floats) -> Derivatives:
    middles = (rod.axes[:-1] + rod.axes[1:]) / 2
    chords = np.diff(rod.position, axis=0)

    def per_unknown(vectors: Floats) -> Floats:
        """Expands each step's four vectors, one for each kind of unknown, over the knots."""
        return (vectors.swapaxes(1, 2)[..., None] * basis[:, None, None]).reshape(STEPS, 3, -1)

    def summed(per_step: Floats) -> Floats:
        return np.concatenate([0 * per_step[:1], per_step.cumsum(axis=0)])

    local = np.concatenate([np.tile(np.eye(3) / RADIUS, (STEPS, 1, 1)), rod.rates[:, None]], axis=1)
    turn = summed(per_unknown(local @ middles * rod.steps[:, None, None]))
    moves = derivative_of(chords, (turn[:-1] + turn[1:]) / 2)
    moves[..., -KNOTS:] += chords[..., None] * basis[:, None]
    local[:, 3] = 0.0
    return Derivatives(per_unknown(local), summed(moves), turn)


def derivative_of(vectors: Floats, turn: Floats) -> Floats:
    """Returns how vectors change with each unknown, given how their frames turn with it."""
    return -cross(np.eye(3), vectors[..., None, :]) @ turn


def _arrival(
    rod: Rod, derivatives: Derivatives, place: Floats, axes: Floats
) -> tuple[Floats, Floats]:
    """The goal that every rod has: to end at `place`, with these axes."""
    spin = cross(axes, rod.axes[-1]).sum(axis=0) / 2
    angle = np.arctan2(norm(spin), ((axes * rod.axes[-1]).sum() - 1) / 2)
    meter, radian = END_WEIGHTS
    return (
        np.concatenate([meter * (rod.position[-1] - place), radian * angle * unit(spin)]),
        np.vstack([meter * derivatives.position[-1], radian * derivatives.turn[-1]]),
    )


def _basis() -> Floats:
    """Returns the value of each knot's quadratic B-spline at the middle of each step."""
    apart = np.abs((np.arange(STEPS)[:, None] + 0.5) / STEPS * (KNOTS - 2) + 0.5 - np.arange(KNOTS))
    return np.where(apart < 0.5, 0.75 - apart**2, np.maximum(1.5 - apart, 0.0) ** 2 / 2)


_BASIS = _basis()
