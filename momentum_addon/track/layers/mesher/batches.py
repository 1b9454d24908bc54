"""Parts of road in one table, so that each numpy call serves many.

A part's mesh must not depend on what else is in its batch, or a local rebuild would differ from a
full one. So nothing is summed across parts, and stations are *snapped*: a row number can then be
added to one without rounding it.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ....common.arrays import Floats, Ints
from ...profile.shells import road_outline
from ...ribbon.chunks import Part
from ...ribbon.rows import Rows

GRAIN = 2.0**-16  # rows
MAX_POINTS = 120_000  # rows times outline points; more would save no time, and take more memory
BLEND_WEIGHT = 5  # a blend has about this many times as many rings


def snapped(stations: Floats) -> Floats:
    return np.rint(stations / GRAIN) * GRAIN


class Batch:
    """Parts of one path and profile blend, each with its neighbors' rows so that normals agree."""

    def __init__(self, parts: Sequence[Part], is_unrolled: bool = False) -> None:
        self.parts, self.profile, self.is_unrolled = parts, parts[0].profile, is_unrolled
        tiling = parts[0].chunk.block.tiling
        # The surfaces whose U runs from 0 to 1.
        self.spanned = tiling.surfaces if tiling and tiling.mapping.spans_width else ()
        self.settings = parts[0].chunk.block.settings
        self.is_first_built = parts[0].chunk.block.is_first_built
        path = parts[0].chunk.path
        starts, stops = np.array([(part.start, part.stop) for part in parts]).T
        before, after = (starts > 0) | path.closed, (stops < len(path) - 1) | path.closed
        self.sizes: Ints = stops - starts + 1 + before + after
        # Each part's rows in the table: with its neighbors', and its own.
        self.highs: Ints = self.sizes.cumsum() - 1
        self.lows: Ints = self.highs + 1 - self.sizes
        self.firsts: Ints = self.lows + before
        self.lasts: Ints = self.highs - after
        self.sizes[-1] += 1  # a spare row, so that the last part is read like any other
        excerpts = []
        for part, behind, ahead in zip(parts, before.tolist(), after.tolist(), strict=True):
            padded, origin = part.chunk.block.padded, part.chunk.start - 1
            excerpts.append(padded.sliced(part.start - behind - origin, part.stop + ahead - origin))
        self.rows = Rows.joined([*excerpts, excerpts[-1].sliced(0, 0)])
        if not self.profile.is_blend:  # a neighbor's blend would make its sections seem to differ
            self.rows.blend[:] = 0
        elif not self.is_first_built:  # past its end, the channel is zero
            self.rows.blend[self.highs] = np.maximum(
                self.rows.blend[self.highs], self.rows.blend[self.lasts]
            )
        if not self.is_first_built:  # walls are swept whole, and then cut
            self.rows.opening[:] = 0

        self._step = self.rows.channel("step")
        self._along = np.zeros(len(self.rows))
        for first, last in self.own_rows():
            self._step[first:last].cumsum(out=self._along[first + 1 : last + 1])

    def own_rows(self) -> Iterator[tuple[int, int]]:
        return zip(self.firsts.tolist(), self.lasts.tolist(), strict=True)

    def chunk_start(self, number: int) -> int:
        """The station in the batch at which a part's chunk would start."""
        part = self.parts[number]
        return int(self.firsts[number]) - (part.start - part.chunk.start)

    def along(self, stations: Floats) -> Floats:
        """Meters from the start of each station's part."""
        row = stations.astype(np.int64)
        return self._along[row] + (stations - row) * self._step[row]


def batches(parts: Sequence[Part], is_unrolled: bool = False) -> Iterator[Batch]:
    alike: dict[object, list[Part]] = {}
    for part in parts:
        tiling = part.chunk.block.tiling
        key = part.chunk.path, part.profile, tiling and tiling.surfaces
        alike.setdefault(key, []).append(part)
    for group in alike.values():
        first = rows = 0
        block = group[0].chunk.block
        points = len(road_outline(group[0].profile, block.settings.width, True).terms)
        points *= BLEND_WEIGHT if group[0].profile.is_blend else 1
        for last, part in enumerate(group, 1):
            rows += part.stop - part.start
            if rows * points > MAX_POINTS or last == len(group):
                yield Batch(group[first:last], is_unrolled)
                first, rows = last, 0
