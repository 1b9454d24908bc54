"""Run in Blender: saves levels with all that goes round a road, and notes what Blender shows."""

import json
import sys
from math import radians
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parents[1]))
from support import levels, modules, scene
from support.levels import add_box, add_lamp
from support.scene import addon

FOLDER = Path(sys.argv[-1])
PROPERTIES = {"laps": 3, "par time": 61.5, 'a "b"\n]': ["é", "[node]"], "more": {"on": True}}


def start_file():
    bpy.ops.wm.read_homefile(use_empty=True)


def note(obj):
    for name, value in PROPERTIES.items():
        obj[name] = value
    return obj


def figure_of_eight():
    """Its start line lies 8 m under its own bridge."""
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    points = np.column_stack([300 * np.sin(angles), 150 * np.sin(2 * angles), -4 * np.cos(angles)])
    curve = scene.point_curve(points.tolist(), "BEZIER", closed=True)
    curve.location, curve.name = (20, -30, 4), "Eight"
    note(scene.make_track(curve))
    for start, profile in ((2.5, "TUBE"), (10.5, "HALF_PIPE")):
        section = addon("blender.edit.sections").add_section(curve, 0, start, start + 1)
        section.name, section.profile = f'The "{profile}"', profile
    addon("blender.edit.strips").add_strip(curve, "ICE", 0, 5, 6)
    bpy.ops.momentum.rebuild()
    for kind, number in (("START", 0), ("CHECKPOINT", 3), ("CHECKPOINT", 11), ("PAD", 6)):
        note(levels.place(kind, points[number] + curve.location, curve))
    note(levels.place("ANCHOR", (200, 0, 30), curve))
    repeat = levels.add_posts(curve, 2 * scene.main_ribbon(curve).length / 222)
    repeat.is_mirrored, repeat.object.data.vertices[0].co.x = True, -1
    repeat.object.data.materials.append(bpy.data.materials.new("Post"))
    return curve


def furnish(curve):
    """The gantry and the ground reach into the start line's gate."""
    solid = bpy.context.scene.momentum.scenery = bpy.data.collections.new("Scenery")
    bpy.context.scene.collection.children.link(solid)
    add_box("Gantry", (22, -28, 5.5), (30, 1, 0.5), solid).rotation_euler.z = radians(-45)
    add_box("Ground", (20, -30, -1), (60, 60, 1.9), solid)
    rock = note(add_box("Rock-col", (120, -30, 0), (9, -7, 5), solid))
    rock.modifiers.new("Round", "SUBSURF")
    add_box("Stand-In", (-80, -30, 0), (9, 9, 9), solid).hide_render = True
    add_box("Hidden", (-120, -30, 0), (9, 9, 9), solid).hide_set(True)
    add_box("Cloud", (160, -30, 0), (9, 9, 9))
    bend = modules.section_of(curve, 3.8, 4.2)
    modules.add(curve, modules.barrier(), "LEFT", is_solid=True, section=bend.name)
    bpy.ops.object.empty_add(location=(1, 2, 3))
    note(bpy.context.active_object).name = "Spawn"
    scene.activate(curve)
    bpy.ops.momentum.rebuild()


def rays_at_scenery(curve):
    """Each with how far it goes in a drive, or None. Some start inside the boxes."""
    scenery = addon("blender.course.courses").read_course(bpy.context.scene, curve).scenery
    rng, found = np.random.default_rng(0), []
    middles = [
        bpy.data.objects[name].location for name in ("Rock-col", "Stand-In", "Hidden", "Cloud")
    ]
    for middle in [*middles, (20, -30, 1), (320, -30, 5)]:
        for start, way in rng.normal(size=(60, 2, 3)) * [[[4], [1]]] + [[middle, (0, 0, 0)]]:
            way = Vector(way).normalized()
            hit = scenery.ray(tuple(start - curve.location), way[:], 40)
            found.append((y_up(start), y_up(start + 40 * np.array(way)), hit and hit.distance))
    return found


def corners_of_posts(curve):
    """Where the odd corner of each is."""
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    carrier = curve.momentum.repeats[0].carrier
    posts = (own for own in instances if own.is_instance and own.parent.original == carrier)
    return [y_up(own.matrix_world @ own.object.data.vertices[0].co) for own in posts]


def y_up(vector):
    return [float(vector[0]), float(vector[2]), -float(vector[1])]


def lamps_over_a_floor():
    """Gives each lamp's name, a point that it lights, and how bright Cycles makes that."""
    found, camera = [], bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.data.type, camera.data.ortho_scale = "ORTHO", 0.1
    bpy.context.scene.collection.objects.link(camera)
    stage, picture = bpy.context.scene, FOLDER / "spot.exr"
    stage.camera, stage.render.engine, stage.render.filepath = camera, "CYCLES", str(picture)
    stage.render.resolution_x = stage.render.resolution_y = 4
    stage.render.image_settings.file_format = "OPEN_EXR"
    stage.cycles.samples, stage.cycles.use_denoising, stage.cycles.max_bounces = 16, False, 0
    for number, (kind, power) in enumerate((("POINT", 900), ("SPOT", 600), ("AREA", 150))):
        lamp = add_lamp(kind, (300 + 300 * number, 0, -45), power)
        lamp.data.color = (1, 0.5, 0.25)
        found.append((lamp, lamp.location + Vector((0, 0, -5))))
    found.append((add_lamp("SUN", (0, 0, 0), 2.5), Vector((-500, 0, -50))))
    for lamp, point in found[:3]:  # each leans, and aims at its point
        lamp.rotation_euler.x, point.y = 0.3, 5 * np.tan(0.3)
    found[3][0].rotation_euler = (0.9, 0, 1)
    for lamp, point in found:
        add_box("Floor", point - Vector((0, 0, 0.5)), (40, 40, 1)).data.materials.append(matte())
        for other, _ in found:
            other.hide_render = other != lamp
        camera.location = point + Vector((0, 0, 1))
        bpy.ops.render.render(write_still=True)
        image = bpy.data.images.load(str(picture))
        yield lamp.name, y_up(point), np.reshape(image.pixels, (-1, 4)).mean(axis=0)[:3].tolist()
        bpy.data.images.remove(image)
    for lamp, _ in found:
        lamp.hide_render = False


def matte():
    material = bpy.data.materials.new("Matte")
    inputs = addon("blender.base.compat").node_tree(material).nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (0.6, 0.6, 0.6, 1)
    inputs["Roughness"].default_value, inputs["Specular IOR Level"].default_value = 1, 0
    return material


start_file()
eight = figure_of_eight()
furnish(eight)
shown = {"properties": PROPERTIES, "rays": rays_at_scenery(eight), "posts": corners_of_posts(eight)}
levels.save(FOLDER / "eight.blend")

start_file()
straight = scene.make_track(scene.point_curve([(0, y, 0) for y in range(0, 1001, 100)]))
levels.place("START", (0, 10, 0), straight)  # too soon for a grid to fit behind it
shown["lamps"] = list(lamps_over_a_floor())
levels.save(FOLDER / "straight.blend")

start_file()
turns = np.linspace(0, 2 * np.pi, 14, endpoint=False)
circle = [(300 * np.cos(turn), 300 * np.sin(turn), 0) for turn in turns]
ring = scene.make_track(scene.point_curve(circle, "BEZIER", closed=True))
levels.save(FOLDER / "before.blend")
corner = ring.data.splines[0].bezier_points[1]
corner.co *= 2
bpy.ops.momentum.rebuild()
levels.save(FOLDER / "after.blend")
(FOLDER / "shown.json").write_text(json.dumps(shown))
