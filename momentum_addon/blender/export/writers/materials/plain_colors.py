"""Finds a plain value for an input that procedural nodes feed. No format holds those, and an
exporter would write white."""

import bpy
import numpy as np

from .....common.arrays import Floats
from .links import source_of

SAMPLES = np.linspace(0.3, 0.7, 9)  # of a ramp; most of a noise lies between these


def mean(socket: bpy.types.NodeSocket) -> Floats:
    """Estimates an input's average color over a surface. For an unknown node, it is the value that
    the input had before it was linked."""
    if not (source := source_of(socket)):
        return _color(socket)
    node = source.node
    colors = [own for own in node.inputs if own.enabled and own.type == "RGBA"]
    if node.type in ("RGB", "VALUE"):
        return _color(source)
    if node.type == "VALTORGB":
        return np.mean([node.color_ramp.evaluate(at)[:3] for at in SAMPLES], axis=0)
    if node.type in ("MIX", "MIX_RGB") and colors:
        first, second = map(mean, colors)
        share = 0.5 if node.inputs[0].is_linked else node.inputs[0].default_value
        blended = {"MIX": second, "MULTIPLY": first * second, "ADD": first + second}
        return first + share * (blended.get(node.blend_type, first) - first)
    if colors and source.type == "RGBA":  # a checker, bricks, or a correction
        return np.mean([mean(own) for own in colors[:2]], axis=0)
    return _color(socket)


def _color(socket: bpy.types.NodeSocket) -> Floats:
    return np.resize(np.array(socket.default_value, dtype=np.float64), 3)
