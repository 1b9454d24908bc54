"""What a marker looks like: the room that its mesh takes, and keeping that mesh on its origin.

Apply and Set Origin move a mesh one way and its object the other. Markers share meshes and act at
their origins, so that is undone here, with nothing seen to move.
"""

from collections.abc import Iterable
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ....common.arrays import Floats
from ....course.markers import PAD_SIZE
from ...base import units
from ...base.curve_data import column
from ...look.graph import find_own
from ...look.marker_meshes import GATE_WIDTH
from ...look.materials import ROLE
from ..marker_lists import kind_of, markers_in

SEEN = "_momentum_seen"  # how a datablock was before the last command; the interface hides it
MOVED = 0.002  # m that count as a move; as much again for each 10 km out, as float32 coarsens
SAMPLES = 1024  # vertices by which a mesh is known; ours have fewer
LARGEST = 60.0  # m across a marker's mesh; a chunk of road is longer
WIDEST_GAP = 4.0  # m between the parts of one marker
REACH = (GATE_WIDTH, 1.0, GATE_WIDTH)  # m along each axis from a gate's origin to its mesh
# A Delta Location too small to move anything. Apply clears it, while Clear Location does not.
TELL_TALE = 1e-30
RECENTER = "move the mesh back in Edit Mode, or use Set Origin > Origin to Geometry"
Flat = tuple[float, ...]  # a matrix row by row, or points one by one


class Model(NamedTuple):
    """What a marker draws, in its own space."""

    size: Vector
    seat: Vector  # the middle of a pad, on its face that is nearest to the origin
    away: Vector  # from the origin to the bounds, along each axis
    gaps: tuple[float, float]  # the widest gap between its parts, across and along


PLAIN = Model(Vector((*PAD_SIZE, 0)), Vector(), Vector(), (0.0, 0.0))


def slack(position: Vector) -> float:
    """The meters by which a position may be off through rounding alone."""
    return MOVED * (1 + position.length / 10_000)


def is_at(position: Vector, place: Iterable[float], unit: float) -> bool:
    """Whether two positions in the scene's units differ by no more than rounding."""
    return bool((position - Vector(place)).length * unit <= slack(position * unit))


def models_of(markers: Iterable[bpy.types.Object]) -> dict[bpy.types.Object, Model]:
    found, shared = {}, {}
    for obj in markers:
        if obj.type != "MESH":
            found[obj] = PLAIN
        elif obj.modifiers or obj.data.shape_keys:
            evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
            found[obj] = _measure(evaluated.to_mesh())
            evaluated.to_mesh_clear()
        else:
            if obj.data not in shared:
                shared[obj.data] = _measure(obj.data)
            found[obj] = shared[obj.data]
    return found


def _measure(mesh: bpy.types.Mesh) -> Model:
    if not mesh.edges:
        return PLAIN
    edges = np.empty(2 * len(mesh.edges), dtype=np.int32)
    mesh.edges.foreach_get("vertices", edges)
    ends = column(mesh.vertices, "co", 3)[edges].reshape(-1, 2, 3)
    # With starts and stops each in order, a gap is from one stop to the next start.
    starts, stops = np.sort(ends.min(axis=1), axis=0), np.sort(ends.max(axis=1), axis=0)
    across, along, _ = (starts[1:] - stops[:-1]).max(axis=0, initial=0)
    low, high = starts[0], stops[-1]
    away = np.clip(0, low, high)
    seat = np.append((low + high)[:2] / 2, away[2] if abs(away[2]) > 0.25 else 0).round(3)
    return Model(Vector(high - low), Vector(seat), Vector(away), (across, along))


