"""Turns Blender's materials and worlds into Godot's shader materials."""

from pathlib import Path

import bpy
import numpy as np

from ....look import graph
from ....look.images import to_srgb
from ...writers.tscn import Properties, SceneFile, text, value
from . import nodes
from .compiler import CannotCompile, Program, Shading, Uniform, literal
from .images import ImageFiles

ADDON = "res://addons/momentum/look"
DECLARATIONS = {
    "VALUE": "float {}",
    "VECTOR": "vec3 {}",
    "RGBA": "vec3 {} : source_color",
    "IMAGE": "sampler2D {} : filter_linear_mipmap_anisotropic, repeat_enable",
}
BLACK = "vec3(0.0)"


class ShaderMaterials:
    """Adds materials to a scene file. Those that differ only in their inputs share a shader."""

    def __init__(self, scene: SceneFile, folder: Path, stem: str) -> None:
        self._scene, self._shaders = scene, dict[str, str]()
        self.images = ImageFiles(scene, folder, stem)

    def surface(
        self, material: bpy.types.Material, name: str, more: Properties, has_diffuse: bool = True
    ) -> str:
        program = Program(nodes.SURFACE_RULES, nodes.SURFACE_SOURCES, nodes.SURFACE_AMENDMENTS)
        shading = _shading(program, material)
        shading = shading if has_diffuse else shading._replace(diffuse="")
        modes = ["cull_back" if material.use_backface_culling else "cull_disabled"]
        if shading.is_clear:
            modes += ["blend_add", "depth_draw_never"]
        if shading.diffuse or shading.specular:
            program.lines += _lit(shading)
        else:
            modes.append("unshaded")
            function = "to_output" if shading.is_clear else "to_opaque_output"
            program.lines.append(f"ALBEDO = {function}({shading.emission or BLACK});")
        head = f"shader_type spatial;\nrender_mode {', '.join(modes)};"
        code = _code(head, "surface", "fragment", program)
        # Godot's editor would add this parameter, and the scene would then count as changed.
        more = more | {"shader_parameter/is_mirrored": "false"}
        return self._material(code, program, {"resource_name": text(name)} | more)

    def sky(self, world: bpy.types.World) -> str:
        program = Program(nodes.SKY_RULES, nodes.SKY_SOURCES, {})
        shading = _shading(program, world)
        program.lines.append(f"COLOR = to_opaque_output({shading.emission or BLACK});")
        return self._material(_code("shader_type sky;", "nodes", "sky", program), program, {})

    def panorama(self, texture: str) -> str:
        """Adds a sky material for a linear image. In the Compatibility renderer, Godot's own
        panorama material would take its values for sRGB."""
        shader = {"shader": self._scene.external("Shader", f"{ADDON}/panorama.gdshader")}
        return self._scene.resource("ShaderMaterial", shader | {"shader_parameter/image": texture})

    def _material(self, code: str, program: Program, properties: Properties) -> str:
        inputs = {f"shader_parameter/{k}": self._value(own) for k, own in program.uniforms.items()}
        if code not in self._shaders:
            self._shaders[code] = self._scene.resource("Shader", {"code": _lines_of(code)})
        shader = {"shader": self._shaders[code]}
        return self._scene.resource("ShaderMaterial", shader | properties | inputs)

    def _value(self, uniform: Uniform) -> str:
        kind, own = uniform
        if isinstance(own, float):
            return literal(own).strip("()")
        if isinstance(own, tuple):
            return color(own) if kind == "RGBA" else value("Vector3", own, digits=6)
        return self.images.texture(own)


def color(linear: tuple[float, ...]) -> str:
    """A linear color as a Godot value, which is in sRGB even if it is brighter than white."""
    return value("Color", (*to_srgb(np.array(linear), brightest=np.inf), 1.0), digits=6)


def _shading(program: Program, owner: bpy.types.Material | bpy.types.World) -> Shading:
    output = graph.output_of(owner)
    if output is None:
        raise CannotCompile("a tree without an output")
    try:
        return program.shading(output.inputs["Surface"])
    except RecursionError:
        raise CannotCompile("so long a chain of nodes") from None


def _lit(shading: Shading) -> list[str]:
    normal = f"NORMAL = mat3(VIEW_MATRIX) * from_blender({shading.normal});"
    return [
        *[normal] * bool(shading.normal),
        f"ALBEDO = to_output({shading.diffuse or BLACK});",
        f"EMISSION = to_opaque_output({shading.emission or BLACK});",
        f"ROUGHNESS = {shading.roughness or 1.0};",
        f"SPECULAR = {shading.specular or 0.0};",
    ]


def _code(head: str, include: str, function: str, program: Program) -> str:
    uniforms = (DECLARATIONS[own.kind].format(name) for name, own in program.uniforms.items())
    parts = (
        head,
        f'#include "{ADDON}/{include}.gdshaderinc"',
        "\n".join(f"uniform {uniform};" for uniform in uniforms),
        "\n\t".join([f"void {function}() {{", *program.lines]) + "\n}\n",
    )
    return "\n\n".join(filter(None, parts))


def _lines_of(code: str) -> str:
    """A string that keeps its lines in the file, as Godot writes one."""
    return '"{}"'.format(code.replace('"', '\\"'))
