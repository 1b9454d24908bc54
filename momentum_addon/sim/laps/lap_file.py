"""Reads and writes the JSON document in a lap file. The manual describes the format."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..base.body import Pose
from ..base.tuning import Tuning
from ..base.vec import Vec, clamp, dot, flatten, length, unit
from ..race.ghosts import INTERVAL, MAX_SAMPLES, GhostSample
from ..road.track_json import Json
from .checker import JsonChecker
from .conditions import CAR_SETTINGS, CAR_UNITS, MAX_SETTING, VEHICLES, Conditions, car_figures
from .names import MAX_TRACK_NAME, tidy_name
from .sketches import Alignment, PlainSketch

EXTENSION = ".mlap"
FORMAT = 1
MAX_BYTES = 4_000_000
MAX_UNPACKED = 8_000_000  # bytes
GZIP_START = (0x1F, 0x8B)
NOT_A_FILE = "A lap file is needed, and this is a folder or does not exist"
NOT_A_LAP = "The file is not a Momentum lap file"
NOT_JSON = "The lap file is damaged in its text, which cannot be read as JSON"

# Stored steps in a second, and in a meter or any other unit.
SECOND, UNIT = 1_000_000, 1000
# The least and the most that a file may hold.
TIME = (0, 86_400)  # s
PLACE = (-1_000_000, 1_000_000)  # m
PART = (-2, 2)  # of a direction, which rounding may take past 1
COUNT = (0, 1_000_000)
VERSION = (1, 1_000_000)
SKEW = 0.05  # by which a ghost's axes may differ from unit length and a right angle


class NamedLap(NamedTuple):
    name: str  # of who drove it
    splits: list[float]  # s at each checkpoint; the last is the lap's time
    samples: list[GhostSample]

    @property
    def time(self) -> float:
        return self.splits[-1]

    def moved_back(self, by: Alignment) -> "NamedLap":
        """Returns the lap with its ghost on our road, given the alignment from our road to the
        lap's."""
        samples: list[GhostSample] = []
        for (position, forward, up), throttle, anchor in self.samples:
            pose = Pose(by.moved_back(position), by.turned_back(forward), by.turned_back(up))
            samples.append(GhostSample(pose, throttle, by.moved_back(anchor) if anchor else None))
        return NamedLap(self.name, self.splits, samples)


class LapFile(NamedTuple):
    lap: NamedLap
    conditions: Conditions


class LapReading(NamedTuple):
    """The result of reading a lap file: either the file, or why it was refused."""

    file: LapFile | None
    fault: str = ""


def size_fault(size: int) -> str:
    """Says why a file of this many bytes is refused. It is empty if the size is fine."""
    if size > MAX_BYTES:
        return f"The file is too large: a lap file has at most {MAX_BYTES // 1_000_000} MB"
    return "" if size else "The file is empty"


def unpacking_fault(start: Sequence[int]) -> str:
    """Says why a file could not be unpacked, given its first two bytes."""
    if len(start) < 2 or (start[0], start[1]) != GZIP_START:
        return NOT_A_LAP
    most = f"{MAX_UNPACKED // 1_000_000} MB"
    return f"The lap file is damaged in its compressed data, or unpacks to more than {most}"


def lap_document(lap: NamedLap, conditions: Conditions) -> Json:
    """Makes the document for a lap file. The ghost must lie on the road of the conditions."""
    car: Json = {"vehicle": VEHICLES[conditions.car[0]]}
    for place in range(1, len(CAR_SETTINGS)):
        car[CAR_SETTINGS[place]] = conditions.car[place] / CAR_UNITS
    anchors, ghost = _ghost_rows(lap.samples)
    return {
        "momentum_lap": FORMAT,
        "name": tidy_name(lap.name),
        "track": _track_name(conditions.track),
        "rules": conditions.rules,
        "car": car,
        "splits": [round(split * SECOND) / SECOND for split in lap.splits],
        "anchors": anchors,
        "ghost": ghost,
        "road": _sketch_entry(conditions.road),
        "fittings": _sketch_entry(conditions.fittings),
        "scenery": _sketch_entry(conditions.scenery),
    }


