"""Saves files as users leave them: with work of their own on the road, a best lap, or an edit that
the road has not followed yet. Beside each is what must be found on opening it.

Run it in the oldest Blender at hand and with the extension enabled. It never makes a file again.
"""

import json
import shutil
import sys
from pathlib import Path

import bpy
import numpy as np

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1]))

from support import handiwork, scene  # noqa: E402
from support.bots import driven, keys_of  # noqa: E402
from support.scene import addon  # noqa: E402

PROPS = ("BALL", "BOX", "PLANE", "WRECKING_BALL", "BANNER", "DUMMY", "POOL")
TRIGGERS = ("BOOST", "SLOW", "RESPAWN", "LAUNCH")


def on_ring(point, size=1.0, outward=0.0, height=0.0):
    angle = point * np.pi / 8
    x, y = (150 + outward) * np.cos(angle), (115 + outward) * np.sin(angle)
    return x * size, y * size, (height + 3 * np.sin(angle)) * size


def small_track(unit=1.0, with_branch=True):
    """With a branch, a colored section, every level of detail, a repeat and things on it."""
    addon("blender.edit.scenes").new_file()
    current, size = bpy.context.scene, 1 / unit
    current.unit_settings.scale_length = unit
    bpy.ops.mesh.primitive_cube_add(size=2 * size, location=(0, 0, 20 * size))
    post = bpy.context.active_object
    curve = scene.point_curve([on_ring(k, size) for k in range(16)], "BEZIER", True)
    curve.name = "Stored"
    branch = on_ring(0.5, size), on_ring(2, size, 45, 2), on_ring(3.5, size)
    if with_branch:
        scene.point_curve(branch, "BEZIER", obj=curve)
    settings = curve.momentum
    settings.tolerance = settings.collision_tolerance = 0.5  # keeps the file small
    settings.max_span = 0
    settings.lod_count, settings.use_collision = 3, True
    scene.make_track(curve)
    colored = addon("blender.edit.sections").add_section(curve, 0, 4, 5.5)
    colored.look.use_colors, colored.look.palette = True, "EMBER"
    bpy.ops.momentum.add_repeat()
    settings.repeats[0].object, settings.repeats[0].spacing = post, 80
    for kind, point in (("START", 0), ("PAD", 4.4), ("PAD", 15), ("CHECKPOINT", 5)):
        bpy.ops.momentum.place(kind=kind, location=on_ring(point, size, 2))
    bpy.ops.momentum.place(kind="ANCHOR", location=on_ring(8, size, -50, 10))
    bpy.ops.momentum.rebuild()
    assert len(addon("blender.sync.tracks").evaluate(curve).branches) == with_branch
    return scene.activate(curve)


def add_surroundings(curve, size, props):
    current, rocks = bpy.context.scene, bpy.data.collections.new("Rocks")
    current.collection.children.link(rocks)
    bpy.ops.mesh.primitive_cube_add(size=8 * size, location=on_ring(6, size, 35))
    rock = bpy.context.active_object
    rock.rotation_euler.z = 0.3
    rocks.objects.link(rock)
    current.momentum.scenery = rocks
    for number, kind in enumerate(props):  # beside the road, where they stop no car
        current.cursor.location = on_ring(9 + 0.5 * number, size, 35)
        bpy.ops.momentum.add_prop(kind=kind)
    scene.activate(curve)


def store_a_lap(curve):
    """As a session does, with a bot at the player's controls."""
    bpy.ops.momentum.rebuild()
    records = addon("blender.drive.laps.records")
    _, (lap,) = driven(curve, skill=0.9)
    assert records.enter(curve, lap, keys_of(curve))
    assert records.best_lap(curve, keys_of(curve)).is_current
    poses = lap.ghost.poses
    return {"splits": lap.splits, "poses": len(poses), "every_20th": poses[::20].round(4).tolist()}


def work_on(painted, sculpted, mapped, dressed):
    mesh = painted.data
    paint = mesh.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    paint.data.foreach_set("color", np.random.default_rng(0).random(4 * len(mesh.vertices)))
    for vertex in list(sculpted.data.vertices)[5::7]:
        vertex.co.z += 0.4 / bpy.context.scene.unit_settings.scale_length
    mesh = mapped.data
    uvs = mesh.uv_layers.new(name="Lightmap")
    uvs.data.foreach_set("uv", np.random.default_rng(1).random(2 * len(mesh.loops)))
    mapped.vertex_groups.new(name="Moss").add(range(0, len(mesh.vertices), 3), 0.625, "REPLACE")
    dressed.data.materials[0] = bpy.data.materials.new("Asphalt")
    return {obj.name: handiwork.of(obj) for obj in (painted, sculpted, mapped, dressed)}


def worked_on():
    profile_points = [(-4, 1, 0), (-2, 0, 0), (2, 0, 0), (4, 1, 0)]
    curve = small_track()
    profile = scene.point_curve(profile_points, obj=scene.empty_curve("Profile"))
    for start, kind in ((6, "HALF_PIPE"), (8, "TUBE"), (10, "CAGE"), (12, "CUSTOM"), (14, "OPEN")):
        section = addon("blender.edit.sections").add_section(curve, 0, start, start + 0.5)
        section.profile, section.blend = kind, 10
        section.profile_curve = profile if kind == "CUSTOM" else None
    gap = addon("blender.edit.sections").add_section(curve, 1, 0.97, 1.03)
    gap.is_gap = True
    curve.momentum.wall_right, curve.location = 2.25, (12.5, -7, 3)
    scene.activate(curve)
    bpy.ops.momentum.rebuild()
    add_surroundings(curve, 1.0, PROPS + TRIGGERS)
    car = bpy.context.scene.momentum.car
    car.handling, car.top_speed, car.grip, car.coast = "ARCADE", 87.3, 4.6, 7.5
    lap = store_a_lap(curve)
    road = scene.chunks(curve)
    # The second is in the colored section, and the third is on the branch.
    colored = next(obj for obj in road if obj.data.materials[0] != road[0].data.materials[0])
    return {"lap": lap, "chunks": work_on(road[0], colored, road[-1], road[-5])}


def centimetres():
    curve = small_track(0.01)
    add_surroundings(curve, 100.0, ("BALL", "LAUNCH"))
    return {"lap": store_a_lap(curve), "chunks": work_on(*scene.chunks(curve)[:4])}


def stale():
    curve = small_track(with_branch=False)
    curve.momentum.wall_left = 4.0
    curve.data.splines[0].bezier_points[10].co.z += 15
    assert not scene.road_is_current(curve)
    return {}


def preset(path):
    addon("blender.edit.scenes").new_file()
    car = bpy.context.scene.momentum.car
    names = addon("blender.properties.car").TUNING_FIELDS
    for name in names:
        setattr(car, name, "MONOWHEEL" if name == "handling" else getattr(car, name) * 1.1)
    bpy.ops.momentum.car_preset(name="Mine")
    shutil.move(bpy.utils.preset_find("Mine", "momentum/car"), path)
    return {name: getattr(car, name) for name in names}


def write(path, expected):
    path.with_suffix(".json").write_text(json.dumps(expected) + "\n")


for make in (worked_on, centimetres, stale):
    if not (path := HERE / f"{make.__name__.replace('_', '-')}.blend").exists():
        if expected := make():
            write(path, expected)
        bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True)
# Not named .py, or the formatter would rewrite it.
if not (path := HERE / "car-preset.txt").exists():
    write(path, preset(path))
