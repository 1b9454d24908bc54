"""The modifier that shows a fit, so that the user's mesh is never written and the file renders
without the extension.

It reads a *table*: an object in no collection, whose vertices are rows of three numbers. The first
row holds the terrain's counts of vertices and faces. Then come each vertex's offset; for each face,
whether it is removed and how many triangles are made from it; and for each of those, its three
corners and whether it is lining.

A render may have other vertices than those, as with more levels of subdivision. It then gets a
*stand-in*: another such object, with a copy of the mesh that the table is for.
"""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ....common.arrays import Floats
from ....track.terrain.fit import LandFit
from ....track.terrain.land import Land
from ...base import compat
from ...base.meshes import set_attribute
from ...base.modifier_nodes import Nodes
from ...look.graph import GROUP, own_group
from .. import ownership
from ..modules.nodes import Socket

NAME = "Momentum Terrain"
TABLE = "momentum_table"  # marks an object as one
STAND_IN = "Stand-in"
INPUTS = {
    "Table": "Object",
    STAND_IN: "Object",
    "UV Map": "String",
    "Lining": "Material",
    "Has Lining": "Bool",
}
WELD = 1e-6  # corners of the made triangles that belong together are exactly equal


def find(obj: bpy.types.Object) -> bpy.types.NodesModifier | None:
    """Momentum's modifier on a terrain. It is found by its nodes, so the user may rename it."""
    groups = ((m, m.node_group) for m in obj.modifiers if m.type == "NODES")
    return next((m for m, tree in groups if tree and tree.get(GROUP) == terrain.__name__), None)


def attach(obj: bpy.types.Object) -> bpy.types.NodesModifier:
    modifier = obj.modifiers.new(NAME, "NODES")
    modifier.node_group = own_group(terrain)
    modifier.show_in_editmode, modifier.use_pin_to_last = False, True
    modifier.show_group_selector = False
    return modifier


def detach(obj: bpy.types.Object) -> None:
    while modifier := find(obj):
        tree = modifier.node_group
        set_look(modifier, None)
        obj.modifiers.remove(modifier)
        if not tree.users:
            bpy.data.node_groups.remove(tree)
    remove_spare_tables()


def remove_spare_tables() -> None:
    spare = {obj for obj in bpy.data.objects if TABLE in obj and obj.is_editable}
    ownership.remove(list(spare.difference(_tables_in_use())))


def _tables_in_use() -> list[bpy.types.Object]:
    """Lists a table once for each modifier that uses it. Its own count of users will not do, since
    Blender 5.2 goes on counting removed modifiers."""
    ours = filter(None, map(find, bpy.data.objects))
    return [compat.node_input(own, name) for own in ours for name in ("Table", STAND_IN)]


def table_of(
    modifier: bpy.types.NodesModifier, may_create: bool, role: str = "Table"
) -> bpy.types.Mesh | None:
    """Returns a table that only this terrain uses. A duplicate of the terrain keeps the old one."""
    table = compat.node_input(modifier, role)
    if not (table and table.is_editable and _tables_in_use().count(table) == 1):
        if not may_create:
            return None
        name = ownership.name_for(modifier.id_data, "Fit")
        table = bpy.data.objects.new(name, bpy.data.meshes.new(name))
        table[TABLE] = True
        table.hide_viewport = table.hide_render = True  # Append would put it in the scene
        compat.set_node_input(modifier, role, table)
        modifier.id_data.update_tag()
    return table.data


def set_look(modifier: bpy.types.NodesModifier, lining: bpy.types.Material | None) -> None:
    """Tells the nodes what the triangles that they make are to wear."""
    obj = modifier.id_data
    uv_map = "".join(each.name for each in obj.data.uv_layers if each.active_render)
    for name, value in (("UV Map", uv_map), ("Lining", lining), ("Has Lining", bool(lining))):
        if compat.node_input(modifier, name) != value:
            compat.set_node_input(modifier, name, value)
            obj.update_tag()


def rows_of(land: Land, fit: LandFit, to_local: Floats) -> Floats:
    """The rows of a fit's table. `to_local` is the 4x4 matrix from its space to the terrain's."""
    turn, tunnels = to_local[:3, :3], fit.tunnels
    lining = tunnels.lining[:, :: -1 if np.linalg.det(turn) < 0 else 1]
    sources = np.concatenate([tunnels.remains_of, tunnels.lining_like])
    made = np.zeros((len(sources), 4, 3))
    made[:, :3] = np.concatenate([tunnels.remains, lining]) @ turn.T + to_local[:3, 3]
    made[len(tunnels.remains) :, 3, 0] = 1
    faces = np.zeros((len(land.starts) if len(sources) else 0, 3))
    faces[tunnels.removed, 0], faces[:, 1] = 1, np.bincount(sources, minlength=len(faces))
    counts = len(land.vertices), len(land.starts), len(sources)
    ordered = made[sources.argsort(kind="stable")].reshape(-1, 3)
    return np.vstack([counts, fit.lifts[:, None] * turn[:, 2], faces, ordered])


