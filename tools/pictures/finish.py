"""Runs with the tests' packages: takes the screenshot, and packs the pictures for the README."""

import sys
from pathlib import Path

from PIL import Image

from support.window import Window

ROOT = Path(__file__).parents[2]
IMAGES = ROOT / "docs" / "images"
WEBP = {"quality": 86, "method": 6}
FRAME_TIME = 60  # ms, as rendered
LAP_SIZE = (528, 297)  # less than is rendered, which smooths the noise and keeps the file small

SAMPLE = str(ROOT / "sample_scenes" / "showcase.blend")
OPEN = f"""
def load(): bpy.ops.wm.open_mainfile(filepath={SAMPLE!r}, load_ui=False)
bpy.app.timers.register(load)
"""
# Software rendering is too slow to catch a moment, so the race is run up to it and held there.
START = """
stored = bpy.context.active_object.momentum
stored.tolerance = 0.02  # the default, which the sample gives up for a small file
for section in stored.sections: section.use_tolerance = False
bpy.ops.momentum.rebuild()
bpy.ops.momentum.drive('INVOKE_DEFAULT', mode='RACE')
playback = addon('blender.drive.session').Session.current.playback
advance, playback.advance = playback.advance, lambda seconds: None
None
"""
RACE = """
while playback.race.time < 2.9: advance(1 / 120)
addon('blender.stage.stage').turn_sun(bpy.context.scene, 0.1)  # from behind the lap counter
addon('blender.stage.stage').show_in(space)
"""
SET_ASIDE = """
from support import artist
bpy.context.preferences.system.viewport_aa = '8'
bpy.data.batch_remove(list(bpy.data.objects))
curve = artist.circuit()
artist.paint(chunk := artist.chunk_at(curve, 3))
point = curve.data.splines[0].bezier_points[3]
for name in ('handle_left', 'handle_right', 'co'): getattr(point, name).z += 35
bpy.ops.momentum.rebuild()
chunk.users_collection[0].hide_viewport = False
scene.activate(chunk)
space.region_3d.view_location, space.region_3d.view_distance = point.co - 0.1 * point.co, 330
None
"""


def driving(folder: Path) -> None:
    window = Window(folder, patience=900)  # shaders compile slowly without a GPU
    try:
        window(OPEN)
        window.wait_for("bpy.context.scene.name == 'Showcase'")
        window("bpy.context.preferences.view.show_tooltips = False\nNone")
        window.point_at_viewport()
        window.keys("ctrl+space")
        window("space.show_region_tool_header = False\nNone")
        window(START)
        window.xdotool("keydown", "w")
        window.settle()
        window(RACE)
        window.open_sidebar()
        window.wait_for("not bpy.app.is_job_running('SHADER_COMPILATION')")
        window.screenshot("driving")
    finally:
        window.close()
    Image.open(folder / "driving.png").convert("RGB").save(IMAGES / "driving.webp", **WEBP)


def set_aside(folder: Path) -> None:
    window = Window(folder)
    try:
        window(SET_ASIDE)
        window.point_at_viewport()
        window.open_sidebar()
        window.screenshot("set-aside")
    finally:
        window.close()
    picture = Image.open(folder / "set-aside.png").convert("RGB").crop((0, 82, 1056, 520))
    picture.save(IMAGES / "set-aside.webp", **WEBP)


def showcase(folder: Path) -> None:
    Image.open(folder / "showcase.png").convert("RGB").save(IMAGES / "showcase.webp", **WEBP)


def mountain_pass(folder: Path) -> None:
    picture = Image.open(folder / "mountain-pass.png").convert("RGB")
    picture.save(IMAGES / "mountain-pass.webp", quality=80, method=6)


def themes(folder: Path) -> None:
    views = [Image.open(path).convert("RGB") for path in sorted(folder.glob("themes-*.png"))]
    (width, height), columns = views[0].size, 3
    sheet = Image.new("RGB", (columns * width, len(views) // columns * height))
    for number, view in enumerate(views):
        sheet.paste(view, (number % columns * width, number // columns * height))
    sheet.save(IMAGES / "themes.webp", quality=82, method=6)


def lap(folder: Path) -> None:
    """As WebP, because a GIF has too few colors for the sky and the glow."""
    frames = (Image.open(path).convert("RGB") for path in sorted(folder.glob("lap-*.png")))
    first, *rest = (frame.resize(LAP_SIZE, Image.Resampling.LANCZOS) for frame in frames)
    animation = {"save_all": True, "append_images": rest, "duration": FRAME_TIME, "loop": 0}
    # Every frame is a keyframe, or blocks of the last one stay behind in the dark sky.
    first.save(IMAGES / "lap.webp", quality=42, method=6, kmax=1, kmin=0, **animation)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    makers = {"showcase": showcase, "driving": driving, "lap": lap, "set-aside": set_aside}
    makers |= {"mountain-pass": mountain_pass, "themes": themes}
    makers[sys.argv[1]](Path(sys.argv[2]))
