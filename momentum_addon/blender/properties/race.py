"""How a race is set up, and a track's best lap."""

import bpy
from bpy.props import CollectionProperty, FloatProperty, StringProperty

from ...course.markers import GRID_SIZE
from .fields import count, number, switch


class MomentumRace(bpy.types.PropertyGroup):
    laps: count("Laps", "Race this many laps. An open track is run once", 3, 1, 100, soft_max=10)
    bots: count("Bots", "Race against this many bots", 5, 0, GRID_SIZE - 1)
    skill: number(
        "Skill", "Set how near its limits the best bot drives", 0.85, 0.4, 1, subtype="FACTOR"
    )
    two_players: switch("Two Players", "Split the view and the keyboard")
    show_ghost: switch("Ghost", "Drive against the best lap", True)


class MomentumSector(bpy.types.PropertyGroup):
    split: FloatProperty()  # s into the best lap at this sector's end
    best: FloatProperty()  # s for this sector in any lap


class MomentumRecord(bpy.types.PropertyGroup):
    sectors: CollectionProperty(type=MomentumSector)
    ghost: StringProperty()  # see Ghost.encode
    track_key: StringProperty()  # of what it was driven on and with
    tuning_key: StringProperty()
    scenery_key: StringProperty()
