"""As the Curve and Join Pieces, against geometry that Blender itself sweeps along the curve."""

from math import radians

import bpy
import numpy as np
import pytest

from support import bots, modifiers, reference, scene, shown
from support.scene import addon, make_track, point_curve, reference_curve

ops = bpy.ops
SMOOTHED = 0.55  # degrees by which the road may round off a kink in Blender's roll
HILLS = [(0, 0, 0), (100, 0, 10), (200, 40, 30), (300, 0, 10), (400, 0, 0)]
TILTS = [0, 0.3, -0.2, 0.4, 0]


def worst(curve, either_way=False):
    curve.momentum.orientation = "CURVE"
    return shown.differences(curve, shown.cross_sections(curve), either_way).max()


def banked(points, tilts, kind="BEZIER", closed=False):
    curve = point_curve(points, kind, closed)
    spline = curve.data.splines[0]
    spline.order_u, spline.use_endpoint_u = 4, not closed
    (spline.bezier_points or spline.points).foreach_set("tilt", tilts)
    return curve


def road(curve):
    return addon("blender.sync.tracks").read(curve).main


def test_a_straight_whose_object_is_rolled_has_its_deck_on_its_side(capfd):
    curve = point_curve([(0, 0, 0), (0, 200, 0)], "BEZIER")
    curve.rotation_euler.y = radians(90)
    make_track(curve)
    assert np.allclose(road(curve).up, (0, 0, 1))
    assert "differs by up to 90°" in capfd.readouterr().out
    ops.momentum.make_track(as_the_curve=True)
    assert "leans" not in capfd.readouterr().out
    hit, normal, *_ = scene.tree_of(scene.chunks(curve)).ray_cast((20, 100, 5), (-1, 0, 0))
    assert np.allclose([hit, normal], [(0, 100, 5), (1, 0, 0)], atol=1e-4)
    course = addon("blender.course.courses").read_course(bpy.context.scene, curve)
    document = addon("course.writing.track_json").course_document(course, "Wall", np.zeros(3))
    assert np.allclose(np.reshape(document["paths"][0]["up"], (-1, 3)), (1, 0, 0))


@pytest.mark.parametrize("name", reference.SMALL)
def test_the_road_has_the_frame_of_blenders_bevel(name):
    curve = reference_curve(name)
    # Z-Up flips in a loop, and Tangent has no frame along a straight.
    methods = {"MINIMUM": SMOOTHED, "Z_UP": SMOOTHED * ("loop" not in name)}
    methods["TANGENT"] = SMOOTHED * (name in ("helix", "trefoil"))
    for method in filter(methods.get, methods):
        for smooth in (0, 2):
            curve.data.twist_mode, curve.data.twist_smooth = method, smooth
            assert worst(curve) < SMOOTHED, (method, smooth)


def test_tilt_is_interpolated_as_blender_does_it():
    curve = reference_curve("circuit-5km")
    spline = curve.data.splines[0]
    for spline.tilt_interpolation in ("CARDINAL", "BSPLINE", "EASE"):
        assert worst(curve) < SMOOTHED
    for point in spline.bezier_points[3:7]:
        point.handle_left_type = point.handle_right_type = "VECTOR"
    spline.resolution_u = 5
    assert worst(curve) < SMOOTHED
    curve.data.dimensions = "2D"  # which has no tilt, and which Blender draws either way round
    assert worst(curve, either_way=True) < SMOOTHED


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1), (1, 1.5, 0.8), (0.5, -0.5, -0.5)])
def test_the_frame_goes_with_the_object(scale):
    curve = reference_curve("circuit-5km")
    curve.location, curve.rotation_euler, curve.scale = (40, 0, 9), (1, 0.5, 2), scale
    # An uneven scale skews Blender's rings, which lie across its facets and not the true curve.
    assert worst(curve) < (SMOOTHED if len(set(np.abs(scale))) == 1 else 1)


@pytest.mark.parametrize("height", [100, -100])
def test_a_curve_that_is_vertical_in_its_own_space(height):
    curve = point_curve([(0, 0, 0), (0, 0, height)], "BEZIER")
    curve.rotation_euler.x = radians(90)
    assert worst(curve) < 0.001


