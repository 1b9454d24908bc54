import re
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from momentum_addon.common.findings import MomentumError
from momentum_addon.layouts.importers.csv_reader import read_csv
from support import importing
from support.importing import INPUTS, OVAL_LENGTH, road_of
from support.reference import distance_to_polyline, oval_csv

CLEAN = oval_csv(right=7.0, left=3.0)
HEADER, BODY = CLEAN.split("\n", 1)
load = partial(importing.load, read_csv)


def test_the_road_is_recentered_between_the_files_edges():
    layout = load(CLEAN)
    road = road_of(layout)
    angle = np.linspace(0, 2 * np.pi, 300)
    line = np.column_stack([200 * np.cos(angle), 120 * np.sin(angle), 0 * angle])
    outward = line / (200**2, 120**2, 1)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    for given_offset, side in ((7, 1), (-3, -1)):
        edge = road.position + side * road.binormal * road.width[:, None] / 2
        assert distance_to_polyline(line + given_offset * outward, edge).max() < 0.25
    assert road.closed
    assert len(layout.spline.points) < road.length / 25


SAVED_OTHERWISE = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "  "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "quoted": re.sub(r"([^,\n]+)", r'"\1"', CLEAN),
    "upper case": CLEAN.upper(),
    "friendly header": "X (m),Y (m),Width Right (m),Width Left (m)\n" + BODY,
    "column order": "\n".join(",".join(r.split(",")[::-1]) for r in CLEAN[2:].split("\n")),
    "extra column": "\n".join(f"{row},note" for row in CLEAN.splitlines()),
    "note on two lines": f"{HEADER},note\n" + BODY.replace("\n", ',"first\nsecond"\n'),
    "row of totals": f"{HEADER},name\n{BODY}0,0,1400,600,Total\n",
    "no header": BODY,
    "title": "My oval, 2026\n\n" + CLEAN,
    "title of numbers": "2026 12\n" + CLEAN,
    "title in Latin-1": "Nürburgring\n".encode("latin-1") + CLEAN.encode(),
    "row of units": "x,y,right,left\nm,m,(m),[m]\n" + BODY,
    "empty column": HEADER + ",z\n" + BODY.replace("\n", ",\n"),
    "comments": CLEAN + "# 200 points\n#END\n",
    "code fence": f"```csv\n{CLEAN}```",
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "repeated points": HEADER + "\n" + "".join(2 * f"{row}\n" for row in BODY.splitlines()),
    "first point repeated": CLEAN + BODY.splitlines()[0],
}


