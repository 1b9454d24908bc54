"""What the hook could do where a route passes an anchor, worked out without driving it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np

from ..common import arrays
from ..common.arrays import Bools, Floats, Ints
from ..sim.base.tuning import BOOST, ROPE_SLACK
from ..sim.base.vec import Vec
from ..sim.road.swing_exit import rope_can_follow
from ..sim.vehicles import hook
from .route import Spans, TrackRoute

IN_RANGE = 0.96  # of the hook's range, as the car is not on the center line
SLIP = 0.3  # rad that the nose may be off the road's direction
MIN_SWING = 0.15  # rad
MAX_SWING = 0.6  # of a lap
TWINS = 8.0  # m between anchors that the hook cannot be aimed between; either will do
MIN_TOW = 20  # spans
TOW_UNTIL = 0.55  # cosine to the anchor, at which a tow alone is let go


@dataclass(frozen=True)
class Swing:
    """One use of the hook, in spans of a route, which may run past its end. A tow with no swing has
    `stop` equal to `start`."""

    anchor: Vec
    fire: int
    start: int  # from here the rope does the turning
    stop: int
    speed: float = inf  # m/s to keep under

    def shifted(self, by: int) -> "Swing":
        return replace(self, fire=self.fire + by, start=self.start + by, stop=self.stop + by)


def bearings(rows: Spans, anchors: Floats, hook_range: float) -> tuple[Any, Any, Any]:
    """For each span: the distance and the cosine to an anchor, and whether its rope can follow the
    road there. `anchors` is one, or a column of them."""
    offset = anchors - rows.position
    distance: Any = np.maximum(arrays.norm(offset), arrays.TINY)
    inward: Any = arrays.dot(offset, rows.binormal) * rows.bend / rows.step
    ahead = arrays.dot(offset, rows.forward) / distance
    return distance, ahead, rope_can_follow(distance, ahead, inward, hook_range)


def passes_by(route: TrackRoute, anchor: Vec) -> list[Swing]:
    """Lists a swing or a tow for each time that the route comes near enough to an anchor."""
    reach = ROPE_SLACK * route.course.tuning.hook_range
    is_near = arrays.norm(route.rows.position - anchor) < reach
    found = []
    for first, stop in arrays.runs(is_near, route.closed):
        spans = route.around(np.arange(first, stop))
        swing = _pass(route, spans, anchor)
        if swing and swing.stop - swing.start < len(route):  # it is not held all the way round
            swing = _pass(route, spans[: round(MAX_SWING * len(route))], anchor)
        if swing:
            found.append(swing.shifted(first))
    return found


def _pass(route: TrackRoute, spans: Ints, anchor: Vec) -> Swing | None:
    rows, hook_range = route.rows.taken(spans), route.course.tuning.hook_range
    distance, ahead, can_follow = bearings(rows, np.array(anchor), hook_range)
    can_catch = (distance < IN_RANGE * hook_range) & (ahead > hook.AIM_BEHIND)
    others = np.array(route.course.markers.anchors).reshape(-1, 3)
    apart = arrays.norm(others - anchor)
    others = others[(apart > TWINS) & (apart < (1 + ROPE_SLACK) * hook_range)]
    far, aim, _ = bearings(rows, others[:, None], hook_range)
    rivals = np.where(
        (far < hook_range) & (aim > hook.AIM_BEHIND - SLIP), hook.aim_score(far, aim), inf
    )
    lead = hook.aim_score(distance, ahead) / rivals.min(axis=0, initial=inf)
    in_pipe = rows.pipe | rows.half_pipe  # whose wall does the turning
    can_catch &= ~in_pipe & (lead < 1.0)
    if (is_sure := can_catch & (lead < IN_RANGE)).any():  # or else the trial must tell
        can_catch = is_sure
    if not can_catch.any():
        return None
    fire = int(can_catch.argmax())
    can_hold = (np.arange(len(spans)) >= fire) & (in_pipe.cumsum() == in_pipe[:fire].sum())
    for start, stop in arrays.runs(can_follow & can_hold, False):
        if (rows.step / distance)[start:stop].sum() > MIN_SWING:
            return Swing(anchor, fire, start, stop)
    stop = fire + int(((ahead < TOW_UNTIL) | ~can_hold)[fire:].argmax())
    return Swing(anchor, fire, stop, stop) if stop - fire > MIN_TOW else None


def roped(route: TrackRoute, swings: Sequence[Swing], beyond: int = 0) -> Bools:
    """Marks the spans in which a rope does the turning, and `beyond` more at each end."""
    found = np.full(len(route), False)
    for swing in swings:
        if swing.start < swing.stop:
            found[route.around(np.arange(swing.start - beyond, swing.stop + beyond))] = True
    return found


def speed_gains(route: TrackRoute, swings: Sequence[Swing]) -> Floats:
    """Estimates the m/s that the hook adds in each span, by its tow, swing and sling."""
    gains, top_speed = np.zeros(len(route)), route.course.tuning.top_speed
    for swing in swings:
        spans = route.around(np.arange(swing.fire, swing.stop))
        rows = route.rows.taken(spans)
        distance, ahead, _ = bearings(rows, np.array(swing.anchor), route.course.tuning.hook_range)
        tow = hook.TOW * ahead * ((ahead - hook.TOW_FROM) / (1 - hook.TOW_FROM)).clip(0)
        turns = rows.step / distance * (np.arange(swing.fire, swing.stop) >= swing.start)
        turns *= turns.cumsum() < hook.ANCHOR_CHARGE
        gains[spans] += tow * rows.step / top_speed + hook.SWING_GAIN * top_speed * turns
        gains[spans[-1]] += BOOST * hook.SLING_TIME * min(turns.sum() / hook.FULL_SLING, 1.0)
    return gains
