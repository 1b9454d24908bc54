import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from momentum_addon.common.findings import MomentumError
from momentum_addon.layouts.importers import files
from momentum_addon.layouts.importers.csv_reader import read_csv
from momentum_addon.layouts.importers.geojson_reader import read_geojson
from momentum_addon.layouts.importers.gpx_reader import read_gpx
from momentum_addon.layouts.importers.layout import ImportOptions, make_layout
from momentum_addon.layouts.importers.least_squares import nearest_spline
from momentum_addon.track.curve import bezier
from support.circuits import densely, geojson, gpx, length_of, stadium
from support.importing import load, needs_real_circuits, road_of
from support.reference import CIRCUITS, distance_to_polyline
from support.shapes import track_of

LAP = stadium()
LAP_LENGTH = 1200 + 2 * np.pi * 80
MAP = geojson(LAP)
RING = json.loads(MAP)["features"][0]["geometry"]["coordinates"]
JAPANESE = '<?xml version="1.0" encoding="Shift_JIS"?>' + gpx(LAP).replace(
    "<trk>", "<trk><name>鈴鹿</name>"
)


def table(header, rows):
    return "\n".join([header, *(",".join(f"{value:.4f}" for value in row) for row in rows)])


def test_least_squares_recovers_a_cubic_exactly():
    spans, along = np.array([1.0, 4.0, 2.0]), np.linspace(0, 7, 70, endpoint=False)
    knots = np.append(0, np.cumsum(spans))
    segment = knots.searchsorted(along, "right") - 1
    t = (along - knots[segment]) / spans[segment]
    values = np.column_stack([along**3 - 4 * along, along**2, 0 * along + 5])
    cubics = nearest_spline(spans, segment, t, values, 1 + along, closed=False)
    assert np.allclose(bezier.point(cubics[segment], t), values, atol=1e-6)


@pytest.mark.parametrize("swapped", [False, True])
def test_two_edges_give_the_width_and_the_banking(swapped):
    angle = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    out = np.column_stack([np.cos(angle), np.sin(angle), 0 * angle])
    inner, outer = 100 * out, 112 * out + (0, 0, 5)
    header = "right_bound_x,right_bound_y,right_bound_z,Left X,Left Y,Left Z"
    layout = load(read_csv, table(header, np.hstack([inner, outer] if swapped else [outer, inner])))
    road = road_of(layout)
    assert layout.width == 13
    assert np.allclose(road.binormal[:, 2], 5 / 13, atol=0.01), "the outer edge is higher"
    assert road.length == pytest.approx(2 * np.pi * 106, rel=1e-3)


def test_the_worst_edge_error_is_the_true_one():
    along = np.arange(0.0, 900, 3)
    width = 12 + np.sin(along / 9) + 0.3 * np.sin(along)
    rows = np.column_stack([along, 0 * along, width])
    layouts = [load(read_csv, table("x,y,width", rows), tolerance=t) for t in (0.25, 1.0)]
    for layout, tolerance in zip(layouts, (0.25, 1.0), strict=True):
        road = road_of(layout)
        edge = road.position + road.binormal * road.width[:, None] / 2
        worst = distance_to_polyline(np.column_stack([along, -width / 2, 0 * along]), edge).max()
        assert layout.edge_error == pytest.approx(worst, abs=0.01)
        assert worst < tolerance
    assert len(layouts[1].spline.points) < len(layouts[0].spline.points) / 4


@pytest.mark.parametrize(("reader", "text"), [(read_geojson, MAP), (read_gpx, gpx(LAP))], ids="jx")
def test_degrees_become_meters_and_straights_stay_straight(reader, text):
    layout = load(reader, text)
    road = road_of(layout)
    x, y, _ = road.position.T
    assert (road.closed, layout.width, layout.warnings) == (True, 10, [])
    assert road.length == pytest.approx(LAP_LENGTH, rel=0.005)
    assert (x.min(), x.max()) == pytest.approx((-80, 680), abs=2), "east is +X"
    assert np.abs(np.abs(y - 80) - 80)[(x > 5) & (x < 595)].max() < 0.3