def write(table: bpy.types.Mesh, rows: Floats, key: str) -> None:
    if len(table.vertices) != len(rows):
        table.clear_geometry()
        table.vertices.add(len(rows))
    if len(rows):
        set_attribute(table.attributes["position"], rows)
    table[ownership.KEY] = key
    table.update()


def terrain(nodes: Nodes) -> None:
    for name, kind in INPUTS.items():
        socket = nodes.tree.interface.new_socket(name, socket_type=f"NodeSocket{kind}")
        socket.hide_in_modifier = True
    given, index = nodes.geometry, nodes.add("InputIndex")[0]
    table, stand_in = (
        nodes.add("ObjectInfo", given.node.outputs[name])["Geometry"]
        for name in ("Table", STAND_IN)
    )
    position = nodes.add("InputPosition")[0]

    def row(number: object, after: object) -> Socket:
        at = nodes.math("ADD", number, after)
        return nodes.add("SampleIndex", table, position, at, data_type="FLOAT_VECTOR")[0]

    vertices, faces, made = nodes.add("ShaderNodeSeparateXYZ", row(0, 0))

    def suits(geometry: Socket) -> Socket:
        """Whether a mesh has the vertex and face counts of the table, which would tear any
        other."""
        size = nodes.add("AttributeDomainSize", geometry)
        counts = ("Point Count", vertices), ("Face Count", faces)
        return nodes.math("MINIMUM", *(nodes.math("COMPARE", size[n], k, 0.5) for n, k in counts))

    own = nodes.add("Switch", suits(given), stand_in, given, input_type="GEOMETRY")[0]
    moved = nodes.add("SetPosition", own, None, None, row(index, 1))[0]
    first_face = nodes.math("ADD", vertices, 1)
    first_made = nodes.math("ADD", first_face, faces)

    def of_face(number: Socket) -> Any:
        return nodes.add("ShaderNodeSeparateXYZ", row(number, first_face))

    def of_made(number: Socket, part: object) -> Socket:
        return row(nodes.math("MULTIPLY_ADD", number, 4, part), first_made)

    joined = nodes.add("JoinGeometry", _made_triangles(nodes, moved, of_face, of_made))[0]
    holed = nodes.add("DeleteGeometry", moved, of_face(index)[0], domain="FACE")[0]
    nodes.tree.links.new(holed, joined.node.inputs[0])
    fitted = nodes.add("Switch", made, moved, joined, input_type="GEOMETRY")[0]
    is_current = nodes.math("MINIMUM", suits(own), vertices)
    nodes.geometry = nodes.add("Switch", is_current, given, fitted, input_type="GEOMETRY")[0]


def _made_triangles(
    nodes: Nodes,
    moved: Socket,
    of_face: Callable[[Socket], Any],
    of_made: Callable[[Socket, object], Socket],
) -> Socket:
    """Adds the nodes that make a fit's new triangles. Each is a copy of a face, for its material
    and attributes, with any spare corners welded into the third. They are copied as instances,
    since copied faces lose their materials."""
    given, index = nodes.geometry.node.outputs, nodes.add("InputIndex")[0]
    mesh = nodes.add("SeparateComponents", moved)["Mesh"]
    split = nodes.add("SplitToInstances", mesh, of_face(index)[1], index, domain="FACE")
    counts = of_face(split["Group ID"])[1]
    copies = nodes.add("DuplicateElements", split["Instances"], None, counts, domain="INSTANCE")[0]
    face, corner = nodes.add("FaceOfCorner", nodes.add("CornersOfVertex")[0])
    place = of_made(face, nodes.math("MINIMUM", corner, 2))
    made = nodes.add("SetPosition", nodes.add("RealizeInstances", copies)[0], None, place)[0]

    is_lining = nodes.add("ShaderNodeSeparateXYZ", of_made(index, 3))[0]
    is_ground = nodes.add("FieldOnDomain", nodes.math("SUBTRACT", 1, is_lining), domain="FACE")[0]
    uv = nodes.add("InputNamedAttribute", given["UV Map"], data_type="FLOAT_VECTOR")[0]
    sources = nodes.add("SeparateGeometry", mesh, of_face(index)[1], domain="FACE")[0]
    uv = nodes.add("SampleNearestSurface", sources, uv, data_type="FLOAT_VECTOR")[0]
    inputs = made, is_ground, given["UV Map"], uv
    made = nodes.add("StoreNamedAttribute", *inputs, data_type="FLOAT2", domain="CORNER")[0]
    lined = nodes.add("SetMaterial", made, is_lining, given["Lining"])[0]
    made = nodes.add("Switch", given["Has Lining"], made, lined, input_type="GEOMETRY")[0]
    welded = nodes.add("MergeByDistance", nodes.add("SetShadeSmooth", made, None, False)[0])[0]
    welded.node.inputs["Distance"].default_value = WELD
    return welded
