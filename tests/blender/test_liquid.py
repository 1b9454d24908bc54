"""The playground's diving board, and how liquid is shown in a drive and in a bake."""

import bpy
import numpy as np
import pytest
from mathutils import Vector

from support.reference import ROOT
from support.scene import addon, make_track, point_curve


def race_on(curve, mode, **setup):
    inputs = addon("blender.drive.setups").inputs_for(bpy.context.scene, curve, mode)
    course = addon("blender.course.courses").build_course(bpy.context.scene, inputs)
    races = addon("replay.recording")
    return races.RecordedRace(course, races.Setup(**setup))


def test_a_walker_climbs_to_a_trigger_whose_ball_knocks_the_diver_into_the_pool():
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_scenes/playground.blend"))
    race = race_on(addon("blender.sync.tracks").active_track(bpy.context), "WALK")
    inputs, world, walker = addon("sim").Inputs, race.world, race.racers[0].vehicle
    diver = [item for item in world.items if item.prop.name == "Diver"]
    (water,) = (each for each in world.waters if each.pool.name == "Diving Pool")

    def until(happened, seconds, **keys):
        for _ in range(round(seconds * 120)):
            race.step([inputs(**keys)])
            if happened():
                return
        pytest.fail(f"Not by {race.time:.1f} s")

    def gap():
        ball = Vector(world.items[-1].body.position)
        return min((ball - Vector(item.body.position)).length - item.reach for item in diver) - 0.6

    until(lambda: walker.body.forward[0] < -0.75, 0.5, steer=-1.0)
    treads = set()

    def climbs():
        treads.add(round(walker.center[2] - 0.9, 1))
        return world.fired

    until(climbs, 3, throttle=1.0, left_air_brake=True)
    assert treads == {0.0, 0.3, 0.6, 0.9, 1.2, 1.5}
    assert world.fired == {"Diving Trigger": 1}
    assert len(world.items) == len(race.course.props.bodies) + 1
    assert water.is_calm and all(item.pose == item.prop.pose for item in diver)
    until(lambda: gap() < 0.05, 0.6)
    until(lambda: all(water.distance_to(item.body.position) == 0 for item in diver[1:3]), 1.5)
    assert len(water.spray.drops) > 20
    until(lambda: not diver[0].inverse_mass, 20)
    assert all(water.distance_to(item.body.position) < item.reach for item in diver)
    assert diver[1].body.position[2] == pytest.approx(1.2, abs=0.16)
    assert water.volume == pytest.approx(9 * 12 * 1.2, rel=1e-6)
    assert walker.center[2] == pytest.approx(2.4) and not race.racers[0].respawns


def test_the_diving_board_is_in_no_cars_way():
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_scenes/playground.blend"))
    race = race_on(addon("blender.sync.tracks").active_track(bpy.context), "DRIVE")
    assert not addon("analysis.checks.check").check_course(race.course).findings


@pytest.fixture
def splash():
    """A track, and a drive in which a ball falls in a turned pool, after a countdown."""
    curve = point_curve([(0, 0, 0), (0, 300, 0)])
    curve.location = (1000, 0, 0)
    make_track(curve)
    for kind, z in (("BALL", 3), ("POOL", 0)):
        bpy.context.scene.cursor.location = (1000, 80, z)
        bpy.ops.momentum.add_prop(kind=kind)
    bpy.data.objects["Ball"].momentum.prop.mass = 2000
    bpy.data.objects["Pool"].rotation_euler.z = 0.5
    bpy.context.view_layer.update()
    race = race_on(curve, "RACE", laps=1)
    while race.time < 0.9:
        race.step([addon("sim").Inputs()])
    return curve, race


def live_copies(race):
    stand_ins, collection = addon("blender.props.stand_ins"), bpy.context.scene.collection
    copies = stand_ins.StandIns(collection, race.course.props, Vector((1000, 0, 0)), 0)
    for obj, points_at in copies.skins:
        stand_ins.set_points(obj, points_at(stand_ins.snapshot(race.world, 1.0)))
    bpy.context.view_layer.update()
    return [obj for obj, _ in copies.skins]


def vertices(obj):
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])


def baked_drops(frame):
    """The place and the radius of each drop, by its ID."""
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    return {
        each.persistent_id[:]: np.array(
            [*each.matrix_world.translation, each.matrix_world.median_scale]
        )
        for each in bpy.context.evaluated_depsgraph_get().object_instances
        if each.is_instance and each.parent.name.startswith("Pool Spray")
    }


