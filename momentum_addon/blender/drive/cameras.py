"""What a drive is seen through: the view, the racers that it follows, and the free camera."""

from functools import cached_property
from math import atan2

import bpy
from mathutils import Vector

from ...film.cameras import Trackside
from ...film.live import LiveDirector
from ...props.model import Throw
from ...replay.playback import Playback
from ...replay.recording import Setup
from ...sim.base.vec import add, scale
from ...sim.race.camera import FreeCamera, Shot, View
from ..properties import preferences
from . import leftovers
from .hud.drawing import stick_circle
from .input.keyboard import Keyboard
from .occluders import Occluders
from .rig import vehicle_size
from .viewport import Pane

LOOK_RATE = 1.6  # rad/s of the free camera, with the mouse at the edge of its circle
LOOK_DEAD_ZONE = 0.25
THROW_SPEED = 45.0  # m/s
READY_TRIANGLES = 200_000  # prepared before the director's first shot; the rest on demand


class Cameras:
    subjects: list[int]  # the racer that each pane follows

    def __init__(
        self, scene: bpy.types.Scene, origin: Vector, setup: Setup, keyboard: Keyboard
    ) -> None:
        self._scene, self._origin = scene, origin
        self._keyboard, self._players = keyboard, setup.players
        self._stick = Vector((0.0, 0.0))
        self._free = FreeCamera((0.0, 0.0, 0.0), 0.0, 0.0)
        self._views = [View.CHASE, View.COCKPIT, View.TOP_DOWN]
        self._views += [View.FREE] * (setup.players < 2) + [View.DIRECTOR] * (not setup.players)
        # A modeled driver, or one place on the road, is watched to study it.
        is_a_show = not (setup.players or setup.model or setup.start)
        self.view = View.DIRECTOR if is_a_show else View.CHASE

    def start(self, playback: Playback) -> None:
        """Follows the players of a new race, or its first bot."""
        self._playback = playback
        self._director: LiveDirector | None = None
        for actor in playback.actors:
            actor.shake = preferences.camera_shake()
        self.subjects = list(range(max(self._players, 1)))

    @property
    def is_free(self) -> bool:
        """Whether the first player's controls fly the camera instead of their car."""
        return self.view is View.FREE

    @property
    def stands_apart(self) -> bool:
        """Whether the camera stands apart from the cars, and so hears them all go by."""
        take = self._director.take if self._director and self.view is View.DIRECTOR else None
        return self.is_free or bool(take and isinstance(take.camera, Trackside))

    @property
    def seen_from_inside(self) -> list[int]:
        """The racers whose bodies would be in the way."""
        return self.subjects if self.view is View.COCKPIT and len(self.subjects) == 1 else []

    @property
    def stick(self) -> Vector | None:
        """The mouse in its circle, from -1 to 1, if it steers anything."""
        if self.is_free:
            return self._stick
        controls = self._keyboard.controls[0]  # where a gamepad's stick may have taken over
        is_steered = self._keyboard.uses_mouse and self._players
        return Vector((controls.stick, controls.stick_up)) if is_steered else None

    def next_car(self) -> None:
        if self._players < 2:
            actors = self._playback.actors
            self.subjects = [(self.subjects[0] + 1) % len(actors)]
            for number, actor in enumerate(actors):
                actor.film(number in self.subjects)

    def next_view(self) -> None:
        self.view = self._views[(self._views.index(self.view) + 1) % len(self._views)]
        if self.is_free:
            position, (x, y, _), _ = self._playback.actors[self.subjects[0]].shot(View.CHASE).pose
            self._free = FreeCamera(position, atan2(x, y), -0.15)
            self._stick.zero()
            self._keyboard.release_all()  # or the throttle would fly it off at once
        self._keyboard.controls[0].stick = self._keyboard.controls[0].stick_up = 0.0

    def move_stick(self, mouse: Vector, pane: Pane) -> None:
        """Sets the stick from the mouse, which is in the pixels of the pane's region."""
        middle, radius = stick_circle(pane)
        stick = (mouse - middle) / radius
        self._stick = stick / max(stick.length, 1.0)
        if self._keyboard.uses_mouse and not self.is_free:
            self._keyboard.controls[0].stick = self._stick.x
            self._keyboard.controls[0].stick_up = self._stick.y

    def throw(self) -> None:
        """Throws a ball from the free camera."""
        if self.is_free:
            position, forward, _ = self._free.shot.pose
            ball = Throw(add(position, forward, 3.0), scale(forward, THROW_SPEED))
            self._playback.race.throw(ball)

    def fly(self, seconds: float) -> None:
        """Moves the free camera, which also flies while the race is paused."""
        if not self.is_free:
            return
        seconds = min(seconds, 0.25)
        if self._stick.length > LOOK_DEAD_ZONE:
            past_dead_zone = self._stick * (1 - LOOK_DEAD_ZONE / self._stick.length)
            turn = past_dead_zone * LOOK_RATE * seconds
            self._free.look(turn.x, turn.y)
        controls, rate = self._keyboard.controls[0], LOOK_RATE * seconds
        self._free.look(controls.gamepad.right_x * rate, controls.gamepad.right_y * rate)
        self._free.fly(controls.unsmoothed(), seconds)

    def shots(self) -> list[Shot]:
        """Returns the shot of each pane."""
        if self.is_free:
            return [self._free.shot]
        actors, share = self._playback.actors, self._playback.share
        if self.view is not View.DIRECTOR:
            return [actors[subject].shot(self.view, share) for subject in self.subjects]
        race = self._playback.race
        if not self._director:
            size = vehicle_size(self._scene.momentum.car.body, race.course.tuning.handling)
            self._director = LiveDirector(race, self._occluders.is_blocked, size)
        return [self._director.shot(actors[self.subjects[0]], share)]

    @cached_property
    def _occluders(self) -> Occluders:
        """The scene as it is when the director first sees it, without the drive's own objects."""
        objects = {obj for obj in self._scene.objects if leftovers.NOTE not in obj}
        occluders = Occluders(objects, self._origin)
        occluders.prepare(READY_TRIANGLES)
        return occluders
