"""The UVs of rings.

They are given for each *slot*, which is one side of one strip of a ring. The neon surfaces have
their own mapping, which their shaders and images are drawn for.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....common.arrays import Floats, Ints
from ...profile.outline import NOT_DRAWN, Outline
from ...ribbon.chunks import Part
from ...ribbon.settings import TILE
from .batches import Batch

MOST_ISLANDS = 16  # of an outline


class RingPlaces(NamedTuple):
    """Where rings are, for their UVs."""

    parts: Ints  # in the batch
    along: Floats  # m from the start of the part
    blend: Floats
    around: Floats  # (rings, points): m round the outline, from the middle of the deck
    sources: Ints  # (rings, points): the point that each falls onto, if it is left out


def meters_around(outline: Outline, sizes: Floats) -> Floats:
    """From the middle of the deck to each point. `sizes` are widths: (rings, strips)."""
    around = np.zeros((len(sizes), sizes.shape[1] + 1))
    around[:, 1:] = sizes.cumsum(axis=1)
    return around - around[:, outline.middle, None]


def slot_uvs(batch: Batch, outline: Outline, rings: RingPlaces) -> Floats:
    """(rings, slots, 2), or four numbers for each if the batch is unrolled."""
    count, width = rings.around.shape
    point = np.arange(1, 2 * width - 1) // 2
    meters = rings.around.take(rings.sources[:, point] + np.arange(count)[:, None] * width)
    offset, tile = np.array([_grid_tiling(part) for part in batch.parts]).T[:, rings.parts]
    along = (rings.along + offset)[:, None]
    if batch.is_unrolled:
        return _unrolled(outline, rings.around, meters, along)
    uvs = np.empty((*meters.shape, 2))
    uvs[..., 0], uvs[..., 1] = meters / TILE, (along / tile[:, None]).round(9)
    if tilings := [tiling for part in batch.parts if (tiling := part.chunk.block.tiling)]:
        mapping, own = tilings[0].mapping, np.isin(outline.surfaces, tilings[0].surfaces).repeat(2)
        tile, phase = np.array([(t.tile, t.phase) for t in tilings]).T[:, rings.parts, None]
        u = _shares(outline, rings, meters) if mapping.spans_width else meters / mapping.tile_length
        uvs[:, own, 0], uvs[:, own, 1] = u[:, own], (phase + along / tile).round(7)
    return uvs


def cap_uvs(part: Part, outline: Outline, section: Floats, cap: Ints) -> Floats:
    """The UVs of the triangles that close a cross-section."""
    points, tiling = section[cap.ravel()], part.chunk.block.tiling
    if not (tiling and outline.cap_surface in tiling.surfaces):
        return points / TILE
    if not tiling.mapping.spans_width:
        return points / tiling.mapping.tile_length
    x, y = points.T
    return np.column_stack([(y - y.min()) / np.ptp(y), x / tiling.mapping.tile_length])


def unrolled_cap(outline: Outline, section: Floats, cap: Ints, along: float, end: int) -> Floats:
    """The same for an unrolled mesh, at a run's `end`, 0 or 1. Each solid has its own island."""
    solids = np.append(0, (outline.surfaces == NOT_DRAWN).cumsum())[cap.min(axis=1)]
    islands = (solids + MOST_ISLANDS * (1 + end)).repeat(3)
    return np.column_stack([section[cap.ravel()], np.full(cap.size, along), islands])


def numbered_apart(uvs: Floats, stations: Sequence[float]) -> None:
    """Gives the unrolled islands of a run numbers that no other run of its chunk has. `stations`
    are those of its ends, in the chunk."""
    first, last = (round(4 * station) + 1 for station in stations)
    uvs[:, 3] += (first * 4096 + last) * 3 * MOST_ISLANDS


def _grid_tiling(part: Part) -> tuple[float, float]:
    """A part's offset and its tile's length. Whole tiles meet at a chunk's borders."""
    length = part.chunk.block.length
    return part.offset, length / max(round(length / TILE), 1)


def _shares(outline: Outline, rings: RingPlaces, meters: Floats) -> Floats:
    """U from 0 to 1 across each surface."""
    first, second = outline.shares
    shares = first + rings.blend[:, None, None] * (second - first)
    sides = np.stack([rings.around[:, :-1], rings.around[:, 1:]], axis=2)
    slope = np.diff(shares, axis=2) / np.maximum(np.diff(sides, axis=2), 1e-6)
    shares += slope * (meters.reshape(sides.shape) - sides)  # where a point has fallen
    return shares.clip(0, 1).reshape(meters.shape)


def _unrolled(outline: Outline, around: Floats, meters: Floats, along: Floats) -> Floats:
    """Meters across the slot's island, zero, meters along the chunk, and the island's number."""
    islands = outline.islands
    first, last = islands.searchsorted(islands), islands.searchsorted(islands, "right")
    middle = ((around[:, first] + around[:, last]) / 2).repeat(2, axis=1)
    return np.stack(np.broadcast_arrays(meters - middle, 0.0, along, islands.repeat(2)), axis=2)
