"""Eight cars' simulation in Godot, against a frame at 60 Hz. It runs outside Blender."""

from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from timing import Result

from support.game import Game
from support.programs import BLENDER, run
from support.reference import ROOT

SAMPLES = ("oval", "cage_run", "showcase")


def main() -> None:
    print("| Work | Cost | Baseline | Cost | Ratio |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        files = [ROOT / "sample_scenes" / f"{name}.blend" for name in SAMPLES]
        files.append(Path(folder, "oval_in_scenery.blend"))
        run(*BLENDER, "--python", ROOT / "tests/godot/oval_in_scenery.py", "--", files[-1])
        game = Game.exported(Path(folder, "game"), *files)
        for file in files:
            level = game.scene(file.stem, ".tscn")
            times = game.ask(Path(__file__).with_name("godot_frames.gd"), level)
            slow = quantiles(times, n=20)[-1]
            print(Result(f"Eight bots, `{file.stem}`", median(times), "60 Hz", 1 / 60).row())
            print(Result("The slowest frame in twenty", slow, "60 Hz", 1 / 60).row(), flush=True)


if __name__ == "__main__":
    main()
