"""Runs with the tests' packages: makes the pictures of driving, checking and exporting."""

import json
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from support.game import WINDOW
from support.programs import BLENDER, godot_env, run
from support.window import Window

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
IMAGES, SAMPLES = ROOT / "docs" / "images", ROOT / "sample_scenes"
WIDTH = 900
FONT = ImageFont.load_default(17)
# Left, top, right and bottom in the window.
VIEWPORT = (0, 82, 1056, 644)
SIDEBAR_LEFT = 774
# Each name, where it is written in the window, and the place that its line leads to.
HUD_PARTS = (
    ("Lap, time and sector gap", (300, 120), (125, 135)),
    ("Place and standings", (840, 130), (975, 130)),
    ("Let go as the rings meet", (750, 240), (590, 265)),
    ("Speed gained", (700, 320), (550, 290)),
    ("The anchor is this way", (200, 300), (55, 258)),
    ("Map", (170, 550), (100, 550)),
    ("Speed", (820, 595), (890, 595)),
)
PROP_NAMES = {"Launcher": (150, 115), "Trigger": (200, 250), "Crash Dummy": (350, 112)}
PROP_NAMES |= {"Pool": (560, 210), "Banner": (790, 60), "Fixed boxes": (160, 370)}

SHOW_ONLY = """
def show_only(name):
    '''Hides Momentum's other panels, and opens this one. A script cannot open a panel.'''
    for panel in bpy.types.Panel.__subclasses__():
        if getattr(panel, 'bl_category', '') == 'Momentum' and panel.is_registered:
            bpy.utils.unregister_class(panel)
    panel = next(p for p in bpy.types.Panel.__subclasses__() if p.__name__ == name)
    panel.bl_parent_id, panel.bl_options = '', set()
    bpy.utils.register_class(panel)
bpy.context.preferences.addons.new().module = 'bl_ext.user_default.momentum'
bpy.context.preferences.view.show_tooltips = False
None
"""
FRIENDS_LAPS = """
from support.bots import bot_for, driven, keys_of
curve, records = bpy.context.active_object, addon('blender.drive.laps.records')
for name, skill in (('Player', 0.8), ('Friend', 0.9)):
    records.enter(curve, driven(curve, 1, skill)[1][0], keys_of(curve), name)
bpy.context.scene.momentum.race.laps, bpy.context.scene.momentum.race.bots = 2, 3
None
"""
# Software rendering is too slow to catch a moment, so a bot drives up to it and the race is held.
HELD_DRIVE = """
bpy.ops.momentum.drive('INVOKE_DEFAULT', mode={mode!r})
playback = addon('blender.drive.session').Session.current.playback
racer = playback.race.racers[0]
bot, idle = bot_for(racer, 0.85), addon('sim').Inputs()
playback._drivers[0] = lambda: bot() if playback.race.time >= {late} else idle
advance, playback.advance = playback.advance, lambda seconds: []
None
"""
FAULTY_TRACK = """
bpy.context.preferences.system.viewport_aa = '8'
bpy.data.batch_remove(list(bpy.data.objects))
points = [(0, 0, 0), (0, 250, 0), (0, 310, 4), (0, 350, 3), (0, 640, 0), (-3, 648, 0),
          (-10, 645, 0), (-250, 480, 15), (-300, 150, 5), (-150, -120, 0)]
curve = scene.make_track(scene.point_curve(points, 'BEZIER', closed=True))
addon('blender.edit.sections').add_section(curve, 0, 2, 3).is_gap = True
bpy.ops.momentum.rebuild()
from mathutils import Euler
view, space.clip_end, space.overlay.show_floor = space.region_3d, 10_000, False
view.view_location, view.view_distance = (-110, 410, 0), 920
view.view_rotation = Euler((0.85, 0, 1.57)).to_quaternion()
bpy.ops.momentum.check_track('INVOKE_DEFAULT')
None
"""
# Godot would otherwise import each texture again, behind a dialog, on seeing it used in 3D.
GODOT_PROJECT = """config_version=5
[importer_defaults]
texture={"detect_3d/compress_to": 0, "mipmaps/generate": true}
[rendering]
renderer/rendering_method="gl_compatibility"
"""


