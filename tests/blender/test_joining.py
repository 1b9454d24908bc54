"""Join and Separate leave one road, and lose nothing."""

import bmesh
import bpy
import pytest

from support import artist, drawn, scene
from support.artist import aside, select, state_of
from support.scene import addon, chunks

ops = bpy.ops


@pytest.fixture
def curve():
    return artist.circuit_off_origin()


def join(*objects):
    select(*objects)
    ops.object.join()
    scene.run_timers()
    return objects[0]


def separate(*objects):
    """Returns the new parts."""
    select(*objects)
    ops.object.mode_set(mode="EDIT")
    ops.mesh.separate(type="MATERIAL")
    ops.object.mode_set(mode="OBJECT")
    scene.run_timers()
    return [obj for obj in bpy.context.selected_objects if obj not in objects]


def exported_faces(curve):
    surfaces = addon("blender.export.surfaces").Surfaces()
    level = addon("blender.export.reading.levels").read_level(bpy.context.scene, curve, surfaces)
    return sum(len(each.mesh.polygons) for each in (*level.pieces, *level.placed))


def shown_faces():
    return sum(len(obj.data.polygons) for obj in drawn.road_objects())


@pytest.mark.parametrize("part", [slice(None), slice(2, 4), slice(0, None, 5)])
def test_joined_chunks_are_set_aside_and_there_is_one_road(curve, part):
    select(*chunks(curve)[part])
    ops.object.join()
    joined, before = bpy.context.object, state_of(bpy.context.object)
    scene.run_timers()
    assert aside() == [joined] and state_of(joined) == before
    drawn.assert_one_road()


@pytest.mark.parametrize("number", [2, 5, 8])
def test_a_join_is_noticed_though_the_road_is_built_again_with_other_rings(curve, number):
    curve.momentum.tolerance = 0.5
    scene.run_timers()
    joined, swallowed = chunks(curve)[0], chunks(curve)[number]
    joined["note"] = swallowed["note"] = "mine"
    curve.momentum.tolerance = 0.02
    scene.run_timers()
    select(joined, swallowed)
    ops.object.join()
    scene.run_timers()
    assert aside() == [joined]
    drawn.assert_one_road()


def test_a_sign_that_is_joined_to_a_chunk_stays(curve):
    ops.mesh.primitive_cube_add()
    select(chunk := chunks(curve)[2], bpy.context.object)
    ops.object.join()
    select(chunks(curve)[3])
    ops.object.delete()
    scene.run_timers()
    assert chunk in chunks(curve) and not aside()


def test_a_join_of_chunks_that_have_lost_their_walls_is_noticed(curve):
    pair = chunks(curve)[2:4]
    for obj in pair:
        mesh = bmesh.new()
        mesh.from_mesh(obj.data)
        bmesh.ops.delete(mesh, geom=[f for f in mesh.faces if f.material_index], context="FACES")
        mesh.to_mesh(obj.data)
    scene.run_timers()
    assert [join(*pair)] == aside()
    drawn.assert_one_road()


def test_a_chunk_that_is_joined_to_its_own_part_is_set_aside_with_it(curve):
    chunk = chunks(curve)[2]
    faces, parts = len(chunk.data.polygons), separate(chunk)
    assert [join(*parts, chunk)] == aside() and len(parts[0].data.polygons) == faces
    drawn.assert_one_road()


def test_a_copy_of_a_chunk_stays_where_it_is_when_road_is_joined_to_it(curve):
    select(chunks(curve)[2])
    ops.object.duplicate()
    scene.run_timers()
    assert join(bpy.context.object, *chunks(curve)[2:4]).visible_get() and not aside()


def test_what_was_set_aside_does_not_return_with_other_road_joined_to_it(curve):
    artist.paint(chunk := chunks(curve)[2])
    width, curve.momentum.width = curve.momentum.width, 25
    scene.run_timers()
    ops.momentum.show_set_aside()
    join(chunk, *chunks(curve)[2:4])
    curve.momentum.width = width
    scene.run_timers()
    assert aside() == [chunk]
    drawn.assert_one_road()


def test_deleting_a_chunk_leaves_a_merged_copy_of_the_road_alone(curve):
    select(*chunks(curve))
    ops.object.duplicate()
    scene.run_timers()
    copy = join(*bpy.context.selected_objects)
    select(next(obj for obj in chunks(curve) if obj.name[-3:] == "005"))
    ops.object.delete()
    scene.run_timers()
    assert copy.visible_get() and not aside()


@pytest.mark.parametrize("command", [ops.object.join, ops.object.delete], ids=["join", "delete"])
def test_one_undo_puts_painted_chunks_back_on_the_road(curve, command):
    def painted():
        return [state_of(obj) for obj in chunks(bpy.data.objects["Circuit"])[2:4]]

    for obj in chunks(curve)[2:4]:
        artist.paint(obj)
    select(*chunks(curve)[2:4])
    ops.ed.undo_push()
    before = painted()
    command("EXEC_DEFAULT", True)
    scene.run_timers()
    for operator in (ops.ed.undo, ops.ed.redo, ops.ed.undo):
        operator()
        scene.run_timers()
        drawn.assert_one_road()
        assert (painted() == before) == (operator.idname() == ops.ed.undo.idname())
    ops.object.empty_add("EXEC_DEFAULT", True)
    scene.run_timers()
    assert painted() == before and not aside()


@pytest.mark.parametrize("tolerance", [0.02, 0.2])
def test_walls_that_are_separated_are_still_exported(curve, tolerance):
    separate(*chunks(curve)[:2])
    curve.momentum.tolerance = tolerance
    scene.run_timers()
    assert shown_faces() == exported_faces(curve)


def test_a_copy_of_the_track_is_not_exported_as_a_part_of_it(curve):
    separate(*chunks(curve)[:2])
    faces = shown_faces()
    select(curve)
    ops.object.duplicate_move(TRANSFORM_OT_translate={"value": (0, 0, 200)})
    scene.run_timers()
    assert shown_faces() > faces == exported_faces(curve)
