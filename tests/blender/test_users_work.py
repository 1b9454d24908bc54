"""A generated object that the user has changed stays while its road does, and is then set aside."""

import bpy
import pytest

from support import artist, drawn, scene
from support.artist import WORK, aside, chunk_at, leave_edit_mode, move_points, state_of
from support.levels import save
from support.scene import addon, chunks

ops = bpy.ops


@pytest.fixture
def curve():
    return artist.circuit()


def paint_all(curve):
    for chunk in chunks(curve):
        artist.paint(chunk)
    ops.ed.undo_push()
    return {chunk.name: state_of(chunk) for chunk in chunks(curve)}


def states(names):
    return {name: state_of(bpy.data.objects[name]) for name in names}


@pytest.mark.parametrize("work", WORK)
def test_it_stays_through_an_edit_elsewhere_and_is_set_aside_by_one_nearby(curve, work):
    chunk = chunk_at(curve, 3)
    work(chunk)
    before = state_of(chunk)
    move_points(curve, [10], (0, 0, 5))
    leave_edit_mode()
    assert chunk in chunks(curve) and not aside()

    move_points(curve, [3], (0, 0, 5))
    drawn.assert_one_road()
    leave_edit_mode()
    assert aside() == [chunk] and chunk not in chunks(curve)
    assert state_of(chunk) == before
    assert addon("blender.sync.objects.set_aside").news() == [chunk]
    drawn.assert_one_road()


@pytest.mark.parametrize("work", [artist.add_modifier, artist.add_child, artist.shrinkwrap_onto])
@pytest.mark.parametrize("what", ["points", "curve", "track", "level"])
def test_it_outlives_its_road(curve, work, what):
    curve.momentum.lod_count = 2
    ops.momentum.rebuild()
    levels = addon("blender.sync.stored_layers")
    chunk = levels.chunk_objects(curve, 1)[2] if what == "level" else chunk_at(curve, 3)
    work(chunk)
    before = state_of(chunk)
    if what == "points":
        move_points(curve, [2, 3, 4], (0, 0, 0))
        ops.curve.delete(type="VERT")
        leave_edit_mode()
    elif what == "level":
        curve.momentum.lod_count = 1
    else:
        scene.activate(curve)
        (ops.object.delete if what == "curve" else ops.momentum.remove_track)()
    scene.run_timers()
    assert aside() == [chunk]
    assert state_of(chunk) == before
    drawn.assert_one_road()


@pytest.mark.parametrize("mode", ["EDIT", "SCULPT", "WEIGHT_PAINT", "TEXTURE_PAINT"])
def test_a_visit_to_another_mode_is_no_work(curve, mode):
    scene.activate(chunk_at(curve, 3))
    ops.object.mode_set(mode=mode)
    if mode == "EDIT":
        ops.mesh.select_all(action="SELECT")
    ops.object.mode_set(mode="OBJECT")
    curve.momentum.width = 20
    scene.run_timers()
    assert not aside()
    drawn.assert_one_road()


@pytest.mark.parametrize("source", ["ours", "unsettled"])
def test_a_cancelled_grab_changes_nothing(curve, source):
    if source == "unsettled":  # as the released version made them; Blender straightens these
        for point in curve.data.splines[0].bezier_points:
            point.handle_left_type = point.handle_right_type = "FREE"
            point.handle_left.z += 0.0007
        scene.run_timers()
    before, census = paint_all(curve), scene.census()
    if source == "unsettled":
        for point in curve.data.splines[0].bezier_points:
            point.handle_left.z -= 0.0007
    move_points(curve, [3], (0, 0, 0))
    leave_edit_mode()
    assert states(before) == before and scene.census() == census
    assert [chunk.name for chunk in chunks(curve)] == list(before)
    drawn.assert_one_road()


