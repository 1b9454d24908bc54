"""Puts the nearest Principled BSDF in place of any other shaders."""

from typing import Any

import bpy
import numpy as np

from . import plain_colors
from .links import Socket, feed, is_socket, source_of, sources_before

# A number, a color or an output socket for each input of a Principled BSDF that matters.
Inputs = dict[str, Any]

COLOR, ALPHA, GLOW, STRENGTH = "Base Color", "Alpha", "Emission Color", "Emission Strength"
PLAIN: Inputs = {
    "Metallic": 0.0,
    "Specular IOR Level": 0.5,
    "Transmission Weight": 0.0,
    ALPHA: 1.0,
    STRENGTH: 0.0,
}
MATTE: Inputs = {"Roughness": 1.0, "Specular IOR Level": 0.0}
METAL: Inputs = {"Metallic": 1.0}
GLASS: Inputs = {"Transmission Weight": 1.0}
SHINY = {
    "BSDF_GLOSSY": METAL,
    "BSDF_METALLIC": METAL,
    "BSDF_GLASS": GLASS,
    "BSDF_REFRACTION": GLASS,
    "BSDF_PRINCIPLED": {},
    "EEVEE_SPECULAR": {},
}
# Roughly what each of these nodes gives for a camera that faces the surface.
FACING = {"FRESNEL": 0.1, "LAYER_WEIGHT": 0.2, "LIGHT_PATH": 0.0, "NEW_GEOMETRY": 0.0}


def replace(output: bpy.types.Node) -> None:
    tree, surface = output.id_data, output.inputs["Surface"]
    is_fog = output.inputs["Volume"].is_linked and not surface.is_linked
    inputs = {ALPHA: 0.0} if is_fog else _inputs(surface)
    shader = tree.nodes.new("ShaderNodeBsdfPrincipled")
    for socket in shader.inputs:
        feed(socket, inputs.get(socket.name))
    feed(surface, shader.outputs[0])


def _inputs(socket: Socket) -> Inputs:
    if not (source := source_of(socket)):
        return PLAIN | MATTE | {COLOR: 0.0}
    node = source.node
    if source.type != "SHADER":
        return _glowing(source, 1.0)
    if node.type == "MIX_SHADER":
        return _mixed(node.inputs[0], _inputs(node.inputs[1]), _inputs(node.inputs[2]))
    if node.type == "ADD_SHADER":
        return _added(_inputs(node.inputs[0]), _inputs(node.inputs[1]))
    own = {own.name: _given(own) for own in node.inputs if own.enabled}
    color = own.get("Color", own.get(COLOR, 0.8))
    if "Strength" in own:  # Emission, Background or a group of Momentum's
        return _glowing(color, own["Strength"])
    if node.type in ("BSDF_TRANSPARENT", "HOLDOUT"):
        clear = plain_colors.mean(node.inputs[0]).mean() if "Color" in own else 1.0
        return PLAIN | {COLOR: color, ALPHA: max(1 - clear, 0.0)}
    own = {name: value for name, value in own.items() if value is not None}
    return PLAIN | own | {COLOR: color} | SHINY.get(node.type, MATTE)


def _given(socket: Socket) -> Any:
    source = source_of(socket)
    if source and source.node.type not in ("RGB", "VALUE"):
        return source
    if socket.type not in ("RGBA", "VALUE"):
        return None
    return plain_colors.mean(socket) if socket.type == "RGBA" else plain_colors.mean(socket).mean()


def _glowing(color: Any, strength: Any) -> Inputs:
    return PLAIN | MATTE | {COLOR: 0.0, GLOW: color, STRENGTH: strength}


def _mixed(factor: Socket, first: Inputs, second: Inputs) -> Inputs:
    share, source = _share(factor), source_of(factor)
    weights = (1 - share) * _amount(first[ALPHA]), share * _amount(second[ALPHA])
    found = _blend_all(first, second, *weights)
    found[ALPHA] = _blend(first[ALPHA], second[ALPHA], 1 - share, share)
    is_cut_out = any(own.node.type == "TEX_IMAGE" for own in sources_before(factor))
    if is_cut_out and not weights[0]:
        found[ALPHA] = source
    return found


def _added(first: Inputs, second: Inputs) -> Inputs:
    """The inputs for the sum of two shaders. A black one adds only its glow, and a transparent one
    makes the other half transparent."""
    weights = [_amount(own[COLOR]) * _amount(own[ALPHA]) for own in (first, second)]
    found = _blend_all(first, second, *weights)
    for name in (COLOR, STRENGTH):
        parts = [own[name] for own in (first, second) if _amount(own[ALPHA])]
        linked = [own for own in parts if is_socket(own)]
        found[name] = (
            linked[0] if linked else np.minimum(sum(parts), 1 if name == COLOR else np.inf)
        )
    found[ALPHA] = _blend(first[ALPHA], second[ALPHA], 1, 1)
    return found


def _share(factor: Socket) -> float:
    source = source_of(factor)
    if source and source.node.type in FACING:
        return 1.0 if source.name == "Is Camera Ray" else FACING[source.node.type]
    given = _given(factor)
    return 0.5 if is_socket(given) else float(np.clip(given, 0, 1))


def _blend_all(first: Inputs, second: Inputs, one: float, other: float) -> Inputs:
    found = {name: _blend(first.get(name), second.get(name), one, other) for name in first | second}
    glows = one * _amount(first[STRENGTH]), other * _amount(second[STRENGTH])
    if not any(glows):
        glows = _amount(first[STRENGTH]), _amount(second[STRENGTH])
    return found | {GLOW: _blend(first.get(GLOW), second.get(GLOW), *glows)}


def _blend(first: Any, second: Any, one: float, other: float) -> Any:
    """The weighted mean of two inputs. A linked input cannot be averaged, so the heaviest linked
    one is taken whole."""
    parts = [part for part in ((one, first), (other, second)) if part[1] is not None]
    parts = [part for part in parts if part[0]] or [(1.0, value) for _, value in parts]
    if linked := [part for part in parts if is_socket(part[1])]:
        return max(linked, key=lambda part: part[0])[1]
    total = sum(weight for weight, _ in parts)
    return sum(weight / total * value for weight, value in parts) if parts else None


def _amount(value: Any) -> float:
    return 1.0 if is_socket(value) else float(np.max(value))
