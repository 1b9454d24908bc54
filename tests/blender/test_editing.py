"""Sections and placed things through Blender's own edits."""

import random
from contextlib import contextmanager

import bpy
import numpy as np
import pytest
from mathutils import Vector

from support import scene
from support.scene import addon, chunks, make_track, point_curve, reference_curve


@contextmanager
def editing(curve, *selected, spline=0):
    scene.activate(curve)
    bpy.ops.object.mode_set(mode="EDIT")
    scene.select_points(curve, *selected, spline=spline)
    yield
    bpy.ops.momentum.rebuild()
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.momentum.rebuild()


def place(curve, kind, location):
    scene.activate(curve)
    bpy.ops.momentum.place(kind=kind, location=location)
    return bpy.context.active_object


def beside(curve, distance, lateral=0.0, height=0.0):
    ribbon = scene.main_ribbon(curve)
    rows = ribbon.at(ribbon.stations(np.array([distance])))
    return rows.place(np.array([[[lateral, height]]]))[0, 0] + curve.location


def gap_ends(curve):
    ribbon = scene.main_ribbon(curve)
    (gap,) = ribbon.gaps
    return np.array(sorted(ribbon.position[np.array(gap) % (len(ribbon) - 1)].tolist()))


@pytest.fixture(params=["BEZIER", "NURBS", "POLY"])
def dressed(request):
    """A circuit with a gap from point 10 to 11, and a pad, a gate and an anchor just after."""
    angle = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    points = [(700 * np.cos(a), 500 * np.sin(a), 20 * np.sin(2 * a)) for a in angle]
    curve = point_curve(points, request.param, closed=True)
    curve.data.splines[0].order_u = 4
    make_track(curve)
    with editing(curve, 10, 11):
        bpy.ops.momentum.add_section(kind="GAP")
    things = [
        place(curve, "PAD", beside(curve, 2400, 4)),
        place(curve, "CHECKPOINT", beside(curve, 2450)),
        place(curve, "ANCHOR", beside(curve, 2500, -30, 12)),
    ]
    return curve, things


EDITS = {
    "move": ((3,), lambda: bpy.ops.transform.translate(value=(60, 40, 10))),
    "subdivide": ((2, 3), lambda: bpy.ops.curve.subdivide(number_cuts=3)),
    "delete": ((2, 3), lambda: bpy.ops.curve.delete(type="VERT")),
    "delete the first": ((0,), lambda: bpy.ops.curve.delete(type="VERT")),
    "extrude": (
        (3,),
        lambda: bpy.ops.curve.extrude_move(TRANSFORM_OT_translate={"value": (-40, 40, 0)}),
    ),
    "switch direction": ((3,), lambda: bpy.ops.curve.switch_direction()),
    "open": ((3,), lambda: bpy.ops.curve.cyclic_toggle()),
    "cut": ((3, 4), lambda: bpy.ops.curve.delete(type="SEGMENT")),
}


@pytest.mark.parametrize("name", EDITS)
def test_sections_and_things_stay_put_through_an_edit_elsewhere(dressed, name):
    curve, things = dressed
    before = [thing.matrix_world.translation.copy() for thing in things], gap_ends(curve)
    with editing(curve, *EDITS[name][0]):
        EDITS[name][1]()
    moves = [
        (thing.matrix_world.translation - was).length
        for thing, was in zip(things, before[0], strict=True)
    ]
    assert max(moves) < 0.5
    assert np.linalg.norm(gap_ends(curve) - before[1], axis=1).max() < 0.5


def test_they_stay_put_when_their_own_segment_is_subdivided():
    curve = make_track(reference_curve("circuit-5km"))
    pad = place(curve, "PAD", beside(curve, 100, 3))
    before = pad.matrix_world.translation.copy()
    with editing(curve, 0, 1):
        bpy.ops.curve.subdivide(number_cuts=2)
    shift = pad.matrix_world.translation - before
    assert shift.xy.length < 0.01
    assert shift.length < 0.5, "the new points change the bank a little"


def test_they_go_with_their_road(dressed):
    curve, things = dressed
    before = [thing.matrix_world.translation.copy() for thing in things], gap_ends(curve)
    with editing(curve, *range(7, 18)):
        bpy.ops.transform.translate(value=(0, 0, 30))
    assert gap_ends(curve) - before[1] == pytest.approx(np.tile((0, 0, 30), (2, 1)), abs=0.5)
    curve.location.x = 100
    bpy.ops.momentum.rebuild()
    for thing, was in zip(things, before[0], strict=True):
        assert tuple(thing.matrix_world.translation - was) == pytest.approx((100, 0, 30), abs=0.1)


