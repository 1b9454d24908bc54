"""Keeps roads following their curves while the user works."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

import bpy

from ...common.findings import MomentumError
from ..base import units
from ..base.curve_data import CurveData
from ..base.drawing import redraw_viewports
from ..base.handlers import Handlers, Update, Updates
from ..look import shader_units
from ..properties.fields import with_settings
from . import copies, deleted, marker_lists, ownership, track_memory, tracks
from .drafts import render_gate, viewport
from .drafts.drafting import draft_if_slow
from .objects import additions, stamps
from .steps import (
    can_create,
    is_busy,
    is_grabbing,
    is_playing,
    is_running,
    may_be_dragging,
    mend_links,
    own_step,
)

WAIT = 0.2  # s between looks at whether a grab, Edit Mode or a render has ended
SHORT_WAIT = 0.02  # s between looks at whether a grab that shows a draft has ended
PAUSE, SHORT_PAUSE = 0.5, 0.3  # s without an edit
REST = 1.0  # s without an edit, after which a draft is finished even though a grab goes on

_changed: set[int] = set()  # tracks to rebuild now
unfinished: set[int] = set()  # tracks that were rebuilt while no datablock could be made
_seen: dict[str, object] = {"unit": 1.0, "view": None}  # when roads were last brought up to date
EVERY_TRACK = -1  # in place of a session_uid; it also looks for tracks that were deleted


def schedule(*keys: int) -> None:
    _changed.update(keys)
    if EVERY_TRACK in keys:
        track_memory.only_tracks.clear()
        for memory in track_memory.by_track.values():
            memory.is_surveyed, memory.inspected = False, None
    if _seen.get("in a render"):
        return
    _stop_timers()
    render_gate.close()
    bpy.app.timers.register(catch_up, first_interval=0.0)
    bpy.app.timers.register(finish_stamps, first_interval=PAUSE)
    bpy.app.timers.register(catch_up_fully, first_interval=SHORT_PAUSE)
    bpy.app.timers.register(finish_at_rest, first_interval=REST)


@contextmanager
def off_the_timers() -> Iterator[None]:
    """Keeps `schedule` from touching Blender's timers meanwhile, as a render's thread must not."""
    _seen["in a render"] = True
    try:
        yield
    finally:
        _seen["in a render"] = False


def _stop_timers() -> None:
    timers = catch_up, catch_up_fully, finish_at_rest, finish_stamps
    for timer in filter(bpy.app.timers.is_registered, timers):
        bpy.app.timers.unregister(timer)


def finish_stamps() -> None:
    for mesh in bpy.data.meshes if not bpy.app.is_job_running("RENDER") else ():
        stamps.stamp_normals(mesh)


def _notice_unit() -> None:
    if units.scene_unit() != _seen["unit"]:
        schedule(EVERY_TRACK)


def _on_update(depsgraph: bpy.types.Depsgraph, updates: Updates) -> None:
    objects, others = updates
    keys: list[int] = []
    # Blender does not list an edit to a disabled curve, or to a node group that only it uses.
    if is_unlisted := not (objects or others) or depsgraph.id_type_updated("NODETREE"):
        keys += track_memory.by_track
    _outdate_inspections(updates, is_unlisted)
    if collections := [block for block, _, _ in others if block.id_type == "COLLECTION"]:
        if additions.are_unrelated(depsgraph.view_layer, collections):
            # Blender lists every other object too, as neither moved nor reshaped.
            objects = [(obj, moved, shaped) for obj, moved, shaped in objects if moved or shaped]
        else:
            keys.append(EVERY_TRACK)
    if depsgraph.id_type_updated("SCENE"):
        _notice_unit()
        notice_view()
        if any(is_reshaped and block.id_type == "SCENE" for block, _, is_reshaped in others):
            keys.append(EVERY_TRACK)
    if keys := keys + tracks_touched_by(objects):
        schedule(*keys)


def _outdate_inspections(updates: Updates, is_unlisted: bool) -> None:
    """Drops what each track knows of its objects' users and appearances, unless all that has
    changed is its curve, what shapes its road, or what its own rebuild wrote."""
    for key, memory in track_memory.by_track.items():
        if memory.inspected:
            harmless = {key, *memory.written, *memory.watched}
            blocks = (block for own in updates for block, _, _ in own)
            others = (block for block in blocks if block.session_uid not in harmless)
            if is_unlisted or not all(isinstance(block, CurveData) for block in others):
                memory.inspected = None
        memory.written.clear()


def tracks_touched_by(objects: list[Update]) -> list[int]:
    """The `session_uid` of each track that must follow these objects. It also notes which
    generated ones were moved by something other than a rebuild."""
    touched = {each.session_uid for obj, _, _ in objects for each in (obj, obj.parent) if each}
    moved = {obj.session_uid for obj, has_moved, _ in objects if has_moved}
    keys = []
    for key, memory in track_memory.by_track.items():
        if not touched.isdisjoint(memory.watched):
            keys.append(key)
        if own := moved & memory.generated:
            if displaced := own - memory.placed:
                memory.moved |= displaced
                keys.append(key)
            memory.placed -= own
    for obj in with_settings(obj for obj, _, _ in objects):
        if marker_lists.kind_of(obj) == "ANCHOR":  # which serves every track
            for memory in track_memory.by_track.values():
                memory.forget_markers()
        if curve := obj if tracks.is_track(obj) else obj.momentum.thing.track:
            keys.append(curve.session_uid)
    return keys


def notice_view() -> bool:
    """Schedules every track if a window's scene or view layer has changed. Returns whether so."""
    windows = bpy.context.window_manager.windows
    view = {(window.scene.session_uid, window.view_layer.name) for window in windows}
    old, _seen["view"] = _seen["view"], view
    if has_changed := old != _seen["view"]:
        schedule(EVERY_TRACK)
    return has_changed


