"""Runs checks in slices between redraws, keeps their results, and repeats them after edits.

Results live in memory, by `session_uid`: they are quick to make again, and a saved one could lie.
"""

from collections.abc import Generator
from dataclasses import dataclass
from time import monotonic

import bpy

from ...analysis.checks.check import Report, adding_drivers, checking
from ...analysis.checks.drivers import DriverLaps
from ...analysis.checks.lap import replayed
from ...analysis.checks.telemetry import Telemetry
from ...analysis.report.formats import Checked
from ...common.findings import Finding, MomentumError
from ...common.work import reporting
from ...replay.recording import Recording
from ..base.drawing import redraw_viewports
from ..base.handlers import Handlers
from ..course.buried import buried_key
from ..course.courses import add_what_checks_read, build_course
from ..course.decks import decks_key
from ..course.inputs import inputs_as_built, read_inputs
from ..course.scenery import repeats_key
from ..sync import steps, track_memory, tracks
from ..sync.drafts import viewport

SLICE = 0.04  # s of work between redraws
BOT_SHARE = 0.5  # the bot's share of a check's work, for the progress bar
WATCH = 0.4  # s between looks for an edit


@dataclass(eq=False)
class Result:
    checked: Checked
    inputs: object  # the course's inputs, the limits and the world's key
    before: Report | None  # the report from before the last edit that changed the lap
    stale: bool = False
    is_compared: bool = False  # with the scene, since Blender last reported a change
    own_run: tuple[Recording, Telemetry] | None = None

    @property
    def listed(self) -> list[Finding]:
        """The findings, with errors first."""
        return sorted(self.checked.report.findings, key=lambda found: found.severity != "error")


@dataclass(eq=False)
class State:
    result: Result | None = None
    work: Generator[float, None, None] | None = None
    progress: float = 0.0
    error: str = ""
    tried: object = None  # the inputs that were last checked, so a failed check is not repeated


_states: dict[int, State] = {}


def state_of(curve: bpy.types.Object) -> State:
    return _states.get(curve.session_uid) or State()


def check_now(scene: bpy.types.Scene, curve: bpy.types.Object) -> Result:
    state = start(scene, curve)
    while state.work:
        _advance(state)
    redraw_viewports()
    assert state.result
    return state.result


def cancel(state: State) -> None:
    state.work = None
    redraw_viewports()


def forget(curve: bpy.types.Object) -> None:
    cancel(_states.pop(curve.session_uid, State()))


def fits_road(curve: bpy.types.Object, result: Result) -> bool:
    return result.checked.course.track is viewport.seen_track(curve)


def own_recording(curve: bpy.types.Object, result: Result) -> Recording | None:
    """Returns the author's last drive, if it was on the road that was checked."""
    recording = track_memory.of(curve).last_run
    return (
        recording if recording and recording.course.track is result.checked.course.track else None
    )


def shown_telemetry(curve: bpy.types.Object, result: Result) -> Telemetry | None:
    lap = curve.momentum.check.lap
    if lap == "BOT":
        return result.checked.report.telemetry
    if lap == "OWN":
        return result.own_run[1] if result.own_run else None
    return next((driver.telemetry for driver in shown_drivers(curve, result)), None)


def shown_drivers(curve: bpy.types.Object, result: Result) -> list[DriverLaps]:
    """Returns the modeled driver whose lap is chosen, or both drivers if the bot's lap is."""
    lap = curve.momentum.check.lap
    return [each for each in result.checked.report.drivers if lap in ("BOT", each.name.upper())]


def _world_key(curve: bpy.types.Object) -> list[object]:
    """A key of all that `add_what_checks_read` reads."""
    return repeats_key(curve) + decks_key(curve) + buried_key(curve)


def _inputs_now(scene: bpy.types.Scene, curve: bpy.types.Object) -> object:
    """Reads what a result depends on, to compare with `Result.inputs`."""
    try:
        return (
            inputs_as_built(scene, curve),
            curve.momentum.check.limits(),
            _world_key(curve),
        )
    except MomentumError as error:  # the check will show it
        return str(error)


def start(scene: bpy.types.Scene, curve: bpy.types.Object) -> State:
    state = _states.setdefault(curve.session_uid, State())
    inputs, limits = read_inputs(scene, curve), curve.momentum.check.limits()
    course = build_course(scene, inputs)
    add_what_checks_read(course, scene, curve)
    about = (bpy.data.filepath, curve.name, inputs.origin.to_tuple(), course)
    state.tried = tried = inputs, limits, _world_key(curve)

    def work() -> Generator[float, None, None]:
        report = yield from reporting(checking(course, limits), 0.0, BOT_SHARE)
        before = None
        if last := state.result:
            same = last.checked.report.lap == report.lap
            before = last.before if same else last.checked.report
        state.result = result = Result(Checked(*about, report), tried, before)
        report = yield from reporting(adding_drivers(course, report), BOT_SHARE, 1 - BOT_SHARE)
        result.checked = Checked(*about, report)

    state.work, state.progress, state.error = work(), 0.0, ""
    if not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick)
    return state


def _replay(result: Result, recording: Recording) -> Generator[float, None, None]:
    result.own_run = recording, (yield from replayed(recording))


def _advance(state: State) -> None:
    work, state.work = state.work, None  # so that work which raises is dropped
    end = monotonic() + SLICE
    for state.progress in work or ():
        if monotonic() > end:
            state.work = work
            break


def _watch(scene: bpy.types.Scene, curve: bpy.types.Object, state: State) -> bool:
    """Starts any work that is due. Returns whether there is something new to show."""
    result = state.result
    if result is None:
        return False
    bpy.context.evaluated_depsgraph_get()  # so that every change has been heard
    is_news = not (result.is_compared and fits_road(curve, result)) and _compare(
        scene, curve, state
    )
    recording = own_recording(curve, result)
    is_unplayed = recording is not (result.own_run or [None])[0]
    if curve.momentum.check.lap == "OWN" and recording and is_unplayed and not state.work:
        state.work, state.progress = _replay(result, recording), 0.0
    return is_news


def _compare(scene: bpy.types.Scene, curve: bpy.types.Object, state: State) -> bool:
    """Notes whether a result is stale, and checks again if the user wants that. Returns whether
    there is something new to show."""
    result, inputs = state.result, _inputs_now(scene, curve)
    assert result
    was, result.stale, result.is_compared = result.stale, result.inputs != inputs, True
    if not result.stale:
        state.tried = inputs
    elif curve.momentum.check.use_recheck and inputs != state.tried and not curve.momentum.error:
        try:
            start(scene, curve)
        except MomentumError as error:
            state.error, state.tried = str(error), inputs
        return True
    return was != result.stale


def _tick() -> float | None:
    if not _states:
        return None
    if steps.is_busy() or viewport.shown:
        return WATCH
    if working := [state for state in _states.values() if state.work]:
        _advance(working[0])
        redraw_viewports()
        return 0.0
    scene = bpy.context.scene
    for curve in tracks.scene_tracks(scene):
        if _watch(scene, curve, state_of(curve)):
            redraw_viewports()
    return WATCH


def _on_load(*_: object) -> None:
    _states.clear()


def _on_change(*_: object) -> None:
    for state in _states.values():
        if state.result:
            state.result.is_compared = False


_HANDLERS = Handlers(_on_change, frame_change_post=_on_change, load_post=_on_load)
register = _HANDLERS.register


def unregister() -> None:
    _HANDLERS.unregister()
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
    _states.clear()
