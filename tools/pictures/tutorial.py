"""Runs with the tests' packages: takes the tutorial's steps, and a screenshot after each."""

import sys
from pathlib import Path

from PIL import Image

from support import walk
from support.window import Window

IMAGES = Path(__file__).parents[2] / "docs" / "images"
# Left, top, right and bottom in the window.
VIEWPORT = (0, 82, 1056, 644)
TOP_OF_SIDEBAR = (560, 82, 1056, 384)


def take(window: Window, name: str, crop: tuple[int, int, int, int] = VIEWPORT) -> None:
    window.point_at(300, 300)  # off the buttons, so that none is lit
    save(window, name, crop)


def save(window: Window, name: str, crop: tuple[int, int, int, int] = VIEWPORT) -> None:
    window.screenshot(name)
    picture = Image.open(window.folder / f"{name}.png").convert("RGB").crop(crop)
    picture.save(IMAGES / f"tutorial-{name}.webp", quality=88, method=6)


def tutorial(window: Window) -> None:
    window("""
        bpy.context.preferences.system.viewport_aa = '8'
        bpy.context.preferences.view.show_tooltips = False
        bpy.ops.ed.undo_push()
    """)
    window.point_at_viewport()
    window.open_sidebar()
    take(window, "start", TOP_OF_SIDEBAR)
    walk.press(window, "Draw Track")
    walk.sketch(window, walk.LAP)
    save(window, "draw")
    walk.let_go(window)
    walk.press(window, "Edit Points")
    walk.raise_a_hill(window)
    walk.insert(window, walk.LOOP, "l")
    walk.insert(window, walk.JUMP, "j")
    walk.make_a_tube(window)
    walk.lengthen_the_tube(window)
    take(window, "shape")
    walk.pinch_a_corner(window)
    walk.check(window)
    window.wait_for(f"not {walk.CHECK}.work")
    take(window, "check")
    walk.smooth_the_corner(window)
    walk.press(window, "Edit Points")
    window("bpy.ops.momentum.clear_check()")
    walk.export(window, window.folder)
    take(window, "export", TOP_OF_SIDEBAR)

    # Software rendering is too slow to catch a moment, so the lap is run up to it and held there.
    walk.press(window, "Neon Stage")
    window(f"""
        bpy.ops.momentum.drive('INVOKE_DEFAULT', mode='WATCH')
        {walk.SESSION}.cameras.next_view()
        playback = {walk.SESSION}.playback
        advance, playback.advance = playback.advance, lambda seconds: None
        while playback.race.time < 2.2: advance(1 / 120)
        None
    """)
    window.wait_for("not bpy.app.is_job_running('SHADER_COMPILATION')")
    take(window, "drive")


if __name__ == "__main__":
    opened = Window(Path(sys.argv[-1]), patience=900)  # shaders compile slowly without a GPU
    try:
        tutorial(opened)
    finally:
        opened.close()
