"""Operators: they poll, call into `momentum_addon` and report."""

import bpy

from . import add, drive, import_circuit, track

classes = (*track.classes, *add.classes, *import_circuit.classes, *drive.classes)
_register_classes, _unregister_classes = bpy.utils.register_classes_factory(classes)


def register() -> None:
    _register_classes()


def unregister() -> None:
    drive.stop()
    _unregister_classes()
