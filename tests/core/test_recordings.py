"""One clean lap from what a GPS receiver recorded."""

from functools import cache

import numpy as np
import pytest

from momentum_addon.common.findings import MomentumError
from momentum_addon.layouts.importers.csv_reader import read_csv
from momentum_addon.layouts.importers.gpx_reader import read_gpx
from support.circuits import densely, gpx, length_of, stadium
from support.importing import INPUTS, OVAL_LENGTH, load, road_of
from support.reference import distance_to_polyline
from support.sessions import driven, from_a_garage, hilly_circuit, logger_csv, with_noise

HILLY, FLAT = hilly_circuit(), hilly_circuit(rise=0.0)
LAP_LENGTH = length_of(np.vstack([HILLY, HILLY[0]]))
TOP_SPEED, GRAVITY = 110.0, 9.81


@cache
def session(laps, rate):
    return with_noise(driven(HILLY, laps, rate), rate, jitter=0.3, wander=1.0)


def off_the_circuit(layout, circuit=HILLY):
    """The furthest that the road is from the circuit, in plan and in height."""
    road = road_of(layout).position
    ring = np.vstack([circuit[::3], circuit[0]])
    # The import has its own origin, and the error of a fix that lies there.
    road = road + (ring.max(axis=0) + ring.min(axis=0) - road.max(axis=0) - road.min(axis=0)) / 2
    nearest = np.linalg.norm(road[:, None, :2] - ring[:, :2], axis=2).argmin(axis=1)
    plan = distance_to_polyline(road * (1, 1, 0), ring * (1, 1, 0))
    return plan.max(), np.abs(road[:, 2] - ring[nearest, 2]).max()


def assert_is_the_lap(layout, within=6.0):
    assert layout.spline.closed
    assert layout.length == pytest.approx(LAP_LENGTH, rel=0.01)
    assert max(off_the_circuit(layout)) < within


def sharpest_crest(road):
    """As a curvature in 1/m, over 10 m each way, across the seam too."""
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(road.position, axis=0), axis=1)))
    even = np.arange(0, road.length, 2.0)
    before, here, after = (
        np.interp(even + shift, along, road.position[:, 2], period=road.length)
        for shift in (-10, 0, 10)
    )
    return ((2 * here - before - after) / 100).max()


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("laps-from-a-garage", "Kept the first lap; the line is 3.1 laps long"),
        ("height-drifts", "Kept the first lap; the line is 1.2 laps long"),
        ("two-bad-fixes", "Dropped 2 bad GPS points"),
    ],
)
def test_recordings_that_people_bring_give_one_flat_lap(name, told):
    layout = load(read_gpx, (INPUTS / f"{name}.gpx").read_bytes())
    road = road_of(layout)
    assert (road.closed, layout.warnings) == (True, [told])
    assert road.length == pytest.approx(OVAL_LENGTH, rel=0.003)
    assert np.ptp(road.position[:, :2], axis=0) == pytest.approx((600, 300), abs=2)
    assert np.ptp(road.position[:, 2]) < 0.5


@pytest.mark.parametrize(("reader", "saved"), [(read_gpx, gpx), (read_csv, logger_csv)], ids="gc")
@pytest.mark.parametrize(("laps", "rate"), [(4.3, 1), (2.5, 10), (1.3, 25)])
def test_a_session_from_a_garage_gives_one_lap(reader, saved, laps, rate):
    places = with_noise(from_a_garage(driven(HILLY, laps, rate, start=0.3), rate), rate, 0.3, 1.0)
    layout = load(reader, saved(places))
    assert_is_the_lap(layout)
    (told,) = layout.warnings
    assert told.startswith("Kept the")


def test_the_drive_to_the_circuit_is_left_out():
    laps = driven(HILLY, 3, 1)
    commute = densely(laps[0] + np.array([(6000, 3000, 0), (2000, 3000, 0), (0, 0, 0)]), 20.0)
    places = np.vstack([commute[:-1], laps, np.linspace(laps[-1], commute[0], 300)[1:]])
    assert_is_the_lap(load(read_gpx, gpx(with_noise(places, 1, 0.3, 1.0))))


def test_a_lap_through_the_pits_is_passed_over():
    places = session(4, 5).copy()
    outward = places[150] / np.linalg.norm(places[150]) * (1, 1, 0)
    places[100:200] += 30 * np.outer(np.hanning(100), outward)
    assert_is_the_lap(load(read_gpx, gpx(places)))


@pytest.mark.parametrize("laps", [1, 1.2, 3])
def test_drift_in_height_is_spread_over_the_lap(laps):
    places = driven(FLAT, laps, 5)
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(places, axis=0), axis=1)))
    places[:, 2] += 12 * along / LAP_LENGTH
    road = road_of(load(read_gpx, gpx(places)))
    assert road.closed
    assert np.ptp(road.position[:, 2]) < 0.5


@pytest.mark.parametrize(
    ("rows", "error"),
    [
        ([200], (300, -200, 0)),
        ([200], (0, 0, -230)),
        ([90, 200, 310], (0, 40, 0)),
        (range(200, 212), (80, 60, 30)),
        (range(4), (900, 0, 0)),
        ([-1], (0, 700, 0)),
        (range(30), (-9 * 78_847, -45 * 111_132, 0)),
    ],
    ids=["spike", "height", "three", "burst", "cold start", "last", "no fix"],
)
def test_bad_fixes_are_dropped_and_counted(rows, error):
    places = session(1.2, 5).copy()
    places[list(rows)] += error
    layout = load(read_gpx, gpx(places))
    assert_is_the_lap(layout)
    assert layout.warnings[0] == f"Dropped {len(rows)} bad GPS point{'s' * (len(rows) > 1)}"


