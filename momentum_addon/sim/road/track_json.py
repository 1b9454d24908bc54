"""Reads a course from a track JSON. docs/track.schema.json describes the keys."""

from dataclasses import fields
from math import inf
from typing import Any

from ..base.body import Pose
from ..base.tuning import Tuning, VehicleKind
from ..base.vec import Vec
from .facets import Facets
from .markers import BOOST_PAD, Markers, Pad
from .path import Deck, Path, PathRows
from .plans import Detour, Plans, Waypoint
from .road import BranchEnd, BranchLinks, Road
from .sight import Triangle
from .strips import Strip

FORMAT = 1
WAYPOINT_KEYS = [field.name for field in fields(Waypoint)][2:]  # all but its place

Json = dict[str, Any]


def read_course(
    document: Json,
) -> tuple[Road, Markers, list[list[Triangle]], Tuning, Plans, list[Strip]]:
    """Raises `ValueError`, with the cause, for a document that is not a whole track JSON."""
    if not (isinstance(document, dict) and "format" in document and "paths" in document):
        raise ValueError("This is not a track JSON; pass what json.load gives for a .track.json")
    if document["format"] != FORMAT:
        raise ValueError(f"The track JSON has format {document['format']!r}; this reads {FORMAT}")
    if "plans" not in document:
        raise ValueError("The track JSON lacks what a race needs; export the track again")
    try:
        paths = [_path(number, entry) for number, entry in enumerate(document["paths"])]
        branches = [
            BranchLinks(int(entry["path"]), _branch_end(entry["fork"]), _branch_end(entry["merge"]))
            for entry in document["branches"]
        ]
        blockers = [
            [(_z_up(a), _z_up(b), _z_up(c)) for a, b, c in anchor["blockers"]]
            for anchor in document["anchors"]
        ]
        plans = _plans(document["plans"], paths)
        markers, tuning = _markers(document, paths), _tuning(document["car"])
        strips = [_strip(entry, paths) for entry in document.get("strips", [])]
        return Road(paths, branches), markers, blockers, tuning, plans, strips
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ValueError(f"The track JSON is damaged: {error!r}") from error


def _z_up(vector: list[float]) -> Vec:
    x, y, z = vector
    return x, -z, y


def _rows(pair: list[float]) -> tuple[int, int]:
    """Some tools, Godot among them, write every number back with a point."""
    first, second = pair
    return int(first), int(second)


def _path(number: int, entry: Json) -> Path:
    columns = {key: entry[key] for key in PathRows._fields}
    for key, column in columns.items():
        if len(column) != len(entry["distance"]):
            raise ValueError(
                f"a path has {len(column)} of {key}, and {len(entry['distance'])} rows"
            )
    for key in ("position", "forward", "up"):
        columns[key] = [_z_up(vector) for vector in entry[key]]
    decks = [
        Deck(*_rows(deck["rows"]), _facets(deck["facets"]) if "facets" in deck else None)
        for deck in entry["profiles"]
    ]
    gaps = [(gap["from"], gap["to"]) for gap in entry["gaps"]]
    return Path(number, entry["closed"], PathRows(**columns), decks, gaps)


def _facets(entry: Json) -> Facets:
    return Facets(*(entry[key] for key in ("across", "first", "second", "smooth", "closed")))


def _branch_end(entry: Json) -> BranchEnd:
    links, parent_links = (list(map(_rows, entry[key])) for key in ("links", "parent_links"))
    return BranchEnd(int(entry["path"]), entry["distance"], links, parent_links)


def _markers(document: Json, paths: list[Path]) -> Markers:
    pads = []
    for pad in document["pads"]:
        pose = Pose(_z_up(pad["position"]), _z_up(pad["forward"]), _z_up(pad["up"]))
        path = paths[int(pad["path"])]
        size, kind = (pad["width"], pad["length"]), pad.get("kind", BOOST_PAD)
        pads.append(Pad(path.number, pad["distance"], pose, *size, kind, pad.get("boosts", True)))
    return Markers(
        start=document["start"]["distance"],
        finish=document["finish"]["distance"],
        checkpoints=tuple([gate["distance"] for gate in document["checkpoints"]]),
        grid=tuple([(slot["distance"], slot["lateral"]) for slot in document["grid"]]),
        pads=tuple(pads),
        anchors=tuple([_z_up(anchor["position"]) for anchor in document["anchors"]]),
    )


def _strip(entry: Json, paths: list[Path]) -> Strip:
    path, (start, stop) = paths[int(entry["path"])], _rows(entry["rows"])
    figures = [float(entry[key]) for key in ("left", "right", "grip", "drag", "boost")]
    strip = Strip(entry["name"], entry["look"], path.number, start, stop, *figures)
    if not 0 <= start <= stop <= path.spans + min(start, path.spans) * path.closed:
        raise ValueError(f"the strip {strip.name} has rows that its path lacks")
    if not (0 < strip.grip < inf and 0 <= strip.drag < inf and 0 <= strip.boost < inf):
        raise ValueError(f"the strip {strip.name} needs grip over 0, and no drag or boost under 0")
    return strip


def _tuning(entry: Json) -> Tuning:
    names = [field.name for field in fields(Tuning) if field.name != "handling"]
    entry = {"slide": Tuning.slide} | entry  # which release 0.1.0 did not write
    values = {name: float(entry[name]) for name in names}
    if not all(values[name] > 0 for name in ("mass", "top_speed", "reverse_speed")):
        raise ValueError("the car's mass and speeds must be over 0")
    return Tuning(handling=VehicleKind[entry["handling"].upper()], **values)


def _plans(entry: Json, paths: list[Path]) -> Plans:
    detours = [
        Detour(
            int(each["first"]), int(each["spans"]), _waypoints(each, paths), each["for_contrary"]
        )
        for each in entry["detours"]
    ]
    return Plans(_waypoints(entry["lap"], paths), detours, paths[0].closed)


def _waypoints(entry: Json, paths: list[Path]) -> list[Waypoint]:
    legs = [(paths[int(leg["path"])], range(*_rows(leg["rows"]))) for leg in entry["legs"]]
    places = [(path, row) for path, rows in legs for row in rows]
    columns = [[inf if value is None else value for value in entry[key]] for key in WAYPOINT_KEYS]
    return [Waypoint(*place, *values) for place, *values in zip(places, *columns, strict=True)]
