"""Takes undo and redo past a step that shows a track half done.

Deleting or copying a curve, or deleting or joining chunks, is one step, and what Momentum then does
to the road is the next. At the first of them the road cannot be put right, since a new step would
discard the redo.
"""

from dataclasses import dataclass

import bpy

from ...base.handlers import Handlers
from .. import copies, deleted, ownership, tracks
from ..steps import is_grabbing
from ..stored_layers import read_layers

MOST_STEPS = 3  # quick keys can come between the two; a longer run is work that the user saw so


@dataclass
class _Journey:
    is_back: bool = True
    half_done: frozenset[int] = frozenset()  # where it began


_journey = _Journey()


def _half_done() -> frozenset[int]:
    """The `session_uid` of each curve that is gone without its road, or that lacks some of it."""
    curves = tracks.scene_tracks(bpy.context.scene)
    links = [link for curve in curves for level in read_layers(curve) for link in level.links]
    lost = ownership.deleted_among([link.object for link in links])
    bare = *copies.not_yet_whole(curves), *(links[index].id_data for index in lost)
    return frozenset((*deleted.with_road_left(), *(curve.session_uid for curve in bare)))


def _set_out(is_back: bool) -> None:
    _journey.is_back = is_back
    if not bpy.app.timers.is_registered(go_on):
        _journey.half_done = _half_done()
        bpy.app.timers.register(go_on, first_interval=0.0)


def go_on() -> None:
    """A timer that undoes or redoes past half-done steps. An undo cannot start within another."""
    is_back, known, ed = _journey.is_back, _journey.half_done, bpy.ops.ed
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
        for _ in range(MOST_STEPS):
            if is_grabbing() or not ed.redo.poll() or _half_done() <= known:
                break
            is_back = is_back and ed.undo.poll()
            (ed.undo if is_back else ed.redo)()


def _before_undo(*_: object) -> None:
    _set_out(is_back=True)


def _before_redo(*_: object) -> None:
    _set_out(is_back=False)


_HANDLERS = Handlers(undo_pre=_before_undo, redo_pre=_before_redo)
register = _HANDLERS.register


def unregister() -> None:
    _HANDLERS.unregister()
    if bpy.app.timers.is_registered(go_on):
        bpy.app.timers.unregister(go_on)
