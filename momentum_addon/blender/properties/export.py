"""What an export remembers."""

import bpy


class MomentumExport(bpy.types.PropertyGroup):
    """`Scene.momentum.export`."""


classes = (MomentumExport,)
