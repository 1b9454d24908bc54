"""Bakes a run to keyframes, so that it plays and renders without the extension."""

from itertools import islice
from math import inf
from typing import NamedTuple

import bpy

from ....common.findings import MomentumError
from ....film.director import Director, Take, cut_film
from ....props.model import Props
from ....sim.base.body import Pose
from ....sim.race.camera import VIEW_NAMES, View
from ...base import units
from ...base.curves import world_matrix
from ...props.stand_ins import StandIns
from ..occluders import Occluders, as_rendered
from ..rig import Rig, vehicle_size
from . import marks
from .camera_objects import CameraCut, CameraObjects
from .keying import jumps_in, key_shapes, key_values
from .runs import BakedFrame, Filming, RunToBake
from .sound_strips import add_sound_strip

MAX_KEYS = 200_000  # frames times cars
MAX_PROP_KEYS = 3_000_000  # frames times the parts of props that can move
VIEW_PURPOSES = {
    View.CHASE: "One camera, behind the car",
    View.COCKPIT: "One camera, in the driver's seat",
    View.TOP_DOWN: "One camera, high above the car",
    View.DIRECTOR: "Cut between trackside, chase, onboard and aerial cameras",
}
VIEW_ITEMS = [(v.name, VIEW_NAMES[v], purpose, v.value) for v, purpose in VIEW_PURPOSES.items()]


class BakedRun(NamedTuple):
    collection: bpy.types.Collection
    cuts: list[CameraCut]  # a single view has one
    last_frame: int
    originals: list[bpy.types.Object]  # the props that now have moving copies
    filming: Filming
    seen_from: list[Pose]  # for its sound: the camera that is cut to, at each frame


def bake(
    scene: bpy.types.Scene,
    curve: bpy.types.Object,
    run: RunToBake,
    view: View,
    followed: int = 0,
    seconds: float = inf,
    has_sound: bool = True,
) -> BakedRun:
    """Keys a run, or its first `seconds`, into a new collection, from the scene's first frame.
    The cameras follow the racer whose index is `followed`."""
    if followed >= len(run.racers):
        raise MomentumError(
            f"There is no car {followed + 1} to follow: the run has {len(run.racers)}"
        )
    origin, first = world_matrix(curve).translation, scene.frame_start
    fps = scene.render.fps / scene.render.fps_base
    filming = Filming(fps, view, followed, origin, run.soundtrack() if has_sound else None)
    frames = _frames(run, filming, seconds)
    takes = _direct(scene, run, filming, frames) if view is View.DIRECTOR else []

    collection = bpy.data.collections.new(f"{curve.name} Run")
    scene.collection.children.link(collection)
    cars = []
    for number, racer in enumerate(run.racers):
        rig = Rig(collection, racer, number, scene.momentum.car.body, vehicle=run.vehicle)
        jumps = jumps_in([frame.placings[number] for frame in frames])
        key_values([rig.values(frame.states[number]) for frame in frames], first, jumps)
        cars.append(rig.root)

    moments = [frame.props for frame in frames]
    thrown = len(moments[-1].poses) - len(run.props.bodies)
    stand_ins = StandIns(collection, run.props, origin, thrown)
    throws = {ball: jumps_in(counts) for ball, counts in stand_ins.throws(moments).items()}
    key_values([stand_ins.values(now) for now in moments], first, own_jumps=throws)
    stand_ins.bake_spray(moments, first, fps)
    for obj, points_at in stand_ins.skins:
        key_shapes(obj, points_at, moments, first)

    cameras = CameraObjects(scene, collection, cars[followed], frames, filming)
    cuts = cameras.for_film(takes) if takes else [cameras.for_view(f"{curve.name} Run")]
    units.hold_in_meters(collection)
    marks.mark(collection)
    last = first + len(frames) - 1
    seen_from = _seen_from(frames, view, takes) if has_sound else []
    return BakedRun(collection, cuts, last, stand_ins.originals, filming, seen_from)


def add_sound(scene: bpy.types.Scene, run: BakedRun, is_heard: bool = True) -> list[str]:
    """Adds the strip of a run that was baked with sound. Returns warnings."""
    soundtrack, followed = run.filming.soundtrack, run.filming.followed
    assert soundtrack
    return add_sound_strip(
        scene, run.collection.name, soundtrack, run.seen_from, run.filming.fps, followed, is_heard
    )


def _seen_from(frames: list[BakedFrame], view: View, takes: list[tuple[int, Take]]) -> list[Pose]:
    if not takes:
        return [frame.shot(view).pose for frame in frames]
    stops = [*(index for index, _ in takes[1:]), len(frames)]
    return [
        take.camera.shot(frame.subject).pose
        for (index, take), stop in zip(takes, stops, strict=True)
        for frame in frames[index:stop]
    ]


def _frames(run: RunToBake, filming: Filming, seconds: float) -> list[BakedFrame]:
    _require_room(min(run.seconds, seconds) * filming.fps, len(run.racers), run.props)
    frames = []
    for frame in islice(run.frames(filming), round(min(seconds * filming.fps, 2 * MAX_KEYS))):
        frames.append(frame)
        if len(frames) % 100 == 0:
            _require_room(len(frames), len(run.racers), run.props)
    if len(frames) < 2:
        raise MomentumError("The run is too short to bake")
    return frames


def _require_room(frames: float, cars: int, props: Props) -> None:
    moving = sum(bool(body.mass) for body in props.bodies) + len(props.pools)
    for count, limit, what in ((cars, MAX_KEYS, "cars"), (moving, MAX_PROP_KEYS, "parts of props")):
        if frames * count > limit:
            raise MomentumError(
                f"The run is too long to bake: the limit is {limit:,} frames times {what}"
            )


def _direct(
    scene: bpy.types.Scene, run: RunToBake, filming: Filming, frames: list[BakedFrame]
) -> list[tuple[int, Take]]:
    with as_rendered(bpy.context.view_layer) as objects:
        occluders = Occluders(objects - marks.baked_objects(scene), filming.origin)
    director = Director(occluders.is_blocked, vehicle_size(scene.momentum.car.body, run.vehicle))
    return list(cut_film(director, [frame.subject for frame in frames], filming.fps))
