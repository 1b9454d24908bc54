"""Keys, which are up or down: the steering that they give, and how fast a finger works them."""

from ..base.tuning import STEP
from ..base.vec import clamp

STEER_RATE = 6.0  # full lock per second, going over
CENTER_RATE = 10.0  # coming back


def smoothed(steer: float, key: int) -> float:
    """The steering a step later. `key` is -1 for left, 1 for right and 0 for neither."""
    rate = STEP * (STEER_RATE if key * steer >= 0 and key else CENTER_RATE)
    return steer + clamp(key - steer, -rate, rate)


def key_for(need: float, enough: float) -> int:
    return 1 if need > enough else -1 if need < -enough else 0


class Finger:
    """Works a pair of opposed keys. No press, and no pause, is shorter than `shortest` seconds."""

    def __init__(self, shortest: float) -> None:
        self.key = 0  # -1, 0 or 1
        self.since = -shortest  # s
        self._shortest = shortest - STEP / 2

    def want(self, key: int, now: float) -> None:
        if key != self.key and now >= self.since + self._shortest:
            self.key, self.since = key, now
