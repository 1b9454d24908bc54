"""A best lap is kept for each version of the track, the scenery, the car and the rules."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from support import scene
from support.bots import best_of, driven, keys_of
from support.bots import enter_lap as enter
from support.scene import addon, make_track, point_curve

RING = [(150 * np.cos(a), 100 * np.sin(a), 0) for a in np.linspace(0, 2 * np.pi, 8, endpoint=False)]
STORED = Path(__file__).with_name("stored")


@pytest.fixture
def ring():
    return make_track(point_curve(RING, "BEZIER", closed=True))


def records():
    return addon("blender.drive.laps.records")


def drive(curve, skill=1.0):
    _, (lap,) = driven(curve, 1, skill)
    records().enter(curve, lap, keys_of(curve))
    return lap


def times(curve):
    return [lap.sectors[-1].split for lap in records().laps_of(curve)]


def differences(curve):
    scene.run_timers()
    return records().differences_of(bpy.context.scene, curve)


def reopen(folder, curve):
    name, path = curve.name, str(folder / "again.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)
    return scene.activate(bpy.data.objects[name])


def add_rock(location, size=(4, 5, 6)):
    settings = bpy.context.scene.momentum
    settings.scenery = settings.scenery or bpy.data.collections.new("Scenery")
    bpy.ops.mesh.primitive_cube_add(size=1, location=location, scale=size)
    settings.scenery.objects.link(bpy.context.active_object)
    return bpy.context.active_object


def add(kind, location):
    if kind == "ROCK":
        return add_rock(location)
    bpy.context.scene.cursor.location = location
    if kind == "ANCHOR":
        bpy.ops.momentum.add_anchor()
    else:
        bpy.ops.momentum.add_prop(kind=kind)
    return bpy.context.active_object


KINDS = ("ANCHOR", "ROCK", "BALL", "BOX", "WRECKING_BALL", "BANNER", "DUMMY", "LAUNCH", "POOL")


def furnish(curve):
    positions = scene.main_ribbon(curve).position
    for number, kind in enumerate(KINDS):
        scene.activate(curve)
        add(kind, positions[50 * number + 20] + curve.location)
    for kind, row in (("START", 10), ("PAD", 100), ("CHECKPOINT", 200)):
        scene.activate(curve)
        bpy.ops.momentum.place(kind=kind, location=positions[row] + curve.location)
    scene.run_timers()
    return scene.activate(curve)


def grab_and_cancel(curve):
    """Blender works out the handles again, as it does after G and Esc."""
    scene.activate(curve)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 0, 0))
    bpy.ops.object.mode_set(mode="OBJECT")


def test_a_slow_lap_in_another_car_goes_beside_the_best_and_each_is_current_in_turn(ring, tmp_path):
    fast = drive(ring)
    bpy.context.scene.momentum.car.mass += 1
    assert differences(ring) == [("car",)]
    slow = drive(ring, 0.5)
    assert slow.time > fast.time + 1
    ring = reopen(tmp_path, ring)
    for mass, lap, wanted in ((800, fast, [(), ("car",)]), (801, slow, [("car",), ()])):
        bpy.context.scene.momentum.car.mass = mass
        best, stored = best_of(ring), records().laps_of(ring)[wanted.index(())]
        assert (differences(ring), best.is_current) == (wanted, True)
        assert best.lap.splits == pytest.approx(lap.splits, abs=1e-4)
        assert np.abs(best.lap.ghost.poses - lap.ghost.poses).max() < 2e-3
        sectors = [sector.best for sector in stored.sectors]
        assert sectors == pytest.approx(np.diff(lap.splits, prepend=0), abs=1e-4)


def test_each_kind_of_change_starts_a_version_and_only_a_faster_lap_replaces_one(ring, monkeypatch):
    assert [enter(ring, seconds) for seconds in (21, 22, 20)] == [True, False, True]
    ring.momentum.width += 1
    enter(ring, 30)
    add_rock((0, 0, 0))
    enter(ring, 40)
    monkeypatch.setattr(addon("blender.course.keys"), "RULES_VERSION", 99)
    enter(ring, 50)
    assert times(ring) == [20, 30, 40, 50]
    assert differences(ring) == [
        ("track", "scenery", "rules"),
        ("scenery", "rules"),
        ("rules",),
        (),
    ]
    monkeypatch.undo()
    ring.momentum.width -= 1
    assert (best_of(ring).lap.time, best_of(ring).differences) == (20, ("scenery",))


@pytest.mark.parametrize("kind", KINDS)
def test_what_stands_on_another_track_far_away_leaves_a_lap_current(ring, kind):
    other = point_curve(RING, "BEZIER", closed=True)
    other.location.x = 5000
    make_track(other)
    enter(ring, 20)
    add(kind, (5150, 0, 8))
    assert differences(ring) == [()]
    scene.activate(ring)
    add(kind, (150, 0, 8))
    assert differences(ring) == [("scenery" if kind == "ROCK" else "track",)]


def test_what_is_far_away_counts_if_it_reaches_the_track_or_the_car_reaches_it(ring):
    enter(ring, 20)
    add_rock((5000, 0, -9), (11_000, 500, 1))
    assert differences(ring) == [("scenery",)]
    bpy.context.scene.momentum.car.top_speed = 300
    enter(ring, 30)
    add("BOX", (1800, 0, 0)).location = (1800, 0, 0)  # six seconds of flight away
    assert differences(ring)[1] == ("track",)


@pytest.mark.parametrize("degrees", [0, 17, 90])
def test_a_lap_and_its_ghost_go_with_a_track_that_is_moved_with_all_that_is_on_it(ring, degrees):
    enter(furnish(ring), 20)
    motion = Matrix.Translation((3210.123, -987.654, 55.5))
    motion @= Matrix.Rotation(np.radians(degrees), 4, "Z")
    is_marker = addon("blender.sync.marker_lists").kind_of
    generated = scene.chunks(ring)
    for obj in bpy.context.scene.objects:
        if not (obj.parent or obj in generated or is_marker(obj) != "NONE"):
            obj.matrix_basis = motion @ obj.matrix_basis
    assert differences(ring) == [()]
    main = scene.main_ribbon(ring)
    for seconds in (20, 19):  # the lap from before the move, and one from after it
        enter(ring, seconds)
        pose = best_of(ring).lap.ghost.state(0.0).pose
        assert pose.position == pytest.approx(main.position[0], abs=0.005)
        assert pose.forward == pytest.approx(main.forward[0], abs=0.005)
    assert times(ring) == [19]


def test_a_lap_goes_with_points_that_are_all_moved_and_not_with_a_track_that_is_tipped(ring):
    enter(ring, 20)
    ring.data.transform(Matrix.Translation((40, 7, 3)))
    assert differences(ring) == [()]
    assert best_of(ring).lap.ghost.state(0.0).pose.position == pytest.approx((190, 7, 3), abs=0.005)
    ring.rotation_euler.x = 0.01
    assert differences(ring) == [("track",)]


def test_a_track_that_leaves_its_scenery_behind_is_another_version(ring):
    add_rock((0, 0, 0))
    enter(ring, 20)
    ring.rotation_euler.z = 0.1
    assert differences(ring) == [("scenery",)]


@pytest.mark.parametrize("scale", [1, 1000])
def test_scenery_may_be_rounded_otherwise_but_no_vertex_may_move(ring, scale):
    """Subdivision Surface and Shrinkwrap give other last digits in Blender 4.3 than in 5.2."""
    ground, chance = add_rock((0, 0, -90)), np.random.default_rng(0)
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=100, y_subdivisions=100, size=4000 / scale)
    ground.data, ground.scale = bpy.context.object.data, [scale] * 3
    points = np.array([vertex.co for vertex in ground.data.vertices], dtype=np.float32)
    points[:, 2] = chance.uniform(0, 80 / scale, len(points))

    def with_points(new):
        ground.data.vertices.foreach_set("co", new.ravel())
        ground.data.update()
        return differences(ring)

    with_points(points)
    enter(ring, 20)
    ways = chance.choice(np.float32([-np.inf, np.inf]), points.shape)
    assert with_points(np.nextafter(points, ways)) == [()]
    for number in (0, 511, 512, 513, 5000, len(points) - 1):
        edited = points.copy()
        edited[number, 2] += 0.2 / scale
        assert with_points(edited) == [("scenery",)], number


def test_a_lap_stays_current_when_a_millimeter_gives_the_road_more_rows():
    curve = make_track(point_curve([(0, 100 * n, 0) for n in range(7)]))
    addon("blender.edit.sections").add_section(curve, 0, 2, 4)
    curve.momentum.sections[0].profile = "HALF_PIPE"

    def rows(scale):
        curve.scale.y = scale
        return len(scene.main_ribbon(curve))

    low, high = 1.0, 1.02
    while high - low > 2e-6:
        middle = (low + high) / 2
        low, high = (middle, high) if rows(middle) == rows(low) else (low, middle)
    before = rows(low)
    enter(curve, 20)
    assert rows(high) > before
    assert differences(curve) == [()]
    curve.momentum.sections[0].profile = "TUBE"
    assert differences(curve) == [("track",)]


def test_a_lap_stays_current_while_handles_settle_but_not_while_the_road_creeps_away():
    bpy.ops.momentum.add_circuit()
    curve = furnish(bpy.context.active_object)
    enter(curve, 20)
    grab_and_cancel(curve)
    assert differences(curve) == [()]
    points, chance = curve.data.splines[0].bezier_points, np.random.default_rng(1)
    for side in ("handle_left", "handle_right"):
        handles = scene.array(points, side, 3) + chance.uniform(-7e-4, 7e-4, (len(points), 3))
        points.foreach_set(side, handles.astype(np.float32).ravel())
    curve.data.update_tag()
    assert differences(curve) == [()]
    for step in range(10):
        points[3].co.z += 0.01
        enter(curve, 19 - step)
    assert len(times(curve)) > 2


@pytest.mark.parametrize("name", ["worked-on", "centimetres"])
def test_a_lap_of_the_first_release_keeps_its_road_through_what_cannot_matter(name, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(STORED / f"{name}.blend"))
    curve = bpy.data.objects["Stored"]
    grab_and_cancel(curve)
    unit = bpy.context.scene.unit_settings.scale_length
    curve.data.splines[0].bezier_points[3].co.z += 0.0007 / unit
    add_rock((9000 / unit, 0, 0))
    curve = reopen(tmp_path, curve)
    assert keys_of(curve).track_key != curve.momentum.record.track_key
    assert differences(curve) == [("rules",)]


def test_a_lap_of_the_first_release_is_kept_beside_new_ones_until_it_is_deleted():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "worked-on.blend"))
    curve = scene.activate(bpy.data.objects["Stored"])
    (old,) = times(curve)
    enter(curve, 500)
    assert (times(curve), differences(curve)) == ([old, 500], [("rules",), ()])
    bpy.ops.momentum.clear_record(lap=0)
    assert (times(curve), curve.momentum.record.ghost) == ([500], "")


def test_a_linked_track_of_the_first_release_shows_its_lap_and_takes_no_other():
    with bpy.data.libraries.load(str(STORED / "worked-on.blend"), link=True) as (source, target):
        target.scenes = source.scenes
    bpy.context.window.scene = target.scenes[0]
    curve = bpy.data.objects["Stored"]
    before = times(curve)
    with pytest.raises(
        addon("common.findings").MomentumError, match="the file that it is linked from"
    ):
        keys_of(curve)  # a drive is refused, since its tube's blends have their old shape
    inputs = addon("blender.course.inputs").inputs_as_built(bpy.context.scene, curve)
    keys = addon("blender.course.keys").lap_keys(bpy.context.scene, inputs)
    best = records().best_lap(curve, keys)
    assert best.differences == ("rules",)
    assert not records().enter(
        curve, addon("replay.ghosts").LapRecord((1.0,), best.lap.ghost), keys
    )
    assert times(curve) == before


def three_versions(curve):
    for mass, seconds in ((800, 20), (801, 30), (802, 40)):
        bpy.context.scene.momentum.car.mass = mass
        enter(curve, seconds)


def test_deleting_takes_one_lap_which_is_the_current_one_unless_another_is_named(ring):
    three_versions(ring)
    bpy.context.scene.momentum.car.mass = 801
    bpy.ops.momentum.clear_record()
    assert times(ring) == [20, 40]
    with pytest.raises(RuntimeError, match="no lap 2"):
        bpy.ops.momentum.clear_record(lap=2)
    bpy.ops.momentum.clear_record(lap=0)
    assert times(ring) == [40]
    for _ in range(2):
        bpy.ops.momentum.clear_record()
    assert times(ring) == []


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
def test_undo_takes_back_edits_and_deletions_but_never_a_lap(ring, mode):
    def step(operator):
        operator()
        return times(bpy.data.objects["Track"])

    def push():
        addon("blender.base.undo").include_object_data()
        bpy.ops.ed.undo_push()

    bpy.ops.ed.undo_push()
    bpy.ops.object.mode_set(mode=mode)
    for seconds in (20, 30):
        push()
        ring.data.splines[0].bezier_points[2].co.z += 5
        push()
        enter(ring, seconds)
    push()
    assert [step(bpy.ops.ed.undo) for _ in range(3)] == [[20, 30]] * 3
    assert differences(bpy.data.objects["Track"]) == [(), ("track",)]
    assert [step(bpy.ops.ed.redo) for _ in range(3)] == [[20, 30]] * 3
    bpy.ops.momentum.clear_record("EXEC_DEFAULT", True, lap=0)
    assert [step(bpy.ops.ed.undo), step(bpy.ops.ed.redo)] == [[20, 30], [30]]


def test_undoing_a_deletion_brings_back_a_lap_that_a_slower_one_has_followed(ring):
    bpy.ops.ed.undo_push()
    enter(ring, 20)
    bpy.ops.ed.undo_push()
    bpy.ops.momentum.clear_record("EXEC_DEFAULT", True)
    enter(ring, 30)
    bpy.ops.ed.undo()
    assert times(bpy.data.objects["Track"]) == [20]


def test_a_lap_that_undo_has_brought_back_stays_until_its_deletion_is_redone(ring):
    def step(operator):
        operator()
        return times(bpy.data.objects["Track"])

    for width in (10, 11, 12):
        ring.momentum.width = width
        scene.run_timers()
        bpy.ops.ed.undo_push()
    enter(ring, 20)
    bpy.ops.ed.undo_push()
    bpy.ops.momentum.clear_record("EXEC_DEFAULT", True)
    ring.momentum.width = 13
    bpy.ops.ed.undo_push()
    assert [step(bpy.ops.ed.undo) for _ in range(5)] == [[], [20], [20], [20], [20]]
    assert [step(bpy.ops.ed.redo) for _ in range(5)] == [[20], [20], [20], [], []]


def test_a_bake_takes_the_current_ghost_and_refuses_a_run_on_another_road(ring):
    race, (fast,) = driven(ring)
    records().enter(ring, fast, keys_of(ring))
    addon("blender.sync.track_memory").of(ring).last_run = race.recording
    bpy.context.scene.momentum.car.mass += 1
    drive(ring, 0.5)
    bpy.context.scene.momentum.car.mass -= 1
    bpy.ops.momentum.bake_run(source="GHOST")
    assert bpy.context.scene.frame_end == pytest.approx(24 * fast.time, abs=3)
    ring.data.splines[0].bezier_points[2].co.z += 5
    scene.run_timers()
    before = scene.census()
    for source in ("GHOST", "LAST"):
        with pytest.raises(RuntimeError, match="track has changed since"):
            bpy.ops.momentum.bake_run(source=source)
    assert scene.census() == before


def test_a_lap_of_the_circuit_adds_under_20_kb_to_a_file():
    bpy.ops.momentum.add_circuit()
    drive(curve := bpy.context.active_object)
    (lap,) = records().laps_of(curve)
    assert len(lap.ghost + lap.road_sketch + lap.fittings_sketch + lap.scenery_sketch) < 20_000


def test_each_version_has_a_title_of_its_own_and_says_what_differs(ring):
    three_versions(ring)
    ring.momentum.width += 2
    scene.run_timers()
    titles = [records().title_of(ring, number) for number in range(3)]
    assert titles == ["Version 1:  0:20.00", "Version 2:  0:30.00", "Version 3:  0:40.00"]
    words = [records().in_words(each) for each in differences(ring)]
    assert words == ["Different track and car"] * 2 + ["Different track"]
