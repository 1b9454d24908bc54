"""Reverse and Mirror."""

import os
from math import pi

import bpy
import numpy as np
import pytest
from mathutils import Vector

from support import artist, bots, modifiers, modules, scene
from support.scene import addon, make_track, point_curve
from support.variants import (
    DROP,
    add_block,
    add_marker,
    add_prop,
    assert_same,
    course_of,
    farthest,
    furnished,
    lap,
    middle_of,
    mirrored,
    on_road,
    read,
    sample,
    snapshot,
    vertices,
)

OPS = bpy.ops.momentum
IS_SWEEP = bool(os.environ.get("MOMENTUM_VARIANTS"))
SAMPLES = ["playground", *("oval", "showcase", "cage_run", "mountain_pass") * IS_SWEEP]
MESHED = 0.06  # m between two meshes of one road: twice its tolerance, and the plane's rounding


def get(name):
    return bpy.data.objects[name]


def drawn(curve):
    layers = addon("blender.sync.stored_layers").read_layers(curve)
    return [obj for level in layers if not level.layer.is_instanced for obj in level.objects()]


def places(prefixes=("Start", "Checkpoint", "Boost", "Anchor", "Launch", "Wrecking", "Crash")):
    bpy.context.view_layer.update()
    found = sorted(obj.name for obj in bpy.data.objects if obj.name.startswith(prefixes))
    return {name: get(name).matrix_world.copy() for name in found}


def as_curves():
    lap()
    bpy.ops.object.convert(target="CURVES")
    bpy.context.object.momentum.wall_left = 3
    return bpy.context.object


def placed_awkwardly():
    curve, parent = lap(), artist.other_object("Root")
    parent.rotation_euler.z, parent.scale, parent.location = 0.4, (1.1, 0.9, 1), (30, 5, 2)
    curve.parent, curve.rotation_euler, curve.scale = parent, (0, 0.02, 1), (-1, 1.2, 1)
    return curve


def in_centimeters():
    bpy.context.scene.unit_settings.scale_length = 0.01
    curve = lap()
    curve.scale, curve.location, curve.rotation_euler.z = (100,) * 3, (1234.5, 0, 0), 2
    return curve


CURVES = {
    "awkward": placed_awkwardly,
    "nurbs": lambda: lap("NURBS"),
    "poly": lambda: lap("POLY"),
    "curves": as_curves,
    "centimetres": in_centimeters,
}


@pytest.mark.parametrize("kind", CURVES if IS_SWEEP else ["awkward", "curves"])
def test_the_road_is_mirrored_or_stays_and_twice_gives_it_back(kind):
    curve, unit = furnished(CURVES[kind]()), bpy.context.scene.unit_settings.scale_length
    bpy.context.scene.momentum.car.handling = "ARCADE"  # so that Reverse tries no swings
    before, road, things, x = snapshot(), vertices(drawn(curve), 89), places(), middle_of(curve)
    pad = course_of(curve).markers.pads[0].pose
    if kind in ("nurbs", "curves"):
        bpy.ops.object.mode_set(mode="EDIT")
    mode = curve.mode

    assert OPS.mirror() == {"FINISHED"}
    assert farthest(mirrored(road, x), drawn(curve)) * unit < MESHED
    for name, matrix in places().items():
        wanted = mirrored(things[name].translation, x)
        assert np.array(matrix.translation) == pytest.approx(wanted, abs=0.02 / unit), name
        assert not matrix.is_negative
    now = course_of(curve).markers.pads[0].pose
    assert now.forward == pytest.approx(mirrored(pad.forward, 0), abs=1e-4)
    OPS.mirror()
    assert_same(snapshot(), before)

    assert OPS.reverse() == {"FINISHED"}
    assert farthest(road, drawn(curve)) * unit < MESHED
    for name, matrix in places(("Start", "Checkpoint", "Boost", "Launch Trigger", "Crash")).items():
        middle = Vector(np.mean(get(name).bound_box, axis=0))
        assert (matrix @ middle - things[name] @ middle).length * unit < 0.02, name
        assert matrix.col[1].normalized().dot(things[name].col[1].normalized()) < -0.999, name
    assert (
        get("Anchor").matrix_world.translation - things["Anchor"].translation
    ).length * unit < 0.02
    launcher = get("Launch Trigger").matrix_world.inverted() @ get("Launcher").matrix_world
    was = things["Launch Trigger"].inverted() @ things["Launcher"]
    assert np.array(launcher.col[2:]) == pytest.approx(np.array(was.col[2:]), abs=0.01)
    OPS.reverse()
    assert curve.mode == mode
    assert_same(snapshot(), before)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_dressed_sample_comes_back_undresses_and_laps_as_fast_when_mirrored(name):
    def lap_time():
        return addon("analysis.checks.check").check_course(course_of(curve)).lap.time

    curve = sample(name)
    OPS.dress(theme="COAST")
    OPS.rebuild()
    before, seconds = snapshot(), lap_time()
    OPS.mirror()
    assert lap_time() == pytest.approx(seconds, rel=0.005)
    OPS.mirror()
    assert_same(snapshot(), before)
    OPS.reverse()
    OPS.reverse()
    assert_same(snapshot(), before)
    OPS.mirror()
    OPS.reverse()
    OPS.undress()
    assert not addon("blender.world.themes.undress").dressed_items(curve)
    assert not {"Land", "Sea"} & set(bpy.data.objects.keys())
    assert not [section for section in curve.momentum.sections if section.dressed_as]