def save(picture: Image.Image, name: str, quality: int = 80) -> None:
    picture = picture.convert("RGB")
    picture.thumbnail((WIDTH, 2 * WIDTH), Image.Resampling.LANCZOS)
    picture.save(IMAGES / f"racing-{name}.webp", quality=quality, method=6)


def label(picture: Image.Image, words: str, middle: tuple[float, float]) -> None:
    draw = ImageDraw.Draw(picture)
    left, top, right, bottom = draw.textbbox(middle, words, FONT, "mm")
    draw.rounded_rectangle((left - 7, top - 5, right + 7, bottom + 5), 5, "white")
    draw.text(middle, words, "black", FONT, "mm")


def captioned_sheet(files: Sequence[Path], captions: Sequence[str], columns: int) -> Image.Image:
    views = [Image.open(file).convert("RGB") for file in files]
    width, height = views[0].size
    sheet = Image.new("RGB", (columns * width, len(views) // columns * height))
    for number, (view, caption) in enumerate(zip(views, captions, strict=True)):
        label(view, caption, (width / 2, height - 18))
        sheet.paste(view, (number % columns * width, number // columns * height))
    return sheet


def render(name: str, folder: Path) -> None:
    run(*BLENDER, "--python", HERE / "racing_renders.py", "--", name, folder)


def vehicles(folder: Path) -> None:
    render("vehicles", folder)
    names = ("Hover", "Arcade", "Flyer", "Monowheel")
    save(captioned_sheet([folder / f"vehicle-{name}.png" for name in names], names, 4), "vehicles")


def props(folder: Path) -> None:
    render("props", folder)
    picture = Image.open(folder / "props.png")
    for words, middle in PROP_NAMES.items():
        label(picture, words, middle)
    save(picture, "props")


def film(folder: Path) -> None:
    render("film", folder)
    names = json.loads((folder / "shots.json").read_text())
    save(captioned_sheet(sorted(folder.glob("shot-*.png")), names, 3), "film", quality=62)


def screenshot(window: Window, name: str) -> Image.Image:
    window.screenshot(name)  # drawing a frame starts the shaders compiling
    window.wait_for("not bpy.app.is_job_running('SHADER_COMPILATION')")
    with window.watched():
        window("bpy.context.scene.update_tag()")  # EEVEE has spent its sample on an unseen frame
        window.screenshot(name)
    return Image.open(window.folder / f"{name}.png").convert("RGB")


def drive_until(window: Window, condition: str) -> None:
    window(f"while not ({condition}): advance(1 / 120)\nNone")


def name_the_parts(hud: Image.Image) -> Image.Image:
    for words, middle, part in HUD_PARTS:
        ImageDraw.Draw(hud).line((middle, part), "white", 2)
        label(hud, words, middle)
    return hud


def hud(folder: Path) -> None:
    """Takes the HUD in a swing, the results of that race, and a ghost beside the Laps panel."""
    window = Window(folder, patience=900, is_watched=False)  # shaders compile slowly without a GPU
    try:
        opening = (
            f"bpy.ops.wm.open_mainfile(filepath={str(SAMPLES / 'oval.blend')!r}, load_ui=False)"
        )
        window(f"def load(): {opening}\nbpy.app.timers.register(load)")
        window.wait_for("bpy.data.filepath")
        window(SHOW_ONLY)
        window(FRIENDS_LAPS)
        window.point_at_viewport()
        window("""
            eevee = bpy.context.scene.eevee  # it would blend each picture with the one before
            eevee.taa_samples, eevee.use_taa_reprojection = 1, False
            addon('blender.stage.stage').show_in(space)
        """)
        window(HELD_DRIVE.format(mode="RACE", late=0.0))
        drive_until(window, "racer.lap_times and 0 < racer.hook.release_in < 0.6")
        save(name_the_parts(screenshot(window, "hud")).crop(VIEWPORT), "hud")
        drive_until(window, "playback.race.is_over")
        save(screenshot(window, "results").crop(VIEWPORT), "results")
        window.keys("Escape")
        window("curve.momentum.record.laps[1].is_raced = True\nshow_only('MOMENTUM_PT_record')")
        window(HELD_DRIVE.format(mode="DRIVE", late=0.17))
        drive_until(window, "playback.race.time > 3.0")
        ghost = screenshot(window, "ghost")
        window.keys("Escape")
        window("space.shading.type = 'SOLID'\nNone")
        window.open_sidebar()
        sidebar = (SIDEBAR_LEFT, *VIEWPORT[1:])
        ghost.paste(screenshot(window, "laps").crop(sidebar), sidebar)
        save(ghost.crop(VIEWPORT), "ghosts")
    finally:
        window.close()


def panels(folder: Path) -> None:
    """Takes the Check panel on a faulty track, that check's HTML report, and the Export panel."""
    window, page = Window(folder, patience=300), folder / "report.html"
    try:
        window(SHOW_ONLY)
        window("show_only('MOMENTUM_PT_check')")
        window(FAULTY_TRACK)
        window.point_at_viewport()
        window.open_sidebar()
        state = "addon('blender.check.checks').state_of(curve)"
        window.wait_for(f"bool({state}.result) and not {state}.work")
        save(screenshot(window, "check").crop(VIEWPORT), "check")
        window(f"""
            bpy.ops.momentum.save_report(filepath={str(page)!r})
            bpy.ops.momentum.clear_check()
            settings = bpy.context.scene.momentum.export
            settings.target, settings.folder = 'GODOT', '//my_game/levels/'
            show_only('MOMENTUM_PT_export')
        """)
        save(screenshot(window, "export").crop((700, 82, 1056, 316)), "export")
    finally:
        window.close()
    shot = folder / "report.png"
    browser = ["chromium-headless-shell", "--disable-background-networking"]
    if os.geteuid() == 0:  # as in a container; Chromium's sandbox refuses to start as root
        browser.append("--no-sandbox")
    run(
        *browser,
        "--hide-scrollbars",
        "--window-size=900,1120",
        f"--screenshot={shot}",
        page.as_uri(),
    )
    save(Image.open(shot), "report")


def level(folder: Path) -> None:
    """Takes the showcase's level in Godot's editor, with a plugin that saves the picture."""
    project = folder / "project"
    plugin = project / "addons" / "picture"
    plugin.mkdir(parents=True)
    shutil.copy(HERE / "level.gd", plugin)
    keys = 'name="Picture"\ndescription=""\nauthor=""\nversion=""\nscript="level.gd"'
    (plugin / "plugin.cfg").write_text(f"[plugin]\n{keys}\n")
    (project / "project.godot").write_text(GODOT_PROJECT)
    export = ("export", SAMPLES / "showcase.blend", "--out", project, "--target=godot")
    run(*BLENDER, "--command", "momentum", *export)
    godot = (os.environ["GODOT_EXECUTABLE"], "--path", project, "--audio-driver", "Dummy")
    env = godot_env(folder / "home")
    run(*godot, "--headless", "--import", env=env)
    enabled = 'enabled=PackedStringArray("res://addons/picture/plugin.cfg")'
    (project / "project.godot").write_text(f"{GODOT_PROJECT}[editor_plugins]\n{enabled}\n")
    run("xvfb-run", "--auto-servernum", *godot, *WINDOW, "--editor", env=env)
    save(Image.open(project / "editor.png").crop((0, 44, 995, 660)), "level")


if __name__ == "__main__":
    makers = {maker.__name__: maker for maker in (hud, panels, vehicles, props, film, level)}
    makers[sys.argv[1]](Path(sys.argv[2]))
