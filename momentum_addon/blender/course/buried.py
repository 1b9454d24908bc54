"""Finds the road that is lost under a terrain which is not fitted to it."""

from collections.abc import Iterator
from zlib import crc32

import bpy
import numpy as np

from ...common.arrays import Bools, Floats, runs
from ...common.findings import Finding
from ...track.build import Track
from ...track.placing import surface
from ...track.ribbon.ribbon import GAP
from ...track.ribbon.shape_checks import finding_at
from ...track.world.ground import Ground
from ..base.curve_data import column
from ..base.curves import origin_of, world_matrix
from ..sync.world.ground import ground_of, terrains_of

ACROSS = np.linspace(-0.9, 0.9, 5)
FLUSH = 0.05  # m; a deck may lie on the ground


def buried_findings(curve: bpy.types.Object, track: Track) -> Iterator[Finding]:
    origin = origin_of(curve)
    for item in _unfitted(curve):
        if not (ground := ground_of([item.object], set())):
            continue
        name = item.object.name.replace("{", "(").replace("}", ")")
        cure = "Dress again" if item.dressed_as else "Turn on its Fit"
        message = (
            f'The road goes under the terrain "{name}" at {{at}}. {cure}, or lower the terrain'
        )
        for path in track.paths:
            spans = np.arange(path.center.spans)
            points = surface(path, spans, ACROSS)[0].reshape(-1, 3) + origin
            is_buried = _is_buried(ground, points).reshape(len(spans), -1).any(axis=1)
            for start, _ in runs(is_buried & (path.profile_index[spans] != GAP), path.closed):
                yield finding_at(path, start, "warning", "terrain", message)


def _is_buried(ground: Ground, points: Floats) -> Bools:
    """Marks the points that are under the ground. One in a tunnel or an arch of the terrain is
    not."""
    below, above, is_inside = ground.around(np.add(points, (0, 0, FLUSH)))
    return is_inside | (np.isfinite(above) & np.isinf(below))


def buried_key(curve: bpy.types.Object) -> list[object]:
    """Returns a value that changes with anything, apart from the track, that `buried_findings`
    reads."""
    return [
        (
            obj.name,
            world_matrix(obj).copy(),
            [corner[:] for corner in obj.bound_box],  # which follows its modifiers
            crc32(column(obj.data.vertices, "co", 3).data),
        )
        for obj in (item.object for item in _unfitted(curve))
    ]


def _unfitted(curve: bpy.types.Object) -> list[bpy.types.PropertyGroup]:
    present = terrains_of(curve)
    return [own for own in curve.momentum.terrains if not own.is_fitted and own.object in present]
