"""One drive, from the first frame until everything is put back."""

from time import perf_counter
from typing import ClassVar

import bpy

from ...sim.camera import View
from ...sim.controls import Action, Controls
from ...sim.playback import Playback
from ...sim.race import Race, Setup
from ..courses import read_course
from ..curves import world_matrix
from . import figures, hud
from .viewport import Viewport

FRAME = 1 / 120  # s between timer events; Blender sends at most one for each redraw
KEYS = {
    "W": Action.THROTTLE,
    "UP_ARROW": Action.THROTTLE,
    "S": Action.BRAKE,
    "DOWN_ARROW": Action.BRAKE,
    "A": Action.LEFT,
    "LEFT_ARROW": Action.LEFT,
    "D": Action.RIGHT,
    "RIGHT_ARROW": Action.RIGHT,
    "SPACE": Action.HOOK,
    "R": Action.RESPAWN,
}
STATUS = (
    "W/Up: Thrust    S/Down: Brake    A D/Left Right: Steer    Space (hold): Hook    "
    "R: Respawn    F1: Camera    Esc: Leave"
)


class Session:
    current: ClassVar["Session | None"] = None

    def __init__(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        race = Race(read_course(context.scene, curve), Setup())
        self.view = View.CHASE
        self._origin = world_matrix(curve).translation.copy()
        self._keyboard = Controls(KEYS)
        self.playback = Playback(race, [self._keyboard])

        self._viewport = Viewport(context.area)
        self._workspace = context.workspace
        self._workspace.status_text_set(STATUS)
        self._timer = context.window_manager.event_timer_add(FRAME, window=context.window)
        self._handlers = [
            bpy.types.SpaceView3D.draw_handler_add(self._draw, (stage,), "WINDOW", stage)
            for stage in ("POST_VIEW", "POST_PIXEL")
        ]
        self._last_tick = perf_counter()
        Session.current = self

    def handle(self, event: bpy.types.Event) -> None:
        self._tick()  # first, so that a key counts from when it arrived
        if event.type == "WINDOW_DEACTIVATE":
            self._keyboard.release_all()
        elif event.type == "F1" and event.value == "PRESS" and not event.is_repeat:
            self.view = self.view.following()
        elif event.type in KEYS and event.value == "PRESS":
            self._keyboard.press(event.type)
        elif event.type in KEYS and event.value == "RELEASE":
            self._keyboard.release(event.type)

    def close(self) -> None:
        if Session.current is not self:
            return
        Session.current = None
        for handler in self._handlers:
            bpy.types.SpaceView3D.draw_handler_remove(handler, "WINDOW")
        bpy.context.window_manager.event_timer_remove(self._timer)
        self._workspace.status_text_set(None)
        self._viewport.restore()

    def _tick(self) -> None:
        now = perf_counter()
        self.playback.advance(now - self._last_tick)
        self._last_tick = now
        self._viewport.look_from(
            self.playback.actors[0].shot(self.view, self.playback.share).pose, self._origin
        )

    def _draw(self, stage: str) -> None:
        if bpy.context.region_data != self._viewport.view:
            return
        if stage == "POST_VIEW":
            figures.draw(self.playback, self.view, self._origin)
        else:
            hud.draw(self.playback, self.view, bpy.context)
