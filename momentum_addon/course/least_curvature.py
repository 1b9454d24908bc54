"""The line of least curvature through a corridor.

It is worked out in the road's own surface, as meters right of the center line, so a loop is a
straight and a banked bend is as gentle as it feels. The method is Gauss and Newton's on the
integral of squared curvature, with an interior-point barrier for the edges.
"""

import numpy as np

from ..common.arrays import Floats

BARRIERS = np.geomspace(1e-5, 1e-11, 32)  # one for each step
CENTERING = 1e-10  # 1/m³; too weak to bend the line, it settles where a straight is driven
NUDGE = 1e-6  # m, for derivatives
TO_EDGE = 0.95  # of the way to an edge that one step may go
GUESS_SLOPE = 0.2  # across the road, at which the first guess makes for a narrow place
DENSE = 16  # pairs of nodes that are solved directly


def node_count(length: float, spacing: float) -> int:
    """At least enough for the spacing, and a number that can be halved down to `DENSE`."""
    pairs = max(length / spacing / 2, 2.0)
    unit = 2 ** max(int(np.ceil(np.log2(pairs / DENSE))), 0)
    return 2 * unit * int(np.ceil(pairs / unit))


def least_curvature(
    turn: Floats, step: float, low: Floats, high: Floats, closed: bool, cost: Floats
) -> Floats:
    """An offset for each node, between `low` and `high`. The center line turns right by `turn`
    radians at each, and they are `step` meters apart. `cost` weighs the curvature at each."""
    counted = np.sqrt(cost)
    counted[[0, -1]] *= closed
    low, high = low - 0.005, high + 0.005  # a barrier needs some room between the edges
    offsets = _first_guess(low, high, GUESS_SLOPE * step, closed)
    pushes = BARRIERS[0] / np.array([offsets - low, high - offsets])
    sides = np.array([[1.0], [-1.0]])
    for barrier in BARRIERS:
        near = np.array([np.roll(offsets, 1), offsets, np.roll(offsets, -1)])
        bending = counted * _bending(near, turn, step)
        before, own, after = (
            (counted * _bending(near + nudge[:, None], turn, step) - bending) / NUDGE
            for nudge in NUDGE * np.eye(3)
        )
        room = np.array([offsets - low, high - offsets])
        slope = np.roll(before * bending, -1) + own * bending + np.roll(after * bending, 1)
        slope += CENTERING * offsets - (sides * barrier / room).sum(axis=0)
        diagonal = np.roll(before * before, -1) + own * own + np.roll(after * after, 1)
        change = _solve_banded(
            diagonal + CENTERING + (pushes / room).sum(axis=0),
            own * after + np.roll(before * own, -1),
            np.roll(before * after, -1),
            -slope,
        )
        push_change = (barrier - pushes * sides * change) / room - pushes
        offsets = offsets + change * TO_EDGE / max((-sides * change / room).max(), TO_EDGE)
        pushes = np.maximum(pushes + push_change, (1 - TO_EDGE) * pushes)
    return offsets


def _first_guess(low: Floats, high: Floats, rise: float, closed: bool) -> Floats:
    """Down the middle, but with no sudden jog, which would take hundreds of steps to work out."""
    laps = 3 if closed else 1
    bounds = np.tile([low, -high], laps)
    ramp = rise * np.arange(bounds.shape[1])
    ahead = np.maximum.accumulate((bounds - ramp)[:, ::-1], axis=1)[:, ::-1] + ramp
    eased = np.maximum(np.maximum.accumulate(bounds + ramp, axis=1) - ramp, ahead)
    middle = ((eased[0] - eased[1]) / 2).reshape(laps, -1)[laps // 2]
    return np.clip(middle, low + (high - low) / 10, high - (high - low) / 10)


def _bending(near: Floats, turn: Floats, step: float) -> Floats:
    """At each node, the root of its share of the integral. `near` is the offsets of the node
    before, the node itself and the node after."""
    turns = (np.array([np.roll(turn, 1), np.roll(turn, -1)]) + turn) / 2
    along = np.maximum(step - turns * (near[:-1] + near[1:]) / 2, step / 20)
    across = near[1:] - near[:-1]
    heading = np.arctan2(across, along)
    return (turn + heading[1] - heading[0]) / np.sqrt(np.hypot(along, across).mean(axis=0))


def _solve_banded(diagonal: Floats, first: Floats, second: Floats, wanted: Floats) -> Floats:
    """A symmetric system in which each unknown is tied to the next two, round a circle."""
    own = np.array([[diagonal[::2], first[::2]], [first[::2], diagonal[1::2]]])
    onward = np.array([[second[::2], 0 * first[::2]], [first[1::2], second[1::2]]])
    return _reduce(
        np.moveaxis(own, 2, 0), np.moveaxis(onward, 2, 0), wanted.reshape(-1, 2, 1)
    ).ravel()


def _reduce(own: Floats, onward: Floats, wanted: Floats) -> Floats:
    """Cyclic reduction of 2x2 blocks: eliminates every other one, so numpy does the looping."""
    count, back = len(own), onward.swapaxes(1, 2)
    if count <= DENSE:
        index, matrix = np.arange(count), np.zeros((count, 2, count, 2))
        matrix[index, :, index] = own
        matrix[index, :, (index + 1) % count] += onward
        matrix[(index + 1) % count, :, index] += back
        solved = np.linalg.solve(matrix.reshape(2 * count, -1), wanted.ravel())
        return solved.astype(np.float64).reshape(-1, 2, 1)
    inverse = _inverses(own[1::2])
    left, right = onward[::2] @ inverse, back[1::2] @ inverse
    found = np.empty(wanted.shape)
    found[::2] = kept = _reduce(
        own[::2] - left @ back[::2] - np.roll(right @ onward[1::2], 1, axis=0),
        -left @ onward[1::2],
        wanted[::2] - left @ wanted[1::2] - np.roll(right @ wanted[1::2], 1, axis=0),
    )
    rest = wanted[1::2] - back[::2] @ kept - onward[1::2] @ np.roll(kept, -1, axis=0)
    found[1::2] = inverse @ rest
    return found


def _inverses(blocks: Floats) -> Floats:
    """Of 2x2 blocks. LAPACK wakes its threads for each one, and crawls on a busy machine."""
    (a, b), (c, d) = np.moveaxis(blocks, 0, 2)
    return np.moveaxis(np.array([[d, -b], [-c, a]]) / (a * d - b * c), 2, 0)
