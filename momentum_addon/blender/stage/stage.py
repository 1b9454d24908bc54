"""The Neon Stage: sky, floor and bloom, over whatever the scene had."""

from contextlib import suppress

import bpy
import numpy as np

from ...common.arrays import Floats, norm
from ...track.world.environs import FLOOR_DROP
from ..base import units
from ..base.clipping import see_as_far_as
from ..look import graph, materials, shader_units, sky, solids
from . import bloom

MIN_FLOOR = 3000.0  # m from its middle to where it has faded out
NO_FLOOR = "momentum_no_floor"  # on a scene whose theme has a ground of its own, or none
# AgX and Filmic turn bright colors white.
DISPLAY = {"view_transform": "Standard", "look": "None"}


def set_up(scene: bpy.types.Scene, road: Floats) -> None:
    """Makes whatever the stage lacks. The floor lies beneath `road`, points on the tracks."""
    stage = scene.momentum.stage
    if not stage.is_on:
        stage.world, stage.raytracing = scene.world, scene.eevee.use_raytracing
        for name in DISPLAY:
            setattr(stage, name, getattr(scene.view_settings, name))
        _display(scene, DISPLAY)
        scene.eevee.use_raytracing = stage.is_on = True
    elif scene.world and scene.world != stage.sky:
        stage.world = scene.world
    scene.world = stage.sky = stage.sky or new_sky("Neon Sky", sky.sky)
    if stage.floor is None:
        stage.floor = _new_floor()
        show_floor(scene, NO_FLOOR not in scene)
    if scene not in stage.floor.users_scene:
        scene.collection.objects.link(stage.floor)
    _place_floor(stage.floor, road if len(road) else np.zeros((1, 3)))
    shader_units.follow(scene)
    bloom.add(scene)


def take_down(scene: bpy.types.Scene) -> None:
    """Removes the stage, but keeps the user's later changes, and the sky for the next time."""
    stage, view = scene.momentum.stage, scene.view_settings
    if scene.world == stage.sky:
        scene.world = stage.world
    if view.view_transform == DISPLAY["view_transform"]:
        _display(scene, {name: getattr(stage, name) for name in DISPLAY})
    scene.eevee.use_raytracing &= stage.raytracing
    floor, stage.floor, stage.world, stage.is_on = stage.floor, None, None, False
    if floor and set(floor.users_scene) <= {scene}:
        bpy.data.batch_remove([floor, *[floor.data] * (floor.data.users == 1)])
    elif floor in scene.collection.objects.values():
        scene.collection.objects.unlink(floor)
    bloom.remove(scene)


def swap_sky(scene: bpy.types.Scene, world: bpy.types.World | None) -> None:
    """Gives the stage another sky, which is shown if the last one was."""
    stage = scene.momentum.stage
    if stage.is_on and scene.world == stage.sky:
        scene.world = world
    stage.sky = world


def show_floor(scene: bpy.types.Scene, is_shown: bool) -> None:
    """Shows or hides the stage's floor, and any floor that is made later."""
    if is_shown:
        scene.pop(NO_FLOOR, None)
    else:
        scene[NO_FLOOR] = True
    if floor := scene.momentum.stage.floor:
        floor.hide_viewport = floor.hide_render = not is_shown


def sun_direction(scene: bpy.types.Scene) -> float | None:
    """Returns the sun's heading, counterclockwise from north, or None under another sky."""
    socket = graph.inputs_of(scene.world).get("Sun Direction") if scene.world else None
    return socket.default_value if socket else None


def turn_sun(scene: bpy.types.Scene, direction: float) -> None:
    if sun_direction(scene) is not None:
        graph.inputs_of(scene.world)["Sun Direction"].default_value = direction


def show_in(space: bpy.types.SpaceView3D, distance: float = 2 * MIN_FLOOR) -> None:
    shading = space.shading
    if shading.type != "RENDERED":
        shading.type = "MATERIAL"
    shading.use_scene_world = shading.use_scene_world_render = True
    shading.use_scene_lights = True
    shading.use_compositor = "ALWAYS"
    space.overlay.show_floor = False  # its grid would cross the stage's
    see_as_far_as(space, distance)


def _display(scene: bpy.types.Scene, settings: dict[str, str]) -> None:
    with suppress(TypeError):  # a studio's own color configuration has other names
        for name, value in settings.items():
            setattr(scene.view_settings, name, value)


def new_sky(name: str, shader: graph.Shader) -> bpy.types.World:
    world = bpy.data.worlds.new(name)
    graph.shade_with(world, shader)
    world.color = (0.01, 0.002, 0.03)
    world.sun_threshold = 0.0  # or EEVEE makes a lamp of the sun's brightest part
    if hasattr(world, "cycles"):  # Cycles would spend seconds mapping where the sky is bright
        world.cycles.sampling_method = "NONE"
    return world


def _new_floor() -> bpy.types.Object:
    square = [(-1.0, -1.0, 0.0), (1.0, -1.0, 0.0), (1.0, 1.0, 0.0), (-1.0, 1.0, 0.0)]
    mesh = solids.new_mesh("Neon Floor", {materials.shared_material("FLOOR"): [square]})
    floor = bpy.data.objects.new("Neon Floor", mesh)
    floor.hide_select, floor.visible_shadow = True, False
    return floor


def floor_beneath(road: Floats) -> tuple[Floats, float]:
    """Returns the floor's middle, and how far it reaches, in meters."""
    low, high = road.min(axis=0), road.max(axis=0)
    middle = np.append((low + high)[:2] / 2, low[2] - FLOOR_DROP)
    return middle, max(MIN_FLOOR, 3 * float(norm(high - low)))


def _place_floor(floor: bpy.types.Object, road: Floats) -> None:
    middle, reach = floor_beneath(road)
    units.set_position(floor, middle)
    floor.scale = [units.to_scene(reach)] * 3
