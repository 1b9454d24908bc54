"""Writes a track's look scene."""

from pathlib import Path

from .....common.findings import MomentumError
from .....common.json_values import Json
from ....look import graph, strip_looks
from ... import exporters
from ...level import Level
from ...surfaces import Surfaces, has_our_shading, name_of
from ...writers import plain_colors, stand_ins
from ...writers.tscn import SceneFile, text
from . import environment
from .compiler import CannotCompile
from .shaders import ADDON, ShaderMaterials

# Godot would otherwise leave a copy of each texture beside the file.
CAR_IMPORT = """[remap]

importer="scene"
importer_version=1

[params]

gltf/embedded_image_handling=3
"""


def write(level: Level, document: Json, folder: Path, stem: str) -> list[str]:
    """Writes `<stem>.look.tscn` and what it refers to. Returns warnings."""
    scene, file = SceneFile(), folder / f"{stem}.look.tscn"
    materials = ShaderMaterials(scene, file, stem)
    properties = {"script": scene.external("Script", f"{ADDON}/look.gd")}
    warnings = environment.add(scene, materials, level)
    known = level.look.originals
    originals = {own: known[own] for own in level.materials() if own in known}
    if level.look.car_body:
        try:
            originals |= _write_car_body(level, folder / f"{stem}.car.glb").originals
            properties["car_body"] = scene.external("PackedScene", f"{stem}.car.glb")
        except MomentumError as error:
            warnings.append(f"The game has the built-in car. {error}")

    shaders, has_fill = {}, environment.needs_fill_light(level)
    for plain in sorted(originals, key=lambda own: own.name):
        original = originals[plain]
        # Blender has no fill light, so that must not brighten what glows by itself.
        is_lit = not (has_fill and (graph.whole_shader(original) or strip_looks.TAG in original))
        try:
            shaders[plain.name] = materials.surface(original, plain.name, {}, has_diffuse=is_lit)
            plain.pop(plain_colors.REPLACED, None)  # so the report does not say that it was
        except CannotCompile as error:
            if has_our_shading(original):  # the report has the others among what stays behind
                warnings.append(
                    f"{name_of(original)} is a plain material in the game, "
                    f"since Momentum cannot translate {error}"
                )
    if entries := ",\n".join(f"{text(name)}: {shader}" for name, shader in shaders.items()):
        properties["materials"] = f"Dictionary[String, Material]({{\n{entries}\n}})"
    scene.root("Look", "Node3D", properties)
    scene.write(file)
    return warnings


def _write_car_body(level: Level, path: Path) -> Surfaces:
    surfaces = Surfaces()
    stand_ins.clear()
    for number, (mesh, matrix) in enumerate(level.look.car_body, 1):
        for slot, material in enumerate(mesh.materials):
            mesh.materials[slot] = material and surfaces.going_out(material)
        mesh.name = f"Body_{number:03}"
        stand_ins.add(f"Body_{number:03}", mesh).matrix_world = matrix
    plain_colors.replace_procedural(
        {own for mesh, _ in level.look.car_body for own in mesh.materials if own}
    )
    exporters.glb(path)
    path.with_name(f"{path.name}.import").write_text(CAR_IMPORT, "utf-8", newline="\n")
    return surfaces
