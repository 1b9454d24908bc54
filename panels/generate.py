"""Ways to start a track: files and the generator."""

import bpy

from .common import MenuEntries


def _import(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    self.layout.operator("momentum.import_circuit", text="Momentum Circuit (.csv)")


classes: tuple[type, ...] = ()
entries: MenuEntries = ((bpy.types.TOPBAR_MT_file_import, _import),)
