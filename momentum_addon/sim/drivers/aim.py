"""Keeping to a line by tapping a pair of keys, having seen it a moment ago."""

from math import atan2, sin

from ..base.vec import clamp
from .keys import CENTER_RATE, Finger, key_for
from .models import DriverModel
from .senses import TICK, Forecast

AIM_TIME, NEAREST_AIM = 0.9, 8.0  # s and m ahead to the point that it makes for
COURSE_GAIN = 5.0  # 1/s
KEY_LAG = 0.05  # s from a key to the steering
ROPE_LAG = 0.1  # s from the steering to the path, on a taut rope
TAP = 0.03  # s of full lock that are worth a press
MAX_OWED = 0.08  # s of full lock


class Aim:
    """Keeps to a line in one direction: sideways, or up for a flyer. Angles and offsets are from
    the line."""

    def __init__(self, model: DriverModel) -> None:
        self.finger = Finger(model.press)
        self._press = model.press
        self._turned, self._moved = Forecast(model.delay), Forecast(model.delay)
        self._rate = 0.0  # rad/s at which it believes that its path is turning
        self._owed = 0.0  # s of full lock that the keys have not yet given

    def feel(self, rate: float, lag: float, line_rate: float, speed: float, angle: float) -> None:
        """Updates the driver's forecast, once a tick. Its keys ask for `rate` rad/s, which the path
        follows `lag` s later."""
        self._rate += (rate - self._rate) * TICK / (lag + TICK)
        self._turned.add(self._rate - line_rate)
        self._moved.add(speed * sin(angle + self._turned.change))

    def feel_rope(self, line_rate: float, speed: float, angle: float, by_rope: float) -> None:
        """Updates the forecast on a taut rope, in place of `feel`. There the keys set the angle
        itself, to `by_rope`."""
        angle += self._turned.change
        self._rate = line_rate
        self._turned.add((by_rope - angle) / ROPE_LAG)
        self._moved.add(speed * angle)

    def heading(self, offset: float, speed: float) -> float:
        """The angle that would bring the car back to the line, from the offset that the driver
        saw."""
        return -atan2(offset + self._moved.change, max(speed * AIM_TIME, NEAREST_AIM))

    def turn(self, heading: float, angle: float, lag: float, line_rate: float) -> float:
        """The rad/s that would bring the car to a heading, from the angle that the driver saw."""
        coming = angle + self._turned.change + lag * (self._rate - line_rate)
        return line_rate + COURSE_GAIN * (heading - coming)

    def tap(self, lock: float, steer: float, now: float) -> None:
        """Presses so that `steer`, which the keys give, comes to `lock` on average."""
        lock = clamp(lock, -1.0, 1.0)
        self._owed = clamp(self._owed + (lock - steer) * TICK, -MAX_OWED, MAX_OWED)
        need = self._owed + lock * (self._press + KEY_LAG)
        need -= steer * abs(steer) / (2.0 * CENTER_RATE)  # what letting go would still give
        self.finger.want(key_for(need, TAP), now)
