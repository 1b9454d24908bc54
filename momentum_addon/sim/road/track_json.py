"""Reads a course from a track JSON. docs/track.schema.json describes the keys."""

from math import inf
from typing import Any

from ..base.body import Pose
from ..base.tuning import Tuning, VehicleKind
from ..base.vec import Vec
from .facets import Facets
from .markers import BOOST_PAD, Markers, Pad
from .path import Deck, Path, PathRows
from .plans import Detour, Plans, Waypoint
from .profile import Pair
from .road import BranchEnd, BranchLinks, CrossingLinks, CrossingWay, Road
from .sight import Triangle
from .strips import Strip

FORMAT = 1
WAYPOINT_FIGURES = (
    "offset", "heading", "length", "curvature", "road_curvature", "low", "high",
    "limit", "grip_limit", "run_up", "braking",
)  # fmt: skip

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
        crossings = [
            CrossingLinks(_crossing_way(entry["parent"]), _crossing_way(entry["laid"]))
            for entry in document.get("crossings", [])
        ]
        blockers = [
            [(_z_up(a), _z_up(b), _z_up(c)) for a, b, c in anchor["blockers"]]
            for anchor in document["anchors"]
        ]
        plans = _plans(document["plans"], paths)
        markers, tuning = _markers(document, paths), read_tuning(document["car"])
        strips = [_strip(entry, paths) for entry in document.get("strips", [])]
        return Road(paths, branches, crossings), markers, blockers, tuning, plans, strips
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ValueError(f"The track JSON is damaged: {error!r}") from error


def _z_up(vector: list[float]) -> Vec:
    x, y, z = vector
    return x, -z, y


def _rows(pair: list[float]) -> tuple[int, int]:
    """Reads two row numbers. Some tools, Godot among them, write every number back as a float."""
    first, second = pair
    return int(first), int(second)


def vectors(column: list[list[float]]) -> list[Vec]:
    """Converts vectors from glTF's axes to Blender's."""
    return [_z_up(vector) for vector in column]


def _column(entry: Json, key: str, rows: int) -> Any:
    if len(entry[key]) != rows:
        raise ValueError(f"there are {len(entry[key])} of {key} for {rows} rows")
    return entry[key]


def _path(number: int, entry: Json) -> Path:
    count = len(entry["distance"])
    rows = PathRows(
        distance=entry["distance"],
        position=vectors(_column(entry, "position", count)),
        forward=vectors(_column(entry, "forward", count)),
        up=vectors(_column(entry, "up", count)),
        width=_column(entry, "width", count),
        left=_column(entry, "left", count),
        right=_column(entry, "right", count),
        barrier_left=_column(entry, "barrier_left", count),
        barrier_right=_column(entry, "barrier_right", count),
        blend=_column(entry, "blend", count),
        bend=_column(entry, "bend", count),
        twist=_column(entry, "twist", count),
    )
    decks = [_deck(deck) for deck in entry["profiles"]]
    gaps = [(gap["from"], gap["to"]) for gap in entry["gaps"]]
    return Path(number, entry["closed"], rows, decks, gaps)


def _deck(entry: Json) -> Deck:
    start, stop = _rows(entry["rows"])
    if "facets" not in entry:
        return Deck(start, stop, None, entry["kind"] == "tunnel")
    own = entry["facets"]
    controls: list[list[Pair]] = [own["first"]]
    if entry["kind"] == "blend":
        for between in own.get("between", []):
            controls.append(between)
        controls.append(own["second"])
    facets = Facets(own["across"], controls, own["smooth"], own["closed"], own.get("outer", False))
    return Deck(start, stop, facets)


def _branch_end(entry: Json) -> BranchEnd:
    links = [_rows(pair) for pair in entry["links"]]
    parent_links = [_rows(pair) for pair in entry["parent_links"]]
    return BranchEnd(int(entry["path"]), entry["distance"], links, parent_links)


def _crossing_way(entry: Json) -> CrossingWay:
    return CrossingWay(int(entry["path"]), [_rows(pair) for pair in entry["links"]])


