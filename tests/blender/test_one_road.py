"""Whatever Blender's commands do to chunks, the road that is drawn is driven and exported."""

import bpy
import numpy as np
import pytest

from support import artist, drawn, scene
from support.artist import aside, chunk_at, key_transform, select
from support.levels import save
from support.scene import addon, chunks

ops = bpy.ops


@pytest.fixture
def curve():
    return artist.circuit_off_origin()


def parent_all_to(parent):
    ops.object.select_all(action="SELECT")
    bpy.context.view_layer.objects.active = parent
    ops.object.parent_set()
    return scene.activate(parent)


def parent_and_turn(curve):
    ops.object.empty_add(location=(100, 50, 0))
    parent_all_to(bpy.context.object).rotation_euler = (0.1, 0, 1)


def parent_and_stretch(curve):
    parent_and_turn(curve)
    bpy.context.object.scale = (1.5, 1, 1)


def parent_to_the_curve(curve):
    parent_all_to(curve).rotation_euler.z = 1
    curve.location.x += 100


def parent_turn_and_clear(curve):
    parent_and_turn(curve)
    scene.run_timers()
    ops.object.select_all(action="SELECT")
    ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")


def parent_the_road_alone(curve):
    ops.object.empty_add()
    select(empty := bpy.context.object, *chunks(curve))
    ops.object.parent_set()
    empty.location.x = 200


def origin_to_geometry(curve):
    select(*chunks(curve))
    ops.object.origin_set(type="ORIGIN_GEOMETRY")


def apply_the_road(curve):
    select(*chunks(curve))
    ops.object.transform_apply()


def apply_all(curve):
    curve.rotation_euler.z = 1
    scene.run_timers()
    ops.object.select_all(action="SELECT")
    ops.object.transform_apply()


def move_all(curve):
    ops.object.select_all(action="SELECT")
    ops.transform.rotate(value=0.5)
    ops.transform.translate(value=(5, 6, 7))


def snap_to_the_cursor(curve):
    for chunk in chunks(curve):
        chunk.location, chunk.scale = (0, 0, 0), (2, 2, 2)


def to_deltas(curve):
    ops.object.select_all(action="SELECT")
    ops.object.transforms_to_deltas(mode="ALL")


COMMANDS = (
    *(parent_and_turn, parent_and_stretch, parent_to_the_curve, parent_turn_and_clear),
    *(parent_the_road_alone, origin_to_geometry, apply_the_road, apply_all, move_all),
    *(snap_to_the_cursor, to_deltas),
)


@pytest.mark.parametrize("pause", [scene.run_timers, ops.momentum.rebuild], ids=["live", "script"])
@pytest.mark.parametrize("command", COMMANDS)
def test_the_road_stays_on_the_course_and_nothing_is_set_aside(curve, command, pause):
    command(curve)
    pause()
    drawn.assert_one_road()
    addon("blender.course.courses").read_course(bpy.context.scene, curve)
    for change in ("curve.location.y += 50", "curve.momentum.width = 20"):
        exec(change)
        pause()
        drawn.assert_one_road()
    assert not aside()


@pytest.mark.parametrize("command", [origin_to_geometry, apply_the_road, apply_all])
def test_paint_stays_through_them(curve, command):
    if command is apply_all:
        curve.rotation_euler.z = 1
        scene.run_timers()
    artist.paint(chunk := chunk_at(curve, 3))
    artist.sculpt(chunk)
    place = scene.triangles([chunk])
    command(curve)
    scene.run_timers()
    assert chunk in chunks(curve) and not aside()
    assert scene.triangles([chunk]) == pytest.approx(place, abs=1e-3)
    drawn.assert_one_road()


def test_a_curve_that_is_its_own_chunks_child_does_not_run_away(curve):
    parent_all_to(chunk_at(curve, 3))
    curve.location.x += 10
    for _ in range(3):
        scene.run_timers()
        assert curve.matrix_world.translation[:] == pytest.approx((50, -30, 10))
    drawn.assert_one_road()