def test_undoing_the_deletion_of_a_sections_own_point_restores_it():
    curve = make_track(reference_curve("circuit-5km"))
    with editing(curve, 4, 5):
        bpy.ops.momentum.add_section(kind="GAP")
    before, original = gap_ends(curve), curve.data.copy()
    with editing(curve, 5):
        bpy.ops.curve.delete(type="VERT")
    curve.data = original  # as Edit Mode's undo does: the points come back, the marks do not
    assert np.array_equal(gap_ends(curve), before)


def test_a_switched_direction_keeps_walls_on_their_side():
    curve = make_track(point_curve([(0, y, 0) for y in range(0, 500, 100)]))
    with editing(curve, 1, 3):
        bpy.ops.momentum.add_section()
    section = curve.momentum.sections[0]
    section.use_walls, section.wall_left = True, 6
    with editing(curve, 1):
        bpy.ops.curve.switch_direction()
    corners = scene.triangles(chunks(curve)).reshape(-1, 3)
    assert corners[corners[:, 2] > 5, 0].max() < 0


def test_a_section_whose_spline_is_deleted_does_not_jump_to_another():
    curve = point_curve([(0, 0, 0), (0, 500, 0)])
    make_track(point_curve([(200, 0, 0), (200, 100, 0), (200, 200, 0)], obj=curve))
    with editing(curve, 0, 1, spline=1):
        bpy.ops.momentum.add_section(kind="GAP")
    with editing(curve, 0, 1, 2, spline=1):
        bpy.ops.curve.delete(type="VERT")
    assert (scene.main_ribbon(curve).gaps, len(curve.momentum.sections)) == ([], 1)


def test_things_are_moved_copied_and_deleted_like_any_object():
    curve = make_track(point_curve([(0, 0, 0), (0, 1000, 100)]))
    pad = place(curve, "PAD", (3, 200, 25))
    bpy.ops.object.duplicate()
    copy = bpy.context.active_object
    copy.location += Vector((-5, 300, 50))
    bpy.ops.momentum.rebuild()
    assert copy.location.z == pytest.approx(copy.location.y / 10, abs=1e-3)
    assert copy.location.x == pytest.approx(-2, abs=1e-3)

    def pads():
        return addon("blender.course.courses").read_course(bpy.context.scene, curve).markers.pads

    assert len(pads()) == 2
    bpy.data.objects.remove(pad)
    assert pads()[0].pose.position == pytest.approx(tuple(copy.location), abs=1e-3)


def test_there_is_one_start_line_and_checkpoints_can_become_gates():
    curve = make_track(reference_curve("trefoil"))
    assert place(curve, "START", beside(curve, 300)) == place(curve, "START", beside(curve, 700))

    def markers():
        return addon("blender.course.courses").read_course(bpy.context.scene, curve).markers

    automatic = markers()
    assert automatic.start == pytest.approx(700, abs=0.01)
    bpy.ops.momentum.edit_checkpoints()
    assert curve.momentum.checkpoint_spacing == 0
    assert markers().checkpoints == pytest.approx(automatic.checkpoints, abs=0.01)


@pytest.mark.parametrize("source", ["OBJECT", "COLLECTION"])
def test_a_repeat_stands_instances_along_the_road(source):
    curve = make_track(reference_curve("loop"))
    bpy.ops.mesh.primitive_cone_add()
    cone = bpy.context.active_object
    posts = bpy.data.collections.new("Posts")
    posts.objects.link(cone)
    bpy.ops.momentum.add_repeat()
    repeat = curve.momentum.repeats[0]
    repeat.source, repeat.collection, repeat.side, repeat.offset = source, posts, "CENTER", 0
    bpy.ops.momentum.rebuild()
    found = bpy.context.evaluated_depsgraph_get().object_instances
    matrices = np.array([np.array(i.matrix_world) for i in found if i.is_instance])
    assert len(matrices) == pytest.approx(651 / 25, abs=2)
    _, rows, offsets = scene.main_ribbon(curve).project(matrices[6:-6, :3, 3].astype(float))
    assert np.abs(offsets).max() < 1e-3
    assert np.allclose(matrices[6:-6, :3, 2], rows.up, atol=1e-3)
    bpy.ops.momentum.remove_repeat()
    assert not [tree for tree in bpy.data.node_groups if tree.type == "GEOMETRY"]
    assert len(bpy.data.objects) == len(chunks(curve)) + 2


def test_hooks_and_shape_keys_are_read_as_displayed_and_a_bevel_is_ignored():
    curve = point_curve([(0, 0, 0), (0, 100, 0), (0, 200, 0)], "BEZIER")
    curve.data.bevel_depth = 1
    with editing(make_track(curve), 2):
        bpy.ops.object.hook_add_newob()
    bpy.data.objects["Empty"].location.z += 30
    assert scene.main_ribbon(curve).position[-1] == pytest.approx((0, 200, 30))
    curve.shape_key_add()
    key = curve.shape_key_add()
    key.data[0].co.x, key.value = 20, 0.5
    assert scene.main_ribbon(curve).position[0] == pytest.approx((10, 0, 0))