@pytest.mark.parametrize("kind", SAVED_OTHERWISE)
def test_a_file_saved_otherwise_gives_the_same_track(kind):
    clean, other = load(CLEAN), load(SAVED_OTHERWISE[kind])
    assert (other.width, other.spline.closed) == (clean.width, True)
    assert np.array_equal(other.spline.values, clean.spline.values)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no x and y columns"),
        ("x,y\n1,2\n", "two or more points"),
        ("x,y\n1,2\n1,2\n", "no length"),
        ("x,y\n0,0\n1,nan\n", "Line 3: y is 'nan'"),
        ("x,y\nn/a,0\n1,2\n", "Line 2: x is 'n/a'"),
        ("x,y\n0,0\n100\n", "Line 3: y is ''"),
        ("x,y\n0,0\n1,5,2,5\n", "Line 3 has 4 values"),
        ("x;y\n0.5;0\n1.5;0\n1,200;3\n", "Line 4.*decimal mark"),
        ("0,0,5\n100,0,5\n", "Line 1: 3 columns with no header"),
        ("x,y\n0,0\n#N/A,5\n90,0\n", "Line 3: x is '#N/A'"),
        ("x;y\n0;0\n950;0\n1.200;0\n", "Line 4.*thousands"),
        ('x,y,name\n0,0\n90,0\n90,90,"Spoon\n0,90\n', "Line 4 .*never closed"),
        ("lat,lon\n150.1,5.9\n50.2,5.8\n", "Line 2: the latitude is 150.1"),
        ("north,east\n50.1,5.9\n50.2,5.8\n", "Line 1.*header with x and y"),
        ("x,y,left\n0,0,4\n90,0,4\n", "only one side"),
        ("x,y,lane_width\n0,0,4\n90,0,4\n", "'lane_width' seems to shape the road"),
        ("x,y,banking\n0,0,4\n90,0,4\n", "needs its unit"),
        ("x,y,width\n0,0,4\n90,0,-4\n", "Line 3.*negative"),
        ("x,y\n0,0\n9e8,0\n", "limit is 500 km"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_is_wrong_or_ambiguous_names_the_cause(text, cause):
    with pytest.raises(MomentumError, match=cause):
        load(text)


@pytest.mark.parametrize("cell", ["1,200.5", "1.200,5", "1 200,5", "1\xa0200,5", "1'200.5"])
def test_thousands_are_read_where_they_can_be_nothing_else(cell):
    assert load(f"x;y\n0;0\n{cell};0\n").spline.points[-1] == pytest.approx((1200.5, 0, 0))


def test_open_is_told_from_closed_and_can_be_overridden():
    half = "\n".join(CLEAN.splitlines()[:100])
    assert not load(half).spline.closed
    assert load(half, closed=True).spline.closed
    assert not load(CLEAN, closed=False).spline.closed


def test_scale_length_and_width():
    assert road_of(load(CLEAN, length=3000.0)).length == pytest.approx(3000, rel=1e-3)
    assert load(CLEAN, scale=2.0).width == 20
    assert np.allclose(road_of(load(CLEAN, width=13.0)).width, 13)
    assert load("x,y\n0,0\n100,0\n").width == 10


def test_height_banking_and_units_are_read():
    road = road_of(load("x_km,y_km,z_m,banking_deg\n0,0,7,30\n0,0.2,7,30\n"))
    assert road.position[-1] == pytest.approx((0, 200, 7))
    assert road.binormal[0, 2] == pytest.approx(-0.5), "positive banking drops the right edge"


def test_longitude_and_latitude_columns_are_degrees():
    points = load("Lat,Lon,Elevation (ft)\n45,9,100\n45.01,9,200\n").spline.points
    assert points[-1] == pytest.approx((0, 1111.3, 30.48), abs=0.05)


@pytest.mark.parametrize("unit", ["°", "deg", "º"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_banking_may_be_in_degrees_by_their_sign(unit, encoding):
    road = road_of(load(f"x,y,banking ({unit})\n0,0,30\n0,200,30\n".encode(encoding)))
    assert road.binormal[0, 2] == pytest.approx(-0.5)


@pytest.mark.parametrize("name", sorted(path.name for path in INPUTS.glob("*.csv")))
def test_tables_that_people_bring_give_the_whole_flat_oval(name):
    road = road_of(load((INPUTS / name).read_bytes()))
    assert road.closed
    assert road.length == pytest.approx(OVAL_LENGTH, rel=0.002)
    assert np.ptp(road.position, axis=0) == pytest.approx((600, 300, 0), abs=2)


def test_latitude_and_longitude_win_over_every_other_column():
    header = "x,y,z,w,Left X,wheel speed left,Bank,Altitude (ft),GPS Latitude,GPS Longitude"
    layout = load(f"{header}\n9,8,7,6,5,4,oops,100,45,9\n1,2,3,4,5,6,,200,45.01,9\n")
    assert layout.spline.points[-1] == pytest.approx((0, 1111.3, 30.48), abs=0.05)
    assert (layout.width, layout.spline.tilt.any()) == (10, False)


HILL = np.array([(0, 0, 0), (200, 0, 5), (400, 100, 10), (450, 300, 30)])


@pytest.mark.parametrize(
    ("up_axis", "as_saved"),
    [
        ("Z", HILL),
        ("Y", HILL[:, [0, 2, 1]] * (1, 1, -1)),  # as Blender's glTF exporter turns it
        ("Y_LEFT", HILL[:, [0, 2, 1]]),  # seen from above, Unity has X right and Z up the screen
    ],
)
def test_up_axis_gives_the_same_hill_from_each_engines_axes(up_axis, as_saved):
    def points(rows, **options):
        return load(
            "x,y,z\n" + "".join(f"{x},{y},{z}\n" for x, y, z in rows), **options
        ).spline.points

    assert np.allclose(points(as_saved, up_axis=up_axis), points(HILL))


def test_a_lap_on_edge_is_laid_flat_and_an_open_line_asks():
    text = (INPUTS / "y-up.csv").read_text()
    assert "Up Axis" in load(text).warnings[0]
    assert not load(text, up_axis="Y").warnings
    assert np.ptp(load(text, up_axis="Z").spline.points[:, 2]) == pytest.approx(300, abs=5)
    with pytest.raises(MomentumError, match="set Up Axis"):
        load("\n".join(text.splitlines()[:60]))


def test_a_scale_model_keeps_its_corners():
    angle = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    radius = 12 + 2 * np.cos(7 * angle)
    line = np.column_stack([radius * np.cos(angle), radius * np.sin(angle), 0 * angle])
    layout = load("x,y,width\n" + "".join(f"{x:.4f},{y:.4f},1.2\n" for x, y, _ in line))
    assert distance_to_polyline(line, road_of(layout).position).max() < 0.15


@given(st.lists(st.tuples(st.integers(0, 400), st.sampled_from([*',;\n"-.e9 #x', ""])), max_size=6))
def test_a_damaged_file_gives_a_curve_or_a_message(edits):
    text = oval_csv(count=14)
    for place, character in edits:
        text = text[:place] + character + text[place + 1 :]
    try:
        assert np.isfinite(load(text).spline.values).all()
    except MomentumError as error:
        assert str(error)


# Each goes 0.01° north and 0.01° east from 45° south and 9° west, and climbs 30 m.
LOGGED = {
    "hemispheres in columns": "LATITUDE,N/S,LONGITUDE,E/W,HEIGHT\n"
    "45,S,9,W,100.0 m\n44.99,S,8.99,W,130.0 m\n",
    "hemispheres and signs": "lat,ns,lon,ew,alt\n-45,S,-9,W,100 M\n-44.99,S,-8.99,W,130 M\n",
    "hemispheres in words": "GPSLatitude,Ref,GPSLongitude,Ref,GPSAltitude\n"
    "45,South,9,West,100\n44.99,South,8.99,West,130\n",
    "suffixes and padding": "INDEX,LATITUDE N/S,LONGITUDE E/W,HEIGHT\n"
    "1\0\0,45.00S,009.00W,100\0\0\n2\0\0,44.99S,008.99W,130\0\0\n",
    "degree signs": "lat,lon,alt\n45° S,9° W,100\n44.99° S,8.99° W,130\n",
    "a compass course": "lat,lon,course,alt\n45,9,W,100\n45.01,9.01,NE,130\n",
    "a row of sources": "altitude,latitude,longitude\nm,deg,deg\n100: gps,100: gps,100: gps\n"
    "100,-45,-9\n130,-44.99,-8.99\n",
    "the header twice": 2 * "GPS_Latitude,GPS_Longitude,GPS_Altitude\n"
    + "°,°,cm\n-45,-9,10000\n-44.99,-8.99,13000\n",
}


@pytest.mark.parametrize("kind", LOGGED)
def test_a_loggers_way_of_writing_places_is_read_and_not_mirrored(kind):
    assert load(LOGGED[kind]).spline.points[-1] == pytest.approx((788.5, 1111.3, 30), abs=0.3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lat,lon,ns,ew\n45,9,S,W\n44.99,8.99,S,W\n", "Line 2: longitude is '9S'"),
        ("lat,lon,alt\n45,9,100 ft\n44.99,8.99,130 ft\n", "Line 2: z is '100 ft'"),
        ("X,Y,ele\n9,45,100\n9.01,45.01,130\n", "name the columns longitude and latitude"),
    ],
)
def test_places_that_would_be_misread_are_refused(text, cause):
    with pytest.raises(MomentumError, match=cause):
        load(text)
