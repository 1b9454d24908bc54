"""Writes a track's look scene, which holds its sky, its shaders and the user's car."""

from pathlib import Path

from .....common.findings import MomentumError
from ....look import graph, strip_looks
from ... import exporters
from ...level import Level
from ...surfaces import Surfaces, has_our_shading, name_of
from ...writers import stand_ins
from ...writers.materials import losses
from ...writers.materials.simplifying import MaterialSupport, simplify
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


def write(level: Level, folder: Path, stem: str) -> list[str]:
    """Writes `<stem>.look.tscn` and what it refers to. Returns warnings."""
    scene, file = SceneFile(), folder / f"{stem}.look.tscn"
    materials = ShaderMaterials(scene, folder, stem)
    properties = {"script": scene.external("Script", f"{ADDON}/look.gd")}
    warnings = environment.add(scene, materials, level)
    known, worn = level.look.originals, level.materials()
    if level.look.car_body:
        try:
            _write_car_body(level, folder / f"{stem}.car.glb")
            worn |= level.look.car_materials()
            properties["car_body"] = scene.external("PackedScene", f"{stem}.car.glb")
        except MomentumError as error:
            warnings.append(f"The game has the built-in car. {error}")

    shaders, has_fill = {}, environment.needs_fill_light(level)
    for plain in sorted(worn & known.keys(), key=lambda own: own.name):
        original = known[plain]
        # The fill light exists only in the game, so it must not brighten a material that glows.
        is_lit = not (has_fill and (graph.whole_shader(original) or strip_looks.TAG in original))
        try:
            shaders[plain.name] = materials.surface(original, plain.name, {}, has_diffuse=is_lit)
            losses.forget(plain)
        except CannotCompile as error:
            if has_our_shading(original):
                warnings.append(
                    f"{name_of(original)} is a plain material in the game, "
                    f"since Momentum cannot translate {error}"
                )
            elif losses.of([plain]):
                losses.note(plain, losses.UNTRANSLATED, str(error))
    if entries := ",\n".join(f"{text(name)}: {shader}" for name, shader in shaders.items()):
        properties["materials"] = f"Dictionary[String, Material]({{\n{entries}\n}})"
    scene.root("Look", "Node3D", properties)
    scene.write(file)
    return warnings


def _write_car_body(level: Level, path: Path) -> None:
    surfaces = Surfaces()
    surfaces.originals = level.look.originals  # from before a writer changed them
    stand_ins.clear()
    for number, (mesh, matrix) in enumerate(level.look.car_body, 1):
        for slot, material in enumerate(mesh.materials):
            mesh.materials[slot] = material and surfaces.going_out(material)
        stand_ins.name_mesh(mesh, f"Body_{number:03}")
        stand_ins.add(f"Body_{number:03}", mesh).matrix_world = matrix
    simplify(level.look.car_materials(), MaterialSupport.GODOT)
    exporters.glb(path)
    path.with_name(f"{path.name}.import").write_text(CAR_IMPORT, "utf-8", newline="\n")