def _before_undo(*_: object) -> None:
    viewport.put_away()
    marker_lists.take_lists()


def _on_undo(*_: object) -> None:
    mend_links()
    marker_lists.give_lists_back()
    # Undo can put back an object that followed its road after the last step, and not evaluate it
    # again. It would then be drawn where it was, and seem to have been moved by the user.
    generated = (obj for obj in bpy.data.objects if ownership.GENERATED in obj)
    for obj in (*marker_lists.markers_in(bpy.data.objects), *generated):
        obj.update_tag(refresh={"OBJECT"})
    schedule(EVERY_TRACK)


def start() -> None:
    # A change of scene updates no dependency graph. Loading a file ends every subscription.
    bpy.msgbus.subscribe_rna(
        key=(bpy.types.Window, "scene"), owner=_seen, args=(), notify=_notice_unit
    )
    schedule(EVERY_TRACK)


def catch_up() -> float | None:
    """A timer that rebuilds the tracks that have changed. Returns when to run again, if ever."""
    if bpy.app.is_job_running("RENDER"):
        return WAIT
    may_create = can_create()
    keys = _changed | (unfinished if may_create else set())
    is_hurried = bool(_changed)
    _changed.clear()
    if EVERY_TRACK in keys:
        _seen["unit"] = units.scene_unit()
        viewport.put_away()
    if not may_create:
        _follow_all(keys, may_create, is_hurried)
        unfinished.update(keys)
        return WAIT if unfinished else None
    unfinished.clear()
    with own_step():
        _follow_all(keys, may_create, is_hurried)
        if EVERY_TRACK in keys:
            deleted.clear_away()
            copies.release_unlisted()
            copies.put_beacons_back()
    return None


def catch_up_fully() -> float | None:
    """A timer that does what was left in a hurry, once the drag is over."""
    if render_gate.is_waiting():
        with render_gate.held():
            bpy.context.view_layer.update()
            finish(keys := _changed | behind())
        schedule(*keys)  # to make the objects that they lack, after the render
        return None
    if (keys := behind()) and (is_busy() or (viewport.shown and _is_still_dragged())):
        return WAIT
    render_gate.lift()
    if keys:
        may_create = can_create()
        with own_step() if may_create else nullcontext():
            _follow_all(keys, may_create, is_hurried=False)
    return None


def finish(keys: set[int]) -> None:
    """Rebuilds these tracks now and in full, where no undo step can follow."""
    _follow_all(keys, may_create=False, is_hurried=False)


