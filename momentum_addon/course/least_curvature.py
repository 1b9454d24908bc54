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
    """Returns a number of nodes that is enough for the spacing, and can be halved down to `DENSE`
    pairs."""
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
    turns = (np.array([_previous(turn), _next(turn)]) + turn) / 2  # on the legs before and after
    nudges = NUDGE * np.eye(3, 4, 1)[..., None]  # of no node, and then of each in turn
    for barrier in BARRIERS:
        near = np.array([_previous(offsets), offsets, _next(offsets)])
        bendings = counted * _bending(near[:, None] + nudges, turn, turns[:, None], step)
        bending, (before, own, after) = bendings[0], (bendings[1:] - bendings[0]) / NUDGE
        room = np.array([offsets - low, high - offsets])
        slope = _next(before * bending) + own * bending + _previous(after * bending)
        slope += CENTERING * offsets - (sides * barrier / room).sum(axis=0)
        diagonal = _next(before * before) + own * own + _previous(after * after)
        change = _solve_banded(
            diagonal + CENTERING + (pushes / room).sum(axis=0),
            own * after + _next(before * own),
            _next(before * after),
            -slope,
        )
        push_change = (barrier - pushes * sides * change) / room - pushes
        offsets = offsets + change * TO_EDGE / max((-sides * change / room).max(), TO_EDGE)
        pushes = np.maximum(pushes + push_change, (1 - TO_EDGE) * pushes)
    return offsets


def _next(values: Floats) -> Floats:
    """Each node's next value, round a circle. `np.roll` takes five times as long."""
    return np.concatenate([values[1:], values[:1]])


def _previous(values: Floats) -> Floats:
    return np.concatenate([values[-1:], values[:-1]])


def _first_guess(low: Floats, high: Floats, rise: float, closed: bool) -> Floats:
    """Returns offsets down the middle of the corridor. Sudden jogs are eased, since they would take
    hundreds of steps to work out."""
    laps = 3 if closed else 1
    bounds = np.tile([low, -high], laps)
    ramp = rise * np.arange(bounds.shape[1])
    ahead = np.maximum.accumulate((bounds - ramp)[:, ::-1], axis=1)[:, ::-1] + ramp
    eased = np.maximum(np.maximum.accumulate(bounds + ramp, axis=1) - ramp, ahead)
    middle = ((eased[0] - eased[1]) / 2).reshape(laps, -1)[laps // 2]
    return np.clip(middle, low + (high - low) / 10, high - (high - low) / 10)


def _bending(near: Floats, turn: Floats, turns: Floats, step: float) -> Floats:
    """Returns the root of each node's share of the integral of squared curvature. `near` has the
    offsets of the node before, the node itself and the node after."""
    along = np.maximum(step - turns * (near[:-1] + near[1:]) / 2, step / 20)
    across = near[1:] - near[:-1]
    heading = np.arctan2(across, along)
    lengths = np.sqrt(along * along + across * across)
    return (turn + heading[1] - heading[0]) / np.sqrt((lengths[0] + lengths[1]) / 2)


def _solve_banded(diagonal: Floats, first: Floats, second: Floats, wanted: Floats) -> Floats:
    """Solves a symmetric system in which each unknown is tied to the next two, round a circle."""
    own = np.array([[diagonal[::2], first[::2]], [first[::2], diagonal[1::2]]])
    onward = np.array([[second[::2], 0 * first[::2]], [first[1::2], second[1::2]]])
    return _reduce(
        own.transpose(2, 0, 1), onward.transpose(2, 0, 1), wanted.reshape(-1, 2, 1)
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
        own[::2] - left @ back[::2] - _previous(right @ onward[1::2]),
        -left @ onward[1::2],
        wanted[::2] - left @ wanted[1::2] - _previous(right @ wanted[1::2]),
    )
    rest = wanted[1::2] - back[::2] @ kept - onward[1::2] @ _next(kept)
    found[1::2] = inverse @ rest
    return found


def _inverses(blocks: Floats) -> Floats:
    """Inverts 2x2 blocks. LAPACK would wake its threads for each one, and crawl on a busy
    machine."""
    (a, b), (c, d) = blocks.transpose(1, 2, 0)
    return (np.array([[d, -b], [-c, a]]) / (a * d - b * c)).transpose(2, 0, 1)
