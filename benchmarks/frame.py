"""Momentum's Python in one drawn frame of a race, against a frame at 60 Hz.

A drive needs a window, so this runs outside Blender and opens one under Xvfb. One player holds a
virtual gamepad's trigger down against seven bots, with sound. `frame_probe` takes the times.
"""

import os
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from timing import Result

from support.reference import ROOT
from support.window import Window

SHOWCASE = str(ROOT / "sample_scenes" / "showcase.blend")
SCENES = {
    "`circuit-5km`": "scene.make_track(scene.reference_curve('circuit-5km'))",
    "the showcase": f"bpy.ops.wm.open_mainfile(filepath={SHOWCASE!r}, load_ui=False)",
}


def frame_times(folder: Path, opening: str) -> list[float]:
    window = Window(folder)
    try:
        window(f"def load(): {opening}\nbpy.app.timers.register(load)")
        window.wait_for("addon('blender.sync.tracks').active_track(bpy.context) is not None")
        window.point_at_viewport()
        window(f"""
            import sys
            from support.gamepads import VirtualGamepad
            gamepad = VirtualGamepad()
            sys.path.append({str(Path(__file__).parent)!r})
            probe = __import__('frame_probe').Probe()
            bpy.context.scene.momentum.race.bots = 7
            bpy.context.preferences.system.audio_device = 'OpenAL'  # which plays into a file
            bpy.ops.momentum.drive('INVOKE_DEFAULT', mode='RACE')
        """)
        window("gamepad.set(righttrigger=1)")
        for stretch in range(window("probe.STRETCHES")):
            window.wait_for(f"len(probe.frames) >= {stretch + 1} * probe.STRETCH")
        assert window("any(map(any, gamepad.rumbles))"), "The gamepad did not drive"
        return window("probe.frames")
    finally:
        window.close()


def main() -> None:
    # Mesa takes each draw call and drops it. Software GL would do a graphics card's work in them.
    os.environ["GALLIUM_NOOP"] = "1"
    print("| Work | Cost | Baseline | Cost | Ratio |\n|---|---|---|---|---|")
    for name, opening in SCENES.items():
        with TemporaryDirectory() as folder:
            times = frame_times(Path(folder), opening)
        slow = quantiles(times, n=20)[-1]
        print(Result(f"A frame of eight cars on {name}", median(times), "60 Hz", 1 / 60).row())
        print(Result("The slowest frame in twenty", slow, "60 Hz", 1 / 60).row(), flush=True)


if __name__ == "__main__":
    main()
