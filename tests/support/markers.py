"""A track with every kind of marker, and ways to see where each is drawn and where it acts."""

import bpy
import numpy as np
import pytest
from mathutils import Vector

from support import scene, stored
from support.scene import activate, addon

OBJECT, TRANSFORM = bpy.ops.object, bpy.ops.transform
LAP = [(0, 0, 0), (20, 200, 5), (-60, 380, 20), (-300, 420, 10), (-380, 150, 0), (-200, -90, 0)]
ORIGIN = Vector((150, -40, 12))
PLACES = (  # m along the road, to its right and above it
    ("START", 60, 0, 0),
    ("CHECKPOINT", 700, 0, 0),
    ("PAD", 250, 4, 0),
    ("PAD", 520, -3, 0),
    ("PAD", 900, 5, 0),
    ("ANCHOR", 400, -30, 12),
)
PADS = ("Boost Pad", "Boost Pad.001", "Boost Pad.002")
NAMES = ("Start Line", "Checkpoint", *PADS, "Anchor")


def get(name):
    return bpy.data.objects[name]


def rebuild(**options):
    for curve in addon("blender.sync.tracks").scene_tracks(bpy.context.scene):
        addon("blender.sync.tracks").rebuild(curve, **options)
    bpy.context.view_layer.update()


def select(*names):
    activate(get(names[0]))
    for name in names:
        get(name).select_set(True)


def select_all(active="Track"):
    activate(get(active))
    OBJECT.select_all(action="SELECT")


def place(kind, location):
    activate(get("Track"))
    bpy.ops.momentum.place(kind=kind, location=location)
    return bpy.context.active_object


def beside(distance, lateral=0.0, height=0.0):
    ribbon = scene.main_ribbon(get("Track"))
    rows = ribbon.at(ribbon.stations(np.array([float(distance)])))
    offset = rows.place(np.array([[[lateral, height]]]))[0, 0]
    return Vector(offset) + get("Track").matrix_world.translation


def dressed(points=LAP):
    curve = scene.point_curve(points, "BEZIER", closed=True)
    curve.location = ORIGIN
    for number, point in enumerate(curve.data.splines[0].bezier_points):
        point.handle_left_type = point.handle_right_type = "FREE"  # Apply reshapes automatic ones
        point.tilt, point.radius = -0.1 - 0.04 * number, 1 + 0.1 * number
    scene.make_track(curve).momentum.checkpoint_spacing = 0
    for kind, *where in PLACES:
        place(kind, beside(*where))
    get(PADS[1]).scale = (1.5, 2, 1)
    rebuild()
    return curve


def drawn():
    """The vertices that each object shows, in the world."""
    found = {}
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type == "MESH":
            matrix = np.array(instance.matrix_world, dtype=np.float64)
            points = scene.array(instance.object.data.vertices, "co", 3) @ matrix[:3, :3].T
            found[(instance.parent or instance.object).name] = points + matrix[:3, 3]
    return found


def acting():
    curve = get("Track")
    track = addon("blender.sync.tracks").read(curve)
    return addon("blender.sync.markers.reading").read_markers(bpy.context.scene, curve, track)


def middle(points):
    return (points.min(axis=0) + points.max(axis=0)) / 2


def assert_agree():
    """Each marker's vertices are where a race has it, and a further rebuild changes nothing."""
    shown, markers, origin = drawn(), acting(), np.array(get("Track").matrix_world.translation)
    pads = sorted(name for name in shown if name.startswith("Boost Pad"))
    for name, pad in zip(pads, markers.pads, strict=True):
        position, forward, up = map(np.array, pad.pose)
        axes = np.array([np.cross(forward, up), forward, up])
        local = (shown[name] - origin - position) @ axes.T
        assert np.ptp(local, axis=0)[:2] == pytest.approx((pad.width, pad.length), abs=0.2), name
        assert middle(local) == pytest.approx((0, 0, 0.1), abs=0.2), name
    main = addon("blender.sync.tracks").read(get("Track")).main
    for name, distance in zip(NAMES, (markers.start, *markers.checkpoints), strict=False):
        row = main.at(main.stations(np.array([distance])))
        axes = np.vstack([row.binormal, row.forward, row.up])
        local = (shown[name] - origin - row.position) @ axes.T
        assert middle(local)[:2] == pytest.approx((0, 0), abs=0.05), name
        assert local[:, 2].min() == pytest.approx(-row.width[0] / 32, abs=0.01), name
    assert middle(shown["Anchor"]) - origin == pytest.approx(markers.anchors[0], abs=0.4)
    assert_at_rest()


def assert_at_rest():
    before, heard, curve = stored.values(), [], get("Track")
    names = [name for name in NAMES if name in bpy.context.scene.objects]

    def listen(_, depsgraph):
        heard.extend(update.id.name for update in depsgraph.updates)

    bpy.app.handlers.depsgraph_update_post.append(listen)
    try:
        track, markers = addon("blender.sync.tracks").read(curve), map(get, names)
        addon("blender.sync.markers.settling").settle(curve, list(markers), track, True)
        bpy.context.view_layer.update()
    finally:
        bpy.app.handlers.depsgraph_update_post.remove(listen)
    assert not heard
    rebuild()
    assert stored.values() == before


def assert_as_drawn(before, names=NAMES, tolerance=0.01):
    now = drawn()
    for name in names:
        assert np.abs(now[name] - before[name]).max() < tolerance, name


def on_road():
    """For each marker: its share of the lap, and its distance from the center line."""
    curve = get("Track")
    points = (
        np.array([get(n).matrix_world.translation for n in NAMES]) - curve.matrix_world.translation
    )
    main = addon("blender.sync.tracks").read(curve).main
    stations, _, offsets = main.project(points)
    return main.center.parameters_at(stations), np.linalg.norm(offsets, axis=1)


def empty(location=(30, 20, 5)):
    OBJECT.empty_add(location=location)
    return bpy.context.active_object


def apply(**options):
    if len({obj.data for obj in bpy.context.selected_objects}) > 1:
        OBJECT.make_single_user(obdata=True)  # or Blender refuses
    OBJECT.transform_apply(isolate_users=True, **options)


def ring(radius=80):
    bpy.ops.curve.primitive_bezier_circle_add(radius=radius)
    curve = bpy.context.active_object
    curve.name = "Track"
    for point in curve.data.splines[0].bezier_points:
        point.radius = 1
    return scene.make_track(curve)


def each_point(curve, **values):
    for point in curve.data.splines[0].bezier_points:
        for name, value in values.items():
            setattr(point, name, value)
