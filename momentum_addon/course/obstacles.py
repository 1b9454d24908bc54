"""The scenery and the props that stand in a vehicle's way on a road."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from ..common import arrays
from ..common.arrays import Floats, Ints
from ..props.model import Effect, Props, PropShape
from ..sim.base.scenery import STEEPEST_GROUND, Scenery
from ..track.placing import surface
from ..track.ribbon.ribbon import GAP, Ribbon

FEEL_HEIGHT, FEEL_RADIUS = 1.1, 0.75  # m; balls a meter apart that cover what a car sweeps
BRUSH = 0.6  # m from a prop within which a point at ride height counts as covered by it
MAX_PROBES = 65  # across the road
STRIDE = 16  # rows that are ruled out together


class Copies(NamedTuple):
    """One mesh of a repeat, wherever it stands."""

    name: str  # of the repeat
    shape: Scenery  # in a space of its own
    bounds: Floats  # its lowest and its highest corner there
    axes: Floats  # (copies, 3, 3), each a turn from that space into track space
    sizes: Floats  # m in a unit of that space
    positions: Floats


def is_flat(ribbon: Ribbon, spans: Ints) -> arrays.Bools:
    """Marks which of these spans have a flat deck. A gap has none."""
    flat = [blend.is_flat for blend in ribbon.profiles]
    return np.array([*flat, False])[ribbon.profile_index[spans]]


def obstructions(ribbon: Ribbon, scenery: Scenery | None) -> dict[int, Floats]:
    """For each span with scenery in a car's way: where that is, in meters right of the center
    line. Scenery that is level enough to hover over is not in the way."""
    found: dict[int, Floats] = {}
    if scenery is None:
        return found
    solid = np.flatnonzero(ribbon.profile_index != GAP)
    for first in range(0, len(solid), STRIDE):
        spans = solid[first : first + STRIDE]
        width = float(ribbon.width[spans].max())
        middle = ribbon.position[spans].mean(axis=0)
        radius = float(arrays.norm(ribbon.position[spans] - middle).max()) + width + 2
        if not scenery.nearest(tuple(middle.tolist()), radius):
            continue
        for span, row, ups in zip(spans, *_feelers(ribbon, spans), strict=True):
            hits = [
                hit.point
                for point, up in zip(row.tolist(), ups, strict=True)
                if (hit := scenery.nearest(tuple(point), FEEL_RADIUS))
                and abs(up @ hit.normal) < STEEPEST_GROUND
            ]
            if hits:
                found[int(span)] = (np.array(hits) - ribbon.position[span]) @ ribbon.binormal[span]
    return found


def _feelers(ribbon: Ribbon, spans: Ints) -> tuple[Floats, Floats]:
    """The middles of balls across each span, and which way is up for each."""
    width = float(ribbon.width[spans].max())
    round_about = 1 if is_flat(ribbon, spans).all() else np.pi
    inside = max(1 - 2 * FEEL_RADIUS / width, 0.01)
    across = np.linspace(-inside, inside, min(ceil(width * round_about) + 1, MAX_PROBES))
    points, normals = surface(ribbon, spans, across)
    return points + FEEL_HEIGHT * normals, normals


def spans_under(ribbon: Ribbon, copies: Copies) -> Iterator[int]:
    """For each copy that stands in a car's way, the first span in which it does."""
    solid = np.flatnonzero(ribbon.profile_index != GAP)
    lows, highs = copies.bounds[:, None] * copies.sizes[:, None] + [
        [[-FEEL_RADIUS]],
        [[FEEL_RADIUS]],
    ]
    middles = copies.positions + (copies.axes @ (lows + highs)[..., None])[..., 0] / 2
    radii = arrays.norm(highs - lows) / 2
    for first in range(0, len(solid), 4 * STRIDE):
        spans = solid[first : first + 4 * STRIDE]
        middle = ribbon.position[spans].mean(axis=0)
        reach = arrays.norm(ribbon.position[spans] - middle).max() + ribbon.width[spans].max()
        near = np.flatnonzero(arrays.norm(middles - middle) < reach + radii)
        if not len(near):
            continue
        points, normals = _feelers(ribbon, spans)
        for number in near.tolist():
            axes, size = copies.axes[number], copies.sizes[number]
            local = (points - copies.positions[number]) @ axes
            is_inside = ((lows[number] < local) & (local < highs[number])).all(axis=2)
            for row, column in np.argwhere(is_inside).tolist():
                point = tuple((local[row, column] / size).tolist())
                hit = copies.shape.nearest(point, FEEL_RADIUS / size)
                if hit and abs(normals[row, column] @ axes @ hit.normal) < STEEPEST_GROUND:
                    yield int(spans[row])
                    break


def hazards(ribbon: Ribbon, props: Props, ride_height: float) -> dict[int, Floats]:
    """For each span with a fixed prop or a respawn trigger in a car's way: where that is, in meters
    right of the center line. Each is taken as its bounding box."""
    boxes = [
        (b.pose, b.half) for b in props.bodies if not b.mass and b.shape is not PropShape.CLOTH
    ]
    boxes += [(t.pose, t.half) for t in props.triggers if t.effect is Effect.RESPAWN]
    found: dict[int, Floats] = {}
    for (middle, forward, up), half in boxes:
        reach = arrays.norm(np.array(half)) + ribbon.width[:-1]
        spans = np.flatnonzero(arrays.norm(ribbon.position[:-1] - middle) < reach)
        if not len(spans):
            continue
        count = min(ceil(2 * ribbon.width[spans].max()) + 1, MAX_PROBES)
        points, normals = surface(ribbon, spans, np.linspace(-1.0, 1.0, count))
        axes = np.array([np.cross(forward, up), forward, up])
        local = (points + ride_height * normals - middle) @ axes.T
        covered = arrays.norm(np.maximum(np.abs(local) - half, 0.0)) < BRUSH
        for span, row, hits in zip(spans.tolist(), points, covered, strict=True):
            if hits.any():
                laterals = (row[hits] - ribbon.position[span]) @ ribbon.binormal[span]
                found[span] = np.append(found.get(span, ()), laterals)
    return found