def finish_at_rest() -> float | None:
    """A timer that puts the road in place of its draft, when the hand rests during a grab."""
    if bpy.app.is_job_running("RENDER"):
        return WAIT
    if viewport.shown and is_busy() and not _is_still_dragged():
        for curve, layer in _followed(set(viewport.shown)).items():
            with _within(layer):
                follow(curve, may_create=False, is_hurried=True)
    return None


def finish_on_release() -> float | None:
    """A timer that finishes drafts as soon as a grab ends. The next command may add or remove
    points, and stored locations must have followed this edit by then."""
    if viewport.shown and not is_busy():
        catch_up_fully()
    return SHORT_WAIT if viewport.shown else None


def _is_still_dragged() -> bool:
    """Whether an edit has come in, which starts the timers anew. A slow redraw is no pause."""
    bpy.context.view_layer.update()
    return bool(_changed)


def behind() -> set[int]:
    return {key for key, memory in track_memory.by_track.items() if memory.is_behind}


@marker_lists.shared_search()
def _follow_all(keys: set[int], may_create: bool, is_hurried: bool) -> None:
    for curve, layer in _followed(keys).items():
        with _within(layer):
            if not curve.is_editable:
                shader_units.follow(bpy.context.scene)  # a linked road's shaders need it too
            elif is_hurried and EVERY_TRACK not in keys and may_be_dragging():
                follow_drag(curve, may_create)
            else:
                follow(curve, may_create, is_hurried)


def _followed(keys: set[int]) -> dict[bpy.types.Object, bpy.types.ViewLayer]:
    """These tracks, each with the view layer to read it in. One that no window shows waits until
    one does, unless its scene was left while it was behind."""
    windows = bpy.context.window_manager.windows
    shown = dict.fromkeys([bpy.context.view_layer, *(window.view_layer for window in windows)])
    found: dict[bpy.types.Object, bpy.types.ViewLayer] = {}
    for layer in shown if keys else ():
        for curve in tracks.scene_tracks(layer.id_data):
            if EVERY_TRACK in keys or curve.session_uid in keys:
                found.setdefault(curve, layer)
    left = (keys & behind()) - {curve.session_uid for curve in found}
    for scene in bpy.data.scenes if left else ():
        for curve in tracks.scene_tracks(scene):
            if curve.session_uid in left:
                found.setdefault(curve, scene.view_layers[0])
    return found


def _within(layer: bpy.types.ViewLayer) -> AbstractContextManager[object]:
    """A timer's own context is always that of the first window."""
    return bpy.context.temp_override(scene=layer.id_data, view_layer=layer)


def follow_drag(curve: bpy.types.Object, may_create: bool) -> None:
    """Follows one step of a drag, with a draft if the road would be slow. Playback shows the real
    road, and so does the ramp's handle, whose flights are worked out on it."""
    may_draft = not (is_playing() or is_running("MOMENTUM_OT_drag_ramp"))
    with suppress(MomentumError):  # the rebuild then reports it
        if may_draft and draft_if_slow(curve, is_grabbing()):
            redraw_viewports()
            if is_grabbing() and not bpy.app.timers.is_registered(finish_on_release):
                bpy.app.timers.register(finish_on_release)
            return
    follow(curve, may_create, is_hurried=True)


def follow(curve: bpy.types.Object, may_create: bool, is_hurried: bool = False) -> None:
    with suppress(MomentumError):  # the panel shows it, and the last good road stays
        tracks.rebuild(curve, may_create, is_hurried)
    redraw_viewports()


_HANDLERS = Handlers(
    _on_update,
    render_init=render_gate.wait,
    undo_pre=_before_undo,
    redo_pre=_before_undo,
    undo_post=_on_undo,
    redo_post=_on_undo,
)


def register() -> None:
    _HANDLERS.register()
    start()


def unregister() -> None:
    _HANDLERS.unregister()
    bpy.msgbus.clear_by_owner(_seen)
    _stop_timers()
    render_gate.lift()
    if bpy.app.timers.is_registered(finish_on_release):
        bpy.app.timers.unregister(finish_on_release)
    for uid in track_memory.by_track:
        track_memory.forget(uid)
