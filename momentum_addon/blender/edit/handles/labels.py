"""Places the labels of sections and strips so that none covers another."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import bpy
import numpy as np

from ....common.arrays import Floats
from ....track.build import Track
from ...base.drawing import Rgba
from .screen import FreeRoom, Screen, lengths
from .stretches import actives_of, extent_color, extents_of
from .words import section_label

SIZE = 13.0  # px of a label's letters, at a UI scale of 1
LINES = (1.0, -1.0, 2.0, -2.0)  # lines above its place at which a label is tried, in turn
SPACING = 1.6  # times the size, from line to line
PATCH = 64.0  # px across a square of the screen
PER_PATCH = 2  # labels that are tried in one such square
MAX_TRIED = 30  # sections and strips; more labels would hide the road


class Label(NamedTuple):
    words: str
    x: float  # px of its middle
    y: float
    color: Rgba


class LabelPlacer:
    """Gives each label the nearest free line above or below its place, or else leaves it out."""

    def __init__(self, screen: Screen, width_of: Callable[[str], float]) -> None:
        self._size, self._width_of = SIZE * screen.scale, width_of
        self._room = FreeRoom(self._size / 3)
        self.labels: list[Label] = []

    def keep_off(self, pixel: Floats) -> None:
        """Leaves room for a handle."""
        self._room.take(pixel.tolist(), self._size, self._size)

    def add(self, label: Label) -> None:
        width = self._width_of(label.words) + self._size / 2
        for y in (label.y + line * SPACING * self._size for line in LINES):
            if self._room.take((label.x, y), width, self._size):
                self.labels.append(label._replace(y=y))
                return


def stretch_labels(curve: bpy.types.Object, track: Track, screen: Screen) -> Iterator[Label]:
    """Yields labels for the sections and strips in view: the active ones, and then the largest on
    the screen. One whose middle is out of view is labeled at an end."""
    extents, actives = extents_of(curve, track), actives_of(curve)
    if not extents.each:
        return
    pixels, ends = screen.pixels(extents.middles), screen.pixels(extents.ends.position)
    sizes = np.nan_to_num(lengths(ends[::2] - pixels) + lengths(ends[1::2] - pixels), nan=np.inf)
    for end in (ends[::2], ends[1::2]):
        pixels = np.where(screen.shows(pixels)[:, None], pixels, end)
    shown = sorted(
        np.flatnonzero(screen.shows(pixels)).tolist(),
        key=lambda index: (extents.each[index][:2] not in actives, -sizes[index]),
    )
    patches: Counter[tuple[float, ...]] = Counter()
    spread = []
    for index in shown:
        patches[patch := tuple((pixels[index] // (PATCH * screen.scale)).tolist())] += 1
        spread += [index] if patches[patch] <= PER_PATCH else []
    for index in spread[:MAX_TRIED]:
        extent = extents.each[index]
        stored, (x, y) = extent.stored(curve), pixels[index].tolist()
        words = section_label(stored) if extent.item == "section" else stored.name
        yield Label(words, x, y, extent_color(extent, track, extent[:2] in actives))
