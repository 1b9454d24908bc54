"""The road follows its curve as the modifiers leave it."""

import json

import bpy
import numpy as np
import pytest

from support import scene
from support.modifiers import (
    RADIUS,
    STACKS,
    SWERVE,
    add,
    add_nodes,
    distances,
    drawn,
    half_lap,
    mirrored_hills,
    road,
    shrinkwrap,
)
from support.scene import addon, make_track, road_is_current, run_timers, select_points

OPS = bpy.ops.momentum


def keys(curve):
    return [block.key for block in road(curve).blocks]


def datablocks():
    kinds = (p.identifier for p in bpy.data.bl_rna.properties if p.type == "COLLECTION")
    return sorted((b.session_uid, b.users) for kind in kinds for b in getattr(bpy.data, kind))


@pytest.mark.parametrize("stack", STACKS)
def test_the_road_is_on_the_line_that_blender_draws_and_has_no_facets(stack):
    curve = make_track(half_lap())
    STACKS[stack](curve)
    run_timers()
    assert not curve.momentum.error
    assert road_is_current(curve)
    line, main = drawn(curve), road(curve)
    if "on spline" in stack:  # which leaves a kink at each point, for the road to round
        line = line[[0, 6, 18, 30, 42, 48]]
    # Resampled points are drawn on the curve's 48 facets, which cut inside the true circle.
    inside = RADIUS * (1 - np.cos(np.pi / 96)) if "resample" in stack else 0
    assert distances(line, main.position).max() < 0.03 + inside
    assert main.closed or distances(main.position[[0, -1]], line).max() < 1e-3
    turning = np.linalg.norm(np.diff(main.forward, axis=0), axis=1) / main.step
    assert turning.max() < 1 / 70


@pytest.mark.parametrize("stack", STACKS)
def test_hiding_the_curve_editing_it_or_a_bevel_changes_nothing(stack):
    curve = half_lap()
    STACKS[stack](curve)
    home = bpy.data.collections.new("Home")
    bpy.context.scene.collection.children.link(home)
    curve.users_collection[0].objects.unlink(curve)
    home.objects.link(curve)
    make_track(curve)
    before, blocks = keys(curve), datablocks()
    bpy.ops.object.mode_set(mode="EDIT")
    assert keys(curve) == before
    bpy.ops.object.mode_set(mode="OBJECT")
    curve.data.bevel_depth = 2
    assert keys(curve) == before
    curve.hide_viewport = True
    assert keys(curve) == before
    bpy.context.view_layer.layer_collection.children["Home"].exclude = True
    assert keys(curve) == before
    assert datablocks() == blocks


@pytest.mark.parametrize("stack", STACKS)
def test_a_modifier_that_is_switched_off_leaves_the_road_as_it_was(stack):
    curve = make_track(half_lap())
    before = keys(curve)
    STACKS[stack](curve)
    assert keys(curve) != before
    for modifier in curve.modifiers:
        modifier.show_viewport = False
    assert keys(curve) == before


@pytest.mark.parametrize("kind", ["SHRINKWRAP", "LATTICE", "CURVE", "NODES", "ARMATURE", "WARP"])
def test_a_modifier_that_has_just_been_added_changes_nothing(kind):
    curve = make_track(half_lap())
    before = keys(curve)
    add(curve, kind)
    assert keys(curve) == before


@pytest.mark.parametrize("stack", ["shrinkwrap", "nodes that move", "nodes that make a mesh"])
def test_banking_and_radius_are_kept(stack):
    curve = make_track(half_lap())
    plain = road(curve)
    STACKS[stack](curve)
    shaped, parameters = road(curve), np.linspace(0, 4, 41)
    for channel in ("tilt", "radius"):
        wanted, found = (
            np.interp(c.stations(parameters), np.arange(len(c)), getattr(c, channel))
            for c in (plain.center, shaped.center)
        )
        assert found == pytest.approx(wanted, abs=0.003)


def test_nodes_can_set_the_tilt_and_the_radius():
    curve = make_track(half_lap())
    add_nodes(curve, "ResampleCurve", Count=50)
    add_nodes(curve, "SetCurveTilt", Tilt=0.2)
    add_nodes(curve, "SetCurveRadius", Radius=1.5)
    assert road(curve).center.tilt == pytest.approx(0.2)
    assert road(curve).width == pytest.approx(1.5 * curve.momentum.width)
    with pytest.raises(RuntimeError, match="modifier decides the tilt"):
        OPS.auto_bank()
    assert curve.data.splines[0].bezier_points[0].tilt == pytest.approx(-0.3)


