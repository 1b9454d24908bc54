"""Makes the shaders, which are written in meters, work whatever the scene's unit."""

import bpy

from ..base import units
from .graph import KEY

UNIT = "momentum_unit"  # a scene's meters per unit, unless 1; on a node group, that it is converted
LENGTHS = {
    ("CAMERA", "View Distance"): "Math",
    ("NEW_GEOMETRY", "Position"): "VectorMath",
    ("OBJECT_INFO", "Location"): "VectorMath",
}


def follow(scene: bpy.types.Scene) -> None:
    """Tells the shaders a scene's unit. It makes no datablock, so it is safe in Edit Mode."""
    unit = units.scene_unit(scene)
    if scene.is_editable and scene.get(UNIT, 1.0) != unit:
        scene[UNIT] = unit  # a shader can read the Unit Scale, but not whether it applies
        scene.update_tag()
    if unit != 1:
        for tree in bpy.data.node_groups:
            if KEY in tree and UNIT not in tree and tree.is_editable:
                convert(tree)


def convert(tree: bpy.types.NodeTree) -> None:
    """Makes a group multiply each length that it gets from Blender by the scene's unit. The group
    still works in scenes with other units."""
    tree[UNIT] = True
    for socket in tree.interface.items_tree:
        if getattr(socket, "subtype", "") == "DISTANCE":  # which Blender would show scaled
            socket.description, socket.subtype = "In meters", "NONE"
    for node in list(tree.nodes):
        for output in node.outputs:
            if (kind := LENGTHS.get((node.type, output.name))) and output.is_linked:
                targets = [link.to_socket for link in output.links]
                product = _times_unit(tree, output, kind)
                for target in targets:
                    tree.links.new(product, target)


def _times_unit(
    tree: bpy.types.NodeTree, length: bpy.types.NodeSocket, kind: str
) -> bpy.types.NodeSocket:
    unit, or_one, product = nodes = [
        tree.nodes.new(f"ShaderNode{name}") for name in ("Attribute", "MapRange", kind)
    ]
    x, y = length.node.location
    for column, node in enumerate(nodes):
        node.location, node.hide, node.select = (x + 160 * (column - 2), y + 40), True, False
    unit.attribute_type, unit.attribute_name, unit.label = "VIEW_LAYER", UNIT, "Meters per Unit"
    or_one.inputs["To Min"].default_value = 1.0  # in a scene without the property
    tree.links.new(unit.outputs["Alpha"], or_one.inputs["Value"])
    tree.links.new(unit.outputs[2], or_one.inputs["To Max"])
    product.operation = "MULTIPLY"
    tree.links.new(length, product.inputs[0])
    tree.links.new(or_one.outputs[0], product.inputs[1])
    return product.outputs[0]