@pytest.mark.parametrize("kind", ["BEZIER", "NURBS", "POLY"])
@pytest.mark.parametrize(
    ("closed", "method"), [(True, "MINIMUM"), (False, "MINIMUM"), (False, "Z_UP")]
)
def test_every_kind_of_spline_in_both_kinds_of_object(kind, closed, method):
    knot = reference.load("trefoil")["co"]
    curve = banked(knot, np.linspace(0, 4, len(knot)), kind, closed)
    curve.data.twist_mode = method
    assert worst(curve) < 2 * SMOOTHED
    ops.object.convert(target="CURVES")
    assert worst(bpy.context.object) < 2 * SMOOTHED


def test_a_curves_objects_own_normals():
    banked(HILLS, TILTS)
    ops.object.convert(target="CURVES")
    curve = bpy.context.object
    attributes = curve.data.attributes
    mode = attributes.get("normal_mode") or attributes.new("normal_mode", "INT8", "CURVE")
    mode.data[0].value = 2
    normals = attributes.new("custom_normal", "FLOAT_VECTOR", "POINT")
    normals.data.foreach_set("vector", np.ravel([(0, -1, z) for z in (0, 0.3, 1, 0.5, -0.4)]))
    attributes["tilt"].data.foreach_set("value", [0] * 5)
    assert worst(curve) < SMOOTHED
    assert reference.lean(road(curve).forward, road(curve).up).max() > 40


@pytest.mark.parametrize(
    "stack",
    ["mirror", "lattice on spline", "nodes that move", "nodes that resample", "nodes that trim"],
)
def test_modifiers_keep_the_frame(stack):
    curve = banked(HILLS, TILTS)
    modifiers.STACKS[stack](curve)
    assert worst(curve, either_way=stack == "mirror") < SMOOTHED
    curve.data.twist_mode = "Z_UP"
    assert worst(curve, either_way=stack == "mirror") < SMOOTHED


def test_the_road_follows_all_that_decides_the_frame():
    curve = banked(HILLS, TILTS)
    ops.momentum.make_track(as_the_curve=True)
    spline = curve.data.splines[0]
    for owner, name, value in (
        (curve.data, "twist_mode", "Z_UP"),
        (curve.data, "twist_smooth", 3),
        (spline, "tilt_interpolation", "EASE"),
        (curve, "rotation_euler", (0.5, 0, 0)),
    ):
        before = scene.triangles(scene.chunks(curve))
        setattr(owner, name, value)
        scene.run_timers()
        assert not np.array_equal(before, scene.triangles(scene.chunks(curve))), name
        assert scene.road_is_current(curve), name


def test_a_drag_rewrites_only_the_road_near_it_and_the_rest_then_catches_up():
    curve = reference_curve("circuit-5km")
    ops.momentum.make_track(as_the_curve=True)
    scene.run_timers()
    chunks, census = scene.chunks(curve), scene.census()
    scene.mark(chunks)
    curve.data.splines[0].bezier_points[9].co.z += 5
    addon("blender.sync.tracks").rebuild(curve, may_create=False, is_hurried=True)
    assert len(chunks) > sum(map(scene.is_marked, chunks)) > len(chunks) * 2 / 3
    assert scene.census() == census and not scene.road_is_current(curve)
    addon("blender.sync.live").catch_up_fully()
    assert scene.road_is_current(curve)


def test_it_is_lapped_and_a_lap_knows_when_the_frame_has_changed():
    curve = reference_curve("circuit-5km")
    curve.scale = (0.6, 0.6, 0.6)
    curve.rotation_euler.x = 0.1
    ops.momentum.make_track(as_the_curve=True)
    race, _ = bots.driven(curve)
    assert race.racers[0].respawns == 0
    keys = bots.keys_of(curve)
    curve.data.twist_mode = "Z_UP"
    assert bots.keys_of(curve) != keys


def test_auto_bank_leans_the_road_from_level_whatever_the_frame():
    leans = []
    for as_the_curve in (False, True):
        curve = reference_curve("circuit-5km")
        curve.rotation_euler.x, curve.data.twist_mode = 0.2, "Z_UP"
        ops.momentum.make_track(as_the_curve=as_the_curve)
        ops.momentum.auto_bank(speed=60)
        at_points = road(curve).taken(road(curve).center.joints[2:-2])
        leans.append(np.degrees(np.arctan2(-at_points.binormal[:, 2], at_points.up[:, 2])))
    assert np.abs(leans[0] - leans[1]).max() < 1 and np.abs(leans[0]).max() > 20
    curve.data.dimensions = "2D"
    with pytest.raises(RuntimeError, match="2D curve shows no tilt"):
        ops.momentum.auto_bank()


