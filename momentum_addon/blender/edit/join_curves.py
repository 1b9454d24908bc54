"""Makes one track from several curves."""

import bpy
import numpy as np

from ...common.findings import MomentumError
from ...track.curve.chaining import join_pieces
from ..base import units
from ..base.curves import read_splines, world_matrix
from ..sync import tracks


def add_joined(
    context: bpy.types.Context, curves: list[bpy.types.Object], reach: float
) -> bpy.types.Object:
    """Adds the joined track. The first curve gives the origin and, if a track, the width."""
    origin = world_matrix(curves[0]).translation
    pieces = [
        spline.moved(np.array(world_matrix(obj).translation - origin, dtype=np.float64))
        for obj in curves
        for spline in read_splines(obj)
        if len(spline.points) > 1
    ]
    chains = join_pieces(pieces, reach)
    if len(chains) == len(pieces):
        raise MomentumError(f"No two of the curves have ends within {reach:g} m of each other")
    width = curves[0].momentum.width if tracks.is_track(curves[0]) else None
    joined = tracks.add_track(context, "Track", chains, width)
    units.set_position(joined, origin)
    return joined
