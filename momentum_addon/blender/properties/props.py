"""A prop's settings: `Object.momentum.prop`. Its place and size are the object's own."""

import bpy

from .fields import OVERRIDABLE, choice, length, link, number, switch

KINDS = (
    ("NONE", "None", "Leave it out of the simulation", 0),
    ("BALL", "Ball", "A ball that fits the object's bounds", 1),
    ("BOX", "Box", "A box that fits the object's bounds", 2),
    ("PLANE", "Plane", "A thin sheet, across the object's X and Y", 3),
    ("SPRING", "Spring", "A spring between two props", 4),
    ("BANNER", "Banner", "A cloth that hangs from its top edge, for cars to push through", 5),
    ("DUMMY", "Crash Dummy", "A ragdoll that stands until it is hit", 6),
    ("TRIGGER", "Trigger", "A box that acts on each car that enters it", 7),
    ("POOL", "Pool", "Liquid with waves and spray, in which things float or sink", 8),
)
EFFECTS = (
    ("BOOST", "Boost", "Speed the car up, as a boost pad does", 0),
    ("SLOW", "Slow", "Slow the car down", 1),
    ("RESPAWN", "Respawn", "Put the car back on the road, a little earlier", 2),
    ("LAUNCH", "Launch", "Fire a ball from the launcher", 3),
)


class MomentumProp(bpy.types.PropertyGroup):
    kind: choice("Prop", "Choose what the object is to the cars", KINDS)
    is_fixed: switch("Fixed", "Keep it in place, whatever hits it")
    mass: number("Mass", "Set how hard it is to move", 50, 0.1, 1e6, unit="MASS", step=100)
    bounce: number(
        "Bounciness", "Rebound with this share of the impact speed", 0.5, 0, 1, subtype="FACTOR"
    )
    rest_length: length("Rest Length", "Set the length at which it is relaxed", 5, 0, 1000)
    stiffness: number(
        "Stiffness (N/m)", "Set the pull for each meter of stretch", 2000, 0, 1e8, step=10_000
    )
    damping: number("Damping (N·s/m)", "Reduce the spring's bounce", 50, 0, 1e7, step=1000)
    effect: choice("Effect", "Choose what happens to a car that enters", EFFECTS)
    keep: number(
        "Speed Kept", "Slow the car to this share of its speed", 0.5, 0, 1, subtype="FACTOR"
    )
    launcher: link(
        "Launcher",
        "Fire from this object, along its Z axis",
        bpy.types.Object,
        override=OVERRIDABLE,
    )
    speed: number("Speed", "Set how fast the ball leaves", 30, 0, 300, unit="VELOCITY", step=100)
    density: number(
        "Density (kg/m³)", "Float whatever is less dense than this", 1000, 1, 20_000, step=1000
    )
    drag: number("Drag", "Slow what is in the liquid, and calm its waves sooner", 2, 0, 30, step=10)
