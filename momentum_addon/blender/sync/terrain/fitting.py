"""A track's terrains in a rebuild. A terrain has one fit, for all the tracks that list it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from hashlib import blake2b
from typing import NamedTuple

import bpy
import numpy as np

from ....common.arrays import Floats
from ....common.findings import MomentumError
from ....track.build import Track
from ....track.terrain.beds import PlacedRoad
from ....track.terrain.fit import VERSION, LandFit, fit_tiles
from ....track.terrain.settings import FitSettings
from ...base import modifiers
from ...base.curves import is_curve, origin_of
from ...properties.fields import store, with_settings
from .. import ownership, track_memory
from ..marker_lists import kind_of, markers_in
from ..markers.reading import anchors_of
from . import modifier, reading, stand_in
from .tiles import tiles_with

RESULTS = "momentum_results"  # on a table: the error, and the meters of bridge and of tunnel
LINKED = "is linked from another file; make it local"
NO_ROWS = np.empty((0, 3))

# By session_uid: each terrain that a track has listed since the file was opened, and those tracks.
_listed: dict[int, set[int]] = {}
_last: dict[str, list[LandFit]] = {}  # of several tiles, by its key, since each asks in turn


class FitOutcome(NamedTuple):
    key: str
    rows: Floats = NO_ROWS
    error: str = ""  # to follow the terrain's name
    bridged: float = 0.0
    tunneled: float = 0.0


def fit(curve: bpy.types.Object, track: Track, may_create: bool) -> None:
    """Fits each terrain whose road, settings or shape has changed."""
    for item in curve.momentum.terrains:
        obj = item.object
        if obj is None or not obj.users_collection:
            continue
        if error := refusal(obj):
            store(item, error=error * item.is_fitted)
        elif obj.mode == "OBJECT":  # leaving another mode is heard as an update
            _follow(obj, {curve: track}, may_create)
    if may_create and any(curve.session_uid in curves for curves in _listed.values()):
        clear_away()


def release(curve: bpy.types.Object, keep_road: bool = False) -> None:
    """Takes the fit off every terrain, unless the road is to stay as ordinary meshes."""
    for item in curve.momentum.terrains:
        if keep_road:
            store(item, has_modifier=False)
        else:
            take_off(item)


def take_off(item: bpy.types.PropertyGroup) -> None:
    """Leaves a terrain fitted only to the other tracks that list it."""
    obj = item.object
    store(item, has_modifier=False, error="")
    if obj and not refusal(obj):
        if others := [other for other in items_for(obj) if other != item]:
            _follow(obj, {}, may_create=True, items=others)
        else:
            modifier.detach(obj)


def clear_away() -> None:
    """Takes the fit off terrains whose track was deleted, or lists them no longer. A duplicate
    that no track ever listed keeps its fit as it was, and so does the ground of a converted one."""
    if not _listed:
        return
    objects = {obj.session_uid: obj for obj in bpy.data.objects}
    fitted = {uid for uid in _listed.keys() & objects.keys() if modifier.find(objects[uid])}
    curves = {uid: [objects[own] for own in _listed[uid] & objects.keys()] for uid in fitted}
    unlisted = [
        objects[uid]
        for uid in fitted
        if not (refusal(objects[uid]) or items_for(objects[uid]))
        and not any(curve.users_collection and not _is_living(curve) for curve in curves[uid])
    ]
    for obj in unlisted:
        modifier.detach(obj)
    reading.keep_only(fitted)
    modifier.remove_spare_tables()


def refusal(obj: bpy.types.Object) -> str:
    """Why an object cannot be fitted, whatever its shape, in words to follow its name."""
    if obj.type != "MESH":
        return "is not a mesh; use Object > Convert > Mesh"
    if ownership.is_generated(obj):
        return "is part of a track; choose the mesh that is to be the ground"
    if not obj.is_editable or obj.override_library:
        return LINKED
    return ""


def items_for(obj: bpy.types.Object) -> list[bpy.types.PropertyGroup]:
    """The entries that tracks have for a terrain."""
    curves = (c for c in with_settings(bpy.data.objects) if c.momentum.terrains and _is_living(c))
    return [item for curve in curves for item in curve.momentum.terrains if item.object == obj]


def _is_living(curve: bpy.types.Object) -> bool:
    is_track = is_curve(curve) and curve.momentum.data_version
    return bool(is_track and curve.users_collection and curve.is_editable)


def placed_road(
    curve: bpy.types.Object, track: Track, item: bpy.types.PropertyGroup | None
) -> PlacedRoad:
    """A track's road as a fit needs it. Without an `item`, it has the default settings."""
    # As they would be read back from Blender, so that storing them does not change the key.
    values = (getattr(item or FitSettings, field.name) for field in fields(FitSettings))
    settings = FitSettings(*(float(np.float32(value)) for value in values))
    origin, scene = origin_of(curve), bpy.context.scene
    anchors = [o for o in markers_in(scene.objects) if kind_of(o) == "ANCHOR"]
    if anchors and (item is None or item.clears_anchors):
        track_memory.of(curve).around.watched.update(obj.session_uid for obj in anchors)
        with suppress(MomentumError):  # of another track, whose curve has gone wrong since
            # Rounded, since a marker settles a hair from where it was said to be.
            places = np.round(anchors_of(scene, curve, track), 1).tolist()
            hook_range = scene.momentum.car.hook_range
            return PlacedRoad(track, origin, settings, tuple(map(tuple, places)), hook_range)
    return PlacedRoad(track, origin, settings)


