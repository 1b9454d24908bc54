"""Points across the surface of a road, and the scenery that stands on them."""

from math import ceil

import numpy as np

from ..track import arrays
from ..track.arrays import Floats, Ints
from ..track.outline import Look
from ..track.ribbon import GAP, Ribbon
from ..track.shapes import FLAT, line_of
from ..track.table import Rows
from .scenery import STEEPEST_GROUND, Scenery

FEEL_HEIGHT, FEEL_RADIUS = 1.1, 0.75  # m; balls a metre apart that cover what a car sweeps
FLAT_LOOK = Look(FLAT, FLAT)
MAX_LANES = 65
STRIDE = 16  # rows that are ruled out together


def surface(ribbon: Ribbon, spans: Ints, across: Floats) -> tuple[Floats, Floats]:
    """Points and normals, (spans, across, 3). `across` rises from -1 to 1, edge to edge."""
    rows = Rows(ribbon.table[spans])
    section = np.zeros((len(spans), len(across), 2))
    section[..., 0] = across
    for number, look in enumerate(ribbon.looks):
        own = ribbon.look_index[spans] == number
        lines = line_of(look.first), line_of(look.second)
        before, after = (line.at(across, line.points) for line in lines)
        section[own] = before + rows.blend[own, None, None] * (after - before)
    section[..., 0] *= np.where(across < 0, rows.reach[:, :1], rows.reach[:, 1:])
    section[..., 1] *= rows.width[:, None] / 2
    points = rows.place(section)
    return points, arrays.unit(arrays.cross(np.gradient(points, axis=1), rows.forward[:, None]))


def is_flat(ribbon: Ribbon) -> arrays.Bools:
    """For each span. A gap is not."""
    flat = [look == FLAT_LOOK for look in ribbon.looks]
    return np.array([*flat, False])[ribbon.look_index]


def obstructions(ribbon: Ribbon, scenery: Scenery | None) -> dict[int, Floats]:
    """For each span with scenery in a car's way: where that is, in metres right of the centre
    line. Scenery that is level enough to hover over is not in the way."""
    found: dict[int, Floats] = {}
    if scenery is None:
        return found
    solid, flat = np.flatnonzero(ribbon.look_index != GAP), is_flat(ribbon)
    for first in range(0, len(solid), STRIDE):
        spans = solid[first : first + STRIDE]
        width = float(ribbon.width[spans].max())
        middle = ribbon.position[spans].mean(axis=0)
        radius = float(arrays.norm(ribbon.position[spans] - middle).max()) + width + 2
        if not scenery.nearest(tuple(middle.tolist()), radius):
            continue
        round_about = 1 if flat[spans].all() else np.pi
        inside = max(1 - 2 * FEEL_RADIUS / width, 0.01)
        across = np.linspace(-inside, inside, min(ceil(width * round_about) + 1, MAX_LANES))
        points, normals = surface(ribbon, spans, across)
        for span, row, ups in zip(spans, points + FEEL_HEIGHT * normals, normals, strict=True):
            hits = [
                hit.point
                for point, up in zip(row.tolist(), ups, strict=True)
                if (hit := scenery.nearest(tuple(point), FEEL_RADIUS))
                and abs(up @ hit.normal) < STEEPEST_GROUND
            ]
            if hits:
                found[int(span)] = (np.array(hits) - ribbon.position[span]) @ ribbon.binormal[span]
    return found
