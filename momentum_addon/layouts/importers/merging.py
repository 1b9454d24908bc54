"""Makes one clean line from the pieces that a drawing or a map holds."""

import numpy as np

from ...common.arrays import Floats, Ints, dot, norm, runs, segment_share, unit
from ...common.findings import MomentumError
from ...track.curve.corners import SAME_PLACE
from ..sampling import PLACE, directions, distances

MAX_PIECES = 2_000
REVERSAL = np.cos(np.radians(110))
MAX_PASSES = 200
MIN_LAP = 20  # times the reach
SAME_WAY = np.cos(np.radians(40))


def check_piece_count(count: int) -> None:
    if count > MAX_PIECES:
        raise MomentumError(f"The file has more separate lines than the limit, {MAX_PIECES:,}")


def join(pieces: list[Floats], reach: float, close_enough: float) -> tuple[Floats, list[Floats]]:
    """Grows the longest piece by those with an end within `reach` of one of its own, until it
    closes. Returns the longest such line, and the pieces that are no part of it."""
    # A drawing often has its line twice, in two colours.
    pieces = list({piece.tobytes(): piece for piece in pieces}.values())
    lengths = np.array([distances(piece[:, PLACE])[-1] for piece in pieces])
    ends = np.array([piece[[0, -1], PLACE] for piece in pieces])
    free = np.ones(len(pieces), dtype=bool)
    chains = []
    for seed in np.argsort(-lengths, kind="stable").tolist():
        if not free[seed]:
            continue
        free[seed] = False
        chain = [(seed, 0)]  # each piece, and the end by which it is entered
        while free.any():
            tips = np.array([ends[chain[0]], ends[chain[-1][0], 1 - chain[-1][1]]])
            apart = np.where(free[:, None], norm(ends - tips[:, None, None]), np.inf)
            tip, piece, end = map(int, np.unravel_index(apart.argmin(), apart.shape))
            if apart.min() > reach or norm(tips[0] - tips[1]) <= apart.min() + close_enough:
                break
            free[piece] = False
            chain = [*chain, (piece, end)] if tip else [(piece, 1 - end), *chain]
        chains.append(chain)
    best = max(chains, key=lambda chain: sum(lengths[piece] for piece, _ in chain))
    used = {piece for piece, _ in best}
    line = np.vstack([pieces[piece][:: -1 if end else 1] for piece, end in best])
    return line, [piece for number, piece in enumerate(pieces) if number not in used]


def first_lap(points: Floats, reach: float) -> int:
    """Counts the rows before the line starts to go over itself again; all, if it never does."""
    along = distances(points)
    if along[-1] < MIN_LAP * reach:
        return len(points)

    def passes(point: Floats) -> tuple[Floats, Floats]:
        """Returns how near each step comes to the point, and at what share of the step."""
        share = segment_share(point - points[:-1], steps)
        return norm(points[:-1] + steps * share[:, None] - point), share

    steps = np.diff(points, axis=0)
    apart, share = passes(points[0])
    heading = unit(points[along.searchsorted(4 * reach)] - points[0])
    returning = (apart < reach) & (along[:-1] > MIN_LAP * reach)
    for start, stop in runs(returning & (dot(unit(steps), heading) > SAME_WAY))[:1]:
        step = start + int(apart[start:stop].argmin())
        beyond = along[-1] - along[step] - share[step] * norm(steps[step])
        if beyond > reach / 2 and passes(points[-1])[0][:step].min(initial=np.inf) < 2 * reach:
            return int(along.searchsorted(along[-1] - beyond - reach / 2, "right"))
    return len(points)


def without_reversals(points: Floats, reach: float, closed: bool) -> Ints:
    """Returns the rows that are left without repeats and steps back shorter than `reach`."""
    rows = np.arange(len(points))
    for _ in range(MAX_PASSES):
        rows = rows[np.diff(distances(points[rows]) // SAME_PLACE, prepend=-1) > 0]
        if closed and len(rows) > 1 and norm(points[rows[-1]] - points[0]) < SAME_PLACE:
            rows = rows[:-1]
        if len(rows) < 4:
            break
        leaving = np.roll(points[rows], -1, axis=0) - points[rows]
        arriving = np.roll(leaving, 1, axis=0)
        wrong = dot(unit(arriving), unit(leaving)) < REVERSAL
        wrong &= np.minimum(norm(arriving), norm(leaving)) < reach
        wrong[[0, -1]] &= closed
        wrong[:-1] &= ~wrong[1:]  # of a step back, its start stays
        # A drawn line turns back over many small steps, none of them sharp by itself.
        against = dot(unit(arriving), directions(points[rows], 2 * reach, closed)) < REVERSAL
        against[[0, -1]] &= closed
        wrong |= against & (norm(arriving) < reach)
        if not wrong.any() or len(rows) - wrong.sum() < 3:
            break
        rows = rows[~wrong]
    return rows
