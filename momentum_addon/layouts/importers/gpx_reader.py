"""Reads the recorded tracks of a GPX file or, if it has none, its routes."""

from math import nan
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from ...common.arrays import Floats, norm
from ...common.findings import MomentumError
from .centre_line import CentreLine, piece_of
from .files import check_point_count, read_xml
from .globe import check_places, to_metres
from .merging import check_piece_count

TOLERANCE = 2.0  # m; a receiver wanders by about this much
LOST_SIGNAL = 300.0  # m; a shorter break between two segments of one recording is bridged


def read_gpx(path: Path) -> CentreLine:
    root = read_xml(path, "gpx")
    found = [
        (track, points)
        for track in root.findall("trk")
        for segment in track.findall("trkseg")
        if (points := segment.findall("trkpt"))
    ] or [(route, points) for route in root.findall("rte") if (points := route.findall("rtept"))]
    if not found:
        raise MomentumError("The file has no track or route; waypoints alone give no order")
    check_point_count(sum(len(points) for _, points in found))
    check_piece_count(len(found))
    lines = to_metres([_places(points, number) for number, (_, points) in enumerate(found, 1)])
    pieces = [[lines[0]]]
    for k in range(1, len(lines)):
        if found[k][0] is found[k - 1][0] and norm(lines[k][0] - lines[k - 1][-1]) < LOST_SIGNAL:
            pieces[-1].append(lines[k])
        else:
            pieces.append([lines[k]])
    return CentreLine([piece_of(np.vstack(parts)) for parts in pieces], TOLERANCE)


def _places(points: list[Element], segment: int) -> Floats:
    def name_of(row: int) -> str:
        return f"Point {row + 1} of segment {segment}"

    def number(row: int, name: str, text: str | None) -> float:
        if name == "ele" and not (text and text.strip()):
            return nan
        try:
            return float(text or "")
        except ValueError as error:
            given = "missing" if text is None else f"{text[:40]!r}, which is not a number"
            raise MomentumError(f"{name_of(row)}: {name} is {given}") from error

    places = np.empty((len(points), 3))
    for row, point in enumerate(points):
        places[row, 0] = number(row, "lon", point.get("lon"))
        places[row, 1] = number(row, "lat", point.get("lat"))
        places[row, 2] = number(row, "ele", point.findtext("ele"))
    check_places(places, name_of)
    return places
