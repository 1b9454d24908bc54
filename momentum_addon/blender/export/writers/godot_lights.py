"""Writes a level's lamps as Godot's own lights."""

from collections.abc import Sequence
from math import degrees

import numpy as np
from mathutils import Color

from ....common.json_values import y_up
from ..lamps import Lamp
from .tscn import Properties, SceneFile, metadata, value

TYPES = {"SUN": "DirectionalLight3D", "POINT": "OmniLight3D", "SPOT": "SpotLight3D"}
SUN_SHADOWS = 400.0  # m from the camera; a racing car covers Godot's own 100 in a second
SEEN_FROM = 8.0  # times its reach, beyond which a lamp fades out
SHADOWS_FROM = 2.0  # times its reach
WIDEST_SHADOW = 80.0  # degrees from a spot's axis; Godot's one shadow map cannot cover more


def add(scene: SceneFile, lamps: Sequence[Lamp]) -> None:
    scene.node("Lights", "Node3D")
    for number, lamp in enumerate(lamps, 1):
        *axes, position = y_up(np.array(lamp.matrix)[:3].T)
        color = Color(lamp.color).from_scene_linear_to_srgb()
        properties = {
            "transform": value("Transform3D", (*np.column_stack(axes), position), digits=6),
            "light_color": value("Color", (*color, 1)),
            "light_energy": f"{lamp.intensity:.6g}",
            "shadow_enabled": str(lamp.has_shadow).lower(),
        }
        about = metadata(lamp._asdict(), "name", "properties")
        scene.node(f"Lights/Light{number}", TYPES[lamp.kind], properties | _falloff(lamp) | about)


def _falloff(lamp: Lamp) -> Properties:
    if lamp.kind == "SUN":
        return {"directional_shadow_max_distance": str(SUN_SHADOWS)}
    kind = "spot" if lamp.kind == "SPOT" else "omni"
    numbers = {
        f"{kind}_range": lamp.reach,
        f"{kind}_attenuation": 2,  # the inverse square
        "distance_fade_begin": SEEN_FROM * lamp.reach,
        "distance_fade_length": SEEN_FROM * lamp.reach / 2,
        "distance_fade_shadow": SHADOWS_FROM * lamp.reach,
    }
    switches = {"distance_fade_enabled": "true"}
    if lamp.kind == "SPOT":
        # Godot fades as 1 - rim ** (1 / attenuation), and Blender over the last `blend` of it.
        numbers |= {
            "spot_angle": degrees(lamp.cone / 2),
            "spot_angle_attenuation": lamp.blend,
        }
        if numbers["spot_angle"] > WIDEST_SHADOW:
            switches["shadow_enabled"] = "false"
    return switches | {name: f"{number:.6g}" for name, number in numbers.items()}
