"""Marking a crossing, and what a scene then has there."""

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree

from support import scene
from support.scene import addon


def eight(height=0.5):
    """Its crossing is at the origin, at points 4 and 12."""
    angle = (np.arange(16) + 4) * np.pi / 8
    points = np.column_stack(
        [200 * np.sin(angle), 90 * np.sin(2 * angle), height / 2 * np.cos(angle)]
    )
    return scene.make_track(scene.point_curve(points, "BEZIER", closed=True))


def crossings_of(curve):
    return addon("blender.sync.tracks").evaluate(curve).crossings


def is_open(curve):
    """Whether a car can see 25 m along both roads from the origin."""
    tree, eye = scene.tree_of(scene.chunks(curve)), (0, 0, 0.7)
    ways = [(x * 0.74, y * 0.67, 0) for x in (-1, 1) for y in (-1, 1)]
    return all(tree.ray_cast(eye, way, 25)[0] is None for way in ways)


def test_make_section_marks_a_crossing_that_follows_edits():
    curve = eight()
    assert not is_open(curve)
    scene.select_points(curve, 3, 5)
    bpy.ops.object.mode_set(mode="EDIT")
    assert bpy.ops.momentum.add_section(kind="CROSSING") == {"FINISHED"}
    bpy.ops.object.mode_set(mode="OBJECT")
    scene.run_timers()
    assert is_open(curve)
    assert not curve.momentum.problems

    for height, codes in ((6.0, ["crossing"]), (0.0, [])):
        curve.data.splines[0].bezier_points[12].co.z = height
        addon("blender.sync.tracks").rebuild(curve)
        assert [problem.code for problem in curve.momentum.problems] == codes
        assert len(crossings_of(curve)) == 1 - len(codes)
        assert scene.road_is_current(curve)


def test_the_fix_on_a_finding_marks_it_and_check_then_accepts_it():
    curve, checks = eight(), addon("blender.check.checks")
    bpy.ops.momentum.check_track()
    (found,) = checks.state_of(curve).result.checked.report.findings
    assert bpy.ops.momentum.mark_crossing(path=found.path, distance=found.distance) == {"FINISHED"}
    assert [section.is_crossing for section in curve.momentum.sections] == [True]
    assert is_open(curve)
    bpy.ops.momentum.check_track()
    assert not checks.state_of(curve).result.checked.report.findings
    with pytest.raises(RuntimeError, match="not yet a crossing"):
        bpy.ops.momentum.mark_crossing()
    assert len(curve.momentum.sections) == 1


def test_the_fix_says_why_it_cannot_and_adds_nothing():
    curve = eight()
    curve.momentum.profile = "HALF_PIPE"
    with pytest.raises(RuntimeError, match="must be flat"):
        bpy.ops.momentum.mark_crossing()
    assert not curve.momentum.sections


def test_modules_and_repeats_leave_the_opening_free():
    curve = eight()
    bpy.ops.momentum.mark_crossing()
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, -50))
    source = bpy.context.object
    scene.activate(curve)
    bpy.ops.momentum.add_module(source=source.name, side="BOTH")
    bpy.ops.momentum.add_repeat()
    repeat = curve.momentum.repeats[-1]
    repeat.object, repeat.side, repeat.spacing = source, "BOTH", 3.0
    addon("blender.sync.tracks").rebuild(curve)
    track = addon("blender.sync.tracks").evaluate(curve)
    depsgraph, road = bpy.context.evaluated_depsgraph_get(), set(scene.chunks(curve))
    found = [
        np.array(each.matrix_world) @ (*vertex.co, 1)
        for each in depsgraph.object_instances
        if each.object.type == "MESH" and each.object.original not in road
        for vertex in each.object.data.vertices
    ]
    points = np.array(found)[:, :3]
    points = points[np.linalg.norm(points, axis=1) < 40]
    assert len(points) > 500
    for own in track.crossings[0].roads:
        _, _, local = track.main.excerpt(own.start - 50, own.stop + 50).project(points)
        assert np.abs(local[:, 0]).min() > 7.4  # the cube stands half over its own edge


def test_a_deck_module_has_no_hole_and_no_two_faces_in_one_plane():
    curve = eight()
    bpy.ops.momentum.mark_crossing()
    bpy.ops.mesh.primitive_plane_add(size=16, location=(0, 0, -50))
    source = bpy.context.object
    scene.activate(curve)
    bpy.ops.momentum.add_module(source=source.name, side="DECK")
    addon("blender.sync.tracks").rebuild(curve)
    depsgraph, road = bpy.context.evaluated_depsgraph_get(), {source, *scene.chunks(curve)}
    decks = [obj for obj in bpy.data.objects if obj.type == "MESH" and obj not in road]
    trees = [BVHTree.FromObject(obj, depsgraph) for obj in decks if obj.visible_get()]
    main, (crossing,) = scene.main_ribbon(curve), crossings_of(curve)
    rows = main.excerpt(crossing.laid.start, crossing.laid.stop)
    rows = rows.at(np.arange(0.3, len(rows) - 1, 0.37))
    for point in np.vstack([rows.position + side * rows.binormal for side in (-6.1, 0.2, 6.1)]):
        depths = (tree.ray_cast(point + np.array([0, 0, 1]), (0, 0, -1), 2)[3] for tree in trees)
        found = sorted(depth for depth in depths if depth)
        assert found[0] == pytest.approx(1, abs=0.04)
        assert (np.diff(found) > 1e-3).all()
