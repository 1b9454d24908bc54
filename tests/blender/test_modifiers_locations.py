"""Sections, markers and tools keep to their stretch of a road that modifiers shape."""

import bpy
import numpy as np
import pytest

from support import scene
from support.modifiers import RADIUS, STACKS, SWERVE, add, add_nodes, half_lap, road, shrinkwrap
from support.scene import addon, make_track, run_timers, select_points

OPS = bpy.ops.momentum


def array(curve):
    for point in curve.data.splines[0].bezier_points:
        point.tilt, point.radius = 0, 1
    add(curve, "ARRAY", count=3, relative_offset_displace=(0, 1, 0))


def section_ends(curve, index=0):
    track = addon("blender.sync.tracks").read(curve)
    section = track.sections[index]
    stations = track.main.center.stations(np.array([section.start, section.end]))
    return track.main.at(stations).position


def own_points(curve, *indices):
    return np.array([curve.data.splines[0].bezier_points[index].co for index in indices])


RENUMBERING = {
    **{name: STACKS[name] for name in ("mirror", "mirror and shrinkwrap", "nodes that resample")},
    "array": array,
    "mirror at the start": lambda c: add(
        c, "MIRROR", use_axis=(False, True, False), mirror_object=empty_at(0, -RADIUS, 0)
    ),
    "reverse": lambda c: add_nodes(c, "ReverseCurve"),
    "subdivide": lambda c: add_nodes(c, "SubdivideCurve", Cuts=3),
    "trim": lambda c: add_nodes(c, "TrimCurve", Start=0.2),
}


def empty_at(*location):
    obj = bpy.data.objects.new("Empty", None)
    bpy.context.scene.collection.objects.link(obj)
    obj.location = location
    return obj


@pytest.mark.parametrize("stack", RENUMBERING)
def test_sections_and_pads_stay_on_their_stretch_as_a_modifier_comes_and_goes(stack):
    curve = make_track(half_lap())
    addon("blender.edit.sections").add_section(curve, 0, 1.25, 2.5)
    OPS.place(kind="PAD", location=own_points(curve, 3)[0])
    pad = bpy.data.objects["Boost Pad"]
    wanted, place = section_ends(curve)[:, :2], np.array(pad.location)[:2]
    RENUMBERING[stack](curve)
    for is_on in (True, False, True, None):
        for modifier in curve.modifiers:
            modifier.show_viewport = bool(is_on)
        if is_on is None:
            curve.modifiers.clear()
        run_timers()
        ends = section_ends(curve)[:, :2]
        assert ends[ends[:, 1].argsort()] == pytest.approx(wanted, abs=0.7)
        assert np.array(pad.location)[:2] == pytest.approx(place, abs=0.7)


def test_a_section_on_the_mirrored_half_follows_edits_and_comes_back_with_it():
    curve = half_lap()
    mirror = add(curve, "MIRROR")
    addon("blender.edit.sections").add_section(make_track(curve), 0, 5, 6)
    bpy.ops.object.mode_set(mode="EDIT")
    select_points(curve, 0, 1)
    bpy.ops.curve.subdivide()
    bpy.ops.object.mode_set(mode="OBJECT")
    for mirror.show_viewport in (True, False, True):
        run_timers()
    assert section_ends(curve) == pytest.approx(own_points(curve, 4, 3) * (-1, 1, 1), abs=0.05)


@pytest.mark.parametrize("kind", ["MIRROR", "ARRAY"])
def test_switching_a_modifier_off_and_on_puts_back_all_that_was_on_its_copies(kind):
    curve = half_lap() if kind == "MIRROR" else scene.point_curve(SWERVE, "BEZIER")
    modifier = add(curve, kind)
    make_track(curve)
    for ends in ((3, 5), (5.5, 7)):
        addon("blender.edit.sections").add_section(curve, 0, *ends)
    for share in (0.7, 0.8):
        OPS.place(kind="PAD", location=road(curve).position[int(share * len(road(curve).step))])

    def places():
        pads = [obj.location for obj in bpy.data.objects if obj.name.startswith("Boost Pad")]
        return np.vstack([section_ends(curve, 0), section_ends(curve, 1), *pads])

    before = places()
    for modifier.show_viewport in (False, True, False, True):
        run_timers()
    assert places() == pytest.approx(before, abs=1e-3)


def test_a_section_stays_when_a_modifier_is_applied():
    curve = half_lap()
    modifier = shrinkwrap(curve)
    addon("blender.edit.sections").add_section(make_track(curve), 0, 1, 3)
    bpy.ops.object.modifier_apply(modifier=modifier.name)
    run_timers()
    assert section_ends(curve)[:, :2] == pytest.approx(own_points(curve, 1, 3)[:, :2], abs=0.05)


@pytest.mark.parametrize("stack", RENUMBERING)
def test_make_section_lands_between_the_selected_points(stack):
    curve = half_lap()
    RENUMBERING[stack](curve)
    make_track(curve)
    bpy.ops.object.mode_set(mode="EDIT")
    select_points(curve, 1, 3)
    OPS.add_section(kind="GAP")
    wanted = own_points(curve, 1, 3)[:: -1 if stack == "reverse" else 1]
    assert section_ends(curve)[:, :2] == pytest.approx(wanted[:, :2], abs=0.7)
    OPS.select_section()
    assert addon("blender.edit.sections").chosen_points(curve) == [(0, 1), (0, 2), (0, 3)]


def test_auto_bank_banks_both_halves_of_a_mirror():
    curve = half_lap(tilt=0)
    add(curve, "MIRROR")
    make_track(curve)
    OPS.auto_bank(speed=30)
    tilt = road(curve).center.tilt
    across_the_seam = np.array_split(tilt, 3)[1]
    assert across_the_seam == pytest.approx(-np.arctan(900 / RADIUS / 9.81), abs=0.01)
    assert not tilt[-45:].any(), "the grid stays level"


@pytest.mark.parametrize("tool", ["smooth_corner", "set_length", "append_piece", "close_track"])
def test_tools_that_move_points_name_the_modifier_in_their_way(tool):
    curve = half_lap()
    shrinkwrap(curve)
    make_track(curve)
    with pytest.raises(RuntimeError, match='"Shrinkwrap" modifier'):
        getattr(OPS, tool)()
