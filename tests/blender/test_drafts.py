"""A slow edit shows a draft that looks like the road, and that nothing but the viewport sees."""

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree

from support import artist, handiwork, markers, modules, scene, stored
from support.reference import distance_to_triangles
from support.scene import addon

ops = bpy.ops


@pytest.fixture
def always(monkeypatch):
    """Small tracks are quick to test, but would get no draft."""
    monkeypatch.setattr(addon("blender.sync.drafts.drafting"), "MOST_WORK", 0)


@pytest.fixture
def curve(always):
    curve = markers.dressed()
    scene.run_timers()
    ops.ed.undo_push()
    return scene.activate(curve)


def step():
    """What follows at once on one step of a drag. Returns whether that is a draft."""
    bpy.context.view_layer.update()
    addon("blender.sync.live").catch_up()
    bpy.context.view_layer.update()
    return is_draft()


def is_draft():
    return bool(addon("blender.sync.drafts.viewport").shown)


def seen(objects):
    """The triangles that the viewport draws for these objects, by material."""
    found = {}
    for obj in objects:
        copy = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        matrix, mesh = np.array(copy.matrix_world, dtype=np.float64), copy.data
        if matrix[:3, :3].any() and obj.visible_get():
            vertices = scene.array(mesh.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3]
            corners = vertices[scene.array(mesh.loop_triangles, "vertices", 3, np.int32)]
            slots = scene.array(mesh.loop_triangles, "material_index", 1, np.int32)[:, 0]
            for slot in np.unique(slots).tolist():
                name = obj.material_slots[slot].name if obj.material_slots else ""
                found.setdefault(name, []).append(corners[slots == slot])
    return {name: np.vstack(parts) for name, parts in found.items()}


