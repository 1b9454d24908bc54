"""A scene's stored settings: `Scene.momentum`."""

import bpy
from bpy.props import PointerProperty

from .car import MomentumCar
from .export import MomentumExport
from .fields import link, switch
from .look import MomentumStage
from .race import MomentumRace


class MomentumScene(bpy.types.PropertyGroup):
    car: PointerProperty(type=MomentumCar)
    race: PointerProperty(type=MomentumRace)
    stage: PointerProperty(type=MomentumStage)
    export: PointerProperty(type=MomentumExport)
    scenery: link(
        "Scenery", "Let cars hit and hover on the meshes in this collection", bpy.types.Collection
    )
    show_overlay: switch(
        "Overlay", "Show direction, start, checkpoints, sections and chunk borders", True
    )
