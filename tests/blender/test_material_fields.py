"""The user's materials, in the fields of a track and of its sections."""

import bpy
import numpy as np
import pytest

from support import artist, scene
from support.scene import addon, chunks


def materials(*names):
    return [bpy.data.materials.new(name) for name in names]


def straight_track():
    curve = scene.point_curve([(0, y, 0) for y in range(0, 501, 100)])
    curve.momentum.lod_count = 2
    return scene.make_track(curve)


def add_section(curve, start, end):
    return addon("blender.edit.sections").add_section(curve, 0, start, end).look


def worn(curve, slot=0, detail=0):
    """The stretch of Y that each material covers, as runs along the track."""
    runs = []
    for obj in addon("blender.sync.stored_layers").chunk_objects(curve, detail):
        name, y = obj.material_slots[slot].material.name, scene.triangles([obj])[..., 1]
        start = runs.pop()[1] if runs and runs[-1][0] == name else round(y.min())
        runs.append((name, start, round(y.max())))
    return runs


def test_fields_dress_every_lod_to_the_ends_of_sections_and_come_off_again():
    curve = straight_track()
    tarmac, ice, brick = materials("Tarmac", "Ice", "Brick")
    curve.momentum.look.materials.deck = tarmac
    add_section(curve, 1.3, 3.2).materials.deck = ice
    add_section(curve, 2.5, 4.1).materials.wall = brick
    scene.run_timers()
    for detail in (0, 1):
        assert worn(curve, 0, detail) == [
            ("Tarmac", 0, 130),
            ("Ice", 130, 320),
            ("Tarmac", 320, 500),
        ]
        assert worn(curve, 2, detail)[1] == ("Brick", 250, 410)

    curve.momentum.sections[0].look.materials.deck = None
    curve.momentum.look.materials.deck = brick
    scene.run_timers()
    assert worn(curve) == worn(curve, detail=1) == [("Brick", 0, 500)]
    bpy.data.materials.remove(brick)
    scene.run_timers()
    assert worn(curve) == [("Momentum Deck", 0, 500)] and not tarmac.users


def test_a_material_put_on_by_hand_stays_even_if_a_field_has_had_it():
    curve = straight_track()
    tarmac, ice = materials("Tarmac", "Ice")
    chunks(curve)[0].data.materials[0] = ice
    artist.paint(painted := chunks(curve)[-1])
    by_hand = worn(curve)[0]
    for material in (ice, tarmac):
        curve.momentum.look.materials.deck = material
        scene.run_timers()
    curve.momentum.width = 16.001
    scene.run_timers()
    assert worn(curve) == [by_hand, ("Tarmac", by_hand[2], 500)]
    assert chunks(curve)[-1] == painted


def test_fields_survive_an_edit_an_undo_and_a_copy():
    curve = straight_track()
    _, ice = materials("Tarmac", "Ice")
    add_section(curve, 1, 2).materials.deck = ice
    bpy.ops.momentum.rebuild()
    bpy.ops.ed.undo_push()
    curve.momentum.sections[0].look.materials.deck = bpy.data.materials["Tarmac"]
    bpy.ops.momentum.rebuild()
    bpy.ops.ed.undo_push()
    assert worn(curve)[1] == ("Tarmac", 100, 200)
    bpy.ops.ed.undo()
    scene.run_timers()
    curve = scene.activate(bpy.data.objects["Track"])
    assert worn(curve)[1] == ("Ice", 100, 200)

    curve.data.splines[0].points[2].co.y = 240
    bpy.ops.object.duplicate()
    bpy.ops.ed.undo_push()
    scene.run_timers()
    copy = bpy.context.object
    assert worn(copy)[1] == worn(curve)[1] == ("Ice", 100, 240)
    copy.momentum.sections[0].look.materials.deck = None
    scene.run_timers()
    assert len(worn(copy)) == 1 and len(worn(curve)) == 3


def test_neon_keeps_its_own_mapping_even_in_a_field():
    def u_range(slot):
        mesh = chunks(curve)[0].data
        slots = scene.array(mesh.polygons, "material_index", 1, np.int32).ravel().repeat(3)
        return np.ptp(scene.array(mesh.uv_layers["UVMap"].uv, "vector", 2)[slots == slot, 0])

    curve = straight_track()
    look = curve.momentum.look
    look.mapping, look.tile_length = "FIT", 20
    look.materials.deck, look.materials.edge = look.coats[0].deck.copy(), *materials("Curb")
    scene.run_timers()
    assert (u_range(0), u_range(1)) == pytest.approx((15.3 / 4, 1))
