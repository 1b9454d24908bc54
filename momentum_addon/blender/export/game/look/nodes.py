"""What each node that Momentum's shaders use, and a few more, are in Godot's shading language.
The functions that Godot lacks are in the add-on's `look/*.gdshaderinc`."""

from collections.abc import Callable
from itertools import pairwise

from ....look.patterns import CLOCK, stripes
from ....look.shader_units import UNIT
from .compiler import NodeCall, Shading, Uniform, literal

_COMMON_MATH = {
    "ADD": "{0} + {1}",
    "SUBTRACT": "{0} - {1}",
    "MULTIPLY": "{0} * {1}",
    "MULTIPLY_ADD": "{0} * {1} + {2}",
    "ABSOLUTE": "abs({0})",
    "MINIMUM": "min({0}, {1})",
    "MAXIMUM": "max({0}, {1})",
    "FLOOR": "floor({0})",
    "SINE": "sin({0})",
    "COSINE": "cos({0})",
}
MATH = _COMMON_MATH | {
    "DIVIDE": "safe_divide({0}, {1})",
    "POWER": "safe_power({0}, {1})",
    "FRACT": "fract({0})",
    "ARCTAN2": "atan({0}, {1})",
    "LESS_THAN": "float({0} < {1})",
    "GREATER_THAN": "float({0} > {1})",
}
VECTOR_MATH = _COMMON_MATH | {
    "SCALE": "{0} * {1}",
    "DOT_PRODUCT": "dot({0}, {1})",
    "DISTANCE": "distance({0}, {1})",
    "LENGTH": "length({0})",
    "NORMALIZE": "safe_normalize({0})",
}
# A game has no timeline, so a frame is a second; and its unit is the meter.
SCENE_PROPERTIES = {
    "frame_current": "TIME",
    "render.fps": "1.0",
    "render.fps_base": "1.0",
    CLOCK: "0.0",
    UNIT: "1.0",
}
NORMAL = "to_blender(mat3(INV_VIEW_MATRIX) * NORMAL)"
SURFACE_SOURCES = {
    ("TEX_COORD", "UV"): "vec3(UV.x, 1.0 - UV.y, 0.0)",  # glTF counts V from the top
    ("TEX_COORD", "Object"): "object_position",
    ("TEX_COORD", "Normal"): "normalize(object_normal)",
    ("NEW_GEOMETRY", "Position"): "to_blender((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz)",
    ("NEW_GEOMETRY", "Normal"): NORMAL,
    ("NEW_GEOMETRY", "Incoming"): "to_blender(mat3(INV_VIEW_MATRIX) * VIEW)",
    ("NEW_GEOMETRY", "Backfacing"): "float(!FRONT_FACING)",
    ("OBJECT_INFO", "Location"): "object_location",
    ("CAMERA", "View Distance"): "length(VERTEX)",
}
SKY_SOURCES = {("TEX_COORD", "Generated"): "to_blender(EYEDIR)"}


def _operation(call: NodeCall, table: dict[str, str]) -> str:
    call.require(call.node.operation in table)
    found = table[call.node.operation].format(*(call[k] for k in range(len(call.inputs))))
    return f"clamp({found}, 0.0, 1.0)" if getattr(call.node, "use_clamp", False) else found


def _map_range(call: NodeCall) -> str:
    call.require(data_type="FLOAT", interpolation_type="LINEAR", clamp=True)
    return f"map_range({', '.join(call[k] for k in range(5))})"


def _mix(call: NodeCall) -> str:
    if call.node.type == "MIX_RGB":
        call.require(blend_type="MIX", use_clamp=False, use_alpha=False)
    else:
        call.require(data_type="RGBA", blend_type="MIX", clamp_factor=True, clamp_result=False)
    program = call.program
    share = program.variable("VALUE", f"clamp({call[0]}, 0.0, 1.0)")
    first = program.value_if(f"{share} < 1.0", call.inputs[1], call.groups)
    second = program.value_if(f"{share} > 0.0", call.inputs[2], call.groups)
    return f"mix({first}, {second}, {share})"


