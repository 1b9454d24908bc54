"""The driving simulation: a function of a course and the players' inputs.

It needs nothing but Python, and keeps to a plain subset of that, so that it can be translated for a
game engine. Steps run on plain floats: numpy is some twenty times slower on single vectors, and
mathutils is float32, which drifts on a large track.
"""

from .base.tuning import STEP, Inputs
from .drivers.events import Event, EventKind
from .race.race import Race
from .road.course import Course

__all__ = ["STEP", "Course", "Event", "EventKind", "Inputs", "Race"]
