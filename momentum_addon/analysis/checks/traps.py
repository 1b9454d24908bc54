"""Places where most of a modeled driver's tries end in a respawn, and why."""

from collections import Counter
from collections.abc import Generator
from math import inf
from typing import NamedTuple

from ...sim.base.tuning import CAR_LENGTH, GRAVITY
from ...sim.base.vec import dot
from ...sim.drivers.racer import Start
from ...sim.road.path import Contact
from .tries import Approach, Fall, Tries

LEAD, MAX_TRIES = 4, 21  # tries go on until falls or passes lead by so many
SAFER = 0.8  # a pad is blamed if leaving it out cuts the falls to this share
LOOK_BACK = 60  # rows before the place where a car left the road, for what threw it
ROLLING, CRESTING = 1.5, GRAVITY  # rad/s of roll, and m/s² with which the road drops away


class Trap(NamedTuple):
    driver: str
    along: float  # m from the start line
    contact: Contact
    cause: str  # a sentence with no full stop
    falls: int
    tries: int


def trap_at(
    tries: Tries, approach: Approach, fall: Fall | None
) -> Generator[None, None, Trap | None]:
    """Drives a place again until it is clear whether most tries fall there. `fall` is the lap's own
    fall, if it had one. Without that, one clean try clears the place."""
    start, passes = approach.run_up.start, 0
    if not fall:
        fall, passes = (yield from tries.again(start, approach.along)), 1
        if not fall:
            return None
    falls = [fall]
    passes = yield from _until_settled(tries, start, fall.approach.along, falls, passes)
    if len(falls) <= passes:
        return None
    causes = [_cause(tries, each) for each in falls]
    cause = Counter(causes).most_common(1)[0][0]
    fall = falls[causes.index(cause)]
    along = fall.approach.along
    count = len(falls) + passes
    if approach.pad:
        without = yield from _share_without_pad(tries, approach.pad[1], along)
        if without < SAFER * len(falls) / count:
            before = (along - approach.pad[0]) % tries.course.road.main.length
            cause = f"The pad {before:.0f} m before it makes the car too fast. {cause}"
    return Trap(tries.model.name, along, fall.contact, cause, len(falls), count)


def _until_settled(
    tries: Tries, start: Start, along: float, falls: list[Fall], passes: int
) -> Generator[None, None, int]:
    """Tries a place until falls or passes lead clearly. It appends to `falls`, and returns the
    number of passes."""
    while abs(len(falls) - passes) < LEAD and len(falls) + passes < MAX_TRIES:
        if fall := (yield from tries.again(start, along)):
            falls.append(fall)
        else:
            passes += 1
    return passes


def _share_without_pad(tries: Tries, on_it: Start, along: float) -> Generator[None, None, float]:
    """Returns the share of tries that fall when they start just past a pad, without its boost."""
    course = tries.course
    ends = [
        pad.distance + pad.length / 2
        for pad in course.markers.boost_pads
        if pad.path == on_it.path and abs(pad.distance - on_it.distance) < pad.length + CAR_LENGTH
    ]
    distance = max([on_it.distance, *ends]) + CAR_LENGTH
    start = on_it._replace(distance=distance, speed=min(on_it.speed, course.tuning.top_speed))
    falls: list[Fall] = []
    passes = yield from _until_settled(tries, start, along, falls, 0)
    return len(falls) / (len(falls) + passes)


def _cause(tries: Tries, fall: Fall) -> str:
    contact, path = fall.contact, fall.contact.path
    if fall.lost.has_fallen:
        return "The rider is knocked off the wheel"
    if fall.missed_gate:
        return "The car misses a checkpoint"
    for lip, _ in path.gaps:
        if abs(lip - contact.distance) < 2 * CAR_LENGTH and fall.flight:
            return _at_gap(tries, fall)
    if fall.gave_up and fall.lost.ground:
        return "The car gets stuck"
    if contact.wall_gap < CAR_LENGTH / 2 and not contact.wall_height:
        return "The car runs off an open edge"
    if not fall.flight:
        is_upright = dot(fall.lost.body.up, contact.normal) > 0.5
        return "A prop ends the run" if is_upright else "The car overturns"
    if fall.was_roped:
        return "The rope pulls the car off the road"
    return _thrown_by(contact, fall.speed)


def _at_gap(tries: Tries, fall: Fall) -> str:
    course, path = tries.course, fall.contact.path
    assert course.plans
    ways = [course.plans.lap, *(detour.waypoints for detour in course.plans.detours)]
    over = path.row_at(fall.contact.distance + 2 * CAR_LENGTH)
    if any(
        point.hook and point.path is path and point.row == over for way in ways for point in way
    ):
        if tries.model.is_skilled:
            return "The swing over the gap is too hard to hold"
        return "The gap can be crossed only on the hook"
    row = over
    for point in fall.flight:
        under = path.locate(point, row)
        row = under.row
        if under.solid:  # the first sight of it at the far side
            if under.height < 0:
                break
            if under.wall_gap < 0:
                return "The jump misses the road on the far side"
            return "The car is too fast for the jump, and flies past the landing"
    return "The car is too slow for the jump"


def _thrown_by(contact: Contact, speed: float) -> str:
    path, crest, roll = contact.path, 0.0, 0.0
    for back in range(LOOK_BACK):
        row = (contact.row - back) % path.spans if path.closed else max(contact.row - back, 0)
        up, ahead = path.rows.up[row], path.rows.forward[row + 1]
        fall = -dot(up, ahead) / path.step_at(row)
        crest = max(crest, fall * speed * speed)
        roll = max(roll, abs(path.rows.twist[row]) / path.step_at(row) * speed)
    if roll > ROLLING:
        return "The rolling road throws the car off"
    if crest > CRESTING:
        return "A crest throws the car off the road"
    return "The car flies over the edge" if contact.wall_gap < inf else "The car leaves the pipe"