def _color_ramp(call: NodeCall) -> str:
    ramp = call.node.color_ramp
    call.require(call.output.type == "RGBA" and ramp.color_mode == "RGB")
    call.require(ramp.interpolation in ("LINEAR", "EASE"))
    place, found = call[0], literal(ramp.elements[0].color[:3])
    for before, after in pairwise(ramp.elements):
        stop = max(after.position, before.position + 1e-6)
        share = f"map_range({place}, {literal(before.position)}, {literal(stop)}, 0.0, 1.0)"
        share = f"smoothstep(0.0, 1.0, {share})" if ramp.interpolation == "EASE" else share
        found = call.program.variable("RGBA", f"mix({found}, {literal(after.color[:3])}, {share})")
    return found


def _rotate(call: NodeCall) -> str:
    call.require(rotation_type="Z_AXIS")
    return f"rotate_about_z({call[0]}, {call[1]}, {'-' * call.node.invert}{call[2]})"


def _mapping(call: NodeCall) -> str:
    call.require(call["Rotation"] == literal((0.0, 0.0, 0.0)), vector_type="POINT")
    return f"{call[0]} * {call['Scale']} + {call['Location']}"


def _constant(call: NodeCall) -> str:
    own = call.output.default_value
    return literal(own if call.output.type == "VALUE" else tuple(own[:3]))


def _attribute(call: NodeCall) -> str:
    call.require(call.node.attribute_name in SCENE_PROPERTIES, attribute_type="VIEW_LAYER")
    found = "1.0" if call.output.name == "Alpha" else SCENE_PROPERTIES[call.node.attribute_name]
    return found if call.output.type == "VALUE" else f"vec3({found})"


def _noise(call: NodeCall) -> str:
    call.require(noise_dimensions="3D", noise_type="FBM", normalize=True)
    call.require(call["Distortion"] == "0.0")
    function = "noise_texture" if call.output.type == "VALUE" else "color_noise_texture"
    octaves = ", ".join(call[name] for name in ("Detail", "Roughness", "Lacunarity"))
    return f"{function}({call.place()} * {call['Scale']}, {octaves})"


def _voronoi(call: NodeCall) -> str:
    call.require(voronoi_dimensions="3D", feature="F1", distance="EUCLIDEAN", normalize=False)
    call.require(call["Detail"] == "0.0" and call.output.type != "VECTOR")
    part = "w" if call.output.type == "VALUE" else "rgb"
    return f"voronoi_texture({call.place()} * {call['Scale']}, {call['Randomness']}).{part}"


def _white_noise(call: NodeCall) -> str:
    call.require(call.output.type == "VALUE", noise_dimensions="1D")
    return f"white_noise({call[0]})"


def _image(call: NodeCall) -> str:
    image = call.node.image
    call.require(image and image.source in ("FILE", "GENERATED") and call.output.type == "RGBA")
    call.require(
        call.node.projection in ("FLAT", "BOX"), extension="REPEAT", interpolation="Linear"
    )
    name = call.program.uniform(image, "Image", Uniform("IMAGE", image))
    place = call.linked(0, SURFACE_SOURCES["TEX_COORD", "UV"])
    if call.node.projection == "BOX":
        return _box(call, name, call.program.variable("VECTOR", place))
    return _texel(name, f"{place}.xy")


def _texel(image: str, place: str) -> str:
    return f"texture({image}, vec2(0.0, 1.0) + vec2(1.0, -1.0) * {place}).rgb"


def _box(call: NodeCall, image: str, place: str) -> str:
    """The image from along each axis, the right way round from either side."""
    variable, blend = call.program.variable, literal(max(call.node.projection_blend, 1e-4))
    facing = variable("VECTOR", "abs(object_normal)")
    most = f"max({facing}.x, max({facing}.y, {facing}.z))"
    share = variable("VECTOR", f"max({facing} / {most} - 1.0 + {blend}, 0.0)")
    sides = (
        f"{share}.{axis} * "
        + _texel(image, f"({place}.{plane} * vec2({sign}sign(object_normal.{axis}), 1.0))")
        for axis, plane, sign in (("x", "yz", ""), ("y", "xz", "-"), ("z", "yx", "-"))
    )
    return f"({' + '.join(sides)}) / dot({share}, vec3(1.0))"


