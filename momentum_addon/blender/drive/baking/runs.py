"""The runs that can be baked, each as a sequence of frames."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ....common.findings import MomentumError
from ....film.subject import Subject, ghost_subject, racing_subject
from ....props.model import Props
from ....replay.ghosts import Ghost
from ....replay.recording import RecordedRace, Setup
from ....replay.sketches import Motion
from ....sim.base.body import Pose
from ....sim.base.tuning import STEP, VehicleKind
from ....sim.drivers.racer import Racer
from ....sim.race.actors import Actor
from ....sim.race.camera import Shot, View, follow_shot
from ....sim.road.course import Course
from ....sound.soundtrack import Soundtrack
from ...course.courses import read_course
from ...course.inputs import read_inputs
from ...course.keys import road_sketch
from ...properties import preferences
from ...props.stand_ins import Snapshot, snapshot
from ...sync import track_memory
from ..drive_objects import actor_state, ghost_rig_state
from ..laps.table import lap_to_bake
from ..rig import RigState

GHOST_LAG = 0.15  # s by which the camera's heading trails a ghost's
# Seconds that a film goes on after its car's finish: few on an open road, where the car stops dead.
RUN_OUT, SPRINT_RUN_OUT = 1.5, 0.05


class Filming(NamedTuple):
    """How a run is to be seen and heard."""

    fps: float
    view: View
    followed: int  # an index into its racers
    origin: Vector
    soundtrack: Soundtrack | None


class BakedFrame(NamedTuple):
    states: list[RigState]
    placings: list[int]  # how often each racer has been put down somewhere else
    subject: Subject
    seat: Pose  # of the racer that is followed
    props: Snapshot

    def shot(self, view: View) -> Shot:
        return follow_shot(view, self.seat, self.subject.mount)


class RunToBake(NamedTuple):
    racers: list[str]
    frames: Callable[[Filming], Iterator[BakedFrame]]
    seconds: float  # for bots, the least that it could last
    props: Props
    vehicle: VehicleKind
    soundtrack: Callable[[], Soundtrack] = Soundtrack  # a race fills an empty one as it runs


def lap_run(scene: bpy.types.Scene, curve: bpy.types.Object, selected: bool) -> RunToBake:
    """Returns the run of the best lap's ghost, or of the selected lap's."""
    name, ghost = lap_to_bake(scene, curve, selected)
    course = read_course(scene, curve)
    frames, tuning = partial(_ghost_frames, ghost, course), course.tuning
    soundtrack = partial(Soundtrack.of_ghost, ghost, tuning)
    return RunToBake([name], frames, ghost.duration, Props(), tuning.handling, soundtrack)


def bots_run(scene: bpy.types.Scene, curve: bpy.types.Object, bots: int, laps: int) -> RunToBake:
    course, setup = read_course(scene, curve), Setup(0, bots, laps)
    race = RecordedRace(course, setup)
    seconds = race.laps * race.racers[0].timing.lap_length / course.tuning.top_speed
    frames = partial(_bots_frames, race)
    names = [racer.name for racer in race.racers]
    return RunToBake(names, frames, seconds, course.props, course.tuning.handling)


def last_run(scene: bpy.types.Scene, curve: bpy.types.Object) -> RunToBake:
    recording = track_memory.of(curve).last_run
    if recording is None:
        raise MomentumError("This track has not been driven since the file was opened")
    course, seconds = recording.course, len(recording.inputs) * STEP
    driven = road_sketch(course.track).encode()
    if not road_sketch(read_inputs(scene, curve).track).matches(driven, Motion()):
        raise MomentumError("The track has changed since the last drive; drive it again")
    frames = partial(_race_frames, recording.replay())
    names = [racer.name for racer in RecordedRace(course, recording.setup).racers]
    return RunToBake(names, frames, seconds, course.props, course.tuning.handling)


def _bots_frames(race: RecordedRace, filming: Filming) -> Iterator[BakedFrame]:
    """Yields the whole race for a single view, or for a film the countdown to its car's finish."""
    if filming.view is View.DIRECTOR:
        return _race_frames(_until_after_finish(race, race.racers[filming.followed]), filming)
    return _race_frames((race for race in race.steps() if race.time >= 0), filming)


def _until_after_finish(race: RecordedRace, racer: Racer) -> Iterator[RecordedRace]:
    steps_left = round((RUN_OUT if race.course.road.main.closed else SPRINT_RUN_OUT) / STEP)
    while steps_left:
        race.step()
        yield race
        steps_left -= racer.finish_time is not None or racer.has_retired


def _race_frames(steps: Iterable[RecordedRace], filming: Filming) -> Iterator[BakedFrame]:
    fps, view, followed, origin, soundtrack = filming
    actors: list[Actor] = []
    frame = 0
    for count, race in enumerate(steps):
        if not actors:
            actors = [Actor(racer, filmed=n == followed) for n, racer in enumerate(race.racers)]
            actors[followed].shake = preferences.camera_shake()
        for actor in actors:
            actor.step()
        if soundtrack:
            soundtrack.add_step(race)
        while (share := frame / fps / STEP - count + 1) <= 1:
            states = [
                actor_state(actor, share, origin, n != followed or view is not View.COCKPIT)
                for n, actor in enumerate(actors)
            ]
            yield BakedFrame(
                states,
                [actor.placings for actor in actors],
                racing_subject(race, actors[followed], share, frame / fps),
                actors[followed].seat(share),
                snapshot(race.world, share),
            )
            frame += 1


def _ghost_frames(ghost: Ghost, course: Course, filming: Filming) -> Iterator[BakedFrame]:
    subject = None
    for time in np.arange(0, ghost.duration, 1 / filming.fps).tolist():
        now, earlier = ghost.state(time), ghost.state(max(time - GHOST_LAG, 0.0))
        if now and earlier:
            subject = ghost_subject(course, now, earlier.pose, time, subject)
            subject = subject._replace(has_finished=time + 2 / filming.fps > ghost.duration)
            state = ghost_rig_state(now, course.tuning.top_speed, filming.origin)
            state = state._replace(body_visible=filming.view is not View.COCKPIT)
            yield BakedFrame([state], [subject.placings], subject, now.pose, snapshot(None, 0.0))
