"""The geometry of the viewport's handles: sliding ends, ramps and flights."""

from dataclasses import replace
from itertools import pairwise
from math import asin, radians

import numpy as np
import pytest

from momentum_addon.analysis.checks import gaps
from momentum_addon.analysis.checks.trials import Trials
from momentum_addon.analysis.fixes.editable import EditableSpline
from momentum_addon.analysis.fixes.ramps import take_off
from momentum_addon.blender.edit.handles.flights import LiveFlights
from momentum_addon.blender.edit.handles.screen import FreeRoom, Screen
from momentum_addon.blender.edit.handles.sliding import SlidingEnd, meters_between
from momentum_addon.common.findings import MomentumError
from momentum_addon.course.jumps import flight
from momentum_addon.course.line import best_line
from momentum_addon.course.route import route_by
from momentum_addon.course.track_course import TrackCourse
from momentum_addon.sim.base.tuning import Tuning
from momentum_addon.track.placing import location_near
from momentum_addon.track.ribbon.settings import Section
from support import shapes

SIZE = np.array([1000.0, 1000.0])
ABOVE = Screen(np.diag([1 / 400, 1 / 400, 0, 1]), SIZE)
OFFSET = (-1.0, 24.0)


def in_perspective(eye):
    """Looking at the origin."""
    back = np.array(eye) / np.linalg.norm(eye)
    right = np.cross((0, 0, 1), back)
    right /= np.linalg.norm(right)
    axes = np.array([right, np.cross(back, right), back, -back])
    return Screen(np.column_stack([axes, -axes @ eye]), SIZE)


VIEWS = {"above": ABOVE, "perspective": in_perspective((300, -450, 300))}


def handle_pixels(screen, path, rows):
    return screen.see(path.taken(np.array(rows) % path.center.spans)).beside(*OFFSET)


def lead(end, screen, pixels):
    """Returns the end's row at each pixel after the first."""
    rows = []
    for start, stop in pairwise(pixels):
        end.follow(screen, start, stop)
        rows.append(end.row)
    return rows


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("keeps_to", ["handle", "road"])
def test_an_end_follows_the_mouse_over_the_seam_and_past_every_crossing(view, keeps_to):
    path, screen = shapes.ribbon_of(shapes.named("trefoil")), VIEWS[view]
    lap = path.center.spans
    wanted = np.arange(200, 260 - lap, -23)
    pixels = handle_pixels(screen, path, wanted)
    if keeps_to == "road":
        pixels[1:] = screen.pixels(path.position[wanted[1:] % lap])
    end = SlidingEnd(path, (200, 240), True, *OFFSET)
    assert lead(end, screen, pixels) == pytest.approx(wanted[1:], abs=1)


def test_an_end_does_not_skip_to_a_road_that_runs_beside_its_own():
    path = shapes.ribbon_of(shapes.turtle(300, (15, 180), 300))
    end = SlidingEnd(path, (10, 100), False, *OFFSET)
    across = ABOVE.pixels(np.array([(0.0, 100, 0), (-30, 100, 0), (-30, 50, 0)]))
    assert path.position[lead(end, ABOVE, across)] == pytest.approx(
        np.array([(0, 100, 0), (0, 50, 0)]), abs=1
    )


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("way", [1, -1])
def test_an_end_stops_short_of_the_other_either_way_round(is_first, way):
    path = shapes.ribbon_of(shapes.circle(200))
    lap = path.center.spans
    end = SlidingEnd(path, (lap - 50, lap + 50), is_first, *OFFSET)
    rows = lead(end, ABOVE, handle_pixels(ABOVE, path, end.row + way * np.arange(0, lap, 20)))
    lengths = (end.other - np.array(rows)) * (1 if is_first else -1)
    assert lengths.min() >= 2 and lengths.max() <= lap - 2
    assert (2 if (way > 0) == is_first else lap - 2) in lengths


def test_an_end_stops_at_the_end_of_an_open_road_and_snaps_only_to_points_within_reach():
    path = shapes.ribbon_of(shapes.poly([(0, y, 0) for y in (0, 100, 200, 300)]))
    joints = path.center.joints.tolist()
    end = SlidingEnd(path, (joints[1], 140), False, *OFFSET)
    assert end.nearest_point() == (joints[2], 2), "the nearer one would leave nothing"
    lead(end, ABOVE, ABOVE.pixels(np.array([(0.0, 140, 0), (0, 390, 0)])))
    assert meters_between(path, end.other, end.row) == pytest.approx(200)


