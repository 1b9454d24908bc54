"""Checking a track, against the time that its lap takes to drive.

With TUM's circuits in place, eight bots also race each one, and a respawn is an error.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from timing import Result, timed

from support import scene, tum
from support.scene import addon


def _course(track: Any) -> Any:
    return addon("course.track_course").TrackCourse(track, addon("sim.base.tuning").Tuning())


def _check(track: Any) -> Any:
    return addon("analysis.checks.check").check_with_drivers(_course(track))


def _lap(course: object) -> None:
    race = addon("sim").Race(course, players=0, bots=1)
    while not race.racers[0].timing.laps:
        race.step()


def _racing_line(course: object) -> None:
    addon("course.racing_line").predict(addon("course.strategy").Strategy(course, False).fastest())


def run() -> Iterator[Result]:
    short = addon("blender.sync.tracks").evaluate(scene.reference_curve("circuit-5km"))
    seconds = timed(partial(_check, short), 5)
    yield Result("Check 5 km", seconds, "Its lap", _check(short).lap.time)
    course = _course(short)
    addon("common.work").to_the_end(addon("course.strategy").bake_plans(course))
    yield Result("Check 5 km", seconds, "Simulating the bot's lap", timed(partial(_lap, course), 5))
    line = partial(_racing_line, _course(short))
    yield Result("Racing line of 5 km", timed(line, 5), "Check 5 km", seconds)
    if tum.FILES:
        yield _real_circuits()


def _real_circuits() -> Result:
    lines, races = addon("layouts.importers.layout"), addon("replay.recording")
    seconds = simulated = 0.0
    for file in tum.FILES:
        layout = lines.make_layout(
            addon("layouts.importers.csv_reader").read_csv(file), lines.ImportOptions()
        )
        settings = addon("track.ribbon.settings").TrackSettings(width=layout.width)
        course = _course(addon("track.build").build_track([layout.spline], settings))
        race = races.RecordedRace(course, races.Setup(players=0, bots=8, laps=1))
        seconds += timed(partial(list, race.steps()), 1)
        simulated += race.time
        if not race.is_over or any(racer.respawns for racer in race.racers):
            raise RuntimeError(f"The bots did not all lap {file.stem} without a respawn")
    return Result(f"Eight bots lap {len(tum.FILES)} circuits", seconds, "Those races", simulated)
