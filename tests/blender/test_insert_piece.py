"""Insert Piece, on real curves: what it leaves alone, its sizes, and its refusals."""

import bpy
import numpy as np
import pytest

from support.pieces import edges_moved
from support.scene import (
    addon,
    chunks,
    is_marked,
    make_track,
    mark,
    point_curve,
    road_is_current,
    select_points,
)

KINDS = ["LOOP", "CORKSCREW", "ROLL", "JUMP", "HELIX", "CHICANE"]
LAP = [(0, 0, 0), (0, 260, 0), (-90, 480, 15), (-330, 500, 9), (-480, 250, 0), (-330, -190, 0)]


def read(curve):
    return addon("blender.sync.tracks").read(curve)


def circuit():
    bpy.ops.momentum.add_circuit()
    return bpy.context.object


def lap(kind="BEZIER", closed=True):
    curve = point_curve(LAP, kind, closed)
    spline = curve.data.splines[0]
    for number, point in enumerate(spline.bezier_points or spline.points):
        point.tilt, point.radius = -0.08 * (number % 4), 1 + 0.05 * (number % 3)
    return curve


def insert(curve, kind, *points, spline=0, most=0.01, **sizes):
    """Checks that the road beyond the points has not moved, and returns the new track."""
    if bpy.context.mode == "OBJECT":
        bpy.ops.object.mode_set(mode="EDIT")
    select_points(curve, *points, spline=spline)
    before = read(curve)
    assert bpy.ops.momentum.insert_piece(kind=kind, **sizes) == {"FINISHED"}
    assert bpy.context.mode == "EDIT_CURVE"
    after = read(curve)
    assert edges_moved(before, after, spline, points[0], points[-1]) < most
    return after


def places():
    bpy.context.view_layer.update()
    found = (obj for obj in bpy.data.objects if obj.momentum.thing.kind != "NONE")
    return {obj.name: np.array(obj.matrix_world.translation) for obj in found}


def ends_of(curve, stretch):
    path = read(curve).path_of(stretch.start.spline)
    parameters = np.array([end.point + end.share for end in (stretch.start, stretch.end)])
    return path.at(path.center.stations(parameters)).position


@pytest.mark.parametrize("kind", KINDS)
def test_a_piece_has_its_section_and_leaves_the_rest_as_it_stands(kind):
    curve = circuit()
    tunnel = addon("blender.edit.sections").add_section(curve, 0, 6.3, 8.5)
    tunnel.name = "Mine"
    bpy.ops.momentum.rebuild()
    old_ends, old_places, far = ends_of(curve, tunnel), places(), chunks(curve)[-2]
    old_points = {(*p.co, p.tilt) for p in curve.data.splines[0].bezier_points}
    mark([far])
    track = insert(curve, kind, 2, 3)

    mine, piece = curve.momentum.sections
    assert piece.name == ("Barrel Roll" if kind == "ROLL" else kind.title())
    assert (abs(piece.rolls), piece.is_gap) == (kind in ("ROLL", "CORKSCREW"), kind == "JUMP")
    assert len(track.main.gaps) == (kind == "JUMP")
    assert (track.main.up[:, 2].min() < -0.8) == (kind in KINDS[:3])
    points = curve.data.splines[0].bezier_points
    assert old_points <= {(*p.co, p.tilt) for p in points}
    if kind != "ROLL":
        assert all(p.select_control_point != ((*p.co, p.tilt) in old_points) for p in points)
    assert ends_of(curve, mine) == pytest.approx(old_ends, abs=0.01)
    for name, place in places().items():  # among them is this bend's own anchor
        assert place == pytest.approx(old_places[name], abs=0.01), name
    assert is_marked(far)
    assert road_is_current(curve)


