"""The bodies of the vehicles: X right, Y forward and Z up, about the middle of the body."""

from typing import NamedTuple

from ...sim.base.tuning import VehicleKind
from . import car
from .solids import Face, both_sides, box, loft, ring


class Bodywork(NamedTuple):
    hull: list[Face]
    machinery: list[Face]
    paint: list[Face]
    lights: list[Face]
    has_jets: bool = True  # only a vehicle with jets shows flames and trails


def _wheel(x: float, y: float, z: float, radius: float, width: float) -> list[Face]:
    sides = (ring(x + side * width / 2, radius, y, z, 16) for side in (-1, 1))
    return loft(*([(b, a, c) for a, b, c in side] for side in sides))


def _slab(y: float, half: float, low: float, high: float) -> Face:
    return [(-half, y, low), (half, y, low), (0.8 * half, y, high), (-0.8 * half, y, high)]


def _arcade() -> Bodywork:
    tires = _wheel(0.85, -1.25, -0.5, 0.5, 0.4) + _wheel(0.85, 1.25, -0.55, 0.45, 0.35)
    hubs = _wheel(0.86, -1.25, -0.5, 0.25, 0.44) + _wheel(0.86, 1.25, -0.55, 0.22, 0.39)
    return Bodywork(
        loft(_slab(-1.3, 0.6, 0.1, 0.2), _slab(-0.7, 0.6, 0.1, 0.55), _slab(0.7, 0.55, -0.1, 0.0)),
        both_sides(tires) + box((-0.9, -2.0, 0.45), (0.9, -1.65, 0.5)),
        loft(_slab(-2, 0.75, -0.6, 0.2), _slab(0, 0.75, -0.7, 0.1), _slab(2, 0.6, -0.7, -0.45)),
        both_sides(hubs) + box((-0.7, -2.04, -0.3), (0.7, -1.98, -0.2)),
    )


def _flyer() -> Bodywork:
    wing = loft(
        [(0.3, -1.8, 0.0), (0.3, 0.9, 0.0), (0.3, -1.0, 0.15)],
        [(1.3, -2.0, -0.2), (1.3, -1.4, -0.2), (1.3, -1.8, -0.15)],
    )
    return Bodywork(
        loft(ring(-1.9, 0.45), ring(-0.3, 0.5), ring(2.0, 0.03)),
        loft(ring(-0.6, 0.1, z=0.4), ring(0.1, 0.25, z=0.35), ring(1.0, 0.05, z=0.2)),
        both_sides(wing) + box((-0.03, -2.0, 0.3), (0.03, -1.3, 0.95)),
        both_sides(loft(ring(-2.1, 0.07, 1.3, -0.18), ring(-1.1, 0.04, 1.3, -0.18))),
    )


def _figure(foot: float, height: float) -> tuple[list[Face], list[Face], list[Face]]:
    """Makes a person's limbs, trunk and head."""

    def part(left: float, right: float, depth: float, low: float, high: float) -> list[Face]:
        return box((left, -depth, foot + low * height), (right, depth, foot + high * height))

    limbs = both_sides(part(0.03, 0.19, 0.09, 0.0, 0.48) + part(0.23, 0.32, 0.06, 0.45, 0.82))
    return limbs, part(-0.2, 0.2, 0.12, 0.49, 0.84), part(-0.1, 0.1, 0.11, 0.87, 1.0)


def bodywork(vehicle: VehicleKind) -> Bodywork:
    match vehicle:
        case VehicleKind.ARCADE:
            return _arcade()
        case VehicleKind.FLYER:
            return _flyer()
        case VehicleKind.MONOWHEEL:
            limbs, trunk, head = _figure(-0.2, 1.5)
            hub = _wheel(0.0, 0.0, -0.45, 0.35, 0.46)
            return Bodywork(limbs, _wheel(0.0, 0.0, -0.45, 0.55, 0.4), trunk, head + hub, False)
        case VehicleKind.ON_FOOT:
            limbs, trunk, head = _figure(-0.9, 1.8)
            return Bodywork(limbs, [], trunk, head, False)
    return Bodywork(car.hull(), car.machinery(), car.pods(), car.lights())
