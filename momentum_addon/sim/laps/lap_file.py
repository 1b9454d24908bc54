"""Reads and writes a lap file. docs/lap-files.md describes the format."""

from collections.abc import Sequence
from typing import NamedTuple

from ..base.body import Pose
from ..base.vec import Vec, clamp, dot, length
from ..race.ghosts import INTERVAL, MAX_SAMPLES, GhostSample
from .conditions import MAX_FIGURE, Conditions
from .lines import LineReader, LineWriter, whole_number
from .names import MAX_TRACK_NAME, escaped, tidy_name, unescaped
from .sketches import Alignment, PlainSketch

EXTENSION = ".mlap"
FORMAT = 1
MAX_BYTES = 4_000_000
NOT_A_FILE = "A lap file is needed, and this is a folder or does not exist"

# Stored steps in a second, in a metre, in a direction's length, and in full throttle.
SECOND, METRE, DIRECTION, THROTTLE = 1_000_000, 1000, 2000, 15
# The least and the most that can be stored.
TIME = (0, 86_400 * SECOND)
PLACE = (-1_000_000 * METRE, 1_000_000 * METRE)
PART = (-DIRECTION - 1, DIRECTION + 1)  # of a direction
ROWS = (0, MAX_BYTES)
SKEW = 0.05  # by which a ghost's axes may differ from unit length and a right angle


class Lap(NamedTuple):
    name: str  # of who drove it
    splits: list[float]  # s at each checkpoint; the last is the lap's time
    samples: list[GhostSample]

    @property
    def time(self) -> float:
        return self.splits[-1]

    def moved_back(self, by: Alignment) -> "Lap":
        """With its ghost on our road, given the alignment from ours to its own."""
        samples: list[GhostSample] = []
        for (position, forward, up), throttle, anchor in self.samples:
            pose = Pose(by.moved_back(position), by.turned_back(forward), by.turned_back(up))
            samples.append(GhostSample(pose, throttle, by.moved_back(anchor) if anchor else None))
        return Lap(self.name, self.splits, samples)


class LapFile(NamedTuple):
    lap: Lap
    conditions: Conditions


class LapReading(NamedTuple):
    """It has either a file or a fault."""

    file: LapFile | None
    fault: str = ""


def size_fault(size: int) -> str:
    """Why a file of so many bytes is not to be read. It is empty if it may be."""
    if size > MAX_BYTES:
        return f"The file is too large: a lap file has at most {MAX_BYTES // 1_000_000} MB"
    return "" if size else "The file is empty"


def lap_text(lap: Lap, conditions: Conditions) -> str:
    """What its lap file holds. The ghost must lie on the road of the conditions."""
    out = LineWriter()
    out.unchecked("Momentum lap", f"{FORMAT}")
    out.unchecked("name", escaped(tidy_name(lap.name)))
    out.unchecked("track", escaped(_track_name(conditions.track)))
    out.field("rules", f"{conditions.rules}")
    out.table("car", [[figure] for figure in conditions.car])
    out.table("splits", [[round(split * SECOND)] for split in lap.splits])
    _write_ghost(out, lap.samples)
    _write_sketch(out, "road", conditions.road)
    _write_sketch(out, "fittings", conditions.fittings)
    _write_sketch(out, "scenery", conditions.scenery)
    return out.text()


def read_lap(data: Sequence[int]) -> LapReading:
    """Reads the bytes of a file, whatever they are."""
    lines = LineReader(data)
    fault = size_fault(len(data)) or _format_fault(lines.words())
    if fault:
        return LapReading(None, fault)
    name = tidy_name(unescaped(lines.unchecked("name")), "Friend")
    track = _track_name(unescaped(lines.unchecked("track")))
    rules = lines.count("rules", (1, 1_000_000))
    car = [row[0] for row in lines.table("car", (1, 1000), [(-MAX_FIGURE, MAX_FIGURE)])]
    splits = _read_splits(lines)
    samples = _read_ghost(lines, splits[-1] if splits else 0.0)
    road = _read_sketch(lines, "road")
    fittings = _read_sketch(lines, "fittings")
    scenery = _read_sketch(lines, "scenery")
    if lines.words():
        lines.fail("there is more after the end of the lap")
    if lines.fault:
        return LapReading(None, f"The lap file is damaged {lines.fault}")
    conditions = Conditions(track, road, fittings, scenery, len(splits), car, rules)
    return LapReading(LapFile(Lap(name, splits, samples), conditions))


