"""Every difference between the supported Blender versions."""

from collections.abc import Iterable
from typing import Any

import bpy

# The options of a path property that may start with //.
RELATIVE_PATH: set[str] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
HAS_FREE_NORMALS = bpy.app.version >= (4, 5)  # custom normals as a plain attribute of vectors
JOINS_CUSTOM_NORMALS = bpy.app.version >= (4, 4)  # before, Realize Instances drops them
OFFSCREEN_IS_MANAGED = bpy.app.version >= (5, 0)  # before, the region did its color management
EEVEE = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
COMPOSITOR_OUTPUT = "NodeGroupOutput" if bpy.app.version >= (5, 0) else "CompositorNodeComposite"


def node_tree(owner: bpy.types.Material | bpy.types.World) -> bpy.types.NodeTree:
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner.node_tree


def uses_nodes(material: bpy.types.Material) -> bool:
    return bpy.app.version >= (5, 0) or material.use_nodes


def emitted(light: bpy.types.Light) -> tuple[float, ...]:
    """A lamp's power in red, green and blue. Exposure and temperature came with 4.5."""
    if bpy.app.version < (4, 5):
        return tuple(light.energy * own for own in light.color)
    power = light.energy * 2**light.exposure * (1 if light.normalize else light.area())
    tint = light.temperature_color if light.use_temperature else (1, 1, 1)
    return tuple(power * own * share for own, share in zip(light.color, tint, strict=True))


def compositor(scene: bpy.types.Scene) -> bpy.types.NodeTree | None:
    return scene.compositing_node_group if bpy.app.version >= (5, 0) else scene.node_tree


def is_compositing(scene: bpy.types.Scene) -> bool:
    has_nodes = compositor(scene) is not None if bpy.app.version >= (5, 0) else scene.use_nodes
    return has_nodes and scene.render.use_compositing


def start_compositing(scene: bpy.types.Scene) -> bpy.types.NodeTree:
    """Turns compositing on and returns its tree, which is empty if it had to be made."""
    scene.render.use_compositing = True
    if bpy.app.version < (5, 0):
        images = set(bpy.data.images)
        is_new, scene.use_nodes = scene.node_tree is None, True
        if is_new:
            scene.node_tree.nodes.clear()
            # In 4.5 the default tree has a Viewer node, which leaves its image behind.
            bpy.data.batch_remove(set(bpy.data.images) - images)
    elif scene.compositing_node_group is None:
        tree = bpy.data.node_groups.new("Neon Stage", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        scene.compositing_node_group = tree
    return compositor(scene)


def stop_compositing(scene: bpy.types.Scene) -> None:
    if bpy.app.version < (5, 0):
        scene.use_nodes = False
    elif any(node.type != "GROUP_OUTPUT" for node in scene.compositing_node_group.nodes):
        scene.render.use_compositing = False
    else:
        bpy.data.node_groups.remove(scene.compositing_node_group)


def compositor_output(tree: bpy.types.NodeTree) -> bpy.types.Node | None:
    outputs = [node for node in tree.nodes if node.bl_idname == COMPOSITOR_OUTPUT]
    return max(outputs, key=lambda node: getattr(node, "is_active_output", False), default=None)


def make_bloom(glare: bpy.types.Node) -> None:
    """Sets a Glare node to bloom. The numbers differ by version so that the glow does not."""
    if bpy.app.version >= (5, 0):
        glare.inputs["Type"].default_value = "Bloom"
        glare.inputs["Quality"].default_value = "High"
    else:
        glare.glare_type, glare.quality = "BLOOM", "HIGH"
    if bpy.app.version >= (4, 4):
        for name, value in (("Threshold", 0.8), ("Strength", 1.45), ("Size", 0.5)):
            glare.inputs[name].default_value = value
    else:
        glare.threshold, glare.mix, glare.size = 0.8, -0.8, 8


def save_as_png(settings: bpy.types.ImageFormatSettings) -> None:
    if bpy.app.version >= (5, 0):
        settings.media_type = "IMAGE"
    settings.file_format, settings.color_depth = "PNG", "8"


def save_as_movie(render: bpy.types.RenderSettings, path: str) -> None:
    """Makes an animation go to this file. From 4.5, braces in its path would be a template."""
    if bpy.app.version >= (5, 0):
        render.image_settings.media_type = "VIDEO"
    render.image_settings.file_format = "FFMPEG"
    is_template = bpy.app.version >= (4, 5)
    render.filepath = path.replace("{", "{{").replace("}", "}}") if is_template else path


def fcurves(block: bpy.types.ID) -> Iterable[bpy.types.FCurve]:
    """The F-curves of a datablock's action, if it has any."""
    animation = block.animation_data
    if not (animation and animation.action):
        return ()
    if bpy.app.version < (4, 4):
        return animation.action.fcurves
    strips = (strip for layer in animation.action.layers for strip in layer.strips)
    bags = (strip.channelbag(animation.action_slot) for strip in strips if animation.action_slot)
    return [curve for bag in bags if bag for curve in bag.fcurves]


def node_inputs(modifier: bpy.types.NodesModifier) -> list[object]:
    """The values that a Geometry Nodes modifier gives its node group."""
    if bpy.app.version < (5, 2):
        return list(modifier.values())
    inputs = modifier.properties.inputs
    sockets = (getattr(inputs, each.identifier) for each in inputs.bl_rna.properties)
    return [getattr(socket, "value", None) for socket in sockets]


def node_input(modifier: bpy.types.NodesModifier, name: str) -> Any:
    socket = modifier.node_group.interface.items_tree.get(name)
    if socket is None or bpy.app.version < (5, 2):
        return socket and modifier.get(socket.identifier)
    return getattr(modifier.properties.inputs, socket.identifier).value


def set_node_input(modifier: bpy.types.NodesModifier, name: str, value: object) -> None:
    """Sets an input of a Geometry Nodes modifier, if its node group has one of that name."""
    socket = modifier.node_group.interface.items_tree.get(name)
    if socket and bpy.app.version < (5, 2):
        modifier[socket.identifier] = value
    elif socket:
        getattr(modifier.properties.inputs, socket.identifier).value = value


def drop_stale_settings(block: bpy.types.ID) -> None:
    """Deletes the copy of our settings that Blender 5 makes as a custom property when it opens an
    older file. It is never read, but all that it points to would stay in use."""
    is_stale = bpy.app.version >= (5, 0) and hasattr(block.get("momentum"), "to_dict")
    if is_stale and block.is_editable and not block.override_library:
        del block["momentum"]


def strips(editor: bpy.types.SequenceEditor, nested: bool = False) -> Any:
    """The sequencer's own collection; or, if `nested`, one with those in meta strips too."""
    name = "strips" if bpy.app.version >= (4, 4) else "sequences"
    return getattr(editor, f"{name}_all" if nested else name)


def strip_frames(strip: Any) -> range:
    if hasattr(strip, "left_handle"):
        return range(strip.left_handle, strip.right_handle)
    return range(strip.frame_final_start, strip.frame_final_end)


def reload_strip(strip: Any) -> None:
    """Gives a strip the length of its sound. Setting its trim does that."""
    is_renamed = hasattr(strip, "content_trim_start")
    setattr(strip, "content_trim_start" if is_renamed else "animation_offset_start", 0)
