"""Changes the angle at which a car leaves the lip of a gap, by bending the road that leads to it.

The ramp is a parabola from a *foot* that stays where it is, and the far side does not move.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from math import asin, ceil, cos, radians, tan

import numpy as np

from ...common.arrays import Floats
from ...common.findings import MomentumError
from ...track.ribbon.ribbon import Ribbon
from .smoothing import AFTER, BEFORE, POINT, Draft, subdivided

RUN = 60.0  # m from the foot to the lip, if a point has to be added for the foot
SHORTEST_RUN, LONGEST_RUN = 30.0, 100.0  # m, within which a point that is there will serve
LEAST_ROOM = 10.0  # m of road before a gap
ON_A_POINT = 0.75  # m; a gap's ends are rounded to rows, so they may be 0.5 m from theirs
SIDE = 8.0  # m from point to point of a poly line's ramp, at most
STEEPEST = radians(60)


@dataclass(frozen=True, eq=False)
class TakeOff:
    draft: Draft  # the curve's shape as it was, with points at the foot, the lip and the far side
    angle: float  # rad above level, as it was
    lift: Floats  # what one more unit of slope at the lip adds to the draft's values

    def at(self, angle: float) -> Draft:
        values = self.draft.values + (tan(angle) - tan(self.angle)) * self.lift
        return replace(self.draft, values=values)


def take_off(draft: Draft, path: Ribbon, gap: tuple[int, int]) -> TakeOff:
    """`draft` is the Bezier or poly spline that the path follows, and `gap` one of the path's."""
    center, count = path.center, len(draft.values)
    lip = float(path.distance[gap[0]])
    angle = asin(np.clip(path.forward[gap[0], 2], -1, 1))
    if abs(angle) > STEEPEST:
        raise MomentumError("The road is too steep before the gap for a ramp; move its points")
    room = min((lip - path.distance[stop % center.spans]) % path.length for _, stop in path.gaps)
    room = room if path.closed else min(room, lip)
    if room < LEAST_ROOM:
        raise MomentumError(f"A ramp needs {LEAST_ROOM:g} m of road before the gap")

    far_side = float(path.distance[gap[1] % center.spans or center.spans] - lip) % path.length
    places = path.distances(center.stations(np.arange(float(count)))) - lip
    if path.closed:  # all but the gap counts as behind the lip
        last = far_side + 2 * ON_A_POINT
        places = last - (last - places) % path.length
    # A poly line has no handles, so its ramp goes on into the gap, to give the lip its slope.
    tip = 0.0 if draft.is_bezier else min(SIDE, far_side / 3, room / 2)
    added = _missing_places(places, room, tip, far_side)
    if added:
        distances = (lip + np.array(added)) % path.length
        parameters = center.parameters_at(path.stations(distances))
        order, cuts = parameters.argsort(), defaultdict(list)
        for parameter in parameters[order].tolist():
            cuts[int(parameter)].append(parameter % 1)
        draft = subdivided(draft, {number: np.array(own) for number, own in cuts.items()})
        places = np.insert(places, parameters[order].astype(np.int64) + 1, np.array(added)[order])
    return TakeOff(draft, angle, _lift(draft, places, room, tip, cos(angle), center.backward))


def _foot(places: Floats, room: float) -> float:
    """The place of the point that is to be the foot, or else of a new one."""
    run = min(RUN, room)
    low, high = -min(LONGEST_RUN, room + ON_A_POINT), -min(SHORTEST_RUN, run - ON_A_POINT)
    return min(places[(low <= places) & (places <= high)], key=lambda p: abs(p + run), default=-run)


def _missing_places(places: Floats, room: float, tip: float, far_side: float) -> list[float]:
    """Where the ramp and the far side lack a point. All places are in meters past the lip."""
    foot = _foot(places, room)
    wanted = [foot, tip]
    if tip:  # a short last side keeps the rounding of its corner within the gap
        wanted += np.linspace(foot, -tip, ceil((-tip - foot) / SIDE) + 1)[1:].tolist()
        wanted += [far_side - tip, far_side]
    elif not ((places > ON_A_POINT) & (places < far_side)).any():  # which would keep it still too
        wanted.append(far_side)
    return [place for place in wanted if np.abs(places - place).min() > ON_A_POINT]


def _lift(
    draft: Draft, places: Floats, room: float, tip: float, level: float, is_backward: bool
) -> Floats:
    """`level` is the share of the road's length that is horizontal."""
    foot, last = _foot(places, room), places[np.abs(places - tip).argmin()]
    run = last - tip - foot
    slope = np.where((foot < places) & (places <= last), (places - foot) / run, 0.0)
    height = slope**2 * level * run / 2
    lift = np.zeros_like(draft.values)
    for part, way in ((POINT, 0), (BEFORE, -1), (AFTER, 1)):
        reach = np.hypot(*(draft.values[:, part] - draft.values[:, POINT]).T[:2])
        lift[:, part][:, 2] = height + (-way if is_backward else way) * slope * reach
    return lift
