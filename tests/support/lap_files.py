"""A small lap file, and the ways in which one gets damaged."""

import zlib
from math import cos, sin

import numpy as np
from hypothesis import strategies as st

from momentum_addon.replay.sketches import Motion, Sketch
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import Tuning
from momentum_addon.sim.laps.conditions import Conditions, car_figures
from momentum_addon.sim.laps.lap_file import Lap, lap_text
from momentum_addon.sim.race.ghosts import GhostSample

ANGLES = np.linspace(0, 5, 12)
ROAD = np.column_stack([90 * np.cos(ANGLES), 60 * np.sin(ANGLES), ANGLES])
ANCHORS = np.array([[5.0, 9.0, 20.0], [-30.0, 4.0, 25.0]])
ROCKS = np.array([[70.0, 70.0, 0.0], [72.0, 73.0, 2.0]])
STAYING = Motion()
ODD_WORDS = [
    *("nan", "NaN", "inf", "-Infinity", "1e999", "1.5", "1,5", "0x10", "+1", "1_0", "--1", "-", ""),
    *("null", "true", '"7"', "[1]", "{}", "[" * 500, "[" * 5000, "%s", "&#0;", "٣", "check", "1 2"),
    *("9" * 15, "-" + "9" * 15, "9" * 19, "9" * 400, "0", "-1", "2", "16", "2500", "36002"),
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
    return Lap(name, [0.25, 0.625, 1.03125], samples)


WHOLE = lap_text(short_lap(), conditions()).encode()
LINES = WHOLE.splitlines()
FIRST_CHECKED = 3  # the lines before it hold the format and the two names


def sealed(lines):
    """The lines as a file, with the checksums that the manual describes."""
    done, words = list(lines[:FIRST_CHECKED]), []
    for line in lines[FIRST_CHECKED:]:
        if line.startswith(b"check "):
            line, words = b"check %d" % zlib.adler32(b"".join(w + b" " for w in words)), []
        else:
            words += line.split()
        done.append(line)
    return b"\n".join(done) + b"\n"


def with_word(line, place, word):
    """The lines, with one word of one replaced."""
    words = LINES[line].split()
    words[place % len(words)] = word.encode()
    return [*LINES[:line], b" ".join(words), *LINES[line + 1 :]]


def _spliced(at, count, new):
    return WHOLE[:at] + new + WHOLE[at + count :]


def _with_lines_repeated(at, count, times):
    return [*LINES[:at], *LINES[at : at + count] * times, *LINES[at + count :]]


_places, _lines = st.integers(0, len(WHOLE) - 2), st.sampled_from(range(len(LINES)))
_words = st.sampled_from(ODD_WORDS) | st.integers(-3000, 3000).map(str)
_edits = st.builds(with_word, _lines, st.integers(0, 10), _words) | st.builds(
    _with_lines_repeated, _lines, st.integers(1, 30), st.sampled_from([0, 2])
)
CUT_SHORT = _places.map(lambda at: WHOLE[:at])
# By a disk, a mail or an editor.
DAMAGED = st.one_of(
    CUT_SHORT,
    st.builds(_spliced, _places, st.integers(0, 3), st.binary(max_size=3)),
    _edits.map(b"\n".join),
    st.binary(max_size=40),
)
# By a program that writes the checksums rightly, and something else wrongly.
MISWRITTEN = _edits.map(sealed)
