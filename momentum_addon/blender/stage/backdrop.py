"""Reads what lies around a scene's tracks, for a game to show."""

from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...common.arrays import Floats
from ..base import compat, units
from ..look import graph
from . import stage

NEW_WORLD = 0.05  # the gray of Blender's own, to within a fiftieth


class Backdrop(NamedTuple):
    world: bpy.types.World | None  # None for the Neon Sky as it comes
    floor: tuple[bpy.types.Material | None, Matrix] | None  # in meters; None for the usual material
    has_bloom: bool
    view_transform: str
    exposure: float  # stops


def read_backdrop(scene: bpy.types.Scene, road: Floats) -> Backdrop:
    """Reads a scene's sky, floor and bloom.

    One that has neither the Neon Stage nor a world of the user's is read as if it had the stage,
    with its floor beneath `road`.
    """
    settings, view = scene.momentum.stage, scene.view_settings
    if not settings.is_on and _is_untouched(scene.world):
        middle, reach = stage.floor_beneath(road)
        matrix = Matrix.Translation(middle) @ Matrix.Scale(reach, 4)
        floor = None if stage.NO_FLOOR in scene else (None, matrix)
        return Backdrop(None, floor, True, stage.DISPLAY["view_transform"], 0.0)
    own, floor = settings.floor, None
    if own and not own.hide_render and scene in own.users_scene:
        floor = own.active_material, units.to_meters(own.matrix_world).copy()
    tree = compat.compositor(scene) if compat.is_compositing(scene) else None
    has_bloom = any(node.type == "GLARE" and not node.mute for node in (tree.nodes if tree else ()))
    return Backdrop(scene.world, floor, has_bloom, view.view_transform, view.exposure)


def _is_untouched(world: bpy.types.World | None) -> bool:
    if world is None:
        return True
    color = world.color
    if output := graph.output_of(world):
        nodes = [link.from_node for link in output.inputs["Surface"].links]
        if [node.type for node in nodes] != ["BACKGROUND"]:
            return not nodes
        tint, strength = nodes[0].inputs[:2]
        if tint.is_linked or strength.is_linked:
            return False
        color = np.multiply(tint.default_value[:3], strength.default_value)
    return bool(np.allclose(color, NEW_WORLD, rtol=0.02))