def quarter_lap():
    curve = half_lap()
    bpy.ops.object.mode_set(mode="EDIT")
    select_points(curve, 3, 4)
    bpy.ops.curve.delete(type="VERT")
    bpy.ops.object.mode_set(mode="OBJECT")
    return curve


@pytest.mark.parametrize(
    ("draw", "settings"),
    [
        (half_lap, {}),
        (half_lap, {"use_mirror_merge": False}),
        (quarter_lap, {"use_axis": (True, True, False)}),
    ],
)
def test_a_mirror_makes_one_lap_that_banks_inward_all_round(draw, settings):
    curve = draw()
    add(curve, "MIRROR", **settings)
    (main,) = addon("blender.sync.tracks").read(make_track(curve)).paths
    assert main.closed
    assert main.length == pytest.approx(2 * np.pi * RADIUS, abs=0.05)
    inward = -(main.up * main.position).sum(axis=1) / RADIUS
    assert (inward.min(), inward.max()) == pytest.approx(np.sin([0.3, 0.6]), abs=0.005)
    assert main.position[0] == pytest.approx((0, -RADIUS, 0), abs=1e-3)


def test_a_mirror_about_an_object_banks_the_far_road_inward_too():
    curve = half_lap()
    plane = bpy.data.objects.new("Plane", None)
    bpy.context.scene.collection.objects.link(plane)
    plane.location.x, plane.rotation_euler.z = 500, np.pi / 2
    add(curve, "MIRROR", mirror_object=plane, use_axis=(False, True, False))
    paths = addon("blender.sync.tracks").read(make_track(curve)).paths
    for path, middle in zip(paths, (0, 1000), strict=True):
        assert ((path.position - (middle, 0, 0)) * path.up).sum(axis=1).max() < -50


def test_an_array_is_one_road():
    curve = scene.point_curve(SWERVE, "BEZIER")
    single = road(make_track(curve)).length
    add(curve, "ARRAY", count=3)
    (main,) = addon("blender.sync.tracks").read(curve).paths
    assert main.length == pytest.approx(3 * single, abs=0.1)
    assert distances(drawn(curve), main.position).max() < 0.03


def test_copies_that_nodes_lay_end_to_end_are_one_road():
    curve = scene.point_curve(SWERVE, "BEZIER")
    single = road(make_track(curve)).length
    copies = add_nodes(curve, "InstanceOnPoints")
    tree = copies.id_data
    row = tree.nodes.new("GeometryNodeMeshLine")
    row.inputs["Count"].default_value, row.inputs["Offset"].default_value = 3, (400, 0, 0)
    tree.links.new(tree.nodes["Group Input"].outputs[0], copies.inputs["Instance"])
    tree.links.new(row.outputs[0], copies.inputs["Points"])
    (main,) = addon("blender.sync.tracks").read(curve).paths
    assert main.length == pytest.approx(3 * single, abs=0.01)


def test_a_poly_keeps_its_straights():
    curve = scene.point_curve([(0, 0, 0), (300, 0, 0), (600, 60, 0), (900, 60, 0)])
    plain = road(make_track(curve)).position
    add_nodes(curve, "SetPosition", Offset=(0, 0, 5))
    assert distances(road(curve).position - (0, 0, 5), plain).max() < 1e-3


@pytest.mark.parametrize("count", [20, 100, 500, 6000, None])
def test_a_line_of_facets_bends_as_evenly_as_the_circle_it_came_from(count):
    curve = half_lap()
    add_nodes(curve, "ResampleCurve", Count=count) if count else add(curve, "MIRROR")
    main = road(make_track(curve))
    turning = np.linalg.norm(np.diff(main.forward, axis=0), axis=1) / main.step
    assert turning == pytest.approx(1 / RADIUS, rel=0.1)


