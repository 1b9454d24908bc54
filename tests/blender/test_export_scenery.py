"""What goes out besides the track, in each format, and what the report says of the rest."""

import json

import bpy
import numpy as np
import pytest

from support import levels, scene
from support.levels import add_box, add_lamp, export_here, l_track, read_back, save
from support.scene import addon

MODELS = {"gltf": "Track.glb", "unity": "Track.fbx", "unreal": "Track.fbx", "obj": "Track.obj"}


def scenery():
    home = bpy.context.scene.momentum.scenery = bpy.data.collections.new("Scenery")
    bpy.context.scene.collection.children.link(home)
    return home


def corners(objects):
    return np.unique(scene.triangles(objects).reshape(-1, 3).round(2), axis=0)


def exported(folder, target="gltf"):
    (outcome,) = export_here(save(folder / "a.blend"), target)
    assert outcome.error is None
    return outcome, json.loads((folder / target / "0/Track.track.json").read_bytes())


@pytest.mark.parametrize("target", MODELS)
def test_scenery_goes_out_with_its_collision_and_lamps_where_the_format_has_them(tmp_path, target):
    l_track()
    solid = scenery()
    rock, cloud = (
        add_box("Rock", (40, 50, 3), (4, -6, 8), solid),
        add_box("Cloud", (0, 9, 70), (9,) * 3),
    )
    stand_in = add_box("Stand-In", (-40, 50, 3), (2, 2, 2), solid)
    stand_in.hide_render, cloud.parent = True, rock
    cloud.rotation_euler.z = 0.5  # under a stretched parent, which shears it
    spot = add_lamp("SPOT", (5, 6, 27), 4000)
    spot.rotation_euler = (0.4, 0, 1)
    bpy.context.view_layer.update()
    seen, hit, pose = corners([rock, cloud]), corners([rock, stand_in]), np.array(spot.matrix_world)

    outcome, document = exported(tmp_path, target)
    assert not outcome.warnings
    assert [own["name"] for own in document["objects"]] == ["Cloud", "Rock"]
    folder, prefix = tmp_path / target / "0", "SM_" * (target == "unreal")
    found = read_back(folder / MODELS[target])
    named = [found[prefix + own["node"]] for own in document["objects"]]
    assert corners(named) == pytest.approx(seen, abs=0.011)
    lamps = [obj for obj in bpy.context.scene.objects if obj.type == "LIGHT"]
    if target == "obj":
        assert outcome.left_behind["lights, which this format cannot hold"] == ["Spot"]
    else:
        (lamp,) = lamps
        assert lamp.data.type == "SPOT" and lamp.data.spot_size == pytest.approx(np.pi / 4)
        assert lamp.matrix_world.translation[:] == pytest.approx(pose[:3, 3], abs=1e-3)
        assert lamp.matrix_world.col[2].xyz.normalized()[:] == pytest.approx(pose[:3, 2], abs=1e-3)
    collision = read_back(folder / "collision" / MODELS[target])
    assert corners([collision[f"{prefix}Scenery_Collision"]]) == pytest.approx(hit, abs=0.011)


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_lamp_is_as_strong_in_any_unit_and_goes_out_with_each_copy(tmp_path, unit):
    """A point of 4 pi^2 W makes white at 1 m look as bright as a glow of strength 1, which
    is 1 nit in glTF and takes pi candela."""
    bpy.context.scene.unit_settings.scale_length = unit
    curve = scene.make_track(scene.point_curve([(0, 0, 0), (0, 200 / unit, 0)]))
    repeat = levels.add_posts(curve, 100)
    add_lamp("POINT", (0, 0, 0), 4 * np.pi**2 / unit**2).parent = repeat.object
    repeat.use_children = True
    exported(tmp_path)
    model = levels.glb_json(tmp_path / "gltf/0/Track.glb")
    posts = sum(node["name"].startswith("Repeat") for node in model["nodes"])
    lights = model["extensions"]["KHR_lights_punctual"]["lights"]
    assert posts >= 4 and [own["intensity"] for own in lights] == pytest.approx([np.pi] * posts)


def test_the_report_says_why_each_thing_stays_behind_and_warns_of_none(tmp_path):
    curve, other = l_track(), l_track("Z")
    other.location.x = 3000
    levels.add_posts(curve).object.name = "Post"
    levels.place("ANCHOR", (3040, 150, 25), other)
    bpy.context.scene.momentum.car.body = add_box("Car", (0, 0, -9), (1, 1, 1))
    add_box("Backup", (0, 0, 9), (1, 1, 1)).hide_set(True)
    add_box("Cutter", (0, 0, 9), (1, 1, 1)).hide_render = True
    bpy.ops.object.text_add()
    bpy.ops.object.camera_add()
    add_lamp("SUN", (0, 0, 0), 0)
    bpy.context.scene.world = bpy.data.worlds.new("Night")
    first, second = export_here(save(tmp_path / "a.blend"))
    assert not first.warnings and not second.warnings
    assert first.left_behind == {
        "only the source of copies": ["Post"],
        "part of another track": ["Z"],
        "out of the hook's range": ["Anchor"],
        "the car's body": ["Car"],
        "hidden in the viewport or in renders": ["Backup", "Cutter"],
        "not a mesh or a light": ["Camera"],
        "giving no light": ["Sun"],
        "drawn only by the game target": ["Night"],
    }
    document = json.loads((tmp_path / "gltf/0/Track.track.json").read_bytes())
    assert [own["name"] for own in document["objects"]] == ["Text"]