@pytest.mark.parametrize("how", ["exclude", "disable"])
@pytest.mark.parametrize("guide", ["constraint", "hook"])
def test_hiding_the_curve_and_what_guides_it_moves_nothing(curve, how, guide, tmp_path):
    home, empty = bpy.data.collections.new("Guides"), bpy.data.objects.new("Guide", None)
    bpy.context.scene.collection.children.link(home)
    for obj in (curve, empty):
        addon("blender.sync.ownership").move(obj, {home})
    if guide == "hook":
        hook = curve.modifiers.new("Hook", "HOOK")
        hook.object = empty
        hook.vertex_indices_set([9, 10, 11])
    else:
        curve.constraints.new("COPY_TRANSFORMS").target = empty
    scene.run_timers()
    empty.location.z, empty.rotation_euler.z = 40, 0.1
    scene.run_timers()
    before = scene.triangles(chunks(curve))
    if how == "exclude":
        bpy.context.view_layer.layer_collection.children["Guides"].exclude = True
    else:
        home.hide_viewport = True
    for _ in range(2):
        scene.run_timers()
        shown = scene.triangles(chunks(bpy.data.objects["Circuit"]))
        assert shown.shape == before.shape
        assert np.abs(shown - before).max() <= 1e-3
        ops.wm.open_mainfile(filepath=str(save(tmp_path / "a.blend")))


def test_converting_everything_to_meshes_leaves_the_road(curve):
    before = scene.triangles(drawn.road_objects())
    ops.object.select_all(action="SELECT")
    ops.object.convert(target="MESH")
    ops.object.empty_add()
    scene.run_timers()
    assert np.array_equal(scene.triangles(drawn.road_objects()), before)


@pytest.mark.parametrize("pause", [scene.run_timers, ops.momentum.rebuild], ids=["live", "script"])
def test_a_deleted_chunk_that_a_node_points_to_leaves_no_hole(curve, pause):
    artist.point_a_node_at(chunk := chunk_at(curve, 3))
    scene.run_timers()
    select(chunk)
    ops.object.delete()
    pause()
    drawn.assert_one_road()
    curve.momentum.width = 20
    pause()
    drawn.assert_one_road()
    assert bpy.data.node_groups["Scatter"].nodes[0].inputs["Object"].default_value == chunk


def key_a_shape(curve):
    curve.shape_key_add()
    shape = curve.shape_key_add()
    for name in ("co", "handle_left", "handle_right"):
        getattr(shape.data[3], name).z += 30
    for frame, shape.value in ((1, 0), (21, 1)):
        shape.keyframe_insert("value", frame=frame)


def key_a_parent(curve):
    ops.object.empty_add()
    key_transform(parent_all_to(bpy.context.object), "rotation_euler", (0, 0, 1))


@pytest.mark.parametrize(
    "animate",
    [
        lambda curve: key_transform(curve, "location", (300, 0, 0)),
        lambda curve: key_transform(curve, "rotation_euler", (0, 0, 1)),
        key_a_shape,
        key_a_parent,
    ],
    ids=["location", "rotation", "shape", "parent"],
)
def test_a_keyed_track_is_whole_at_every_frame_without_a_pause(curve, animate):
    ops.momentum.place(kind="PAD", location=scene.triangles([chunk_at(curve, 3)]).mean(axis=(0, 1)))
    pad, seen = bpy.context.object, set()
    animate(curve)
    scene.run_timers()
    for frame in (11, 21, 1):
        bpy.context.scene.frame_set(frame)
        drawn.assert_one_road()
        assert scene.tree_of(chunks(curve)).find_nearest(pad.matrix_world.translation)[3] < 0.05
        seen.add(pad.matrix_world.translation.to_tuple(0))
    assert len(seen) == 3


def test_a_rendered_animation_has_the_road_of_each_frame(curve, tmp_path):
    key_transform(curve, "rotation_euler", (0, 0, 1))
    current, found = bpy.context.scene, []
    ops.object.camera_add()
    current.camera, current.frame_end, current.frame_step = bpy.context.object, 21, 10
    current.render.engine, current.cycles.samples = "CYCLES", 1
    current.cycles.use_denoising = False
    current.render.resolution_x = current.render.resolution_y = 4
    current.render.filepath = str(tmp_path / "frame")

    def measure(*_):
        corners = np.vstack([scene.array(o.data.vertices, "co", 3) for o in chunks(curve)])
        found.append(np.ptp(corners[:, 0]))

    current.frame_set(1)
    bpy.app.handlers.render_post.append(measure)
    try:
        ops.render.render(animation=True)
    finally:
        bpy.app.handlers.render_post.remove(measure)
    for frame in (1, 11, 21):
        current.frame_set(frame)
        measure()
    assert found[:3] == pytest.approx(found[3:], abs=0.1) and np.ptp(found) > 10
