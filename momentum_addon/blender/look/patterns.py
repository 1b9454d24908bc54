"""The node groups that the shaders share."""

import bpy

from .graph import Graph, Wire
from .palettes import WHITE

CLOCK = "momentum_clock"  # a scene's property: seconds added to the timeline's
PIXEL = 0.0008  # rad; about one pixel of a full-size picture


def time(g: Graph) -> None:
    """Gives the time. The renderer reads it from the scene, so it needs no driver or keyframe."""

    def of_scene(path: str) -> Wire:
        return g.node("Attribute", attribute_type="VIEW_LAYER", attribute_name=path)[2]

    frame = of_scene("frame_current")
    g.output(
        "Seconds", frame * of_scene("render.fps_base") / of_scene("render.fps") + of_scene(CLOCK)
    )


def set_clock(scene_uid: int, seconds: float) -> None:
    """Moves the shaders while driving, when the timeline stands still.

    It writes to the evaluated scene, which is what the viewport draws. So nothing is evaluated
    again for each frame, and nothing can end up in a saved file.
    """
    if bpy.context.scene.session_uid == scene_uid:
        bpy.context.view_layer.depsgraph.scene_eval[CLOCK] = float(seconds)


def stripes(g: Graph) -> None:
    """Gives a stripe on each whole number, averaged over the blur so that it never shimmers."""
    position, width = g.input("Position", 0.0), g.input("Width", 0.1)
    blur = g.input("Blur", 0.01).at_least(0.001)
    start = (position + (width - blur) * 0.5).fraction()

    def covered_up_to(x: Wire) -> Wire:
        return x.floor() * width + x.fraction().at_most(width)

    g.output("Cover", (covered_up_to(start + blur) - covered_up_to(start)) / blur)


def gloss(g: Graph) -> None:
    """Shades a surface as black lacquer."""
    sheen = g.source("LayerWeight", "Facing") ** 5.0 * g.input("Gloss", 0.3) + 0.02
    mirror = g.node("BsdfAnisotropic", sheen, g.input("Roughness", 0.15))[0]
    g.output("Shader", g.add(mirror, g.node("BsdfDiffuse", (0.012, 0.01, 0.025))[0]))


def color_and_strength(g: Graph) -> tuple[Wire, Wire]:
    return g.input("Color", WHITE), g.input("Strength", 1.0)


def distance(g: Graph) -> Wire:
    return g.source("CameraData", "View Distance")


def pixel_size(g: Graph, unit: float) -> tuple[Wire, Wire]:
    """Gives a pixel's size on the surface in `unit`s: across the line of sight, and along it."""
    across = distance(g) * (PIXEL / unit)
    normal, incoming = (g.source("NewGeometry", name) for name in ("Normal", "Incoming"))
    return across, across / abs(g.vector("DOT_PRODUCT", normal, incoming)).at_least(0.01)


def seconds(g: Graph, speed: float) -> Wire:
    return g.call(time) * g.input("Speed", speed)
