from dataclasses import replace

import addon_utils
import bpy
import numpy as np
import pytest

from support import scene
from support.scene import chunks, make_track, reference_curve


@pytest.fixture
def curve():
    return make_track(reference_curve("trefoil"))


def move_point(curve, index, shift):
    point = curve.data.splines[0].bezier_points[index]
    for name in ("co", "handle_left", "handle_right"):
        setattr(point, name, np.add(getattr(point, name), shift))


def fresh_triangles(curve):
    copy = bpy.data.objects.new("Fresh", curve.data.copy())
    bpy.context.collection.objects.link(copy)
    copy.momentum.width = curve.momentum.width
    return scene.triangles(chunks(make_track(copy)))


def test_only_changed_chunks_are_rewritten_and_the_result_is_a_full_builds(curve):
    scene.mark(chunks(curve))
    move_point(curve, 9, (150, 40, 5))
    bpy.ops.momentum.rebuild()
    rewritten = [chunk for chunk in chunks(curve) if not scene.is_marked(chunk)]
    assert 2 <= len(rewritten) <= 8
    assert np.array_equal(scene.triangles(chunks(curve)), fresh_triangles(curve))


def test_a_shorter_track_leaves_nothing_behind(curve):
    curve.scale = (3, 3, 3)
    bpy.ops.momentum.rebuild()
    longer = len(chunks(curve))
    curve.scale = (0.5, 0.5, 0.5)
    bpy.ops.momentum.rebuild()
    assert len(bpy.data.meshes) == len(bpy.data.objects) - 1 == len(chunks(curve)) < longer


def test_the_users_materials_and_copies_survive(curve):
    chunk = chunks(curve)[2]
    chunk.data.materials[0] = mine = bpy.data.materials.new("Mine")
    copy = chunk.copy()
    bpy.context.collection.objects.link(copy)
    before = scene.triangles([copy])
    curve.momentum.width = 24
    bpy.ops.momentum.rebuild()
    assert chunks(curve)[2].data.materials[0] == mine
    assert np.array_equal(scene.triangles([copy]), before)


def test_a_deleted_chunk_comes_back(curve):
    before = scene.triangles(chunks(curve))
    scene.activate(chunks(curve)[4])
    bpy.ops.object.delete()
    bpy.ops.momentum.rebuild()
    assert np.array_equal(scene.triangles(chunks(curve)), before)
    assert len(bpy.data.objects) == len(chunks(curve)) + 1


@pytest.mark.parametrize("with_road", [False, True])
def test_a_duplicate_gets_its_own_road(curve, with_road):
    before = scene.triangles(chunks(curve))
    for chunk in chunks(curve):
        chunk.select_set(with_road)
    bpy.ops.object.duplicate()
    copy = bpy.context.active_object
    copy.momentum.width = 8
    bpy.ops.momentum.rebuild()
    assert np.array_equal(scene.triangles(chunks(curve)), before)
    assert len(bpy.data.objects) == 2 + 2 * len(chunks(curve))
    assert np.array_equal(scene.triangles(chunks(copy)), fresh_triangles(copy))


def test_the_last_good_road_stays_when_the_curve_breaks(curve):
    before = scene.triangles(chunks(curve))
    curve.data.splines.clear()
    with pytest.raises(RuntimeError, match="trefoil: The curve has no points"):
        bpy.ops.momentum.rebuild()
    assert np.array_equal(scene.triangles(chunks(curve)), before)


def test_a_track_from_a_newer_release_is_left_alone(curve):
    before = scene.triangles(chunks(curve))
    curve.momentum.data_version += 1
    curve.momentum.width = 30
    for operator in (bpy.ops.momentum.rebuild, bpy.ops.momentum.make_track):
        with pytest.raises(RuntimeError, match="newer Momentum"):
            operator()
    assert np.array_equal(scene.triangles(chunks(curve)), before)


def test_settings_are_stored_and_survive_disabling_the_extension(curve):
    assert curve.momentum.is_property_set("tolerance"), "or a later default would change it"
    curve.momentum.width = 21
    addon_utils.disable("bl_ext.user_default.momentum")
    assert not hasattr(curve, "momentum")
    addon_utils.enable("bl_ext.user_default.momentum")
    assert curve.momentum.width == 21


