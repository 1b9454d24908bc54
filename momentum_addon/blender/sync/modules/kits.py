"""A module's kit: one object, in no collection, whose mesh holds every piece that copies need.

Pieces are only added until the source changes, since any change has every copy bent again.
"""

from collections.abc import Iterable

import bmesh
import bpy
import numpy as np

from ....track.layers.modules.layer import BentStretch
from ....track.layers.modules.pieces import KitPiece, columns_of, number_of
from ...base import compat
from ...base.curve_data import column
from ...base.meshes import set_attribute
from .. import ownership
from . import cutting, models, nodes
from .sources import Source, SourceModel

VERSION = 1  # raise it when the same source gives other pieces
PIECES = "momentum_pieces"  # on its mesh: the number of each


def new_kit(name: str) -> bpy.types.Object:
    kit = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    kit.hide_viewport = kit.hide_render = True  # Append would put it in the scene
    nodes.add_splitting(kit)
    return kit


def users_of(kit: bpy.types.Object) -> set[bpy.types.ID]:
    """The datablocks that use a kit. Its count of users can be too high, because Blender 5.2
    counts each modifier's input again at every save."""
    return set(bpy.data.user_map(subset=[kit])[kit])


def _is_shared(
    kit: bpy.types.Object, curve: bpy.types.Object, objects: list[bpy.types.Object]
) -> bool:
    """Whether anything but the curve and these objects uses a kit."""
    is_counted_more = kit.users > 1 + sum(nodes.kit_of(obj) == kit for obj in objects)
    return is_counted_more and not users_of(kit) <= {curve, *objects}  # searching is slower


def own_kit(stored: bpy.types.PropertyGroup, objects: list[bpy.types.Object]) -> None:
    """Gives a module a kit that only these objects use, which may make datablocks. Other users,
    such as a copy of the track or a duplicated stretch, keep the old kit as it is."""
    kit = stored.kit
    if kit is None:
        stored.kit = new_kit(f"{stored.name} Kit")
    elif _is_shared(kit, stored.id_data, objects) or not kit.is_editable:
        ownership.move(kit, set())
        stored.kit = kit.copy()
        stored.kit.data = kit.data.copy()


def stock(kit: bpy.types.Object, source: Source, stretches: Iterable[BentStretch]) -> None:
    """Makes sure that a kit has the pieces of a source that these stretches need."""
    wanted = {piece for stretch in stretches for piece in stretch.copies.pieces}
    mesh, materials = kit.data, source.materials
    key = f"{VERSION} {compat.JOINS_CUSTOM_NORMALS} {source.key}"
    numbers = list(mesh.get(PIECES, ())) if mesh.get(ownership.KEY) == key else []
    if lacking := sorted(piece for piece in wanted if number_of(piece) not in numbers):
        joined = bmesh.new()
        if numbers:
            joined.from_mesh(mesh)
        mesh[ownership.KEY] = ""
        uv_name, color_name = main_maps(source.models[0])
        for piece in lacking:
            model = source.models[piece.model]
            own = cutting.whole(
                model, materials, cutting.pose_of(piece, model.size.length), uv_name
            )
            cutting.cut(own, piece, model)
            own.to_mesh(mesh)  # for a moment, as one BMesh cannot be added to another
            _locate(mesh, piece, model, source.is_on_deck)
            joined.from_mesh(mesh)
        joined.to_mesh(mesh)
        choose_maps(mesh, uv_name, color_name)
        if compat.JOINS_CUSTOM_NORMALS:
            set_custom_normals(mesh, nodes.NORMAL)
        mesh.update()
        mesh[ownership.KEY], mesh[PIECES] = key, [*numbers, *map(number_of, lacking)]
    if mesh.materials[:] != materials:
        _wear(mesh, materials)


def main_maps(model: SourceModel) -> tuple[str, str]:
    """The UV map and the colors that a material gets if it names none."""
    with models.mesh_of(model.parts[0].obj) as mesh:
        names = [uv_map.name for uv_map in mesh.uv_layers if uv_map.active_render] if mesh else []
        return "".join(names), mesh.color_attributes.default_color_name if mesh else ""


def _locate(mesh: bpy.types.Mesh, piece: KitPiece, model: SourceModel, is_on_deck: bool) -> None:
    """Notes on each vertex where it is among the cells of its copy."""
    x, y, z = column(mesh.vertices, "co", 3).T
    columns, across = columns_of(piece.cuts, model.size.across, is_on_deck), x / model.half_width
    cell = (columns.searchsorted(across) - 1).clip(0, len(columns) - 2)
    share = (across - columns[cell]) / np.diff(columns)[cell]
    along = y / model.size.length
    along[y < cutting.SNAP], along[y > model.size.length - cutting.SNAP] = 0.0, 1.0
    for name, kind, values in (
        (nodes.IN_CELL, "FLOAT_VECTOR", np.column_stack([share, share * z, z])),
        (nodes.IN_COPY, "FLOAT_VECTOR", np.column_stack([cell, along, share])),
        (nodes.PIECE, "INT", np.full(len(x), number_of(piece))),
    ):
        set_attribute(mesh.attributes.new(name, kind, "POINT"), values)


def choose_maps(mesh: bpy.types.Mesh, uv_name: str, color_name: str) -> None:
    if uv_map := mesh.uv_layers.get(uv_name):
        mesh.uv_layers.active, uv_map.active_render = uv_map, True
    colors = mesh.color_attributes
    if name := color_name if color_name in colors else "".join(colors.keys()[:1]):
        colors.default_color_name = colors.active_color_name = name


def set_custom_normals(mesh: bpy.types.Mesh, name: str) -> None:
    """Sets a mesh's custom normals from an attribute, if it has that. Blender stores them relative
    to their faces, so they bend with the faces."""
    if name in mesh.attributes:
        mesh.normals_split_custom_set(column(mesh.attributes[name].data, "vector", 3).tolist())


def _wear(mesh: bpy.types.Mesh, materials: list[bpy.types.Material | None]) -> None:
    """Sets a mesh's materials without clearing its slots, which would reset each face's slot."""
    while len(mesh.materials) > len(materials):
        mesh.materials.pop()
    for slot, material in enumerate(materials):
        if slot < len(mesh.materials):
            mesh.materials[slot] = material
        else:
            mesh.materials.append(material)
