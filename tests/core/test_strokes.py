"""A stroke by an unsteady hand becomes a track that can be driven."""

import numpy as np
import pytest

from momentum_addon.analysis.checks.check import check_course
from momentum_addon.common.findings import MomentumError
from momentum_addon.layouts.strokes.drawn import StrokeOptions, spline_of_stroke
from support.driving import course_of
from support.shapes import track_of


def by_hand(x, y, pixel=0.025):
    """Whole pixels, with a tremor. By default, a stroke is as small as in Blender's first view."""
    points = np.column_stack([x, y])
    return np.round(points + np.random.default_rng(1).normal(0, 1.5, points.shape)) * pixel


def kidney(turns, spiral=0.0, **options):
    a = np.linspace(0, 2 * np.pi * turns, 160)
    radius = (200 + 60 * np.cos(2 * a) + 45 * np.sin(3 * a)) * (1 + spiral * a)
    return by_hand(1.3 * radius * np.cos(a), radius * np.sin(a), **options)


T = np.linspace(0, 2 * np.pi, 160)
EIGHT = by_hand(300 * np.sin(T), 150 * np.sin(2 * T))
LAPS = {
    "stopping short": kidney(0.95),
    "running past its start": kidney(1.15, spiral=0.012),
    "clicked corners": np.array([[0, 0], [10, 0], [10, 3], [6, 3], [6, 7], [0, 7], [0, 0.5]]),
    "too thin for its hairpins": by_hand(300 * np.cos(T), 25 * np.sin(T)),
    "an eight begun at its middle": EIGHT,
    "a trefoil": by_hand(
        90 * (np.sin(T) + 2 * np.sin(2 * T)), 90 * (np.cos(T) - 2 * np.cos(2 * T))
    ),
}


def drawn(stroke, **options):
    spline, middle = spline_of_stroke(stroke, StrokeOptions(**options))
    return spline, track_of(spline), middle


@pytest.mark.parametrize("name", LAPS)
def test_a_small_lap_becomes_a_full_size_circuit_that_passes_its_check(name):
    spline, track, _ = drawn(LAPS[name])
    road = track.main
    assert spline.closed and spline.is_smooth.all()
    assert 1500 < road.length < 3500
    assert road.length / len(spline.points) > 100
    assert np.abs(road.bend / road.step).max() < 1 / 20
    report = check_course(course_of(track))
    assert report.findings == []
    assert report.lap.completed


def test_a_stroke_at_full_size_stays_where_it_was_drawn_and_runs_that_way():
    stroke = kidney(1.0, pixel=2.0) + np.array([5000, -300])
    _, track, middle = drawn(stroke)
    road = track.main.position[:, :2] + middle
    apart = np.linalg.norm(stroke[:, None] - road, axis=2)
    assert apart.min(axis=1).max() < 0.02 * np.linalg.norm(np.ptp(stroke, axis=0))
    assert (np.diff(apart.argmin(axis=1)[10:-10:5]) > 0).all()
    assert not track.main.position[:, 2].any()


def test_a_stroke_that_does_not_come_back_is_a_sprint_unless_it_is_closed():
    assert not drawn(kidney(0.7))[0].closed
    assert not drawn(np.array([[0, 0], [1, 1.0]]))[0].closed
    spline, track, _ = drawn(kidney(0.7), closed=True)
    assert spline.closed and track.findings == ()


@pytest.mark.parametrize("length", [900, 40_000])
def test_a_length_is_met_and_a_bridge_stays_as_high_as_a_road_needs(length):
    road = drawn(EIGHT, length=length)[1].main
    assert road.length == pytest.approx(length, rel=1e-3)
    assert 12 < np.ptp(road.position[:, 2]) < 24


@pytest.mark.parametrize("start", [0, 2])
def test_roads_that_touch_without_crossing_are_bridged_too(start):
    corners = np.roll([(0, 0), (6, 2.9), (14, 3), (6, 3.1), (0, 6)], -start, axis=0)
    corners = np.vstack([corners[:2].mean(axis=0), corners[1:], corners[0]])
    road = drawn(corners, closed=True)[1].main.position[::4]
    along = np.abs(np.arange(len(road))[:, None] - np.arange(len(road)))
    apart = road[:, None] - road
    touches = (np.hypot(*apart.T[:2]) < 16) & (np.minimum(along, len(road) - along) > 20)
    assert np.abs(apart[..., 2])[touches].min() > 6


def test_without_bridges_an_eight_is_flat():
    assert not drawn(EIGHT, has_bridges=False)[1].main.position[:, 2].any()


def test_more_smoothing_takes_fewer_points():
    counts = [len(drawn(kidney(1.0), smoothing=share)[0].points) for share in (0, 0.5, 1)]
    assert counts[0] > counts[1] > counts[2]


@pytest.mark.parametrize(
    ("stroke", "cause"),
    [
        ([], "no length"),
        ([(1, 1), (1, 1)], "no length"),
        ([(0, 0), (np.nan, 1)], "not a number"),
        ([(0, 0), (5, 0), (0, 0)], "straight line"),
        ([(0, 0), (9e5, 0)], "900 km long; the limit is 500 km"),
    ],
)
def test_a_stroke_that_cannot_be_a_track_is_refused_with_the_cause(stroke, cause):
    with pytest.raises(MomentumError, match=cause):
        drawn(np.array(stroke, dtype=float))
