"""Makes a track run the other way, without moving its road or what stands on it."""

from collections.abc import Sequence

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ....common.findings import MomentumError
from ....track.build import Track
from ....track.curve.locations import LOST, Relocation
from ....track.curve.reversal import Reversal
from ...base.curves import require_free_points, world_matrix
from ...props import reading as props
from ...sync import locations, marker_lists, stored_layers, tracks
from ...sync.markers import reading, settling
from . import belongings, moving, sides
from .reversed_points import reversals_of, reverse_points
from .surfaces import keep_surface

FACING_CARS = ("TRIGGER", "BANNER", "DUMMY")  # the props that have a front


def reverse(scene: bpy.types.Scene, curve: bpy.types.Object) -> list[str]:
    """Reverses a track, and rebuilds it. Returns warnings."""
    require_free_points(curve)
    if curve.data.users > 1 + curve.data.use_fake_user:
        raise MomentumError(
            "Another object shares the curve's data, and would be reversed too; "
            "use Object > Relations > Make Single User first"
        )
    reversals, old = reversals_of(curve.data), tracks.rebuild(curve)
    markers = marker_lists.markers_of(curve)
    start, turned = reading.start_of(curve, markers, old), _turned_props(scene, curve)
    with sides.still_dressed(curve):
        reverse_points(curve.data, reversals)
        _renumber(curve, markers, reversals)
        sides.swap_sides(curve)
        for style in (curve.momentum, *curve.momentum.sections):
            style.is_reversed = not style.is_reversed
    warnings = keep_surface(curve, old, np.eye(3), lambda n, place: reversals[n].parameter(place))
    _keep_start(curve, old, start, reversals[old.main.spline])
    held = {obj: holder for obj in turned if (holder := belongings.holder_of(obj))}
    moving.place({obj: matrix for obj, matrix in turned.items() if obj not in held})
    tracks.rebuild(curve)
    return warnings + [f"{obj.name} was not turned around, since it {held[obj]}" for obj in held]


def _renumber(
    curve: bpy.types.Object, markers: list[bpy.types.Object], reversals: Sequence[Reversal]
) -> None:
    """Renumbers locations and chunks' stretches, so that each stays on the same piece of road."""
    every = locations.own_locations(curve) + [obj.momentum.thing.mark for obj in markers]
    moves = {
        each: Relocation(
            each.spline, reversals[each.spline].parameter(locations.parameter_of(each)), True
        )
        for each in every
        if 0 <= each.spline < len(reversals)
    }
    locations.renumber(curve, markers, moves)
    for level in stored_layers.read_layers(curve):
        for link in () if level.layer.is_instanced else level.links:
            spline, start, end = link.stretch
            if spline != LOST:
                link.stretch = spline, *map(reversals[int(spline)].parameter, (end, start))


def _keep_start(
    curve: bpy.types.Object, old: Track, start: float | None, reversal: Reversal
) -> None:
    """Keeps a reversed circuit's start line where it was. On an open track, it moves the line to
    the same distance from the other end."""
    main, origin = tracks.read(curve).main, world_matrix(curve).translation
    if main.closed and start is None and reversal.pivot == reversal.count - 1:
        if (first := Vector(old.main.position[0])) != Vector(main.position[0]):
            settling.add_marker("START", origin + first, curve, curve.users_collection[0])
    elif not main.closed and start is not None:
        (parameter,) = main.center.parameters_at(main.stations(np.array([start]))).tolist()
        lines = (o for o in marker_lists.markers_of(curve) if marker_lists.kind_of(o) == "START")
        line = min(lines, key=lambda obj: obj.name_full)
        locations.set_location(line.momentum.thing.mark, main.spline, parameter)


def _turned_props(
    scene: bpy.types.Scene, curve: bpy.types.Object
) -> dict[bpy.types.Object, Matrix]:
    """The matrix of each prop on the road that is to face the other way. A launcher goes to the
    other side of its trigger, so that it is still ahead of the cars."""
    fronted = (obj for obj in scene.objects if props.kind_of(obj) in FACING_CARS)
    found: dict[bpy.types.Object, Matrix] = {}
    for obj, (_, frame) in belongings.standing_on(scene, curve, fronted).items():
        middle = Matrix.Translation(belongings.corners_of(obj).mean(axis=0))
        end_for_end = middle @ Matrix.Scale(-1, 4, frame.forward) @ middle.inverted()
        for each in filter(None, (obj, belongings.launcher_of(obj))):
            own = moving.reflection(moving.own_middle(each))
            found.setdefault(each, end_for_end @ world_matrix(each) @ own)
    return found
