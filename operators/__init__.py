"""Operators: they poll, call into `momentum_addon` and report."""

import bpy

from ..momentum_addon.blender.drive import session
from ..momentum_addon.blender.export.game import playing
from ..momentum_addon.blender.properties import classes_of
from . import (
    add,
    check,
    export,
    fixes,
    import_circuit,
    look,
    place,
    sections,
    set_aside,
    settings,
    track,
)
from .layers import modules, strips
from .racing import baking, drive, laps
from .shaping import crossings, drawing, handles, pieces, variants
from .world import dress, repeats, terrain

classes = classes_of(
    *(track, set_aside, add, import_circuit, sections, place, settings, look, check),
    *(drive, baking, laps),
    *(fixes, export, modules, strips, repeats, terrain, dress),
    *(drawing, pieces, handles, variants, crossings),
)
register, _unregister_classes = bpy.utils.register_classes_factory(classes)


def unregister() -> None:
    session.stop()
    playing.unregister()
    _unregister_classes()
