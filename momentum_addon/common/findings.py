"""What the author should know about a track, and input that cannot be used."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from .arrays import Floats, Ints

Severity = Literal["error", "warning", "info"]


class MomentumError(Exception):
    """Input that cannot be used. The message names the cause and is shown as it is."""


@dataclass(frozen=True)
class LapRuler:
    """Turns a distance along a path into the one that people are told: from the start line."""

    start: float = 0.0  # m along the main line
    lap: float | None = None  # m, of a circuit
    forks: tuple[tuple[int, int, float], ...] = ()  # each branch, its parent, and m along that

    def meters(self, path: int, distance: float) -> float:
        """The meters from the start line to a place, negative before the start of a sprint. A road
        that joins nothing counts from its own first point."""
        for branch, parent, fork in self.forks:
            if branch == path:
                return self.meters(parent, fork) + distance
        if path:
            return distance
        # The row of the start line may begin a meter before it.
        return (distance - self.start + 1) % self.lap - 1 if self.lap else distance - self.start

    def words(self, path: int, distance: float) -> str:
        meters = self.meters(path, distance)
        return f"{-meters:,.0f} m before the start" if meters < -1 else f"{max(meters, 0):,.0f} m"

    def tell(self, findings: Iterable["Finding"]) -> list["Finding"]:
        return [replace(finding, ruler=self) for finding in findings]


@dataclass(frozen=True)
class Finding:
    """Something that the author should know about one place on a track."""

    severity: Severity
    code: str
    path: int  # an index into the track's paths
    distance: float  # m along that path, from its first point
    position: tuple[float, float, float]  # track space
    wording: str  # `{at}` stands for its place, and each `{there}` for the next of `others`
    # What was measured, and the bound that it breaks. The code decides their unit.
    value: float | None = None
    limit: float | None = None
    others: tuple[tuple[int, float], ...] = ()  # paths, and distances along them
    ruler: LapRuler = field(default=LapRuler(), compare=False)  # a track has no start line

    @property
    def from_start(self) -> float:
        return self.ruler.meters(self.path, self.distance)

    @property
    def place(self) -> str:
        return self.ruler.words(self.path, self.distance)

    @property
    def message(self) -> str:
        message = self.wording.replace("{at}", self.place)
        for path, distance in self.others:
            message = message.replace("{there}", self.ruler.words(path, distance), 1)
        return message


def some_of(names: Sequence[str], most: int = 4) -> str:
    """Lists the first few names for a message, as in "a, b and 3 more"."""
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def all_of(names: Sequence[str]) -> str:
    """Lists names for a message, as in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def clusters(places: Floats | Ints, apart: float, lap: float | None = None) -> list[Ints]:
    """Groups places along a path that are at most `apart` from the next, so that one cause gives
    one finding. Returns each group's indices, in order along the path. On a closed path, `lap` is
    its length, and a group may run across the seam."""
    if not len(places):
        return []
    order = np.argsort(places, kind="stable")
    along = places[order]
    groups = np.split(order, np.flatnonzero(np.diff(along) > apart) + 1)
    if lap and len(groups) > 1 and along[0] + lap - along[-1] <= apart:
        groups = [*groups[1:-1], np.concatenate([groups[-1], groups[0]])]
    return groups
