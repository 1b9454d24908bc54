"""The README's game: its menu, a race and the results, beside the same moment in Blender."""

import sys
from pathlib import Path

from finish import IMAGES, START
from PIL import Image, ImageDraw, ImageFont, ImageOps

from support.game import Game
from support.programs import BLENDER, run
from support.reference import ROOT
from support.window import Window

MOMENT = 2.6  # s after the start, with thrust held
SIZE = (800, 450)
CAPTIONS = {"blender": "In Blender", "race": "The same moment in Godot"}


def in_blender(file: Path, folder: Path) -> None:
    window = Window(folder, patience=900)  # shaders compile slowly without a GPU
    try:
        opening = f"bpy.ops.wm.open_mainfile(filepath={str(file)!r}, load_ui=False)"
        window(f"def load(): {opening}\nbpy.app.timers.register(load)")
        window.wait_for("bpy.data.filepath")
        window.point_at_viewport()
        window.keys("ctrl+alt+space")
        window(START)
        window.xdotool("keydown", "w")
        window.settle()
        window(f"while playback.race.time < {MOMENT}: advance(1 / 120)\nNone")
        window("addon('blender.stage.stage').show_in(space)")
        window.wait_for("not bpy.app.is_job_running('SHADER_COMPILATION')")
        window.screenshot("blender")
    finally:
        window.close()


def main(folder: Path) -> None:
    file = folder / "city.blend"
    run(*BLENDER, "--command", "momentum", "generate", "--seed=7", "--theme=city", "--out", file)
    samples = [ROOT / "sample_scenes" / f"{name}.blend" for name in ("oval", "showcase")]
    game = Game.exported(folder / "game", file, *samples)
    question = {"run": ["photograph"], "folder": str(folder), "time": MOMENT}
    question |= {"scene": game.scene("city"), "track": game.document("city")["name"]}
    game.ask(Path(__file__).with_suffix(".gd"), question, frames=100_000, window=True)
    in_blender(file, folder)
    (width, height), font = SIZE, ImageFont.load_default(22)
    sheet = Image.new("RGB", (2 * width, 2 * height))
    for number, name in enumerate(("blender", "race", "menu", "results")):
        view = ImageOps.fit(Image.open(folder / f"{name}.png").convert("RGB"), SIZE)
        words = CAPTIONS.get(name, "")
        ImageDraw.Draw(view).text(
            (width / 2, 12), words, "white", font, "ma", stroke_width=3, stroke_fill="black"
        )
        sheet.paste(view, (number % 2 * width, number // 2 * height))
    sheet.save(IMAGES / "game.webp", quality=82, method=6)


if __name__ == "__main__":
    main(Path(sys.argv[2]))
