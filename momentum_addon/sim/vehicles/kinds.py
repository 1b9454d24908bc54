"""The vehicle of each kind."""

from ..base.body import Pose
from ..base.tuning import Tuning, VehicleKind
from ..road.path import Contact
from .arcade import Arcade
from .flyer import Flyer
from .hover import HoverCar
from .monowheel import Monowheel
from .vehicle import Vehicle
from .walker import Walker


def make_vehicle(kind: VehicleKind, tuning: Tuning, pose: Pose, contact: Contact | None) -> Vehicle:
    if kind is VehicleKind.ARCADE:
        return Arcade(tuning, pose, contact)
    if kind is VehicleKind.FLYER:
        return Flyer(tuning, pose, contact)
    if kind is VehicleKind.MONOWHEEL:
        return Monowheel(tuning, pose, contact)
    if kind is VehicleKind.ON_FOOT:
        return Walker(tuning, pose, contact)
    return HoverCar(tuning, pose, contact)
