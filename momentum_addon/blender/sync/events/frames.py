"""Keeps keyed tracks following their curves as the frame changes, in playback and in renders."""

import bpy

from ...base.handlers import Handlers, Update, read_updates
from ...base.transforms import parents_of
from .. import live, stored_settings, track_memory, tracks
from ..drafts import viewport
from ..steps import own_step


def _on_frame(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    """Follows keyed curves and finishes drafts at once: a render or a script does not pause."""
    if scene != bpy.context.scene:
        return
    keys = set(live.tracks_touched_by([*filter(_may_reshape, read_updates(depsgraph).objects)]))
    drafted = set(viewport.shown)
    keys |= drafted
    # A change of scene or view layer is heard here too, and a rebuild then crashes Blender 4.
    if live.notice_view() or not keys:
        return
    curves = [c for c in tracks.scene_tracks(scene) if c.session_uid in keys and c.is_editable]
    live.unfinished.update(keys)
    if depsgraph.mode == "RENDER":
        outdated = [c for c in curves if c.session_uid in drafted or _may_be_keyed(c)]
        _follow_render(outdated, depsgraph)
        return
    for curve in () if bpy.app.is_job_running("RENDER") else curves:
        live.follow(curve, may_create=False, is_hurried=not bpy.app.background)
        if track_memory.of(curve).is_stuck and bpy.app.background:  # where no pause follows
            with own_step():
                live.follow(curve, may_create=True)
    live.schedule()


def _may_reshape(update: Update) -> bool:
    """Whether an update may change a road. At every frame, Blender 5 also lists each object whose
    shader reads the time."""
    obj, has_moved, is_reshaped = update
    return has_moved or is_reshaped or bool(obj.animation_data)


def _may_be_keyed(curve: bpy.types.Object) -> bool:
    """Whether a track may change with the frame. A render lists every object as updated."""
    shaping = (curve, *stored_settings.dependencies(curve))
    objects = [each for obj in shaping for each in (obj, *parents_of(obj))]
    data = [obj.data for obj in objects]
    blocks = (*objects, *data, *(getattr(each, "shape_keys", None) for each in data))
    is_keyed = any(getattr(block, "animation_data", None) for block in blocks)
    return is_keyed or bool(curve.modifiers) or any(obj.constraints for obj in objects)


def _follow_render(curves: list[bpy.types.Object], depsgraph: bpy.types.Depsgraph) -> None:
    if bpy.app.is_job_running("RENDER") and not depsgraph.scene.render.use_lock_interface:
        for curve in curves:  # the viewport is drawing meanwhile, so no mesh may be touched
            tracks.carry_road(curve, curve.evaluated_get(depsgraph).matrix_world.translation)
    elif curves:
        with live.off_the_timers():
            bpy.context.view_layer.update()  # which is what is read, and is at another frame
            for curve in curves:
                live.follow(curve, may_create=False)
                if track_memory.of(curve).is_stuck and bpy.app.background:
                    live.follow(curve, may_create=True)


_HANDLERS = Handlers(frame_change_post=_on_frame)
register, unregister = _HANDLERS.register, _HANDLERS.unregister
