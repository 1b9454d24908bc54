import bpy
import numpy as np
import pytest

from support import scene
from support.reference import ROOT, degrees_between, distance_to_polyline, distance_to_triangles
from support.scene import addon, chunks, main_ribbon, make_track, point_curve, reference_curve

SQUARE = [(0, 0, 0), (300, 0, 10), (400, 200, 30), (300, 400, 0), (0, 300, 20), (-100, 150, 0)]


@pytest.mark.parametrize(
    ("name", "tolerance"),
    [
        ("circuit-5km", 0.02),
        ("circuit-5km", 0.2),
        ("corkscrew", 0.02),
        ("corkscrew", 0.005),
        ("loop-offset", 0.02),
    ],
)
def test_no_point_of_the_true_surface_is_further_from_the_triangles_than_the_tolerance(
    name, tolerance
):
    curve = reference_curve(name)
    curve.momentum.tolerance = tolerance
    corners, ribbon = scene.triangles(chunks(make_track(curve))), main_ribbon(curve)
    rows = ribbon.at(ribbon.stations(np.arange(0, ribbon.length, 0.61)))
    section = [(x, 0.0) for x in (-8, -6, -4, -2, 0, 2, 6, 8)]
    section += [(x, z) for x in (-8.4, 8.4) for z in (-0.5, 1.5)]
    section += [(8, 0.75), (-6.3, -0.5), (6.3, -0.5)]
    points = rows.place(np.tile(section, (len(rows), 1, 1)))
    worst = distance_to_triangles(points.reshape(-1, 3), corners).max()
    assert 0.7 * tolerance < worst <= tolerance
    assert curve.momentum.stats.max_error >= worst


def test_the_panels_figures_are_those_of_the_meshes():
    curve = make_track(reference_curve("circuit-5km"))
    stats = curve.momentum.stats
    assert stats.length == pytest.approx(5000, abs=0.1)
    assert stats.triangles == len(scene.triangles(chunks(curve)))
    assert 0 < stats.rings <= 1400
    assert curve.momentum.data_version == addon("blender.properties.track").DATA_VERSION
    assert not any(chunk.data.validate() for chunk in chunks(curve))


@pytest.mark.in_both_halves
def test_borders_match_in_blenders_own_positions_and_normals():
    parts = []
    for chunk in chunks(make_track(reference_curve("trefoil"))):
        mesh = chunk.data
        corners = scene.array(mesh.loops, "vertex_index", 1, np.int32).ravel()
        on_deck = np.repeat(scene.array(mesh.polygons, "material_index", 1, np.int32) == 0, 3)
        positions = scene.array(mesh.vertices, "co", 3)[corners][on_deck]
        normals = scene.array(mesh.corner_normals, "vector", 3)[on_deck]
        parts.append(dict(zip(map(tuple, positions), normals, strict=True)))
    for before, after in zip(parts, parts[1:] + parts[:1], strict=True):
        shared = before.keys() & after.keys()
        assert len(shared) == 5
        # Before 4.5, Blender stores a custom normal as angles from a float32 arc cosine, which
        # near zero moves in steps of 0.02°. Each side of a border may be off by one.
        limit = 0 if bpy.app.version >= (4, 5) else 0.04
        assert max(degrees_between(before[k], after[k]) for k in shared) <= limit


def shading_errors(track, detail):
    """Degrees between Blender's normal and the true surface's, at every corner."""
    meshing, mesh, errors = addon("track.layers.mesher.meshing"), bpy.data.meshes.new("Road"), []
    for road in meshing.build_meshes(track.chunks(), meshing.Detail(detail)):
        if len(road.triangles):
            addon("blender.base.meshes").write_mesh(mesh, road)
            triangles = scene.array(mesh.loops, "vertex_index", 1, np.int32).reshape(-1, 3)
            found = scene.array(mesh.corner_normals, "vector", 3).reshape(-1, 3, 3)
            true = road.normals.reshape(-1, 3, 3)[np.lexsort(road.triangles.T)]
            errors.append(degrees_between(found[np.lexsort(triangles.T)], true).ravel())
    return np.concatenate(errors)


@pytest.mark.in_both_halves
@pytest.mark.parametrize(
    "profile", ["WALLED", "OPEN", "HALF_PIPE", "TUBE", "CAGE", "OUTER_PIPE", "TUNNEL"]
)
def test_every_corner_is_shaded_as_the_true_surface_is(profile):
    curve = reference_curve("corkscrew")
    curve.momentum.profile = profile
    # Before 4.5 most are averages of triangles, and within 2 cm a lane of 4 m can twist by
    # 1.15° from ring to ring. A crease that was shaded smooth would be off by 45°.
    limit = 1e-4 if bpy.app.version >= (4, 5) else 1.15
    assert shading_errors(addon("blender.sync.tracks").evaluate(curve), 0).max() < limit


@pytest.mark.in_both_halves
@pytest.mark.parametrize("sample", ["showcase", "cage_run"])
def test_slivers_in_blends_and_junctions_do_not_spoil_the_shading(sample):
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_scenes" / f"{sample}.blend"))
    tracks = addon("blender.sync.tracks")
    track = tracks.evaluate(tracks.scene_tracks(bpy.context.scene)[0])
    for detail in range(3):
        assert shading_errors(track, detail).max() < (1e-4 if bpy.app.version >= (4, 5) else 4)


