"""Keeps a track and its markers as they were through Apply and Set Origin.

Those commands leave a curve where it is, but they multiply its radii, leave a mirrored tilt the
wrong way round and move every control point. Each is put right as soon as Blender has evaluated
it, so a script needs no rebuild. An undo step holds what Blender did, without that; so what was
last seen is kept on the datablock, and the same is noticed again after an undo or a redo.
"""

from contextlib import suppress
from math import fsum, isclose

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...common.arrays import Floats
from ...common.findings import MomentumError
from ..base.curve_data import (
    CurveData,
    column,
    is_legacy,
    own_controls,
    points_of,
    read_tilts,
    write_tilts,
)
from ..base.curves import is_editing, scene_matrix
from ..base.handlers import Handlers, Updates, read_updates
from . import locations, marker_lists, ownership, tracks
from .markers import models, settling
from .markers.models import flat, recall, remember, square

SAMPLES = 32  # control points by which a curve is known
DIAGONAL = Vector((1, 1, 1)).normalized()
# A Delta Scale for an axis along which a curve is flat. Apply clears it, and nothing else tells
# applying a mirror along that axis from taking the mirror away.
TELL_TALE = 1 + 2**-23


def _watch_track(curve: bpy.types.Object) -> None:
    """Puts right what Apply or Set Origin has just done to a curve, and notes how it stands."""
    data = curve.data
    if tracks.is_linked(curve) or is_editing(curve) or not data.is_editable:
        return
    points = np.concatenate([np.empty((0, 3)), *(each.points for each in own_controls(data))])
    samples, matrix = points[:: len(points) // SAMPLES + 1], scene_matrix(curve)
    seen, placed, before = recall(curve), flat(matrix), None
    if samples.size and len(seen) == 19 + samples.size and seen[:16] != placed:
        was = square(seen)
        (radius, tilt, was_marked), old = seen[16:19], np.reshape(seen[19:], (-1, 3))
        factor = ((matrix.inverted_safe() @ was).to_3x3() @ DIAGONAL).length  # as in Apply
        # Totals are compared, so that tracks which share their data do not each narrow it.
        widening = _total(_radii(data)) / radius if radius else 1
        is_widened = widening != 1 and isclose(widening, factor, rel_tol=1e-5)
        is_unmarked = was_marked and TELL_TALE not in curve.delta_scale[:]
        has_changed = is_widened or is_unmarked or (old != samples).any()
        if has_changed and models.is_same_place(was, old, matrix, samples):
            before = was
            if is_widened:
                _narrow(data, widening)
            if was.is_negative != matrix.is_negative and 0 != tilt == _total(read_tilts(data)):
                write_tilts(data, [-tilts for tilts in read_tilts(data)])
    for axis, scale in enumerate(curve.scale[:]):
        if scale < 0 and curve.delta_scale[axis] == 1 and not points[:, axis].any():
            curve.delta_scale[axis] = TELL_TALE
    figures = _total(_radii(data)), _total(read_tilts(data)), TELL_TALE in curve.delta_scale[:]
    remember(curve, (*placed, *map(float, figures), *samples.ravel().tolist()))
    if before:  # last, as it can make Blender evaluate, and so call this again
        _rebase(curve, before, matrix)


def _radii(data: CurveData) -> list[Floats]:
    """The radii that Apply multiplies. It leaves a Curves object's alone."""
    return [column(points_of(each), "radius") for each in data.splines] if is_legacy(data) else []


def _narrow(data: bpy.types.Curve, factor: float) -> None:
    for spline, radii in zip(data.splines, _radii(data), strict=True):
        points_of(spline).foreach_set("radius", (radii / factor).astype(np.float32))
    data.update_tag()


def _total(columns: list[Floats]) -> float:
    """A sum over the points, weighted so that opposite tilts do not cancel."""
    values = np.concatenate(columns) if columns else np.empty(0)
    return fsum((values * np.sqrt(np.arange(1, len(values) + 1))).tolist())


def _rebase(curve: bpy.types.Object, before: Matrix, after: Matrix) -> None:
    """Keeps locations on their points, which a mirror can move onto each other's old places."""
    markers = [obj for obj in marker_lists.markers_of(curve) if obj.is_editable]
    settling.rebase(markers, before, after)
    applied = after.inverted_safe() @ before
    for location in locations.own_locations(curve) + [obj.momentum.thing.mark for obj in markers]:
        location.position = applied @ Vector(location.position)
    with suppress(MomentumError):
        edit = locations.follow_edit(curve, [])
        old, new = ([len(points) for points, _ in each] for each in (edit.before, edit.after))
        if old == new:
            locations.store_edit(curve, markers, locations.CurveEdit(edit.before, edit.after))


def _on_update(depsgraph: bpy.types.Depsgraph, updates: Updates) -> None:
    found = {
        obj: is_reshaped
        for obj, has_moved, is_reshaped in updates.objects
        if (has_moved or is_reshaped)
        and (obj.is_property_set("momentum") or models.is_beacon(obj))  # few are, so ask first
        and not ownership.is_generated(obj)
    }
    if found and depsgraph.mode == "VIEWPORT":
        if others := [obj for obj in found if not tracks.is_track(obj)]:
            models.watch(others, list(filter(found.get, others)))
        for curve in filter(tracks.is_track, found):
            _watch_track(curve)


def _on_frame(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    _on_update(depsgraph, read_updates(depsgraph))


def _on_undo(*_: object) -> None:
    objects = list(bpy.context.scene.objects)
    models.watch(objects, objects)
    for curve in tracks.scene_tracks(bpy.context.scene):
        _watch_track(curve)


def _on_load(*_: object) -> None:
    _on_undo()
    for curve in tracks.scene_tracks(bpy.context.scene):
        if unseated := settling.unseated(curve):
            with suppress(MomentumError):
                track = tracks.read(curve)
                settling.note_seats(curve, track, locations.follow_edit(curve, unseated))


_HANDLERS = Handlers(
    _on_update,
    frame_change_post=_on_frame,
    undo_post=_on_undo,
    redo_post=_on_undo,
    load_post=_on_load,
)
register, unregister = _HANDLERS.register, _HANDLERS.unregister
