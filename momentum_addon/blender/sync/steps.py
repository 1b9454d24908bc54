"""When Momentum may make or remove datablocks outside an operator, and its own undo step for that.

Blender's undo reuses every datablock that was the same in two steps. If one of those has since
gained a pointer to a datablock that undo then frees, Blender crashes. So roads are rewritten in
place, and when objects must be made or removed, that is an undo step of its own.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ..base import undo
from . import copies, marker_lists, ownership, track_memory, tracks
from .objects import set_aside
from .stored_layers import read_layers

# The starts of modal operators' names. Duplicate and Extrude are macros that end in a grab.
GRABS = (
    *("TRANSFORM", "OBJECT", "CURVE"),
    *("MOMENTUM_OT_drive", "MOMENTUM_OT_place", "MOMENTUM_OT_drag"),
)


def is_running(*operators: str) -> bool:
    """Whether the name of any running modal operator starts with one of these."""
    windows = bpy.context.window_manager.windows
    running = (operator.bl_idname for window in windows for operator in window.modal_operators)
    return any(name.startswith(operators) for name in running)


def is_grabbing() -> bool:
    return is_running(*GRABS)


def may_be_dragging() -> bool:
    """Whether an edit may be a step of a drag: a modal operator runs, or the pointer is on a field.
    Otherwise a command or a script made it. With no window to tell by, it may be."""
    if bpy.app.background or is_running(""):
        return True
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                with bpy.context.temp_override(window=window, area=area, region=region):
                    if bpy.context.property:
                        return True
    return False


def is_playing() -> bool:
    return any(window.screen.is_animation_playing for window in bpy.context.window_manager.windows)


def is_busy() -> bool:
    """Whether a grab, a drive, a render or playback is running: none may meet an undo step."""
    return is_grabbing() or is_playing() or bpy.app.is_job_running("RENDER")


def can_create() -> bool:
    """Whether an undo step can be pushed: not in Edit Mode, not during a grab or a drive, and not
    while there is something to redo, which a new step would discard."""
    windows = bpy.context.window_manager.windows
    if is_busy() or any(_is_editing(window.view_layer.objects.active) for window in windows):
        return False
    with bpy.context.temp_override(window=windows[0]):
        return not bpy.ops.ed.redo.poll()


def _is_editing(obj: bpy.types.Object | None) -> bool:
    """Whether an object's mode rules out an undo step of Momentum's. A track's Edit Mode allows one
    only if its road cannot be shown without."""
    if obj is None or obj.mode == "OBJECT":
        return False
    if not tracks.is_track(obj):
        return True
    return not track_memory.of(obj).is_stuck and copies.shared_with_original(obj) is None


@contextmanager
def own_step() -> Iterator[None]:
    """Ends with an undo step, if datablocks were made, removed, moved or handed to the user."""
    before = _inventory()
    try:
        yield
    finally:
        if _inventory() != before:
            undo.include_object_data()
            with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
                bpy.ops.ed.undo_push(message="Update Road")


def mend_links() -> None:
    """Repairs tracks' links after an undo. Blender can turn a pointer to an object that an earlier
    undo brought back into a pointer to its owner. That object is then the one that no track
    lists."""
    curves = tracks.tracks_in(bpy.data.objects)
    links = {c: [link for level in read_layers(c) for link in level.links] for c in curves}
    for curve, own in links.items():
        for link in (link for link in own if link.object == curve):
            listed = {each.object for others in links.values() for each in others}
            known = track_memory.of(curve).generated
            unlisted = (obj for obj in set(bpy.data.objects) - listed if obj.session_uid in known)
            found = [
                obj for obj in unlisted if ownership.is_generated(obj) and obj.users_collection
            ]
            link.object = found[0] if len(found) == 1 else None


def _inventory() -> object:
    counts = [len(holder.objects) for holder in (bpy.context.scene, *set_aside.collections())]
    ours = [ownership.GENERATED in home for home in bpy.data.collections]
    things = (obj.momentum.thing for obj in marker_lists.markers_in(bpy.data.objects))
    free = sum(not (thing.follows or thing.track) for thing in things)
    blocks = [sorted(undo.session_uids(getattr(bpy.data, kind))) for kind in undo.KINDS]
    return blocks, counts, ours, free