@pytest.mark.parametrize(
    ("kind", "closed", "piece"),
    [
        ("BEZIER", True, "LOOP"),
        ("BEZIER", False, "HELIX"),
        ("NURBS", True, "LOOP"),
        ("NURBS", False, "CHICANE"),
        ("POLY", True, "JUMP"),
        ("POLY", False, "CORKSCREW"),
    ],
)
def test_any_kind_of_spline_keeps_its_road_and_what_is_on_it(kind, closed, piece):
    curve = make_track(lap(kind, closed))
    for station in (100.0, len(read(curve).main) - 30.0):
        place = read(curve).main.at(np.array([station])).position[0]
        bpy.ops.momentum.place(kind="PAD", location=place)
    addon("blender.edit.sections").select_curve(bpy.context, curve)
    painted = chunks(curve)[0]
    painted.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    strip = curve.momentum.strips.add()
    for end, parameter in ((strip.start, 3.3), (strip.end, 3.9)):
        addon("blender.sync.locations").set_location(end, 0, parameter)
    bpy.ops.momentum.rebuild()
    old, old_ends = places(), ends_of(curve, strip)
    insert(curve, piece, 2, 3)
    assert painted in chunks(curve)
    assert "Paint" in painted.data.color_attributes
    assert ends_of(curve, curve.momentum.strips[0]) == pytest.approx(old_ends, abs=0.01)
    assert curve.data.splines[0].type == "BEZIER"
    for name, place in places().items():
        assert place == pytest.approx(old[name], abs=0.01)


def test_a_dressed_track_takes_a_piece_and_is_undressed_whole():
    curve = circuit()
    bpy.ops.momentum.dress(theme="ORBIT")
    stored = curve.momentum
    assert stored.modules and stored.repeats
    old_ends = ends_of(curve, stored.sections[0])
    insert(curve, "LOOP", 2, 3)
    assert ends_of(curve, stored.sections[0]) == pytest.approx(old_ends, abs=0.01)
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.momentum.undress()
    assert (stored.sections.keys(), len(stored.modules), len(stored.repeats)) == (["Loop"], 0, 0)


def test_a_mirrored_tube_in_centimeters_gets_a_loop_of_the_size_asked_for():
    bpy.context.scene.unit_settings.scale_length = 0.01
    curve = lap()
    curve.scale, curve.rotation_euler.z, curve.location = (-100, 110, 100), 1.0, (900, 0, 500)
    curve.momentum.profile = "TUBE"
    road = insert(make_track(curve), "LOOP", 3, 4, radius=80).main
    assert 1 / (road.pitch / road.step).max() == pytest.approx(80, rel=0.07)
    insert(curve, "CORKSCREW", 1, 2)
    assert road_is_current(curve)


def test_a_jump_in_a_tube_is_the_active_section_so_that_its_ramp_has_a_handle():
    curve = lap()
    curve.momentum.profile = "TUBE"
    assert len(insert(make_track(curve), "JUMP", 3, 5).main.gaps) == 1
    stored = curve.momentum
    assert set(stored.sections.keys()) == {"Jump", "Ramps"}
    assert stored.sections[stored.active_section].is_gap


# Minimum twist rolls a whole lap, and tilts take that back only at the points. The user is warned.
@pytest.mark.parametrize(("twist", "most"), [("Z_UP", 0.01), ("MINIMUM", 0.02)])
def test_a_road_that_is_as_the_curve_takes_a_loop_without_a_flip(twist, most):
    curve = lap()
    curve.data.twist_mode, curve.momentum.orientation = twist, "CURVE"
    road = insert(make_track(curve), "LOOP", 3, 4, most=most).main
    assert np.abs(road.twist / road.step).max() < 0.03