def test_a_square_keeps_its_sides_and_gets_corners_that_fit_the_road():
    square = np.array([(0, 0), (500, 0), (500, 500), (0, 500), (0, 0)])
    layout = load(read_geojson, geojson(square))
    track = track_of(layout.spline, width=layout.width)
    assert not track.findings
    assert np.abs(track.main.position[:, :2] - 250).max() < 250.5


def test_long_steps_are_a_bend_only_if_they_turn_evenly():
    def furthest_from_its_chords(degrees):
        heading = np.radians(np.cumsum(degrees))
        line = np.cumsum(200 * np.column_stack([np.cos(heading), np.sin(heading), 0 * heading]), 0)
        road = road_of(load(read_csv, table("x,y,z", line), closed=False))
        return distance_to_polyline((line[1:] + line[:-1]) / 2, road.position).max()

    assert furthest_from_its_chords([0, 5, 12, 4, 10, 3]) < 0.25
    assert furthest_from_its_chords([10] * 6) == pytest.approx(200 * np.radians(10) / 8, abs=0.3)


MAPS_SAVED_OTHERWISE = {
    "byte-order mark": "\ufeff" + MAP,
    "UTF-16": MAP.encode("utf-16"),
    "indented, with CRLF": json.dumps(json.loads(MAP), indent=2).replace("\n", "\r\n"),
    "bare geometry": json.dumps({"type": "LineString", "coordinates": RING}),
    "polygon": json.dumps({"type": "Polygon", "coordinates": [RING]}),
    "null heights": json.dumps({"type": "LineString", "coordinates": [[*p, None] for p in RING]}),
    "numbers as text": json.dumps(
        {"type": "LineString", "coordinates": np.array(RING, str).tolist()}
    ),
    "repeated points": geojson(LAP.repeat(2, axis=0)),
    "drawn twice": geojson(LAP, LAP),
    "with a marker": MAP.replace("[{", '[{"type": "Point", "coordinates": [9, 45]}, {', 1),
}


@pytest.mark.parametrize("kind", MAPS_SAVED_OTHERWISE)
def test_a_map_saved_otherwise_gives_the_same_track(kind):
    other = load(read_geojson, MAPS_SAVED_OTHERWISE[kind])
    assert np.allclose(other.spline.values, load(read_geojson, MAP).spline.values)
    assert not other.warnings


def test_pieces_are_joined_in_any_order_and_direction_and_strays_are_reported():
    line = densely(LAP, 3.0)
    pit_lane = np.array([(100, -30), (400, -30)])
    overlapping, short_of_it = line[259:420][::-1], line[421:]
    layout = load(read_geojson, geojson(short_of_it, pit_lane, line[:261], overlapping))
    track = track_of(layout.spline, width=layout.width)
    assert (track.main.closed, list(track.findings)) == (True, [])
    assert track.main.length == pytest.approx(length_of(LAP), rel=0.003)
    assert layout.warnings == [
        "Left out 1 of the file's lines, 300 m in all, that do not continue the track"
    ]


def test_a_tiny_reversal_is_removed():
    rows = [(0, 0), (30, 0), (60, 0), (57, 0.4), (90, 0), (120, 0)]
    road = road_of(load(read_csv, table("x,y", rows)))
    assert road.length == pytest.approx(120, abs=0.01)


@pytest.mark.parametrize("swerve", [0.0, 0.2, 0.6])
def test_a_tiny_reversal_that_is_drawn_smoothly_is_removed(swerve):
    t = np.arange(-100, 100, 0.1)
    bump = np.exp(-(t**2) / 2)
    rows = np.column_stack([t - 5 * t * bump, swerve * np.tanh(t)])
    road = road_of(load(read_csv, table("x,y", rows)))
    assert road.length == pytest.approx(200, abs=0.5)
    assert road.forward[:, 0].min() > 0.9


