"""Runs in Blender: renders the samples' stills, and the frames of an animation, into a folder."""

import sys
from math import radians
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.momentum.momentum_addon.blender.edit import scenes
from bl_ext.user_default.momentum.momentum_addon.blender.stage import photo
from bl_ext.user_default.momentum.momentum_addon.blender.sync import tracks

FOLDER = Path(sys.argv[-1])
FPS = 1000 / 60  # a frame lasts a whole number of milliseconds
CLOSE_UP = 0.004  # m of Tolerance; the camera is so near the deck that 2 cm would be two pixels
# Stretches of the lap: where the car is, and the seconds before and after that are shown.
HIGHLIGHTS = (
    ((359, 319, 22), 1.8, 0.0),  # the wall ride
    ((50, 342, 138), 2.8, -0.6),  # the loop
    ((-260, 324, 42), 1.2, 0.8),  # the corkscrew
    ((378, -140, 0), 1.2, 2.4),  # the swing, and the finish
)
THEMES_TRACK = 1  # its seed
THEME_VIEWS = {
    "CITY": (0.4375, 0.1875),
    "COAST": (0.6875, 0.875),
    "ORBIT": (0.4375, 0.5),
}  # of a lap


def bake(cars: int, tolerance: float | None = None) -> bpy.types.Scene:
    bpy.ops.wm.open_mainfile(filepath=str(scenes.SAMPLE_FOLDER / "showcase.blend"))
    scene = bpy.context.scene
    scene.render.fps, scene.render.fps_base = 25, 25 / FPS
    scene.render.use_persistent_data = True
    if tolerance:
        (curve,) = (obj for obj in scene.objects if obj.type == "CURVE")
        curve.momentum.tolerance = tolerance
        bpy.ops.momentum.rebuild()
    bpy.ops.momentum.bake_run(source="BOT", cars=cars)
    scene.render.use_motion_blur = False
    return scene


def places(scene: bpy.types.Scene) -> np.ndarray:
    """Of each car, by frame: (frames, cars, 3)."""
    cars = [obj for obj in scene.objects if obj.type == "EMPTY" and obj.animation_data]
    found = []
    for frame in range(scene.frame_end):
        scene.frame_set(frame)
        found.append([car.location[:] for car in cars])
    return np.array(found)


def render(scene: bpy.types.Scene, frame: int, name: str) -> None:
    scene.frame_set(frame)
    scene.render.filepath = str(FOLDER / name)
    bpy.ops.render.render(write_still=True)


def still() -> None:
    """Behind the field, as it climbs to the wall ride."""
    scene = bake(cars=6, tolerance=CLOSE_UP)
    run = places(scene)
    frame = int(np.argmax(run[..., 1].min(axis=1) > 135))
    last = run[frame, run[frame, :, 1].argmin()]
    eye, forward = last + np.array([3.8, -9.0, 2.9]), np.array([-0.52, 1.0, -0.01])
    photo.aim(photo.new_camera(scene), eye, forward, np.array([0.0, 0.0, 1.0]), radians(88))
    photo.configure(scene, (1600, 800), "cycles", 24)
    render(scene, frame, "showcase.png")


def lap() -> None:
    scene = bake(cars=1)
    run = places(scene)[:, 0]
    photo.configure(scene, (640, 360), "cycles", 8)
    for place, before, after in HIGHLIGHTS:
        middle = int(np.linalg.norm(run - place, axis=1).argmin())
        for frame in range(middle - round(before * FPS), middle + round(after * FPS)):
            render(scene, frame, f"lap-{frame:04}.png")


def mountain_pass() -> None:
    """From above the first turn, toward the loop."""
    bpy.ops.wm.open_mainfile(filepath=str(scenes.SAMPLE_FOLDER / "mountain_pass.blend"))
    scene = bpy.context.scene
    eye, forward = np.array([338.0, 236.0, 11.5]), np.array([-1.0, 0.02, 0.1])
    photo.aim(scene.camera, eye, forward, np.array([0.0, 0.0, 1.0]), radians(76))
    photo.configure(scene, (1200, 600), "cycles", 16)
    scene.cycles.max_bounces = 2
    render(scene, 1, "mountain-pass.png")


def themes() -> None:
    """Two driver's views of a random track in each."""
    scenes.new_file()
    bpy.ops.momentum.generate(seed=THEMES_TRACK)
    scene, curve = bpy.context.scene, bpy.context.object
    road, camera = tracks.read(curve).main, photo.new_camera(scene)
    for theme, shares in THEME_VIEWS.items():
        bpy.ops.momentum.dress(theme=theme)
        photo.configure(scene, (534, 300), "cycles", 16)
        for number, share in enumerate(shares):
            photo.ride(camera, road, np.zeros(3), share * road.length)
            render(scene, 1, f"themes-{number}-{theme}.png")


if __name__ == "__main__":
    makers = {"showcase": still, "lap": lap, "mountain-pass": mountain_pass, "themes": themes}
    makers[sys.argv[-2]]()
