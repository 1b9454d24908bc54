"""A track with one of everything that has a side or a direction, and measurements of a scene."""

import bpy
import numpy as np
from mathutils import Matrix, Vector

from support import modules, scene, stored
from support.reference import ROOT
from support.scene import addon

LAP = [(0, 0, 0), (0, 200, 0), (-80, 330, 12), (-250, 300, 25), (-300, 120, 6), (-200, -40, 0)]
LAP += [(-210, -200, 3), (-50, -190, 0)]
DROP = [(0, 0, 12), (0, 500, 12), (0, 540, 8), (0, 1100, 8)]  # for a gap from point 1 to 2
# Records of the last rebuild, which come back only to within rounding or in another order.
RECORDS = (".controls", ".dressed_as")


def read(curve):
    return addon("blender.sync.tracks").read(curve)


def course_of(curve):
    return addon("blender.course.courses").read_course(bpy.context.scene, curve)


def sample(name):
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_scenes" / f"{name}.blend"))
    (curve,) = addon("blender.sync.tracks").scene_tracks(bpy.context.scene)
    bpy.ops.momentum.rebuild()
    return scene.activate(curve)


def lap(kind="BEZIER", closed=True):
    """Banked, with uneven walls, and not yet a track."""
    curve = scene.point_curve(LAP, kind, closed)
    for number, point in enumerate(
        curve.data.splines[0].bezier_points or curve.data.splines[0].points
    ):
        point.tilt, point.radius = -0.05 * number, 1 + 0.03 * number
    curve.momentum.wall_left = 3
    return curve


def on_road(curve, parameter, lateral=0.0, height=0.0):
    """A matrix on the main line, in the scene's units."""
    placing, unit = addon("track.placing"), bpy.context.scene.unit_settings.scale_length
    frame = placing.frame_at(read(curve), placing.Location(0, parameter, lateral, height))
    axes = addon("blender.base.curves").road_axes(frame.forward, frame.up)
    return Matrix.LocRotScale(
        curve.matrix_world.translation + Vector(frame.position) / unit, axes, None
    )


def add_prop(curve, kind, *where):
    matrix = on_road(curve, *where)
    matrix.translation *= bpy.context.scene.unit_settings.scale_length
    return addon("blender.props.adding").add_prop(kind, matrix, bpy.context.collection)


def add_marker(curve, kind, *where):
    scene.activate(curve)
    bpy.ops.momentum.place(kind=kind, location=on_road(curve, *where).translation)


def add_block(name, location, size=(4, 2, 3), is_scenery=True):
    """No mirror or turn of it is itself."""
    corners = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0.2, 0.1, 1)]) * size
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(corners.tolist(), [], [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)])
    obj, settings = bpy.data.objects.new(name, mesh), bpy.context.scene.momentum
    obj.location = location
    if is_scenery and not settings.scenery:
        settings.scenery = bpy.data.collections.new("Scenery")
        bpy.context.scene.collection.children.link(settings.scenery)
    (settings.scenery if is_scenery else bpy.context.scene.collection).objects.link(obj)
    bpy.context.view_layer.update()
    return obj


def furnished(curve):
    """Makes it a track with markers, props, a strip, and sections that differ from side to side."""
    scene.make_track(curve)
    gutter = scene.point_curve([(-4, 2, 0), (-3, 0, 0), (2, 0, 0), (4, 0.5, 0)])
    modules.section_of(curve, 0.7, 1.2, use_walls=True, wall_left=0.5, wall_right=4, rolls=1)
    modules.section_of(curve, 2, 3.3, profile="TUBE")
    modules.section_of(curve, 4.2, 4.7, profile="CUSTOM", profile_curve=gutter)
    strip = curve.momentum.strips.add()
    strip.left, strip.right = -0.9, -0.2
    for end, parameter in ((strip.start, 5.1), (strip.end, 5.6)):
        addon("blender.sync.locations").set_location(end, 0, parameter)
    for kind, *where in (("START", 0.4), ("CHECKPOINT", 5.2), ("PAD", 6.2, 3), ("ANCHOR", 6, -5)):
        add_marker(curve, kind, *where)
    for kind, *where in (("LAUNCH", 5.5, 2), ("WRECKING_BALL", 6.4, -3), ("DUMMY", 6.6, 4)):
        add_prop(curve, kind, *where)
    scene.activate(curve)
    bpy.ops.momentum.rebuild()
    return curve


def farthest(points, objects):
    """The most by which any of these points is off the objects' faces."""
    tree = scene.tree_of(objects)
    return max(tree.find_nearest(point)[3] for point in points.tolist())


def vertices(objects, stride=1):
    return scene.triangles(objects).reshape(-1, 3)[::stride]


def mirrored(points, x):
    return np.array(points) * (-1, 1, 1) + (2 * x, 0, 0)


def middle_of(curve):
    across = np.concatenate([path.position[:, 0] for path in read(curve).paths])
    unit = bpy.context.scene.unit_settings.scale_length
    return (across.min() + across.max()) / 2 / unit + curve.matrix_world.translation.x


def snapshot():
    """Every setting, every curve's points, and where each object and each copy is shown."""
    found = {path: value for path, value in stored.values().items() if not path.endswith(RECORDS)}
    curve_data, generated = addon("blender.base.curve_data"), []
    for obj in bpy.data.objects:
        if obj.type in ("CURVE", "CURVES"):
            splines = curve_data.own_splines(obj.data)
            found[f"{obj.name} points"] = np.concatenate([each.values.ravel() for each in splines])
        if "momentum_generated" not in obj:
            found[f"{obj.name} matrix"] = np.ravel(addon("blender.base.curves").scene_matrix(obj))
    for shown in bpy.context.evaluated_depsgraph_get().object_instances:
        if (
            "momentum_generated" in (shown.parent or shown.object).original
            and shown.object.type == "MESH"
        ):
            points = scene.array(shown.object.data.vertices, "co", 3)
            if len(points):
                generated.append(shown.matrix_world @ Vector(points.mean(axis=0, dtype=float)))
    return found | {"generated": np.sort(np.array(generated), axis=0).ravel()}


def assert_same(now, before):
    assert now.keys() == before.keys()
    for path in sorted(before):
        if isinstance(before[path], float | list | np.ndarray):
            np.testing.assert_allclose(now[path], before[path], 2e-6, 2e-3, err_msg=path)
        else:
            assert now[path] == before[path], path
