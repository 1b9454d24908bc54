"""Reads the lines and outlines of a GeoJSON file (RFC 7946)."""

import json
from collections.abc import Iterator
from math import nan
from pathlib import Path
from typing import Any

import numpy as np

from ...common.arrays import Floats
from ...common.findings import MomentumError
from .center_line import CenterLine, piece_of
from .files import check_piece_count, check_point_count, read_bytes
from .globe import TOLERANCE, check_places, to_meters
from .maps.tags import flattened, is_road, read_tags

NESTING = {"linestring": 0, "multilinestring": 1, "polygon": 1, "multipolygon": 2}


def read_geojson(path: Path) -> CenterLine:
    try:
        document = json.loads(read_bytes(path), parse_int=float)
        found = [each for each in _lines(document, {}) if each[0]]
    except json.JSONDecodeError as error:
        raise MomentumError(
            f"Line {error.lineno}, column {error.colno}: the file is not valid JSON: {error.msg}"
        ) from error
    except UnicodeDecodeError as error:
        raise MomentumError("The file is not Unicode text; save it as UTF-8") from error
    except RecursionError as error:
        raise MomentumError("The file is nested too deeply to be GeoJSON") from error
    if not found:
        if isinstance(document, dict) and {"elements", "arcs"} & set(document):
            raise MomentumError("The file is Overpass JSON or TopoJSON; export it as GeoJSON")
        raise MomentumError("The file has no LineString or Polygon to follow")
    # A whole map has buildings, fences and rivers too.
    found = [each for each in found if is_road(each[1])] or found
    check_point_count(sum(len(line) for line, _, _ in found))
    check_piece_count(len(found))
    lines = [_places(line, number) for number, (line, _, _) in enumerate(found, 1)]
    return CenterLine(
        [piece_of(line) for line in to_meters(lines)],
        TOLERANCE,
        tags=[read_tags(tags, is_area) for _, tags, is_area in found],
        is_recorded=len(lines) == 1 and not np.isnan(lines[0][:, 2]).all(),  # a map has no heights
    )


def _lines(node: Any, tags: dict[str, str]) -> Iterator[tuple[list[Any], dict[str, str], bool]]:
    """Yields each line's coordinates, its tags, and whether it is the outline of an area."""
    if isinstance(node, list):
        for item in node:
            yield from _lines(item, tags)
    elif isinstance(node, dict):
        kind, tags = str(node.get("type")), flattened(node.get("properties")) or tags
        if kind.lower() in NESTING:
            for line in _unnested(node.get("coordinates"), NESTING[kind.lower()], kind):
                yield line, tags, "polygon" in kind.lower()
        for key in ("features", "geometry", "geometries"):
            yield from _lines(node.get(key), tags)


def _unnested(coordinates: Any, depth: int, kind: str) -> Iterator[list[Any]]:
    if not isinstance(coordinates, list):
        raise MomentumError(f"The coordinates of a {kind} are missing, or are not lists")
    if not depth:
        yield coordinates
    for item in coordinates if depth else ():
        yield from _unnested(item, depth - 1, kind)


def _places(line: list[Any], number: int) -> Floats:
    def name_of(row: int) -> str:
        return f"Point {row + 1} of shape {number}"

    rows = []
    for row, place in enumerate(line):
        try:
            lon, lat, *more = place if isinstance(place, list) else []
            rows.append(
                [float(lon), float(lat), nan if more[:1] in ([], [None]) else float(more[0])]
            )
        except (TypeError, ValueError) as error:
            raise MomentumError(
                f"{name_of(row)} is {json.dumps(place)[:60]}, not [longitude, latitude] in numbers"
            ) from error
    places = np.array(rows)
    check_places(places, name_of)
    return places
