"""Scenery, records, baking, presets and the `race` verb."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Vector

from support import scene
from support.bots import best_of, driven, keys_of, outdated_by
from support.scene import addon, make_track, point_curve

RING = [(150 * np.cos(a), 100 * np.sin(a), 0) for a in np.linspace(0, 2 * np.pi, 8, endpoint=False)]


def course_of(curve):
    return addon("blender.course.courses").read_course(bpy.context.scene, curve)


def add_scenery(location, size):
    settings = bpy.context.scene.momentum
    settings.scenery = settings.scenery or bpy.data.collections.new("Scenery")
    bpy.ops.mesh.primitive_cube_add(size=1, location=location, scale=size)
    settings.scenery.objects.link(bpy.context.active_object)


def coast(curve, speed, seconds, lateral=0.0, **inputs):
    racers = addon("sim.drivers.racer")
    racer = racers.Racer(course_of(curve), "", racers.Start(0, 50.0, lateral, speed))
    path = []
    for _ in range(round(seconds * 120)):
        racer.step(addon("sim.base.tuning").Inputs(**inputs))
        path.append(racer.vehicle.center)
    return racer, np.array(path)


@pytest.fixture
def road():
    curve = point_curve([(0, 0, 0), (0, 600, 0)])
    curve.location = (1000, 0, 0)
    return make_track(curve)


@pytest.fixture
def ring():
    return make_track(point_curve(RING, "BEZIER", closed=True))


@pytest.mark.parametrize("speed", [30.0, 300.0])
def test_a_thin_wall_of_scenery_stops_the_car(road, speed):
    add_scenery((1000, 90, 2), (30, 0.02, 6))
    racer, path = coast(road, speed, 2)
    assert 87 < path[:, 1].max() < 89.9
    assert (racer.wall_hits, path[:, 2].max() < 2) == (1, True)


@pytest.mark.parametrize("aside", [0.0, 0.5])
def test_a_thin_post_is_hit(road, aside):
    add_scenery((1000 + aside, 90, 2), (0.2, 0.2, 6))
    assert coast(road, 60.0, 1.5)[0].wall_hits


def test_the_car_hovers_on_scenery_on_and_beyond_the_road(road):
    add_scenery((1000, 150, 0.1), (16, 60, 0.6))
    _, path = coast(road, 40.0, 3.2, throttle=0.1)
    assert path[np.abs(path[:, 1] - 165) < 5, 2] == pytest.approx(1.4, abs=0.02)

    road.momentum.profile = "OPEN"
    add_scenery((1000, 300, -3), (900, 900, 2))
    racer, path = coast(road, 30.0, 8, lateral=7.0, steer=0.1, throttle=0.1)
    assert (racer.vehicle.contact, racer.respawns) == (None, 0)
    assert path[-1, 2] == pytest.approx(-1, abs=0.02)


def test_scenery_hides_an_anchor_and_cuts_the_rope(road):
    bpy.context.scene.cursor.location = (1040, 130, 10)
    bpy.ops.momentum.add_anchor()
    assert coast(road, 30.0, 1.5, hook=True)[0].hook.anchor
    add_scenery((1020, 110, 5), (1, 10, 30))
    assert coast(road, 30.0, 0.2, hook=True)[0].hook.anchor
    assert coast(road, 30.0, 1.5, hook=True)[0].hook.anchor is None


def drive_laps(curve, laps, skill):
    """As a session does, with a bot at the player's controls."""
    race, done = driven(curve, laps, skill)
    for lap in done:
        addon("blender.drive.laps.records").enter(curve, lap, keys_of(curve))
    addon("blender.sync.track_memory").of(curve).last_run = race.recording
    return race


def test_the_best_lap_and_its_ghost_are_kept_in_the_file(ring, tmp_path):
    best = min(drive_laps(ring, 2, 0.9).racers[0].timing.times)
    drive_laps(ring, 1, 0.5)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    record = best_of(bpy.data.objects["Track"]).lap
    assert record.time == pytest.approx(best, abs=1e-4)
    assert record.ghost.duration == pytest.approx(best, abs=0.06)


@pytest.mark.parametrize(
    ("change", "outdated"),
    [
        ("curve.momentum.tolerance = 0.1; curve.location.x = 50; curve.name = 'Other'", None),
        ("curve.momentum.width = 20", "track"),
        ("curve.data.splines[0].bezier_points[2].co.z = 1", "track"),
        ("bpy.ops.momentum.place(kind='PAD', location=(0, 100, 0))", "track"),
        ("bpy.context.scene.momentum.car.grip = 5", "car"),
    ],
)
def test_a_record_is_marked_out_of_date_by_what_a_car_would_notice(ring, change, outdated):
    drive_laps(ring, 1, 1.0)
    exec(change, {"bpy": bpy, "curve": ring})
    bpy.ops.momentum.rebuild()
    assert outdated_by(ring) == outdated
    assert ring.momentum.record.laps[0].sectors