def apart(first, second):
    """How far a point of either set of triangles can be from the other."""

    def farthest(points, corners):
        faces = np.arange(corners.size // 3).reshape(-1, 3).tolist()
        tree = BVHTree.FromPolygons(corners.reshape(-1, 3).tolist(), faces)
        return max(tree.find_nearest(point)[3] for point in points[:: len(points) // 200 + 1])

    return max(farthest(first.mean(axis=1), second), farthest(second.mean(axis=1), first))


def assert_finishes_as_drafted(curve, within=0.3):
    draft, drawn = seen(scene.chunks(curve)), markers.drawn()
    scene.run_timers()
    road, finished = seen(scene.chunks(curve)), markers.drawn()
    assert not is_draft() and scene.road_is_current(curve)
    assert draft.keys() == road.keys()
    for name, triangles in road.items():
        assert apart(draft[name], triangles) < within, name
    for name in set(markers.PADS) & drawn.keys():
        assert np.abs(drawn[name] - finished[name]).max() < 0.3, name


def saved_state():
    """All that a file would hold of the road and its markers."""
    meshes = (obj for obj in bpy.data.objects if obj.type == "MESH")
    work = {obj.name: (handiwork.of(obj), obj.matrix_basis.copy()) for obj in meshes}
    return scene.census(), work, stored.values()


def widen(curve):
    curve.momentum.width += 8


def turn(curve):
    curve.rotation_euler.z += 0.7
    curve.location.x += 90


def tip(curve):
    curve.rotation_euler.x += 0.1


def enlarge(curve):
    curve.scale *= 1.3


def raise_a_point(curve):
    point = curve.data.splines[0].bezier_points[2]
    for name in ("handle_left", "handle_right", "co"):
        getattr(point, name).z += 15


@pytest.mark.parametrize("edit", [widen, turn, tip, enlarge, raise_a_point])
def test_a_draft_looks_like_the_road_that_follows_it(curve, edit):
    modules.section_of(curve, 3, 4).look.use_colors = True
    modules.section_of(curve, 4.5, 4.7, is_gap=True)
    ops.momentum.rebuild()
    scene.run_timers()
    for _ in range(2):
        edit(curve)
        assert step()
    assert len(seen(scene.chunks(curve))) == 8
    assert_finishes_as_drafted(curve, within=0.6)  # a gap's ends are rounded to other rows


def test_moving_a_track_is_drafted_only_if_it_has_many_markers(curve, monkeypatch):
    curve.location.x += 40
    assert not step()
    monkeypatch.setattr(addon("blender.sync.drafts.drafting"), "MOST_MARKERS", 1)
    assert not step()
    curve.location.x += 40
    assert step()
    assert_finishes_as_drafted(curve, within=0.01)


def test_a_draft_is_in_the_scenes_units(curve):
    bpy.context.scene.unit_settings.scale_length = 0.5
    scene.run_timers()
    enlarge(curve)
    assert step()
    assert_finishes_as_drafted(curve)


def test_only_much_work_gets_a_draft_and_never_a_scripts_rebuild():
    curve = scene.make_track(scene.reference_curve("circuit-5km"))
    scene.run_timers()
    for edit, is_slow in ((raise_a_point, False), (widen, True)):
        edit(curve)
        assert step() == is_slow
    addon("blender.sync.tracks").rebuild(curve, may_create=False, is_hurried=True)
    assert not is_draft() and scene.road_is_current(curve)


def test_a_branch_that_runs_backward_is_drafted_with_its_walls_on_the_same_sides(curve):
    ends = [markers.beside(*place) - markers.ORIGIN for place in ((640,), (520, 70), (400,))]
    scene.point_curve(ends, "BEZIER", obj=curve)
    curve.momentum.wall_left = 5
    track = addon("blender.sync.tracks").rebuild(curve)
    assert track.branches and track.paths[1].center.backward
    scene.run_timers()
    curve.momentum.wall_left = 9
    assert step()
    middle = track.paths[1].excerpt(*[len(track.paths[1]) // 2] * 2)
    top = middle.place(np.array([[(-8.2, 9.0)]]))[0] + markers.ORIGIN
    drawn = np.vstack([*seen(scene.chunks(curve)).values()])
    assert distance_to_triangles(top, drawn) < 0.5


def test_road_that_an_edit_does_not_reach_stays_real(curve):
    far = artist.chunk_at(curve, 5)
    before = seen([far])
    raise_a_point(curve)
    assert step()
    np.testing.assert_equal(seen([far]), before)


@pytest.mark.parametrize("edit", [widen, turn, enlarge])
def test_a_cancelled_drag_changes_nothing_and_rewrites_no_mesh(curve, edit):
    artist.paint(scene.chunks(curve)[0])
    scene.mark(scene.chunks(curve))
    scene.run_timers()
    before, shown, matrix = saved_state(), markers.drawn(), curve.matrix_basis.copy()
    edit(curve)
    assert step()
    assert saved_state()[:2] == before[:2]
    curve.momentum.width, curve.matrix_basis = 16, matrix
    assert not step()
    scene.run_timers()
    assert saved_state() == before and all(map(scene.is_marked, scene.chunks(curve)))
    np.testing.assert_equal(markers.drawn(), shown)


def test_a_draft_stores_nothing_not_even_figures(curve):
    curve.momentum.width = 24
    before = saved_state()
    assert step() and saved_state() == before


def test_a_file_saved_during_a_draft_has_the_finished_road(curve, tmp_path):
    enlarge(curve)
    assert step()
    ops.wm.save_as_mainfile(filepath=str(tmp_path / "track.blend"))
    ops.wm.open_mainfile(filepath=str(tmp_path / "track.blend"))
    assert scene.road_is_current(markers.get("Track"))
    markers.assert_agree()


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_draft_is_finished_though_its_scene_was_left(curve, is_saved, tmp_path):
    widen(curve)
    assert step()
    bpy.context.window.scene = bpy.data.scenes.new("Other")
    if is_saved:
        ops.wm.save_as_mainfile(filepath=str(tmp_path / "track.blend"))
    else:
        scene.run_timers()
    assert not is_draft() and scene.road_is_current(curve)


def test_undo_during_a_draft_and_redo_show_the_real_road(curve):
    """Autosave and `quit.blend` are written from the same data as an undo step."""
    before = markers.drawn()
    widen(curve)
    assert step()
    ops.ed.undo_push()
    ops.ed.undo()
    assert not is_draft()
    np.testing.assert_equal(markers.drawn(), before)
    ops.ed.redo()
    assert not step() and scene.road_is_current(markers.get("Track"))


def test_an_undo_leaves_a_tubes_restored_meshes_as_they_are():
    curve = scene.reference_curve("circuit-5km")
    curve.momentum.profile, curve.momentum.tolerance = "TUBE", 1.0
    name = scene.make_track(curve).name
    scene.run_timers()
    ops.ed.undo_push()
    curve.data.splines[0].bezier_points[2].co.z += 9
    ops.momentum.rebuild()
    ops.ed.undo_push()
    ops.ed.undo()
    assert not step() and scene.road_is_current(bpy.data.objects[name])


def drive(curve, _):
    addon("blender.drive.setups").update_road(curve)


def change_frame(*_):
    bpy.context.scene.frame_set(5)


def render(*_):
    current = bpy.context.scene
    current.render.engine, current.cycles.samples = "CYCLES", 1
    current.cycles.use_denoising = False
    current.render.resolution_x = current.render.resolution_y = 4
    current.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    ops.render.render()


@pytest.mark.parametrize("use", [drive, change_frame, render])
def test_what_uses_the_road_finishes_it_first(curve, use, tmp_path):
    enlarge(curve)
    assert step()
    use(curve, tmp_path)
    assert not is_draft() and scene.road_is_current(curve)
    markers.assert_agree()


def test_a_course_read_during_a_draft_is_the_real_one(curve):
    """Checks, bakes and the track's JSON all start there."""
    read = addon("blender.course.inputs").read_inputs
    enlarge(curve)
    assert step()
    inputs = read(bpy.context.scene, curve)
    assert inputs.track.main.step.max() < 1
    assert all(
        matrix == markers.get("Anchor").matrix_basis
        for kind, _, matrix in inputs.marker_places
        if kind == "ANCHOR"
    )
    scene.run_timers()
    assert scene.road_is_current(curve)


def test_a_draft_in_edit_mode_is_finished_there(curve):
    ops.object.editmode_toggle()
    scene.run_timers()
    scene.select_points(curve, *range(6))
    ops.transform.resize(value=(1.1, 1.1, 1.1))
    assert step()
    assert_finishes_as_drafted(curve)


def test_chunks_that_are_grabbed_with_the_curve_stay_out_of_sight(curve):
    enlarge(curve)
    assert step()
    draft = seen(scene.chunks(curve))
    for obj in scene.chunks(curve):
        obj.update_tag(refresh={"OBJECT"})
    np.testing.assert_equal(seen(scene.chunks(curve)), draft)


def test_a_road_made_of_modules_is_drafted_in_their_place_from_the_second_step():
    curve = modules.ring()
    deck = modules.add(curve, modules.sheet())
    curve.momentum.show_road = False
    scene.run_timers()
    before = markers.drawn()
    curve.momentum.width += 0.1
    assert step()
    np.testing.assert_equal(markers.drawn(), before, "A typed value leaves the modules in sight")
    enlarge(curve)
    assert step()
    (draft,) = seen(modules.objects_of(deck)).values()
    scene.run_timers()
    (finished,) = seen(modules.objects_of(deck)).values()
    assert not is_draft() and np.ptp(finished[..., 2]) < 0.01
    assert apart(draft, finished) < 1.7  # the draft has walls, 1.5 m high


def test_disabling_the_extension_takes_a_draft_away(curve):
    before = markers.drawn()
    widen(curve)
    assert step()
    ops.preferences.addon_disable(module=scene.PACKAGE)
    try:
        np.testing.assert_equal(markers.drawn(), before)
    finally:
        ops.preferences.addon_enable(module=scene.PACKAGE)
