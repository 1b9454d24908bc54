"""Reading a track and its markers writes nothing, and foresees the next rebuild."""

import bpy
import numpy as np
import pytest

from support import scene, stored
from support.random_user import RING
from support.scene import addon


def in_edit_mode(operator, *selected, **options):
    bpy.ops.object.mode_set(mode="EDIT")
    scene.select_points(bpy.context.active_object, *selected)
    operator(**options)
    bpy.ops.object.mode_set(mode="OBJECT")


def move(name, shift):
    bpy.data.objects[name].location = np.add(bpy.data.objects[name].location, shift)


CHANGES = {
    "move a pad": lambda: move("Boost Pad", (25, 10, 4)),
    "move the start": lambda: move("Start Line", (25, 10, 4)),
    "move the curve": lambda: move("Track", (300, 0, 0)),
    "move a point": lambda: in_edit_mode(bpy.ops.transform.translate, 2, value=(30, 20, 10)),
    "subdivide": lambda: in_edit_mode(bpy.ops.curve.subdivide, 0, 1, number_cuts=2),
    "delete a point": lambda: in_edit_mode(bpy.ops.curve.delete, 0, type="VERT"),
    "switch direction": lambda: in_edit_mode(bpy.ops.curve.switch_direction, 0),
}


def everything_stored():
    matrices = {obj.name: np.array(obj.matrix_basis).tolist() for obj in bpy.data.objects}
    return stored.values(), matrices, scene.census()


def read(curve):
    track = addon("blender.sync.tracks").read(curve)
    markers = addon("blender.sync.markers.reading").read_markers(bpy.context.scene, curve, track)
    (pad,), (anchor,) = markers.pads, markers.anchors
    return track.sections, markers.start, tuple(pad.pose.position), anchor


@pytest.mark.parametrize("change", CHANGES)
def test_reading_writes_nothing_and_gives_what_a_rebuild_then_stores(change):
    curve = scene.make_track(scene.point_curve(RING, "BEZIER", closed=True))
    section = addon("blender.edit.sections").add_section(curve, 0, 3.25, 4.5)
    section.use_walls, section.wall_left, section.look.use_colors = True, 5, True
    for kind, point in (("START", 1), ("PAD", 2), ("ANCHOR", 3)):
        bpy.ops.momentum.place(kind=kind, location=np.add(RING[point], (3, 3, 2)))
    scene.activate(curve)
    CHANGES[change]()

    before = everything_stored()
    foreseen = read(curve)
    assert everything_stored() == before
    bpy.ops.momentum.rebuild()
    assert everything_stored() != before
    assert read(curve) == foreseen
    for name, position in zip(("Boost Pad", "Anchor"), foreseen[2:], strict=True):
        shown = bpy.data.objects[name].location - curve.location
        assert tuple(shown) == pytest.approx(position, abs=1e-3)
