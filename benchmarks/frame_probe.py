"""Runs in the window that `frame` opens, and times each call that Blender makes to a drive."""

from collections.abc import Callable
from time import thread_time
from typing import Any

import bpy

from support.scene import addon

FRAME = 1 / 60  # s
SKIP = 3.0  # s raced off the clock before each stretch, so that they cover a lap


class Probe:
    """The drive's clock is made to move 1/60 s a frame, so each has two steps and no catching up.
    Times are the thread's CPU time, which leaves out waiting for the window or for a core."""

    STRETCHES, STRETCH = 20, 30  # runs of frames, and the frames in each

    def __init__(self) -> None:
        self.frames: list[float] = []  # s
        self._spent = 0.0
        self._is_due = False  # the timer has ticked, and that frame is not yet drawn
        session = addon("blender.drive.session")
        session.perf_counter = lambda: (len(self.frames) + self._is_due) * FRAME
        operator = bpy.types.MOMENTUM_OT_drive
        modal, draw = self._timed(operator.modal), self._timed(session.Session._draw)
        updates = bpy.app.handlers.depsgraph_update_post
        timed_updates = [self._timed(handler) for handler in updates]

        def on_update(scene: Any, depsgraph: Any) -> None:
            for handler in timed_updates:
                handler(scene, depsgraph)

        def on_event(running: Any, context: Any, event: Any) -> set[str]:
            self._is_due |= event.type == "TIMER"
            return modal(running, context, event)

        def on_draw(drive: Any) -> None:
            draw(drive)
            if self._is_due:
                self._end_frame(drive)

        updates[:] = [on_update]
        operator.modal, session.Session._draw = on_event, on_draw

    def _timed(self, work: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any) -> Any:
            start = thread_time()
            result = work(*arguments)
            self._spent += thread_time() - start
            return result

        return timed

    def _end_frame(self, drive: Any) -> None:
        if len(self.frames) % self.STRETCH == 0:
            for _ in range(round(SKIP / FRAME)):
                drive.playback.advance(FRAME)
        self.frames.append(self._spent)
        self._spent, self._is_due = 0.0, False
