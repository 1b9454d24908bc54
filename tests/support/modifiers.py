"""Puts modifiers on curves, and measures a road against the line that Blender draws."""

import bpy
import numpy as np

from support.scene import addon, array, point_curve

RADIUS = 200.0


def half_lap(tilt=-0.3):
    """Half a circle, counterclockwise, with its ends on the Mirror modifier's plane."""
    turns = np.linspace(-np.pi / 2, np.pi / 2, 5)
    out = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns]) * RADIUS
    ahead = np.column_stack([-out[:, 1], out[:, 0], 0 * turns]) * 4 / 3 * np.tan(np.pi / 16)
    curve = point_curve(out, "BEZIER")
    for n, point in enumerate(curve.data.splines[0].bezier_points):
        point.handle_left_type = point.handle_right_type = "FREE"
        point.handle_left, point.handle_right = out[n] - ahead[n], out[n] + ahead[n]
        point.tilt, point.radius = tilt * (1 + n % 2), 1 + n / 4
    return curve


def add(curve, kind, **settings):
    modifier = curve.modifiers.new(kind.title(), kind)
    for name, value in settings.items():
        setattr(modifier, name, value)
    return modifier


def add_nodes(curve, kind, **inputs):
    """A Geometry Nodes modifier of one node, which it returns."""
    tree = bpy.data.node_groups.new(kind, "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    node = tree.nodes.new(f"GeometryNode{kind}")
    if node.inputs[0].type == "GEOMETRY":
        tree.links.new(tree.nodes.new("NodeGroupInput").outputs[0], node.inputs[0])
    tree.links.new(node.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    for name, value in inputs.items():
        node.inputs[name].default_value = value
    curve.modifiers.new(kind, "NODES").node_group = tree
    return node


def hills():
    x, y = (each.ravel() for each in np.meshgrid(*[np.linspace(-400, 400, 161)] * 2))
    corners = np.arange(161 * 161).reshape(161, 161)[:-1, :-1].reshape(-1, 1)
    mesh = bpy.data.meshes.new("Hills")
    vertices = np.column_stack([x, y, 15 * np.sin(x / 90) * np.cos(y / 70) - 30])
    mesh.from_pydata(vertices.tolist(), [], (corners + np.array([0, 1, 162, 161])).tolist())
    obj = bpy.data.objects.new("Hills", mesh)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def shrinkwrap(curve, **settings):
    options = {"wrap_method": "PROJECT", "use_project_z": True, "use_negative_direction": True}
    return add(curve, "SHRINKWRAP", target=hills(), **options, **settings)


def drawn(curve):
    """The vertices of the line that Blender draws."""
    evaluated = curve.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = array(evaluated.to_mesh().vertices, "co", 3).astype(float)
    evaluated.to_mesh_clear()
    return points


def road(curve):
    return addon("blender.sync.tracks").read(curve).main


def distances(points, line):
    """From each point to a line through other points."""
    offsets, chords = np.asarray(points)[:, None] - line[:-1], np.diff(line, axis=0)
    shares = ((offsets * chords).sum(axis=2) / (chords**2).sum(axis=1)).clip(0, 1)
    return np.linalg.norm(offsets - shares[..., None] * chords, axis=2).min(axis=1)


SWERVE = [(0, 0, 0), (100, 0, 0), (200, 40, 0), (300, 0, 0), (400, 0, 0)]


def lattice(curve, **settings):
    cage = bpy.data.objects.new("Cage", bpy.data.lattices.new("Cage"))
    bpy.context.scene.collection.objects.link(cage)
    cage.scale = (500, 500, 100)
    cage.data.points[3].co_deform.z += 1
    return add(curve, "LATTICE", object=cage, **settings)


def along_a_curve(curve):
    guide = point_curve([(0, 0, 0), (300, 0, 40), (600, 0, 0)], "BEZIER")
    guide.data.resolution_u = 64
    add(curve, "CURVE", object=guide)


def mirrored_hills(curve):
    add(curve, "MIRROR")
    shrinkwrap(curve)


STACKS = {
    "shrinkwrap": shrinkwrap,
    "shrinkwrap on spline": lambda c: shrinkwrap(c, use_apply_on_spline=True),
    "mirror": lambda c: add(c, "MIRROR"),
    "mirror and shrinkwrap": mirrored_hills,
    "lattice": lattice,
    "lattice on spline": lambda c: lattice(c, use_apply_on_spline=True),
    "curve": along_a_curve,
    "simple deform": lambda c: add(c, "SIMPLE_DEFORM", deform_axis="Y", angle=0.3),
    "smooth": lambda c: add(c, "SMOOTH", iterations=30),
    "subdivision": lambda c: (add(c, "SUBSURF"), lattice(c)),
    "nodes that move": lambda c: add_nodes(c, "SetPosition", Offset=(10, 20, 30)),
    "nodes that resample": lambda c: (
        add_nodes(c, "SetPosition", Offset=(0, 0, 9)),
        add_nodes(c, "ResampleCurve", Count=30),
    ),
    "nodes that trim": lambda c: add_nodes(c, "TrimCurve", Start=0.3),
    "nodes that make a mesh": lambda c: (add_nodes(c, "CurveToMesh"), lattice(c)),
    "nodes that make a circle": lambda c: add_nodes(c, "CurvePrimitiveCircle", Radius=150),
}