@pytest.mark.parametrize("order", [2, 3, 4, 5])
@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("knots", ["uniform", "endpoint", "bezier", "endpoint bezier"])
def test_nurbs_are_read_as_blender_draws_them(order, closed, knots):
    angle = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    points = [
        (90 * np.cos(a), 60 * np.sin(a), 9 * np.sin(3 * a), 1.2 + np.sin(5 * a) / 2) for a in angle
    ]
    curve = point_curve(points, "NURBS", closed)
    spline = curve.data.splines[0]
    spline.use_endpoint_u, spline.use_bezier_u = "endpoint" in knots, "bezier" in knots
    spline.order_u = order
    drawn = scene.array(curve.to_mesh().vertices, "co", 3)
    segments = addon("blender.base.curves").read_splines(curve)[0].segments
    ours = (
        addon("track.curve.bezier").point(segments[:, None], np.linspace(0, 1, 30)).reshape(-1, 3)
    )
    assert distance_to_polyline(drawn, ours).max() < 0.005
    if not closed:
        assert np.abs(ours[[0, -1]] - drawn[[0, -1]]).max() < 0.005


def test_a_closed_nurbs_with_a_full_turn_of_tilt_rolls_once():
    curve = point_curve([(x, y, 0) for x, y, _ in SQUARE], "NURBS", closed=True)
    curve.data.splines[0].order_u = 4
    curve.data.splines[0].points.foreach_set("tilt", np.linspace(0, 2 * np.pi, 6))
    ribbon = main_ribbon(curve)
    roll = addon("track.ribbon.frames").twist(ribbon.forward, ribbon.up)
    assert np.abs(roll).sum() == pytest.approx(2 * np.pi, rel=0.01)


@pytest.mark.parametrize("kind", ["BEZIER", "NURBS", "POLY"])
@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, -1, -1), (2, 1, 0.5), (1, 1, 0)])
def test_under_any_transform_the_deck_faces_up_and_width_is_in_meters(kind, scale):
    curve = point_curve(SQUARE, kind, closed=True)
    curve.data.use_path = True
    curve.parent = bpy.data.objects.new("Parent", None)
    bpy.context.collection.objects.link(curve.parent)
    curve.parent.scale, curve.parent.location = (1.5, 1.5, 1.5), (500, -200, 40)
    curve.scale, curve.rotation_euler = scale, (0, 0, 0.7)
    curve.data.resolution_u = 64
    tree = scene.tree_of(chunks(make_track(curve)))
    drawn = [curve.matrix_world @ vertex.co for vertex in curve.to_mesh().vertices]
    middle, ahead = (drawn[1] + drawn[2]) / 2, (drawn[2] - drawn[1]).normalized()
    side = ahead.cross((0, 0, 1)).normalized()
    middle.z += 1
    _, normal, _, drop = tree.ray_cast(middle, (0, 0, -1))
    assert (drop, normal.z > 0.9) == (pytest.approx(1, abs=0.05), True)
    assert [tree.ray_cast(middle, side * k)[3] for k in (-1, 1)] == pytest.approx([8, 8], abs=0.1)


def test_a_curve_that_blender_does_not_evaluate_keeps_its_transform(tmp_path):
    curve = point_curve([(0, 0, 0), (0, 100, 0)])
    curve.scale = (3, 3, 3)
    make_track(curve).hide_viewport = True
    bpy.context.view_layer.layer_collection.children[0].exclude = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hidden.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "hidden.blend"))
    assert main_ribbon(bpy.data.objects["Track"]).length == pytest.approx(300)


def test_the_curve_is_left_as_it_was():
    curve = reference_curve("loop")
    before = addon("blender.base.curves").read_splines(curve)[0].values
    assert np.array_equal(
        addon("blender.base.curves").read_splines(make_track(curve))[0].values, before
    )


def test_strips_glow_through_nodes():
    materials = chunks(make_track(reference_curve("loop")))[0].data.materials
    shader = next(n for n in materials[1].node_tree.nodes if n.type == "GROUP")
    assert shader.inputs["Strength"].default_value > 1


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (None, "no points"),
        ([(0, 0, 0)], "only one point"),
        ([(5, 5, 5)] * 3, "no length"),
        ([(0, 0, 0), (float("nan"), 9, 0)], "not a number"),
    ],
)
@pytest.mark.parametrize("kind", ["BEZIER", "NURBS", "POLY"])
def test_a_bad_curve_gets_one_message_and_nothing_changes(points, cause, kind):
    curve = point_curve(points, kind) if points else scene.empty_curve()
    before = scene.census()
    with pytest.raises(RuntimeError, match=cause) as raised:
        bpy.ops.momentum.make_track()
    assert "Traceback" not in str(raised.value)
    assert (scene.census(), curve.momentum.data_version) == (before, 0)


def test_without_a_curve_the_button_says_why_it_is_off():
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(RuntimeError, match="Select a curve"):
        bpy.ops.momentum.make_track()


def test_a_point_doubled_by_a_cancelled_extrude_is_harmless():
    curve = point_curve([*SQUARE[:3], *SQUARE[2:]], "BEZIER", closed=True)
    assert not [p for p in make_track(curve).momentum.problems if p.severity == "error"]


def test_add_circuit_gives_an_editable_track_round_the_cursor():
    bpy.context.scene.cursor.location = (10, 20, 30)
    bpy.ops.momentum.add_circuit()
    curve = bpy.context.active_object
    points = np.array([curve.matrix_world @ p.co for p in curve.data.splines[0].bezier_points])
    assert (*points[:, :2].mean(axis=0), points[:, 2].min()) == pytest.approx(
        (10, 20, 30), abs=0.001
    )
    assert scene.road_is_current(curve)
    assert {p.handle_left_type for p in curve.data.splines[0].bezier_points} == {"ALIGNED"}
    assert not curve.momentum.problems