def read_lap(document: Any) -> LapReading:
    """Reads any parsed JSON whose numbers are floats."""
    if not (isinstance(document, dict) and "momentum_lap" in document):
        return LapReading(None, NOT_A_LAP)
    check = JsonChecker()
    number = check.whole(document["momentum_lap"], "momentum_lap", VERSION)
    if number > FORMAT:
        needs = "needs a later release of Momentum"
        return LapReading(None, f"The lap file has a newer format ({number}), and {needs}")
    name = tidy_name(check.text(document.get("name"), "name"), "Friend")
    track = _track_name(check.text(document.get("track"), "track"))
    rules = check.whole(document.get("rules"), "rules", VERSION)
    car = _read_car(check, check.members(document.get("car"), "car"))
    splits = _read_splits(check, document.get("splits"))
    samples = _read_ghost(check, document, splits[-1] if splits else 0.0)
    road = _read_sketch(check, document, "road")
    fittings = _read_sketch(check, document, "fittings")
    scenery = _read_sketch(check, document, "scenery")
    if check.fault:
        return LapReading(None, f"The lap file is damaged {check.fault}")
    conditions = Conditions(track, road, fittings, scenery, len(splits), car, rules)
    return LapReading(LapFile(NamedLap(name, splits, samples), conditions))


def _track_name(text: str) -> str:
    return tidy_name(text, "Track", MAX_TRACK_NAME)


def _read_car(check: JsonChecker, car: Json) -> list[int]:
    """Reads the car's figures. A setting that the file lacks has its standard value."""
    figures = car_figures(Tuning())
    vehicle = check.text(car.get("vehicle"), "car.vehicle")
    if vehicle in VEHICLES:
        figures[0] = VEHICLES.index(vehicle)
    else:
        check.fail("car.vehicle", f"it should be one of {', '.join(VEHICLES)}")
    for place, name in enumerate(CAR_SETTINGS):
        if place and name in car:
            setting = check.number(car[name], f"car.{name}", (-MAX_SETTING, MAX_SETTING))
            figures[place] = round(setting * CAR_UNITS)
    return figures


def _read_splits(check: JsonChecker, value: Any) -> list[float]:
    splits: list[float] = []
    for index, each in enumerate(check.items(value, "splits", (1, COUNT[1]))):
        splits.append(check.number(each, f"splits[{index}]", TIME))
        if index and splits[index] < splits[index - 1]:
            check.fail(f"splits[{index}]", "it is earlier than the one before it")
    if splits and splits[-1] < INTERVAL:
        check.fail("splits", "the lap takes no time")
    return splits


def _ghost_rows(samples: list[GhostSample]) -> tuple[list[list[float]], list[list[float]]]:
    """Returns a row for each anchor that a ghost's rope holds, and a row for each of its
    samples."""
    anchors: list[list[float]] = []
    rows: list[list[float]] = []
    for (position, forward, up), throttle, anchor in samples:
        held = 0
        if anchor:
            place = _rounded(anchor)
            if place not in anchors:
                anchors.append(place)
            held = anchors.index(place) + 1
        pose = _rounded(position) + _rounded(forward) + _rounded(up)
        rows.append(pose + [round(100 * clamp(throttle, 0.0, 1.0)) / 100, held])
    return anchors, rows


def _read_ghost(check: JsonChecker, document: Json, time: float) -> list[GhostSample]:
    anchors = _points(check, document.get("anchors"), "anchors")
    columns = [PLACE] * 3 + [PART] * 6 + [(0, 1), (0, len(anchors))]
    rows = check.rows(document.get("ghost"), "ghost", (2, MAX_SAMPLES + 1), columns)
    samples: list[GhostSample] = []
    for index, row in enumerate(rows):
        forward, up = _vector(row, 3), _vector(row, 6)
        if max(abs(length(forward) - 1), abs(length(up) - 1), abs(dot(forward, up))) > SKEW:
            check.fail(f"ghost[{index}]", "forward and up should be unit vectors at right angles")
        held = check.whole(row[10], f"ghost[{index}][10]", columns[10])
        anchor = anchors[held - 1] if held else None
        pose = Pose(_vector(row, 0), unit(forward), flatten(up, unit(forward)))
        samples.append(GhostSample(pose, row[9], anchor))
    if abs(len(samples) - 1 - min(time / INTERVAL, MAX_SAMPLES)) > 2:
        check.fail("ghost", "it does not last as long as the lap")
    return samples


def _sketch_entry(sketch: PlainSketch) -> Json:
    return {"key": sketch.key, "points": [_rounded(point) for point in sketch.points]}


def _read_sketch(check: JsonChecker, document: Json, part: str) -> PlainSketch:
    entry = check.members(document.get(part), part)
    key = check.text(entry.get("key"), f"{part}.key")
    return PlainSketch(key, _points(check, entry.get("points"), f"{part}.points"), [])


def _points(check: JsonChecker, value: Any, where: str) -> list[Vec]:
    return [_vector(row, 0) for row in check.rows(value, where, COUNT, [PLACE] * 3)]


def _rounded(vector: Vec) -> list[float]:
    return [round(part * UNIT) / UNIT for part in vector]


def _vector(row: list[float], first: int) -> Vec:
    return row[first], row[first + 1], row[first + 2]
