"""The looks that strips come with. Each is one small texture on a plain material, so it is the
same in Solid shading, in a render and in a game."""

from collections.abc import Callable
from typing import NamedTuple

import bpy
import numpy as np

from ...common.arrays import Floats, smoothstep
from ..base import compat
from . import graph
from .images import packed_srgb_image

TAG = "momentum_strip"  # on a material: the look that it is for
SIZE = 256  # px
_V, _U = (np.mgrid[:SIZE, :SIZE] + 0.5) / SIZE  # along the road, and across it


def _noise(seed: int, across: float, along: float) -> Floats:
    """Tiling noise with a standard deviation of 1. `across` and `along` are the sizes of its blots,
    as shares of the tile."""
    white = np.random.RandomState(seed).standard_normal((SIZE, SIZE))
    waves = np.fft.fftfreq(SIZE, 1 / SIZE)
    weights = np.exp(-((waves * across) ** 2) - (waves[:, None] * along) ** 2)
    weights[0, 0] = 0
    field = np.fft.ifft2(np.fft.fft2(white) * weights).real
    return field / field.std()


def _cracks(seed: int, count: int, width: float) -> Floats:
    """Cracks between the cells around `count` random points: 1 on a crack, and 0 away from it."""
    points = np.random.RandomState(seed).random_sample((2, count, 1, 1))
    places = np.array([_U, _V]) + 0.0012 * np.array([_noise(seed + k, 0.03, 0.03) for k in (1, 2)])
    offsets = (places[:, None] - points + 0.5) % 1 - 0.5
    nearest, second = np.partition(np.hypot(*offsets), 1, axis=0)[:2]
    return 1 - smoothstep((second - nearest) / width)


def _mix(under: Floats | tuple[float, ...], over: tuple[float, ...], share: Floats) -> Floats:
    return under + share[..., None] * np.subtract(over, under)


def _ice() -> Floats:
    """Ice that is dark enough for the HUD and the deck's signs to be read against it."""
    depth = smoothstep(0.5 + _noise(1, 0.3, 0.5) / 5 + _noise(2, 0.02, 0.02) / 25)
    sheet = _mix((0.2, 0.38, 0.56), (0.4, 0.58, 0.73), depth)
    scratches = smoothstep(_noise(3, 0.006, 0.3) / 2 - 0.55) * 0.55
    cracks = np.maximum(_cracks(4, 6, 0.011), _cracks(7, 22, 0.007) * 0.45)
    frost = _cracks(4, 6, 0.09) ** 2 * smoothstep(0.5 + _noise(5, 0.015, 0.015) / 3) * 0.35
    return _mix(sheet, (0.92, 0.97, 1.0), np.maximum.reduce([scratches, cracks, frost]))


def _dirt() -> Floats:
    soil = _mix((0.36, 0.22, 0.11), (0.58, 0.4, 0.21), smoothstep(0.5 + _noise(1, 0.12, 0.2) / 4))
    rutted = _mix(soil, (0.22, 0.13, 0.07), smoothstep(_noise(2, 0.04, 0.9) - 0.4) * 0.7)
    stony = _mix(rutted, (0.7, 0.6, 0.46), smoothstep(2 * (_noise(3, 0.02, 0.02) - 2.1)))
    return stony * (1 + 0.09 * _noise(4, 0.005, 0.005))[..., None]


def _speed() -> Floats:
    aside = np.abs(_U - 0.5)
    behind = -(_V + 0.7 * aside) % 1  # of the way from one arrow's front edge to the next's
    arrow = smoothstep(behind * 80) * (1 - smoothstep((behind - 0.26) * 80))
    trail = smoothstep(behind * 80) * (1 - behind) ** 3 * 0.55
    inside = 1 - smoothstep((aside - 0.42) * 150)
    lit = _mix((0.02, 0.13, 0.05), (0.35, 1.0, 0.15), np.maximum(arrow, trail) * inside)
    return _mix(lit, (0.8, 1.0, 0.5), smoothstep((aside - 0.465) * 150))


class StripLook(NamedTuple):
    pixels: Callable[[], Floats]  # sRGB
    roughness: float
    glow: float  # so that it reads under a night sky


LOOKS = {
    "ICE": StripLook(_ice, 0.08, 1.0),
    "DIRT": StripLook(_dirt, 1.0, 0.6),
    "SPEED": StripLook(_speed, 0.4, 1.0),
}


def find_material(look: str) -> bpy.types.Material | None:
    return graph.find_own(bpy.data.materials, TAG, look)


def new_material(look: str) -> bpy.types.Material:
    name, (draw, roughness, glow) = f"Momentum {look.title()}", LOOKS[look]
    pixels = draw().clip(0, 1).astype(np.float32)
    image = packed_srgb_image(name, pixels)

    material = bpy.data.materials.new(name)
    material[TAG], material.use_backface_culling = look, True
    material.diffuse_color = (*(pixels**2.2).mean(axis=(0, 1)), 1.0)
    if hasattr(material, "cycles"):  # as a lamp, it would only add noise
        material.cycles.emission_sampling = "NONE"
    tree = compat.node_tree(material)
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    tree.nodes.active = texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image, texture.location = image, (shader.location.x - 320, shader.location.y)
    for socket in ("Base Color", "Emission Color"):
        tree.links.new(texture.outputs["Color"], shader.inputs[socket])
    shader.inputs["Roughness"].default_value = roughness
    shader.inputs["Specular IOR Level"].default_value = 0.5 * (1 - roughness)
    shader.inputs["Emission Strength"].default_value = glow
    return material
