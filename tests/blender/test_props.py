"""Props as objects, walking on scenery, and bakes of both."""

import json

import bpy
import numpy as np
import pytest
from mathutils import Vector

from support import levels, scene
from support.bots import keys_of
from support.scene import addon, make_track, point_curve


@pytest.fixture
def road():
    curve = point_curve([(0, 0, 0), (0, 300, 0)])
    curve.location = (1000, 0, 0)
    return make_track(curve)


def add(kind, y, x=0.0):
    bpy.context.scene.cursor.location = (1000 + x, y, 0)
    assert bpy.ops.momentum.add_prop(kind=kind) == {"FINISHED"}
    return bpy.context.active_object


def course_of(curve, mode="DRIVE"):
    inputs = addon("blender.drive.setups").inputs_for(bpy.context.scene, curve, mode)
    return addon("blender.course.courses").build_course(bpy.context.scene, inputs)


def test_every_prop_is_read_in_track_space_at_its_objects_size(road):
    for number, kind in enumerate(addon("blender.props.adding").READY):
        add(kind, 20 + 20 * number)
    bpy.data.objects["Box"].scale = (2, 3, -1)
    props = course_of(road).props
    bodies = {body.name: body for body in props.bodies}
    assert bodies["Box"].pose.position == pytest.approx((0, 40, 1), abs=1e-3)
    assert (*bodies["Box"].half, bodies["Ball"].half[0]) == pytest.approx((2, 3, 1, 1))
    assert (bodies["Plane"].mass, len(props.triggers), len(props.pools)) == (0, 4, 1)
    tether = props.springs[-1]
    assert props.bodies[tether.second].name == "Wrecking Ball"
    assert tether.rest == pytest.approx(9, abs=1e-3)
    (throw,) = (trigger.throw for trigger in props.triggers if trigger.throw)
    assert throw.velocity[1] == pytest.approx(-30, abs=0.2)
    assert not bpy.data.objects["Launcher"].is_property_set("momentum")


def test_a_spring_joins_the_selection_and_survives_losing_an_end(road):
    ball = add("BALL", 50)
    assert not bpy.ops.momentum.add_spring.poll()
    bpy.ops.mesh.primitive_cube_add(location=(1000, 54, 1))
    bpy.ops.momentum.make_prop()
    ball.select_set(True)
    bpy.ops.momentum.add_spring()
    assert [spring.rest for spring in course_of(road).props.springs] == pytest.approx([4])
    bpy.data.objects.remove(ball)
    assert course_of(road).props.springs == ()


def test_moving_a_prop_outdates_a_best_lap_and_renaming_does_not(road):
    def key():
        return keys_of(road).fittings.encode()

    bare, ball = key(), add("BALL", 50)
    placed = key()
    ball.name = "Other"
    assert bare != placed == key()
    ball.location.x += 1
    assert key() != placed


@pytest.mark.parametrize("hide", [True, False])
def test_a_bake_moves_copies_of_the_props_and_not_the_props(road, hide):
    mine = [add("BANNER", 60), add("POOL", 100), add("DUMMY", 150), add("BALL", 200, 0.5)]
    add("LAUNCH", 120)
    hat = bpy.data.objects.new("Hat", None)
    hat.parent, hat.location = mine[-1], (0, 0, 1)
    bpy.context.collection.objects.link(hat)
    before = scene.triangles(mine)
    bpy.ops.momentum.bake_run(source="BOT", hide_props=hide)
    assert all(obj.animation_data is None and obj.hide_render == hide for obj in mine)

    def at(frame, name):
        bpy.context.scene.frame_set(frame)
        obj = bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())
        return scene.triangles([obj])

    frames = range(1, bpy.context.scene.frame_end, 4)
    for obj in mine:
        placed, start = at(1, obj.name), at(1, copy := f"{obj.name}.001")
        if obj.name == "Pool":  # its copy has a finer mesh
            for reach in (np.min, np.max):
                assert reach(start, (0, 1)) == pytest.approx(reach(placed, (0, 1)), abs=1e-3)
        else:
            assert np.abs(start - placed).max() < 0.05
        assert max(np.abs(at(frame, copy) - start).max() for frame in frames) > 0.1
    assert np.ptp(at(1, "Thrown Ball")[..., 0]) == 0 < np.ptp(at(frames[-1], "Thrown Ball")[..., 0])
    assert bpy.data.objects["Hat.001"].parent.name == "Ball.001"
    assert np.array_equal(scene.triangles(mine), before)
    assert len({body.name for body in course_of(road).props.bodies}) == 3


