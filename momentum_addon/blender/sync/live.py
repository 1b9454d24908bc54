"""Keeps roads following their curves while the user works.

Blender's undo reuses every datablock that was the same in two steps. If one of those has since
gained a pointer to a datablock that undo then frees, Blender crashes. So roads are rewritten in
place, and when objects must be made or removed, that is an undo step of its own.
"""

from contextlib import suppress

import bpy
from bpy.app.handlers import persistent

from ...common.findings import MomentumError
from ..base import undo, units
from ..base.drawing import redraw_viewports
from ..look import shader_units
from . import marker_objects, ownership, track_memory, tracks

WAIT = 0.2  # s between looks at whether a grab, Edit Mode or a render has ended
# The starts of modal operators' names. Duplicate and Extrude are macros that end in a grab.
GRABS = ("TRANSFORM", "OBJECT", "CURVE", "MOMENTUM_OT_drive", "MOMENTUM_OT_place")

_changed: set[int] = set()  # tracks to rebuild now
_unfinished: set[int] = set()  # tracks that were rebuilt while no datablock could be made
_seen = {"unit": 1.0}  # of the scene whose roads were last brought up to date
EVERY_TRACK = -1  # in place of a session_uid; it also looks for tracks that were deleted


def _schedule(*keys: int) -> None:
    _changed.update(keys)
    if bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.unregister(catch_up)
    bpy.app.timers.register(catch_up, first_interval=0.0)


def _notice_unit() -> None:
    if units.scene_unit() != _seen["unit"]:
        _schedule(EVERY_TRACK)


@persistent  # type: ignore[untyped-decorator]
def _on_update(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if depsgraph.id_type_updated("SCENE"):
        _notice_unit()
    keys = []
    for update in depsgraph.updates:
        block = update.id.original
        if isinstance(block, bpy.types.Collection) or (
            isinstance(block, bpy.types.Scene) and update.is_updated_geometry
        ):
            keys.append(EVERY_TRACK)
        elif isinstance(block, bpy.types.Object):
            uid = block.session_uid
            keys += [key for key, memory in track_memory.by_track.items() if uid in memory.watched]
            if block.is_property_set("momentum"):
                if marker_objects.kind_of(block) == "ANCHOR":  # which serves every track
                    for memory in track_memory.by_track.values():
                        memory.markers = None
                if curve := tracks.track_behind(block):
                    keys.append(curve.session_uid)
    if keys:
        _schedule(*keys)


@persistent  # type: ignore[untyped-decorator]
def _on_undo(*_: object) -> None:
    # Undo can put back a marker that followed its road after the last step, and not evaluate it
    # again. It would then seem to have been moved by the user.
    for obj in marker_objects.markers_in(bpy.data.objects):
        obj.update_tag(refresh={"OBJECT"})
    _schedule(EVERY_TRACK)


@persistent  # type: ignore[untyped-decorator]
def _on_load(*_: object) -> None:
    _start()
    # Now, before a script or the user can edit a curve, it is clearest which meshes are current.
    for scene in bpy.data.scenes:
        layers = sorted(scene.view_layers, key=lambda layer: layer != bpy.context.view_layer)
        for curve in tracks.scene_tracks(scene):
            # Hooks and constraints act only in a view layer that has the curve.
            if layer := next((each for each in layers if curve in each.objects.values()), None):
                with bpy.context.temp_override(scene=scene, view_layer=layer):
                    tracks.migrate(curve)


def _start() -> None:
    track_memory.by_track.clear()
    # A change of scene updates no dependency graph. Loading a file ends every subscription.
    bpy.msgbus.subscribe_rna(
        key=(bpy.types.Window, "scene"), owner=_seen, args=(), notify=_notice_unit
    )
    _schedule(EVERY_TRACK)


def is_busy() -> bool:
    """Whether a grab, a drive or a render is running, none of which may meet an undo step."""
    windows = bpy.context.window_manager.windows
    running = (operator.bl_idname for window in windows for operator in window.modal_operators)
    return any(name.startswith(GRABS) for name in running) or bpy.app.is_job_running("RENDER")


def can_create() -> bool:
    """Whether an undo step can be pushed: not in Edit Mode, not during a grab or a drive, and not
    while there is something to redo, which a new step would discard."""
    windows = bpy.context.window_manager.windows
    if is_busy() or any(
        getattr(window.view_layer.objects.active, "mode", "OBJECT") != "OBJECT"
        for window in windows
    ):
        return False
    with bpy.context.temp_override(window=windows[0]):
        return not bpy.ops.ed.redo.poll()


def catch_up() -> float | None:
    """A timer that rebuilds the tracks that have changed. Returns when to run again, if ever."""
    if bpy.app.is_job_running("RENDER"):
        return WAIT
    may_create = can_create()
    keys = _changed | (_unfinished if may_create else set())
    _changed.clear()
    before = undo.datablocks().keys() if may_create else None
    if everything := EVERY_TRACK in keys:
        _seen["unit"] = units.scene_unit()
    for curve in tracks.scene_tracks(bpy.context.scene) if keys else ():
        if curve.is_editable and (everything or curve.session_uid in keys):
            _follow(curve, may_create)
        elif everything:
            shader_units.follow(bpy.context.scene)  # a linked road's shaders need it too
    if not may_create:
        _unfinished.update(keys)
        return WAIT if _unfinished else None
    _unfinished.clear()
    if everything:
        _clear_away_deleted()
    if undo.datablocks().keys() != before:
        with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
            bpy.ops.ed.undo_push(message="Update Road")
    return None


def _follow(curve: bpy.types.Object, may_create: bool) -> None:
    with suppress(MomentumError):  # the panel shows it, and the last good road stays
        tracks.rebuild(curve, may_create)
    if curve.mode != "EDIT":
        track_memory.of(curve).generated |= {
            obj.session_uid for obj in tracks.generated_objects(curve)
        }
    redraw_viewports()


def _clear_away_deleted() -> None:
    """Removes what deleted curves had generated. What the user placed on them stays."""
    objects = {obj.session_uid: obj for obj in bpy.data.objects}
    for uid in list(track_memory.by_track):
        curve = objects.get(uid)
        generated = [objects[key] for key in track_memory.by_track[uid].generated if key in objects]
        if curve and curve.users_collection:
            generated = [obj for obj in generated if not obj.users]  # deleted, and since replaced
        else:
            # Only the list is kept, since redo can bring the road back without the curve.
            track_memory.by_track[uid] = track_memory.TrackMemory(
                generated=track_memory.by_track[uid].generated
            )
        ownership.remove([obj for obj in generated if ownership.CONSTRAINT in obj.constraints])
        objects = {obj.session_uid: obj for obj in bpy.data.objects} if generated else objects
    ours = (home for home in bpy.data.collections if home.get(ownership.OURS) and home.is_editable)
    if emptied := [home for home in ours if not home.objects and not home.children]:
        bpy.data.batch_remove(emptied)


_HANDLERS = (
    (bpy.app.handlers.depsgraph_update_post, _on_update),
    (bpy.app.handlers.undo_post, _on_undo),
    (bpy.app.handlers.redo_post, _on_undo),
    (bpy.app.handlers.load_post, _on_load),
)


def register() -> None:
    for handlers, handler in _HANDLERS:
        handlers.append(handler)
    _start()


def unregister() -> None:
    for handlers, handler in _HANDLERS:
        handlers.remove(handler)
    bpy.msgbus.clear_by_owner(_seen)
    if bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.unregister(catch_up)
    track_memory.by_track.clear()