@pytest.mark.parametrize(
    "change",
    [
        "monkeypatch.setattr(addon('track.ribbon.blocks'), 'CODE_VERSION', 99)",
        "curve.momentum.tolerance = 0.005",
        "curve.momentum.look.palette = 'EMBER'",
        "addon('blender.edit.sections').add_section(curve, 0, 0.5, 3.5).look.use_colors = True",
        "ops.object.origin_set(type='ORIGIN_CURSOR')",
    ],
)
def test_only_pristine_chunks_are_rewritten_while_the_road_stays(
    curve, change, monkeypatch, tmp_path
):
    painted = chunks(curve)[::3]
    for chunk in painted:
        artist.paint(chunk)
    before = states(chunk.name for chunk in painted)
    scene.mark(chunks(curve))
    bpy.context.scene.cursor.location = (30, 40, 5)
    exec(change)
    ops.wm.open_mainfile(filepath=str(save(tmp_path / "a.blend")))
    scene.run_timers()
    curve = bpy.data.objects["Circuit"]
    assert states(before) == before and not aside()
    kept = {chunk.name for chunk in chunks(curve) if scene.is_marked(chunk)}
    assert kept == set(before) or "look." in change
    drawn.assert_one_road()


def test_it_stays_when_the_direction_is_switched():
    curve = scene.make_track(scene.reference_curve("loop"))
    before = paint_all(curve)
    move_points(curve, [0], (0, 0, 0))
    ops.curve.switch_direction()
    leave_edit_mode()
    assert [chunk.name for chunk in chunks(curve)] == list(before)[::-1] and not aside()
    drawn.assert_one_road()


def test_a_split_inside_it_waits_until_its_road_moves(curve):
    before, count = paint_all(curve), len(chunks(curve))
    addon("blender.edit.sections").set_splits(curve, [(0, 3)], True)
    ops.momentum.rebuild()
    assert [chunk.name for chunk in chunks(curve)] == list(before)
    curve.momentum.width = 20
    ops.momentum.rebuild()
    assert len(aside()) == count < len(chunks(curve))


def test_it_comes_back_when_the_track_is_turned_back(curve):
    before = paint_all(curve)
    for angle in (0.3, 0.1, -0.4):
        ops.transform.rotate(value=angle)
        scene.run_timers()
    assert [chunk.name for chunk in chunks(curve)] == list(before) and not aside()


def test_it_is_kept_in_every_scene_that_showed_it(curve):
    artist.paint(chunk := chunk_at(curve, 3))
    first = bpy.context.scene
    ops.scene.new(type="LINK_COPY")
    curve.momentum.width = 20
    scene.run_timers()
    assert aside() == [chunk] and first in chunk.users_scene


def test_a_script_that_steps_through_frames_has_one_road_though_all_is_painted(curve):
    for frame, curve.rotation_euler.z in ((9, 1), (1, 0)):
        curve.keyframe_insert("rotation_euler", frame=frame)
    scene.run_timers()
    before = paint_all(curve)
    for frame in (5, 9, 1):
        bpy.context.scene.frame_set(frame)
        drawn.assert_one_road()
    assert states(before) == before


def test_it_goes_along_when_the_whole_track_is_moved(curve):
    before = paint_all(curve)
    ops.transform.translate(value=(100, 0, 0))
    scene.run_timers()
    assert [chunk.name for chunk in chunks(curve)] == list(before) and not aside()
    drawn.assert_one_road()


def test_a_keyed_chunk_cannot_go_along_and_is_set_aside(curve):
    artist.key(chunk := chunk_at(curve, 3))
    curve.location.x += 100
    ops.momentum.rebuild()
    bpy.context.scene.frame_set(5)
    assert aside() == [chunk]
    drawn.assert_one_road()


def test_it_comes_back_when_its_road_does(curve):
    before, census = paint_all(curve), scene.census()
    for width in (17, 18, 16):
        curve.momentum.width = width
        scene.run_timers()
        assert len(aside()) == (0 if width == 16 else len(before))
        drawn.assert_one_road()
    assert states(before) == before and scene.census() == census


@pytest.mark.parametrize("painted", ["one", "all"])
def test_through_undo_and_redo_in_and_out_of_edit_mode(curve, painted):
    if painted == "all":
        before = paint_all(curve)
    else:
        artist.paint(chunk := chunk_at(curve, 3))
        ops.ed.undo_push()
        before = states([chunk.name])
    move_points(curve, [3], (20, 0, 5))
    drawn.assert_one_road()
    move_points(curve, [9], (0, 20, 5))
    drawn.assert_one_road()
    leave_edit_mode()
    count, steps = len(aside()), 0
    while bpy.context.object.mode == "EDIT" or not steps or aside():
        ops.ed.undo()
        scene.run_timers()
        assert states(before) == before
        steps += 1
    for _ in range(steps):
        ops.ed.redo()
        scene.run_timers()
        assert states(before) == before
    assert len(aside()) == count > 0
    drawn.assert_one_road()


