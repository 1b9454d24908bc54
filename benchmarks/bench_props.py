"""The playground against the clock: a lap, with still and with stirred pools, and the diver."""

from collections.abc import Iterator
from functools import partial

import bpy
from timing import Result, timed

from support import scene


def run() -> Iterator[Result]:
    path = scene.addon("blender.edit.scenes").SAMPLE_FOLDER / "playground.blend"
    bpy.ops.wm.open_mainfile(filepath=str(path))
    curve = scene.addon("blender.sync.tracks").active_track(bpy.context)
    course = scene.addon("blender.course.courses").read_course(bpy.context.scene, curve)
    races, sim = scene.addon("replay.recording"), scene.addon("sim")
    throw, step = scene.addon("props.model").Throw, sim.STEP
    second = round(1 / step)

    def busiest_second(times: list[float]) -> float:
        return max(sum(times[k : k + second]) for k in range(len(times)))

    def lap(is_stirred: bool = False) -> tuple[float, float, float]:
        """Seconds that it took, that its busiest second took, and that were raced."""
        race, times = races.RecordedRace(course, races.Setup(0, 1)), []
        while not race.racers[0].timing.laps:
            if is_stirred and len(times) % (3 * second) == 0:
                for pool in course.props.pools:
                    x, y, z = pool.pose.position
                    race.throw(throw((x + 2, y - race.time / 4, z + 3), (0.0, 0.0, -10.0)))
            times.append(timed(race.step, 1))
        return sum(times), busiest_second(times), race.time

    def dive() -> tuple[float, float, float]:
        """The same for a walker who turns left, runs up the steps and watches."""
        inputs = scene.addon("blender.drive.setups").inputs_for(bpy.context.scene, curve, "WALK")
        on_foot = scene.addon("blender.course.courses").build_course(bpy.context.scene, inputs)
        race, times = races.RecordedRace(on_foot, races.Setup()), []
        while race.time < 10:
            keys = sim.Inputs(throttle=float(not race.world.fired), left_air_brake=True)
            keys = sim.Inputs(steer=-1.0) if race.time < 0.35 else keys
            times.append(timed(partial(race.step, [keys]), 1))
        assert race.world.fired
        return sum(times), busiest_second(times), race.time

    for name, work in (
        ("The walk to the diver, and its splash", dive),
        ("A lap with a ball thrown in each pool every 3 s", partial(lap, True)),
        ("A lap of the playground", lap),
    ):
        seconds, busiest, raced = min(work() for _ in range(3))
        yield Result(name, seconds, "Real time", raced)
        yield Result("Its busiest second", busiest, "Real time", 1.0)
    course = type(course)(course.track, course.tuning, course.markers, course.scenery)
    bare, _, bare_raced = min(lap() for _ in range(3))
    yield Result("One step there", seconds / raced * step, "No props", bare / bare_raced * step)
