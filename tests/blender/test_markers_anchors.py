"""An anchor stays where it is when its road rolls, and turns when its road turns."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from support import scene
from support.markers import ORIGIN, acting, dressed, each_point, empty, get, place, rebuild, ring
from support.scene import activate, addon

OBJECT, TRANSFORM = bpy.ops.object, bpy.ops.transform
STORED = Path(__file__).with_name("stored")


@pytest.fixture
def curve():
    return dressed()


def face_an_empty(curve):
    curve.momentum.orientation, curve.momentum.target = "TOWARD", empty((0, 0, 30))


def auto_bank(curve):
    activate(curve)
    bpy.ops.momentum.auto_bank()


RESTYLINGS = {
    "auto bank": auto_bank,
    "upside down": lambda curve: each_point(curve, tilt=3.14),
    "wider": lambda curve: each_point(curve, radius=2),
    "orientation": face_an_empty,
}


@pytest.mark.parametrize("change", RESTYLINGS)
def test_an_anchor_stays_when_its_road_rolls(change):
    curve = ring()
    places = [(0, 0, 8), (80, 0, 10), (-120, 30, 20)]
    anchors = [place("ANCHOR", each) for each in places]
    RESTYLINGS[change](curve)
    rebuild()
    assert np.allclose([anchor.location for anchor in anchors], places, atol=0.01)
    assert np.allclose(acting().anchors, places, atol=0.01)


@pytest.mark.parametrize("name", ["version-1", "version-2", "worked-on"])
def test_an_anchor_from_an_earlier_release_stays_too_and_still_follows(name):
    for change in (auto_bank, RESTYLINGS["upside down"], lambda curve: None):
        bpy.ops.wm.open_mainfile(filepath=str(STORED / f"{name}.blend"))
        curve = addon("blender.sync.marker_lists").track_of(get("Anchor"))
        before = get("Anchor").location.copy()
        change(curve)
        curve.location.z += 10
        rebuild()
        assert (get("Anchor").location - before)[:] == pytest.approx((0, 0, 10), abs=0.01)


def test_an_anchor_past_the_end_of_a_road_stays_there_whichever_way_it_is_driven():
    curve = scene.make_track(scene.point_curve([(0, 0, 0), (0, 100, 0), (0, 200, 0)]))
    anchor = place("ANCHOR", (10, 260, 15))
    activate(curve)
    OBJECT.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.curve.switch_direction()
    rebuild()
    assert anchor.location[:] == pytest.approx((10, 260, 15), abs=0.01)


def test_an_anchor_turns_with_points_that_are_turned(curve):
    before = get("Anchor").location.copy()
    curve.data.transform(Matrix.Rotation(2.5, 4, "Z"))
    rebuild()
    wanted = Matrix.Rotation(2.5, 3, "Z") @ (before - ORIGIN) + ORIGIN
    assert (get("Anchor").location - wanted).length < 0.01


def test_anchors_inside_a_loop_stay_through_a_roll_and_turn_with_the_track():
    curve = scene.make_track(scene.reference_curve("loop-offset"))
    curve.name, main = "Track", scene.main_ribbon(curve)
    rows = main.forward[:, 2].argmax(), main.position[:, 2].argmax(), main.forward[:, 2].argmin()
    places = [Vector(main.position[row] + 6 * main.up[row]) for row in rows]
    anchors = [place("ANCHOR", each) for each in places]
    each_point(curve, tilt=0.8)
    rebuild()
    curve.rotation_euler = (0, 0.1, 2)
    rebuild()
    wanted = [curve.matrix_world @ each for each in places]
    assert np.allclose([anchor.location for anchor in anchors], wanted, atol=0.01)
