"""The ground, trees, lake, sky and sun of the mountain pass. They do not follow the track."""

from math import radians

import bpy
import numpy as np

from ..momentum_addon.common.arrays import Floats, smoothstep
from .kit import PORTAL_HALF, PORTAL_HEIGHT
from .kit_materials import shader

CELL = 12.0  # m; the tunnel's mouths are on this grid
LAKE = -14.0  # m
BED = 2.6  # m from the road's lower edge down to the ground
YARD = (470.0, 90.0, -2.6)  # the middle of the level ground on which the kit lies
# East, north, height and radius.
HILLS = ((-390, -45, 125, 125), (-130, 20, 45, 110), (130, -40, 22, 110), (-70, -280, -62, 135))
TREES = 2600


def _grid_lines(low: float, high: float) -> Floats:
    """Returns coordinates a cell apart from `low` to `high`, and ever further apart beyond them."""
    beyond = np.cumsum(CELL * 1.22 ** np.arange(1, 19))
    return np.concatenate([low - beyond[::-1], np.arange(low, high + 1, CELL), high + beyond])


def _ramp(values: Floats, low: float, high: float) -> Floats:
    return smoothstep((values - low) / (high - low))


def _natural_height(x: Floats, y: Floats) -> Floats:
    rng, ridges = np.random.default_rng(3), np.zeros_like(x)
    for octave in range(10):
        turn, phase, size = *rng.uniform(0, 2 * np.pi, 2), 0.72**octave
        wave = np.sin((x * np.cos(turn) + y * np.sin(turn)) / (330 * size) + phase + ridges)
        ridges += size * (0.64 - np.abs(wave))
    far = _ramp(np.hypot(x - 40, 1.2 * y), 620, 1900)
    height = 6 + ridges * (14 + 230 * far) + 330 * far
    for east, north, rise, radius in HILLS:
        height += (
            rise * (1 + 0.3 * ridges) * np.exp(-((x - east) ** 2 + (y - north) ** 2) / radius**2)
        )
    return np.asarray(height)


def _nearest(x: Floats, y: Floats, points: Floats) -> tuple[Floats, Floats]:
    """Returns the distance to the nearest of the points, and the mean height of the nearby ones."""
    away = np.hypot(x[..., None] - points[:, 0], y[..., None] - points[:, 1])
    weights = (away + 1) ** -6
    return away.min(axis=-1), weights @ points[:, 2] / weights.sum(axis=-1)


def _link(name: str, data: bpy.types.ID, collection: bpy.types.Collection) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, data)
    obj.hide_select = True
    collection.objects.link(obj)
    return obj


def _mesh(name: str, points: Floats, faces: list[list[int]]) -> bpy.types.Mesh:
    """Makes a mesh with the material of the same name. Positions are rounded to 1/16 m, so that
    they compress well."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata((points * 16).round() / 16, [], faces)
    mesh.materials.append(bpy.data.materials.get(name))
    return mesh


def add_land(on_ground: Floats, in_air: Floats, tunnel: Floats) -> None:
    """Fits the ground to points on the road's edges, and on the middle of the tunnel."""
    x, y = np.meshgrid(_grid_lines(-432, 528), _grid_lines(-324, 300))
    away, level = _nearest(x, y, on_ground)
    z = level - BED + (_natural_height(x, y) - level + BED) * _ramp(away, 13, 95)
    clear, deck = _nearest(x, y, in_air)
    z = np.minimum(z, deck - BED + np.maximum(clear - 13, 0))
    yard = np.maximum(np.abs(x - YARD[0]), np.abs(y - YARD[1]))
    z += (YARD[2] - z) * (1 - _ramp(yard, 60, 110)) * (x > YARD[0] - 60)
    aside, floor = _nearest(x, y, tunnel)
    is_inside = (y > tunnel[:, 1].min() + 1) & (y < tunnel[:, 1].max() - 1)
    cover = floor + PORTAL_HEIGHT - 0.5 * np.maximum(aside - PORTAL_HALF, 0)
    depth = np.minimum(y - tunnel[:, 1].min(), tunnel[:, 1].max() - y)
    slope = floor + PORTAL_HEIGHT + 1.1 * (depth - CELL) + np.maximum(aside - PORTAL_HALF, 0)
    z = np.where(is_inside, np.clip(z, cover, np.maximum(slope, cover)), z)

    rows = np.arange(x.size).reshape(x.shape)
    quads = np.dstack([rows[:-1, :-1], rows[:-1, 1:], rows[1:, 1:], rows[1:, :-1]]).reshape(-1, 4)
    is_mouth = (is_inside.ravel()[quads].sum(axis=1) == 2) & (aside.ravel()[quads].max(axis=1) < 20)
    points = np.dstack([x, y, z]).reshape(-1, 3)
    collection = bpy.data.collections.new("Landscape")
    bpy.context.scene.collection.children.link(collection)
    _ground_material()
    _link(
        "Ground", _mesh("Ground", points, quads[~is_mouth].tolist()), collection
    ).data.shade_smooth()

    shader("Lake", 0.15, (0.02, 0.12, 0.16))
    shore = np.array([(-320, -520, LAKE), (180, -520, LAKE), (180, -80, LAKE), (-320, -80, LAKE)])
    _link("Lake", _mesh("Lake", shore, [[0, 1, 2, 3]]), collection)
    is_free = (
        (np.minimum(away, clear) > 16) & (aside > 30) & (yard > 70) & (z > LAKE + 2) & (z < 110)
    )
    is_wooded = is_free & (np.sin(x / 47 + 2 * np.sin(y / 71)) + np.sin(y / 59) > -0.2)
    _plant(points[quads[is_wooded.ravel()[quads].all(axis=1)]], collection)
    _daylight(collection)


