"""The UVs of rings and of caps.

The neon surfaces have their own mapping, which their shaders and images are drawn for.
"""

from typing import Any, NamedTuple, cast

import numpy as np

from ....common.arrays import Array, Floats, Ints
from ...profile.outline import NOT_DRAWN, Outline
from ...ribbon.chunks import Part
from ...ribbon.settings import TILE
from .batches import Batch

MOST_ISLANDS = 16  # of an outline


class RingPlaces(NamedTuple):
    """Where rings are, for their UVs."""

    parts: Ints  # in the batch
    stations: Floats  # in the batch
    run_ends: Floats  # (rings, 2): the stations of the first and the last ring of its run
    blend: Floats
    around: Floats  # (rings, points): m around the outline, from the middle of the deck
    fallen: Floats  # `around` of the point that each falls onto, which is usually itself

    def taken(self, rings: Ints) -> "RingPlaces":
        columns: list[Any] = [values[rings] for values in self]
        return RingPlaces(*columns)


def at_slots(values: Array) -> Array:
    """From a value for each point, (rings, points), those at both sides of each strip."""
    return cast(Array, values.repeat(2, axis=1)[:, 1:-1])


def meters_around(outline: Outline, sizes: Floats) -> Floats:
    """Meters from the middle of the deck to each point, given strips' widths: (rings, strips)."""
    around = np.zeros((len(sizes), sizes.shape[1] + 1))
    around[:, 1:] = sizes.cumsum(axis=1)
    return around - around[:, outline.middle, None]


def slot_uvs(batch: Batch, outline: Outline, rings: RingPlaces) -> Floats:
    """The UV of each slot: (rings, slots, 2), or four numbers for each if the batch is unrolled."""
    meters, (along, tile) = at_slots(rings.fallen), _along_chunks(batch, rings)
    if batch.is_unrolled:
        return _unrolled(outline, rings.around, meters, along, _first_islands(batch, rings))
    uvs = np.empty((*meters.shape, 2))
    uvs[..., 0], uvs[..., 1] = meters / TILE, (along / tile).round(9)
    if tilings := [tiling for part in batch.parts if (tiling := part.chunk.block.tiling)]:
        mapping, own = tilings[0].mapping, np.isin(outline.surfaces, tilings[0].surfaces).repeat(2)
        tile, phase = np.array([(t.tile, t.phase) for t in tilings]).T[:, rings.parts, None]
        u = _shares(outline, rings, meters) if mapping.spans_width else meters / mapping.tile_length
        uvs[:, own, 0], uvs[:, own, 1] = u[:, own], (phase + along / tile).round(7)
    return uvs


def cap_uvs(batch: Batch, outline: Outline, rings: RingPlaces, corners: Floats) -> Floats:
    """The UVs of the triangles that close these rings. `corners` are in meters to the right and
    up: (rings, corners, 2)."""
    (x, y), tiling = np.moveaxis(corners, 2, 0), batch.parts[0].chunk.block.tiling
    if batch.is_unrolled:  # each solid has its own island, at each end of a run
        solids = np.append(0, (outline.surfaces == NOT_DRAWN).cumsum())[outline.cap.min(axis=1)]
        end = 1 + (rings.stations > rings.run_ends[:, 0])[:, None]
        islands = _first_islands(batch, rings) + end * MOST_ISLANDS + solids.repeat(3)
        return np.stack(np.broadcast_arrays(x, y, _along_chunks(batch, rings)[0], islands), axis=2)
    if not (tiling and outline.cap_surface in tiling.surfaces):
        return corners / TILE
    if not tiling.mapping.spans_width:
        return corners / tiling.mapping.tile_length
    y = y - y.min(axis=1, keepdims=True)
    return np.stack([y / y.max(axis=1, keepdims=True), x / tiling.mapping.tile_length], axis=2)


def _along_chunks(batch: Batch, rings: RingPlaces) -> tuple[Floats, Floats]:
    """Columns of each ring's meters from the start of its chunk, and of a neon tile's length."""
    tilings = np.array([_grid_tiling(part) for part in batch.parts])
    offset, tile = tilings.T.take(rings.parts[:, None], axis=1)
    return batch.along(rings.stations)[:, None] + offset, tile


def _first_islands(batch: Batch, rings: RingPlaces) -> Floats:
    """A column of the number from which each ring's run counts its unrolled islands. No two runs
    of a chunk share a number."""
    starts = np.array([batch.chunk_start(number) for number in range(len(batch.parts))])
    first, last = np.rint(4 * (rings.run_ends.T - starts[rings.parts])) + 1
    return ((first * 4096 + last) * 3 * MOST_ISLANDS)[:, None]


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


def _unrolled(
    outline: Outline, around: Floats, meters: Floats, along: Floats, first_island: Floats
) -> Floats:
    """Meters across the slot's island, zero, meters along the chunk, and the island's number."""
    islands = outline.islands
    first, last = islands.searchsorted(islands), islands.searchsorted(islands, "right")
    middle = ((around[:, first] + around[:, last]) / 2).repeat(2, axis=1)
    numbers = first_island + islands.repeat(2)
    return np.stack(np.broadcast_arrays(meters - middle, 0.0, along, numbers), axis=2)
