"""Puts a draft in the viewport, and takes it away again.

A draft is written only into the *evaluated* copies of objects, which Blender makes for the
viewport to draw. So it has the road's own materials, and yet no file, undo step, render or export
can hold it, and no work of the user's is touched. To take it away, Blender evaluates them again.
"""

from dataclasses import dataclass, field

import bpy
import numpy as np
from mathutils import Matrix

from ....common.memo import Memo
from ....track.build import Track
from ....track.drafts.meshing import DraftMesh
from ...base import units
from ...base.handlers import Handlers, Updates, unheard
from ...base.meshes import set_attribute
from .. import track_memory

HIDDEN = Matrix.Scale(0, 4).freeze()  # as an object's matrix


@dataclass
class ShownDraft:
    """Objects are known by their `session_uid`."""

    memo: Memo = field(default_factory=Memo)
    matrices: dict[int, Matrix] = field(default_factory=dict)  # at which objects are drawn
    hosts: set[int] = field(default_factory=set)  # the objects whose meshes were replaced


shown: dict[int, ShownDraft] = {}  # by each track's `session_uid`


def seen_track(curve: bpy.types.Object) -> Track | None:
    """The track as it was last built, unless a draft is seen in its place."""
    return None if curve.session_uid in shown else track_memory.of(curve).track


def memo_of(curve: bpy.types.Object) -> Memo:
    """Returns the memo that lasts from one step of a track's draft to the next."""
    return shown.setdefault(curve.session_uid, ShownDraft()).memo


def show(
    curve: bpy.types.Object,
    matrices: dict[bpy.types.Object, Matrix],
    meshes: dict[bpy.types.Object, DraftMesh],
) -> None:
    """Draws objects at these matrices and with these meshes, in place of the track's last draft."""
    old = shown.get(curve.session_uid, ShownDraft())
    new = ShownDraft(
        old.memo,
        {obj.session_uid: matrix for obj, matrix in matrices.items()},
        {obj.session_uid for obj in meshes},
    )
    shown[curve.session_uid] = new
    _restore(old.matrices.keys() - new.matrices.keys(), old.hosts - new.hosts)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    with unheard():
        for obj, matrix in matrices.items():
            is_placed = matrix is old.matrices.get(obj.session_uid)
            if not is_placed and (copy := obj.evaluated_get(depsgraph)).is_evaluated:
                copy.matrix_world = matrix
        for obj, mesh in meshes.items():
            _write(obj.evaluated_get(depsgraph).data, mesh)
        # Or Blender would later report all that as an edit, even for a window with another scene.
        for window in bpy.context.window_manager.windows:
            window.view_layer.update()


def can_host(obj: bpy.types.Object) -> bool:
    """Whether an object is seen, and has an evaluated mesh that no other object draws."""
    if obj.type != "MESH" or obj.mode != "OBJECT" or obj.data.users > 1 or not obj.visible_get():
        return False
    if any(modifier.type == "SUBSURF" for modifier in obj.modifiers):  # drawn by the graphics card
        return False
    return bool(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data != obj.data)


def _write(mesh: bpy.types.Mesh, draft: DraftMesh) -> None:
    mesh.clear_geometry()
    if not len(draft.quads):
        return
    mesh.vertices.add(len(draft.vertices))
    mesh.loops.add(draft.quads.size)
    mesh.polygons.add(len(draft.quads))
    mesh.polygons.foreach_set("loop_start", np.arange(0, draft.quads.size, 4, dtype=np.uint32))
    attributes = mesh.attributes
    set_attribute(attributes["position"], units.to_scene(draft.vertices))
    set_attribute(attributes[".corner_vert"], draft.quads)
    set_attribute(attributes.new("material_index", "INT", "FACE"), draft.surfaces)
    mesh.uv_layers.new(name="UVMap", do_init=False)
    set_attribute(attributes["UVMap"], draft.uvs)
    mesh.update(calc_edges=True)


def put_away(curve: bpy.types.Object | None = None) -> None:
    """Takes away a track's draft, or every draft. Call it before reading evaluated objects."""
    for key in [curve.session_uid] if curve else list(shown):
        if draft := shown.pop(key, None):
            _restore(set(draft.matrices), draft.hosts)


def _restore(moved: set[int], hosts: set[int]) -> None:
    for obj in bpy.data.objects if moved or hosts else ():
        if obj.session_uid in moved:
            obj.update_tag(refresh={"OBJECT"})
        if obj.session_uid in hosts:
            obj.data.update_tag()


def _keep_in_place(depsgraph: bpy.types.Depsgraph, updates: Updates) -> None:
    """Blender puts an object back whenever it evaluates it, as it does all that are grabbed."""
    for draft in shown.values():
        for block, _, _ in updates.objects:
            if (matrix := draft.matrices.get(block.session_uid)) is not None:
                block.evaluated_get(depsgraph).matrix_world = matrix


_HANDLERS = Handlers(_keep_in_place)
register = _HANDLERS.register


def unregister() -> None:
    _HANDLERS.unregister()
    put_away()
