"""One drive, from the first frame until everything is put back."""

import gc
from contextlib import AbstractContextManager, ExitStack, suppress
from math import inf
from time import perf_counter
from typing import ClassVar

import bpy
import numpy as np

from ...common.findings import MomentumError
from ...course.track_course import TrackCourse
from ...replay.playback import InputSource, Playback
from ...replay.recording import RecordedRace, Setup
from ...replay.sketches import Motion
from ...sim.base.tuning import Inputs, VehicleKind
from ...sim.laps.sketches import TOLERANCE
from ..base.curves import world_matrix
from ..course.courses import build_course
from ..course.inputs import CourseInputs
from ..course.keys import lap_keys, road_sketch
from ..look.patterns import set_clock
from ..props.stand_ins import conceal, reveal, snapshot
from ..sync import track_memory
from . import leftovers, setups
from .baking.marks import baked_objects
from .cameras import Cameras
from .drive_objects import DriveObjects, actor_state
from .hud.drawing import Hud
from .hud.status import read_status
from .input.gamepads import Gamepads
from .input.keyboard import Keyboard
from .laps.keeper import LapKeeper
from .sign_objects import quads_of
from .sound.live import LiveSound
from .viewport import Pane, Viewport

FRAME = 1 / 120  # s between timer events; Blender sends at most one for each redraw


