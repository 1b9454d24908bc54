"""Keeps roads following their curves while the user works."""

from contextlib import suppress

import bpy

from ...common.findings import MomentumError
from ..base import units
from ..base.drawing import redraw_viewports
from ..base.handlers import Handlers
from ..look import shader_units
from . import copies, deleted, marker_lists, ownership, stored_settings, track_memory, tracks
from .objects import stamps
from .steps import can_create, mend_links, own_step

WAIT = 0.2  # s between looks at whether a grab, Edit Mode or a render has ended
PAUSE = 0.5  # s without an edit

_changed: set[int] = set()  # tracks to rebuild now
_unfinished: set[int] = set()  # tracks that were rebuilt while no datablock could be made
_seen: dict[str, object] = {"unit": 1.0, "view": None}  # when roads were last brought up to date
EVERY_TRACK = -1  # in place of a session_uid; it also looks for tracks that were deleted


def _schedule(*keys: int) -> None:
    _changed.update(keys)
    for memory in track_memory.by_track.values() if EVERY_TRACK in keys else ():
        memory.is_surveyed, memory.inspected = False, None
    if _seen.get("in a render"):  # whose thread must not touch the timers
        return
    _stop_timers()
    bpy.app.timers.register(catch_up, first_interval=0.0)
    bpy.app.timers.register(finish_stamps, first_interval=PAUSE)


def _stop_timers() -> None:
    for timer in filter(bpy.app.timers.is_registered, (catch_up, finish_stamps)):
        bpy.app.timers.unregister(timer)


def finish_stamps() -> None:
    for mesh in bpy.data.meshes if not bpy.app.is_job_running("RENDER") else ():
        stamps.stamp_normals(mesh)


def _on_save(*_: object) -> None:
    for mesh in bpy.data.meshes:
        stamps.note_other_normals(mesh)
    finish_stamps()


def _notice_unit() -> None:
    if units.scene_unit() != _seen["unit"]:
        _schedule(EVERY_TRACK)


