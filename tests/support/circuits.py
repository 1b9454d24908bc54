"""Circuit files of each kind, and measurements of what is made from them."""

import json
from itertools import pairwise

import numpy as np

# At 45° north on WGS 84, from the standard table of the length of a degree.
LONGITUDE, LATITUDE, METERS_PER_DEGREE = 9.0, 45.0, (78_847.0, 111_132.0)


def stadium(straight=600.0, radius=80.0, steps=8):
    """Counterclockwise, with nothing between the ends of each straight. It ends at its start."""
    angle = np.linspace(-np.pi / 2, np.pi / 2, steps + 1)
    bend = radius * np.column_stack([np.cos(angle), np.sin(angle)])
    return np.vstack([[0, -radius], bend + np.array([straight, 0]), -bend]) + np.array([0, radius])


def in_degrees(points):
    degrees = points[:, :2] / METERS_PER_DEGREE + (LONGITUDE, LATITUDE)
    return np.column_stack([degrees, points[:, 2:]]).round(8).tolist()


def geojson(*lines):
    shapes = [{"type": "LineString", "coordinates": in_degrees(line)} for line in lines]
    features = [{"type": "Feature", "properties": {}, "geometry": shape} for shape in shapes]
    return json.dumps({"type": "FeatureCollection", "features": features})


def gpx(*lines):
    def point(lon, lat, *height):
        return (
            f'<trkpt lat="{lat}" lon="{lon}">{"".join(f"<ele>{h}</ele>" for h in height)}</trkpt>\n'
        )

    body = "".join(
        f"<trkseg>{''.join(point(*p) for p in in_degrees(line))}</trkseg>" for line in lines
    )
    return f'<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk>{body}</trk></gpx>'


def densely(points, step=5.0):
    parts = [
        np.linspace(a, b, int(np.linalg.norm(b - a) / step) + 1, endpoint=False)
        for a, b in pairwise(points)
    ]
    return np.vstack([*parts, points[-1]])


def length_of(points):
    return np.linalg.norm(np.diff(points, axis=0), axis=1).sum()
