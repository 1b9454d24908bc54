"""Finding the main lap among the lines of a map."""

import json
from itertools import pairwise

import numpy as np
import pytest

from momentum_addon.common.findings import MomentumError
from momentum_addon.layouts.importers.geojson_reader import read_geojson
from momentum_addon.layouts.importers.maps.tags import Doubt, read_tags
from support.circuits import densely, in_degrees, length_of, stadium
from support.importing import INPUTS, OVAL_LENGTH, load, needs_real_circuits, road_of
from support.reference import CIRCUITS, distance_to_polyline

LAP = densely(stadium(steps=16), 50.0)  # counterclockwise, along y = 0 and back along y = 160
LAP_LENGTH = length_of(LAP)
RACEWAY = {"highway": "raceway"}


def on_lap(x, y):
    return LAP[np.linalg.norm(LAP - (x, y), axis=1).argmin()]


def detour(start, *between, end):
    return np.array([on_lap(*start), *between, on_lap(*end)])


# Each makes a lap that is longer than the main one.
OUTER_PITS = detour((100, 0), (200, -20), (400, -20), end=(500, 0))
OUTER_LOOP = detour(
    (500, 160), (420, 165), (380, 220), (300, 450), (220, 220), (180, 165), end=(100, 160)
)
SHORT_CUT = detour((250, 0), (330, 40), (330, 120), end=(250, 160))


def ways(*cuts, tags=RACEWAY):
    return [(LAP[a : b + 1], tags) for a, b in pairwise([0, *cuts, len(LAP) - 1])]


