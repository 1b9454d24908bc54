"""What a driver is told of a swing, its release and a wall, for a HUD to show."""

from enum import IntEnum
from math import inf, sqrt
from typing import NamedTuple

from ..base.tuning import STEP
from ..base.vec import dot, sub
from ..drivers.racer import HIT_PAUSE, Racer
from ..road.sight import Anchor
from ..vehicles.hook import SLING_WINDOW

SHOWN = 1.5  # s after a release or a hit
GOOD = 0.5  # of a perfect sling
LEAST_COST = 1.0  # m/s; a lighter touch is not worth telling
COMING = 1.5  # s before an anchor is in range, from which it is pointed out


class CalloutKind(IntEnum):
    SWING = 0  # the rope is out
    RELEASE = 1  # with no moment to hit
    PERFECT = 2
    GOOD = 3
    EARLY = 4
    LATE = 5
    CUT = 6  # the rope came off by itself
    WALL = 7


class Callout(NamedTuple):
    kind: CalloutKind
    change: float  # m/s gained since the catch; or, negative, lost to a wall
    left: float  # s for which it is still shown


class Callouts:
    """Works out one racer's callouts, step by step."""

    def __init__(self, racer: Racer) -> None:
        self._racer = racer
        self._speed = racer.vehicle.speed
        self._was_hooked = self._is_slung = False
        self._release_in = inf
        self._kind, self._gained, self._since_rope = CalloutKind.RELEASE, 0.0, inf
        self._cost, self._since_wall = 0.0, inf

    @property
    def current(self) -> Callout | None:
        """The callout to show. A wall hit takes the place of the swing that it happened in, until a
        new swing begins."""
        left = SHOWN - self._since_wall
        if self._cost >= LEAST_COST and left > 0:
            return Callout(CalloutKind.WALL, -self._cost, left)
        left = SHOWN - self._since_rope
        return Callout(self._kind, self._gained, left) if left > 0 else None

    def step(self) -> None:
        vehicle, hook = self._racer.vehicle, self._racer.hook
        change, self._speed = vehicle.speed - self._speed, vehicle.speed
        self._since_rope += STEP
        self._since_wall += STEP
        if hook.anchor:
            if not self._was_hooked:
                self._cost = 0.0
            self._kind, self._gained, self._since_rope = CalloutKind.SWING, hook.gained, 0.0
            self._release_in = hook.release_in
        elif self._was_hooked:
            self._kind, self._is_slung = self._verdict(), True
        self._was_hooked = hook.anchor is not None
        self._is_slung = self._is_slung and vehicle.boost > 0 and self._since_rope < SHOWN
        if self._is_slung:
            self._gained += change
        if vehicle.wall_impact or vehicle.scraping:
            if self._since_wall > HIT_PAUSE:
                self._cost = 0.0
            self._cost, self._since_wall = self._cost + max(-change, 0.0), 0.0

    def _verdict(self) -> CalloutKind:
        sling = self._racer.hook.sling
        if self._racer.inputs.hook:
            is_late = self._release_in < -SLING_WINDOW / 2
            return CalloutKind.LATE if is_late else CalloutKind.CUT
        if sling >= GOOD:
            return CalloutKind.PERFECT if sling == 1.0 else CalloutKind.GOOD
        if self._release_in == inf or (not sling and abs(self._release_in) < SLING_WINDOW):
            return CalloutKind.RELEASE
        return CalloutKind.EARLY if self._release_in > 0 else CalloutKind.LATE


def coming_anchor(racer: Racer, aim: Anchor | None) -> Anchor | None:
    """The first anchor, other than `aim`, that will soon be in range if the car goes straight
    on."""
    body, speed, reach = racer.vehicle.body, racer.vehicle.speed, racer.course.tuning.hook_range
    first, soonest = None, COMING * speed
    for anchor in racer.course.anchors if racer.vehicle.has_hook and speed else []:
        offset = sub(anchor.position, body.position)
        along = dot(offset, body.velocity) / speed
        within = reach * reach - dot(offset, offset) + along * along
        if anchor is not aim and along > 0 and within > 0 and along - sqrt(within) < soonest:
            first, soonest = anchor, along - sqrt(within)
    return first
