"""Takes a drive out of a file that was written in the middle of one.

A drive steps aside for a save. But Blender writes quit.blend, for Recover Last Session, without
telling anyone, so a drive also leaves a note of how to put the scene back.
"""

from collections.abc import Iterable

import bpy

from ..base.handlers import Handlers
from ..base.undo import datablocks
from ..props import stand_ins
from . import viewport

NOTE = "momentum_drive"  # on each datablock of a drive; its collection's says what to restore


def mark(made: Iterable[bpy.types.ID]) -> None:
    for block in made:
        block[NOTE] = {}


def note(
    collection: bpy.types.Collection, view: viewport.Viewport, hidden: stand_ins.Hidden
) -> None:
    collection[NOTE] = {
        "viewport": view.note(),
        "view_layer": bpy.context.view_layer.name,
        "hidden": [{"object": obj, "selected": selected} for obj, selected in hidden],
    }


def _on_load(*_: object) -> None:
    for scene in bpy.data.scenes:
        for collection in list(scene.collection.children):
            if collection.is_editable and (found := collection.get(NOTE)):
                viewport.restore_noted(found["viewport"])
                hidden = [(each["object"], bool(each["selected"])) for each in found["hidden"]]
                stand_ins.reveal(hidden, scene.view_layers[found["view_layer"]])
                bpy.data.batch_remove([block for block in datablocks().values() if NOTE in block])


_HANDLERS = Handlers(load_post=_on_load)
unregister = _HANDLERS.unregister


def register() -> None:
    _HANDLERS.register(first=True)  # before anything reads the scene