def assert_refused(operator, cause):
    before = snapshot()
    with pytest.raises(RuntimeError, match=cause):
        operator()
    assert_same(snapshot(), before)


def test_mirror_banks_each_bend_into_its_turn_unlike_blenders_own():
    def adverse():
        return list(addon("analysis.checks.camber").bank_findings(read(curve)))

    curve = artist.circuit()
    bpy.ops.object.mode_set(mode="EDIT")
    OPS.mirror()
    assert not adverse()
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.transform.mirror(constraint_axis=(True, False, False))
    assert adverse()


def with_shape_key():
    curve = lap()
    curve.shape_key_add()
    key = curve.shape_key_add()
    key.value, key.data[3].co.z = 1, 40
    return curve, "shape keys"


def with_modifier():
    curve = lap()
    modifiers.lattice(curve)
    return curve, "modifier moves the road"


def with_shared_data():
    curve = lap()
    bpy.data.objects.new("Guide", curve.data).use_fake_user = True
    return curve, "shares the curve's data"


@pytest.mark.parametrize("make", [with_shape_key, with_modifier, with_shared_data])
def test_points_that_are_not_free_are_mirrored_by_their_object_and_not_reversed(make):
    curve, cause = make()
    modules.section_of(make_track(curve), 1, 2, rolls=1)
    add_marker(curve, "PAD", 4.5, 5)
    scene.activate(curve)
    OPS.rebuild()
    before, road, x = snapshot(), vertices(drawn(curve), 89), middle_of(curve)
    pad = get("Boost Pad").matrix_world.translation.copy()
    OPS.mirror()
    assert farthest(mirrored(road, x), drawn(curve)) < MESHED
    assert places()["Boost Pad"].translation[:] == pytest.approx(mirrored(pad, x), abs=0.02)
    assert np.array_equal(snapshot()["Track points"], before["Track points"])
    OPS.mirror()
    assert_same(snapshot(), before)
    assert_refused(OPS.reverse, cause)


def test_what_cannot_be_done_is_refused_with_its_cause():
    curve = make_track(lap("NURBS", closed=False))
    curve.data.splines[0].use_bezier_u = curve.data.splines[0].use_endpoint_u = True
    OPS.rebuild()
    assert_refused(OPS.reverse, "knots of spline 1")
    curve.keyframe_insert("location")
    assert_refused(OPS.mirror, "curve is animated")


@pytest.mark.parametrize("orientation", ["AUTO", "CURVE", "TOWARD"])
def test_an_open_tube_keeps_its_surface_and_its_start_changes_ends(orientation):
    curve = lap(closed=False)
    target = artist.other_object("Target")
    target.location = (-120, 60, 400)
    curve.momentum.profile, curve.momentum.orientation = "TUBE", orientation
    curve.momentum.target, curve.momentum.width = target, 8
    add_marker(make_track(curve), "START", 0.5)
    scene.activate(curve)
    OPS.rebuild()
    before, road, old = snapshot(), vertices(drawn(curve), 89), course_of(curve)
    OPS.reverse()
    new = course_of(curve)
    assert farthest(road, drawn(curve)) < MESHED
    assert new.markers.start == pytest.approx(old.markers.start, abs=0.01)
    assert new.track.main.position[0] == pytest.approx(old.track.main.position[-1])
    OPS.reverse()
    x = middle_of(curve)
    OPS.mirror()
    assert farthest(mirrored(road, x), drawn(curve)) < MESHED
    OPS.mirror()
    assert_same(snapshot(), before)


