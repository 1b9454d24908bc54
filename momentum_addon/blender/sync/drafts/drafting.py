"""Decides whether a step of a drag gets a draft, and what the draft shows."""

from itertools import islice, pairwise

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ....track.build import Track
from ....track.curve.locations import LOST
from ....track.drafts import changes
from ....track.drafts.changes import Changes, RoadInputs
from ....track.drafts.meshing import LEFT_OUT, Portion, draft_meshes, draft_paths
from ....track.layers.mesher.meshing import Detail
from ...base.curve_data import column
from ...base.curves import read_splines, scene_matrix
from ...base.transforms import parents_of
from .. import copies, stored_layers, stored_settings, track_memory
from ..objects import stamps
from ..objects.matching import PACKED
from ..stored_layers import LayerObjects
from . import markers, viewport

MOST_WORK = 30_000  # in a step that rebuilds the road; see `changes.work_of`
MOST_MARKERS = 100  # that a step moves one by one, when the whole track is moved
DRESSING = 4  # times as much work as bare road, roughly
VIEWPORT_ENGINES = ("BLENDER_EEVEE", "BLENDER_WORKBENCH")  # starts of names

Matrices = dict[bpy.types.Object, Matrix]


def draft_if_slow(curve: bpy.types.Object, is_grabbed: bool) -> bool:
    """Shows a draft if a rebuild would be too much work, and returns whether it did. The track is
    then behind, until it is rebuilt."""
    memory = track_memory.of(curve)
    built, old = memory.track, memory.inputs
    if not (built and old):
        return False
    settings, sections = stored_settings.read_settings(curve), stored_settings.read_sections(curve)
    new = RoadInputs(read_splines(curve), settings, sections)
    if not changes.is_comparable(old, new):
        return False
    changed = changes.changed_blocks(built, old, new)
    is_slow = _is_slow(curve, built, changed) if changed else _moves_many_markers(curve)
    if not (is_slow and _can_draft(curve)):
        return False
    levels = _following(curve)
    if not changed:
        _show_turned(curve, stored_layers.read_layers(curve), 0.0)
    elif (angle := changes.turn_between(old, new)) is not None:
        _show_turned(curve, levels, angle)
    elif _is_dressed(levels) and not (is_grabbed or curve.session_uid in viewport.shown):
        viewport.show(curve, {}, {})  # it may be a typed value, so only a second step bares it
    elif not _show_coarse(curve, levels, built, changed, new):
        return False
    memory.is_behind = True
    return True


def _following(curve: bpy.types.Object) -> list[LayerObjects]:
    """The layers that follow the road during a drag. The others stay as they are, draft or not."""
    return [own for own in stored_layers.read_layers(curve) if own.links and not own.layer.can_wait]


def _is_dressed(levels: list[LayerObjects]) -> bool:
    return any(level.layer.is_instanced for level in levels)


def _is_slow(curve: bpy.types.Object, built: Track, changed: Changes) -> bool:
    """Modules, repeats and supports add to the work of changing a whole road. But a draft is bare,
    so a local edit may take longer before it hides them."""
    work = changes.work_of(built, changed)
    if built.main in changed and changed[built.main].all():
        return work > MOST_WORK or (work > MOST_WORK / DRESSING and _is_dressed(_following(curve)))
    return work > MOST_WORK and (work > MOST_WORK * DRESSING or not _is_dressed(_following(curve)))


def _moves_many_markers(curve: bpy.types.Object) -> bool:
    has_moved = scene_matrix(curve).translation[:] != curve.momentum.stats.origin[:]
    return has_moved and len(curve.momentum.markers) > MOST_MARKERS


def _can_draft(curve: bpy.types.Object) -> bool:
    """The objects must be the track's own. Cycles keeps copies of meshes, and would show none."""
    if curve.override_library or copies.shared_with_original(curve) is not None:
        return False
    areas = (area for window in bpy.context.window_manager.windows for area in window.screen.areas)
    views = (area.spaces.active for area in areas if area.type == "VIEW_3D")
    is_rendered = any(view.shading.type == "RENDERED" for view in views)
    return not is_rendered or bpy.context.scene.render.engine.startswith(VIEWPORT_ENGINES)


def _show_turned(curve: bpy.types.Object, levels: list[LayerObjects], angle: float) -> None:
    """Carries all that is built round the vertical, which keeps every detail."""
    turn = Matrix.Rotation(angle, 4, "Z")
    placed = _to_world(curve) @ turn
    objects = (obj for level in levels for obj in level.all_objects() if obj.type == "MESH")
    matrices = {obj: placed @ stamps.offset_of(obj.data) for obj in objects}
    matrices |= _marker_matrices(curve, dict.fromkeys(markers.resting_markers(curve), turn))
    viewport.show(curve, _without_guides(curve, matrices), {})


