"""Gives a track's repeats and supports what they go by.

Reading the scene takes longer than a step of a drag may. So a rebuild that is in a hurry makes do
with what the last full one read.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import bpy
import numpy as np

from ....track.build import Track
from ....track.layers.world.carried import Carried
from ....track.world.boxes import NO_BOXES
from ....track.world.clearway import Clearway, around_flights, over_roads, rim_of, to_anchors
from ....track.world.environs import Environs
from ...base.curves import origin_of, world_matrix
from .. import marker_lists, stored_settings, track_memory
from ..markers.reading import anchors_of
from ..stored_layers import LayerObjects
from ..track_memory import Around
from .buildings import read_buildings
from .bulks import read_bulk
from .ground import read_ground

# Reads the scene's other tracks, each with its curve.
Neighbors = Callable[[bpy.types.Object], list[tuple[bpy.types.Object, Track]]]


def situated(
    levels: Sequence[LayerObjects], track: Track, neighbors: Neighbors, is_hurried: bool
) -> list[Carried]:
    """The layers of a track's shown repeats and supports, ready to be laid out."""
    layers = [level.layer for level in levels if isinstance(level.layer, Carried)]
    if not layers:
        return []
    curve, memory = levels[0].curve, track_memory.of(levels[0].curve)
    needs = (
        any(layer.needs_ground for layer in layers),
        any(layer.needs_clearway or layer.is_at_anchors for layer in layers),
    )
    known, origin = memory.around, origin_of(curve)
    memory.is_behind |= is_hurried and any(needs)
    if not (is_hurried and needs == known.needs):
        _read(curve, track, neighbors, known, *needs)
        known.needs = needs
    if (origin != known.environs.origin).any():
        known.environs = replace(known.environs, origin=origin)
    found, modules = [], stored_settings.module_ranges(curve)
    for level, layer in zip(levels, layers, strict=True):
        within, bulk = stored_settings.range_of(level.settings), layer.bulk
        without = modules if getattr(level.settings, "skips_modules", False) else ()
        if layer.needs_ground or layer.needs_clearway or without:
            straddled = curve.momentum.width if layer.straddled == 0 else layer.straddled
            rim = rim_of(track) if straddled else 0.0
            bulk = read_bulk(level.settings, layer.use_variants, straddled, known, is_hurried, rim)
        found.append(
            replace(layer, within=within, without=without, bulk=bulk, environs=known.environs)
        )
    return found


def _read(
    curve: bpy.types.Object,
    track: Track,
    neighbors: Neighbors,
    known: Around,
    needs_ground: bool,
    needs_clearway: bool,
) -> None:
    """Reads the environs into `known`. They stay the same object while nothing has changed."""
    scene, origin = bpy.context.scene, origin_of(curve)
    floor, car = scene.momentum.stage.floor, scene.momentum.car
    others = neighbors(curve) if needs_clearway else []
    markers = marker_lists.markers_in(scene.objects) if needs_clearway else []
    known.watched.update(o.session_uid for o in (floor, *markers, *dict(others)) if o)
    ground = read_ground(curve, known) if needs_ground else None
    level = world_matrix(floor).translation.z if floor else None
    anchors = anchors_of(scene, curve, track) if needs_clearway else ()
    tracks = [(track, (0.0, 0.0, 0.0)), *((own, tuple(origin_of(c) - origin)) for c, own in others)]
    boxes = read_buildings(curve, known) if needs_clearway else NO_BOXES
    built = [values.tobytes() for values in boxes]
    key = ground, level, anchors, tracks * needs_clearway, car.top_speed, car.hook_range, built
    if key == known.key:
        return
    known.key, known.environs = key, Environs(origin, ground, level)
    if needs_clearway:
        roads = [over_roads(own).moved(np.array(by)) for own, by in tracks]
        flights = [around_flights(own, car.top_speed).moved(np.array(by)) for own, by in tracks]
        places = np.reshape(anchors, (-1, 3))
        is_own = np.isin(range(len(places)), to_anchors(roads[0], places, car.hook_range).anchors)
        places = np.vstack([places[is_own], places[~is_own]])
        sight = to_anchors(Clearway.joined(roads), places, car.hook_range)
        # Lines of sight are long, and would coarsen the index of the rest.
        reserved = Clearway.joined([*roads[1:], *flights]), sight
        near, buildings = places[: is_own.sum()], Clearway.of(boxes, boxes.centers)
        known.environs = Environs(origin, ground, level, near, reserved, buildings)