@pytest.mark.parametrize(
    ("change", "hidden"), [("target", False), ("target", True), ("input", False)]
)
def test_the_road_follows_a_target_and_an_input(change, hidden):
    curve = half_lap()
    ground, node = shrinkwrap(curve).target, add_nodes(curve, "SetPosition")
    make_track(curve).hide_viewport = hidden
    run_timers()
    before = scene.triangles(scene.chunks(curve))[..., 2].max()
    (ground.location if change == "target" else node.inputs["Offset"].default_value)[2] += 7
    run_timers()
    assert scene.triangles(scene.chunks(curve))[..., 2].max() == pytest.approx(before + 7, abs=0.02)


def test_reading_is_not_heard_as_an_edit():
    curve = half_lap()
    mirrored_hills(curve)
    bpy.context.view_layer.update()
    heard = []
    bpy.app.handlers.depsgraph_update_post.append(lambda *_: heard.append(True))
    road(curve)
    bpy.context.view_layer.update()
    assert not heard


def test_the_road_follows_a_grab_in_edit_mode():
    curve = half_lap()
    add(curve, "MIRROR")
    make_track(curve)
    bpy.ops.object.mode_set(mode="EDIT")
    select_points(curve, 2)
    bpy.ops.transform.translate(value=(50, 0, 0))
    run_timers()
    assert road_is_current(curve)
    assert road(curve).position[:, 0].min() == pytest.approx(-RADIUS - 50, abs=0.01)


def test_a_keyed_modifier_is_read_at_the_current_frame():
    curve = make_track(half_lap())
    twist = add(curve, "SIMPLE_DEFORM", deform_axis="Y")
    for frame, twist.angle in ((1, 0.1), (10, 0.6)):
        twist.keyframe_insert("angle", frame=frame)
    for frame in (1, 10):
        bpy.context.scene.frame_set(frame)
        blocks = datablocks()
        assert distances(drawn(curve), road(curve).position).max() < 0.03
        assert datablocks() == blocks


FAILURES = {
    "Screw": lambda c: add(c, "SCREW"),
    "Build": lambda c: add(c, "BUILD"),
    "DeleteGeometry": lambda c: add_nodes(c, "DeleteGeometry"),
    "MeshCube": lambda c: add_nodes(c, "MeshCube"),
    "Array": lambda c: add(c, "ARRAY", count=300),
    "Shrinkwrap": lambda c: add(c, "SHRINKWRAP", target=scene.chunks(c)[0]),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_modifier_that_cannot_be_followed_is_named_and_the_road_stays(name, tmp_path):
    curve = make_track(half_lap())
    before = scene.triangles(scene.chunks(curve))
    add(curve, "SMOOTH")
    FAILURES[name](curve)
    add(curve, "WAVE")
    run_timers()
    assert f'"{name}" modifier' in curve.momentum.error
    assert np.array_equal(scene.triangles(scene.chunks(curve)), before)
    with pytest.raises(addon("common.findings").MomentumError, match=name):
        addon("blender.course.courses").read_course(bpy.context.scene, curve)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    assert scene.momentum("export", tmp_path / "level.blend", "--out", tmp_path / "out") != 0
    assert not list(tmp_path.glob("out/**/*.json"))


def test_a_saved_file_exports_the_road_that_is_shown(tmp_path):
    curve = half_lap()
    mirrored_hills(curve)
    length = road(make_track(curve)).length
    curve.hide_viewport = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    assert scene.momentum("export", tmp_path / "level.blend", "--out", tmp_path / "out") == 0
    (main,) = json.loads(next(tmp_path.glob("out/**/*track.json")).read_text())["paths"]
    assert main["closed"]
    assert main["length"] == pytest.approx(length, abs=0.01)


def test_a_profile_is_read_as_it_is_shown():
    track = make_track(half_lap(tilt=0))
    whole = scene.point_curve([(-1, 0.5, 0), (-0.5, 0, 0), (0, 0, 0), (0.5, 0, 0), (1, 0.5, 0)])
    half = scene.point_curve([(0, 0, 0), (0.5, 0, 0), (1, 0.5, 0)])
    add(half, "MIRROR")
    track.momentum.profile = "CUSTOM"
    roads = []
    for track.momentum.profile_curve in (whole, half):
        run_timers()
        roads.append(scene.triangles(scene.chunks(track)))
    assert roads[1] == pytest.approx(roads[0], abs=1e-3)
