"""Colours and the stage."""

import bpy


class MomentumLook(bpy.types.PropertyGroup):
    """`look`, on a track and on each section."""


class MomentumStage(bpy.types.PropertyGroup):
    """`Scene.momentum.stage`."""


classes = (MomentumLook, MomentumStage)
