"""What a track lists: locations, sections and markers."""

from math import tau

import bpy
from bpy.props import (
    BoolProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...track.ribbon.settings import MAX_ROLLS, MIN_TOLERANCE, Section, TrackSettings
from ..base.curves import is_curve
from .fields import OVERRIDABLE, EnumItems, choice, count, length, link, number, switch
from .look import MomentumLook

PROFILES: EnumItems = (
    ("WALLED", "Walled Road", "A flat deck between walls", 1),
    ("OPEN", "Open Road", "A flat deck with nothing to stop a car falling off", 2),
    ("HALF_PIPE", "Half-Pipe", "Half of a tube", 3),
    ("TUBE", "Tube", "A pipe that can be driven all the way around", 4),
    ("CAGE", "Cage", "A hexagonal pipe of rails and hoops", 5),
    (
        "OUTER_PIPE",
        "Outer Pipe",
        "The outside of a pipe, which can be driven all the way around",
        7,
    ),
    ("TUNNEL", "Tunnel", "A flat deck under an arched roof", 8),
    ("CUSTOM", "Custom", "The shape of another curve", 6),
)
ORIENTATIONS: EnumItems = (
    ("AUTO", "Automatic", "Use Level for roads, and Parallel Transport for tubes and cages", 0),
    ("LEVEL", "Level", "Keep the road level, except through steep stretches", 1),
    ("TRANSPORT", "Parallel Transport", "Twist as little as possible", 2),
    ("CURVE", "As the Curve", "Bank the road as the curve's normals show in Edit Mode", 5),
    ("TOWARD", "Toward Object", "Face the deck to an object", 3),
    ("AWAY", "Away from Object", "Face the deck away from an object", 4),
)
MARKER_KINDS: EnumItems = (
    ("START", "Start Line", "Where laps begin, with the grid behind it", 1),
    ("CHECKPOINT", "Checkpoint", "A gate that every lap must pass", 2),
    ("PAD", "Boost Pad", "Speeds up the car that crosses it", 3),
    ("ANCHOR", "Anchor", "A point for the hook to catch", 4),
)
_DEFAULT = TrackSettings()


def _is_other_curve(group: bpy.types.PropertyGroup, obj: bpy.types.Object) -> bool:
    return is_curve(obj) and obj != group.id_data


class RoadFields:
    """What a track and a section can both set."""

    profile_curve: link(
        "Curve",
        "Use this curve as the cross-section: drawn in its own XY plane, and fitted to the width",
        bpy.types.Object,
        poll=_is_other_curve,
        override=OVERRIDABLE,
    )
    is_profile_flipped: switch("Flip", "Swap the left and the right of the custom profile")
    is_reversed: BoolProperty()  # by Reverse; Parallel Transport then starts from its far end
    wall_left: length(
        "Wall Left", "Set the left wall's height", _DEFAULT.walls[0], 0, 100, soft_max=6
    )
    wall_right: length(
        "Right", "Set the right wall's height", _DEFAULT.walls[1], 0, 100, soft_max=6
    )
    look: PointerProperty(type=MomentumLook)
    orientation: choice("Orientation", "Choose which way is up, before tilt", ORIENTATIONS)
    target: link("Object", "Orient the road to this object", bpy.types.Object, override=OVERRIDABLE)
    target_axis: choice(
        "Part",
        "Choose which part of the object to face",
        (
            ("ORIGIN", "Origin", "The object's origin", 0),
            ("X", "X Axis", "The line along the object's X axis", 1),
            ("Y", "Y Axis", "The line along the object's Y axis", 2),
            ("Z", "Z Axis", "The line along the object's Z axis", 3),
        ),
    )
    tolerance: length(
        "Tolerance",
        "Limit how far the triangles stray from the true surface. Less adds triangles",
        _DEFAULT.tolerance,
        MIN_TOLERANCE,
        10,
        soft_min=0.005,
        soft_max=0.5,
        step=0.5,
        precision=3,
    )


class MomentumLocation(bpy.types.PropertyGroup):
    """A place on the curve, as of the track's `controls`."""

    spline: IntProperty()
    point: IntProperty()  # apart from the share, which float32 would blur on a long curve
    share: FloatProperty()
    position: FloatVectorProperty()  # in the curve's own space


class MomentumControls(bpy.types.PropertyGroup):
    """One spline's control points when the locations were last found."""

    points: StringProperty()  # little-endian float32, in Base64
    closed: BoolProperty()


class MomentumSection(RoadFields, bpy.types.PropertyGroup):
    identity: StringProperty()  # modules refer to it by this; empty until one does
    dressed_as: StringProperty()  # if Dress made it, a key of how it was then
    start: PointerProperty(type=MomentumLocation)
    end: PointerProperty(type=MomentumLocation)
    profile: choice(
        "Profile",
        "Choose the cross-section",
        (("INHERIT", "Unchanged", "Keep the profile that is there", 0), *PROFILES),
    )
    use_walls: switch("Walls", "Give this section its own wall heights")
    use_tolerance: switch("Tolerance", "Give this section its own tolerance")
    is_gap: switch("Gap", "Leave out the road, to make a jump")
    is_crossing: switch("Crossing", "Open the walls where another road meets this one on its level")
    rolls: count(
        "Rolls",
        "Roll the road through this many full turns. Positive drops the right edge first",
        0,
        -MAX_ROLLS,
        MAX_ROLLS,
    )
    twist: number(
        "Twist",
        "Roll the road this much over the section; the road after it stays rolled. "
        "Needs Parallel Transport",
        0.0,
        -tau,
        tau,
        subtype="ANGLE",
    )
    blend: length(
        "Blend",
        "Fade the section in over this distance beyond each end",
        Section.blend,
        1,
        1000,
        step=100,
    )


class MomentumSeat(bpy.types.PropertyGroup):
    """How a marker stood when it was last settled, along the world's axes. Zero is not known."""

    track_matrix: FloatVectorProperty(size=16)  # row by row
    location: FloatVectorProperty()  # its own, in its parent's space
    carried: FloatVectorProperty()  # where its track's last move put it, before it was settled
    road_up: FloatVectorProperty()
    gate_scale: FloatVectorProperty()  # beyond what fits it to the road's width
    anchor_up: FloatVectorProperty()  # what its `lateral` and `height` are measured by
    anchor_ahead: FloatVectorProperty()  # m, as when it is past the end of its road


class MomentumMarker(bpy.types.PropertyGroup):
    kind: choice(
        "Kind", "Choose what this object is in a race", (("NONE", "None", "", 0), *MARKER_KINDS)
    )
    pad_kind: StringProperty(
        name="Pad Kind",
        description='Name what this pad is in a game, such as "weapon". Leave empty to boost',
        options=set(),
        update=lambda marker, _: marker.id_data.update_tag(),
    )
    boosts: switch("Boosts", "Let this pad speed up a vehicle, whatever its kind", True)
    follows: StringProperty()  # the identity of its track
    track: link(
        "Track",
        "Attach this object to a track. The field clears once the track has taken it",
        bpy.types.Object,
        override=OVERRIDABLE,
        poll=_is_other_curve,
    )
    mark: PointerProperty(type=MomentumLocation)
    controls: StringProperty()  # the key of the control points that `mark` counts along
    lateral: FloatProperty()
    height: FloatProperty()
    placed: FloatVectorProperty()  # its last position; if it is elsewhere, the user moved it
    seat: PointerProperty(type=MomentumSeat)
    unit: FloatProperty(default=1.0)  # m in the scene unit that its size suits
    # Up to data version 2, the track that `mark` is on.
    placed_on: PointerProperty(type=bpy.types.Object, override=OVERRIDABLE)
