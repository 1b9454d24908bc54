"""A real Blender window under Xvfb, with real keys."""

import json
import os
import subprocess
import textwrap
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ImageGrab

from support.reference import ROOT

WIDTH, HEIGHT = 1280, 720
PATIENCE = 60  # s before a wait counts as a hang
FADE = 0.2  # s; a sidebar takes less to open or close


class Window:
    def __init__(self, folder, patience=PATIENCE, is_watched=True):
        """Unless it is watched, only the frames for screenshots get their pixels."""
        self.folder, self.patience, self._is_watched = folder, patience, is_watched
        self.expected_tracebacks = 0
        repository = folder / "profile/extensions/user_default"
        repository.mkdir(parents=True)
        (repository / "momentum").symlink_to(ROOT)
        server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
        server += ["-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
        self._server = subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.display = f":{int(self._server.stdout.readline())}"
        self.env = {k: v for k, v in os.environ.items() if k != "WAYLAND_DISPLAY"}
        self.env |= {"DISPLAY": self.display, "BLENDER_USER_RESOURCES": str(folder / "profile")}
        # Where a test chooses OpenAL as the audio device, it writes this file and plays nothing.
        self.recording = folder / "heard.wav"
        settings = "[general]\ndrivers=wave\nchannels=stereo\nsample-type=int16\ndither=false\n"
        settings += f"output-limiter=false\n[wave]\nfile={self.recording}\n"
        (folder / "alsoft.conf").write_text(settings)
        self.env |= {"ALSOFT_CONF": str(folder / "alsoft.conf"), "ALSOFT_DRIVERS": "wave"}
        command = [os.environ["BLENDER_EXECUTABLE"], "--factory-startup"]
        command += ["--window-geometry", "0", "0", str(WIDTH), str(HEIGHT)]
        command += ["--addons", "bl_ext.user_default.momentum"]
        command += ["--python", ROOT / "tests/window/agent.py", "--", str(is_watched), folder]
        with (folder / "log").open("w") as log:
            self._blender = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def close(self):
        for process in (self._blender, self._server):
            process.terminate()
            process.communicate()

    def __call__(self, code):
        """Runs the lines in Blender, and returns the value of the last."""
        (self.folder / "new").write_text(textwrap.dedent(code))
        (self.folder / "new").rename(self.folder / "request")
        reply, deadline = self.folder / "reply", time.monotonic() + self.patience
        while not reply.exists():
            assert self._blender.poll() is None, f"Blender crashed:\n{self.log}"
            assert time.monotonic() < deadline, f"Blender hangs:\n{self.log}"
            time.sleep(0.01)
        answer = json.loads(reply.read_text())
        reply.unlink()
        assert "error" not in answer, answer["error"]
        return answer["value"]

    def wait_for(self, expression):
        deadline = time.monotonic() + self.patience
        while not (value := self(expression)):
            assert time.monotonic() < deadline, f"Never true: {expression}\n{self.log}"
        return value

    def settle(self):
        """Lets Blender take the events sent so far, and redraw."""
        for _ in range(7):
            self("None")

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.env, check=True)

    def keys(self, *keys):
        """Keys in one string, with spaces between, are sent without a wait."""
        for key in keys:
            self.xdotool("key", *key.split())
            self.settle()

    def point_at(self, x, y):
        """In Blender's window coordinates, which run upward."""
        for nudge in (2, 0):
            self.xdotool("mousemove", round(x) + nudge, HEIGHT - round(y))
            self.settle()

    def click(self, x, y):
        self.point_at(x, y)
        self.xdotool("click", 1)
        self.settle()

    def on_screen(self, points):
        """`points` is code that gives places in the world; these are in the window."""
        return self(f"""
            from bpy_extras.view3d_utils import location_3d_to_region_2d as project
            [np.add(project(region, space.region_3d, p), (region.x, region.y)) for p in {points}]
        """)

    def point_at_viewport(self):
        self.point_at(*self("[area.x + area.width / 2, area.y + area.height / 2]"))

    def take_focus_away(self):
        """There is no window manager, so focus is given and then taken by hand."""
        search = ["xdotool", "search", "--onlyvisible", "--name", "Blender"]
        own = subprocess.check_output(search, env=self.env, text=True).split()[0]
        self.xdotool("windowfocus", own)
        self.settle()
        self.xdotool("windowfocus", "0")

    def open_sidebar(self):
        self("""
            space.show_region_ui = True
            sidebar = next(region for region in area.regions if region.type == 'UI')
            None
        """)
        self.wait_for("not sidebar.is_property_readonly('active_panel_category')")
        self("sidebar.active_panel_category = 'Momentum'\nsidebar.tag_redraw()")
        self.settle()

    @contextmanager
    def watched(self):
        """Meanwhile a screenshot shows only what was drawn without being asked for."""
        was_watched, self._is_watched = self._is_watched, True
        if not was_watched:
            self("unseen_frames.watch(True)")
            self("None")
        yield
        self._is_watched = was_watched
        self(f"{was_watched} or unseen_frames.watch(False)")

    def screenshot(self, name):
        time.sleep(FADE)
        self.settle()
        with self.watched():
            image = ImageGrab.grab(xdisplay=self.display)
        folder = Path(os.environ.get("MOMENTUM_SCREENSHOTS", self.folder))
        folder.mkdir(parents=True, exist_ok=True)
        image.save(folder / f"{name}.png")
        return np.asarray(image.convert("RGB")).astype(int)
