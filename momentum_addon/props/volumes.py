"""Triggers and pools: boxes that vehicles and props pass through."""

from math import exp

import numpy as np

from ..sim.base.body import Pose
from ..sim.base.tuning import GRAVITY, STEP
from ..sim.base.vec import WORLD_UP, Vec, add, clamp, cross, dot, length, scale, sub
from .item import Item
from .model import Pool

CELLS = 24  # points along each side of a pool's surface
WAVE_SPEED = 5.0  # m/s
WAVE_DECAY = 0.7  # 1/s
CALM = 0.003  # m of ripple that counts as none
MAX_RIPPLE = 0.5  # m
SPLASH = 0.1  # m/s that the surface is pressed down, for each m/s of what is in it
MAX_LIFT = 12 * GRAVITY  # m/s²; a balloon would otherwise outrun the step


def within(pose: Pose, point: Vec) -> Vec:
    offset = sub(point, pose.position)
    right = cross(pose.forward, pose.up)
    return dot(offset, right), dot(offset, pose.forward), dot(offset, pose.up)


def crosses(pose: Pose, half: Vec, start: Vec, end: Vec, radius: float) -> bool:
    """Whether any of a step's travel lies in the box, grown by `radius`."""
    enter, leave = 0.0, 1.0
    for a, b, side in zip(within(pose, start), within(pose, end), half, strict=True):
        side += radius
        if min(a, b) > side or max(a, b) < -side:
            return False
        if a != b:
            near, far = sorted(((-side - a) / (b - a), (side - a) / (b - a)))
            enter, leave = max(enter, near), min(leave, far)
    return enter <= leave


class Water:
    """A pool in a race. Its ripples are for the eye, and do not move what floats."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.heights = np.zeros((CELLS, CELLS))  # m, by row along its length and then across
        self.is_calm = True
        self._rates = np.zeros((CELLS, CELLS))
        cells = [2 * side / (CELLS - 1) for side in pool.half[:2]]
        self._pulls = [min(WAVE_SPEED / cell, 0.5 / STEP) ** 2 * STEP for cell in cells]
        self._steps = 0

    def soak(self, item: Item, height: float, volume: float) -> float | None:
        """Lifts and slows what is in it. `height` is from the item's middle to its top.

        Returns how far that middle is over the bottom, if it is in.
        """
        pool, body = self.pool, item.body
        (x, y, z), (wide, long, deep) = within(pool.pose, body.position), pool.half
        if abs(x) > wide or abs(y) > long or not -deep - height < z < deep + height:
            return None
        under = clamp((deep - z + height) / (2 * height), 0.0, 1.0)
        share = under if item.is_box else under * under * (3 - 2 * under)
        kept = exp(-pool.drag * share * STEP)
        drift = sub(body.velocity, item.fall)  # over the step before
        lift = min(GRAVITY * pool.density * volume * share * item.lightness, MAX_LIFT)
        body.velocity = add(add(body.velocity, drift, kept - 1), WORLD_UP, lift * STEP)
        if item.is_box:
            body.angular_momentum = scale(body.angular_momentum, kept)
        if deep - z < height + item.reach and (speed := length(drift)) > 0.3:
            row, column = (
                round(clamp((1 + at) / 2 * (CELLS - 1), 2, CELLS - 3))
                for at in (y / long, x / wide)
            )
            press = SPLASH * min(speed, 20.0) * min(item.reach, 1.0)
            self._rates[row - 1 : row + 2, column - 1 : column + 2] += press / 9
            self._rates[row, column] -= press
            self.is_calm = False
        return z + deep

    def step(self) -> None:
        """The wave equation, with the rim held still."""
        heights, rates, (across, along) = self.heights, self._rates, self._pulls
        rates[1:-1, 1:-1] += across * np.diff(heights[1:-1], 2, axis=1)
        rates[1:-1, 1:-1] += along * np.diff(heights[:, 1:-1], 2, axis=0)
        rates *= 1 - 2 * WAVE_DECAY * STEP
        self.heights = (heights + rates * STEP).clip(-MAX_RIPPLE, MAX_RIPPLE)
        self._steps += 1
        if self._steps % 30 == 0 and np.abs(heights).max() < CALM > np.abs(rates).max() / 10:
            self.heights, self.is_calm = np.zeros_like(heights), True
            rates.fill(0.0)
