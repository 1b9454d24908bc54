"""Pulls in the inner edge where the road is wider than a corner allows."""

from functools import partial

import numpy as np

from ...common.arrays import TINY, Bools, Floats, dot, smoothstep
from ...common.memo import Memo
from ..profile.outline import WALL_THICKNESS
from .ribbon import Ribbon
from .rows import Rows
from .stretches import Stretch

SHARE_OF_ROOM = 0.95  # an edge short of the center of the turn always runs forward
MIN_REACH = 0.5  # m
# Half-widths along the path within which two stretches keep off each other. It grows while the
# legs of a hairpin still touch.
SEARCHES = np.array([6.0, 12.0, 24.0, 48.0])
MAX_OFFSET = 600  # rows between two that are compared, which bounds the work
PLATEAU = 6  # rows each way over which the least room holds
FLARE = 0.3  # m that the edge moves back out, for each m along


def trimmed(ribbon: Ribbon, memo: Memo) -> Ribbon:
    """The ribbon with less reach where a corner leaves too little room.

    The room beside a row is the radius of the largest ball that touches the center line there
    and holds no other part of it nearby. Within that the road cannot meet itself.
    """
    center, trims = ribbon.center, []
    for start, stop in ribbon.runs(_is_tight):
        widest = _room_needed(ribbon.excerpt(start, stop)).max()
        for search in SEARCHES * widest:
            first, last = center.widened(start, stop, search, search)
            first, last = max(first, start - center.spans // 2), min(last, stop + center.spans // 2)
            reach, at_limit = memo.one(
                (ribbon.source(first, last), search), partial(_reach, ribbon, first, last, search)
            )
            if at_limit > widest:  # the two legs of the corner have parted
                break
        trims.append(Stretch("reach", first, last, reach))
    return ribbon.overlaid(trims, np.minimum, memo)


def _room_needed(rows: Rows) -> Floats:
    return (rows.width / 2 + WALL_THICKNESS) / SHARE_OF_ROOM


def _is_tight(rows: Rows) -> Bools:
    return np.abs(rows.bend) * _room_needed(rows)[:-1] > 0.9 * rows.step


def _reach(ribbon: Ribbon, first: int, last: int, search: float) -> tuple[Floats, float]:
    """The meters of deck that fit to the left and right of these rows, and the least room between
    rows at the limit of the search."""
    rows = ribbon.excerpt(first, last)
    count = len(rows)
    offsets = np.arange(1, min(count, MAX_OFFSET))
    room, at_limit = np.empty((count, 2)), np.inf
    for own in np.array_split(np.arange(count), 1 + count // 200):
        other = np.clip(own[:, None] + np.concatenate([-offsets, offsets]), 0, count - 1)
        chord = rows.position[other] - rows.position[own, None]
        apart = np.abs(rows.distance[other] - rows.distance[own, None]) / search
        curvature = 2 * dot(chord, rows.binormal[own, None]) / (dot(chord, chord) + 1e-12)
        farthest = np.abs(curvature[(apart > 0.6) & (apart < 0.7)])
        at_limit = min(at_limit, 1 / farthest.max(initial=TINY))
        curvature *= 1 - smoothstep(3 * apart - 2)  # far pairs let go without a step
        sharpest = np.column_stack([-curvature.min(axis=1), curvature.max(axis=1)])
        room[own] = 1 / np.maximum(sharpest, 1e-6)
    reach = _eased(room, rows.distance) * SHARE_OF_ROOM - WALL_THICKNESS
    return np.maximum(reach, MIN_REACH), at_limit


def _eased(room: Floats, distance: Floats) -> Floats:
    """Round the inside of a corner the edge hardly advances, so every wobble would be a spike."""
    padded = np.pad(room, ((PLATEAU, PLATEAU), (0, 0)), mode="edge")
    room = np.lib.stride_tricks.sliding_window_view(padded, 2 * PLATEAU + 1, axis=0).min(axis=2)
    rise = FLARE * distance[:, None]
    after = np.minimum.accumulate(room - rise) + rise
    return np.minimum(after, np.minimum.accumulate((room + rise)[::-1])[::-1] - rise)
