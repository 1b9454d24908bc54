"""Undo and redo never stop at a road without its curve, or at a copy without its road."""

import bpy
import pytest

from support import artist, drawn, scene
from support.audit import tracks

ops = bpy.ops


@pytest.fixture
def curve():
    curve = artist.circuit()
    artist.paint(artist.chunk_at(curve, 3))
    ops.ed.undo_push()
    return curve


def shown_after(operator):
    operator()
    scene.run_timers()
    return {obj.name for obj in drawn.rendered()}


def delete():
    ops.object.delete("EXEC_DEFAULT", True)


def unlink():
    curve = bpy.context.object
    curve.users_collection[0].objects.unlink(curve)
    ops.ed.undo_push()


def duplicate():
    ops.object.duplicate("EXEC_DEFAULT", True)


def duplicate_and_edit():
    """With no pause between, in which the copy would get its road."""
    duplicate()
    ops.object.editmode_toggle("EXEC_DEFAULT", True)


@pytest.mark.parametrize("action", [delete, unlink, duplicate, duplicate_and_edit])
def test_one_undo_takes_it_back_whole_and_one_redo_does_it_again(curve, action):
    before, after = shown_after(scene.run_timers), shown_after(action)
    assert before != after
    for _ in range(2):
        assert shown_after(ops.ed.undo) == before and not artist.aside()
        drawn.assert_one_road()
        assert shown_after(ops.ed.redo) == after and not ops.ed.redo.poll()


def test_two_quick_undos_go_no_further(curve):
    before = shown_after(scene.run_timers)
    shown_after(delete)
    ops.ed.undo()
    assert shown_after(ops.ed.undo) == before
    assert artist.chunk_at(tracks()[0], 3).data.color_attributes


def test_a_deletion_that_is_the_oldest_step_is_left_deleted(curve, monkeypatch):
    monkeypatch.setattr(bpy.context.preferences.edit, "undo_steps", 2)
    after = shown_after(delete)
    ops.ed.undo_push()
    for _ in range(3):
        assert shown_after(ops.ed.undo) == after


def test_a_long_run_of_steps_is_not_undone_at_once(curve):
    """The road stays while another object is edited, since no step of ours can follow."""
    ops.mesh.primitive_cube_add("EXEC_DEFAULT", True)
    ops.object.editmode_toggle("EXEC_DEFAULT", True)
    bpy.data.objects.remove(curve)
    for _ in range(9):
        ops.transform.translate("EXEC_DEFAULT", True, value=(1, 0, 0))
    artist.leave_edit_mode()
    shown_after(ops.ed.undo)
    bpy.context.object.update_from_editmode()
    assert max(vertex.co.x for vertex in bpy.context.object.data.vertices) > 7