def _show_coarse(
    curve: bpy.types.Object,
    levels: list[LayerObjects],
    built: Track,
    changed: Changes,
    inputs: RoadInputs,
) -> bool:
    """Hides what the edit outdates, and draws coarse road there. Returns whether it could."""
    road, memo = stored_layers.road_level(curve, Detail.LOD0), viewport.memo_of(curve)
    is_packed = memo.one("packed", lambda: _is_packed(road))  # a rebuild or an undo ends the draft
    if is_packed or _is_dressed(levels):  # whose objects cannot be told apart by stretch
        changed = changes.every_block(built)
    outdated = [
        obj
        for level in levels
        for obj in (level.all_objects() if level.layer.is_instanced else _outdated(level, changed))
    ]
    matrices = _without_guides(curve, dict.fromkeys(outdated, viewport.HIDDEN))
    hosts, portions = _share_out(road, changed, matrices)
    if not hosts:  # the built-in road is switched off, and modules stand for it
        modules = (obj for level in levels if level.is_module for obj in level.all_objects())
        hosts, portions = list(islice(filter(viewport.can_host, modules), 1)), []
    if not hosts:
        return False
    paths = draft_paths(inputs, changed, memo, track_memory.of(curve).inputs)
    memo.forget_unused()
    moves = dict(markers.carried(markers.resting_markers(curve), changed, paths))
    matrices |= _without_guides(curve, _marker_matrices(curve, moves))
    matrices |= dict.fromkeys(hosts, _to_world(curve))
    meshes = draft_meshes(paths, portions, len(hosts))
    viewport.show(curve, matrices, dict(zip(hosts, meshes, strict=True)))
    return True


def _is_packed(road: LayerObjects) -> bool:
    """Whether any chunk's object shows more than its own stretch."""
    return any(PACKED in stamps.key_of(obj) for obj in road.all_objects())


def _outdated(level: LayerObjects, changed: Changes) -> list[bpy.types.Object]:
    links = (level.links[number] for number in _outdated_links(level, changed))
    return [link.object for link in links if link.object]


def _outdated_links(level: LayerObjects, changed: Changes) -> list[int]:
    """The numbers of the links on a changed path, but for those whose block is unchanged."""
    splines, starts, ends = column(level.links, "stretch", 3).T
    is_outdated = splines == LOST  # such an object may be packed with other stretches
    for path, is_changed in changed.items():
        borders = path.center.parameters_at(path.borders.astype(np.float64)).astype(np.float32)
        kept = (borders[:-1] + 1j * borders[1:])[~is_changed]
        is_outdated |= (splines == path.spline) & ~np.isin(starts + 1j * ends, kept)
    return np.flatnonzero(is_outdated).tolist()


def _share_out(
    road: LayerObjects, changed: Changes, hidden: Matrices
) -> tuple[list[bpy.types.Object], list[Portion]]:
    """Chooses one hidden chunk to host all the road that wears the same materials. Returns those
    hosts, and the stretches that each is to draw."""
    hosts: dict[tuple[bpy.types.Material, ...], bpy.types.Object] = {}
    meshes = np.full(len(road.links), LEFT_OUT)
    for number in _outdated_links(road, changed):
        obj = road.links[number].object
        if obj in hidden and obj.visible_get():
            materials = tuple(slot.material for slot in obj.material_slots)
            if materials not in hosts and viewport.can_host(obj):
                hosts[materials] = obj
            meshes[number] = list(hosts).index(materials) if materials in hosts else 0
    if not hosts:
        return [], []
    splines, starts, ends = column(road.links, "stretch", 3).T
    carries_on = (np.diff(splines) == 0) & (np.diff(meshes) == 0) & (starts[1:] == ends[:-1])
    firsts = [0, *(np.flatnonzero(~carries_on) + 1).tolist(), len(meshes)]
    return list(hosts.values()), [
        Portion(int(splines[first]), starts[first], ends[stop - 1], int(meshes[first]))
        for first, stop in pairwise(firsts)
    ]


def _to_world(curve: bpy.types.Object) -> Matrix:
    return Matrix.Translation(scene_matrix(curve).translation)


def _marker_matrices(curve: bpy.types.Object, moves: Matrices) -> Matrices:
    """Where markers are drawn, given how each moves in track space."""
    from_world = Matrix.Translation(-Vector(curve.momentum.stats.origin))
    to_world = _to_world(curve)
    return {obj: to_world @ move @ from_world @ obj.matrix_basis for obj, move in moves.items()}


def _without_guides(curve: bpy.types.Object, matrices: Matrices) -> Matrices:
    """Leaves alone the objects that place or shape the curve, which would follow them."""
    shaping = [curve, *stored_settings.dependencies(curve)]
    shaping += [getattr(each, "target", None) for each in curve.constraints]
    guides = {each for obj in shaping if obj for each in (obj, *parents_of(obj))}
    return {obj: matrix for obj, matrix in matrices.items() if obj not in guides}
