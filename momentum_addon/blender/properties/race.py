"""How a race is set up, and a track's best laps."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, IntProperty, StringProperty

from ...sim.laps.names import tidy_name
from ...sim.race.ghosts import MAX_GHOSTS
from ...sim.race.race import DEFAULT_LAPS, DEFAULT_SKILL, GRID_SIZE, MAX_LAPS
from .fields import count, number, switch

STANDARD_NAME = "Player"


class MomentumRace(bpy.types.PropertyGroup):
    laps: count(
        "Laps",
        "Race this many laps. An open track is run once",
        DEFAULT_LAPS,
        1,
        MAX_LAPS,
        soft_max=10,
    )
    bots: count("Bots", "Race against this many bots", 5, 0, GRID_SIZE - 1)
    skill: number(
        "Skill",
        "Set how close to the car's limits the best bot drives",
        DEFAULT_SKILL,
        0.4,
        1,
        subtype="FACTOR",
    )
    two_players: switch("Two Players", "Split the screen, and give each player their own keys")
    show_ghost: switch(
        "Ghost",
        "Race the ghosts of the laps chosen in Laps, or of your best lap if none is chosen",
        True,
    )


class MomentumSector(bpy.types.PropertyGroup):
    split: FloatProperty()  # s into the best lap at this sector's end
    best: FloatProperty()  # s for this sector in any lap


def _tidy_driver(lap: bpy.types.PropertyGroup, context: bpy.types.Context) -> None:
    if lap.driver != (name := tidy_name(lap.driver, STANDARD_NAME)):
        lap.driver = name


def _is_raced(lap: bpy.types.PropertyGroup) -> bool:
    return bool(lap.raced_rank)


def _set_raced(lap: bpy.types.PropertyGroup, is_raced: bool) -> None:
    """Chooses a lap to be raced, or drops it. One too many replaces the one chosen first."""
    record = lap.id_data.momentum.record
    others = [each for each in (record, *record.laps) if each.raced_rank and each != lap]
    others.sort(key=lambda each: each.raced_rank)
    lap.raced_rank = 0
    for rank, each in enumerate([lap] * is_raced + others, 1):
        each.raced_rank = rank if rank <= MAX_GHOSTS else 0


class LapFields:
    """A driver's best lap on one version of the track, the scenery, the car and the rules."""

    driver: StringProperty(
        name="Name",
        description="Name this lap. A faster one replaces it only if it is driven under that name",
        default=STANDARD_NAME,
        update=_tidy_driver,
    )
    identity: StringProperty()  # lasts through renaming; laps from before there were names lack it
    raced_rank: IntProperty()  # 1 for the lap that was chosen last, and 0 if it is not raced
    is_raced: BoolProperty(
        name="Race This Lap",
        description=f"Drive against this lap's ghost. Up to {MAX_GHOSTS} are raced at once",
        get=_is_raced,
        set=_set_raced,
        options={"SKIP_SAVE"},
    )
    sectors: CollectionProperty(type=MomentumSector)
    ghost: StringProperty()  # see Ghost.encode; it lies on the road of `road_sketch`
    road_sketch: StringProperty()  # see Sketch.encode
    fittings_sketch: StringProperty()
    scenery_sketch: StringProperty()
    tuning_key: StringProperty()
    rules_version: IntProperty()  # release 0.1.0 stored none, and had the first


class MomentumLap(LapFields, bpy.types.PropertyGroup):
    is_loaded: BoolProperty()  # it came from a lap file, and so is never the user's best


class MomentumRecord(LapFields, bpy.types.PropertyGroup):
    """A track's laps. Its own fields hold the one lap that release 0.1.0 kept, if it has any."""

    is_loaded = False
    track_key: StringProperty()  # 0.1.0 stored these two hashes in place of sketches
    scenery_key: StringProperty()
    laps: CollectionProperty(type=MomentumLap)  # oldest first
    active_lap: IntProperty(name="Selected Lap", default=-1, options=set())  # among `laps`
