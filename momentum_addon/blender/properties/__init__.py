"""What Momentum stores in a .blend file: `Object.momentum` and `Scene.momentum`.

Enum items are saved as their numbers, so a number is never changed or used again.
"""

from pathlib import Path
from types import ModuleType

import bpy
from bpy.props import PointerProperty

from . import built, car, check, export, look, props, race, scene, track, track_items
from .fields import OVERRIDABLE
from .layers import modules, repeats, strips, terrain
from .translation import in_our_context
from .unit_fields import with_twins

PRESETS_PARENT = str(Path(__file__).parents[2])  # holds `presets`


def classes_of(*modules: ModuleType) -> list[type]:
    """Returns the subclasses of Blender's types that modules define, in order, ready to
    register."""
    return [
        in_our_context(with_twins(cls))
        for module in modules
        for cls in vars(module).values()
        if isinstance(cls, type)
        and issubclass(cls, bpy.types.bpy_struct)
        and cls.__module__ == module.__name__
    ]


classes = classes_of(
    *(look, check, export, race, track_items, built, modules, repeats, strips, terrain),
    *(props, track, car, scene),
)
_register_classes, _unregister_classes = bpy.utils.register_classes_factory(classes)


def register() -> None:
    _register_classes()
    bpy.utils.register_preset_path(PRESETS_PARENT)
    bpy.types.Object.momentum = PointerProperty(type=track.MomentumObject, override=OVERRIDABLE)
    bpy.types.Scene.momentum = PointerProperty(type=scene.MomentumScene)


def unregister() -> None:
    bpy.utils.unregister_preset_path(PRESETS_PARENT)
    del bpy.types.Scene.momentum
    del bpy.types.Object.momentum
    _unregister_classes()
