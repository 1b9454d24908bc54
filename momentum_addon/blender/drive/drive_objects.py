"""The cars, moving props and signs of a run, as objects in the scene."""

from collections.abc import Sequence
from functools import partial

import bpy
import mathutils
import numpy as np
from mathutils import Matrix, Vector

from ...common.arrays import Floats
from ...course.track_course import TrackCourse
from ...props.world import SHOTS
from ...sim.base.vec import length
from ...sim.race.actors import Actor
from ...sim.race.ghosts import GhostState
from ..base import units
from ..base.drawing import Rgba
from ..base.poses import Value, pose_matrix
from ..base.undo import datablocks
from ..look.palettes import Color
from ..props.stand_ins import Snapshot, StandIns, set_points
from . import leftovers
from .laps.keeper import ShownGhost
from .rig import Rig, RigState
from .sign_objects import SignQuads, add_signs

SCRAPE = 0.05  # m/s that a wall must take in a step to make sparks
GHOSTS: tuple[Color, ...] = ((0.3, 0.65, 1.0), (1.0, 0.42, 0.06), (0.85, 0.3, 1.0))
# The same colors in sRGB, for the HUD.
GHOST_COLORS: list[Rgba] = [
    (red, green, blue, 1.0)
    for red, green, blue in (mathutils.Color(each).from_scene_linear_to_srgb() for each in GHOSTS)
]
HIDDEN = RigState(Matrix(), body_visible=False)


def actor_state(actor: Actor, share: float, origin: Vector, visible: bool = True) -> RigState:
    racer = actor.racer
    vehicle, anchor = racer.vehicle, racer.hook.anchor
    return RigState(
        matrix=pose_matrix(actor.pose(share), origin),
        throttle=actor.throttle,
        pace=vehicle.speed / vehicle.tuning.top_speed,
        anchor=origin + Vector(anchor.position) if anchor else None,
        sparks=origin + Vector(vehicle.wall_point) if vehicle.wall_impact > SCRAPE else None,
        body_visible=visible,
    )


def ghost_rig_state(ghost: GhostState, top_speed: float, origin: Vector) -> RigState:
    return RigState(
        matrix=pose_matrix(ghost.pose, origin),
        throttle=ghost.throttle,
        pace=length(ghost.velocity) / top_speed,
        anchor=origin + Vector(ghost.anchor) if ghost.anchor else None,
    )


class DriveObjects:
    """The objects that are made for a drive, and all removed after it."""

    def __init__(
        self,
        scene: bpy.types.Scene,
        names: Sequence[str],
        ghosts: int,
        course: TrackCourse,
        signs: SignQuads,
        origin: Vector,
    ) -> None:
        self._top_speed, self._origin = course.tuning.top_speed, origin
        before = datablocks().keys()
        try:
            self.collection = collection = bpy.data.collections.new("Momentum Drive")
            scene.collection.children.link(collection)
            rig = partial(Rig, body=scene.momentum.car.body, vehicle=course.tuning.handling)
            self._rigs = [rig(collection, name, number) for number, name in enumerate(names)]
            self._ghosts = [rig(collection, "Ghost", 0, ghost=color) for color in GHOSTS[:ghosts]]
            self.props = StandIns(collection, course.props, origin, SHOTS)
            add_signs(collection, signs, origin)
            units.hold_in_meters(collection)
        except BaseException:
            self._made = datablocks().keys() - before
            self.remove()
            raise
        self._made = datablocks().keys() - before
        leftovers.mark(self._blocks())
        self.objects = list(collection.all_objects)
        self._shown: dict[tuple[object, int], object] = {}
        self._shapes: dict[bpy.types.Object, Floats] = {}

    def show(self, states: Sequence[RigState], ghosts: Sequence[ShownGhost]) -> None:
        for rig, state in zip(self._rigs, states, strict=True):
            self._set(rig, rig.values(state))
        shown = {n: ghost_rig_state(state, self._top_speed, self._origin) for n, _, state in ghosts}
        for number, rig in enumerate(self._ghosts):
            self._set(rig, rig.values(shown.get(number, HIDDEN)))

    def show_props(self, now: Snapshot) -> None:
        self._set(self.props, self.props.values(now))
        for obj, points_at in self.props.skins:
            points = points_at(now)
            if obj not in self._shapes or not np.array_equal(points, self._shapes[obj]):
                self._shapes[obj] = points
                set_points(obj, points)

    def _set(self, rig: object, values: list[Value]) -> None:
        """Writes the values that have changed, since each write makes Blender evaluate the
        object."""
        for index, (obj, path, value) in enumerate(values):
            if self._shown.get((rig, index)) != value:
                self._shown[rig, index] = value
                setattr(obj, path, value)

    def remove(self) -> None:
        bpy.data.batch_remove(self._blocks())

    def _blocks(self) -> list[bpy.types.ID]:
        return [block for uid, block in datablocks().items() if uid in self._made]
