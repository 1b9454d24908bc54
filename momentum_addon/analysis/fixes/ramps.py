"""Changes the angle at which a car leaves the lip of a gap, by bending the road that leads to it.

The ramp is a parabola from a *foot* that stays where it is, and the far side does not move.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from math import asin, ceil, cos, radians, tan

import numpy as np

from ...common.arrays import Floats
from ...common.findings import MomentumError
from ...track.curve.spline import AFTER, BEFORE, POINT
from ...track.ribbon.ribbon import Ribbon
from .editable import EditableSpline, subdivided

RUN = 60.0  # m from the foot to the lip, if a point has to be added for the foot
SHORTEST_RUN, LONGEST_RUN = 30.0, 100.0  # m from the lip; an existing point there is the foot
LEAST_ROOM = 10.0  # m of road before a gap
ON_A_POINT = 0.75  # m; a gap's ends are rounded to rows, so may be 0.5 m from their points
POLY_SPACING = 8.0  # m from point to point of a poly line's ramp, at most
STEEPEST = radians(60)


@dataclass(frozen=True, eq=False)
class TakeOff:
    """A spline whose ramp can be set to any angle."""

    editable: EditableSpline  # its old shape, with points at the foot, the lip and the far side
    angle: float  # rad above level, as it was
    lift: Floats  # what one more unit of slope at the lip adds to the spline's values

    def at(self, angle: float) -> EditableSpline:
        values = self.editable.values + (tan(angle) - tan(self.angle)) * self.lift
        return replace(self.editable, values=values)


def take_off(editable: EditableSpline, path: Ribbon, gap: tuple[int, int]) -> TakeOff:
    """Prepares a ramp before one of the path's gaps. `editable` is the Bezier or poly spline that
    the path follows."""
    center = path.center
    lip = float(path.distance[gap[0]])
    angle = asin(np.clip(path.forward[gap[0], 2], -1, 1))
    if abs(angle) > STEEPEST:
        raise MomentumError("The road before the gap is too steep to be a ramp; move its points")
    room = min((lip - path.distance[stop % center.spans]) % path.length for _, stop in path.gaps)
    room = room if path.closed else min(room, lip)
    if room < LEAST_ROOM:
        raise MomentumError(f"A ramp needs {LEAST_ROOM:g} m of road before the gap")

    far_side = float(path.distance[gap[1] % center.spans or center.spans] - lip) % path.length
    places = path.distances(center.control_stations) - lip
    if path.closed:  # all but the gap counts as behind the lip
        last = far_side + 2 * ON_A_POINT
        places = last - (last - places) % path.length
    # A poly line has no handles, so its ramp goes on into the gap, to give the lip its slope.
    tip = 0.0 if editable.is_bezier else min(POLY_SPACING, far_side / 3, room / 2)
    added = _missing_places(places, room, tip, far_side)
    if added:
        distances = (lip + np.array(added)) % path.length
        parameters = center.parameters_at(path.stations(distances))
        order, cuts = parameters.argsort(), defaultdict(list)
        for parameter in parameters[order].tolist():
            cuts[int(parameter)].append(parameter % 1)
        editable = subdivided(editable, {number: np.array(own) for number, own in cuts.items()})
        places = np.insert(places, parameters[order].astype(np.int64) + 1, np.array(added)[order])
    return TakeOff(editable, angle, _lift(editable, places, room, tip, cos(angle), center.backward))


def _foot(places: Floats, room: float) -> float:
    """Returns the place of the existing point that can be the ramp's foot, or else of a new one."""
    run = min(RUN, room)
    low, high = -min(LONGEST_RUN, room + ON_A_POINT), -min(SHORTEST_RUN, run - ON_A_POINT)
    return min(places[(low <= places) & (places <= high)], key=lambda p: abs(p + run), default=-run)


def _missing_places(places: Floats, room: float, tip: float, far_side: float) -> list[float]:
    """Returns where the ramp and the far side need a new point, in meters past the lip."""
    foot = _foot(places, room)
    wanted = [foot, tip]
    if tip:  # a short last side keeps the rounding of its corner within the gap
        wanted += np.linspace(foot, -tip, ceil((-tip - foot) / POLY_SPACING) + 1)[1:].tolist()
        wanted += [far_side - tip, far_side]
    elif not ((places > ON_A_POINT) & (places < far_side)).any():  # a point there holds it too
        wanted.append(far_side)
    return [place for place in wanted if np.abs(places - place).min() > ON_A_POINT]


def _lift(
    editable: EditableSpline,
    places: Floats,
    room: float,
    tip: float,
    level: float,
    is_backward: bool,
) -> Floats:
    """Returns what one more unit of slope at the lip adds to each of the spline's values. `level`
    is the share of the road's length that is horizontal."""
    foot, last = _foot(places, room), places[np.abs(places - tip).argmin()]
    run = last - tip - foot
    slope = np.where((foot < places) & (places <= last), (places - foot) / run, 0.0)
    height = slope**2 * level * run / 2
    lift = np.zeros_like(editable.values)
    for part, way in ((POINT, 0), (BEFORE, -1), (AFTER, 1)):
        reach = np.hypot(*(editable.values[:, part] - editable.values[:, POINT]).T[:2])
        lift[:, part][:, 2] = height + (-way if is_backward else way) * slope * reach
    return lift