@pytest.mark.parametrize(
    ("change", "outdated"),
    [
        ("rock.name = 'Other'; rock.select_set(False); rock.color[0] = 0", None),
        ("rock.location.x += 50; curve.location.x += 50", None),
        ("bpy.ops.object.mode_set(mode='EDIT')", None),
        ("rock.location.x += 0.1", "scenery"),
        ("rock.rotation_euler.z = 0.1", "scenery"),
        ("rock.data.vertices[0].co *= 0.5", "scenery"),
        ("rock.modifiers.new('Bevel', 'BEVEL')", "scenery"),
        ("rock.hide_set(True)", "scenery"),
        ("bpy.context.scene.momentum.scenery = None", "scenery"),
    ],
)
def test_a_record_is_marked_out_of_date_by_a_change_of_scenery(road, change, outdated):
    add_scenery((30, 0, 0), (4, 4, 4))
    drive_laps(road, 1, 1.0)
    assert outdated_by(road) is None
    exec(change, {"bpy": bpy, "curve": road, "rock": bpy.context.active_object})
    assert outdated_by(road) == outdated


def test_moving_an_anchor_that_follows_no_track_outdates_a_record(road):
    markers = addon("blender.sync.markers.settling")
    bpy.data.batch_remove(markers.beacon().objects)
    anchor = markers.add_marker("ANCHOR", Vector((30, 0, 9)), None, bpy.context.collection)
    assert anchor.instance_collection.objects, "a beacon that was deleted is made again"
    drive_laps(road, 1, 1.0)
    assert outdated_by(road) is None
    anchor.location.z += 1
    assert outdated_by(road) == "track"


def test_a_panel_learns_after_a_moment_that_a_record_is_out_of_date(road):
    records, current = addon("blender.drive.laps.records"), bpy.context.scene
    drive_laps(road, 1, 1.0)
    for grip, before, after in ((5, None, [("car",)]), (4, [("car",)], [()])):
        current.momentum.car.grip = grip
        assert records.last_differences(current, road) == before
        assert bpy.app.timers.is_registered(records.review)
        records.cancel_review()
        records.review()  # timers do not run in the background
        assert records.last_differences(current, road) == after


def course_of_every_kind():
    """Has every profile, a gap, every marker, every prop and scenery."""
    profile = point_curve([(-1, 0.3, 0), (0, 0, 0), (1, 0.2, 0)])
    points = [(20 * (n % 2), 100 * n, n) for n in range(12)]
    curve = make_track(point_curve(points, "BEZIER"))
    for number, kind in enumerate(("HALF_PIPE", "TUBE", "CAGE", "CUSTOM", "GAP")):
        scene.select_points(curve, 2 * number + 1, 2 * number + 2)
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.momentum.add_section()
        bpy.ops.object.mode_set(mode="OBJECT")
        section = curve.momentum.sections[number]
        section.profile_curve, section.is_gap = profile, kind == "GAP"
        section.profile = "OPEN" if kind == "GAP" else kind
    # The pad is on flat road. One in a blend has moved since 0.1.0, with the blend's surface.
    for kind, y in (("START", 50), ("PAD", 30), ("CHECKPOINT", 250)):
        bpy.ops.momentum.place(kind=kind, location=(10, y, 0))
    bpy.context.scene.cursor.location = (60, 40, 10)
    bpy.ops.momentum.add_anchor()
    for kind in bpy.ops.momentum.add_prop.get_rna_type().properties["kind"].enum_items:
        bpy.context.scene.cursor.location.y += 10
        bpy.ops.momentum.add_prop(kind=kind.identifier)
    add_scenery((-60, 0, 0), (4, 5, 6))
    return curve


def test_the_keys_of_laps_are_those_that_users_have_saved():
    """Release 0.1.0 computed these. If they change, every user's best lap goes out of date."""
    released = ("b46142dbf534f57c4693197ae75d6ba4", "71857576257465c7", "cf817701e8b1fb9b")
    keys = keys_of(course_of_every_kind())
    assert (keys.track_key, keys.tuning, keys.scenery_key) == released


@pytest.mark.parametrize(
    ("vehicle", "key"),
    [
        ("HOVER", "2619e462c7d60508"),
        ("ARCADE", "c5eb273a1e1526f0"),
        ("FLYER", "db2e82f128a7956c"),
        ("MONOWHEEL", "d17be1e504c3d9b8"),
    ],
)
def test_the_keys_of_tunings_are_those_that_users_have_saved(road, vehicle, key):
    car = bpy.context.scene.momentum.car
    car.handling, car.grip, car.mass, car.air_brake = vehicle, 5.1, 1000, 0.00001
    assert keys_of(road).tuning == key