@pytest.mark.in_both_halves
def test_a_bake_has_the_waves_and_spray_of_its_drive_and_no_drop_jumps(splash):
    curve, race = splash
    frame = 1 + len(race.recording.inputs) / 5 - 0.2  # at 24 a second, from the first step
    surface, drops = map(vertices, live := live_copies(race))
    bpy.data.batch_remove(live)
    for _ in range(180):
        race.step([addon("sim").Inputs()])
    addon("blender.sync.track_memory").of(curve).last_run = race.recording
    bpy.ops.momentum.bake_run(source="LAST", view="CHASE", use_sound=False)

    baked = np.array([drop for drop in baked_drops(frame).values() if drop[3] > 1e-3])
    drops = drops.reshape(-1, 6, 3)
    drops = drops[np.ptp(drops[..., 2], axis=1) > 2e-3]
    assert len(drops) == len(baked) > 30
    assert baked[:, :3] == pytest.approx(drops.mean(axis=1), abs=2e-3)
    assert baked[:, 3] == pytest.approx(np.ptp(drops[..., 2], axis=1) / 2, abs=1e-3)
    assert np.ptp(surface[:2048, 2]) > 0.1
    assert vertices(bpy.data.objects["Pool.001"]) == pytest.approx(surface, abs=0.01)

    # Through a shutter, each drop that is seen keeps its ID, and goes no faster than it can.
    for middle in range(int(frame) - 6, bpy.context.scene.frame_end, 3):
        before, after = baked_drops(middle - 0.5), baked_drops(middle + 0.5)
        for number in (n for n, drop in (*before.items(), *after.items()) if drop[3] > 1e-3):
            assert np.linalg.norm(after[number] - before[number]) < 10 / 24
    assert not baked_drops(1)


def test_a_long_bake_keeps_its_shape_keys_for_the_splashes():
    """A vertex drifts for 3,000 frames, and is shaken hard for 60 of them."""
    frames = np.arange(3000)
    heights = 0.01 * np.sin(frames / 40) + np.sin(frames * 1.3) * (abs(frames - 1000) < 30)
    obj = bpy.data.objects.new("Point", bpy.data.meshes.new("Point"))
    obj.data.vertices.add(1)
    addon("blender.drive.baking.keying").key_shapes(
        obj, lambda z: np.array([[0, 0, z]]), heights.tolist(), 0
    )
    keys = obj.data.shape_keys
    (curve,) = addon("blender.base.compat").fcurves(keys)
    times, shapes = np.array([(key.frame, key.data[0].co.z) for key in keys.key_blocks]).T
    shown = np.interp([curve.evaluate(frame) for frame in frames], times, shapes)
    assert len(shapes) <= 600
    assert shown == pytest.approx(heights, abs=1e-3)


def test_a_ball_that_is_thrown_again_does_not_streak_there(splash):
    curve, race = splash
    for number in range(10):
        race.throw(addon("props.model").Throw((50.0 + 5 * number, 0.0, 50.0), (0.0, 0.0, 0.0)))
        for _ in range(5):
            race.step([addon("sim").Inputs()])
    addon("blender.sync.track_memory").of(curve).last_run = race.recording
    bpy.ops.momentum.bake_run(source="LAST", view="CHASE", use_sound=False)
    for name, places in (("Thrown Ball", {50, 90}), ("Thrown Ball.001", {55, 95})):
        path = addon("blender.base.compat").fcurves(bpy.data.objects[name])
        x = next(each for each in path if (each.data_path, each.array_index) == ("location", 0))
        times = np.arange(1, bpy.context.scene.frame_end + 1, 0.25)
        assert {round(x.evaluate(time)) - 1000 for time in times} == {0, *places}


@pytest.mark.in_both_halves
def test_waves_show_in_solid_shading_in_the_pools_own_color(splash):
    paint = bpy.data.objects["Pool"].material_slots[0].material
    addon("blender.look.graph").inputs_of(paint)["Color"].default_value = (0.0, 1.0, 0.0, 1.0)
    surface, _ = live_copies(splash[1])
    mesh = surface.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    tones = np.array([corner.uv.x for corner in mesh.uv_layers.active.data])[: 63 * 31 * 4]
    pixels = np.reshape(surface.active_material.node_tree.nodes.active.image.pixels[:], (-1, 4))
    colors = pixels[(tones * len(pixels)).astype(int)]
    assert np.ptp(colors[:, 1]) > 0.4
    assert colors[0, 1] > 0.8 and colors[0, [0, 2]].max() < 0.05  # in a corner, which is still


def test_a_pool_keeps_a_material_of_the_users(splash):
    own = bpy.data.objects["Pool"].material_slots[0].material = bpy.data.materials.new("Lava")
    surface, _ = live_copies(splash[1])
    assert surface.data.materials[:] == [own] and not surface.modifiers
    uvs = np.array([corner.uv for corner in surface.data.uv_layers.active.data])
    places = np.array([surface.data.vertices[loop.vertex_index].co for loop in surface.data.loops])
    assert uvs == pytest.approx(places[:, :2] / (8, 16) + 0.5, abs=1e-6)


def test_a_new_pool_is_light_and_its_liquid_fills_it_whichever_of_its_axes_is_up():
    curve = make_track(point_curve([(0, 0, 0), (0, 300, 0)]))
    curve.location.x = 1000
    bpy.ops.momentum.add_prop(kind="POOL")
    pool = bpy.context.active_object
    assert len(pool.data.vertices) < 300
    for turn in ((0, 0, 0.5), (np.pi / 2, 0, 0.5), (0, -np.pi / 2, 2), (np.pi, 0, 1)):
        pool.rotation_euler = turn
        bpy.context.view_layer.update()
        liquid, box = vertices(live_copies(race_on(curve, "DRIVE"))[0]), vertices(pool)
        for reach in (np.min, np.max):
            assert reach(liquid, axis=0) == pytest.approx(reach(box, axis=0), abs=1e-3)
