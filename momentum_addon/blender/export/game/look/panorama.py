"""Renders a world as a panorama, and turns its sun into a lamp, since Godot takes only soft light
from a sky."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import cos, pi, radians
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

from .....common.arrays import Floats
from ....look.images import pixels_of
from ...lamps import PER_WATT, Lamp
from .images import save_hdr

WIDTH, HEIGHT = 2048, 1024  # px
SUN_RADIUS = radians(5)  # around the brightest pixel; wide enough for a hazy sun's glare
SUN_SAMPLES = 8  # the real sun is three pixels across, so one sample each would miss by a fifth
GLARE = 10.0  # times the sky's average; what is brighter near the sun goes into the lamp
WHITE = 4.0  # the least that a sun is dimmed to, so that it still looks like one
FAINTEST = 0.05  # of the sky's light; a weaker sun gets no lamp


def write(world: bpy.types.World, path: Path) -> Lamp | None:
    """Writes a Radiance HDR file. Returns the sun, whose light is then not in the picture."""
    with _scene_of(world) as scene:
        pixels = _render(scene, path)
        directions, areas = _directions()
        brightness = pixels[..., :3].max(axis=-1)
        is_near = directions @ directions.reshape(-1, 3)[brightness.argmax()] > cos(SUN_RADIUS)
        average = np.average(brightness, weights=areas * ~is_near)
        ceiling = max(GLARE * average, WHITE)
        if brightness.max() <= ceiling:
            return None
        render, rows = scene.render, np.flatnonzero(is_near.any(axis=1))
        render.use_border, scene.cycles.samples = True, SUN_SAMPLES
        render.border_min_y, render.border_max_y = rows[0] / HEIGHT, (rows[-1] + 1) / HEIGHT
        scene.cycles.pixel_filter_type = "BOX"
        near = _render(scene, path)[is_near, :3]
    excess = near * (1 - ceiling / np.maximum(near.max(axis=1, keepdims=True), ceiling))
    light = excess * areas[is_near, None]  # W/m²
    has_sun = light.sum(axis=0).max() > FAINTEST * pi * average
    if has_sun:
        pixels[is_near, :3] = near - excess
    save_hdr(pixels, (WIDTH, HEIGHT), path)
    return _sun(world.name, light, directions[is_near]) if has_sun else None


def _sun(name: str, light: Floats, directions: Floats) -> Lamp:
    total = light.sum(axis=0)
    matrix = Vector(light.sum(axis=1) @ directions).to_track_quat("Z", "Y").to_matrix().to_4x4()
    color, intensity = tuple(total / total.max()), total.max() * PER_WATT["SUN"]
    return Lamp("", name, {}, matrix, "SUN", color, intensity, 0, 0, 0, has_shadow=True)


def _directions() -> tuple[Floats, Floats]:
    """Where each pixel looks, and its solid angle."""
    across = ((np.arange(WIDTH) + 0.5) / WIDTH - 0.5) * 2 * pi
    up = ((np.arange(HEIGHT)[:, None] + 0.5) / HEIGHT - 0.5) * pi
    x, y, z, areas = np.broadcast_arrays(
        -np.sin(across) * np.cos(up),
        -np.cos(across) * np.cos(up),
        np.sin(up),
        np.cos(up) * 2 * pi**2 / (WIDTH * HEIGHT),
    )
    return np.stack([x, y, z], axis=-1), areas


@contextmanager
def _scene_of(world: bpy.types.World) -> Iterator[bpy.types.Scene]:
    scene, lens = bpy.data.scenes.new("Sky"), bpy.data.cameras.new("Sky")
    lens.type, lens.panorama_type = "PANO", "EQUIRECTANGULAR"
    scene.world, scene.camera = world, bpy.data.objects.new("Sky", lens)
    scene.camera.rotation_euler = pi / 2, 0, pi  # Godot's panoramas have -Y in the middle
    scene.collection.objects.link(scene.camera)
    render = scene.render
    render.engine, render.image_settings.file_format = "CYCLES", "HDR"
    render.resolution_x, render.resolution_y = WIDTH, HEIGHT
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 1, False, 0.01
    try:
        yield scene
    finally:
        bpy.data.batch_remove([scene.camera, lens, scene])


def _render(scene: bpy.types.Scene, path: Path) -> Floats:
    """Renders a scene and returns its pixels, which Blender gives only through a file."""
    bpy.ops.render.render(scene=scene.name)
    result = next(image for image in bpy.data.images if image.type == "RENDER_RESULT")
    result.save_render(str(path), scene=scene)
    image = bpy.data.images.load(str(path))
    image.colorspace_settings.is_data = True
    pixels = pixels_of(image).reshape(HEIGHT, WIDTH, 4)
    bpy.data.images.remove(image)
    return pixels