def test_a_track_far_from_the_origin_keeps_its_tolerance(curve):
    near = scene.array(chunks(curve)[3].data.vertices, "co", 3)
    curve.location = (20_000, -20_000, 500)
    bpy.ops.momentum.rebuild()
    assert np.array_equal(scene.array(chunks(curve)[3].data.vertices, "co", 3), near)
    assert scene.road_is_current(curve)


def test_a_linked_track_is_left_alone_and_can_be_checked(curve, tmp_path):
    bpy.ops.momentum.place(kind="PAD", location=(0, 0, 0))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (source, target):
        target.objects = source.objects
    for obj in target.objects:
        bpy.context.collection.objects.link(obj)
    before = scene.census()
    bpy.ops.momentum.rebuild()
    course = scene.addon("blender.course.courses").read_course(
        bpy.context.scene, bpy.data.objects["trefoil"]
    )
    assert (len(course.markers.pads), scene.census()) == (1, before)
    with pytest.raises(RuntimeError, match="linked from another file"):
        bpy.ops.momentum.remove_track()


def test_each_of_several_tracks_follows_its_own_curve(curve):
    other = make_track(reference_curve("loop"))
    scene.mark(chunks(curve))
    other.momentum.width = 9
    bpy.ops.momentum.rebuild()
    assert scene.road_is_current(other)
    assert all(map(scene.is_marked, chunks(curve)))


def test_of_what_is_generated_only_a_repeat_is_solid_and_copies_are_as_their_originals(curve):
    curve.momentum.use_collision = True
    bpy.ops.momentum.add_repeat()
    collision = scene.addon("blender.sync.stored_layers").chunk_objects(curve, 3)[0]
    generated = [chunks(curve)[0], collision, curve.momentum.repeats[0].carrier]
    is_solid = scene.addon("blender.sync.ownership").is_solid
    for objects in (generated, [obj.copy() for obj in generated]):
        assert [is_solid(obj) for obj in objects] == [False, False, True]
    assert is_solid(bpy.data.objects.new("Rock", bpy.data.meshes.new("Rock")))


def test_a_mesh_that_keeps_its_triangles_is_the_same_as_a_new_one():
    def written(mesh, road):
        scene.addon("blender.base.meshes").write_mesh(mesh, road)
        obj.data = mesh
        bpy.context.view_layer.update()
        normals = scene.array(mesh.corner_normals, "vector", 3)
        uvs = scene.array(mesh.uv_layers[0].uv, "vector", 2)
        slots = scene.array(mesh.polygons, "material_index", 1, np.int32)
        return np.array(obj.bound_box), scene.triangles([obj]), normals, uvs, slots

    road = scene.fresh_mesh(scene.fresh_track(scene.point_curve([(0, 0, 0), (0, 90, 0)])), 0)
    turned = {name: np.roll(getattr(road, name), 1, axis=1) for name in ("vertices", "normals")}
    other = replace(road, **turned, uvs=road.uvs + 1, surfaces=road.surfaces[::-1])
    bpy.ops.mesh.primitive_cube_add()
    obj = bpy.context.object
    written(obj.data, road)
    again, new = written(obj.data, other), written(bpy.data.meshes.new("New"), other)
    assert all(map(np.array_equal, again, new))


def test_unseen_levels_wait_for_the_end_of_a_drag(curve):
    curve.momentum.lod_count = 2
    bpy.ops.momentum.rebuild()
    scene.run_timers()
    live = scene.addon("blender.sync.live")
    move_point(curve, 1, (0, 0, 2))
    live.follow(curve, may_create=False, is_hurried=True)
    assert scene.road_is_current(curve, 0)
    assert not scene.road_is_current(curve, 1)
    live.catch_up_fully()
    assert scene.road_is_current(curve, 1)


def test_a_rebuild_does_not_make_blender_evaluate_what_it_writes(curve):
    """An evaluation costs time for every object in the scene, and one follows anyway."""
    bpy.ops.momentum.place(kind="START", location=scene.main_ribbon(curve).position[20])
    scene.run_timers()
    move_point(curve, 0, (0, 0, 2))
    bpy.context.view_layer.update()
    handlers, heard = bpy.app.handlers.depsgraph_update_post, []
    handlers.append(lambda *_: heard.append(True))
    try:
        scene.addon("blender.sync.tracks").rebuild(curve)
    finally:
        handlers.pop()
    assert not heard
    assert scene.road_is_current(curve)
