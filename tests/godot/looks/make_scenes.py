"""Run in Blender: saves a small track in each look, and records how Blender shows it.

`views.json` has the cameras of the pictures, and `vehicles.json` the bounds of each part of each
vehicle at the end of a short drive. Both are along Blender's axes.
"""

import json
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Vector

sys.path.insert(0, str(Path(__file__).parents[2]))
from support import levels, scene
from support.scene import addon

FOLDER = Path(sys.argv[-1])
SIZE, FIELD = (192, 108), 1.5
WIDE = (45, -40, 35), (-0.35, 1, -0.1)
OVER_PAD = (10, 56, 12), (0, 0.5, -1)
photo, compat = addon("blender.stage.photo"), addon("blender.base.compat")
views, day = {}, {}


def new_track(unit=1.0):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.unit_settings.scale_length = unit
    curve = scene.point_curve(np.divide([(0, 0, 0), (0, 120, 0), (60, 200, 10)], unit), "BEZIER")
    curve.location = np.divide((10, 0, 5), unit)
    return scene.make_track(curve)


def new_cube(location, size, material):
    bpy.ops.mesh.primitive_cube_add(size=size, location=location)
    bpy.context.object.data.materials.append(material)
    return bpy.context.object


def new_material(name):
    material = bpy.data.materials.new(name)
    return material, compat.node_tree(material).nodes["Principled BSDF"]


def feed(socket, kind, *inputs, output=0):
    """Links a new node to a socket, and returns it."""
    node = socket.id_data.nodes.new(f"ShaderNode{kind}")
    socket.id_data.links.new(node.outputs[output], socket)
    for name, value in inputs:
        node.inputs[name].default_value = value
    return node


def render(name, level, view, seconds=0.0, is_lit=False):
    """Without bloom, which differs between versions of Blender by more than all else."""
    own = bpy.context.scene
    photo.configure(own, SIZE, "cycles", 5)
    photo.aim(photo.new_camera(own), *np.array(view, float), np.array([0, 0, 1.0]), FIELD)
    if is_lit:  # noise would darken it, so it has more samples, and only in the middle
        own.cycles.samples, own.render.use_border = 40, True
        own.render.border_min_x, own.render.border_max_x = 0.35, 0.65
        own.render.border_min_y, own.render.border_max_y = 0.25, 0.8
    own.render.use_compositing, own.render.fps = False, 60
    own.frame_set(round(60 * seconds))
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(FOLDER / f"{name}.png"))
    views[name] = {"level": level, "eye": view[0], "forward": view[1], "seconds": seconds}


def bounds_of_parts(kind, body, states):
    collection = bpy.context.scene.collection
    before = set(bpy.data.objects)
    rig = addon("blender.drive.rig").Rig(collection, "Rig", 0, body, vehicle=kind)
    for state in states:
        for obj, name, value in rig.values(state):
            setattr(obj, name, value)
    points = {}
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj, owner = instance.object, (instance.parent or instance.object).original
        if owner not in before and obj.type == "MESH" and instance.matrix_world.determinant():
            found = [instance.matrix_world @ vertex.co for vertex in obj.data.vertices]
            points.setdefault(owner.name.split()[1], []).extend(found)
    bpy.data.batch_remove(set(bpy.data.objects) - before)
    return {name: [np.min(p, 0).tolist(), np.max(p, 0).tolist()] for name, p in points.items()}


def record_vehicles(body):
    """Each drives round a tight bend, on the rope and scraping a wall."""
    anchor, scrape, throttle, pace = Vector((3, 2, 9)), Vector((1, 21, 0)), 0.6, 0.8
    turns = np.linspace(0, 1.5, 40)
    poses = [Matrix.Rotation(turn, 4, "Z") @ Matrix.Translation((20, 0, 0)) for turn in turns]
    state = addon("blender.drive.rig").RigState
    states = [state(pose, throttle, pace, anchor, scrape) for pose in poses]
    kinds = list(addon("sim.base.tuning").VehicleKind)
    cases = [(kind, None) for kind in kinds] + [(kinds[0], body), (kinds[-1], body)]
    drive = {"anchor": anchor[:], "scrape": scrape[:], "throttle": throttle, "pace": pace}
    drive["poses"] = [[*pose.translation, turn] for pose, turn in zip(poses, turns, strict=True)]
    drive["cases"] = [
        {"kind": kind, "has_body": bool(own), "bounds": bounds_of_parts(kind, own, states)}
        for kind, own in cases
    ]
    (FOLDER / "vehicles.json").write_text(json.dumps(drive))


# No stage, the user's colors, a car of their own, and a box that does not glow.
curve = new_track()
curve.momentum.look.palette = "EMBER"
levels.place("PAD", (10, 60, 5), curve)
new_cube((0, -200, 0), 10, new_material("Plaster")[0])
new_cube((0, -300, 0), 10, addon("blender.look.strip_looks").new_material("ICE"))
car = new_cube((300, 20, 7), 2, new_material("Car Paint")[0])
car.rotation_euler.z, car.scale.y = 0.3, 2
lamp = new_cube((0, 0.5, 1.5), 1, addon("blender.look.materials").shared_material("LIGHT"))
lamp.parent, lamp.scale.x = car, -1
bpy.context.scene.momentum.car.body = car
record_vehicles(car)
scene.activate(curve)
bpy.ops.momentum.rebuild()
levels.save(FOLDER / "bare.blend")
addon("blender.stage.stage").set_up(
    bpy.context.scene, addon("blender.edit.scenes").road_points([curve])
)
render("bare", "bare", WIDE)
views["box"] = views["bare"] | {"eye": (-9, -188, 3), "forward": (9, -12, -3)}  # dark in Blender
render("pad", "bare", OVER_PAD)
render("pad later", "bare", OVER_PAD, 0.15)

