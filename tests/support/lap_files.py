"""A small lap file, and the ways in which one gets damaged."""

import gzip
import json
from copy import deepcopy
from math import cos, sin

import numpy as np
from hypothesis import strategies as st

from momentum_addon.replay.lap_files import pack_lap
from momentum_addon.replay.sketches import Motion, Sketch
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import Tuning
from momentum_addon.sim.laps.conditions import Conditions, car_figures
from momentum_addon.sim.laps.lap_file import NamedLap
from momentum_addon.sim.race.ghosts import GhostSample

ANGLES = np.linspace(0, 5, 12)
ROAD = np.column_stack([90 * np.cos(ANGLES), 60 * np.sin(ANGLES), ANGLES])
ANCHORS = np.array([[5.0, 9.0, 20.0], [-30.0, 4.0, 25.0]])
ROCKS = np.array([[70.0, 70.0, 0.0], [72.0, 73.0, 2.0]])
STAYING = Motion()
# As JSON text, since not all of them are JSON.
ODD_VALUES = [
    *("NaN", "Infinity", "-Infinity", "1e999", "-1e999", "1e-999", "9" * 19, "9" * 400, "9" * 5000),
    *("null", "true", '"7"', '""', '"%s"', "[]", "[1]", "[[1, 2, 3]]", "{}", '{"key": 1}'),
    *("[" * 50 + "]" * 50, "[" * 100_000 + "]" * 100_000, "0", "-1", "0.5", "2", "86401"),
    'Object(Node,"script":Resource("res://x.gd"))',
]


def conditions(road=ROAD, anchors=ANCHORS, rocks=ROCKS, motion=STAYING, name="Ring", **tuning):
    return Conditions(
        name,
        Sketch.of([("path", motion.move(road))]).plain,
        Sketch.of(("anchor", motion.move(each[None])) for each in anchors).plain,
        Sketch.of([("rock", motion.move(rocks))]).plain,
        3,
        car_figures(Tuning(**tuning)),
    )


def short_lap(name="Friend"):
    """A second on a circle, with the rope on each anchor in turn."""
    samples = []
    for number in range(22):
        angle = number / 20
        pose = Pose((90 * cos(angle), 90 * sin(angle), 1), (-sin(angle), cos(angle), 0), (0, 0, 1))
        anchor = tuple(ANCHORS[number // 12].tolist()) if number % 12 > 4 else None
        samples.append(GhostSample(pose, number % 3 / 2, anchor))
    return NamedLap(name, [0.25, 0.625, 1.03125], samples)


def packed(text):
    return gzip.compress(text.encode(), mtime=0)


def places_in(value, path=()):
    """The path to every value within one."""
    members = dict(enumerate(value)) if isinstance(value, list) else value
    for key, each in members.items() if isinstance(members, dict) else ():
        yield (*path, key)
        yield from places_in(each, (*path, key))


WHOLE = pack_lap(short_lap(), conditions())
TEXT = gzip.decompress(WHOLE).decode()
DOCUMENT = json.loads(TEXT)
PLACES = list(places_in(DOCUMENT))


def with_value(path, text):
    """The file, with this JSON text at a path. With None, what stood there is left out."""
    holder = document = deepcopy(DOCUMENT)
    for key in path[:-1]:
        holder = holder[key]
    if text is None:
        del holder[path[-1]]
    else:
        holder[path[-1]] = "HERE"
    return packed(json.dumps(document).replace('"HERE"', text or ""))


def _spliced(at, count, new):
    return WHOLE[:at] + new + WHOLE[at + count :]


_bytes = st.sampled_from(range(len(WHOLE)))
# The numbers of the ghost would crowd out the rest.
_paths = st.one_of(st.sampled_from([p for p in PLACES if len(p) == n]) for n in (1, 2, 3, 4))
_values = st.sampled_from([None, *ODD_VALUES]) | st.floats(-3, 3).map(json.dumps)

CUT_SHORT = _bytes.map(lambda at: WHOLE[:at])
# On its way, by a disk or a mail.
DAMAGED = st.one_of(
    CUT_SHORT,
    st.builds(_spliced, _bytes, st.integers(0, 3), st.binary(max_size=3)),
    st.binary(max_size=40),
)
# By a program or a person, before it was packed.
MISWRITTEN = st.builds(with_value, _paths, _values)
UNFINISHED = st.integers(0, len(TEXT) - 1).map(lambda at: packed(TEXT[:at]))