class Session:
    current: ClassVar["Session | None"] = None
    paused: bool

    def __init__(
        self,
        context: bpy.types.Context,
        curve: bpy.types.Object,
        inputs: CourseInputs,
        course: TrackCourse,
        setup: Setup,
    ) -> None:
        self._scene, self._curve, self._course, self._setup = context.scene, curve, course, setup
        self._origin, self._window, self._area = inputs.origin, context.window, context.area
        self._hud = Hud(course, self._origin)
        self._signs = quads_of(course)
        self._keyboard = Keyboard(setup.players, course.tuning.handling)
        self._keys = lap_keys(self._scene, inputs)
        is_timed = course.tuning.handling is not VehicleKind.ON_FOOT
        has_ghosts = bool(setup.players and self._scene.momentum.race.show_ghost)
        self.laps = LapKeeper(curve, self._keys, is_timed, has_ghosts)
        self._drawn = inputs.track
        self._pane: Pane | None = None
        self.cameras = Cameras(self._scene, self._origin, setup, self._keyboard)
        self._sound = LiveSound()
        self.stored_a_record = False
        self.failure: Exception | None = None  # from drawing, where it cannot end the drive
        self._restart()

        # Undone in reverse, even if a later step here, or another undoing, fails.
        with ExitStack() as undo:
            self._gamepads = Gamepads(self._keyboard, setup.players)
            undo.callback(self._gamepads.close)
            self._staging = undo.enter_context(ExitStack())
            self._stage()
            context.workspace.status_text_set(self._gamepads.status_text())
            undo.callback(context.workspace.status_text_set, None)
            timer = context.window_manager.event_timer_add(FRAME, window=context.window)
            undo.callback(context.window_manager.event_timer_remove, timer)
            space = bpy.types.SpaceView3D
            drawing = space.draw_handler_add(self._draw, (), "WINDOW", "POST_PIXEL")
            undo.callback(space.draw_handler_remove, drawing, "WINDOW")
            for handlers, handler in (
                (bpy.app.handlers.load_pre, stop),
                (bpy.app.handlers.undo_pre, stop),
                (bpy.app.handlers.redo_pre, stop),
                (bpy.app.handlers.save_pre, self._step_aside),
                (bpy.app.handlers.save_post, self._come_back),
                (bpy.app.handlers.save_post_fail, self._come_back),
            ):
                handlers.append(handler)
                undo.callback(handlers.remove, handler)
            self._sound.open()
            undo.callback(self._sound.close)
            gc.freeze()  # or a full collection would go over the whole course, and drop frames
            undo.callback(gc.unfreeze)
            self._undo = undo.pop_all()
        Session.current = self

    def _stage(self) -> None:
        """Sets up the part of a drive that a saved file would hold: its objects and its
        viewport."""
        undo, scene, course = self._staging, self._scene, self._course
        self._viewport = Viewport(
            self._area, float(np.ptp(course.track.main.position, axis=0).max())
        )
        undo.callback(self._viewport.restore)
        names, ghosts = [racer.name for racer in self.race.racers], self.laps.ghost_count
        self._objects = DriveObjects(scene, names, ghosts, course, self._signs, self._origin)
        undo.callback(self._objects.remove)
        hidden = conceal([*self._objects.props.originals, *baked_objects(scene)])
        undo.callback(reveal, hidden, bpy.context.view_layer)
        self._viewport.adopt(self._objects.objects)
        undo.callback(set_clock, scene.session_uid, 0.0)
        leftovers.note(self._objects.collection, self._viewport, hidden)
        self._show()

    def _step_aside(self, *_: object) -> None:
        """Takes the drive out of the scene until `_come_back`, as for a save. The race waits."""
        self._gamepads.stop_rumble()
        with self._in_window():
            self._staging.close()

    def _come_back(self, *_: object) -> None:
        try:
            if not self.is_orphaned:
                with self._in_window():
                    self._stage()
        except Exception as error:  # noqa: BLE001  `handle` raises it again
            self.failure = error
        self._last_tick = perf_counter()

    def _in_window(self) -> AbstractContextManager[object]:
        """Overrides the context with the drive's window, which a timer or a save may not have."""
        return bpy.context.temp_override(window=self._window)

    @property
    def race(self) -> RecordedRace:
        return self.playback.race

    @property
    def is_orphaned(self) -> bool:
        """Whether the track or the viewport has been taken away."""
        with suppress(ReferenceError):
            return (
                self._scene.objects.get(self._curve.name) != self._curve or self._viewport.is_gone
            )
        return True

    @property
    def has_lost_its_road(self) -> bool:
        """Whether an animation, a script or another window has changed the road that is drawn."""
        if (world_matrix(self._curve).translation - self._origin).length > TOLERANCE:
            return True
        track = track_memory.of(self._curve).track
        if track and track is not self._drawn:
            if not road_sketch(track).matches(self._keys.road.encode(), Motion()):
                return True
            self._drawn = track
        return False

    def handle(self, event: bpy.types.Event) -> None:
        if self.failure:
            raise self.failure
        commands = self._gamepads.handle(event, self.paused)  # they moved before this tick
        self._advance()  # before the keys, so that one counts from when it arrived
        for command in (*commands, self._keyboard.handle(event)):
            self._obey(command)
        if event.type == "MOUSEMOVE" and self._pane:
            self.cameras.move_stick(self._viewport.mouse(event), self._pane)
        elif event.type == "LEFTMOUSE" and event.value == "PRESS":
            self.cameras.throw()
        elif event.type == "TIMER":
            self._show()
            self._sound.play(self.cameras, self._filmed[0].pose, self.paused)

    def close(self) -> None:
        if Session.current is self:
            Session.current = None
            with self._undo, suppress(ReferenceError):
                if self.race.time > 0:
                    track_memory.of(self._curve).last_run = self.race.recording

    def _obey(self, command: str | None) -> None:
        match command:
            case "camera":
                self.cameras.next_view()
            case "next_car":
                self.cameras.next_car()
            case "pause":
                self.paused = not self.paused
                self._gamepads.stop_rumble()
            case "restart":
                self._restart()

    def _restart(self) -> None:
        race = RecordedRace(self._course, self._setup)
        drivers: list[InputSource] = [self._drive_first, *self._keyboard.controls[1:]]
        self.playback = Playback(race, drivers[: self._setup.players])
        self.cameras.start(self.playback)
        self.laps.start(self.playback)
        self._sound.start(race)
        self.paused = False
        self._last_tick = inf  # the race waits for the next event, while all is set up and drawn

    def _drive_first(self) -> Inputs:
        return Inputs() if self.cameras.is_free else self._keyboard.controls[0]()

    def _advance(self) -> None:
        now = perf_counter()
        seconds, self._last_tick = max(now - self._last_tick, 0.0), now
        self.cameras.fly(seconds)
        if not self.paused:
            events = self.playback.advance(seconds)
            self._sound.note(events)
            self._gamepads.follow(self.race, events, seconds)
        if self.laps.store_laps():
            self.stored_a_record = True
            if not (bpy.data.is_dirty or bpy.app.background):
                self._mark_unsaved()

    def _mark_unsaved(self) -> None:
        """Marks the file as changed, so that quitting asks first.

        Only an undo step does that, and the step must hold no cars.
        """
        self._step_aside()
        bpy.ops.ed.undo_push(message="Best Lap")
        self._come_back()

    def _show(self) -> None:
        playback, cameras = self.playback, self.cameras
        self._filmed, inside = cameras.shots(), cameras.seen_from_inside
        states = [
            actor_state(actor, playback.share, self._origin, visible=number not in inside)
            for number, actor in enumerate(playback.actors)
        ]
        self.laps.move_ghosts()
        self._objects.show(states, self.laps.ghosts)
        self._objects.show_props(snapshot(self.race.world, playback.share))
        set_clock(self._scene.session_uid, self.race.time)
        statuses = [read_status(playback, n, self.laps, self.paused) for n in cameras.subjects]
        self._statuses = self._gamepads.with_notices(statuses, self.paused)
        self._viewport.look(self._filmed, self._origin)

    def _draw(self) -> None:
        context = bpy.context
        if context.region_data != self._viewport.view or self.failure:
            return
        try:
            panes = self._viewport.panes(context, self._filmed, self._origin)
            self._pane, ui_scale = panes[0], context.preferences.system.ui_scale
            for number, (pane, status) in enumerate(zip(panes, self._statuses, strict=True)):
                stick = self.cameras.stick if number == 0 else None
                keys = self._gamepads.driving_hints(number + 1) if len(panes) > 1 else ""
                results_hints = self._gamepads.results_hints(number + 1) if status.results else ""
                self._hud.draw(
                    pane, status, self.cameras.view, stick, ui_scale, keys, results_hints
                )
        except Exception as error:  # noqa: BLE001  `handle` raises it again
            self.failure = error


def start(
    context: bpy.types.Context,
    curve: bpy.types.Object,
    mode: str,
    from_selection: bool = False,
    place: tuple[int, float] | None = None,
) -> Session:
    """Starts a drive: on the grid, at the selected point, or at a path and a distance along it."""
    viewports = [area for area in context.screen.areas if area.type == "VIEW_3D"]
    if not viewports:
        raise MomentumError("Driving needs a 3D Viewport in this window")
    largest = max(viewports, key=lambda area: area.width * area.height)
    setups.update_road(curve)
    inputs = setups.inputs_for(context.scene, curve, mode)
    course = build_course(context.scene, inputs)
    if from_selection:
        place = setups.selected_place(curve, inputs.track)
    flying_start = setups.flying_start(course, *place) if place else None
    setup = setups.read_setup(context.scene, mode, flying_start)
    with context.temp_override(area=context.area if context.area in viewports else largest):
        return Session(context, curve, inputs, course, setup)


def stop(*_: object) -> None:
    if Session.current:
        Session.current.close()