for theme, unit in (("city", 1.0), ("coast", 1.0), ("orbit", 0.1)):
    new_track(unit)
    assert bpy.ops.momentum.dress(theme=theme.upper(), seed=1) == {"FINISHED"}
    levels.save(FOLDER / f"{theme}.blend")
    render(theme, theme, WIDE)

# A world and a neon material with a node that cannot be translated, and a pattern that can.
curve = new_track()
bpy.context.scene.view_settings.view_transform = "Standard"
bpy.context.scene.view_settings.exposure = -1
bpy.context.scene.world = bpy.data.worlds.new("Checks")
color = compat.node_tree(bpy.context.scene.world).nodes["Background"].inputs[0]
feed(feed(color, "TexChecker", ("Scale", 1.5)).inputs["Color1"], "TexCoord")
odd = addon("blender.look.materials").new_material("PAD")
odd.name = 'Odd "one"'
feed(addon("blender.look.graph").inputs_of(odd)["Color"], "TexBrick")
new_cube((0, -200, 0), 10, odd)
marble, shader = new_material('Marble "\\ 大理石')
shader.inputs["Base Color"].default_value = (0, 0, 0, 1)
shader.inputs["Emission Strength"].default_value = 2
shader.inputs["Specular IOR Level"].default_value = 0
ramp = feed(shader.inputs["Emission Color"], "ValToRGB")
ramp.color_ramp.elements[0].position, ramp.color_ramp.elements[1].position = 0.4, 0.6
noise = feed(ramp.inputs[0], "TexNoise", ("Scale", 0.3), ("Detail", 1.5))
feed(feed(noise.inputs[0], "Mapping", ("Scale", (1, 2e-6, 0.5))).inputs[0], "NewGeometry")
new_cube((200, 0, 0), 20, marble)
boxed, shader = new_material("Boxed")
glow = feed(shader.outputs[0].links[0].to_socket, "Emission", ("Strength", 2))
texture = feed(glow.inputs[0], "TexImage")
texture.image, texture.projection = bpy.data.images.new("Corners", 2, 2, is_data=True), "BOX"
texture.image.pixels = (1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 1, 1, 1, 1)
texture.image.pack()
place = feed(texture.inputs[0], "Mapping", ("Scale", (0.05, 0.05, 0.05)))
feed(place.inputs[0], "TexCoord", output="Object")
new_cube((300, 0, 0), 20, boxed)
levels.save(FOLDER / "own.blend")
render("own box", "own", ((316, -15, 16), (-1, 1, -1)))
render("own sky", "own", ((45, -40, 35), (0.6, 1, 0.7)))
render("own pattern", "own", ((203, -19, 0), (-0.1, 1, 0)))

# Daylight from a Sky Texture, a lamp that casts shadows, and mirrored things of every kind.
curve = new_track()
bpy.context.scene.view_settings.view_transform = "Standard"
bpy.context.scene.world = bpy.data.worlds.new("Day")
background = compat.node_tree(bpy.context.scene.world).nodes["Background"]
background.inputs["Strength"].default_value = 0.03
sky = feed(background.inputs[0], "TexSky")
sky.sun_elevation, sky.sun_rotation = 0.6, 2.0
gray, shader = new_material("Gray")
shader.inputs["Base Color"].default_value = (0.4, 0.4, 0.4, 1)
shader.inputs["Specular IOR Level"].default_value = 0  # only Blender's gloss dims what is under it
spotted, shader = new_material("Spotted")
shader.inputs["Specular IOR Level"].default_value = 0
noise = feed(feed(shader.inputs["Base Color"], "ValToRGB").inputs[0], "TexNoise", ("Scale", 0.5))
feed(noise.inputs[0], "TexCoord", output="Object")
stops = shader.inputs["Base Color"].links[0].from_node.color_ramp.elements
stops[0].position, stops[1].position, stops[1].color = 0.45, 0.55, (0.6, 0.6, 0.6, 1)
for number, (name, material, mirror) in enumerate(
    (
        ("mirrored", gray, -1),
        ("mirrored shader", spotted, -1),
        ("mirrored prop", gray, -1),
        ("mirrored copies", spotted, -1),
        ("lamp", spotted, 1),
    ),
    1,
):
    x = 300 * number
    cube = new_cube((x, 0, 0), 6, material)
    cube.scale.y = mirror
    if name == "mirrored prop":
        cube.momentum.prop.kind = "BOX"
    elif name == "mirrored copies":
        row = bpy.data.objects.new("Row", bpy.data.meshes.new("Row"))
        row.data.from_pydata([(x, 0, -100 * n) for n in range(8)], [], [])
        bpy.context.scene.collection.objects.link(row)
        cube.parent, cube.location, row.instance_type = row, (0, 0, 0), "VERTS"
    elif name == "lamp":
        bpy.ops.object.light_add(type="POINT", location=(x, -6, 0))
        bpy.context.object.data.energy = 200
    day[name] = (x + 5, -5.5, 5), (-5, 5.5, -5.5)
levels.save(FOLDER / "day.blend")
for name, view in day.items():
    render(name, "day", view, is_lit=True)

new_track()
bpy.context.scene.world = bpy.data.worlds.new("Lost")
color = compat.node_tree(bpy.context.scene.world).nodes["Background"].inputs[0]
image = feed(color, "TexEnvironment").image = bpy.data.images.new("Lost", 1, 1)
image.source, image.filepath = "FILE", "//lost.hdr"
levels.save(FOLDER / "lost.blend")

(FOLDER / "views.json").write_text(json.dumps({"size": SIZE, "field": FIELD, "views": views}))
