"""Bakes a run to keyframes, so that it plays and renders without the extension."""

import bpy

from ....common.findings import MomentumError
from ....props.model import Props
from ....sim.race.camera import VIEW_NAMES, Shot, View
from ...base import units
from ...base.curves import world_matrix
from ...base.poses import Value, camera_matrix
from ...props.stand_ins import StandIns
from ...stage import photo
from ..rig import Rig
from ..viewport import FAR, NEAR
from .keying import key_shapes, key_values
from .runs import RunToBake

BAKED = "momentum_baked"  # on the collection of a run, which an export leaves behind
MAX_KEYS = 200_000  # frames times cars
MAX_PROP_KEYS = 3_000_000  # frames times the parts of props that can move
HALF_SENSOR = 18.0  # mm
VIEW_ITEMS = [
    (view.name, VIEW_NAMES[view], "", view.value) for view in View if view is not View.FREE
]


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
        key_values([rig.values(states[number]) for states, *_ in kept], scene.frame_start)

    moments = [now for *_, now in kept]
    stand_ins = StandIns(collection, props, origin, len(moments[-1].poses) - len(props.bodies))
    key_values([stand_ins.values(now) for now in moments], scene.frame_start)
    for obj, points_at in stand_ins.skins:
        key_shapes(obj, points_at, moments, scene.frame_start)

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

    key_values([camera_values(shot) for _, shot, _ in kept], scene.frame_start)
    return camera, scene.frame_start + len(kept) - 1, stand_ins.originals


def hide(objects: list[bpy.types.Object]) -> None:
    for obj in objects:
        obj.hide_render = True
        if obj.visible_get():
            obj.hide_set(True)
