"""Shapes Godot's areas to the free space over the road.

The road and a game's cars are both on the default physics layer, so no mask can tell them apart.
An area that touches nothing solid fires only for what comes into it, in any physics engine.
"""

from math import ceil
from typing import NamedTuple

import numpy as np

from ....common.arrays import TINY, Floats, ragged
from ....common.json_values import Json
from ....sim.base.tuning import FIELD_HEIGHT
from .tscn import basis_of

CLEARANCE = 0.08  # m between an area and what is solid
COLUMN = 0.5  # m across each slice of an area, which has a floor and a ceiling of its own
STEP = 0.15  # m by which the floors, and the ceilings, of the slices in one box may differ
LOWEST = -1.0  # m from the deck to an area's floor, where there is no road
LEAST_HEIGHT = 0.4  # m of a space that a vehicle could be in
CAR_ROOM = 3.0  # m that a vehicle takes over its road, and before and behind its middle
SAME_LEVEL = 2.0  # m; an area cannot stop short of a road that is no higher over its own
OWN_ROAD = 20.0  # m along its path from an area, within which road is not overhead


class AreaBox(NamedTuple):
    """A box in an area's own space: X right, Y up and Z back."""

    low: Floats
    high: Floats


def box_over(width: float, height: float, behind: float, ahead: float) -> AreaBox:
    return AreaBox(np.array([-width / 2, LOWEST, -ahead]), np.array([width / 2, height, behind]))


class FreeSpace:
    def __init__(self, solid: Floats, document: Json) -> None:
        """`solid` has the corners of the solid triangles, in world space with Y up, like the track
        JSON."""
        self._solid, self._low, self._high = solid, solid.min(axis=1), solid.max(axis=1)
        self._profiles = [path["profiles"] for path in document["paths"]]
        self._paths = [
            {key: np.array(path[key]) for key in ("position", "forward", "up", "width", "distance")}
            | {"lap": np.array(path["length"] if path["closed"] else np.inf)}
            for path in document["paths"]
        ]

    def boxes(self, place: Json, box: AreaBox) -> list[AreaBox]:
        """Boxes that fill the free part of a box at a place, from the deck up to the first thing
        overhead. The widest comes first."""
        low, high = box.low, np.minimum(box.high, (np.inf, self._under_roads(place, box), np.inf))
        edges = np.linspace(low[0], high[0], 2 * ceil(high[0] / COLUMN) + 1)
        blocked = _blocked(self._near(place, AreaBox(low, high)), edges, low[2], high[2])
        spaces = _spaces(blocked, low[1], high[1])
        found = [
            AreaBox(np.array([left, floor, low[2]]), np.array([right, ceiling, high[2]]))
            for left, right, floor, ceiling in _merged(edges, spaces)
        ]
        return sorted(found, key=lambda box: box.low[0] - box.high[0]) or [AreaBox(low, high)]

    def round_pipe(self, place: Json, box: AreaBox) -> list[AreaBox]:
        """Boxes that fill the free space all around the outside of a pipe, for a place on its
        top."""
        width, (_, _, front), (_, _, back) = place["width"], *box
        reach, up = width / 2 + FIELD_HEIGHT, np.array(place["up"])
        half = AreaBox(np.array([-reach, -width / 2, front]), np.array([reach, FIELD_HEIGHT, back]))
        underneath = place | {"position": place["position"] - width * up, "up": -up}
        turned = [
            AreaBox(*np.sort(np.array(own) * (-1, -1, 1) - (0, width, 0), axis=0))
            for own in self.boxes(underneath, half)
        ]
        return self.boxes(place, half) + turned

    def is_on_outer_pipe(self, place: Json) -> bool:
        profiles = self._profiles[place["path"]]
        kinds = (own["kind"] for own in profiles if own["from"] <= place["distance"] <= own["to"])
        return "outer_pipe" in kinds

    def is_clear(self, place: Json, box: AreaBox) -> bool:
        low, high = box
        (spans,) = _blocked(self._near(place, box), np.array([low[0], high[0]]), low[2], high[2])
        return not ((spans[:, 0] < high[1]) & (spans[:, 1] > low[1])).any()

    def _near(self, place: Json, box: AreaBox) -> Floats:
        """The triangles that may touch a box, in its space."""
        basis = basis_of(place)
        middle = place["position"] + basis @ (box.low + box.high) / 2
        reach = np.abs(basis) @ ((box.high - box.low) / 2 + CLEARANCE)
        is_near = ((self._low <= middle + reach) & (self._high >= middle - reach)).all(axis=1)
        return (self._solid[is_near] - place["position"]) @ basis

    def _under_roads(self, place: Json, box: AreaBox) -> float:
        """The height below which no vehicle on another road comes, even upside down."""
        basis, ceiling = basis_of(place), np.inf
        reach = np.linalg.norm(box.high - box.low) + CAR_ROOM
        for number, path in enumerate(self._paths):
            offset = path["position"] - place["position"]
            rows = np.abs(offset).max(axis=1) < reach + path["width"]
            if number == place["path"]:
                apart = np.abs(path["distance"] - place["distance"])
                rows &= np.minimum(apart, path["lap"] - apart) > OWN_ROAD
            across = np.cross(path["forward"][rows], path["up"][rows]) * path["width"][rows, None]
            deck = (offset[rows] + np.linspace(-0.5, 0.5, 17)[:, None, None] * across) @ basis
            x, y, z = np.moveaxis(deck, -1, 0)
            is_over = (y > SAME_LEVEL) & (np.abs(x) < box.high[0] + CAR_ROOM / 2)
            is_over &= (z > box.low[2] - CAR_ROOM) & (z < box.high[2] + CAR_ROOM)
            hanging = CAR_ROOM * np.minimum(path["up"][rows] @ basis[:, 1], 0)
            ceiling = (y + hanging - 1)[is_over].min(initial=ceiling)
        return max(ceiling, SAME_LEVEL)