def test_a_baked_run_stays_behind_under_any_name(tmp_path):
    baking, stage = addon("blender.drive.baking.bake"), bpy.context.scene
    curve = scene.make_track(scene.point_curve([(0, 0, 0), (0, 120, 0)]))
    run = addon("blender.drive.baking.runs").bots_run(stage, curve, 1, 1)
    camera = baking.bake(stage, curve, run, addon("sim.race.camera").View.CHASE).cuts[0].camera
    camera.users_collection[0].name, name = "Film", camera.name
    outcome, document = exported(tmp_path)
    assert document["objects"] == [] and name in outcome.left_behind["part of a baked run"]


def test_what_one_track_reveals_is_not_solid_for_the_next(tmp_path):
    ground = add_box("Ground", (0, 0, -50), (9, 9, 1), scenery())
    for curve in (l_track(), l_track("Z")):
        terrain = curve.momentum.terrains.add()
        terrain.is_fitted, terrain.object = False, ground
    ground.hide_set(True)
    for number, outcome in enumerate(export_here(save(tmp_path / "a.blend"))):
        assert outcome.warnings == [
            "Exported although hidden in the viewport or in renders: Ground"
        ]
        (path,) = (tmp_path / f"gltf/{number}/collision").iterdir()
        assert not any("Scenery" in node["name"] for node in levels.glb_json(path)["nodes"])


@pytest.mark.parametrize("is_solid", [False, True])
def test_a_missing_texture_fails_the_track_only_if_cars_can_hit_its_object(tmp_path, is_solid):
    l_track()
    image = bpy.data.images.new("Gone", 1, 1)
    image.source, image.filepath = "FILE", str(tmp_path / "gone.png")
    rock = add_box("Rock", (40, 0, 0), (1, 1, 1), scenery() if is_solid else None)
    rock.data.materials.append(levels.textured("Stone", image))
    (outcome,) = export_here(save(tmp_path / "a.blend"))
    (message,) = [outcome.error] if is_solid else outcome.warnings
    assert "gone.png is missing" in message and ("Rock is left behind" in message) != is_solid


def test_a_lawn_of_too_many_blades_stays_behind_with_a_warning(tmp_path):
    l_track()
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=320, y_subdivisions=320)
    lawn = bpy.context.active_object
    lawn.name, lawn.instance_type = "Lawn", "VERTS"
    add_box("Blade", (0, 0, 0), (1, 1, 1)).parent = lawn
    add_box("Rock", (40, 0, 0), (1, 1, 1))
    outcome, document = exported(tmp_path)
    (warning,) = outcome.warnings
    assert "over 100,000 objects" in warning and "Lawn is left behind" in warning
    assert [own["name"] for own in document["objects"]] == ["Rock"]


def test_a_procedural_color_goes_out_as_its_mean_and_not_as_white(tmp_path):
    l_track()
    material = bpy.data.materials.new("Tiles")
    tree = addon("blender.base.compat").node_tree(material)
    checker = tree.nodes.new("ShaderNodeTexChecker")
    checker.inputs["Color1"].default_value = (0.4, 0, 0, 1)
    checker.inputs["Color2"].default_value = (0, 0.2, 0, 1)
    tree.links.new(checker.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    add_box("Floor", (0, 0, -9), (9, 9, 1)).data.materials.append(material)
    outcome, _ = exported(tmp_path)
    written = levels.glb_json(tmp_path / "gltf/0/Track.glb")["materials"]
    (tiles,) = (own["pbrMetallicRoughness"] for own in written if own["name"] == "Tiles")
    assert tiles["baseColorFactor"] == pytest.approx((0.2, 0.1, 0, 1))
    assert ["Tiles (Base Color)"] in outcome.left_behind.values()


def test_a_renamed_chunk_changes_no_other_name(tmp_path):
    curve = scene.make_track(scene.point_curve([(0, y, 0) for y in range(0, 601, 100)]))
    count = len(scene.chunks(curve))
    scene.chunks(curve)[1].name = "Bridge-col"
    names = [chunk["name"] for chunk in exported(tmp_path)[1]["chunks"]]
    assert int(names.pop(1).removeprefix("Road_")) > count > 2
    assert names == [f"Road_{number:03}" for number in range(1, count + 1) if number != 2]