def _on_update(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if depsgraph.id_type_updated("SCENE"):
        _notice_unit()
        _notice_view()
    # Blender does not list an edit to a disabled curve, or to a node group that only it uses.
    is_unlisted = depsgraph.id_type_updated("NODETREE") or not depsgraph.updates
    keys = list(track_memory.by_track) if is_unlisted else []
    heard = {depsgraph.scene.session_uid} if is_unlisted else set()
    for update in depsgraph.updates:
        block = update.id.original
        if not isinstance(block, bpy.types.Curve | bpy.types.Curves):
            heard.add(block.session_uid)
        if isinstance(block, bpy.types.Collection) or (
            isinstance(block, bpy.types.Scene) and update.is_updated_geometry
        ):
            keys.append(EVERY_TRACK)
        elif isinstance(block, bpy.types.Object):
            keys += _tracks_touched_by(block, update.is_updated_transform)
    for key, memory in track_memory.by_track.items():
        if heard - memory.written - memory.watched - {key}:
            memory.inspected = None
        memory.written.clear()
    if keys:
        _schedule(*keys)


def _tracks_touched_by(obj: bpy.types.Object, has_moved: bool) -> list[int]:
    uid, keys = obj.session_uid, []
    for key, memory in track_memory.by_track.items():
        if uid in memory.watched:
            keys.append(key)
        if has_moved and uid in memory.placed:
            memory.placed.remove(uid)
        elif has_moved and uid in memory.generated:
            memory.moved.add(uid)
            keys.append(key)
    if obj.is_property_set("momentum"):
        if marker_lists.kind_of(obj) == "ANCHOR":  # which serves every track
            for memory in track_memory.by_track.values():
                memory.markers = None
        if curve := obj if tracks.is_track(obj) else obj.momentum.thing.track:
            keys.append(curve.session_uid)
    return keys


def _notice_view() -> bool:
    """Whether the scene or the view layer is another than when this was last called."""
    old, _seen["view"] = _seen["view"], (bpy.context.scene.session_uid, bpy.context.view_layer.name)
    if has_changed := old != _seen["view"]:
        _schedule(EVERY_TRACK)
    return has_changed


def _on_frame(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    """Follows keyed curves at once, since a render or a script goes on without a pause."""
    if scene != bpy.context.scene:
        return
    updated = ((u.id.original, u.is_updated_transform) for u in depsgraph.updates)
    objects = [(obj, moved) for obj, moved in updated if isinstance(obj, bpy.types.Object)]
    keys = {key for each in objects for key in _tracks_touched_by(*each)}
    # A change of scene or view layer is heard here too, and a rebuild then crashes Blender 4.
    if _notice_view() or not keys:
        return
    curves = [c for c in tracks.scene_tracks(scene) if c.session_uid in keys and c.is_editable]
    _unfinished.update(keys)
    if depsgraph.mode == "RENDER":
        _follow_render(list(filter(_may_be_keyed, curves)), depsgraph)
        return
    for curve in () if bpy.app.is_job_running("RENDER") else curves:
        _follow(curve, may_create=False)
        if track_memory.of(curve).is_stuck and bpy.app.background:  # where no pause follows
            with own_step():
                _follow(curve, may_create=True)
    _schedule()


def _may_be_keyed(curve: bpy.types.Object) -> bool:
    """A render lists every object as updated, at every frame."""
    objects = [curve, *stored_settings.dependencies(curve)]
    for obj in objects:
        objects += [obj.parent] * bool(obj.parent)
    data = [obj.data for obj in objects]
    blocks = (*objects, *data, *(getattr(each, "shape_keys", None) for each in data))
    is_keyed = any(getattr(block, "animation_data", None) for block in blocks)
    return is_keyed or bool(curve.modifiers) or any(obj.constraints for obj in objects)


def _follow_render(curves: list[bpy.types.Object], depsgraph: bpy.types.Depsgraph) -> None:
    if bpy.app.is_job_running("RENDER") and not depsgraph.scene.render.use_lock_interface:
        for curve in curves:  # the viewport is drawing meanwhile, so no mesh may be touched
            tracks.carry_road(curve, curve.evaluated_get(depsgraph).matrix_world.translation)
    elif curves:
        _seen["in a render"] = True
        try:
            bpy.context.view_layer.update()  # which is what is read, and is at another frame
            for curve in curves:
                _follow(curve, may_create=False)
                if track_memory.of(curve).is_stuck and bpy.app.background:
                    _follow(curve, may_create=True)
        finally:
            _seen["in a render"] = False


def _before_undo(*_: object) -> None:
    marker_lists.take_lists()


def _on_undo(*_: object) -> None:
    mend_links()
    marker_lists.give_lists_back()
    # Undo can put back an object that followed its road after the last step, and not evaluate it
    # again. It would then be drawn where it was, and seem to have been moved by the user.
    generated = (obj for obj in bpy.data.objects if ownership.GENERATED in obj)
    for obj in (*marker_lists.markers_in(bpy.data.objects), *generated):
        obj.update_tag(refresh={"OBJECT"})
    _schedule(EVERY_TRACK)


def _on_load(*_: object) -> None:
    track_memory.by_track.clear()
    _start()
    for curve in tracks.tracks_in(bpy.data.objects):
        track_memory.of(curve).was_loaded = True
    # Now, before a script or the user can edit a curve, it is clearest which meshes are current.
    for scene in bpy.data.scenes:
        layers = sorted(scene.view_layers, key=lambda layer: layer != bpy.context.view_layer)
        for curve in tracks.scene_tracks(scene):
            # Hooks and constraints act only in a view layer that has the curve.
            if layer := next((each for each in layers if curve in each.objects.values()), None):
                with bpy.context.temp_override(scene=scene, view_layer=layer):
                    tracks.migrate(curve)
                    if curve.override_library:  # whose objects' places may not have been saved
                        _follow(curve, may_create=False)
    _notice_view()


def _start() -> None:
    # A change of scene updates no dependency graph. Loading a file ends every subscription.
    bpy.msgbus.subscribe_rna(
        key=(bpy.types.Window, "scene"), owner=_seen, args=(), notify=_notice_unit
    )
    _schedule(EVERY_TRACK)


def catch_up() -> float | None:
    """A timer that rebuilds the tracks that have changed. Returns when to run again, if ever."""
    if bpy.app.is_job_running("RENDER"):
        return WAIT
    may_create = can_create()
    keys = _changed | (_unfinished if may_create else set())
    _changed.clear()
    if EVERY_TRACK in keys:
        _seen["unit"] = units.scene_unit()
    if not may_create:
        _follow_all(keys, may_create)
        _unfinished.update(keys)
        return WAIT if _unfinished else None
    _unfinished.clear()
    with own_step():
        _follow_all(keys, may_create)
        if EVERY_TRACK in keys:
            deleted.clear_away()
            copies.release_unlisted()
            copies.put_beacons_back()
    return None


def _follow_all(keys: set[int], may_create: bool) -> None:
    for curve in tracks.scene_tracks(bpy.context.scene) if keys else ():
        if curve.is_editable and (EVERY_TRACK in keys or curve.session_uid in keys):
            _follow(curve, may_create)
        elif EVERY_TRACK in keys:
            shader_units.follow(bpy.context.scene)  # a linked road's shaders need it too


def _follow(curve: bpy.types.Object, may_create: bool) -> None:
    with suppress(MomentumError):  # the panel shows it, and the last good road stays
        tracks.rebuild(curve, may_create)
    redraw_viewports()


_HANDLERS = Handlers(
    depsgraph_update_post=_on_update,
    frame_change_post=_on_frame,
    undo_pre=_before_undo,
    redo_pre=_before_undo,
    undo_post=_on_undo,
    redo_post=_on_undo,
    load_post=_on_load,
    save_pre=_on_save,
)


def register() -> None:
    _HANDLERS.register()
    _start()


def unregister() -> None:
    _HANDLERS.unregister()
    bpy.msgbus.clear_by_owner(_seen)
    _stop_timers()
    for uid in track_memory.by_track:
        track_memory.forget(uid)