def test_a_recording_of_several_laps_gives_one():
    lap = densely(LAP, 20.0)
    noisy = np.vstack([lap, lap[1:], lap[1:30]])
    noisy += np.random.default_rng(1).normal(0, 0.4, noisy.shape)
    layout = load(read_gpx, gpx(noisy))
    assert layout.spline.closed
    assert layout.length == pytest.approx(LAP_LENGTH, rel=0.01)
    assert layout.warnings[0].startswith("Kept the first lap")
    assert load(read_gpx, gpx(noisy), closed=False).length > 2 * LAP_LENGTH


def test_a_line_that_runs_a_little_past_its_start_closes_without_a_warning():
    layout = load(read_geojson, geojson(np.vstack([[300, 0], LAP[1:], [320, 0]])))
    assert (layout.spline.closed, layout.warnings) == (True, [])
    assert layout.length == pytest.approx(LAP_LENGTH, rel=0.005)


def test_gpx_heights_breaks_and_routes():
    hill = densely(np.array([(0, 0, 700), (1000, 0, 750)]), 20.0)
    text = gpx(hill[:20], hill[25:])
    one_missing = text.replace("<ele>", "<x>", 3).replace("</ele>", "</x>", 3)
    route = gpx(hill).replace("trkpt", "rtept").replace("<trkseg>", "").replace("</trkseg>", "")
    for each in (text, route.replace("trk>", "rte>")):
        assert np.ptp(load(read_gpx, each).spline.points, axis=0) == pytest.approx(
            (1000, 0, 50), abs=0.2
        )
    assert load(read_gpx, one_missing).spline.points[-1, 2] == pytest.approx(47, abs=0.3)
    assert load(read_gpx, text, height=3.0).spline.points[-1, 2] == pytest.approx(150, abs=0.2)
    assert not load(read_gpx, text, height=0.0).spline.points[:, 2].any()


def test_a_map_may_cross_the_date_line():
    text = json.dumps({"type": "LineString", "coordinates": [[179.995, 0], [-179.995, 0]]})
    assert load(read_geojson, text).length == pytest.approx(1113.2, abs=0.1)


def line_string(coordinates):
    return f'{{"type": "LineString", "coordinates": {coordinates}}}'


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (read_geojson, '{\n"type": }', "Line 2, column 9"),
        (read_geojson, '{"type": "Point", "coordinates": [1, 2]}', "no LineString"),
        (read_geojson, line_string("[[9, 45], [500000, 45]]"), "Point 2.*longitude is 500000"),
        (read_geojson, line_string("[[9, 45], [9, NaN]]"), "Point 2.*latitude is nan"),
        (read_geojson, line_string('[[9, 45], [9, "north"]]'), "Point 2.*not .longitude"),
        (read_geojson, line_string("[[9, 45], [-171, -45]]"), "limit is 500 km"),
        (read_geojson, "[" * 200_000, "nested too deeply"),
        (read_gpx, "<gpx><trk>\n</gpx>", "not valid GPX.*line 2"),
        (read_geojson, '{"elements": []}', "Overpass JSON"),
        (read_gpx, JAPANESE.encode("shift_jis"), "encoding, Shift_JIS"),
        (read_gpx, JAPANESE.split("?>")[1].encode("shift_jis"), "encoding is not UTF-8"),
        (read_gpx, "<kml/>", "starts with <kml>"),
        (read_gpx, '<gpx><wpt lat="1" lon="2"/></gpx>', "no track or route"),
        (read_gpx, '<gpx><rte><rtept lat="1,5" lon="2"/></rte></gpx>', "Point 1.*lat is '1,5'"),
        (read_csv, "left_x,left_y,left_z,right_x,right_y\n0,0,0,1,0", "same columns"),
    ],
    ids=lambda value: str(getattr(value, "__name__", value))[:30],
)
def test_a_wrong_file_names_the_cause(reader, text, cause):
    with pytest.raises(MomentumError, match=cause):
        load(reader, text)


