"""A lap of the playground, against the clock and against the same lap without props."""

from collections.abc import Iterator

import bpy
from timing import Result, timed

from support import scene


def run() -> Iterator[Result]:
    path = scene.addon("blender.edit.scenes").SAMPLE_FOLDER / "playground.blend"
    bpy.ops.wm.open_mainfile(filepath=str(path))
    curve = scene.addon("blender.sync.tracks").active_track(bpy.context)
    course = scene.addon("blender.course.courses").read_course(bpy.context.scene, curve)
    races = scene.addon("replay.recording")
    step = scene.addon("sim.base.tuning").STEP

    def lap() -> tuple[float, float, float]:
        """Seconds that it took, that its busiest second took, and that were raced."""
        race, times = races.RecordedRace(course, races.Setup(0, 1)), []
        while not race.racers[0].timing.laps:
            times.append(timed(race.step, 1))
        second = round(1 / step)
        busiest = max(sum(times[k : k + second]) for k in range(len(times)))
        return sum(times), busiest, race.time

    seconds, busiest, raced = min(lap() for _ in range(3))
    yield Result("A lap of the playground", seconds, "Real time", raced)
    yield Result("Its busiest second", busiest, "Real time", 1.0)
    course = type(course)(course.track, course.tuning, course.markers, course.scenery)
    bare, _, bare_raced = min(lap() for _ in range(3))
    yield Result("One step there", seconds / raced * step, "No props", bare / bare_raced * step)
