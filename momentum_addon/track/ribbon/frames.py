"""Which way is up: zero tilt means level, and steep stretches carry the frame through.

Arrays have one row per ribbon row. On a closed path the last row repeats the first.
"""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import TINY, Bools, Floats, Ints, cross, dot, runs, smoothstep, wrap_angle

# Sines of the slope. A stretch steeper than the first is transported if it passes the second.
STEEP = np.sin(np.radians(50))
VERY_STEEP = np.sin(np.radians(70))
SMOOTHING_REACH = 5.0  # m each way
# Smoothing leans a level road. Past the first angle it is eased off, never to pass the second.
FREE_LEAN, MAX_LEAN = np.radians(0.40), np.radians(0.49)


@dataclass
class _SteepStretch:
    rows: Ints  # with the level row at each end
    roll: Floats  # rad from the level frame, were the stretch entered upright and not corrected
    progress: Floats  # 0 to 1, eased
    half_turns: int  # where it ends: an odd number turns the road over


def level_frame(forward: Floats) -> tuple[Floats, Floats]:
    """Up and binormal."""
    x, y = forward[:, 0], forward[:, 1]
    run = np.sqrt(x * x + y * y)
    binormal = np.array([y, -x, 0 * x]).T / (run + TINY)[:, None]
    binormal[run < 1e-9] = (1.0, 0.0, 0.0)  # straight up, any direction serves
    return cross(binormal, forward), binormal


def up_vectors(forward: Floats, step: Floats, roll: Floats, tilt: Floats) -> Floats:
    """Along an open run of rows. `roll` is from the level frame, and is smoothed."""
    level, binormal = level_frame(forward)
    roll_rate = wrap_angle(twist(forward, level) + np.diff(roll)) / step
    roll = (roll + _smoothing(roll_rate, step) + tilt)[:, None]
    return level * np.cos(roll) + binormal * np.sin(roll)


def twist(forward: Floats, up: Floats) -> Floats:
    """How far each frame is rolled from the one before, beyond parallel transport (rad)."""
    before, after = forward[:-1], forward[1:]
    share = dot(up[:-1], after) / np.maximum(1 + dot(before, after), 1e-9)
    carried = up[:-1] - share[:, None] * (before + after)
    return np.arctan2(dot(up[1:], cross(after, carried)), dot(up[1:], carried))


def level_roll(forward: Floats, height: Floats, step: Floats, closed: bool) -> Floats:
    """Roll from the level frame (rad): none, but in steep stretches and after an inverted exit."""
    slope = np.abs(forward[:, 2])
    steep = np.zeros(len(slope), dtype=bool)
    count = len(step) if closed else len(slope)
    for start, stop in runs(slope[:count] > STEEP, closed):
        rows = np.arange(start, stop) % count
        steep[rows] = slope[rows].max() > VERY_STEEP
    if not steep.any():
        return np.zeros(len(slope))

    order = np.arange(len(slope))
    if closed:
        order = (order + _upright_row(steep[:count], height, step)) % count
    spans = np.flatnonzero(steep[:-1] | steep[1:])
    pairs = forward[(spans[:, None] + (0, 1)).ravel()]
    steeper = np.maximum(slope[spans], slope[spans + 1])
    slip = np.zeros(len(step))
    slip[spans] = -smoothstep((steeper - STEEP) / (VERY_STEEP - STEEP))
    slip[spans] *= twist(pairs, level_frame(pairs)[0])[::2]
    roll = np.zeros(len(slope))
    roll[order] = _carry_through(steep[order], slip[order[:-1]], step[order[:-1]], closed)
    if closed:
        roll[-1] = roll[0]
    return roll


def _upright_row(steep: Bools, height: Floats, step: Floats) -> int:
    """Where a closed path is taken to be upright: its longest level stretch, or the lower one."""

    def rank(run: tuple[int, int]) -> tuple[int, float]:
        rows = np.arange(*run) % len(steep)
        return round(step[rows].sum() / 10), -height[rows].mean()

    return max(runs(~steep, closed=True), key=rank, default=(0, 0))[0]


def _carry_through(steep: Bools, slip: Floats, step: Floats, closed: bool) -> Floats:
    stretches = []
    for start, stop in runs(steep):
        rows = np.arange(max(start - 1, 0), min(stop + 1, len(steep)))
        roll = np.concatenate([[0.0], np.cumsum(slip[rows[:-1]])])
        covered = np.concatenate([[0.0], np.cumsum(step[rows[:-1]])])
        progress = smoothstep(covered / covered[-1])
        stretches.append(_SteepStretch(rows, roll, progress, round(roll[-1] / np.pi)))
    if closed and sum(stretch.half_turns for stretch in stretches) % 2:
        _add_half_roll(stretches, len(steep))

    result = np.zeros(len(steep))
    inverted = 0
    for stretch in stretches:
        rows, roll = stretch.rows, stretch.roll
        if not closed and steep[rows[0]]:  # starts steep: carry the level exit backward
            result[rows] = roll - roll[-1]
        elif not closed and steep[rows[-1]]:  # ends steep: there is no level exit to meet
            result[rows] = roll + inverted * np.pi
        else:
            correction = stretch.half_turns * np.pi - roll[-1]
            result[rows] = roll + correction * stretch.progress + inverted * np.pi
            inverted = (inverted + stretch.half_turns) % 2
            result[rows[-1] :] = inverted * np.pi
    return result


def _add_half_roll(stretches: list[_SteepStretch], row_count: int) -> None:
    """Rights a closed path in the stretch that leaves the least road inverted."""
    flips = np.array([stretch.half_turns for stretch in stretches])
    exits = [stretch.rows[-1] for stretch in stretches]
    level_rows = np.array([stretch.rows[0] for stretch in stretches[1:]] + [row_count]) - exits

    def inverted_rows(choice: int) -> int:
        return int(np.cumsum(flips + (np.arange(len(flips)) == choice)) % 2 @ level_rows)

    chosen = stretches[min(range(len(stretches)), key=inverted_rows)]
    chosen.half_turns += 1 if chosen.roll[-1] > chosen.half_turns * np.pi else -1


def _smoothing(rate: Floats, step: Floats) -> Floats:
    """What a moving average adds to the roll, whose rate jumps at control points.

    Each jump adds a bump of known shape around itself. That is exact on uneven rows, and a row
    depends only on rows within reach.
    """
    jump = np.zeros(len(rate) + 1)
    jump[1:-1] = rate[1:] - rate[:-1]
    change = jump * SMOOTHING_REACH / 4
    left = np.full(len(jump), SMOOTHING_REACH)
    for offset in range(1, len(jump)):
        left = np.maximum(left[:-1] - step[offset - 1 :], 0.0)
        if not left.any():
            break
        bump = left * left / (4 * SMOOTHING_REACH)  # between a row and the one `offset` ahead
        change[:-offset] += bump * jump[offset:]
        change[offset:] += bump * jump[:-offset]
    free = change.clip(-FREE_LEAN, FREE_LEAN)
    return free + (change - free) / (1 + np.abs(change - free) / (MAX_LEAN - FREE_LEAN))
