"""Momentum's Python in each step of a drag with a real mouse, against a frame at 60 Hz.

This runs outside Blender and opens a window under Xvfb. `dragging_probe` takes the times, which
include the sidebar, the overlay and the handles.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import ArrayLike
from timing import Result

from support.handles import holding, move_through, width_slider
from support.window import Window

STEPS = 20


def steps_from(window: Window, pixel: ArrayLike) -> list[float]:
    """Moves the mouse to the right, and returns the seconds that each step took."""
    seconds = []
    for step in range(STEPS + 2):
        move_through(window, np.add(pixel, (3 * step + 5, 0)))
        seconds.append(window("probe.take()"))
    return seconds[2:]  # Blender takes the first few pixels for a shaky click


def grab(window: Window, key: str) -> list[float]:
    pixel = window("[region.x + region.width / 4, region.y + region.height / 4]")
    window.point_at(*pixel)
    window.keys(key)
    seconds = steps_from(window, pixel)
    window.keys("Escape")
    return seconds


def drags(window: Window) -> Iterator[tuple[str, list[float]]]:
    window(f"""
        import sys
        sys.path.append({str(Path(__file__).parent)!r})
        curve = scene.make_track(scene.reference_curve('circuit-5km'))
        bpy.ops.momentum.place(kind='PAD', location=scene.main_ribbon(curve).position[100])
        pad = bpy.context.active_object
        addon('blender.edit.views').frame(space, scene.main_ribbon(curve).position)
        probe = __import__('dragging_probe').DragProbe()
        None
    """)
    window.open_sidebar()
    yield "a pad", grab(window, "g")
    window("scene.activate(curve)\nNone")
    for name, key in (("move", "g"), ("rotate", "r"), ("scale", "s")):
        yield f"the track: {name}", grab(window, key)
    window.keys("Tab")
    window("scene.select_points(curve, 5)")
    yield "a point", grab(window, "g")
    window.keys("Tab")
    with holding(window, slider := width_slider(window)):
        yield "the Width slider", steps_from(window, slider)


def main() -> None:
    os.environ["GALLIUM_NOOP"] = "1"  # Mesa then drops each draw call; see `frame`
    print("| Work | Cost | Baseline | Cost | Ratio |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        window = Window(Path(folder))
        try:
            for name, seconds in drags(window):
                print(Result(f"Drag {name}", median(seconds), "60 Hz", 1 / 60).row())
                print(Result("Its slowest step", max(seconds), "60 Hz", 1 / 60).row(), flush=True)
        finally:
            window.close()


if __name__ == "__main__":
    main()