def test_a_run_across_the_seam_loses_its_points_and_a_second_spline_keeps_its_place():
    angle = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    curve = point_curve(400 * np.column_stack([np.cos(angle), np.sin(angle), 0 * angle]), "BEZIER")
    curve.data.splines[0].use_cyclic_u = True
    make_track(point_curve(np.array(LAP) / 3 + (0, 0, 90), "NURBS", True, curve))
    bpy.ops.momentum.place(kind="START", location=(-400, 0, 0))
    addon("blender.edit.sections").select_curve(bpy.context, curve)
    other = addon("blender.base.curve_data").fingerprint(curve.data)[1]
    insert(curve, "CHICANE", *range(115, 120), *range(6))
    assert addon("blender.base.curve_data").fingerprint(curve.data)[1] == other
    assert [spline.type for spline in curve.data.splines] == ["BEZIER", "NURBS"]
    assert len(curve.data.splines[0].bezier_points) < 120
    assert places()["Start Line"] == pytest.approx((-400, 0, 0), abs=0.01)


def test_a_pad_that_would_be_in_the_gap_goes_to_the_landing():
    curve = circuit()
    road = insert(curve, "JUMP", 0, 1).main
    ((_, far_side),) = road.gaps
    assert road.position[far_side, 0] < places()["Boost Pad"][0] < road.position[far_side, 0] + 60


def test_a_refusal_says_why_and_changes_nothing():
    curve = circuit()
    before = addon("blender.base.curve_data").fingerprint(curve.data)
    assert not bpy.ops.momentum.insert_piece.poll()
    bpy.ops.object.mode_set(mode="EDIT")
    for points, sizes, words in (
        ((2,), {}, "Select two or more"),
        ((2, 3, 6, 7), {}, "just two"),
        ((13, 0), {"length": 160}, r"needs 160 m of road.* leave 12\d m clear of the start grid"),
        ((2, 3), {"length": 40}, r"needs about \d+ m of road here, and its Length is 40 m"),
    ):
        select_points(curve, *points)
        with pytest.raises(RuntimeError, match=words):
            bpy.ops.momentum.insert_piece(kind="LOOP", **sizes)
    curve.modifiers.new("Smooth", "SMOOTH")
    with pytest.raises(RuntimeError, match='"Smooth" modifier'):
        bpy.ops.momentum.insert_piece(kind="LOOP")
    assert addon("blender.base.curve_data").fingerprint(curve.data) == before
    assert not curve.momentum.sections


@pytest.mark.parametrize("animate", ["keyframe_insert", "driver_add"])
def test_animated_points_are_refused_since_their_keys_go_by_number(animate):
    curve = circuit()
    curve.data.keyframe_insert("eval_time")  # which holds no point
    bpy.ops.momentum.reverse()
    getattr(curve.data.splines[0].bezier_points[9], animate)("tilt")
    with pytest.raises(RuntimeError, match="points are animated"):
        bpy.ops.momentum.reverse()
    bpy.ops.object.mode_set(mode="EDIT")
    select_points(curve, 2, 3)
    with pytest.raises(RuntimeError, match="points are animated"):
        bpy.ops.momentum.insert_piece(kind="LOOP")


def test_one_undo_takes_it_all_back():
    curve = circuit()
    old_places, length = places(), read(curve).main.length
    bpy.ops.ed.undo_push()
    bpy.ops.object.mode_set(mode="EDIT")
    select_points(curve, 0, 1)
    bpy.ops.ed.undo_push()
    bpy.ops.momentum.insert_piece("EXEC_DEFAULT", True, kind="LOOP")
    assert places()["Boost Pad"][2] > 100
    bpy.ops.ed.undo()
    curve = bpy.context.object
    bpy.ops.momentum.rebuild()
    assert (read(curve).main.length, len(curve.momentum.sections)) == (pytest.approx(length), 0)
    for name, place in places().items():
        assert place == pytest.approx(old_places[name], abs=0.01)


def test_close_track_and_append_piece_are_off_for_a_closed_track_with_a_branch():
    curve = make_track(point_curve([(0, 40, 0), (90, 130, 0), (0, 240, 0)], obj=lap("POLY")))
    assert read(curve).branches
    for operator in (bpy.ops.momentum.close_track, bpy.ops.momentum.append_piece):
        with pytest.raises(RuntimeError, match="The track is closed"):
            operator()
    curve.data.splines[0].use_cyclic_u = False
    assert bpy.ops.momentum.close_track.poll()
