"""Compiles a center line, settings and sections to a ribbon, making only the blocks that are new.

A block is a function of its *context*: its own rows and those within smoothing's reach. It is
remembered by the keys of the segments and the stretches that reach into that.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby

import numpy as np

from ...common.arrays import Ints
from ...common.memo import Memo, combined, value_key
from ..curve.center import AT_ONCE, Center
from . import frames, styling
from .blocks import PROFILE, Block
from .borders import Hold, chunk_borders
from .orientation import facing_roll, roll_stretches
from .ribbon import Ribbon
from .roll_table import RollTable
from .rows import Rows
from .settings import MIN_WIDTH, Facing, Section, TrackSettings
from .stretches import Stretch, overlaps
from .trimming import trimmed
from .zones import ROLLED, place_sections, rolled_stretches


def make_ribbon(
    center: Center,
    number: int,
    spline: int,
    settings: TrackSettings,
    sections: Sequence[Section],
    splits: Sequence[float],
    memo: Memo,
    holds: Sequence[Hold] = (),
    before: RollTable | None = None,
) -> Ribbon:
    """Compiles one path. `splits` are parameters at which a block must end. Given the roll from
    `before` an edit, distant road keeps it."""
    borders = chunk_borders(center, splits, holds)
    ribbon = untrimmed_ribbon(center, number, spline, settings, sections, borders, memo, before)
    return trimmed(ribbon, memo)


def untrimmed_ribbon(
    center: Center,
    number: int,
    spline: int,
    settings: TrackSettings,
    sections: Sequence[Section],
    borders: Ints,
    memo: Memo,
    before: RollTable | None = None,
) -> Ribbon:
    """A ribbon whose blocks meet at these rows, at its full width even in tight corners."""
    placed = place_sections(center, sections)
    profiles, stretches = styling.profile_stretches(center, settings, placed, memo)
    shaped = [stretch for stretch in stretches if stretch.channel == PROFILE]
    rolls, roll_table = roll_stretches(center, settings, placed, memo, before)
    stretches += styling.wall_stretches(center, settings, placed, memo)
    stretches += rolls + rolled_stretches(center, placed, memo)
    blocks = _Compiler(center, borders, settings, stretches).blocks(memo)
    return Ribbon(center, number, spline, blocks, borders, profiles, shaped, roll_table)


class _Compiler:
    """Makes the blocks between some borders, from the stretches that are laid along the path."""

    def __init__(
        self, center: Center, borders: Ints, settings: TrackSettings, stretches: list[Stretch]
    ) -> None:
        self._center, self._settings = center, settings
        self._starts, self._stops = borders[:-1], borders[1:]
        # The first and last row of each block's context. A padded row's twist needs the row after.
        reach = frames.SMOOTHING_REACH + 0.1
        ends = np.array([self._starts - 1, self._stops + 2])
        lows, highs = center.rows_from(ends, np.array([[-reach], [reach]]))
        self._lows, self._highs = lows - 2, highs + 2
        if not center.closed:
            self._lows, self._highs = (
                np.maximum(self._lows, 0),
                np.minimum(self._highs, center.spans),
            )
        self._stretches = overlaps(stretches, center, self._lows, self._highs)

    def blocks(self, memo: Memo) -> list[Block]:
        hashes = self._center.keys(self._lows, self._highs) ^ np.uint64(value_key(self._settings))
        hashes = combined(hashes, self._starts - self._lows, self._highs - self._stops)
        keys: list[Hashable] = hashes.tolist()
        for number, stretches in self._stretches.items():
            keys[number] = (keys[number], *[stretch.key for stretch in stretches])
        return memo.many(keys, lambda missing: list(self._compile(missing)))

    def _compile(self, missing: Ints) -> Iterator[Block]:
        """Makes these blocks. Neighbors are worked out together, to save calls of numpy."""
        # A block's number, less its place among these, is the same along a run of neighbors.
        for _, run in groupby(
            enumerate(missing.tolist()), lambda n: (n[1] - n[0], self._starts[n[1]] // AT_ONCE)
        ):
            group = [number for _, number in run]
            rows = self._rows(group)
            for number in group:
                yield self._block(number, rows, int(self._lows[group[0]]))

    def _rows(self, group: list[int]) -> Rows:
        """The contexts of consecutive blocks, with every channel filled."""
        first, settings = int(self._lows[group[0]]), self._settings
        line = self._center.excerpt(first, int(self._highs[group[-1]]))
        rows = Rows.zeros(len(line))
        for name in ("position", "forward", "step"):
            rows.channel(name)[:] = line.channel(name)
        rows.width[:] = np.maximum(settings.width * line.radius, MIN_WIDTH)
        rows.reach[:] = rows.width[:, None] / 2
        rows.walls[:], rows.tolerance[:] = settings.walls, settings.tolerance
        rolled = np.zeros(len(rows))
        for number in group:
            for stretch in self._stretches.get(number, ()):
                channel, start, stop, value = stretch.moved(int(self._lows[number]) - first)
                if isinstance(value, Facing):
                    value = facing_roll(value, rows.sliced(start, stop))
                if channel == ROLLED:
                    rolled[start : stop + 1] = value
                elif channel != PROFILE:
                    rows.channel(channel)[start : stop + 1] = value
        frames.fill_frames(rows, line.tilt + rolled)
        return rows

    def _block(self, number: int, rows: Rows, first: int) -> Block:
        """Cuts a block out of rows that begin at the path's row `first`."""
        start, stop = int(self._starts[number]), int(self._stops[number])
        low, high = int(self._lows[number]), int(self._highs[number])
        own = self._stretches.get(number, ())
        profiles = [stretch.moved(low - start) for stretch in own if stretch.channel == PROFILE]
        parts = [rows.sliced(max(start - 1, low) - first, min(stop + 1, high) - first)]
        # Past the end of an open path there is no road, and the padding repeats the last row.
        if low == start:
            profiles.append(Stretch(PROFILE, -1, -1, None))
            parts.insert(0, rows.sliced(0, 0))
        if high == stop:
            profiles.append(Stretch(PROFILE, stop - start, stop - start, None))
            parts.append(rows.sliced(stop - first, stop - first))
        return Block(Rows.joined(parts), tuple(profiles), (), self._settings)