@pytest.mark.parametrize(
    ("kind", "first"), [("BEZIER", 1), ("BEZIER", 3), ("POLY", 3), ("NURBS", 3)]
)
def test_a_lap_that_gains_a_whole_turn_is_reversed_from_the_same_start(kind, first):
    curve = lap(kind)
    spline = curve.data.splines[0]
    for number, point in enumerate(spline.bezier_points or spline.points):
        point.tilt = 2 * pi * (number >= first)
    old, road = read(make_track(curve)).main, vertices(drawn(curve), 89)
    OPS.reverse()
    course = course_of(curve)
    assert farthest(road, drawn(curve)) < MESHED
    (start,) = course.track.main.at(
        course.track.main.stations(np.array([course.markers.start]))
    ).position
    if kind == "POLY":  # whose laps begin where the first point's corner ends
        assert np.linalg.norm(start) == pytest.approx(np.linalg.norm(old.position[0]), abs=0.01)
    else:
        assert start == pytest.approx(old.position[0], abs=0.01)


def test_work_on_chunks_stays_on_its_stretch():
    curve = make_track(lap())
    painted, clad = artist.chunk_at(curve, 1), artist.chunk_at(curve, 5)
    artist.paint(painted)
    artist.add_child(painted)
    clad.data.materials[0] = asphalt = bpy.data.materials.new("Asphalt")
    OPS.rebuild()
    (child,), x, state = painted.children, middle_of(curve), artist.state_of(painted)
    paint, cladding, sign = vertices([painted]), vertices([clad], 5), child.matrix_world.copy()

    def assert_kept(seen):
        wearers = [obj for obj in scene.chunks(curve) if obj.data.materials[0] == asphalt]
        assert painted in scene.chunks(curve)
        assert not artist.aside()
        assert vertices([painted]) == pytest.approx(seen(paint), abs=0.02)
        assert child.matrix_world.translation[:] == pytest.approx(seen(sign.translation), abs=0.02)
        assert farthest(seen(cladding), wearers) < MESHED
        assert np.ptp(vertices(wearers), axis=0) == pytest.approx(np.ptp(cladding, axis=0), abs=3)
        course_of(curve)  # which refuses a deck that is not where cars drive

    OPS.mirror()
    assert_kept(lambda points: mirrored(points, x))
    OPS.reverse()
    assert_kept(lambda points: mirrored(points, x))
    OPS.mirror()
    OPS.reverse()
    assert_kept(np.array)
    assert artist.state_of(painted) == state


def test_modules_and_repeats_change_sides():
    curve = make_track(lap())
    curbed = modules.sheet("Curbed", section=((-8, 2), (-7, 0), (8, 0)))
    modules.add(curve, curbed, offset=0.5)
    modules.add(curve, modules.sheet("Sign", section=((-8, 6), (8, 6))))
    modules.add(curve, modules.barrier(), "LEFT", offset=1)
    deck, sign, rail = curve.momentum.modules
    post = add_block("Post", (0, 0, -50))
    repeat = addon("blender.world.repeats").add_repeat(curve, post)
    repeat.side, repeat.offset = "CENTER", 3
    scene.activate(curve)
    OPS.rebuild()

    def sideways(points, middle):
        """1 if the highest points near a place are east of it, and -1 if west."""
        near = points[np.linalg.norm(points - middle, axis=1) < 18]
        return np.sign((near - middle)[np.argsort(near[:, 2])[-4:], 0].mean())

    def sides(middle):
        found = [
            modules.triangles_of(each).reshape(-1, 3) + curve.location for each in (deck, rail)
        ]
        posts = scene.array(repeat.carrier.data.vertices, "co", 3) + repeat.carrier.location
        return [sideways(points, middle) for points in (*found, posts)]

    place, x = on_road(curve, 0.5).translation, middle_of(curve)
    assert sides(place) == [-1, -1, 1]
    OPS.reverse()
    assert sides(place) == [-1, -1, 1]
    OPS.mirror()
    assert sides(mirrored(place, x)) == [1, 1, -1]
    OPS.reverse()
    assert (deck.is_flipped, sign.is_flipped, post.scale.x) == (True, False, 1)


