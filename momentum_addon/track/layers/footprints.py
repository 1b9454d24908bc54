"""Footprints: enough of a stretch to tell later whether its road has moved, whatever its key.

A key changes with the mesher, with Tolerance, and when Blender nudges a handle by a millimeter.
"""

from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats
from ..profile.outline import ProfileBlend
from ..ribbon.chunks import Chunk
from ..ribbon.rows import Rows

UNMOVED = 0.005  # m
STRIDE = 4  # rows between samples
ARM = 8.0  # m at which a change of roll or of a blend is measured
_SIZES = {"reach": 1.0, "walls": 1.0, "opening": 1.0, "up": ARM, "blend": ARM}  # m in a unit
SECTION = np.r_[tuple(Rows.columns[name] for name in _SIZES)]
SCALES = np.array([size for name, size in _SIZES.items() for _ in np.r_[Rows.columns[name]]])


class Footprint(NamedTuple):
    """Users' files hold these, in float32."""

    label: str  # all that is not a number
    points: Floats  # in track space; the first and the last are the stretch's ends
    sections: Floats  # in meters, a row for each point


def footprint_of(chunk: Chunk) -> Footprint:
    last = chunk.stop - chunk.start
    rows = np.array([*_cuts_of(chunk), *range(STRIDE, last, STRIDE), last])
    samples = chunk.block.padded.taken(rows + 1)  # numpy would first copy all of `block.rows`
    return Footprint(_label_of(chunk), samples.position, _sections_of(samples))


def lies_on(footprint: Footprint, chunk: Chunk) -> bool:
    """Whether a footprint was taken of this same road, which may now run the other way."""
    rows, points, cuts = chunk.block.rows, footprint.points, _cuts_of(chunk)
    is_reversed = not agree(points[0], rows.position[0])
    if is_reversed and not all(_is_reversible(part.profile) for part in chunk.block.parts):
        return False
    cuts = [*cuts[1::-1], *cuts[:1:-1]] if is_reversed else cuts
    label = _label_of(chunk, is_reversed)
    if footprint.label != label or not agree(points[: len(cuts)], rows.position[cuts]):
        return False
    found = rows.project(points)[1]
    if is_reversed:
        for name in ("reach", "walls", "opening"):
            found.channel(name)[:] = found.channel(name)[:, ::-1]
        found.channel("blend")[:] = footprint.sections[:, -1] / ARM
    return agree(points, found.position) and agree(footprint.sections, _sections_of(found))


def _is_reversible(blend: ProfileBlend) -> bool:
    """Whether a profile blend gives the same road when it is swept from the other end."""
    return not (blend.is_blend or blend.is_cage or blend.first.drawn)


def agree(old: Floats, new: Floats) -> bool:
    """Whether stored meters equal fresh ones, to within `UNMOVED` and float32's rounding."""
    return old.shape == new.shape and np.allclose(old, new, rtol=2e-7, atol=UNMOVED)


def _cuts_of(chunk: Chunk) -> list[int]:
    """The rows at which a chunk, and each part of it, starts and stops."""
    ends = (row for part in chunk.block.parts for row in part[:2])
    return [0, chunk.stop - chunk.start, *ends]


def _label_of(chunk: Chunk, is_reversed: bool = False) -> str:
    keys = [profile.key for part in chunk.block.parts for profile in part.profile]
    return repr(keys[::-1] if is_reversed else keys)


def _sections_of(rows: Rows) -> Floats:
    return rows.table[:, SECTION] * SCALES