def test_rectangles_that_are_handed_out_never_overlap():
    room, wanted = FreeRoom(4), np.random.default_rng(1).uniform(-200, 200, (500, 2))
    given = np.array([place for place in wanted if room.take(place, 50, 13)])
    overlaps = (np.abs(given[:, None] - given) < (50, 13)).all(axis=2)
    assert len(given) > 50 and overlaps.sum() == len(given)


def draft_of(spline, is_bezier=True):
    count = len(spline.points)
    return EditableSpline(
        spline.values, spline.closed, is_bezier, None, np.full(count, True), np.arange(count)
    )


def with_gap(spline, ends):
    """`ends` are places on the ground."""
    bare = shapes.track_of(spline).main
    rows = [np.hypot(*(bare.position - end).T[:2]).argmin() for end in ends]
    gap = Section(0, *bare.center.parameters_at(np.array(rows, dtype=float)), gap=True)
    return shapes.track_of(spline, sections=[gap])


DENSE = shapes.smooth([(0, y, y * 0.05) for y in range(0, 900, 9)])
RAMPS = {
    "between points": (shapes.straight(900), 0.4, 0.45),
    "on points": (shapes.jump(), 2, 3),
    "close points": (DENSE, 40.5, 46),
    "over the seam": (shapes.circle(500, 8), 0.05, 0.15),
    "gap over the seam": (shapes.circle(500, 8), 7.95, 0.05),
    "near the start": (shapes.straight(900), 0.025, 0.06),
    "poly line": (shapes.straight(900), 0.4, 0.45),
    "poly points": (shapes.poly([(0, y, 0) for y in (0, 400, 440, 900)]), 1, 2),
}


@pytest.mark.parametrize("name", RAMPS)
def test_a_ramp_takes_its_angle_and_leaves_the_rest_of_the_road(name):
    spline, *ends = RAMPS[name]
    is_bezier = "poly" not in name
    before = shapes.track_of(spline, sections=[Section(0, *ends, gap=True)]).main
    ((lip, far),), lap = before.gaps, before.center.spans
    places = before.position[[lip, far % lap]]
    ramp = take_off(draft_of(spline, is_bezier), before, (lip, far))
    editable = ramp.at(radians(14))
    track = with_gap(editable.spline(), places)
    after = track.main
    ((new_lip, _),) = after.gaps
    assert asin(after.forward[new_lip, 2]) == pytest.approx(radians(14), abs=radians(0.4))
    assert after.position[new_lip, 2] > before.position[lip, 2] + 0.5
    kept = before.position[(np.arange(lap + 1) - lip + 101) % lap > far - lip + 101][::7]
    assert np.abs(after.project(kept)[2]).max() < 0.01
    assert abs(location_near(track, places[1]).height) < 0.1
    again = take_off(
        replace(editable, source=np.arange(len(editable.values))), after, after.gaps[0]
    )
    assert len(again.editable.values) == len(editable.values) or not is_bezier


def test_a_ramp_keeps_off_the_gap_before_it_and_needs_some_road():
    spline = shapes.straight(1000)
    sections = [Section(0, *ends, gap=True) for ends in ((0.3, 0.34), (0.36, 0.4), (0.405, 0.43))]
    path = shapes.track_of(spline, sections=sections).main
    ramp = take_off(draft_of(spline), path, path.gaps[1])
    after = shapes.ribbon_of(ramp.at(radians(10)).spline())
    assert np.abs(after.position[after.position[:, 1] < 339.5, 2]).max() == 0
    with pytest.raises(MomentumError, match="needs 10 m of road"):
        take_off(draft_of(spline), path, path.gaps[2])


def test_live_flights_agree_with_a_whole_course_and_with_the_driven_jump():
    spline, tuning = shapes.straight(1800), Tuning()
    places = np.array([(0, 700, 0), (0, 790, 0)])
    track = with_gap(spline, places)
    ramp = take_off(draft_of(spline), track.main, track.main.gaps[0])
    live = LiveFlights(TrackCourse(track, tuning), track.main, track.main.gaps[0])
    for degrees, lands in ((-3, False), (6, True), (40, False)):
        changed = with_gap(ramp.at(radians(degrees)).spline(), places)
        route = route_by(TrackCourse(changed, tuning))
        (gap,), trials = route.gaps, Trials(best_line(route))
        (arc,) = live.over(changed.main, gap[0])
        assert arc.speed == pytest.approx(trials.arrivals(gap[0])[1], rel=0.01)
        assert arc.points == pytest.approx(np.array(flight(route, gap, arc.speed, tuning).points))
        is_landed = gaps.jump(trials, gap, arc.speed) is gaps.JumpResult.LANDED
        assert arc.lands == lands == is_landed, degrees