def test_mirror_takes_its_own_surroundings_and_no_other_tracks():
    other = lap()
    other.name, other.location = "Other", (900, 0, 0)
    add_marker(make_track(other), "PAD", 1)
    add_prop(other, "BOX", 2)
    add_block("Their Rock", (930, 50, 0))
    add_block("Plain", (-1500, -1500, -60), (5000, 5000, 1))
    add_block("Far Model", (-3000, 0, 0), is_scenery=False)
    curve = make_track(lap())
    other.parent = curve
    rock, hut = add_block("Rock", (30, 50, 0)), add_block("Hut", (25, 9, 0), is_scenery=False)
    rock.rotation_euler, hut.parent = (0.1, 0.2, 0.3), rock
    bpy.ops.object.text_add(location=(20, 100, 5), rotation=(pi / 2, 0, 0.2), radius=9)
    text = bpy.context.object
    bpy.ops.object.light_add(type="SPOT", location=(-20, 0, 30), rotation=(0, 0.5, 0))
    spot = bpy.context.object
    scene.activate(curve)
    OPS.rebuild()
    before, x, shapes = snapshot(), middle_of(curve), vertices([rock, hut])
    letters, beam = text.matrix_world @ Vector(text.bound_box[6]), spot.matrix_world.col[2].xyz

    OPS.mirror()
    assert vertices([rock, hut]) == pytest.approx(mirrored(shapes, x), abs=0.02)
    assert not text.matrix_world.is_negative
    last = text.matrix_world @ Vector(text.bound_box[2])
    assert last[:] == pytest.approx(mirrored(letters, x), abs=0.02)
    assert spot.matrix_world.col[2].xyz[:] == pytest.approx(mirrored(beam, 0), abs=1e-5)
    now = snapshot()
    for name in ("Other", "Boost Pad", "Box", "Their Rock", "Plain", "Far Model"):
        assert now[f"{name} matrix"] == pytest.approx(before[f"{name} matrix"], abs=1e-4), name
    OPS.mirror()
    assert_same(snapshot(), before)
    mirroring = addon("blender.world.transforms.mirroring")
    moved, warnings = mirroring.mirror(bpy.context.scene, curve)
    assert moved == ["Hut", "Rock", "Spot", "Text"]
    assert [warning.split(": ")[1] for warning in warnings] == ["Plain", "Other"]
    OPS.mirror(use_scenery=False)
    assert vertices([rock, hut]) == pytest.approx(mirrored(shapes, x), abs=0.02)


def test_mirror_refuses_to_run_the_road_into_scenery_that_must_stay():
    curve = make_track(lap())
    place = mirrored(on_road(curve, 5).translation, middle_of(curve))
    add_block("Crane", place - (6, 6, 5), (15, 15, 30)).keyframe_insert("location")
    assert_refused(OPS.mirror, "would run into Crane")


def test_mirror_names_a_marker_that_its_keys_will_put_back():
    curve = modules.ring()
    add_marker(curve, "PAD", 1, 3)
    bpy.data.objects["Boost Pad"].keyframe_insert("location")
    mirrored = addon("blender.world.transforms.mirroring").mirror(bpy.context.scene, curve)
    assert mirrored.warnings == [
        "Keys and constraints are not mirrored, and may put back Boost Pad"
    ]


def test_reverse_tells_of_a_jump_and_an_anchor_that_no_longer_work():
    curve = make_track(point_curve(DROP, "POLY"))
    modules.section_of(curve, 1, 2, is_gap=True)
    OPS.rebuild()
    warnings = addon("blender.world.transforms.findings").stunt_warnings
    assert warnings(bpy.context.scene, curve) == []
    add_marker(curve, "ANCHOR", 0.02, 300)
    OPS.reverse()
    hook, *jumps = warnings(bpy.context.scene, curve)
    assert "gains nothing in this direction at Anchor" in hook
    assert "The gap at" in jumps[-1]


def test_a_best_lap_counts_again_when_its_track_is_back():
    curve = make_track(lap())
    _, (driven,) = bots.driven(curve)
    addon("blender.drive.laps.records").enter(curve, driven, bots.keys_of(curve))
    for operator in (OPS.mirror, OPS.reverse):
        operator()
        assert bots.outdated_by(curve)
        operator()
        assert bots.outdated_by(curve) is None


@pytest.mark.parametrize(("operator", "mode"), [("mirror", "EDIT"), ("reverse", "OBJECT")])
def test_one_undo_takes_it_all_back(operator, mode):
    curve = make_track(lap())
    add_marker(curve, "PAD", 1, 3)
    add_prop(curve, "LAUNCH", 2)
    scene.activate(curve)
    scene.run_timers()
    bpy.ops.ed.undo_push()
    if mode == "EDIT":
        bpy.ops.object.editmode_toggle("EXEC_DEFAULT", True)
    before = snapshot()
    getattr(OPS, operator)("EXEC_DEFAULT", True)
    scene.run_timers()
    after = snapshot()
    for step, wanted in ((bpy.ops.ed.undo, before), (bpy.ops.ed.redo, after)):
        step()
        scene.run_timers()
        assert_same(snapshot(), wanted)
        assert get("Track").mode == mode
