"""Gives the Neon Stage a theme's sky, and restores the stage afterward."""

import bpy
import numpy as np

from ...edit import scenes
from ...look import graph
from ...look.materials import ROLE
from ...stage import stage
from ...sync import tracks
from . import fingerprints
from .catalog import Theme

SKY = "momentum_theme"  # on a world: the theme whose sky it is
BEFORE = "momentum_undressed"  # on a scene: how its stage was


def show_sky(
    scene: bpy.types.Scene, name: str, theme: Theme, has_floor: bool, ground: float | None
) -> None:
    """Shows a theme's sky, reusing any that the file has, with the user's changes. The stage's
    floor goes below the height `ground`."""
    stored = scene.momentum.stage
    if BEFORE not in scene:
        had_floor = not (stored.floor and stored.floor.hide_render)
        scene[BEFORE] = {"was_on": stored.is_on, "had_floor": had_floor}
    if stored.sky and SKY not in stored.sky:
        scene[BEFORE]["sky"] = stored.sky
    sky = graph.find_own(bpy.data.worlds, SKY, name)
    if sky is None:
        sky = stage.new_sky(f"{name.title()} Sky", theme.sky)
        sky[SKY] = name
        air = theme.air
        sky.color = np.dot((1, 0.6, 0.25), (air.zenith, air.dusk, air.horizon))  # in Solid shading
        fingerprints.mark(sky)
    stage.swap_sky(scene, sky)
    road = scenes.road_points(tracks.scene_tracks(scene))
    stage.set_up(scene, road if ground is None else np.vstack([road, (*road[0, :2], ground)]))
    stage.show_floor(scene, has_floor and scene[BEFORE]["had_floor"])


def restore(scene: bpy.types.Scene) -> None:
    """Puts the stage back as it was before the scene's first Dress."""
    if BEFORE not in scene:
        return
    stored, before = scene.momentum.stage, scene[BEFORE]
    sky = before.get("sky")
    stage.show_floor(scene, True)
    if stored.floor and not before["had_floor"]:
        stored.floor.hide_viewport = stored.floor.hide_render = True
    if stored.is_on and not (before["was_on"] and sky):
        grid = stored.floor and stored.floor.active_material
        stage.take_down(scene)
        if grid and grid.get(ROLE) == "FLOOR" and not grid.users:
            bpy.data.materials.remove(grid)
            shader = graph.find_own(bpy.data.node_groups, graph.KEY, "floor")
            bpy.data.batch_remove([shader] if shader and not shader.users else [])
    if not stored.sky or SKY in stored.sky:
        stage.swap_sky(scene, sky)
    del scene[BEFORE]
