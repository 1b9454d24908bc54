"""The hover car and its effects: X right, Y forward and Z up, about the middle of the body."""

from math import cos, sin
from random import Random

from .solids import Face, both_sides, box, loft, ring

TAIL = -2.0  # m; where flames and trails begin
NOZZLE = (0.3, -0.02)  # m right and up
POD = 0.8  # m right
FIN = 0.04  # m thick
TRAIL_SEGMENTS = 8


def _keel(y: float, half: float, low: float, high: float, x: float = 0.0) -> Face:
    """Makes a cross-section of the hull, with a flat top and a sharp chine."""
    chine = low + 0.45 * (high - low)
    side = [(0.6 * half, low), (half, chine), (0.5 * half, high)]
    return [(x + a, y, z) for a, z in (*side, *((-a, z) for a, z in side[::-1]))]


def _blade(rear: float, front: float, x: float, z: float) -> Face:
    return [(x, rear, z), (x, front, z), (x - FIN, (rear + front) / 2, z - FIN)]


def hull() -> list[Face]:
    return loft(
        _keel(-1.8, 0.6, -0.22, 0.24),
        _keel(-0.7, 0.62, -0.28, 0.28),
        _keel(0.5, 0.44, -0.24, 0.12),
        _keel(1.6, 0.14, -0.17, -0.1),
    )


def pods() -> list[Face]:
    """Makes the car's two forward prongs, with swept fins."""
    pod = loft(
        _keel(-1.95, 0.17, -0.2, 0.08, POD),
        _keel(-1.2, 0.2, -0.3, 0.14, POD),
        _keel(0.6, 0.19, -0.3, -0.02, POD - 0.03),
        _keel(2.0, 0.04, -0.26, -0.21, POD - 0.24),
    )
    fin = loft(_blade(-1.85, -0.75, POD, 0.1), _blade(-2.1, -1.75, 0.98, 0.6))
    return both_sides(pod + fin)


def machinery() -> list[Face]:
    """Makes the car's machinery, with the canopy and the rear wing."""
    canopy = loft(
        _keel(-1.5, 0.12, 0.2, 0.27),
        _keel(-0.6, 0.31, 0.1, 0.5),
        _keel(-0.05, 0.31, 0.02, 0.45),
        _keel(0.85, 0.14, -0.02, 0.07),
    )
    nozzle = loft(ring(-1.5, 0.25, *NOZZLE), ring(-1.9, 0.26, *NOZZLE), ring(TAIL, 0.22, *NOZZLE))
    spars = box((-POD, -1.6, -0.17), (POD, 0.3, -0.09))
    wing = box((-0.92, -2.02, 0.44), (0.92, -1.7, 0.48))
    return canopy + spars + wing + both_sides(nozzle)


def lights() -> list[Face]:
    core = loft(ring(TAIL - 0.01, 0.16, *NOZZLE), ring(TAIL + 0.05, 0.16, *NOZZLE))
    stripe = loft(
        ring(-0.8, 0.03, POD, 0.105, 4),
        ring(0.6, 0.03, POD - 0.03, -0.02, 4),
        ring(2.0, 0.02, POD - 0.24, -0.21, 4),
    )
    lamp = box((POD - 0.11, -1.98, -0.1), (POD + 0.11, -1.9, -0.02))
    tip = loft(ring(-2.14, 0.03, 0.98, 0.6, 4), ring(-1.7, 0.02, 0.98, 0.6, 4))
    bar = box((-0.9, -2.05, 0.435), (0.9, -2.02, 0.475))
    return bar + both_sides(core + stripe + lamp + tip)


def flames() -> list[Face]:
    """Makes the jets' flames, which are a meter long, like the trails and the rope."""
    shape = ((0.0, 0.16), (-0.15, 0.2), (-1.0, 0.02))
    return both_sides(loft(*(ring(y, radius, *NOZZLE) for y, radius in shape)))


def trails() -> list[Face]:
    """Makes the two trails, with enough joints to bend."""
    shares = (joint / TRAIL_SEGMENTS for joint in range(TRAIL_SEGMENTS + 1))
    return both_sides(loft(*(ring(-s, 0.08 - 0.06 * s, POD, -0.06, 4) for s in shares)))


def rope() -> list[Face]:
    return loft(ring(0.0, 0.035, sides=4), ring(1.0, 0.18, sides=4))


def sparks() -> list[Face]:
    """Makes streaks that fan out backward and upward."""
    random, faces = Random(1), []
    for _ in range(36):
        turn = random.uniform(-0.3, 3.4)
        spread = random.uniform(0.1, 0.7)
        reach = random.uniform(1.5, 4.5)
        x, z = reach * spread * cos(turn), reach * spread * sin(turn)
        faces += loft(ring(-0.1 * reach, 0.008, 0.1 * x, 0.1 * z, 3), ring(-reach, 0.025, x, z, 3))
    return faces
