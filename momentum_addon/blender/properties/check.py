"""Limits and results of checking."""

import bpy


class MomentumCheck(bpy.types.PropertyGroup):
    """`Object.momentum.check`."""


classes = (MomentumCheck,)
