"""Chains separate splines that are laid end to end."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...common.arrays import angle_between, norm, unit, wrap_angle
from .spline import Spline

SMOOTHED = np.radians(30)  # a joint that turns less than this is made smooth
DOUBLED_BACK = 2.6  # rad; ends that meet at a greater turn are not joined


def join_pieces(pieces: Sequence[Spline], reach: float) -> list[Spline]:
    """Chains the pieces whose ends are within `reach` meters, whichever way each runs. The first
    piece sets the direction of the first chain, and what does not fit it makes further chains."""
    waiting, chains = list(pieces), []
    while waiting:
        chain = waiting.pop(0)
        for _ in range(2):  # grow at the end, then turn round and grow at the start
            while not chain.closed and (best := _best_fit(chain, waiting, reach)):
                piece = waiting.pop(best[0])
                chain = _appended(chain, piece.reversed() if best[1] else piece)
            chain = chain.reversed()
        if (
            not chain.closed
            and len(chain.points) > 2
            and norm(chain.points[-1] - chain.points[0]) <= reach
        ):
            chain = _closed(chain)
        chains.append(chain)
    return chains


def _best_fit(chain: Spline, pieces: list[Spline], reach: float) -> tuple[int, bool] | None:
    """The piece that carries on straightest, and whether it must be turned round."""
    options = []
    for index, piece in enumerate(pieces):
        for backward in () if piece.closed else (False, True):
            turned = piece.reversed() if backward else piece
            gap = float(norm(turned.points[0] - chain.points[-1]))
            arriving = chain.points[-1] - chain.handles_in[-1]
            turn = float(angle_between(arriving, turned.handles_out[0] - turned.points[0]))
            if gap <= reach and turn < DOUBLED_BACK:
                options.append((turn + gap / reach, index, backward))
    return min(options)[1:] if options else None


def _joint(before: Spline, after: Spline) -> np.ndarray:
    """The point that replaces the two ends that meet, as a row of `Spline.values`."""
    middle = (before.points[-1] + after.points[0]) / 2
    arriving, leaving = (
        before.points[-1] - before.handles_in[-1],
        after.handles_out[0] - after.points[0],
    )
    if angle_between(arriving, leaving) < SMOOTHED:
        tangent = unit(unit(arriving) + unit(leaving))
        arriving, leaving = tangent * norm(arriving), tangent * norm(leaving)
    tilt = before.tilt[-1] + wrap_angle(after.tilt[0] - before.tilt[-1]) / 2
    radius = (before.radius[-1] + after.radius[0]) / 2
    return np.concatenate([middle, middle - arriving, middle + leaving, [tilt, radius]])


def _appended(chain: Spline, piece: Spline) -> Spline:
    step = piece.tilt[0] - chain.tilt[-1]
    piece = replace(piece, tilt=piece.tilt + wrap_angle(step) - step)
    values = np.vstack([chain.values[:-1], _joint(chain, piece), piece.values[1:]])
    return Spline.from_values(values, closed=False)


def _closed(chain: Spline) -> Spline:
    joint = _joint(chain, chain)
    joint[-2] = chain.tilt[0] + wrap_angle(joint[-2] - chain.tilt[0])
    return Spline.from_values(np.vstack([joint, chain.values[1:-1]]), closed=True)
