"""A track on the newer Curves object."""

import bpy
import numpy as np
import pytest

from support import scene
from support.modifiers import add_nodes, distances, half_lap, road
from support.random_user import RING
from support.scene import addon, make_track, road_is_current, run_timers

OPS = bpy.ops.momentum


def converted(curve):
    scene.activate(curve)
    bpy.ops.object.convert(target="CURVES")
    assert bpy.context.object.type == "CURVES"
    return bpy.context.object


def hair(points=RING):
    """As Blender makes one: Catmull-Rom, with no attribute but the positions."""
    obj = bpy.data.objects.new("Hair", bpy.data.hair_curves.new("Hair"))
    obj.data.add_curves([len(points)])
    obj.data.attributes["position"].data.foreach_set("vector", np.ravel(points).tolist())
    bpy.context.collection.objects.link(obj)
    return scene.activate(obj)


def select(curve, *indices):
    chosen = np.isin(np.arange(len(curve.data.points)), indices)
    addon("blender.base.curve_data").write_selection(curve.data, [chosen])


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("kind", ["BEZIER", "POLY", "NURBS", "NURBS to its ends"])
def test_it_gives_the_road_of_the_curve_that_it_was_converted_from(kind, closed):
    curve = scene.point_curve(RING, kind.split()[0], closed)
    spline = curve.data.splines[0]
    spline.use_endpoint_u = "ends" in kind and not closed
    for n, point in enumerate(spline.bezier_points or spline.points):
        point.tilt, point.radius = 0.1 * n, 1 + 0.1 * n
    wanted = road(curve)
    found = road(make_track(converted(curve)))
    assert found.closed == closed
    for channel in ("position", "up", "width"):
        assert getattr(found, channel) == pytest.approx(getattr(wanted, channel), abs=1e-3)


@pytest.mark.parametrize("closed", [False, True])
def test_catmull_rom_is_where_blender_draws_it_and_has_the_tracks_width(closed):
    curve = hair()
    curve.data.attributes.new("cyclic", "BOOLEAN", "CURVE").data[0].value = closed
    main = road(make_track(curve))
    assert main.width == pytest.approx(curve.momentum.width)
    add_nodes(curve, "ResampleCurve", Count=2)
    add_nodes(curve, "CurveToMesh")
    curve.modifiers[0].show_viewport = False
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    (line,) = (scene.array(i.object.data.vertices, "co", 3) for i in instances if i.is_instance)
    assert distances(line, main.position).max() < 0.03
    assert road(curve).width == pytest.approx(curve.momentum.width)


def test_widening_one_point_of_a_hair_leaves_the_others_as_wide_as_they_were():
    curve = make_track(hair())
    bpy.ops.object.mode_set(mode="EDIT")
    select(curve, 2)
    bpy.ops.transform.transform(mode="CURVE_SHRINKFATTEN", value=(2, 0, 0, 0))
    widths = road(curve).width / curve.momentum.width
    assert (widths.min(), widths.max()) == pytest.approx((1, 2), abs=1e-3)


def test_the_road_and_a_section_follow_edits():
    curve = make_track(converted(half_lap()))
    OPS.edit_points()
    select(curve, 2, 3)
    OPS.add_section(kind="TUBE")
    bpy.ops.transform.translate(value=(0, 0, 25))
    run_timers()
    assert road(curve).position[:, 2].max() == pytest.approx(25, abs=0.01)
    select(curve, 0)
    bpy.ops.curves.delete()
    run_timers()
    assert road_is_current(curve)
    section = curve.momentum.sections[0]
    assert (section.start.point, section.end.point) == (1, 2)
    OPS.select_section()
    assert addon("blender.edit.sections").chosen_points(curve) == [(0, 1), (0, 2)]


def test_make_track_and_live_edits_in_sculpt_mode():
    curve = hair()
    bpy.ops.object.mode_set(mode="SCULPT_CURVES")
    make_track(curve)
    bpy.ops.object.mode_set(mode="SCULPT_CURVES")
    curve.data.points[2].position.z = 80
    run_timers()
    assert scene.triangles(scene.chunks(curve))[..., 2].max() > 80


def test_its_nodes_are_followed_and_a_section_stays_when_they_are_applied():
    curve = make_track(converted(half_lap()))
    addon("blender.edit.sections").add_section(curve, 0, 1, 3)
    wanted = road(curve).at(road(curve).center.stations(np.array([1.0, 3.0]))).position
    add_nodes(curve, "ResampleCurve", Count=40)
    add_nodes(curve, "SetPosition", Offset=(0, 0, 30))
    for modifier in (None, "ResampleCurve", "SetPosition"):
        if modifier:
            bpy.ops.object.modifier_apply(modifier=modifier)
        run_timers()
        (section,), main = addon("blender.sync.tracks").read(curve).sections, road(curve)
        ends = main.at(main.center.stations(np.array([section.start, section.end]))).position
        assert ends == pytest.approx(wanted + np.array([0, 0, 30]), abs=0.3)


def test_auto_bank_and_set_length():
    curve = make_track(converted(half_lap(tilt=0)))
    OPS.auto_bank(speed=30)
    past_the_grid = np.array_split(road(curve).center.tilt, 2)[1]
    assert past_the_grid == pytest.approx(-np.arctan(900 / 200 / 9.81), abs=0.01)
    OPS.set_length(length=1000)
    assert road(curve).length == pytest.approx(1000, abs=0.1)


def test_an_empty_one_is_refused():
    obj = bpy.data.objects.new("Hair", bpy.data.hair_curves.new("Hair"))
    bpy.context.collection.objects.link(obj)
    add_nodes(obj, "SetPosition")
    with pytest.raises(RuntimeError, match="has no points"):
        make_track(obj)


def test_it_can_be_joined_and_be_a_profile():
    first = hair([(0, 0, 0), (100, 0, 0), (200, 0, 0)])
    hair([(200, 0, 0), (300, 0, 0)])
    first.select_set(True)
    OPS.join_pieces()
    track = bpy.context.object
    track.momentum.profile = "CUSTOM"
    track.momentum.profile_curve = hair([(-1, 1, 0), (0, 0, 0), (1, 1, 0)])
    assert road(track).length == pytest.approx(300)
    assert addon("blender.sync.tracks").read(track).settings.profile.kind.name == "CUSTOM"


ELSEWHERE = {"export", "export_all", "import_circuit", "add_sample"}  # they need a file or a window


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT", "SCULPT_CURVES"])
def test_every_button_works_or_says_why_not(mode, tmp_path):
    for name in sorted(set(dir(OPS)) - ELSEWHERE):
        if "preset" in name:
            continue
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        curve = make_track(hair())
        addon("blender.edit.sections").add_section(curve, 0, 1, 2)
        bpy.ops.object.mode_set(mode=mode)
        try:
            getattr(OPS, name)()
        except RuntimeError as refusal:
            assert "Traceback" not in str(refusal), name
            assert "context is incorrect" not in str(refusal), name
