"""Reads the recorded tracks of a GPX file or, if it has none, its routes."""

from array import array
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from ...common.arrays import Floats, norm
from ...common.findings import MomentumError
from .center_line import CenterLine, piece_of
from .files import check_piece_count, xml_elements
from .globe import TOLERANCE, check_places, to_meters, without_strays

LOST_SIGNAL = 300.0  # m; a shorter break between two segments of one recording is bridged
POINTS_OF = {"trkseg": "trkpt", "rte": "rtept"}


def read_gpx(path: Path) -> CenterLine:
    found = _segments(path)
    segments, dropped = without_strays([places for _, places in found])
    tracks = [track for (track, _), places in zip(found, segments, strict=True) if len(places)]
    lines = to_meters([places for places in segments if len(places)])
    pieces = [[lines[0]]]
    for k in range(1, len(lines)):
        if tracks[k] == tracks[k - 1] and norm(lines[k][0] - lines[k - 1][-1]) < LOST_SIGNAL:
            pieces[-1].append(lines[k])
        else:
            pieces.append([lines[k]])
    tables = [piece_of(np.vstack(parts)) for parts in pieces]
    return CenterLine(tables, TOLERANCE, is_recorded=True, dropped=dropped)


def _segments(path: Path) -> list[tuple[int, Floats]]:
    """Returns the places of each segment, with the number of its track."""
    found: dict[str, list[tuple[int, Floats]]] = {tag: [] for tag in POINTS_OF}
    numbers, track = array("d"), 0

    def name_of(row: int) -> str:
        return f"Point {row + 1} of segment {sum(map(len, found.values())) + 1}"

    for element in xml_elements(path, "gpx"):
        if element.tag in ("trkpt", "rtept"):
            try:
                numbers.extend(_place(element))
            except MomentumError as error:
                raise MomentumError(f"{name_of(len(numbers) // 3)}: {error}") from error
            element.clear()  # a long recording is not kept as a tree
        elif element.tag in found and numbers:
            places, numbers = np.array(numbers).reshape(-1, 3), array("d")
            check_places(places, name_of)
            found[element.tag].append((track, places))
            check_piece_count(len(found[element.tag]))
        track += element.tag in ("trk", "rte")
    if not any(found.values()):
        raise MomentumError("The file has no track or route; waypoints alone cannot be followed")
    return found["trkseg"] or found["rte"]


def _place(point: Element) -> list[float]:
    height = (point.findtext("ele") or "").strip() or "nan"
    place = []
    for name, text in (("lon", point.get("lon")), ("lat", point.get("lat")), ("ele", height)):
        try:
            place.append(float(text or ""))
        except ValueError as error:
            given = "missing" if text is None else f"{text[:40]!r}, which is not a number"
            raise MomentumError(f"{name} is {given}") from error
    return place
