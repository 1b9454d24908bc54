"""Installs the zip in a private profile and takes a sample through the whole job."""

import os
import sys

from .blender import Blender
from .build import build_zip
from .places import BUILD, ROOT, run, say

SAMPLE = ROOT / "sample_scenes" / "showcase.blend"

# The tab can be chosen only once the sidebar has been drawn.
OPEN_SIDEBAR = """
import bpy
def show_tab():
    for area in bpy.context.window_manager.windows[0].screen.areas:
        if area.type == "VIEW_3D":
            area.spaces.active.show_region_ui = True
            sidebar = next(region for region in area.regions if region.type == "UI")
            if sidebar.is_property_readonly("active_panel_category"):
                return 0.2
            sidebar.active_panel_category = "Momentum"
            sidebar.tag_redraw()
bpy.app.timers.register(show_tab, first_interval=0.2)
"""


def demo(blender: Blender, with_gamepads: bool) -> None:
    archive, out = build_zip(blender, with_gamepads), BUILD / "demo"
    env = blender.profile("demo")
    command = (blender.executable, "--background", "--command")
    say(f"Installing into {env['BLENDER_USER_RESOURCES']}")
    run(*command, "extension", "install-file", "-r", "user_default", "--enable", archive, env=env)
    say("The bot laps the sample")
    run(*command, "momentum", "check", SAMPLE, "--json", out / "check.json", env=env)
    say("Exporting it")
    run(*command, "momentum", "export", SAMPLE, "--out", out, env=env)
    say(f"The extension is {archive}; the lap report, GLB and track JSON are in {out}")
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        copy = out / SAMPLE.name  # so that saving does not change the checkout
        copy.write_bytes(SAMPLE.read_bytes())
        say("Opening Blender: press Drive in the Momentum tab")
        run(blender.executable, copy, "--python-expr", OPEN_SIDEBAR, env=env)
