"""A cancelled grab changes nothing on a curve that Momentum made or changed."""

import bpy
import numpy as np
import pytest

from support.scene import activate, addon, main_ribbon, point_curve, select_points

OPS = bpy.ops.momentum


def imported(folder):
    turn = np.linspace(0, 2 * np.pi, 600, endpoint=False)
    reach = 700 + 150 * np.sin(5 * turn) + 40 * np.cos(11 * turn)
    points = np.column_stack([reach * np.cos(turn), reach * np.sin(turn)])
    np.savetxt(folder / "lap.csv", points, delimiter=",", header="x,y")
    OPS.import_circuit(filepath=str(folder / "lap.csv"))


def extended(folder):
    OPS.generate(seed=2, closed=False)
    OPS.append_piece(piece="HELIX")


def closed(folder):
    OPS.generate(seed=3, closed=False)
    OPS.close_track()


def joined(folder):
    first = point_curve([(0, 0, 0), (103, 41, 3), (211, 7, 9), (301, 13, 0)], "NURBS")
    first.data.splines[0].use_endpoint_u = True
    activate(point_curve([(-299, 7, 0), (-151, -47, 5), (-1, 0, 0)], "BEZIER"))
    first.select_set(True)
    OPS.join_pieces()


def smoothed(folder):
    OPS.add_circuit()
    OPS.smooth_corner(radius=90)


def scaled(folder):
    OPS.add_circuit()
    OPS.set_length(length=4321)


def circuit(folder):
    OPS.add_circuit()


def generated(folder):
    OPS.generate(seed=1, length=8000)


def keys(curve):
    return [block.key for block in main_ribbon(curve).blocks]


@pytest.mark.parametrize(
    "make", [circuit, generated, imported, extended, closed, joined, smoothed, scaled]
)
def test_recalculating_the_handles_changes_no_key(make, tmp_path):
    make(tmp_path)
    curve = bpy.context.object
    before = keys(curve)
    bpy.ops.object.mode_set(mode="EDIT")
    for index in range(4):  # which handle leads depends on what is selected
        select_points(curve, index)
        bpy.ops.transform.translate(value=(0, 0, 0))
        assert keys(curve) == before


def test_a_joined_nurbs_keeps_its_shape_at_its_end(tmp_path):
    joined(tmp_path)
    end = addon("blender.base.curves").read_splines(bpy.context.object)[0].segments[-1]
    arriving = end[3] - end[2]  # along the last leg of the control polygon
    assert arriving / np.linalg.norm(arriving) == pytest.approx((0.993, 0.066, -0.099), abs=2e-3)
