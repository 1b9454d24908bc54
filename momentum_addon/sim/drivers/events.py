"""What happened in a step, for a HUD, sound or a game to answer."""

from enum import IntEnum
from typing import NamedTuple

from ..base.vec import Vec


class EventKind(IntEnum):
    HIT = 0  # on a wall; the value is the m/s by which that changed its velocity
    BOOST = 1  # from a pad or a trigger; the value is the seconds that it lasts
    HOOK = 2  # the rope caught the anchor at the position; the value is its length in meters
    RELEASE = 3  # it was let go or cut; the value is the speed in m/s
    GATE = 4  # a checkpoint or the finish line; the value is the seconds into the lap
    LAP = 5  # a whole one, after its last gate; the value is its time in seconds
    FINISH = 6  # the value is the race time in seconds
    RESPAWN = 7  # the position is where the vehicle was lost
    SLING = 8  # after a release; the value, up to 1, is how well it was timed
    STRIP = 9  # it came onto one; the value is its index among the course's strips
    PAD = 10  # it came onto one of the user's own kind; the value is its index among the pads


class Event(NamedTuple):
    kind: EventKind
    racer: int  # an index into the race's racers
    position: Vec
    value: float = 0.0


class EventLog:
    """One racer's events, until they are taken."""

    def __init__(self, racer: int) -> None:
        self.racer = racer
        self.events: list[Event] = []

    def add(self, kind: EventKind, position: Vec, value: float = 0.0) -> None:
        self.events.append(Event(kind, self.racer, position, value))
