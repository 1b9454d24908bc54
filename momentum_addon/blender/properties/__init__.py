"""What Momentum stores in a .blend file: `Object.momentum` and `Scene.momentum`.

Enum items are saved as their numbers, so a number is never changed or used again.
"""

import bpy
from bpy.props import PointerProperty

from . import built, car, check, export, look, parts, scene, track

_modules = (built, look, check, export, parts, track, car, scene)
classes = tuple(cls for module in _modules for cls in module.classes)
_register_classes, _unregister_classes = bpy.utils.register_classes_factory(classes)


def register() -> None:
    _register_classes()
    bpy.types.Object.momentum = PointerProperty(type=track.MomentumObject)
    bpy.types.Scene.momentum = PointerProperty(type=scene.MomentumScene)


def unregister() -> None:
    del bpy.types.Scene.momentum
    del bpy.types.Object.momentum
    _unregister_classes()