def _layer_weight(call: NodeCall) -> str:
    call.require(call.output.name == "Facing" and call[0] == "0.5" and not call.linked(1, ""))
    return "1.0 - min(abs(dot(NORMAL, VIEW)), 1.0)"


def _emission(call: NodeCall) -> Shading:
    return Shading(emission=f"{call[0]} * {call[1]}")


def _glossy(call: NodeCall) -> Shading:
    specular = f"specular_for(luminance({call[0]}), dot(NORMAL, VIEW), ROUGHNESS)"
    return Shading(specular=specular, roughness=call["Roughness"], normal=call.linked("Normal", ""))


def _principled(call: NodeCall) -> Shading:
    absent = ("Metallic", "Transmission Weight", "Subsurface Weight", "Coat Weight", "Sheen Weight")
    call.require(call["Alpha"] == "1.0" and all(call[name] == "0.0" for name in absent))
    return Shading(
        emission=f"{call['Emission Color']} * {call['Emission Strength']}",
        diffuse=call["Base Color"],
        specular=f"sqrt(0.5 * {call['Specular IOR Level']})",  # Godot squares it
        roughness=call["Roughness"],
        normal=call.linked("Normal", ""),
    )


def _transparent(call: NodeCall) -> Shading:
    call.require(call[0] == literal((1.0, 1.0, 1.0)))
    return Shading(is_clear=True)


def _add(call: NodeCall) -> Shading:
    first, second = call.shading(0), call.shading(1)
    call.require(not (first.specular and second.specular))
    total = (first if first.specular else second)._replace(
        emission=" + ".join(filter(None, (first.emission, second.emission))),
        diffuse=" + ".join(filter(None, (first.diffuse, second.diffuse))),
        is_clear=first.is_clear or second.is_clear,
    )
    call.require(not (total.is_clear and (total.diffuse or total.specular)))
    return total


Rules = dict[str, Callable[[NodeCall], str | Shading]]
_RULES: Rules = {
    "MATH": lambda call: _operation(call, MATH),
    "VECT_MATH": lambda call: _operation(call, VECTOR_MATH),
    "SEPXYZ": lambda call: f"{call[0]}.{call.output.name.lower()}",
    "COMBXYZ": lambda call: f"vec3({call[0]}, {call[1]}, {call[2]})",
    "MAP_RANGE": _map_range,
    "MIX": _mix,
    "MIX_RGB": _mix,
    "MAPPING": _mapping,
    "VALTORGB": _color_ramp,
    "VECTOR_ROTATE": _rotate,
    "VALUE": _constant,
    "RGB": _constant,
    "ATTRIBUTE": _attribute,
    "TEX_NOISE": _noise,
    "TEX_VORONOI": _voronoi,
    "TEX_WHITE_NOISE": _white_noise,
    "EMISSION": _emission,
    "ADD_SHADER": _add,
}
SKY_RULES: Rules = _RULES | {"BACKGROUND": _emission}
SURFACE_RULES: Rules = _RULES | {
    "TEX_IMAGE": _image,
    "LAYER_WEIGHT": _layer_weight,
    "BSDF_GLOSSY": _glossy,
    "BSDF_PRINCIPLED": _principled,
    "BSDF_DIFFUSE": lambda call: Shading(diffuse=call[0]),
    "BSDF_TRANSPARENT": _transparent,
}
# Blender takes many samples of a pixel. A game takes one, so lines must be blurred over all of it.
SURFACE_AMENDMENTS: dict[tuple[str, str], Callable[[str, NodeCall], str]] = {
    (stripes.__name__, "Blur"): lambda blur, call: f"max({blur}, fwidth({call[0]}))"
}
