"""Runs inside the windowed Blender, and evaluates the code that the test leaves in a folder."""

import json
import sys
import traceback
from pathlib import Path

import bpy
import numpy as np

MAILBOX = Path(sys.argv[-1])
sys.path.insert(0, str(Path(__file__).parents[1]))
bpy.context.preferences.view.show_splash = False
bpy.context.preferences.system.viewport_aa = "OFF"  # software GL is slow enough without
bpy.context.preferences.system.audio_device = "None"  # or drives would be heard
scope = {}
exec("import bpy, numpy as np\nfrom support import scene\nfrom support.scene import addon", scope)
exec("from support import unseen_frames", scope)
scope["unseen_frames"].watch(sys.argv[-2] == "True")


def plain(value):
    return value.tolist() if isinstance(value, np.generic) else list(value)


def answer(code):
    *statements, expression = code.strip().split("\n")
    window = bpy.context.window_manager.windows[0]
    place = {"window": window}
    if area := next((area for area in window.screen.areas if area.type == "VIEW_3D"), None):
        region = next(region for region in area.regions if region.type == "WINDOW")
        place.update(area=area, region=region)
        scope.update(area=area, space=area.spaces.active, region=region)
    with bpy.context.temp_override(**place):
        exec("\n".join(statements), scope)
        return json.dumps({"value": eval(expression, scope)}, default=plain)


def serve():
    request = MAILBOX / "request"
    if request.exists():
        code = request.read_text()
        request.unlink()
        try:
            reply = answer(code)
        except Exception:  # noqa: BLE001  the test raises it
            reply = json.dumps({"error": traceback.format_exc()})
        (MAILBOX / "draft").write_text(reply)
        (MAILBOX / "draft").rename(MAILBOX / "reply")
    return 0.02


bpy.app.timers.register(serve, persistent=True)