def test_limits(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    for reader in (read_csv, read_geojson, read_gpx):
        with pytest.raises(MomentumError, match="limit, 100 MB"):
            reader(tmp_path / "large")
    with pytest.raises(MomentumError, match="limit, 4,000,000"):
        load(read_csv, "x,y\n" + "1,2\n" * 4_000_001)
    with pytest.raises(MomentumError, match="limit, 500,000"):
        load(read_geojson, line_string([[9, 45]] * 500_001))
    assert load(read_csv, "x,y\n0,0\n100000,0").length == pytest.approx(100_000)


def damaged(text, scraps):
    """A strategy: the text with a few places overwritten, cut out or doubled."""

    def edited(edits):
        result = text
        for place, size, scrap in edits:
            patch = 2 * result[place : place + size] if scrap is None else scrap
            result = result[:place] + patch + result[place + size :]
        return result

    edit = st.tuples(
        st.integers(0, len(text)),
        st.sampled_from([0, 1, 1, 1, 4, 40]),
        st.sampled_from([*"-.09 ", "", "e9", "e999", "\0", None, *scraps]),
    )
    return st.lists(edit, min_size=1, max_size=3).map(edited)


def gives_a_curve_or_a_message(reader, text):
    try:
        assert np.isfinite(load(reader, text).spline.values).all()
    except MomentumError as error:
        assert str(error)


SMALL = stadium(60, 30, 3)


@given(damaged(geojson(SMALL), [*'[]{},:"', "null", "NaN"]))
def test_a_damaged_map_gives_a_curve_or_a_message(text):
    gives_a_curve_or_a_message(read_geojson, text)


@given(damaged(gpx(np.column_stack([SMALL, SMALL[:, 0] / 10])), [*'<>/"&', "nan", "inf"]))
def test_a_damaged_recording_gives_a_curve_or_a_message(text):
    gives_a_curve_or_a_message(read_gpx, text)


@given(damaged(table("l_x,l_y,r_x,r_y", np.hstack([SMALL, SMALL + 5])), ',;\n"'))
def test_damaged_edges_give_a_curve_or_a_message(text):
    gives_a_curve_or_a_message(read_csv, text)


@needs_real_circuits
@pytest.mark.parametrize("name", ["Spa", "Budapest"])
def test_a_real_circuit_keeps_its_edges_with_few_points(name):
    path = CIRCUITS / f"tum/tracks/{name}.csv"
    road = road_of(layout := make_layout(read_csv(path), ImportOptions()))
    rows = np.loadtxt(path, delimiter=",")
    line = np.pad(rows[:, :2], ((0, 0), (0, 1)))
    right = np.cross(np.roll(line, -1, axis=0) - np.roll(line, 1, axis=0), (0, 0, 1))
    right /= np.linalg.norm(right, axis=1, keepdims=True)
    errors = [
        distance_to_polyline(
            line + side * right * rows[:, column, None],
            road.position + side * road.binormal * road.width[:, None] / 2,
        )
        for side, column in ((1, 2), (-1, 3))
    ]
    assert np.percentile(errors, 99) < 0.25
    assert len(layout.spline.points) < road.length / 25
    assert road.length == pytest.approx(length_of(np.vstack([line, line[0]])), rel=0.005)


@needs_real_circuits
def test_real_banking_height_and_map_lengths():
    def road(name):
        return road_of(make_layout(read_csv(CIRCUITS / "tum-3d" / name), ImportOptions()))

    vegas = road("LVMS_2d_centerline_banking.csv")
    inward = vegas.position.mean(axis=0) - vegas.position
    assert ((vegas.up * inward).sum(axis=1) > 0).all()
    assert np.ptp(road("mount_panorama_bounds_3d.csv").position[:, 2]) == pytest.approx(175, abs=1)
    for path in (CIRCUITS / "geojson").glob("*.geojson"):
        line = read_geojson(path)
        given = length_of(line.pieces[0])
        assert make_layout(line, ImportOptions()).length == pytest.approx(given, rel=0.02)
