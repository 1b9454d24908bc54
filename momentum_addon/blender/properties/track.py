"""A track's stored settings: `Object.momentum`."""

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty, StringProperty

from ...course.markers import CHECKPOINT_SPACING
from ...track.ribbon.settings import MAX_WIDTH, MIN_TOLERANCE, MIN_WIDTH, TrackSettings
from . import built, track_items
from .check import MomentumCheck
from .fields import OVERRIDABLE, choice, count, length, number, switch
from .layers.modules import MomentumModule
from .layers.repeats import MomentumRepeat, MomentumSupports
from .layers.strips import MomentumStrip
from .layers.terrain import MomentumTerrain
from .props import MomentumProp
from .race import MomentumRecord

DATA_VERSION = 3  # `sync.migrations` brings each earlier one up to it

_DEFAULT = TrackSettings()


class MomentumObject(track_items.RoadFields, bpy.types.PropertyGroup):
    data_version: IntProperty(
        name="Data Version",
        description="Format of the stored track; 0 on an object that is not a track",
        options={"HIDDEN"},
    )
    width: length(
        "Width",
        "Set the distance between the walls, which each point's radius multiplies",
        _DEFAULT.width,
        MIN_WIDTH,
        MAX_WIDTH,
        soft_min=4,
        soft_max=60,
        step=50,
    )
    profile: choice("Profile", "Choose the cross-section", track_items.PROFILES)
    max_angle: number(
        "Max Angle",
        "Limit how far the road turns or rolls between cross-sections. Zero is no limit",
        _DEFAULT.max_angle,
        0,
        1.5708,
        subtype="ANGLE",
    )
    max_span: length(
        "Max Span",
        "Limit the distance between the mesh's cross-sections. Zero is no limit",
        _DEFAULT.max_span,
        0,
        10_000,
        soft_max=100,
        step=100,
    )
    show_road: switch(
        "Show Built-in Road", "Show and export the built-in road. Cars ride it either way", True
    )
    lod_count: count("LODs", "Build this many levels of detail for each chunk", 1, 1, 3)
    use_collision: switch("Collision", "Build a light mesh of what a car can touch, for each chunk")
    collision_tolerance: length(
        "Collision Tolerance",
        "Limit how far the collision mesh strays from the true surface",
        _DEFAULT.collision_tolerance,
        MIN_TOLERANCE,
        10,
        soft_max=0.5,
        step=0.5,
        precision=3,
    )
    checkpoint_spacing: length(
        "Checkpoints",
        "Add automatic checkpoints about this far apart, between your own. Zero adds none",
        CHECKPOINT_SPACING,
        0,
        1e6,
        step=5000,
        precision=0,
    )

    sections: CollectionProperty(type=track_items.MomentumSection, override=OVERRIDABLE)
    active_section: IntProperty(name="Active Section", options=set())
    modules: CollectionProperty(type=MomentumModule, override=OVERRIDABLE)
    active_module: IntProperty(name="Active Module", options=set())
    strips: CollectionProperty(type=MomentumStrip, override=OVERRIDABLE)
    active_strip: IntProperty(name="Active Strip", options=set())
    splits: CollectionProperty(type=track_items.MomentumLocation)
    repeats: CollectionProperty(type=MomentumRepeat, override=OVERRIDABLE)
    active_repeat: IntProperty(name="Active Repeat", options=set())
    supports: CollectionProperty(type=MomentumSupports, override=OVERRIDABLE)
    active_support: IntProperty(name="Active Supports", options=set())
    terrains: CollectionProperty(type=MomentumTerrain, override=OVERRIDABLE)
    active_terrain: IntProperty(name="Active Terrain", options=set())
    identity: StringProperty()  # its markers refer to the track by this
    markers: CollectionProperty(type=built.MomentumLink, override=OVERRIDABLE)
    controls: CollectionProperty(type=track_items.MomentumControls)

    record: PointerProperty(type=MomentumRecord)
    check: PointerProperty(type=MomentumCheck)
    layers: CollectionProperty(type=built.MomentumLayer, override=OVERRIDABLE)
    stats: PointerProperty(type=built.MomentumStats)
    problems: CollectionProperty(type=built.MomentumFinding)
    error: StringProperty()  # why the road is not following the curve

    # On a pad, gate or anchor.
    thing: PointerProperty(type=track_items.MomentumMarker, override=OVERRIDABLE)
    prop: PointerProperty(type=MomentumProp, override=OVERRIDABLE)
