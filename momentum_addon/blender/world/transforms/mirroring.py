"""Mirrors a track in an upright plane across the world's X axis, with what belongs to it."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import NamedTuple

import bpy
import numpy as np

from ....common.findings import MomentumError, some_of
from ....track.build import Track
from ...base import units
from ...base.curve_data import read_tilts, scale_points, write_tilts
from ...base.curves import require_free_points, scene_matrix
from ...sync import locations, marker_lists, ownership, tracks
from ...sync.markers.models import flat
from . import belongings, moving, sides
from .belongings import holder_of
from .changed_chunks import changed_chunks, mirror_chunks
from .moving import ACROSS
from .surfaces import keep_surface
from .surroundings import Objects, surroundings_of

GRAIN = 64  # the plane's X is a multiple of 1 / GRAIN, so that sums with it are exact


class Mirrored(NamedTuple):
    moved: list[str]  # the names of the objects that were mirrored too, apart from markers
    warnings: list[str]


def mirror(scene: bpy.types.Scene, curve: bpy.types.Object, use_scenery: bool = True) -> Mirrored:
    """Mirrors a track about its middle. Without `use_scenery`, terrain and scenery stay, and only
    what is on the road is mirrored with it."""
    if holder := holder_of(curve):
        raise MomentumError(f"The curve {holder}, so it cannot be mirrored")
    x = _middle(curve, tracks.read(curve))
    moved, staying = surroundings_of(scene, curve, x, use_scenery)
    tracks.rebuild(curve)  # only now, as it may make datablocks, and a refusal has no undo step
    warnings = _mirror_all([curve], x, moved)
    for why in sorted(set(staying.values())):
        names = sorted(obj.name for obj in staying if staying[obj] == why)
        warnings.append(f"Not mirrored, since it {why}: {some_of(names)}")
    markers = marker_lists.markers_of(curve)
    if held := sorted(obj.name for obj in markers if holder_of(obj)):
        warnings.append(f"Keys and constraints are not mirrored, and may put back {some_of(held)}")
    moved -= set(markers)
    return Mirrored(sorted(obj.name for obj in moved), warnings)


def mirror_scene(scene: bpy.types.Scene, curve: bpy.types.Object) -> list[str]:
    """Mirrors everything in a scene about one track's middle. Returns warnings."""
    x, curves = _middle(curve, tracks.rebuild(curve)), [curve]
    for other in belongings.other_tracks(scene, curve):
        with suppress(MomentumError):  # a track that cannot be built is left as it is
            tracks.rebuild(other)
            curves.append(other)
    wanted = belongings.loose_objects(scene).union(*map(belongings.tied_to, curves))
    moved = wanted - belongings.models_in(scene) - set(curves)
    return _mirror_all(curves, x, {obj for obj in moved if not ownership.is_generated(obj)})


def _middle(curve: bpy.types.Object, track: Track) -> float:
    """The X of the middle of a track, in the scene's units."""
    across = np.concatenate([path.position[:, 0] for path in track.paths])
    offset = units.to_scene(float(across.min() + across.max()) / 2)
    return float(scene_matrix(curve).translation.x + round(offset * GRAIN) / GRAIN)


def _mirror_all(curves: Sequence[bpy.types.Object], x: float, objects: Objects) -> list[str]:
    """Mirrors tracks that are up to date, and rebuilds them. Returns warnings about the first."""
    old = {curve: tracks.read(curve) for curve in curves}
    chunks = {curve: changed_chunks(curve) for curve in curves}
    launchers = set(map(belongings.launcher_of, objects))
    free = filter(belongings.is_free, objects)  # the rest are mirrored by their parents
    turned = {obj: moving.own_middle(obj) for obj in free if obj in launchers or _is_turned(obj)}
    turned |= dict.fromkeys(filter(_has_free_points, curves), 0.0)
    images = objects.union(curves) - turned.keys()
    with ExitStack() as stack:
        for curve in curves:
            stack.enter_context(sides.still_dressed(curve, objects))
        moving.reflect(x, images, turned, [obj for own in chunks.values() for obj in own])
        for curve in curves:
            if curve in turned:
                _mirror_points(curve)
            _mirror_settings(curve)
            _mirror_seats(curve, x)
    warnings = []
    for curve in curves:
        warnings.append(keep_surface(curve, old[curve], np.diag(ACROSS), lambda _, place: place))
        mirror_chunks(curve, chunks[curve])
    for curve in curves:
        tracks.rebuild(curve)
    return warnings[0]


def _has_free_points(curve: bpy.types.Object) -> bool:
    """Whether the curve's points can be mirrored. Otherwise its object gets a negative scale, and
    its data is left alone."""
    try:
        require_free_points(curve)
    except MomentumError:
        return False
    data = curve.data
    return bool(data.is_editable and data.users == 1 + data.use_fake_user and not curve.modifiers)


def _is_turned(obj: bpy.types.Object) -> bool:
    """Whether an object is moved to its mirrored place without becoming a mirror image, so that
    text, for example, still reads forward."""
    return belongings.is_in_play(obj) or obj.type in ("FONT", "LIGHT", "CAMERA")


def _mirror_points(curve: bpy.types.Object) -> None:
    scale_points(curve.data, np.zeros(3), ACROSS)
    if any(tilts.any() for tilts in read_tilts(curve.data)):
        write_tilts(curve.data, [0.0 - tilts for tilts in read_tilts(curve.data)])
    for section in curve.momentum.sections:
        section.rolls, section.twist = -section.rolls, 0.0 - section.twist
    markers = marker_lists.markers_of(curve)
    for location in locations.own_locations(curve) + [obj.momentum.thing.mark for obj in markers]:
        location.position[0] = 0.0 - location.position[0]
    locations.renumber(curve, markers, {})


def _mirror_settings(curve: bpy.types.Object) -> None:
    sides.swap_sides(curve)
    for section in curve.momentum.sections:
        sides.swap_walls(section)
    for strip in curve.momentum.strips:
        strip.left, strip.right = 0.0 - strip.right, 0.0 - strip.left


def _mirror_seats(curve: bpy.types.Object, x: float) -> None:
    """Mirrors the markers' records of where they sit, so that markers which have just been
    reflected keep their locations."""
    track_matrix = flat(scene_matrix(curve))
    for obj in marker_lists.markers_of(curve):
        stored, seat = obj.momentum.thing, obj.momentum.thing.seat
        stored.lateral = 0.0 - stored.lateral
        for place in (stored.placed, seat.carried):
            place[0] = 2 * x - place[0]
        for direction in (seat.road_up, seat.anchor_up, seat.anchor_ahead):
            direction[0] = 0.0 - direction[0]
        seat.location, seat.track_matrix = obj.location, track_matrix