def test_the_track_json_lists_the_props_in_its_own_axes(road, tmp_path):
    for number, kind in enumerate(("BOX", "LAUNCH", "POOL", "WRECKING_BALL", "SLOW")):
        add(kind, 50 * (number + 1), 2)
    bpy.context.scene.momentum.car.handling = "ARCADE"
    source = levels.save(tmp_path / "scene.blend")
    addon("blender.export.worker").export_file(source, tmp_path / "out", "gltf")
    (path,) = (tmp_path / "out").rglob("*.json")
    document = json.loads(path.read_text())
    props = document["props"]
    box, launch = props["bodies"][0], props["triggers"][0]["launch"]
    assert (box["position"], box["forward"], box["width"]) == ([1002, 1, -50], [0, 0, -1], 2)
    assert (launch["position"], round(launch["velocity"][2])) == ([1002, 6, -160], 30)
    assert [props["bodies"][end]["mass"] for end in props["springs"][0]["ends"]] == [0, 1500]
    assert (props["pools"][0]["length"], document["car"]["handling"]) == (16, "arcade")


@pytest.mark.parametrize(
    ("sample", "preset"),
    [("oval", "Arcade_Racer"), ("cage_run", "Flyer_Dart"), ("oval", "Monowheel_Stunt")],
)
def test_the_bot_finishes_a_sample_with_each_handling_in_its_own_body(sample, preset):
    bpy.ops.momentum.add_sample(sample=sample.upper())
    path = bpy.utils.preset_find(preset, "momentum/car")
    bpy.ops.script.execute_preset(filepath=path, menu_idname="MOMENTUM_PT_car_presets")
    races = addon("replay.recording")
    curve = addon("blender.sync.tracks").active_track(bpy.context)
    *_, race = races.RecordedRace(course_of(curve), races.Setup(0, 1, 1)).steps()
    (racer,) = race.racers
    assert (race.is_over, racer.respawns) == (True, 0)
    assert type(racer.vehicle).__name__ == preset.split("_")[0]
    rig, collection = addon("blender.drive.rig").Rig, bpy.context.scene.collection
    rig(collection, "Own", 0, vehicle=racer.kind), rig(collection, "Hover", 0)
    assert len(bpy.data.meshes["Own Body"].polygons) != len(bpy.data.meshes["Hover Body"].polygons)


def test_a_walker_climbs_steps_stops_at_a_ledge_jumps_it_and_sets_off_a_trigger(road):
    settings = bpy.context.scene.momentum
    settings.scenery = bpy.data.collections.new("Scenery")
    for start, top in ((52, 0.3), (53, 0.6), (55, 1.3)):
        bpy.ops.mesh.primitive_cube_add(location=(1000, start + 10, 0), scale=(4, 10, top))
        settings.scenery.objects.link(bpy.context.active_object)
    add("BOOST", 58)
    races, inputs = addon("replay.recording"), addon("sim.base.tuning").Inputs
    start = addon("sim.drivers.racer").Start(0, 50.0)
    race = races.RecordedRace(course_of(road, "WALK"), races.Setup(start=start))

    def walk(seconds, jump=False):
        for _ in range(round(seconds * 120)):
            race.step([inputs(throttle=1.0, hook=jump)])
        return Vector(race.racers[0].vehicle.center) - Vector((0, 0, 0.9))

    assert walk(5)[:] == pytest.approx((0, 54.7, 0.6), abs=0.03)
    walk(0.1, jump=True)
    assert walk(3).z == pytest.approx(1.3, abs=0.01)
    assert race.world.fired == {"Boost Trigger": 1}
