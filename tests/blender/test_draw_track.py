"""Draw Track, as a script and its redo panel run it."""

import bpy
import numpy as np
import pytest

from support import scene

ANGLES = np.linspace(0, 2 * np.pi, 60)
OVAL = [{"name": "", "position": (1000 + 400 * np.cos(a), 250 * np.sin(a))} for a in ANGLES]


@pytest.mark.parametrize("unit", [1.0, 0.01])
def test_the_road_lies_under_the_stroke_at_the_height_of_the_cursor(unit):
    bpy.context.scene.unit_settings.scale_length = unit
    bpy.context.scene.cursor.location = (50 / unit, 0, 30 / unit)
    assert bpy.ops.momentum.draw_track(stroke=OVAL) == {"FINISHED"}
    x, y, z = scene.triangles(scene.chunks(bpy.context.object)).reshape(-1, 3).T * unit
    assert np.abs(np.hypot((x - 1000) / 400, y / 250) - 1).max() < (8 + 6) / 250
    assert 29 < z.min() < z.max() < 32


def test_the_length_and_the_ends_can_be_chosen():
    bpy.ops.momentum.draw_track(stroke=OVAL[:40], length=3000, closed=True)
    curve = bpy.context.object
    assert curve.data.splines[0].use_cyclic_u
    assert curve.momentum.stats.length == pytest.approx(3000, abs=1)


def test_an_empty_stroke_leaves_nothing():
    with pytest.raises(RuntimeError, match="no length"):
        bpy.ops.momentum.draw_track()
    assert not bpy.data.objects and not bpy.data.curves
