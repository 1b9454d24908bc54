"""Mirrors the chunks that the user has worked on. Their vertices are never written: each object is
reflected, by the same means that places it after Set Origin."""

import bpy
import numpy as np

from ....common.arrays import Floats
from ....track.layers.footprints import Footprint, agree
from ...sync import stored_layers, tracks
from ...sync.objects import stamps
from ...sync.objects.inspection import Inspector, is_guided
from ...sync.objects.matching import wanted_of
from ...sync.stored_layers import LayerObjects


def changed_chunks(curve: bpy.types.Object) -> list[bpy.types.Object]:
    """The chunks that the user has changed and that can be mirrored. The next rebuild sets aside
    those with keyframes or constraints."""
    objects = [obj for level in _levels(curve) for obj in level.objects()]
    inspector = Inspector(curve)
    inspector.prepare(objects)
    changed = filter(inspector.is_changed, objects)
    return [obj for obj in changed if stamps.footprint_of(obj) and not is_guided(obj)]


def mirror_chunks(curve: bpy.types.Object, changed: list[bpy.types.Object]) -> None:
    """Updates changed chunks' stamps, so that each matches its stretch of the mirrored road."""
    for obj in changed:
        stamps.reflect(obj.data)
    track = tracks.evaluate(curve)  # with the reflected stamps, they hold their stretches
    for level in _levels(curve):
        if own := set(changed).intersection(level.objects()):
            wanted = wanted_of(level, level.layer.stretches(track, track.chunks()))
            footprints = [wanted.footprint(level, number) for number in range(len(wanted.keys))]
            by_ends = [(_ends_of(footprint), footprint) for footprint in footprints]
            for obj in own:
                was = stamps.footprint_of(obj)
                for ends, footprint in by_ends:
                    if was and agree(_ends_of(was), ends):
                        stamps.set_footprint(obj.data, footprint)


def _levels(curve: bpy.types.Object) -> list[LayerObjects]:
    return [level for level in stored_layers.read_layers(curve) if not level.layer.is_instanced]


def _ends_of(footprint: Footprint) -> Floats:
    """A footprint's two ends, sorted so that the road's direction makes no difference."""
    return np.sort(footprint.points[[0, -1]], axis=0)
