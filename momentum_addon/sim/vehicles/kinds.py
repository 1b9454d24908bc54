"""Other ways to get round a track. Each is a `Car`, so timing, bumps and cameras take it."""

from ..base.tuning import VehicleKind
from .arcade import Arcade
from .flyer import Flyer
from .hover import HoverCar
from .monowheel import Monowheel
from .walker import Walker

VEHICLES: dict[VehicleKind, type[HoverCar]] = {
    VehicleKind.HOVER: HoverCar,
    VehicleKind.ARCADE: Arcade,
    VehicleKind.FLYER: Flyer,
    VehicleKind.MONOWHEEL: Monowheel,
    VehicleKind.ON_FOOT: Walker,
}
