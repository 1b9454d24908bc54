"""The runs that can be baked, as what each frame shows."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ....common.findings import MomentumError
from ....props.model import Props
from ....replay.ghosts import Ghost
from ....replay.recording import RecordedRace, Setup
from ....replay.sketches import Motion
from ....sim.base.tuning import STEP, VehicleKind
from ....sim.base.vec import add
from ....sim.race.actors import Actor
from ....sim.race.camera import BOOM, Mount, Shot, View, follow_shot
from ...base.poses import pose_matrix
from ...course.courses import read_course
from ...course.inputs import read_inputs
from ...course.keys import lap_keys, road_sketch
from ...properties import preferences
from ...props.stand_ins import Snapshot, snapshot
from ...sync import track_memory
from ..drive_objects import actor_state
from ..laps import records
from ..rig import RigState

GHOST_LAG = 0.15  # s by which the camera's heading trails a ghost's

BakedFrame = tuple[list[RigState], Shot, Snapshot]


class RunToBake(NamedTuple):
    racers: list[str]
    frames: Callable[[float, View, Vector], Iterator[BakedFrame]]  # by frame rate, view and origin
    seconds: float  # for bots, the least that it could last
    props: Props
    vehicle: VehicleKind


def best_lap_run(scene: bpy.types.Scene, curve: bpy.types.Object) -> RunToBake:
    best = records.best_lap(curve, lap_keys(scene, read_inputs(scene, curve)))
    if best is None:
        raise MomentumError("The track has no best lap yet; drive a whole lap first")
    if not best.is_on_this_road:
        raise MomentumError("The track has changed since its best lap; drive a whole lap first")
    ghost, vehicle = best.lap.ghost, scene.momentum.car.tuning().handling
    return RunToBake(["Best Lap"], partial(_ghost_frames, ghost), ghost.duration, Props(), vehicle)


def bots_run(scene: bpy.types.Scene, curve: bpy.types.Object, bots: int, laps: int) -> RunToBake:
    course, setup = read_course(scene, curve), Setup(0, bots, laps)
    race = RecordedRace(course, setup)
    seconds = race.laps * race.racers[0].timing.lap_length / course.tuning.top_speed
    frames = partial(_race_frames, (race for race in race.steps() if race.time >= 0))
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


def _race_frames(
    steps: Iterable[RecordedRace], fps: float, view: View, origin: Vector
) -> Iterator[BakedFrame]:
    """The camera follows the first racer, who is the player if there is one."""
    actors: list[Actor] = []
    frame = 0
    for count, race in enumerate(steps):
        if not actors:
            actors = [Actor(racer, filmed=not n) for n, racer in enumerate(race.racers)]
            actors[0].shake = preferences.camera_shake()
        for actor in actors:
            actor.step()
        while (share := frame / fps / STEP - count + 1) <= 1:
            states = [
                actor_state(actor, share, origin, visible=bool(n) or view is not View.COCKPIT)
                for n, actor in enumerate(actors)
            ]
            yield states, actors[0].shot(view, share), snapshot(race.world, share)
            frame += 1


def _ghost_frames(ghost: Ghost, fps: float, view: View, origin: Vector) -> Iterator[BakedFrame]:
    for time in np.arange(0, ghost.duration, 1 / fps).tolist():
        pose, earlier = ghost.pose(time), ghost.pose(max(time - GHOST_LAG, 0.0))
        if pose and earlier:
            boom = earlier._replace(position=pose.position)
            eye = add(add(pose.position, boom.up, BOOM[1]), boom.forward, -BOOM[0])
            state = RigState(
                pose_matrix(pose, origin), 1.0, 0.7, body_visible=view is not View.COCKPIT
            )
            yield [state], follow_shot(view, pose, Mount(boom, eye, 0.7)), snapshot(None, 0.0)