def key_of(obj: bpy.types.Object) -> str:
    """The key of the fit that a terrain shows. It is empty if there is none, or that has failed."""
    own = modifier.find(obj)
    table = own and modifier.table_of(own, may_create=False)
    return table[ownership.KEY] if table and table.vertices else ""


def work_out(
    obj: bpy.types.Object, roads: Mapping[bpy.types.Object, PlacedRoad], known: str = ""
) -> FitOutcome:
    """Works out a terrain's fit to these roads, and changes nothing. If the fit's key is the
    `known` one, the outcome holds only that key."""
    if not roads:
        return FitOutcome("off")
    for each in (each for curve in roads for each in modifiers.shaping(curve)):
        if obj in modifiers.targets(each):
            error = (
                f'shapes the curve through its "{each.name}" modifier, so a fit would move the '
                "road again and again; remove that modifier, and use Drape"
            )
            return FitOutcome(error, error=error)
    listed = (own.object for curve in roads for own in curve.momentum.terrains if own.is_fitted)
    present = (own for own in listed if own and own.users_collection and not refusal(own))
    tiles = tiles_with(obj, present)
    try:
        shapes = [(reading.unfitted(tile), reading.matrix_of(tile)) for tile in tiles]
    except MomentumError as error:
        return FitOutcome(str(error), error=str(error))
    parts = sorted(
        repr((r.origin.tolist(), r[2:], [b.key for p in r.track.paths for b in p.blocks]))
        for r in roads.values()
    )
    words = repr((VERSION, [(shape.key, matrix.tolist()) for shape, matrix in shapes], parts))
    key = blake2b(words.encode(), digest_size=8).hexdigest()
    if key == known:
        return FitOutcome(key)
    try:
        lands = (shape.placed(matrix) for shape, matrix in shapes)
        fits = _last.get(key) or fit_tiles([*lands], [*roads.values()])
    except MomentumError as error:
        return FitOutcome(key, error=str(error))
    _last.clear()
    _last.update({key: fits} if len(tiles) > 1 else {})
    (shape, matrix), found = shapes[tiles.index(obj)], fits[tiles.index(obj)]
    rows = modifier.rows_of(shape.placed(matrix), found, np.linalg.inv(matrix).astype(np.float64))
    return FitOutcome(key, rows, "", found.bridged, found.tunnels.length)


def show(obj: bpy.types.Object, table: bpy.types.Mesh, outcome: FitOutcome) -> None:
    """Writes into a terrain's table the fit that `work_out` has just returned."""
    lengths = {"bridged": float(round(outcome.bridged)), "tunneled": float(round(outcome.tunneled))}
    table[RESULTS] = {"error": outcome.error, **lengths}
    modifier.write(table, outcome.rows, outcome.key)
    if len(outcome.rows):
        reading.note_refit(obj)


def _follow(
    obj: bpy.types.Object,
    known: dict[bpy.types.Object, Track],
    may_create: bool,
    items: list[bpy.types.PropertyGroup] | None = None,
) -> None:
    items, own = items or items_for(obj), modifier.find(obj)
    _listed[obj.session_uid] = {item.id_data.session_uid for item in items}
    if own is None:
        if not may_create:  # or no undo step would hold what is changed here
            return
        for item in (item for item in items if item.has_modifier):  # it was deleted or applied
            store(item, is_fitted=False, has_modifier=False)
        if not any(item.is_fitted for item in items):
            return
        own = modifier.attach(obj)
    roads = {}
    for item in items:
        curve = item.id_data
        store(item, has_modifier=True)
        if item.is_fitted and (curve in known or curve.name in bpy.context.scene.objects):
            if track := known.get(curve) or track_memory.of(curve).track:
                roads[curve] = placed_road(curve, track, item)
            elif not curve.momentum.error:
                return  # it has not been read since the file was opened, and its turn is to come
    modifier.set_look(own, next((item.lining for item in items if item.lining), None))
    if table := modifier.table_of(own, may_create):
        key = table.get(ownership.KEY, "")
        if (outcome := work_out(obj, roads, key)).key != key:
            show(obj, table, outcome)
        if table.vertices:
            stand_in.follow(obj, own, may_create)
        for item in items:
            store(item, **table[RESULTS].to_dict())
