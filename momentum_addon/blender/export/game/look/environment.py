"""Writes a level's sky, floor, glow and fill light."""

import bpy
from mathutils import Matrix, Vector

from .....common.json_values import y_up
from ....look import graph, sky
from ....look.materials import shared_material
from ....look.themes.scenery_shaders import LIGHT
from ....stage import stage
from ... import missing
from ...level import Level
from ...writers import godot_lights
from ...writers.tscn import Properties, SceneFile, value
from . import panorama
from .compiler import CannotCompile
from .shaders import ShaderMaterials, color

TONE_MAPPERS = {"Filmic": "2", "AgX": "4"}  # Godot's, by Blender's view transform
FILL = (0.2, 0.19, 0.26)  # the ambient light, on faces that the fill sun does not reach
FILL_SUN = 0.6
# Fitted to Blender's bloom, in Forward+. The add-on's look.gd has the Compatibility renderer's.
GLOW_LEVELS = (1.4, 1.4, 1.2, 0.9, 0.7, 0.6, 0.5)
GLOW = {
    "glow_enabled": "true",
    "glow_blend_mode": "0",  # additive
    "glow_intensity": "0.32",
    "glow_hdr_threshold": "0.2",
    "glow_hdr_scale": "2.5",
    **{f"glow_levels/{level}": str(share) for level, share in enumerate(GLOW_LEVELS, 1)},
}


def needs_fill_light(level: Level) -> bool:
    """Whether a level has no sun, and one of Momentum's skies. Those are too dark to show a
    material that does not glow."""
    world = level.look.backdrop.world
    is_ours = world is None or graph.whole_shader(world) is not None
    return is_ours and not any(lamp.kind == "SUN" for lamp in level.lamps)


def add(scene: SceneFile, materials: ShaderMaterials, level: Level) -> list[str]:
    """Adds the environment and the floor to a look scene. Returns warnings."""
    backdrop = level.look.backdrop
    dome, warnings = _sky(scene, materials, backdrop.world)
    properties = {
        "background_mode": "2",  # the sky
        "sky": scene.resource("Sky", {"sky_material": dome}),
    }
    if backdrop.view_transform in TONE_MAPPERS:
        properties["tonemap_mode"] = TONE_MAPPERS[backdrop.view_transform]
    if backdrop.exposure:
        properties["tonemap_exposure"] = str(round(2**backdrop.exposure, 6))
    if needs_fill_light(level):
        properties |= {
            "ambient_light_source": "2",  # a color
            "ambient_light_color": color(FILL),
            "reflected_light_source": "2",  # the sky
        }
        scene.node("FillLight", "DirectionalLight3D", _fill_sun())
    environment = scene.resource("Environment", properties | (GLOW if backdrop.has_bloom else {}))
    scene.node("WorldEnvironment", "WorldEnvironment", {"environment": environment})
    if backdrop.floor:
        try:
            _add_floor(scene, materials, *backdrop.floor)
        except CannotCompile as error:
            warnings.append(f"The game has no Neon Floor, since Momentum cannot translate {error}")
    return warnings


def _fill_sun() -> Properties:
    return {
        "transform": _transform(Vector(LIGHT).to_track_quat("-Y", "Z").to_matrix().to_4x4()),
        "light_energy": str(FILL_SUN),
        "light_specular": "0.0",  # the deck would mirror a sun that the sky does not have
    }


def _add_floor(
    scene: SceneFile, materials: ShaderMaterials, own: bpy.types.Material | None, matrix: Matrix
) -> None:
    shader = materials.surface(own or shared_material("FLOOR"), "Neon Floor", {})
    # Triangles that are kilometers long would be placed too coarsely for the grid's lines.
    cuts = {"subdivide_width": "15", "subdivide_depth": "15"}
    properties = {
        "transform": _transform(matrix),
        "cast_shadow": "0",
        "mesh": scene.resource("PlaneMesh", {"material": shader} | cuts),
    }
    scene.node("Floor", "MeshInstance3D", properties)


def _transform(matrix: Matrix) -> str:
    return value("Transform3D", (*y_up(y_up(matrix.to_3x3()).T).T, y_up(matrix.translation)))


def _sky(
    scene: SceneFile, materials: ShaderMaterials, world: bpy.types.World | None
) -> tuple[str, list[str]]:
    """Returns a sky's material, and warnings. Adds the light of a sun that is in the sky."""
    if world is None:
        return materials.sky(stage.new_sky("Neon Sky", sky.sky)), []
    needed = world, *missing.shading(world.node_tree)
    if fault := next(filter(None, map(missing.fault_of, needed)), None):
        return _sky(scene, materials, None)[0], [f"The game has the neon sky. {fault}"]
    try:
        return materials.sky(world), []
    except CannotCompile as error:
        path, texture = materials.images.claim("Sky", has_mipmaps=False)
        if sun := panorama.write(world, path):
            godot_lights.add(scene, [sun])
        warning = (
            f"The game's sky is a picture of {world.name}, since Momentum cannot translate {error}"
        )
        return materials.panorama(texture), [warning]