def _pad(entry: Json, paths: list[Path]) -> Pad:
    return Pad(
        path=paths[int(entry["path"])].number,
        distance=entry["distance"],
        pose=Pose(_z_up(entry["position"]), _z_up(entry["forward"]), _z_up(entry["up"])),
        width=entry["width"],
        length=entry["length"],
        kind=entry.get("kind", BOOST_PAD),
        boosts=entry.get("boosts", True),
    )


def _markers(document: Json, paths: list[Path]) -> Markers:
    checkpoints = [gate["distance"] for gate in document["checkpoints"]]
    grid = [(slot["distance"], slot["lateral"]) for slot in document["grid"]]
    pads = [_pad(entry, paths) for entry in document["pads"]]
    anchors = [_z_up(anchor["position"]) for anchor in document["anchors"]]
    start, finish = document["start"]["distance"], document["finish"]["distance"]
    return Markers(start, finish, tuple(checkpoints), tuple(grid), tuple(pads), tuple(anchors))


def _strip(entry: Json, paths: list[Path]) -> Strip:
    path, (start, stop) = paths[int(entry["path"])], _rows(entry["rows"])
    figures = [float(entry[key]) for key in ("left", "right", "grip", "drag", "boost")]
    left, right, grip, drag, boost = figures
    name = entry["name"]
    if not 0 <= start <= stop <= path.spans + min(start, path.spans) * path.closed:
        raise ValueError(f"the strip {name} has rows that its path lacks")
    if not (0 < grip < inf and 0 <= drag < inf and 0 <= boost < inf):
        raise ValueError(f"the strip {name} needs grip over 0, and no drag or boost under 0")
    return Strip(name, entry["look"], path.number, start, stop, left, right, grip, drag, boost)


def read_tuning(car: Json) -> Tuning:
    tuning = Tuning(
        mass=float(car["mass"]),
        ride_height=float(car["ride_height"]),
        spring_frequency=float(car["spring_frequency"]),
        spring_damping=float(car["spring_damping"]),
        mass_drop=float(car["mass_drop"]),
        adhesion=float(car["adhesion"]),
        thrust=float(car["thrust"]),
        top_speed=float(car["top_speed"]),
        brake=float(car["brake"]),
        reverse_speed=float(car["reverse_speed"]),
        grip=float(car["grip"]),
        turn_rate=float(car["turn_rate"]),
        air_brake=float(car["air_brake"]),
        hook_range=float(car["hook_range"]),
        reel_speed=float(car["reel_speed"]),
        rope_frequency=float(car["rope_frequency"]),
        rope_damping=float(car["rope_damping"]),
        handling=VehicleKind[car["handling"].upper()],
        coast=float(car["coast"]),
        lean_torque=float(car["lean_torque"]),
        jump_speed=float(car["jump_speed"]),
        slide=float(car.get("slide", Tuning.slide)),  # which release 0.1.0 did not write
    )
    if not (tuning.mass > 0 and tuning.top_speed > 0 and tuning.reverse_speed > 0):
        raise ValueError("the car's mass and speeds must be over 0")
    return tuning


def _plans(entry: Json, paths: list[Path]) -> Plans:
    detours = [
        Detour(
            int(each["first"]), int(each["spans"]), _waypoints(each, paths), each["for_contrary"]
        )
        for each in entry["detours"]
    ]
    return Plans(_waypoints(entry["lap"], paths), detours, paths[0].closed)


def _waypoints(entry: Json, paths: list[Path]) -> list[Waypoint]:
    places: list[tuple[Path, int]] = []
    for leg in entry["legs"]:
        start, stop = _rows(leg["rows"])
        places += [(paths[int(leg["path"])], row) for row in range(start, stop)]
    columns = [_column(entry, key, len(places)) for key in WAYPOINT_FIGURES]
    hooks, waypoints = _column(entry, "hook", len(places)), []
    for span, (path, row) in enumerate(places):
        figures = [inf if column[span] is None else column[span] for column in columns]
        offset, heading, length, curvature, road_curvature, low, high = figures[:7]
        limit, grip_limit, run_up, braking = figures[7:]
        waypoints.append(
            Waypoint(
                path, row, offset, heading, length, curvature, road_curvature, low, high,
                limit, grip_limit, run_up, braking, hooks[span],
            )
        )  # fmt: skip
    return waypoints