def _blocked(triangles: Floats, edges: Floats, front: float, back: float) -> list[Floats]:
    """For each slice between two edges, the lowest and highest point of each triangle in it."""
    count, x = len(edges) - 1, triangles[..., 0]
    first = np.maximum(edges.searchsorted(x.min(axis=1) - CLEARANCE) - 1, 0)
    stop = np.minimum(edges.searchsorted(x.max(axis=1) + CLEARANCE), count)
    triangle, step = ragged(np.maximum(stop - first, 0))
    number = first[triangle] + step
    low = np.column_stack([edges[number], np.full(len(number), front)]) - CLEARANCE
    high = np.column_stack([edges[number + 1], np.full(len(number), back)]) + CLEARANCE
    heights = _heights_in(triangles[triangle], low[:, None], high[:, None])
    spans = np.column_stack([np.fmin.reduce(heights, axis=1), np.fmax.reduce(heights, axis=1)])
    is_in = ~np.isnan(spans[:, 0])
    return [spans[is_in & (number == own)] + (-CLEARANCE, CLEARANCE) for own in range(count)]


def _heights_in(triangles: Floats, low: Floats, high: Floats) -> Floats:
    """Clips each triangle to a rectangle in X and Z. Gives the heights of the ten places where
    the result may have a corner, and NaN where it has none."""
    flat, y = triangles[..., ::2], triangles[..., 1]
    along, rise = np.roll(flat, -1, axis=1) - flat, np.roll(y, -1, axis=1) - y
    shares = np.stack([low - flat, high - flat]) / np.where(np.abs(along) < TINY, TINY, along)
    enters = shares.min(axis=0).max(axis=-1).clip(min=0)
    leaves = shares.max(axis=0).min(axis=-1).clip(max=1)
    on_edges = [np.where(enters <= leaves, y + share * rise, np.nan) for share in (enters, leaves)]

    corners = np.where([[0, 0], [0, 1], [1, 0], [1, 1]], high, low)[:, :, None] - flat[:, None]
    areas = along[:, None, :, 0] * corners[..., 1] - along[:, None, :, 1] * corners[..., 0]
    total = areas.sum(axis=-1, keepdims=True)
    weights = areas / np.where(np.abs(total) < TINY, np.nan, total)
    inside = (weights * np.roll(y, 1, axis=1)[:, None]).sum(axis=-1)  # an edge faces a corner
    return np.hstack([*on_edges, np.where((weights >= 0).all(axis=-1), inside, np.nan)])


def _spaces(blocked: list[Floats], bottom: float, top: float) -> dict[int, tuple[float, float]]:
    """The floor and ceiling of each slice that has room. From the middle outward, each slice takes
    its lowest space that opens onto its neighbor's, so the spaces follow the inside of a pipe."""
    middle, found = len(blocked) // 2, {}
    for numbers in (range(middle, len(blocked)), range(middle - 1, -1, -1)):
        floor, ceiling = 0.0, top
        for number in numbers:
            spans = blocked[number][blocked[number][:, 0].argsort()]
            floors = np.maximum.accumulate(np.append(bottom, spans[:, 1]))
            ceilings = np.minimum(np.append(spans[:, 0], top), top)
            is_open = np.minimum(ceilings, ceiling) - np.maximum(floors, floor) >= LEAST_HEIGHT
            if is_open.any():
                floor, ceiling = floors[is_open][0], ceilings[is_open][0]
                found[number] = floor, ceiling
    return found


def _merged(edges: Floats, spaces: dict[int, tuple[float, float]]) -> list[tuple[float, ...]]:
    """The left, right, floor and ceiling of each run of slices that are nearly alike."""
    runs: list[list[int]] = []
    for number in sorted(spaces):
        joined = [*runs[-1], number] if runs and runs[-1][-1] == number - 1 else []
        if joined and np.ptp([spaces[own] for own in joined], axis=0).max() <= STEP:
            runs[-1] = joined
        else:
            runs.append([number])
    return [
        (
            edges[run[0]],
            edges[run[-1] + 1],
            max(spaces[own][0] for own in run),
            min(spaces[own][1] for own in run),
        )
        for run in runs
    ]