def test_edit_mode_makes_no_datablocks_and_catches_up_afterward():
    curve = make_track(point_curve([(0, 0, 0), (0, 200, 0)]))
    curve.momentum.lod_count, curve.momentum.use_collision = 3, True
    bpy.ops.momentum.rebuild()
    before = scene.census()
    with editing(curve, 1):
        bpy.ops.curve.extrude_move(TRANSFORM_OT_translate={"value": (300, 900, 0)})
        bpy.ops.momentum.rebuild()
        assert scene.census() == before
        live = scene.triangles(chunks(curve))
    assert np.array_equal(scene.triangles(chunks(curve)), live)
    counts = [
        len(addon("blender.sync.stored_layers").chunk_objects(curve, level)) for level in range(4)
    ]
    assert counts == [len(chunks(curve))] * 4
    assert counts[0] > 4


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_the_road_equals_a_full_rebuilds(seed):
    chance = random.Random(seed)
    curve = make_track(reference_curve("trefoil"))
    operations = [
        lambda: bpy.ops.transform.translate(value=[chance.uniform(-40, 40) for _ in range(3)]),
        lambda: bpy.ops.transform.tilt(value=chance.uniform(-0.5, 0.5)),
        lambda: bpy.ops.curve.radius_set(radius=chance.uniform(0.6, 1.6)),
        lambda: bpy.ops.curve.subdivide(),
        lambda: bpy.ops.curve.delete(type="VERT"),
        lambda: bpy.ops.curve.switch_direction(),
        lambda: bpy.ops.momentum.split(),
        lambda: bpy.ops.momentum.add_section(kind=chance.choice(["CAGE", "GAP", "OPEN"])),
    ]
    with editing(curve):
        for _ in range(12):
            first = chance.randrange(len(curve.data.splines[0].bezier_points) - 1)
            scene.select_points(curve, first, first + 1)
            chance.choice(operations)()
            bpy.ops.momentum.rebuild()
            assert scene.road_is_current(curve)
    assert scene.road_is_current(curve)


def test_join_pieces_makes_one_track_and_leaves_the_pieces():
    pieces = [
        point_curve([(0, 0, 0), (0, 100, 0)], "BEZIER"),
        point_curve([(0, 100, 0), (0, 0, 0)], "POLY"),
    ]
    pieces[1].location = (0, 102, 0)
    pieces[0].select_set(True)
    bpy.ops.momentum.join_pieces()
    assert bpy.context.active_object.momentum.stats.length == pytest.approx(202)
    assert [len(piece.data.splines) for piece in pieces] == [1, 1]


@pytest.mark.parametrize("keep", [False, True])
def test_remove_track_and_convert_to_mesh(keep):
    curve = make_track(reference_curve("loop"))
    count = len(chunks(curve))
    (bpy.ops.momentum.convert_to_mesh if keep else bpy.ops.momentum.remove_track)()
    curve.momentum.width = 30
    bpy.ops.momentum.rebuild()
    meshes = [obj for obj in bpy.data.objects if obj != curve]
    assert (len(meshes), len(bpy.data.meshes), len(bpy.data.collections)) == (
        count * keep,
        count * keep,
        keep,
    )
    assert not any(obj.constraints or obj.dimensions.y > 17 for obj in meshes)


def test_a_track_survives_renaming_saving_and_appending(dressed, tmp_path):
    curve, _ = dressed
    curve.name, ends = "Renamed", gap_ends(curve)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    before = scene.census()
    bpy.ops.momentum.rebuild()
    assert scene.census() == before

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=str(tmp_path / "a.blend/Object"), filename="Renamed")
    bpy.ops.momentum.rebuild()
    curve = bpy.data.objects["Renamed"]
    assert np.array_equal(gap_ends(curve), ends)
    assert scene.road_is_current(curve)
    markers = addon("blender.sync.marker_lists").markers_of(curve)
    assert markers and set(bpy.context.scene.objects) == {curve, *chunks(curve), *markers}


def test_a_thing_keeps_its_place_through_undos_that_it_followed():
    bpy.ops.ed.undo_push()
    bpy.ops.momentum.generate(length=1500)
    bpy.ops.ed.undo_push()
    tracks = addon("blender.sync.tracks")

    def follow():
        """As the live rebuild does, after the undo step. Returns the pad's mark."""
        tracks.rebuild(bpy.data.objects["Track 0"], may_create=False)
        bpy.context.view_layer.update()
        return addon("blender.sync.locations").parameter_of(
            bpy.data.objects["Boost Pad"].momentum.thing.mark
        )

    place = follow()
    for x in (150, 100, 10):
        bpy.data.objects["Track 0"].location.x = x
        bpy.ops.ed.undo_push()
        assert follow() == place
    for _ in range(3):
        bpy.ops.ed.undo()
        assert follow() == place
