"""How a race is set up, and a track's best laps."""

import bpy
from bpy.props import CollectionProperty, FloatProperty, IntProperty, StringProperty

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


class LapFields:
    """The best lap on one version of the track, the scenery, the car and the rules."""

    sectors: CollectionProperty(type=MomentumSector)
    ghost: StringProperty()  # see Ghost.encode; it lies on the road of `road_sketch`
    road_sketch: StringProperty()  # see Sketch.encode
    fittings_sketch: StringProperty()
    scenery_sketch: StringProperty()
    tuning_key: StringProperty()
    rules_version: IntProperty()  # release 0.1.0 stored none, and had the first


class MomentumLap(LapFields, bpy.types.PropertyGroup):
    pass


class MomentumRecord(LapFields, bpy.types.PropertyGroup):
    """A track's laps. Its own fields hold the one lap that release 0.1.0 kept, if it has any."""

    track_key: StringProperty()  # which that release stored in place of sketches
    scenery_key: StringProperty()
    laps: CollectionProperty(type=MomentumLap)  # oldest first
