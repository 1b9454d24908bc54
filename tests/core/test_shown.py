"""As the Curve, by theory. The tests in Blender compare it with Blender's own geometry."""

from dataclasses import replace

import numpy as np
import pytest

from momentum_addon.common.memo import Memo
from momentum_addon.track.build import build_track
from momentum_addon.track.curve.framing import Framing, TwistMethod
from momentum_addon.track.ribbon.settings import Facing, Orientation, Section, TrackSettings
from momentum_addon.track.shown.differences import banking_lost
from support.reference import degrees_between
from support.shapes import branch_beside, named, ribbon_of, smooth, straight, track_of

CURVE = Facing(Orientation.CURVE)
SETTINGS = TrackSettings(facing=CURVE)
ON_ITS_SIDE = np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]])  # a quarter turn about Y


def framed(spline, method=TwistMethod.MINIMUM):
    return replace(spline, framing=Framing(method, resolution=12))


def nudged(spline, point, shift):
    moves = np.zeros_like(spline.points)
    moves[point] = shift
    return spline.moved(moves)


def new_blocks(old, new):
    return len(set(new.main.blocks) - set(old.main.blocks))


def test_a_section_takes_the_curves_frame_and_blends_back_to_level():
    spline = framed(straight(600)).transformed(ON_ITS_SIDE)
    road = ribbon_of(spline, sections=[Section(0, 1 / 3, 2 / 3, facing=CURVE)])
    ups = road.at(road.stations(np.array([150.0, 180.0, 210.0, 390.0, 450.0]))).up
    level, half, side = (0, 0, 1), (0.5**0.5, 0, 0.5**0.5), (1, 0, 0)
    assert np.allclose(ups, [level, half, side, side, level], atol=0.04)


@pytest.mark.parametrize("method", [TwistMethod.Z_UP, TwistMethod.MINIMUM])
def test_an_edit_remakes_only_the_road_near_it_where_the_frame_is_local(method):
    spline = framed(named("circuit-5km"), method)
    if method is TwistMethod.MINIMUM:  # which carries nothing along a flat curve
        spline = framed(spline.transformed(np.diag([1.0, 1, 0]))).transformed(ON_ITS_SIDE)
    edited, memo = nudged(spline, 9, (0, 7, 3)), Memo()
    old, new = (build_track([each], SETTINGS, memo=memo) for each in (spline, edited))
    assert 0 < new_blocks(old, new) < len(new.main.blocks) / 3
    assert np.array_equal(new.main.table, build_track([edited], SETTINGS).main.table)


@pytest.mark.parametrize(("closed", "point"), [(True, 0), (True, 9), (False, 0), (False, 21)])
def test_a_rough_build_stays_near_the_edit_and_has_no_step(closed, point):
    spline, memo = framed(replace(named("circuit-5km"), closed=closed)), Memo()
    edited, old = nudged(spline, point, (0, 0, 25)), build_track([spline], SETTINGS, memo=memo)
    rough = build_track([edited], SETTINGS, memo=memo, before=old)
    exact = build_track([edited], SETTINGS, memo=memo)
    assert rough.is_rough and not exact.is_rough
    assert 0 < new_blocks(old, rough) < len(rough.main.blocks) / 3
    assert np.abs(rough.main.twist - exact.main.twist).max() < 1e-3
    assert np.array_equal(exact.main.table, build_track([edited], SETTINGS).main.table)


def test_another_twist_method_is_never_built_roughly():
    spline = named("circuit-5km")
    old = build_track([framed(spline, TwistMethod.Z_UP)], SETTINGS)
    assert not build_track([framed(spline)], SETTINGS, before=old).is_rough


def test_a_branch_has_one_frame_whichever_way_it_was_drawn():
    main = smooth([(0, 0, 0), (0, 600, 0), (0, 1200, 0)])
    branch = replace(branch_beside(ribbon_of(main), 200, 900, 90), tilt=np.array([0, 0.4, 0]))
    one, other = (track_of(main, b, facing=CURVE).paths[1] for b in (branch, branch.reversed()))
    assert other.center.backward and degrees_between(one.up, other.up).max() < 0.01
    assert np.arccos(one.up[:, 2].min()) == pytest.approx(0.4, abs=0.01)


@pytest.mark.parametrize(("method", "count"), [(TwistMethod.Z_UP, 2), (TwistMethod.MINIMUM, 0)])
def test_the_author_is_told_where_the_frame_flips(method, count):
    track = track_of(framed(named("loop"), method), facing=CURVE)
    flips = [finding for finding in track.findings if finding.code == "flip"]
    assert [round(finding.position[2], -1) for finding in flips] == [40] * count
    section = Section(0, 0, 1, facing=CURVE)
    assert not track_of(framed(named("loop"), method), sections=[section]).findings


@pytest.mark.parametrize(
    ("spline", "degrees"),
    [
        (framed(straight(200)).transformed(ON_ITS_SIDE), 90),
        (framed(straight(200, tilt=[0.5, 0])), 0),
        (framed(named("circuit-5km"), TwistMethod.Z_UP), 0),
        (framed(named("helix")), 0),
        (framed(replace(named("loop"), tilt=named("loop").tilt + 0.1), TwistMethod.Z_UP), 0),
    ],
    ids=["rolled", "flat", "z-up", "never banked", "flips"],
)
def test_banking_is_lost_only_where_the_author_went_by_another_frame(spline, degrees):
    assert np.degrees(banking_lost(spline, ribbon_of(spline))) == pytest.approx(degrees)