def fault_of(model: Model, kind: str, scale: float = 1.0) -> str:
    """Says why a model cannot stand for one marker. It is empty if it can."""
    size, gap = max(model.size) * scale, max(model.gaps[kind != "PAD" :]) * scale
    if size > LARGEST or gap > WIDEST_GAP:
        what = f"in parts {gap:,.0f} m apart" if gap > WIDEST_GAP else f"{size:,.0f} m across"
        return (
            f"has a mesh that is {what}, as after a Join, but it acts in one place; "
            "undo that, or delete it and place another"
        )
    if kind != "PAD" and _is_adrift(model.away):
        return f"has its mesh {model.away.length:,.1f} m from where it acts; {RECENTER}"
    return ""


def _is_adrift(away: Iterable[float]) -> bool:
    return any(abs(value) > most for value, most in zip(away, REACH, strict=True))


def is_sound(mesh: bpy.types.Mesh) -> bool:
    """Whether one of our meshes will do for a new marker, after what the user has done to it."""
    model = _measure(mesh)
    return bool(mesh.edges) and model.away.length < 1 and not fault_of(model, mesh[ROLE])


def watch(objects: list[bpy.types.Object], reshaped: list[bpy.types.Object]) -> None:
    """Puts right what the last command did to any markers among these objects, and notes how they
    stand. It makes Blender evaluate nothing."""
    for mesh in {obj.data for obj in reshaped if obj.type == "MESH" and _is_watched(obj)}:
        if mesh.is_editable:
            _watch_mesh(mesh)
    watched = list(filter(_is_watched, objects))
    anchors = [obj for obj in watched if obj.type == "EMPTY"]
    for obj in anchors:
        _watch_anchor(obj)
    for shown in set(filter(_is_offset, (obj.instance_collection for obj in anchors))):
        shown.instance_offset = (0, 0, 0)
    for obj in watched:
        if kind_of(obj) == "NONE":
            _take_back(obj)
        note(obj)


def note(obj: bpy.types.Object) -> None:
    """Remembers how a marker stands now, to put it back there after Apply or Set Origin."""
    obj[SEEN] = flat(_world(obj))


def is_beacon(obj: bpy.types.Object) -> bool:
    """Whether an object shows an anchor's mesh, as after Make Instances Real."""
    return obj.type == "MESH" and obj.data.get(ROLE) == "ANCHOR"


def _is_watched(obj: bpy.types.Object) -> bool:
    return bool((kind_of(obj) != "NONE" or is_beacon(obj)) and obj.is_editable)


def remember(block: bpy.types.ID, values: Flat) -> None:
    if recall(block) != values:
        block[SEEN] = values


def recall(block: bpy.types.ID) -> Flat:
    return tuple(seen.to_list()) if (seen := block.get(SEEN)) else ()


def flat(matrix: Matrix) -> Flat:
    x, y, z, w = matrix.row
    return x[:] + y[:] + z[:] + w[:]


def square(values: Flat) -> Matrix:
    return Matrix([values[start : start + 4] for start in range(0, 16, 4)])


def _world(obj: bpy.types.Object) -> Matrix:
    """An object's world matrix without constraints: all that Apply and Set Origin change."""
    own = obj.matrix_basis
    return _world(obj.parent) @ obj.matrix_parent_inverse @ own if obj.parent else own


def _way_back(obj: bpy.types.Object) -> Matrix | None:
    """The move, in an object's own space, to where it was last seen. None if it is still there."""
    seen, now = recall(obj), _world(obj)
    return now.inverted_safe() @ square(seen) if seen and seen != flat(now) else None


def _put_back(obj: bpy.types.Object) -> None:
    """Moves an object to where it was last seen, and leaves its children where they are."""
    if back := _way_back(obj):
        for child in obj.children:
            child.matrix_parent_inverse = back.inverted_safe() @ child.matrix_parent_inverse
        obj.matrix_basis = obj.matrix_basis @ back if obj.parent else square(recall(obj))