def join(*pieces, **options):
    scene.activate(pieces[0])
    for piece in pieces:
        piece.select_set(True)
    assert ops.momentum.join_pieces(**options) == {"FINISHED"}
    return bpy.context.object


def test_two_nurbs_that_overlap_make_one_smooth_road():
    along = np.linspace(0, 200, 11)
    pieces = [banked([(0, y, 0) for y in along], 0 * along, "NURBS") for _ in range(2)]
    pieces[1].location.y = 170
    track = join(*pieces)
    assert road(track).length == pytest.approx(370, abs=0.01)
    assert np.abs(road(track).bend).max() < 1e-6 and not track.momentum.problems
    assert len(track.data.splines[0].bezier_points) == 3
    assert track.momentum.orientation == "AUTO"


@pytest.mark.parametrize(
    ("other", "closed", "words"),
    [
        ([(0, 123.4, 0), (0, 300, 0)], False, "of Track and Track.001, are 23.4 m apart"),
        ([(1, 100, 0), (1, 50, 0)], False, "double back"),
        ([(0, 100, 0), (0, 200, 0), (90, 150, 0)], True, "Closed curves"),
    ],
)
def test_a_refusal_says_what_is_wrong(other, closed, words):
    pieces = point_curve([(0, 0, 0), (0, 100, 0)]), point_curve(other, closed=closed)
    census = scene.census()
    with pytest.raises(RuntimeError, match=words):
        join(*pieces)
    assert scene.census() == census


def kit():
    """Three pieces whose frames meet: banked; drawn backward and rolled; and a mirrored NURBS."""
    lead_in = [(-100, 0, 0), (-50, 0, 0)]
    hills = [*lead_in, *HILLS, (450, 0, 0), (500, 0, 0)]
    first = banked(hills, [0, 0, *TILTS, 0.5, 0.5])
    first.data.twist_mode = "Z_UP"
    second = banked([(900, 0, 0), (850, 0, 0), (700, 0, 0), (500, 0, 0)], [0.3, 0.3, -0.5, 0])
    second.rotation_euler.x = 0.5
    third = banked(hills, [-0.2, -0.2, *TILTS, 0, 0], "NURBS")
    third.location.x, third.scale.y = 1000, -1
    return first, second, third


@pytest.mark.parametrize("unit", [1, 0.5])
def test_a_joined_road_has_the_up_that_each_piece_showed(unit):
    bpy.context.scene.unit_settings.scale_length = unit
    pieces = kit()
    sections = [shown.cross_sections(piece) for piece in pieces]
    track = join(*pieces)
    assert track.momentum.orientation == "CURVE" and len(track.data.splines) == 1
    for own, way in zip(sections, (1, -1, 1), strict=True):
        assert shown.differences(track, (own[0], way * own[1])).max() < 1.5
    assert len(track.data.splines[0].bezier_points) < 45


def test_tilts_from_level_can_be_chosen_and_are_the_default_for_level_pieces():
    pieces = kit()
    track = join(*pieces, banking="LEVEL")
    assert track.momentum.orientation == "AUTO"
    assert track.data.splines[0].bezier_points[9].tilt == pytest.approx(0.5)
    pieces[1].rotation_euler.x = 0
    assert join(*pieces[:2], banking="AUTO").momentum.orientation == "AUTO"


def test_a_lap_that_was_cut_into_tracks_is_joined_with_its_own_points():
    whole, pieces = reference.load("circuit-5km"), []
    for rows in (np.arange(12), np.arange(11, 23) % 22):
        columns = {key: whole[key][rows] for key in ("co", "handle_left", "handle_right", "tilt")}
        pieces.append(scene.add_spline(scene.empty_curve(), columns | {"cyclic": False}))
        ops.momentum.make_track(as_the_curve=True)
    sections = [shown.cross_sections(piece) for piece in pieces]
    track = join(*pieces)
    assert road(track).closed and track.data.twist_mode == "MINIMUM"
    for own in sections:
        assert shown.differences(track, own)[3:-3].max() < 1.5
    assert 22 <= len(track.data.splines[0].bezier_points) <= 34
