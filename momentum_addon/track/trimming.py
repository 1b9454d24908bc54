"""Pulls in the inner edge where the road is wider than a corner allows."""

import numpy as np

from .arrays import TINY, Floats, dot, runs, smoothstep

SHARE_OF_ROOM = 0.95  # an edge short of the centre of the turn always runs forward
MIN_REACH = 0.5  # m
SEARCH = 6.0  # half-widths along the path within which two stretches keep off each other


def reach(
    position: Floats,
    binormal: Floats,
    step: Floats,
    half_width: Floats,
    margin: float,
    closed: bool,
) -> Floats:
    """Metres of deck to the left and right of each row, with `margin` to spare for the wall.

    The room beside a row is the radius of the largest ball that touches the centre line there
    and holds no other part of it nearby. Within that the road cannot meet itself.
    """
    result = np.column_stack([half_width, half_width])
    count = len(step) if closed else len(position)
    needed = (half_width + margin) / SHARE_OF_ROOM
    chord = np.diff(position, axis=0)
    bend = np.maximum(np.abs(dot(chord, binormal[:-1])), np.abs(dot(chord, binormal[1:])))
    tight = 2 * bend * needed[:-1] > dot(chord, chord)
    for start, stop in runs(tight, closed):
        search = SEARCH * needed[np.arange(start, stop) % count].max()
        before = _rows_within(search, step, start - 1, -1, closed)
        rows = np.arange(start - before, stop + _rows_within(search, step, stop, 1, closed) + 1)
        rows = rows % count
        room = _room(position[rows], binormal[rows], step[rows[:-1]], search)
        np.minimum.at(result, rows, np.maximum(room * SHARE_OF_ROOM - margin, MIN_REACH))
    if closed:
        result[-1] = result[0]
    return result


def _rows_within(distance: float, step: Floats, first: int, direction: int, closed: bool) -> int:
    if closed:
        steps = np.take(step, first + direction * np.arange(len(step) // 2), mode="wrap")
    else:
        steps = step[first:] if direction > 0 else step[: first + 1][::-1]
    return int(np.searchsorted(np.cumsum(steps), distance))


def _room(position: Floats, binormal: Floats, step: Floats, search: float) -> Floats:
    along = np.concatenate([[0.0], np.cumsum(step)])
    room = np.full((len(position), 2), np.inf)
    offset = 1
    while offset < len(position):
        apart = along[offset:] - along[:-offset]
        if apart.min() > search:
            break
        chord = position[offset:] - position[:-offset]
        # Far pairs let go gradually, so that the edge has no step.
        grip = 1 - smoothstep(3 * apart / search - 2)
        for rows, sign in ((slice(None, -offset), 1), (slice(offset, None), -1)):
            sideways = (sign * grip * dot(chord, binormal[rows]))[:, None] * (-1, 1)
            radius = (dot(chord, chord)[:, None] + 1e-12) / (2 * np.maximum(sideways, TINY))
            room[rows] = np.minimum(room[rows], radius)
        offset += 1 + offset // 64  # distant rows may be skipped, which bounds the work
    return room