def _watch_anchor(obj: bpy.types.Object) -> None:
    """Puts an anchor back after Apply, which throws away the transform of an empty."""
    is_reset = not any(obj.delta_location) and not any(obj.location)
    is_shrunk = False  # by losing the Delta Scale that makes its beacon meters
    if obj.delta_scale[:] == obj.scale[:] == (1, 1, 1) and obj.momentum.thing.unit != 1:
        back = _way_back(obj)
        is_shrunk = back is not None and abs(back.median_scale - 1) > 1e-3 and not obj.parent
    if is_reset or is_shrunk or _is_offset(obj.instance_collection):
        _put_back(obj)
    if not any(obj.delta_location):
        obj.delta_location.z = TELL_TALE


def _is_offset(shown: bpy.types.Collection | None) -> bool:
    """Whether Set Origin on one anchor has shifted the beacon that they all show."""
    return bool(shown and shown.get(ROLE) and any(shown.instance_offset))


def _take_back(copy: bpy.types.Object) -> None:
    """Mends an anchor after Make Instances Real, which leaves it bare beside a copy of its beacon.
    The anchor shows its beacon again, and becomes the copy's parent."""
    for anchor in markers_in(bpy.context.scene.objects) if copy.users_scene else ():
        is_bare = anchor.type == "EMPTY" and anchor.is_editable and not anchor.instance_collection
        if is_bare and is_at(
            _world(copy).translation, _world(anchor).translation, units.scene_unit()
        ):
            anchor.instance_type = "COLLECTION"
            anchor.instance_collection = find_own(bpy.data.collections, ROLE, "ANCHOR")
            if not copy.parent:
                copy.parent, copy.matrix_basis = anchor, Matrix()


def _watch_mesh(mesh: bpy.types.Mesh) -> None:
    """Undoes what Apply or Set Origin did to a marker's mesh, and to the objects that share it."""
    if mesh.is_editmode:  # what the user does there is meant
        mesh.pop(SEEN, None)
        return
    points = column(mesh.vertices, "co", 3)
    stride = len(points) // SAMPLES + 1
    before, now = np.reshape(recall(mesh), (-1, 3)), points[::stride]
    has_moved = len(before) == len(now) and not np.array_equal(before, now)
    # Set Origin is how the user mends a mesh that they have moved off its origin.
    if has_moved and not _is_adrift(np.clip(0, before.min(axis=0), before.max(axis=0))):
        users = [obj for obj in bpy.data.objects if obj.data == mesh and obj.is_editable]
        if cause := _cause(users, before, now, points):
            for obj in users:
                _put_back(obj)
            mesh.transform(cause.inverted_safe(), shape_keys=True)
            if stride == 1:  # without the rounding
                mesh.vertices.foreach_set("co", before.ravel())
            mesh.update()
            now = column(mesh.vertices, "co", 3)[::stride]
    remember(mesh, tuple(now.ravel().tolist()))


def _cause(
    users: list[bpy.types.Object], before: Floats, now: Floats, every: Floats
) -> Matrix | None:
    """The matrix by which Apply, Set Origin or Geometry to Origin has transformed a mesh. None if
    a script has simply moved its vertices."""
    for obj in users:
        back = _way_back(obj)
        if back and is_same_place(square(recall(obj)), before, _world(obj), now):
            return back
    middles = every.mean(axis=0), every.min(axis=0) + every.max(axis=0)
    is_centered = min(np.abs(middle).max() for middle in middles) < 1e-3
    shift = Matrix.Translation(now[0] - before[0])
    return shift if is_centered and is_same_place(shift, before, Matrix(), now) else None


def is_same_place(before: Matrix, old: Floats, after: Matrix, new: Floats) -> bool:
    """Whether two matrices put their points in the same places, as nearly as float32 can tell."""
    a, b = (np.array(matrix, dtype=np.float64)[:3] for matrix in (before, after))
    was, now = old @ a[:, :3].T + a[:, 3], new @ b[:, :3].T + b[:, 3]
    size = max(np.abs(each).max() for each in (was, a, b))
    return bool(np.abs(was - now).max() <= 1e-5 * size)
