"""Which way is up: zero tilt means level, and steep stretches carry the frame through."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from ...common.arrays import TINY, Floats, clamped, cross, dot, runs, smoothstep, wrap_angle
from ...common.memo import Memo
from ..curve.center import Center
from .rows import Rows
from .stretches import Stretch

# Sines of the slope. A stretch steeper than the first is transported if it passes the second.
STEEP = np.sin(np.radians(50))
VERY_STEEP = np.sin(np.radians(70))
SMOOTHING_REACH = 5.0  # m each way
# Smoothing leans a level road. Past the first angle it is eased off, never to pass the second.
FREE_LEAN, MAX_LEAN = np.radians(0.40), np.radians(0.49)


@dataclass
class _Climb:
    """A steep stretch, up or down, with the level row at each end unless the path ends there."""

    start: int
    roll: Floats  # rad from the level frame, were it entered upright and not corrected
    progress: Floats  # 0 to 1, eased
    half_turns: int  # where it ends: an odd number turns the road over
    steep_ends: tuple[bool, bool]

    @property
    def stop(self) -> int:
        return self.start + len(self.roll) - 1


def level_frame(forward: Floats) -> tuple[Floats, Floats]:
    """The up and the binormal of a road that does not lean."""
    x, y = forward[:, 0], forward[:, 1]
    run = np.sqrt(x * x + y * y)
    binormal = np.array([y, -x, 0 * x]).T / (run + TINY)[:, None]
    binormal[run < 1e-9] = (1.0, 0.0, 0.0)  # straight up, any direction serves
    return cross(binormal, forward), binormal


def fill_frames(rows: Rows, tilt: Floats) -> None:
    """Works out up, bend, pitch and twist from forward, step and roll, which is smoothed. So rows
    near the ends are right only if the path ends there."""
    forward, step, up = rows.forward, rows.step, rows.up
    level, binormal = level_frame(forward)
    roll_rate = wrap_angle(twist(forward, level) + (rows.roll[1:] - rows.roll[:-1])) / step
    roll = (rows.roll + _smoothing(roll_rate, step) + tilt)[:, None]
    up[:] = level * np.cos(roll) + binormal * np.sin(roll)
    fill_turns(rows)


def fill_turns(rows: Rows) -> None:
    """Works out bend, pitch and twist from forward and up."""
    forward, up = rows.forward, rows.up
    turn, binormal = forward[1:] - forward[:-1], cross(forward, up)
    rows.bend[:] = dot(turn, binormal[:-1] + binormal[1:]) / 2
    rows.pitch[:] = dot(turn, (up[:-1] + up[1:]) / 2)
    rows.twist[:] = twist(forward, up)
    # Where the curve doubles back there is no telling which way it turned, but it did.
    rows.bend[dot(forward[:-1], forward[1:]) < -0.5] += np.pi


def twist(forward: Floats, up: Floats) -> Floats:
    """How far each frame is rolled from the one before, beyond parallel transport (rad)."""
    unrolled = carried(up[:-1], forward[:-1], forward[1:])
    return np.arctan2(dot(up[1:], cross(forward[1:], unrolled)), dot(up[1:], unrolled))


def carried(up: Floats, before: Floats, after: Floats) -> Floats:
    """Each up, under the least rotation that takes one forward direction to another."""
    share = dot(up, after) / np.maximum(1 + dot(before, after), 1e-9)
    return up - share[:, None] * (before + after)


def level_roll(center: Center, memo: Memo) -> list[Stretch]:
    """Roll from the level frame (rad): none, but in climbs and after one that exits inverted."""
    climbs = _climbs(center, memo)
    if center.closed and climbs:
        first = _first_climb(center, climbs)
        climbs = climbs[first:] + [replace(c, start=c.start + center.spans) for c in climbs[:first]]
        if sum(climb.half_turns for climb in climbs) % 2:
            _add_half_roll(climbs)

    stretches, inverted = [], 0
    for number, climb in enumerate(climbs, 1):
        roll, after = climb.roll, []
        if not center.closed and climb.steep_ends[0]:  # carry the level exit backward
            roll = roll - roll[-1]
        elif not center.closed and climb.steep_ends[1]:  # there is no level exit to meet
            roll = roll + inverted * np.pi
        else:
            roll = roll + (climb.half_turns * np.pi - roll[-1]) * climb.progress + inverted * np.pi
            inverted = (inverted + climb.half_turns) % 2
            until = climbs[number].start if number < len(climbs) else center.spans
            after = [
                Stretch("roll", climb.stop, until if inverted else climb.stop, inverted * np.pi)
            ]
        stretches += [Stretch("roll", climb.start, climb.stop, roll), *after]
    return stretches


def _climbs(center: Center, memo: Memo) -> list[_Climb]:
    """A path's climbs, in order. Only the rows of steep segments are read."""
    steepest, joints = center.steepest, center.joint_rows
    found = []
    for first, last in runs(steepest > STEEP, center.closed):
        if steepest.take(range(first, last), mode="wrap").max() <= VERY_STEEP:
            continue
        laps, last = divmod(last, len(steepest))
        start, stop = int(joints[first]) - 1, int(joints[last]) + laps * center.spans
        if not center.closed:
            start = max(start, 0)
        elif stop - start > center.spans:  # every segment is steep somewhere
            start = int(np.abs(center.forward[:, 2]).argmin())
            stop = start + center.spans
        own = memo.one(
            ("climbs", center.key(start, stop)), partial(_climbs_in, center, start, stop)
        )
        found += [replace(climb, start=(start + climb.start) % center.spans) for climb in own]
    return sorted(found, key=lambda climb: climb.start)


