"""Tracks in a scene: finding, making and rebuilding them."""

import bpy

from ..track.build import Track, build_track
from ..track.problems import MomentumError
from ..track.spline import Spline
from .curves import new_curve, read_splines
from .properties import DATA_VERSION
from .road_objects import owner_of, update_road


def is_track(obj: bpy.types.Object | None) -> bool:
    return bool(obj and obj.type == "CURVE" and obj.momentum.data_version)


def scene_tracks(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return sorted((obj for obj in scene.objects if is_track(obj)), key=lambda obj: obj.name_full)


def active_track(context: bpy.types.Context) -> bpy.types.Object | None:
    """The active object's track or, failing that, the scene's only one."""
    obj = context.active_object
    for candidate in (obj, obj and owner_of(obj)):
        if is_track(candidate):
            return candidate
    tracks = scene_tracks(context.scene)
    return tracks[0] if len(tracks) == 1 else None


def required_track(context: bpy.types.Context) -> bpy.types.Object:
    """For code that runs only once a poll has found the active track."""
    curve = active_track(context)
    if curve is None:
        raise MomentumError("Select a track")
    return curve


def evaluate(curve: bpy.types.Object) -> Track:
    """The track as the curve and settings are now. Changes nothing."""
    if curve.momentum.data_version > DATA_VERSION:
        raise MomentumError("It was saved by a newer Momentum; update the extension to work on it")
    return build_track(read_splines(curve), curve.momentum.settings())


def make_track(curve: bpy.types.Object) -> Track:
    track = evaluate(curve)
    curve.momentum.pin_settings()
    curve.momentum.data_version = DATA_VERSION
    _apply(curve, track)
    return track


def add_track(
    context: bpy.types.Context, name: str, splines: list[Spline], width: float | None = None
) -> bpy.types.Object:
    """A new track, selected and active. If it cannot be built, nothing is left of it."""
    obj = new_curve(name, splines)
    context.collection.objects.link(obj)
    if width:
        obj.momentum.width = width
    try:
        make_track(obj)
    except MomentumError:
        bpy.data.batch_remove([obj, obj.data])
        raise
    select_only(context, obj)
    return obj


def select_only(context: bpy.types.Context, obj: bpy.types.Object) -> None:
    for other in context.selected_objects:
        other.select_set(False)
    obj.select_set(True)
    context.view_layer.objects.active = obj


def rebuild(curve: bpy.types.Object) -> Track:
    """If the curve cannot be built, the last good road stays."""
    track = evaluate(curve)
    _apply(curve, track)
    return track


def _apply(curve: bpy.types.Object, track: Track) -> None:
    update_road(curve, track)
    stored = curve.momentum
    stored.stats.length = track.main.length
    stored.stats.rings = sum(link.rings for link in stored.chunks)
    stored.stats.triangles = sum(link.triangles for link in stored.chunks)
    stored.stats.max_error = max(link.error for link in stored.chunks)
    stored.problems.clear()
    for problem in track.problems:
        item = stored.problems.add()
        item.severity, item.code = problem.severity, problem.code
        item.message, item.position = problem.message, problem.position