def test_a_loggers_rows_without_a_fix_are_skipped():
    header, *rows = logger_csv(session(1.2, 5)).splitlines()
    searching = ["0.00,NaN,NaN,NaN,0,0,0,1,0", "0.00,0,0,0,0,0,0,1,0", "0.00,,,,0,0,0,1,0"]
    assert_is_the_lap(
        load(read_csv, "\n".join([header, *searching, *rows[:99], *searching, *rows[99:]]))
    )
    with pytest.raises(MomentumError, match="never had a fix"):
        load(read_csv, "\n".join([header, *searching[1:2] * 3]))


def test_a_tunnel_is_bridged_and_loses_no_fix():
    places = session(1.2, 5)
    layout = load(read_gpx, gpx(np.delete(places, range(200, 210), axis=0)))
    assert_is_the_lap(layout)
    assert not any("Dropped" in told for told in layout.warnings)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("rate", "jitter", "wander"), [(1, 1.0, 2.0), (10, 1.5, 2.0), (25, 0.2, 1.0)]
)
def test_noise_leaves_no_crest_that_would_lift_a_car_at_top_speed(rate, jitter, wander, seed):
    places = with_noise(driven(FLAT, 1.3, rate), rate, jitter, wander, seed)
    assert sharpest_crest(road_of(load(read_gpx, gpx(places)))) * TOP_SPEED**2 < GRAVITY


def test_a_true_crest_in_a_clean_recording_stays():
    circuit = FLAT.copy()
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(circuit, axis=0), axis=1)))
    circuit[:, 2] = 4 * np.exp(-((along - 1500) ** 2) / (2 * 40**2))
    road = road_of(load(read_gpx, gpx(driven(circuit, 1, 10))))
    assert np.ptp(road.position[:, 2]) == pytest.approx(4, abs=0.3)
    assert sharpest_crest(road) == pytest.approx(4 / 40**2, rel=0.3)


def test_a_stage_that_passes_over_itself_stays_open_and_whole():
    angle = np.linspace(-3 * np.pi, 3 * np.pi, 900)
    stage = np.column_stack([120 * angle - 300 * np.sin(angle), 300 * np.cos(angle), 5 * angle])
    layout = load(read_gpx, gpx(with_noise(stage, 5, 0.3, 1.0)))
    assert (layout.spline.closed, layout.warnings) == (False, [])
    assert layout.length == pytest.approx(length_of(stage), rel=0.01)


STAGE = driven(HILLY, 0.6, 5)
WAY_BACK = np.add(STAGE[::-1], (2, 2, 0))


@pytest.mark.parametrize(
    ("parts", "told"),
    [
        ([np.vstack([STAGE, WAY_BACK])], "Kept one direction"),
        ([np.vstack(3 * [STAGE, WAY_BACK])], "Kept one direction"),
        ([np.vstack(3 * [STAGE])], "Kept one run"),
        (3 * [STAGE], "Kept one of 3 runs"),
    ],
    ids=["out and back", "up and down all day", "paused between runs", "a segment for each run"],
)
def test_a_road_that_is_driven_again_gives_one_run(parts, told):
    noisy = (with_noise(part, 5, 0.2, 0.7, seed) for seed, part in enumerate(parts))
    layout = load(read_gpx, gpx(*noisy))
    assert not layout.spline.closed
    assert layout.length == pytest.approx(length_of(STAGE), rel=0.02)
    first, last = layout.spline.points[[0, -1]]
    assert last - first == pytest.approx(STAGE[-1] - STAGE[0], abs=40)
    assert [note.split(";")[0] for note in layout.warnings] == [told]


def test_a_narrow_circuit_is_not_taken_for_a_way_out_and_back():
    circuit = np.pad(densely(stadium(straight=300.0, radius=6.0), 1.0), ((0, 0), (0, 1)))
    layout = load(read_gpx, gpx(circuit))
    assert layout.spline.closed
    assert layout.length == pytest.approx(length_of(circuit), rel=0.01)


def test_little_more_than_a_lap_is_found_after_a_long_drive():
    laps = driven(HILLY, 1.3, 2)
    road = np.linspace(laps[0] + (6000, 500, 0), laps[0], 600, endpoint=False)
    assert_is_the_lap(load(read_gpx, gpx(np.vstack([road, laps]))))


def test_a_walk_that_stops_just_short_is_closed():
    layout = load(read_gpx, gpx(with_noise(HILLY[:-40], 1, 0.3, 1.0)))
    assert_is_the_lap(layout)
    assert layout.warnings[0].startswith("Bridged a gap")


def test_the_bends_between_sparse_fixes_are_not_smoothed_away():
    fixes = driven(HILLY, 1, 1 / 3)
    road = road_of(load(read_gpx, gpx(fixes))).position
    assert distance_to_polyline((fixes - fixes[0]) * (1, 1, 0), road * (1, 1, 0)).max() < 2


def test_a_height_of_zero_before_the_receiver_knows_it_is_no_cliff():
    places = session(1.2, 10).copy()
    places[:200, 2] = -300  # which the logger writes as 0
    layout = load(read_csv, logger_csv(places))
    assert np.ptp(road_of(layout).position[:, 2]) == pytest.approx(30, abs=6)
    assert layout.warnings[0] == "Dropped 200 bad GPS points"