def _climbs_in(center: Center, start: int, stop: int) -> list[_Climb]:
    """The climbs within these rows, numbered from the first of them."""
    rows = center.excerpt(start, stop)
    slope = np.abs(rows.forward[:, 2])
    found = []
    for first, end in runs(slope > STEEP):
        if slope[first:end].max() > VERY_STEEP:
            own = slice(max(first - 1, 0), end + 1)
            forward, steeper = rows.forward[own], np.maximum(slope[own][:-1], slope[own][1:])
            slip = -smoothstep((steeper - STEEP) / (VERY_STEEP - STEEP))
            roll = np.append(0.0, np.cumsum(slip * twist(forward, level_frame(forward)[0])))
            covered = np.append(0.0, np.cumsum(rows.step[own.start : end]))
            progress, ends = smoothstep(covered / covered[-1]), (first == 0, end == len(rows))
            found.append(_Climb(own.start, roll, progress, round(roll[-1] / np.pi), ends))
    return found


def _first_climb(center: Center, climbs: list[_Climb]) -> int:
    """The climb that a closed path enters upright: the one after its longest level stretch, or
    after the lowest of several that are as long."""
    starts = np.array([climbs[number - 1].stop for number in range(len(climbs))]) % center.spans
    stops = starts + (np.array([climb.start for climb in climbs]) - starts) % center.spans
    laps, ends = np.divmod(stops + 1, center.spans)
    lengths = np.rint(
        (center.distances(ends) + laps * center.length - center.distances(starts)) / 10
    )
    longest = np.flatnonzero(lengths == lengths.max()).tolist()

    def height(number: int) -> tuple[float, int]:
        return center.excerpt(starts[number], stops[number]).position[:, 2].mean(), starts[number]

    return min(longest, key=height) if len(longest) > 1 else longest[0]


def _add_half_roll(climbs: list[_Climb]) -> None:
    """Rights a closed path in the climb that leaves the least road inverted."""
    flips = np.array([climb.half_turns for climb in climbs])
    level_rows = np.array([after.start - before.stop for before, after in pairwise(climbs)] + [0])

    def inverted_rows(choice: int) -> int:
        return int(np.cumsum(flips + (np.arange(len(flips)) == choice)) % 2 @ level_rows)

    chosen = climbs[min(range(len(climbs)), key=inverted_rows)]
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
        if not np.count_nonzero(left):
            break
        bump = left * left / (4 * SMOOTHING_REACH)  # between a row and the one `offset` ahead
        change[:-offset] += bump * jump[offset:]
        change[offset:] += bump * jump[:-offset]
    free = clamped(change, -FREE_LEAN, FREE_LEAN)
    excess = change - free
    return free + excess / (1 + np.abs(excess) / (MAX_LEAN - FREE_LEAN))
