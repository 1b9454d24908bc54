"""Sets a changed curve's tilts so that its road is banked as it was before."""

import bpy
import numpy as np

from ....common.arrays import Floats
from ....track.build import Track
from ....track.tilting import Ups, kept_tilts
from ...base.curve_data import read_tilts, write_tilts
from ...base.curves import control_places, handedness_of, read_controls
from ...sync import tracks


def restore_ups(curve: bpy.types.Object, wanted: Ups) -> None:
    """Tilts the control points that lie on the wanted road until they have its up. Call it once
    the points and the sections are written, and rebuild afterward."""
    handedness = handedness_of(curve)
    own, places = read_tilts(curve.data), control_places(curve)

    def build(changes: list[Floats]) -> Track:
        if any(change.any() for change in changes):
            tilts = [values.copy() for values in own]
            for (spline, index), (shown, place) in places.items():
                tilts[spline][index] += handedness * changes[shown][place]
            write_tilts(curve.data, tilts)
        return tracks.read(curve)

    kept_tilts(wanted, [np.zeros(len(each.points)) for each in read_controls(curve)], build)
