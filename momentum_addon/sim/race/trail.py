"""The way that a vehicle has just come, along which its trails are drawn."""

from math import dist
from typing import NamedTuple

from ..base.vec import Vec, dot, mix, scale, sub

TRAIL = 16.0  # m long at top speed
MOST_PACE = 1.5  # top speeds beyond which a trail grows no more
SPACING = 1.0  # m at least between remembered places
REMEMBERED = 32  # places
TELEPORT = 60.0  # m between two frames, beyond which the vehicle was put there


class TrailShape(NamedTuple):
    """A trail's middle and end, as offsets from where it begins."""

    middle: Vec
    end: Vec


class Trail:
    def __init__(self) -> None:
        self._places: list[Vec] = []  # the latest first
        self._driven: list[float] = []  # m that it had gone at each

    def follow(self, tail: Vec, forward: Vec, pace: float) -> TrailShape:
        """Returns the trail's shape for the next frame. `pace` is the speed, as a share of top
        speed."""
        moved = dist(tail, self._places[0]) if self._places else TELEPORT
        if moved >= TELEPORT:
            self._places.clear()
            self._driven.clear()
        driven = self._driven[0] + moved if self._places else 0.0
        if moved >= SPACING:
            self._places = [tail] + self._places[:REMEMBERED]
            self._driven = [driven] + self._driven[:REMEMBERED]
        reach = TRAIL * min(abs(pace), MOST_PACE)
        end = self._offset(tail, driven, reach)
        if dot(end, forward) > -SPACING:  # standing, or reversing
            return TrailShape(scale(forward, -reach / 2), scale(forward, -reach))
        return TrailShape(self._offset(tail, driven, reach / 2), end)

    def _offset(self, tail: Vec, driven: float, back: float) -> Vec:
        """The offset from the tail to where it was `back` meters ago, or to the oldest place that
        is known."""
        wanted, near, near_driven = driven - back, tail, driven
        for far, far_driven in zip(self._places, self._driven, strict=True):
            if far_driven < wanted:
                return sub(
                    mix(near, far, (near_driven - wanted) / (near_driven - far_driven)), tail
                )
            near, near_driven = far, far_driven
        return sub(near, tail)
