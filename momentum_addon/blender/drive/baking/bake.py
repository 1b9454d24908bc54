"""Bakes a run to keyframes, so that it plays and renders without the extension."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import ceil
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ....common.arrays import Floats
from ....common.findings import MomentumError
from ....props.model import Props
from ....replay.ghosts import Ghost
from ....replay.recording import RecordedRace, Setup
from ....replay.sketches import Motion
from ....sim.base.tuning import STEP, VehicleKind
from ....sim.base.vec import add
from ....sim.race.actors import Actor
from ....sim.race.camera import BOOM, VIEW_NAMES, Mount, Shot, View, follow_shot
from ...base import compat, units
from ...base.curves import world_matrix
from ...base.poses import Value, camera_matrix, pose_matrix
from ...course.courses import read_course
from ...course.inputs import read_inputs
from ...course.keys import lap_keys, road_sketch
from ...properties import preferences
from ...props.stand_ins import Snapshot, StandIns, set_points, snapshot
from ...stage import photo
from ...sync import track_memory
from ..drive_objects import actor_state
from ..laps import records
from ..rig import Rig, RigState
from ..viewport import FAR, NEAR

BAKED = "momentum_baked"  # on the collection of a run, which an export leaves behind
MAX_KEYS = 200_000  # frames times cars
MAX_PROP_KEYS = 3_000_000  # frames times the parts of props that can move
MAX_SHAPES = 600  # shape keys for a banner, a dummy or a pool; a longer stir is thinned
HALF_SENSOR = 18.0  # mm
GHOST_LAG = 0.15  # s by which the camera's heading trails a ghost's
LINEAR = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value
VIEW_ITEMS = [
    (view.name, VIEW_NAMES[view], "", view.value) for view in View if view is not View.FREE
]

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


def _require_room(frames: float, cars: int, props: Props) -> None:
    moving = sum(bool(body.mass) for body in props.bodies) + len(props.pools)
    for count, limit, what in ((cars, MAX_KEYS, "cars"), (moving, MAX_PROP_KEYS, "parts of props")):
        if frames * count > limit:
            raise MomentumError(
                f"The run is too long to bake: the limit is {limit:,} frames times {what}"
            )


def bake(
    scene: bpy.types.Scene, curve: bpy.types.Object, run: RunToBake, view: str
) -> tuple[bpy.types.Object, int, list[bpy.types.Object]]:
    """Keys a run into a new collection, from the first frame. `view` is one of `VIEW_ITEMS`.

    Returns the camera, the last frame, and the props that now have moving copies.
    """
    name, origin = f"{curve.name} Run", world_matrix(curve).translation
    racers, props, fps = run.racers, run.props, scene.render.fps / scene.render.fps_base
    _require_room(run.seconds * fps, len(racers), props)
    kept = []
    for frame in run.frames(fps, View[view], origin):
        kept.append(frame)
        if len(kept) % 100 == 0:
            _require_room(len(kept), len(racers), props)
    if len(kept) < 2:
        raise MomentumError("The run is too short to bake")
    collection = bpy.data.collections.new(name)
    collection[BAKED] = True
    scene.collection.children.link(collection)
    for number, racer in enumerate(racers):
        rig = Rig(collection, racer, number, scene.momentum.car.body, vehicle=run.vehicle)
        _key([rig.values(states[number]) for states, *_ in kept], scene.frame_start)

    moments = [now for *_, now in kept]
    stand_ins = StandIns(collection, props, origin, len(moments[-1].poses) - len(props.bodies))
    _key([stand_ins.values(now) for now in moments], scene.frame_start)
    for obj, points_at in stand_ins.skins:
        _key_shapes(obj, points_at, moments, scene.frame_start)

    camera = bpy.data.objects.new(f"{name} Camera", bpy.data.cameras.new(f"{name} Camera"))
    camera.rotation_mode = "QUATERNION"
    photo.clip(camera.data, NEAR, FAR)
    collection.objects.link(camera)
    units.hold_in_metres(collection)

    def camera_values(shot: Shot) -> list[Value]:
        location, rotation, _ = camera_matrix(shot.pose, origin).decompose()
        lens = HALF_SENSOR * shot.zoom(scene.render.resolution_x / scene.render.resolution_y)
        return [
            (camera, "location", location),
            (camera, "rotation_quaternion", rotation),
            (camera.data, "lens", lens),
        ]

    _key([camera_values(shot) for _, shot, _ in kept], scene.frame_start)
    return camera, scene.frame_start + len(kept) - 1, stand_ins.originals


def hide(objects: list[bpy.types.Object]) -> None:
    for obj in objects:
        obj.hide_render = True
        if obj.visible_get():
            obj.hide_set(True)


def _key_shapes(
    obj: bpy.types.Object,
    points_at: Callable[[Snapshot], Floats],
    moments: list[Snapshot],
    first: int,
) -> None:
    """Keys a mesh with absolute shape keys, one for each frame in which it moved."""
    moved, last = [0], points_at(moments[0])
    set_points(obj, last)
    for frame, now in enumerate(moments):
        if not np.array_equal(points := points_at(now), last):
            moved.append(frame)
            last = points
    if len(moved) == 1:
        return
    chosen = np.unique(
        np.append(np.arange(0, len(moved), ceil(len(moved) / MAX_SHAPES)), len(moved) - 1)
    )
    times = []
    for index in chosen.tolist():
        key = obj.shape_key_add(name=f"Frame {first + moved[index]}", from_mix=False)
        key.data.foreach_set("co", points_at(moments[moved[index]]).astype(np.float32).ravel())
        key.interpolation = "KEY_LINEAR"
        times.append(key.frame)
    keys = obj.data.shape_keys
    keys.use_relative = False
    moves_so_far = np.searchsorted(moved, np.arange(len(moments)), "right") - 1
    _key([[(keys, "eval_time", time)] for time in np.interp(moves_so_far, chosen, times)], first)


def _key(frames: list[list[Value]], first: int) -> None:
    for channel in zip(*frames, strict=True):
        block, path, value = channel[0]
        setattr(block, path, value)
        values = np.array([value for _, _, value in channel], dtype=np.float64).reshape(
            len(channel), -1
        )
        if path == "rotation_quaternion":  # q and -q are one rotation, but not one blend
            flips = np.cumsum((values[1:] * values[:-1]).sum(axis=1) < 0) % 2
            values[1:] *= 1 - 2 * flips[:, None]
        if (values == values[0]).all():
            continue
        block.keyframe_insert(path, frame=first)
        for curve in compat.fcurves(block):
            if curve.data_path == path:
                _fill(curve, values[:, curve.array_index], first)


def _fill(curve: bpy.types.FCurve, values: np.ndarray, first: int) -> None:
    moving = np.diff(values) != 0
    frames = np.flatnonzero(np.append(True, moving) | np.append(moving, True))
    points = curve.keyframe_points
    points.add(len(frames) - len(points))
    points.foreach_set(
        "co", np.column_stack([frames + first, values[frames]]).astype(np.float32).ravel()
    )
    points.foreach_set("interpolation", np.full(len(frames), LINEAR, dtype=np.int32))
    curve.update()
