"""The kinds of shot that a director knows, and the cameras that could take each."""

from collections.abc import Callable, Iterator, Sequence
from math import inf, pi, radians
from typing import NamedTuple

import numpy as np

from ..sim.base.vec import WORLD_UP, Vec, add, cross, dot, scale, sub
from .cameras import Aerial, Chase, Escort, FilmCamera, Onboard, Trackside, beside
from .subject import Highlight, Subject

HALF_ROAD = 8.0  # m, taken where there is no road under the car


class Passage(NamedTuple):
    """What one shot is to show."""

    action: Sequence[Subject]  # from its first moment to its last
    peak: Subject  # the moment that matters most
    size: float  # of the vehicle, as a share of the built-in car's


class ShotStyle(NamedTuple):
    kind: str  # of its cameras
    cameras: Callable[[Passage], Iterator[FilmCamera]]  # the best first


def _by_the_road(moment: Subject, side: float, out: float, ahead: float, above: float) -> Vec:
    """Returns a point `out` meters beyond the left edge (`side` -1) or the right (1) of the road.

    A `side` of 0 is the middle.
    """
    contact = moment.contact
    if not contact:
        return beside(moment.mount.pose, (side * (HALF_ROAD + out), ahead, above))
    path = contact.path
    distance = contact.distance + ahead
    distance = distance % path.length if path.closed else min(distance, path.length)
    beyond = 0.0 if path.closed else contact.distance + ahead - distance
    half = path.rows.width[path.row_at(distance)] / 2
    return beside(path.pose(distance), (side * (half + out), beyond, above))


def _outside_first(passage: Passage) -> tuple[float, float]:
    """Returns the road's two sides, first the outside of the bend, which the car comes toward."""
    _, forward, up = passage.peak.mount.pose
    turn = sub(passage.action[-1].mount.pose.forward, passage.action[0].mount.pose.forward)
    return (-1.0, 1.0) if dot(turn, cross(forward, up)) > 0 else (1.0, -1.0)


def _or_sooner(passage: Passage, moment: Subject, seconds: float) -> Iterator[Subject]:
    """Yields a moment, and then the one `seconds` into the passage if that is earlier."""
    yield moment
    if (time := passage.action[0].time + seconds) < moment.time:
        yield next(each for each in passage.action if each.time >= time)


def _crane(passage: Passage) -> Iterator[Trackside]:
    """Yields cameras that start close to the car on the grid, and draw back to show the field."""
    first, last, size = passage.action[0], passage.action[-1], passage.size
    inward = -1.0 if first.contact and first.contact.lateral > 0 else 1.0
    for reach, height in ((46.0, 6.0), (22.0, 4.0), (-14.0, 3.0)):
        for side in (inward, -inward):
            start = beside(first.pose, (side * 3.4 * size, 4.2 * size, 0.7 * size))
            end = beside(first.pose, (side * 4.0, reach, height))
            yield Trackside("Grid", start, 15.0 * size, (end, first.time, last.time + 0.3))


def _fly_by(passage: Passage) -> Iterator[Trackside]:
    width = (22.0 if passage.peak.stunt else 12.0) * passage.size
    for moment in _or_sooner(passage, passage.peak, 1.3):
        for out, above in ((12.0, 6.5), (14.0, 12.0), (3.0, 10.0), (20.0, 24.0)):
            for side in _outside_first(passage):
                eye = _by_the_road(moment, side, out, 0.0, above)
                yield Trackside("Trackside", eye, width)


def _head_on(passage: Passage) -> Iterator[Trackside]:
    """Yields cameras just beyond where the shot ends. One hangs over the road, for tunnels."""
    outer, inner = _outside_first(passage)
    stands = [(outer, 1.0, 7.0), (0.0, 0.0, 4.0), (outer, 4.0, 14.0), (inner, 2.0, 10.0)]
    for last in _or_sooner(passage, passage.action[-1], 2.0):
        for side, out, above in stands:
            eye = _by_the_road(last, side, out, 8.0 + 8.0 * last.mount.pace, above)
            yield Trackside("Trackside", eye, 9.5 * passage.size)


def _tower(passage: Passage) -> Iterator[Trackside]:
    """Yields cameras well back from the middle of the action, to show the shape of the road."""
    peak = passage.peak
    stunt = [each for each in passage.action if each.stunt is peak.stunt]
    x, y, z = np.mean([each.pose.position for each in stunt], axis=0).tolist()
    middle, width = peak.mount.pose._replace(position=(x, y, z)), 20.0 * passage.size
    stands: Sequence[Vec] = ((45.0, 0.0, 24.0), (30.0, 0.0, 40.0))
    if peak.stunt is Highlight.LOOP:  # from within its curve, or the deck would hide the car
        stands, width = ((85.0, 15.0, 0.0), (50.0, 25.0, 0.0), (24.0, 22.0, 0.0)), 2 * width
    for out, inward, height in stands:
        for side in _outside_first(passage):
            eye = add(beside(middle, (side * out, 0.0, inward)), WORLD_UP, height)
            yield Trackside("Tower", eye, width)