def map_of(lines):
    features = [
        {
            "type": "Feature",
            "properties": tags,
            "geometry": {"type": "LineString", "coordinates": in_degrees(line)},
        }
        for line, tags in lines
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


def shuffled(text, seed):
    document = json.loads(text)
    np.random.default_rng(seed).shuffle(document["features"])
    return json.dumps(document)


def in_any_order(text, orders=3):
    first, *others = (load(read_geojson, shuffled(text, seed)) for seed in range(orders))
    for other in others:
        assert np.array_equal(other.spline.values, first.spline.values)
        assert other.warnings == first.warnings
    return first


def assert_is_the_main_lap(layout):
    assert layout.spline.closed
    assert layout.length == pytest.approx(LAP_LENGTH, rel=0.003)
    assert np.ptp(road_of(layout).position, axis=0) == pytest.approx((760, 160, 0), abs=2)


def is_counterclockwise(layout):
    x, y, _ = layout.spline.points.T
    return x @ np.roll(y, -1) > y @ np.roll(x, -1)


def test_a_map_with_a_pit_lane_and_a_link_gives_its_main_lap_in_any_order():
    layout = in_any_order((INPUTS / "map-pit-lane-and-link.geojson").read_text(), orders=8)
    assert layout.spline.closed
    assert layout.length == pytest.approx(OVAL_LENGTH, rel=0.002)


@pytest.mark.parametrize("cuts", [(), (5, 20, 40), tuple(range(1, len(LAP) - 1))], ids=len)
def test_with_no_tags_the_lap_goes_straight_on_at_junctions(cuts):
    lines = [*ways(*cuts, tags={}), (OUTER_PITS, {}), (SHORT_CUT, {})]
    assert_is_the_main_lap(in_any_order(map_of(lines)))


@pytest.mark.parametrize(
    "tags",
    [
        {"name": "Pit Lane"},
        {"name": "Boxengasse"},
        {"name:en": "Pit entry", "name": "入口"},
        {"raceway": "pitlane"},
        {"service": "pit_lane"},
        {"name": "Long Lap"},
        {"sport": "karting"},
        {"surface": "gravel"},
        {"highway": "service"},
        {"oneway": "-1"},
        {"tags": {"name": "Pit Lane"}},
        {"other_tags": '"sport"=>"karting"'},
    ],
    ids=str,
)
def test_a_longer_way_round_is_left_out_for_its_tags(tags):
    main = ways(5, 20, tags=RACEWAY | {"oneway": "yes"})
    assert load(read_geojson, map_of([*main, (OUTER_LOOP, RACEWAY)])).length > 1.1 * LAP_LENGTH
    assert_is_the_main_lap(in_any_order(map_of([*main, (OUTER_LOOP, RACEWAY | tags)])))


@pytest.mark.parametrize("name", ["Pit Straight", "Pitt Corner", "Reta dos Boxes", "Hospital Bend"])
def test_a_stretch_of_the_lap_is_not_taken_for_the_pit_lane_by_its_name(name):
    assert read_tags(RACEWAY | {"name": name}, is_area=False).doubts == Doubt.NONE


@pytest.mark.parametrize(("oneway", "as_drawn"), [("yes", True), ("-1", False)])
@pytest.mark.parametrize("cuts", [(), (5, 20)], ids=len)
def test_the_lap_runs_the_way_that_oneway_says(oneway, as_drawn, cuts):
    lines = ways(*cuts)
    lines[0] = (lines[0][0], RACEWAY | {"oneway": oneway})
    lines[1:] = [(line[::-1], tags) for line, tags in lines[1:]]
    assert is_counterclockwise(in_any_order(map_of(lines))) == as_drawn


def test_a_longer_kart_track_a_fence_and_a_road_round_the_venue_are_left_out():
    others = [
        (1.2 * LAP + (0, 900), RACEWAY | {"sport": "karting"}),
        (3 * LAP - (600, 160), {"barrier": "fence"}),
        (2 * LAP - (300, 80), {"highway": "unclassified"}),
    ]
    assert_is_the_main_lap(in_any_order(map_of([*ways(5, 20), *others])))


def test_a_figure_of_eight_is_followed_over_its_crossing():
    angle = np.linspace(0, 2 * np.pi, 81)
    eight = np.round(np.column_stack([500 * np.sin(angle), 200 * np.sin(2 * angle)]), 6)
    layout = in_any_order(map_of([(eight[a : a + 21], RACEWAY) for a in (0, 20, 40, 60)]))
    assert layout.length == pytest.approx(length_of(eight), rel=0.003)
    assert np.linalg.norm(np.diff(road_of(layout).forward, axis=0), axis=1).max() < 0.2


def test_the_report_names_the_other_laps_and_each_can_be_chosen():
    text = map_of([*ways(5, 20), (SHORT_CUT, RACEWAY | {"name": "Club"})])
    club = length_of(SHORT_CUT) + LAP_LENGTH / 2 - 600 + on_lap(250, 0)[0] + on_lap(250, 160)[0]
    assert (
        load(read_geojson, text)
        .warnings[0]
        .startswith(
            f"Took lap 1 of 2 ({LAP_LENGTH:,.0f} m). Set Lap, or --lap, for another: "
            f"2 ({club:,.0f} m by Club)"
        )
    )
    assert load(read_geojson, text, lap=2).length == pytest.approx(club, rel=0.02), (
        "less its corners"
    )
    with pytest.raises(MomentumError, match=r"no lap 3.*1 to 2"):
        load(read_geojson, text, lap=3)


def test_a_hill_climb_is_not_passed_over_for_a_small_ring_at_its_foot():
    climb = np.column_stack([np.arange(0, 3001, 50), 100 * np.sin(np.arange(61) / 5)])
    lines = [(climb[:31], RACEWAY), (climb[30:], RACEWAY), (LAP / 5 - (200, 100), RACEWAY)]
    layout = in_any_order(map_of(lines))
    assert not layout.spline.closed
    assert layout.length == pytest.approx(length_of(climb), rel=0.003)


def test_a_raceway_is_found_in_a_town_with_more_laps_than_can_be_tried():
    marks = np.arange(0, 1500, 100)
    across = [np.column_stack([marks, 0 * marks + mark]) for mark in marks]
    streets = [np.add(line, (0, 300)) for line in across + [line[:, ::-1] for line in across]]
    lines = [*ways(5, 20), *((street, {"highway": "residential"}) for street in streets)]
    assert_is_the_main_lap(load(read_geojson, map_of(lines)))


@needs_real_circuits
@pytest.mark.parametrize(
    ("venue", "official"), [("spa-francorchamps", 7004), ("zandvoort", 4259), ("hungaroring", 4381)]
)
def test_a_real_venue_gives_its_main_lap_in_any_order(venue, official):
    text = (CIRCUITS / "osm" / f"{venue}.geojson").read_text("utf-8")
    layout = in_any_order(text, orders=5)
    assert layout.spline.closed
    assert layout.length == pytest.approx(official, rel=0.01)
    line = read_geojson(CIRCUITS / "osm" / f"{venue}.geojson")
    pits = [
        p for p, tags in zip(line.pieces, line.tags, strict=True) if tags.doubts & Doubt.PIT_LANE
    ]
    pit_lane = densely(max(pits, key=len)[:, :3])
    assert np.median(distance_to_polyline(pit_lane, road_of(layout).position)) > 8


@pytest.mark.parametrize("others", [[], [(SHORT_CUT, RACEWAY)]], ids=len)
@pytest.mark.parametrize("cuts", [(), (20,)], ids=len)
def test_a_gap_in_the_lap_is_bridged_and_told(cuts, others):
    fine = densely(LAP, 10.0)
    first = np.linalg.norm(fine - (400, 0), axis=1).argmin()
    broken = np.vstack([fine[first + 6 :], fine[1 : first + 1]])
    lines = [(broken[a : b + 1], RACEWAY) for a, b in pairwise([0, *cuts, len(broken) - 1])]
    layout = in_any_order(map_of(lines + others))
    assert_is_the_main_lap(layout)
    assert f"Bridged a gap of {length_of(fine[first : first + 7]):.0f} m" in layout.warnings


def test_ends_that_lie_side_by_side_are_no_gap():
    there = densely(np.array([(0.0, 0), (1500, 0), (1540, 40), (1500, 80), (0, 80)]), 10.0)
    assert not load(read_geojson, map_of([(there, RACEWAY)])).spline.closed


def member(role):
    return {"@relations": [{"role": role, "rel": 1, "reltags": {"type": "circuit"}}]}


@pytest.mark.parametrize(
    "streets", [{"type": "circuit"}, {"type": "route", "sport": "motor"}, member("")], ids=str
)
def test_a_street_circuits_relation_is_read_beside_its_raceways(streets):
    pits = (OUTER_PITS, RACEWAY | {"name": "Pit Lane"})
    assert_is_the_main_lap(in_any_order(map_of([*ways(5, 20, tags=streets), pits])))


def test_a_pit_lane_is_known_by_its_role():
    lines = [*ways(5, 20, tags=member("")), (OUTER_LOOP, member("pit_lane"))]
    assert_is_the_main_lap(in_any_order(map_of(lines)))


def test_a_street_circuit_runs_as_its_raceway_does_whatever_the_traffic():
    (start, _), *streets = ways(2, 20)
    against = [(line[::-1], {"highway": "primary", "oneway": "yes"}) for line, _ in streets]
    assert is_counterclockwise(
        in_any_order(map_of([(start, RACEWAY | {"oneway": "yes"}), *against]))
    )


def test_a_corner_named_for_the_kart_track_beside_it_is_no_kart_track():
    assert read_tags(RACEWAY | {"name": "Virage du Karting"}, is_area=False).doubts == Doubt.NONE