def test_scenery_is_solid_while_it_is_being_edited(road):
    add_scenery((30, 0, 0), (4, 4, 4))
    bpy.ops.object.mode_set(mode="EDIT")
    assert len(course_of(road).scenery.corners) == 12


@pytest.mark.parametrize("source", ["LAST", "GHOST"])
def test_a_baked_run_plays_the_path_that_was_driven(ring, source):
    ring.location = (30, 0, 7)
    race = drive_laps(ring, 1, 1.0)
    driven = [again.racers[0].vehicle.center for again in race.recording.replay()]
    bpy.ops.momentum.bake_run(source=source)
    current = bpy.context.scene
    assert current.frame_end == pytest.approx(len(driven) / 5, abs=8)
    car = bpy.data.objects["Player" if source == "LAST" else "Best Lap"]
    for frame in (25, 100, 200):
        current.frame_set(frame)
        wanted = np.add(driven[5 * (frame - 1)], ring.location)
        assert np.linalg.norm(wanted - tuple(car.matrix_world.translation)) < 0.7
        seen = current.camera.matrix_world.inverted() @ car.matrix_world.translation
        assert seen.z < -7
        assert abs(seen.x) < 3
    assert not any(obj.animation_data and obj.animation_data.drivers for obj in bpy.data.objects)


def test_any_object_can_be_the_body_of_baked_bots(ring):
    bpy.ops.mesh.primitive_monkey_add(location=(500, 0, 0))
    bpy.context.scene.momentum.car.body = monkey = bpy.context.active_object
    bpy.ops.momentum.bake_run(source="BOT", cars=3)
    bpy.context.scene.frame_set(60)
    found = bpy.context.evaluated_depsgraph_get().object_instances
    places = [
        i.matrix_world.translation.copy()
        for i in found
        if i.is_instance and i.object.original == monkey
    ]
    cars = [bpy.data.objects[f"Bot {n}"].matrix_world.translation for n in (1, 2, 3)]
    assert np.allclose(sorted(map(tuple, places)), sorted(map(tuple, cars)), atol=1e-3)
    assert tuple(monkey.location) == (500, 0, 0)


def test_baking_nothing_says_so_and_changes_nothing(ring):
    before = scene.census()
    for source, cause in (("LAST", "not been driven"), ("GHOST", "no best lap")):
        with pytest.raises(RuntimeError, match=cause):
            bpy.ops.momentum.bake_run(source=source)
    assert scene.census() == before


def test_presets_load_save_and_can_all_lap(ring):
    car = bpy.context.scene.momentum.car
    car.mass = 1234
    bpy.ops.momentum.car_preset(name="Mine")
    presets = {
        p.stem: p
        for folder in bpy.utils.preset_paths("momentum/car")
        for p in Path(folder).glob("*.py")
    }
    assert len(presets) == 12
    tunings = {}
    for name, path in presets.items():
        bpy.ops.script.execute_preset(filepath=str(path), menu_idname="MOMENTUM_PT_car_presets")
        tunings[name] = car.tuning()
        assert addon("analysis.checks.check").check_course(course_of(ring)).lap.respawns == 0
    presets["Mine"].unlink()
    assert (tunings["Standard"], tunings["Mine"].mass) == (addon("sim.base.tuning").Tuning(), 1234)
    assert len(set(tunings.values())) == 12


def test_the_race_verb_reports_standings(ring, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    words = ["race", tmp_path / "a.blend", "--cars", 3, "--laps", 2, "--json", tmp_path / "r.json"]
    assert addon("cli.main").main([str(word) for word in words]) == 0
    result = json.loads((tmp_path / "r.json").read_text())
    times = [entry["time"] for entry in result["standings"]]
    assert (len(times), times) == (3, sorted(times))
    assert result["simulated_seconds"] == pytest.approx(times[-1], abs=0.01)
    for entry in result["standings"]:
        assert (entry["finished"], entry["respawns"]) == (True, 0)
        assert entry["time"] / 2.3 < entry["best_lap"] <= entry["time"] / 2


def test_a_race_that_cannot_be_finished_ends(tmp_path):
    make_track(point_curve([(0, 0, 0), (0, 200, 0), (0, 20, 0)]))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    addon("cli.main").main(
        ["race", str(tmp_path / "a.blend"), "--cars", "1", "--json", str(tmp_path / "r")]
    )
    (entry,) = json.loads((tmp_path / "r").read_text())["standings"]
    assert (entry["finished"], entry["time"]) == (False, None)
