"""Runs in Blender: renders the vehicles, the props and some shots of a film into a folder."""

import json
import sys
from math import radians
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.momentum.momentum_addon.blender.drive.rig import Rig
from bl_ext.user_default.momentum.momentum_addon.blender.edit import scenes
from bl_ext.user_default.momentum.momentum_addon.blender.stage import photo
from bl_ext.user_default.momentum.momentum_addon.sim.base.tuning import VehicleKind

FOLDER = Path(sys.argv[-1])
UP = np.array([0.0, 0.0, 1.0])
VEHICLES = (VehicleKind.HOVER, VehicleKind.ARCADE, VehicleKind.FLYER, VehicleKind.MONOWHEEL)
SHOTS = 6


def open_sample(name: str, size: tuple[int, int]) -> bpy.types.Scene:
    bpy.ops.wm.open_mainfile(filepath=str(scenes.SAMPLE_FOLDER / f"{name}.blend"))
    scene = bpy.context.scene
    scene.render.use_persistent_data = True
    photo.configure(scene, size, "cycles", 12)
    scene.cycles.max_bounces = 2
    return scene


def light(scene: bpy.types.Scene) -> None:
    """Adds a sun, because the Neon Stage leaves whatever does not glow in the dark."""
    sun = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.rotation_euler = 5.0, (radians(40), 0.0, radians(60))
    scene.collection.objects.link(sun)


def render(scene: bpy.types.Scene, name: str) -> None:
    scene.render.filepath = str(FOLDER / f"{name}.png")
    bpy.ops.render.render(write_still=True)


def look(scene: bpy.types.Scene, eye: np.ndarray, target: np.ndarray, degrees: float) -> None:
    photo.aim(photo.new_camera(scene), eye, target - eye, UP, radians(degrees))


def vehicles() -> None:
    scene = open_sample("playground", (225, 220))
    light(scene)
    for number, kind in enumerate(VEHICLES):
        place = np.array([-100.0, -110.0 - 15 * number, 1.0])
        rig = Rig(scene.collection, kind.name, number, vehicle=kind)
        rig.root.location = place
        field = 24 if kind is VehicleKind.MONOWHEEL else 34
        look(scene, np.add(place, (6.0, 5.0, 4.0)), place, field)
        render(scene, f"vehicle-{kind.name.title()}")


def props() -> None:
    scene = open_sample("playground", (900, 420))
    light(scene)
    look(scene, np.array([103.0, -144.0, 7.0]), np.array([92.0, -132.5, 1.2]), 68)
    render(scene, "props")


def film() -> None:
    """Renders the middle of the first shot of each kind, and lists the shots' names."""
    scene = open_sample("showcase", (300, 190))
    bpy.ops.momentum.bake_run(source="BOT", cars=4, view="DIRECTOR", use_sound=False)
    scene.render.use_motion_blur = False
    cuts = sorted(scene.timeline_markers, key=lambda marker: marker.frame)
    ends = [*(cut.frame for cut in cuts[1:]), scene.frame_end]
    by_kind: dict[str, tuple[str, int]] = {}
    for cut, end in zip(cuts, ends, strict=True):
        by_kind.setdefault(cut.name.split()[0].rstrip(":"), (cut.name, (cut.frame + end) // 2))
    shots = list(by_kind.values())[:SHOTS]
    for number, (_, frame) in enumerate(shots):
        scene.frame_set(frame)
        render(scene, f"shot-{number}")
    (FOLDER / "shots.json").write_text(json.dumps([name for name, _ in shots]))


if __name__ == "__main__":
    {"vehicles": vehicles, "props": props, "film": film}[sys.argv[-2]]()
