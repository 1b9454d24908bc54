"""Starting a race of eight bots, as the track and its branches grow together."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from timing import Result, timed

from support import scene
from support.scene import addon

BRANCH_LENGTH, ASIDE = 400.0, 60.0  # m


def with_branches(name: str, count: int) -> Any:
    """Evenly spaced, on alternate sides."""
    curve = scene.reference_curve(name)
    main = addon("blender.sync.tracks").read(curve).main
    splines = addon("blender.base.curves").read_splines(curve)
    for number in range(count):
        start = (number + 0.2) * main.length / count
        rows = main.at(main.stations(start + BRANCH_LENGTH * np.linspace(0, 1, 5)))
        out = ASIDE * (-1) ** number * np.array([0, 0.5, 1, 0.5, 0])[:, None]
        points = rows.position + out * rows.binormal
        reach = np.gradient(points, axis=0) / 3
        reach[[0, -1]] = rows.forward[[0, -1]] * BRANCH_LENGTH / 12
        spline = (points, points - reach, points + reach, np.zeros(5), np.ones(5), False)
        splines.append(addon("track.curve.spline").Spline(*spline))
    track = addon("track.build").build_track(
        splines, addon("track.ribbon.settings").TrackSettings()
    )
    if len(track.branches) != count:
        raise RuntimeError(f"Only {len(track.branches)} of {count} branches joined {name}")
    return track


def start(track: Any) -> None:
    course = addon("course.track_course").TrackCourse(track, addon("sim.base.tuning").Tuning())
    races = addon("replay.recording")
    races.RecordedRace(course, races.Setup(players=0, bots=8, laps=1)).step()


def run() -> Iterator[Result]:
    short, long = with_branches("circuit-5km", 3), with_branches("circuit-50km", 30)
    seconds = timed(partial(start, short), 5)
    yield Result(
        "Start a race, 30 branches on 50 km", timed(partial(start, long), 3), "3 on 5 km", seconds
    )