def _plant(cells: Floats, collection: bpy.types.Collection) -> None:
    """Scatters a forest over the cells. Each of its vertices is an instance of one tree."""
    rng = np.random.default_rng(5)
    a, b, c, d = cells[rng.integers(len(cells), size=TREES)].transpose(1, 0, 2)
    u, v, sunk = rng.random((3, TREES, 1))
    places = (a + (b - a) * u) * (1 - v) + (d + (c - d) * u) * v - sunk * (0, 0, 5)
    shader("Tree", 1.0, (0.025, 0.075, 0.03))
    turns = np.linspace(0, 2 * np.pi, 7, endpoint=False)
    ring = np.column_stack([np.cos(turns), np.sin(turns), np.zeros(7)])
    tiers = ((4.2, -1), (3.4, 3.5), (2.5, 7.5), (1.6, 11))
    points = np.vstack(
        [[*ring * radius + (0, 0, z), (0, 0, z + 1 + 2 * radius)] for radius, z in tiers]
    )
    faces = [[n + k, n + (k + 1) % 7, n + 7] for n in range(0, len(points), 8) for k in range(7)]
    forest = _link("Forest", _mesh("Forest", places, []), collection)
    forest.instance_type, forest.show_instancer_for_viewport = "VERTS", False
    _link("Tree", _mesh("Tree", points, faces), collection).parent = forest


def _color_ramp(
    tree: bpy.types.NodeTree, value: bpy.types.NodeSocket, *stops: tuple[float, ...]
) -> bpy.types.NodeSocket:
    """Adds a Color Ramp node, and returns its output. Each stop is a position, red, green and
    blue."""
    node = tree.nodes.new("ShaderNodeValToRGB")
    elements = node.color_ramp.elements
    elements.remove(elements[1])
    elements[0].position = stops[0][0]
    for number, (position, *color) in enumerate(stops):
        (elements.new(position) if number else elements[0]).color = (*color, 1)
    tree.links.new(value, node.inputs[0])
    return node.outputs[0]


def _height_of(tree: bpy.types.NodeTree, vector: bpy.types.NodeSocket) -> bpy.types.NodeSocket:
    node = tree.nodes.new("ShaderNodeSeparateXYZ")
    tree.links.new(vector, node.inputs[0])
    return node.outputs["Z"]


def _line_up(tree: bpy.types.NodeTree, last: list[bpy.types.Node]) -> None:
    """Puts the nodes in a row, in the order in which they were made, and then the last ones."""
    for number, node in enumerate([*(node for node in tree.nodes if node not in last), *last]):
        node.location = (280 * number, 0)


def _ground_material() -> None:
    """Makes the ground's material: grass, with rock where it is steep."""
    surface = shader("Ground", 1.0, (0.1, 0.17, 0.05))
    surface.inputs["Specular IOR Level"].default_value = 0.0
    tree = surface.id_data
    geometry, noise = tree.nodes.new("ShaderNodeNewGeometry"), tree.nodes.new("ShaderNodeTexNoise")
    tree.links.new(geometry.outputs["Position"], noise.inputs["Vector"])
    for name, value in (("Scale", 0.02), ("Detail", 7.0), ("Roughness", 0.75)):
        noise.inputs[name].default_value = value
    grass = _color_ramp(tree, noise.outputs[0], (0.35, 0.06, 0.13, 0.035), (0.65, 0.2, 0.25, 0.07))
    layers, strata = tree.nodes.new("ShaderNodeMapping"), tree.nodes.new("ShaderNodeTexNoise")
    layers.inputs["Scale"].default_value = (0.008, 0.008, 0.04)
    strata.inputs["Detail"].default_value, strata.inputs["Roughness"].default_value = 5.0, 0.75
    tree.links.new(geometry.outputs["Position"], layers.inputs["Vector"])
    tree.links.new(layers.outputs[0], strata.inputs["Vector"])
    rock = _color_ramp(tree, strata.outputs[0], (0.38, 0.12, 0.11, 0.1), (0.6, 0.36, 0.33, 0.28))
    slope = _height_of(tree, geometry.outputs["Normal"])
    is_level = _color_ramp(tree, slope, (0.76, 0, 0, 0), (0.87, 1, 1, 1))
    mix = tree.nodes.new("ShaderNodeMixRGB")
    for source, socket in zip((is_level, rock, grass), mix.inputs, strict=True):
        tree.links.new(source, socket)
    tree.links.new(mix.outputs[0], surface.inputs["Base Color"])
    _line_up(tree, [surface, tree.nodes["Material Output"]])


def _daylight(collection: bpy.types.Collection) -> None:
    scene = bpy.context.scene
    scene.world = world = bpy.data.worlds.new("Day Sky")
    world.use_nodes, scene.view_settings.view_transform = True, "Standard"
    tree, background = world.node_tree, world.node_tree.nodes["Background"]
    height = _height_of(tree, tree.nodes.new("ShaderNodeTexCoord").outputs["Generated"])
    stops = (0, 0.72, 0.8, 0.88), (0.25, 0.38, 0.57, 0.88), (0.8, 0.2, 0.36, 0.72)
    tree.links.new(_color_ramp(tree, height, *stops), background.inputs["Color"])
    _line_up(tree, [background, tree.nodes["World Output"]])
    sun = _link("Sun", bpy.data.lights.new("Sun", "SUN"), collection)
    sun.data.energy, sun.data.color, sun.hide_select = 3.6, (1.0, 0.92, 0.78), False
    sun.location, sun.rotation_euler = (0, 0, 200), (radians(50), 0, radians(70))
