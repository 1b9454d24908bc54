"""Counts laps by distance really covered, so shuttling over the line gains nothing."""

from math import remainder

from .road import Path, Place
from .tuning import CAR_LENGTH

MAX_SKIP = 0.25  # of a lap; flying further ahead than this is a cut, and does not count


class Laps:
    def __init__(self, path: Path, start: float) -> None:
        self._path = path
        self._lap_length = path.length if path.closed else path.length - CAR_LENGTH
        self._distance = start
        self.progress = start  # m since the start line, over all laps
        self.times: list[float] = []
        self.elapsed = 0.0  # s in this lap

    @property
    def sprint_over(self) -> bool:
        """On an open track, between the finish and the next start."""
        return not self._path.closed and self.progress >= self._lap_length

    def restart_sprint(self, start: float) -> None:
        self._distance = self.progress = start
        self.elapsed = 0.0

    def accepts(self, place: Place) -> bool:
        """Whether the car can have come here fairly."""
        return place.path is self._path and self._gain(place) < MAX_SKIP * self._path.length

    def update(self, place: Place | None, dt: float) -> None:
        if self.sprint_over:
            return
        self.elapsed += dt
        if place is None or not self.accepts(place):
            return
        gain = self._gain(place)
        self._distance = place.distance
        self.progress += gain
        laps_run = len(self.times) if self._path.closed else 0
        beyond = self.progress - (laps_run + 1) * self._lap_length
        if beyond >= 0:
            late = dt * beyond / gain
            self.times.append(self.elapsed - late)
            self.elapsed = late if self._path.closed else self.times[-1]

    def _gain(self, place: Place) -> float:
        gain = place.distance - self._distance
        return remainder(gain, self._path.length) if self._path.closed else gain