def _format_fault(words: list[str]) -> str:
    number = whole_number(words[2]) if len(words) == 3 else None
    if number is None or number < 1 or words[:2] != ["Momentum", "lap"]:
        return "The file is not a Momentum lap file"
    if number > FORMAT:
        return f"The lap file has a newer format ({number}), and needs a later release of Momentum"
    return ""


def _track_name(text: str) -> str:
    return tidy_name(text, "Track", MAX_TRACK_NAME)


def _read_splits(lines: LineReader) -> list[float]:
    splits = [row[0] / SECOND for row in lines.table("splits", (1, MAX_BYTES), [TIME])]
    for number in range(1, len(splits)):
        if splits[number] < splits[number - 1]:
            lines.fail("a split is earlier than the one before it", lines.row_lines[number])
    if splits and splits[-1] == 0:
        lines.fail("the lap takes no time", lines.row_lines[-1])
    return splits


def _write_ghost(out: LineWriter, samples: list[GhostSample]) -> None:
    anchors: list[list[int]] = []
    rows: list[list[int]] = []
    for (position, forward, up), throttle, anchor in samples:
        held = 0
        if anchor:
            place = _stored(anchor, METRE)
            if place not in anchors:
                anchors.append(place)
            held = anchors.index(place) + 1
        pose = _stored(position, METRE) + _stored(forward, DIRECTION) + _stored(up, DIRECTION)
        rows.append(pose + [round(clamp(throttle, 0.0, 1.0) * THROTTLE), held])
    out.table("anchors", anchors)
    out.table("ghost", rows, True)


def _read_ghost(lines: LineReader, time: float) -> list[GhostSample]:
    anchors = [_vector(row, 0, METRE) for row in lines.table("anchors", ROWS, [PLACE] * 3)]
    columns = [PLACE] * 3 + [PART] * 6 + [(0, THROTTLE), (0, len(anchors))]
    samples: list[GhostSample] = []
    for number, row in enumerate(lines.table("ghost", (2, MAX_SAMPLES + 1), columns, True)):
        forward, up = _vector(row, 3, DIRECTION), _vector(row, 6, DIRECTION)
        if max(abs(length(forward) - 1), abs(length(up) - 1), abs(dot(forward, up))) > SKEW:
            lines.fail("the ghost's forward and up are not its axes", lines.row_lines[number])
        pose = Pose(_vector(row, 0, METRE), forward, up)
        anchor = anchors[row[10] - 1] if row[10] else None
        samples.append(GhostSample(pose, row[9] / THROTTLE, anchor))
    if samples and abs(len(samples) - 1 - min(time / INTERVAL, MAX_SAMPLES)) > 2:
        lines.fail("the ghost does not last as long as the lap", lines.row_lines[-1])
    return samples


def _write_sketch(out: LineWriter, label: str, sketch: PlainSketch) -> None:
    out.field("key", sketch.key)
    out.table(label, [_stored(point, METRE) for point in sketch.points], label == "road")


def _read_sketch(lines: LineReader, label: str) -> PlainSketch:
    key = lines.field("key")
    rows = lines.table(label, ROWS, [PLACE] * 3, label == "road")
    return PlainSketch(key, [_vector(row, 0, METRE) for row in rows], [])


def _stored(vector: Vec, steps: int) -> list[int]:
    return [round(part * steps) for part in vector]


def _vector(row: list[int], first: int, steps: int) -> Vec:
    return row[first] / steps, row[first + 1] / steps, row[first + 2] / steps
