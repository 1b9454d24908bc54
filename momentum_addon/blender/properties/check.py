"""Limits for checking, and what is shown of the results."""

import bpy
from bpy.props import BoolProperty, EnumProperty

from ...analysis.checks.limits import Limits
from ..base.drawing import redraw_viewports
from .fields import length, number

HEATMAPS = (
    ("NONE", "None", "Leave the road as it is", 0),
    ("SPEED", "Speed", "Show how fast the car went", 1),
    ("SIDEWAYS", "Sideways Load", "Show the g that pushed the car across the road", 2),
    ("VERTICAL", "Vertical Load", "Show the g that pressed the car into the road", 3),
    ("CURVATURE", "Curvature", "Show how tightly the road bends, in any direction", 4),
    ("BANK", "Bank", "Show how steeply the road is banked", 5),
    ("RINGS", "Ring Density", "Show how close together the mesh's cross-sections are", 6),
)
LAPS = (
    ("BOT", "Bot", "Show the bot's lap, and where both modeled drivers hit walls or fell", 0),
    ("NOVICE", "Novice", "Show the lap of a modeled driver who holds thrust", 2),
    ("SKILLED", "Skilled", "Show the lap of a modeled driver who brakes and swings", 3),
    ("OWN", "Mine", "Show your last drive on this road", 1),
)

_DEFAULT = Limits()
_SHOWING = {"options": set(), "update": lambda _group, _context: redraw_viewports()}


class MomentumCheck(bpy.types.PropertyGroup):
    """A track's limits for checking and what it shows of the results: `Object.momentum.check`."""

    headroom: length(
        "Headroom",
        "Require this much room between a deck and a road over it",
        _DEFAULT.headroom,
        0.5,
        100,
    )
    roll_rate: number(
        "Roll per Second",
        "Warn where the road rolls the car faster than this",
        _DEFAULT.roll_rate,
        0.1,
        1000,
        subtype="ANGLE",
        step=1000,
    )
    vertical_g: number(
        "Vertical g",
        "Warn where a dip or a crest loads the car more than this",
        _DEFAULT.vertical_g,
        1.5,
        1000,
        step=100,
    )
    sideways_g: number(
        "Sideways g",
        "Warn where a corner loads the car more than this",
        _DEFAULT.sideways_g,
        0.1,
        1000,
        step=50,
    )
    use_recheck: BoolProperty(
        name="Check After Edits",
        description="Repeat the check whenever the track, its surroundings or the car has changed",
        default=True,
        **_SHOWING,
    )
    reading: EnumProperty(
        name="Color",
        description="Choose what to paint on the road",
        items=HEATMAPS,
        default="SPEED",
        **_SHOWING,
    )
    lap: EnumProperty(
        name="Lap", description="Choose whose driving to show", items=LAPS, **_SHOWING
    )
    show_line: BoolProperty(
        name="Racing Line",
        description="Draw the line that the bot plans to drive",
        default=True,
        **_SHOWING,
    )
    show_hits: BoolProperty(
        name="Hits and Falls",
        description="Mark where a car hit a wall or fell",
        default=True,
        **_SHOWING,
    )
    show_arcs: BoolProperty(
        name="Flight Arcs",
        description="Draw each jump at slow, expected and top speed",
        default=True,
        **_SHOWING,
    )

    def limits(self) -> Limits:
        return Limits(self.headroom, self.roll_rate, self.vertical_g, self.sideways_g)
