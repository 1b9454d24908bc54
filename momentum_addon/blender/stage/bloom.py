"""A Glare node at the end of the scene's compositor, which can be taken out without a trace."""

import bpy

from ..base import compat

# Nodes are known by name, since that is what survives Blender 5's conversion of older files.
GLARE, BEFORE, LAYERS, OUTPUT = NAMES = tuple(
    f"Momentum {part}" for part in ("Bloom", "Before Bloom", "Render Layers", "Output")
)


def add(scene: bpy.types.Scene) -> None:
    stage, was_on = scene.momentum.stage, compat.is_compositing(scene)
    tree = compat.start_compositing(scene)
    if GLARE in tree.nodes or not tree.is_editable:
        return
    stage.compositing = was_on
    output = compat.compositor_output(tree) or _new(tree, compat.COMPOSITOR_OUTPUT, OUTPUT, (0, 0))
    x, y = output.location
    source = None
    for link in output.inputs[0].links:
        before = _new(tree, "NodeReroute", BEFORE, (x - 260, y - 200))
        tree.links.new(link.from_socket, before.inputs[0])
        source = before.outputs[0]
    if not (source and was_on):  # nodes that were switched off stay out of the picture
        source = _new(tree, "CompositorNodeRLayers", LAYERS, (x - 560, y - 260)).outputs["Image"]
        source.node.scene = scene
    glare = _new(tree, "CompositorNodeGlare", GLARE, (x - 220, y - 220))
    glare.label = "Neon Stage Bloom"
    compat.make_bloom(glare)
    tree.links.new(source, glare.inputs[0])
    tree.links.new(glare.outputs[0], output.inputs[0])


def remove(scene: bpy.types.Scene) -> None:
    tree = compat.compositor(scene)
    glare = tree.nodes.get(GLARE) if tree and tree.is_editable else None
    if not (tree and glare):
        return
    sources = [link.from_socket for link in glare.inputs[0].links]
    if all(source.node.name in NAMES for source in sources):
        before = tree.nodes.get(BEFORE)
        sources = [link.from_socket for link in before.inputs[0].links] if before else []
    for target in [link.to_socket for link in glare.outputs[0].links]:
        for source in sources:
            tree.links.new(source, target)
    for node in [node for node in tree.nodes if node.name in NAMES]:
        tree.nodes.remove(node)
    if not scene.momentum.stage.compositing:
        compat.stop_compositing(scene)


def _new(
    tree: bpy.types.NodeTree, kind: str, name: str, location: tuple[float, float]
) -> bpy.types.Node:
    node = tree.nodes.new(kind)
    node.name, node.location, node.select = name, location, False
    return node
