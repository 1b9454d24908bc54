"""Other ways to get round a track. Each is a `Car`, so timing, bumps and cameras take it."""

from ..car import Car
from ..tuning import Handling
from .arcade import Arcade
from .flyer import Flyer
from .monowheel import Monowheel
from .walker import Walker

VEHICLES: dict[Handling, type[Car]] = {
    Handling.HOVER: Car,
    Handling.ARCADE: Arcade,
    Handling.FLYER: Flyer,
    Handling.MONOWHEEL: Monowheel,
    Handling.ON_FOOT: Walker,
}