def _finish_line(passage: Passage) -> Iterator[Trackside]:
    for out, ahead, above in ((-3.0, 40.0, 6.0), (3.0, 36.0, 9.0), (-4.0, 24.0, 3.5)):
        for side in _outside_first(passage):
            eye = _by_the_road(passage.peak, side, out, ahead, above)
            yield Trackside("Finish Line", eye, 15.0 * passage.size, fastest_pan=inf)


def _chase(passage: Passage) -> Iterator[Chase]:
    yield Chase()


def _alongside(passage: Passage) -> Iterator[Escort]:
    """Yields cameras that fly beside the car, first on the side that has more road."""
    lateral = passage.peak.contact.lateral if passage.peak.contact else 0.0
    for side in (-1.0, 1.0) if lateral > 0 else (1.0, -1.0):
        offsets = ((side * 5.0, -3.5, 1.5), (0.0, 0.8, 0.2), (0.0, 2.0, 0.0))
        eye, aim, sway = (scale(offset, passage.size) for offset in offsets)
        yield Escort("Chase Right" if side > 0 else "Chase Left", eye, aim, sway, radians(72))


def _leading(passage: Passage) -> Iterator[Escort]:
    offsets = ((0.0, 8.0, 2.0), (0.0, -3.0, 0.2), (2.4, 0.0, 0.0))
    eye, aim, sway = (scale(offset, passage.size) for offset in offsets)
    yield Escort("Leading", eye, aim, sway, radians(64))


def _onboard(name: str, eye: Vec, aim: Vec) -> ShotStyle:
    def cameras(passage: Passage) -> Iterator[Onboard]:
        yield Onboard(name, scale(eye, passage.size), scale(aim, passage.size), radians(86))

    return ShotStyle(Onboard.kind, cameras)


def _aerial(passage: Passage) -> Iterator[Aerial]:
    """Yields circling cameras, first those behind the car, which also show the road ahead."""
    peak, size = passage.peak, passage.size

    def ahead(camera: Aerial) -> float:
        return dot(sub(camera.shot(peak).pose.position, peak.pose.position), peak.pose.forward)

    for name, radius, height in (("Aerial", 22.0, 9.0), ("Overhead", 12.0, 22.0)):
        around = [
            Aerial(f"{name} {n + 1}", n * pi / 2, radius * size, height * size, radians(60))
            for n in range(4)
        ]
        yield from sorted(around, key=ahead)


CRANE, FLY_BY, HEAD_ON, TOWER, FINISH_LINE = (
    ShotStyle(Trackside.kind, cameras)
    for cameras in (_crane, _fly_by, _head_on, _tower, _finish_line)
)
CHASE, ALONGSIDE, LEADING = (ShotStyle(Chase.kind, each) for each in (_chase, _alongside, _leading))
AERIAL = ShotStyle(Aerial.kind, _aerial)
ONBOARD = _onboard("Onboard", (0.0, -2.1, 1.25), (0.0, 3.5, 0.0))
ONBOARD_SIDE = _onboard("Onboard Side", (1.8, -2.6, 1.1), (0.0, 3.0, 0.0))
ONBOARD_REAR = _onboard("Onboard Rear", (1.0, 3.1, 1.0), (0.0, -2.5, 0.1))

# What suits each highlight, the best first.
STYLES = {
    Highlight.NONE: (
        *(HEAD_ON, CHASE, FLY_BY, ONBOARD, AERIAL),
        *(ALONGSIDE, LEADING, ONBOARD_SIDE, TOWER, ONBOARD_REAR),
    ),
    Highlight.SWING: (AERIAL, TOWER, CHASE, FLY_BY, ONBOARD, LEADING),
    Highlight.OVERTAKE: (
        *(HEAD_ON, CHASE, FLY_BY, ONBOARD, AERIAL),
        *(LEADING, ALONGSIDE, ONBOARD_SIDE, ONBOARD_REAR),
    ),
    Highlight.JUMP: (FLY_BY, ALONGSIDE, TOWER, AERIAL, ONBOARD_SIDE),
    Highlight.LOOP: (TOWER, ONBOARD, AERIAL, CHASE, LEADING),
    Highlight.FINISH: (FINISH_LINE, HEAD_ON, LEADING, AERIAL),
    Highlight.GRID: (CRANE, LEADING, AERIAL),
}
