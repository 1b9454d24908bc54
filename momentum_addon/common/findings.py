"""What the author should know about a track, and input that cannot be used."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .arrays import Floats, Ints

Severity = Literal["error", "warning", "info"]


class MomentumError(Exception):
    """Input that cannot be used. The message names the cause and is shown as it is."""


@dataclass(frozen=True)
class Finding:
    severity: Severity
    code: str
    path: int  # an index into the track's paths
    distance: float  # m along that path
    position: tuple[float, float, float]  # track space
    message: str
    # What was measured, and the bound that it breaks. The code decides their unit.
    value: float | None = None
    limit: float | None = None


def clusters(places: Floats | Ints, apart: float, lap: float | None = None) -> list[Ints]:
    """Groups places along a path that are at most `apart` from the next, so that one cause gives
    one finding. Returns each group's indices, in order along the path. On a closed path, `lap` is
    its length, and a group may run across the seam."""
    order = np.argsort(places, kind="stable")
    if not len(order):
        return []
    along = places[order]
    groups = np.split(order, np.flatnonzero(np.diff(along) > apart) + 1)
    if lap and len(groups) > 1 and along[0] + lap - along[-1] <= apart:
        groups = [*groups[1:-1], np.concatenate([groups[-1], groups[0]])]
    return groups
