"""Runs with the tests' packages: takes the views of `figure_scenes.py`, and captions them."""

import sys
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from support.window import HEIGHT, Window

HERE = Path(__file__).parent
IMAGES = HERE.parents[1] / "docs" / "images"
WIDTH, GUTTER = 900, 4  # px
FONT = ImageFont.load_default(17)
INK, PAPER = (255, 255, 255), (28, 30, 38)
NOTE_GAP, NOTE_REACH = 9, 50  # px from a place to its note's line, and to the note

START = f"""
import sys
sys.path.append({str(HERE)!r})
import figure_scenes
bpy.context.preferences.system.viewport_aa = 'FXAA'
bpy.context.preferences.view.show_tooltips = False
list(figure_scenes.FIGURES)
"""


def write(pen: ImageDraw.ImageDraw, place: tuple[float, float], words: str, anchor: str) -> None:
    left, top, right, bottom = pen.textbbox(place, words, FONT, anchor)
    pen.rounded_rectangle((left - 7, top - 5, right + 7, bottom + 5), 4, PAPER)
    pen.text(place, words, INK, FONT, anchor)


def tile(window: Window, view: dict[str, Any]) -> Image.Image:
    width, height = view["size"]
    if view["render"]:
        picture = Image.open(view["render"]).convert("RGB")
    else:
        window.screenshot("view")
        left, top = view["corner"][0], HEIGHT - view["corner"][1]
        picture = Image.open(window.folder / "view.png").convert("RGB")
        picture = picture.crop((left, top, left + width, top + height))
    pen = ImageDraw.Draw(picture)
    for words, (x, y) in view["notes"].items():
        way = 1 if words in view["below"] else -1
        for color, thickness in ((INK, 4), (PAPER, 2)):
            pen.line((x, y + way * NOTE_GAP, x, y + way * NOTE_REACH), color, thickness)
        write(pen, (x, y + way * NOTE_REACH), words, "mm")
    if view["caption"]:
        write(pen, (14, height - 14), view["caption"], "ls")
    return picture


def figure(window: Window, name: str) -> None:
    window(f"views = figure_scenes.FIGURES[{name!r}]()\nNone")
    tiles = []
    while view := window("next(views, None)"):
        tiles.append(tile(window, view))
    across, down = tiles[0].width + GUTTER, tiles[0].height + GUTTER
    columns = round(WIDTH / across)
    sheet = Image.new("RGB", (columns * across - GUTTER, len(tiles) // columns * down - GUTTER))
    for number, picture in enumerate(tiles):
        sheet.paste(picture, (number % columns * across, number // columns * down))
    sheet.save(IMAGES / f"figure-{name}.webp", quality=90, method=6)


if __name__ == "__main__":
    opened = Window(Path(sys.argv[-1]), patience=300, is_watched=False)
    try:
        opened.point_at_viewport()
        opened.keys("ctrl+space")
        for each in opened(START):
            figure(opened, each)
    finally:
        opened.close()