def test_undo_in_edit_mode_puts_it_back(curve):
    artist.paint(chunk := chunk_at(curve, 3))
    ops.ed.undo_push()
    before = states([chunk.name])
    move_points(curve, [3], (20, 0, 5))
    assert chunk not in drawn.road_objects()
    ops.ed.undo()
    scene.run_timers()
    drawn.assert_one_road()
    leave_edit_mode()
    assert states(before) == before and not aside()
    assert set(before) < {obj.name for obj in drawn.road_objects()}


def test_a_file_saved_in_edit_mode_opens_with_it(curve, tmp_path):
    artist.paint(chunk := chunk_at(curve, 3))
    before = states([chunk.name])
    move_points(curve, [3], (20, 0, 5))
    ops.wm.open_mainfile(filepath=str(save(tmp_path / "a.blend")))
    ops.object.mode_set(mode="OBJECT")
    scene.run_timers()
    assert states(obj.name for obj in aside()) == before
    drawn.assert_one_road()


def test_a_link_that_blenders_undo_has_turned_to_the_curve_is_mended(curve):
    artist.paint(chunk := chunks(curve)[3])
    curve.momentum.layers[0].chunks[3].object = curve
    for handler in bpy.app.handlers.undo_post:
        handler(bpy.context.scene)
    scene.run_timers()
    assert chunks(curve)[3] == chunk and not aside()
    drawn.assert_one_road()


def test_many_undos_of_edits_that_replace_chunks_leave_one_road(curve):
    """This is what makes Blender turn a link."""
    for turn in range(30):
        bpy.data.objects["Circuit"].scale = [(1.0, 0.5, 1.6)[turn % 3]] * 3
        ops.ed.undo_push()
        scene.run_timers()
        for operator in [ops.ed.undo] * 3 * (turn > 1) + [ops.ed.redo] * 3 * (turn > 1):
            operator()
            assert {obj.type for obj in chunks(bpy.data.objects["Circuit"])} == {"MESH"}
            scene.run_timers()
    drawn.assert_one_road()


def test_a_changed_repeat_is_set_aside_too(curve):
    ops.momentum.add_repeat()
    carrier = curve.momentum.repeats[0].carrier
    carrier.data.vertices[0].co.z += 2
    before = scene.array(carrier.data.vertices, "co", 3).tolist()
    move_points(curve, [3], (20, 0, 5))
    leave_edit_mode()
    assert aside() == [carrier] and curve.momentum.repeats[0].carrier != carrier
    assert scene.array(carrier.data.vertices, "co", 3).tolist() == before


def test_show_reveals_and_selects_what_is_new(curve):
    artist.paint(chunk := chunk_at(curve, 3))
    assert not ops.momentum.show_set_aside.poll()
    curve.momentum.width = 20
    ops.momentum.rebuild()
    assert not chunk.visible_get()
    ops.momentum.show_set_aside()
    assert bpy.context.selected_objects == [chunk] and chunk.visible_get()
    assert not ops.momentum.show_set_aside.poll()
    ops.transform.translate(value=(0, 0, 50))
    scene.run_timers()
    assert chunk.location.z == 50
    curve.momentum.width = 16
    scene.run_timers()
    assert aside() == [chunk], "it was moved, so it stays the user's"
    drawn.assert_one_road()


@pytest.mark.parametrize("painted", ["one", "all"])
def test_it_comes_back_when_its_points_are_moved_back_in_edit_mode(curve, painted):
    if painted == "all":
        before = paint_all(curve)
    else:
        artist.paint(chunk := chunk_at(curve, 3))
        before = states([chunk.name])
    count = len(bpy.data.objects)
    move_points(curve, [3], (0, 0, 9))
    leave_edit_mode()
    assert aside()
    for by in (-9, 4, -4):
        move_points(curve, [3], (0, 0, by))
        drawn.assert_one_road()
    leave_edit_mode()
    assert not aside() and states(before) == before and len(bpy.data.objects) == count
    drawn.assert_one_road()
