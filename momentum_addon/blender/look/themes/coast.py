"""The models of the wireframe coast."""

from itertools import pairwise
from math import cos, radians, sin
from random import Random

import numpy as np

from ..solids import loft
from .landforms import peak
from .meshing import Relief
from .shapes import Solids, arc, ball, block, hoop, joined, lathe, painted, plate, rib, rod
from .signs import emblem, word

SUNSET = ("AMBER", "RED", "PINK")


def _frond(neon: str, length: float, rise: float) -> Solids:
    """Makes a palm frond that leaves the crown at `rise` degrees and droops. Its leaflets hang from
    a spine of light."""
    spine, steps = [(0.0, 0.0)], 5
    for k in range(steps):
        angle = radians(rise - 21 * k)
        spine.append(
            (spine[-1][0] + cos(angle) * length / steps, spine[-1][1] + sin(angle) * length / steps)
        )
    half = Solids()
    for ((a, b), (c, d)), wide in zip(pairwise(spine), (0.5, 1, 1.1, 0.9, 0.5), strict=True):
        tip = (c + 0.3 * (c - a), 0.16 * length * wide, d - 0.1 * length * wide)
        half += painted("LEAF", [[(a, 0, b), (c, 0, d), tip]])
    light = [
        [(a, 0, b), (c, 0, d), (c, 0, d + 0.14), (a, 0, b + 0.14)]
        for (a, b), (c, d) in pairwise(spine)
    ]
    return half + half.scaled(1, -1, 1) + painted(neon, light)


def _palm(rng: Random, neon: str) -> Solids:
    top, lean = rng.uniform(15, 24), rng.uniform(1.5, 5)

    def girth(share: float, more: float = 0) -> list[tuple[float, float, float]]:
        corners = arc(0.62 - 0.34 * share + more, 360, 90, 3)
        return [(x + lean * share * abs(share), y, top * share) for x, y in corners]

    trunk = painted("BARK", loft(*(girth(share) for share in (-0.15, 0.3, 0.55, 0.8, 1))))
    for share in (0.3, 0.55, 0.8):
        trunk += painted("PINK", loft(girth(share - 0.005, 0.08), girth(share + 0.005, 0.08))[:-2])
    fronds = (
        _frond(neon, rng.uniform(6.5, 8.5), (68, 38, 12)[k % 3]).turned(137.5 * k)
        for k in range(11)
    )
    return trunk + joined(fronds).moved(lean, 0, top)


def palms(rng: Random) -> list[Solids]:
    return [_palm(rng, neon) for neon in ("MINT", "MINT", "CYAN", "MINT")]


def mountains(rng: Random) -> list[Relief]:
    seeds = np.random.default_rng(rng.getrandbits(32))
    return [Relief("PEAKS", peak(seeds, 21, top), 45.0) for top in (200, 280, 360, 450)]


def hotels(rng: Random) -> list[Solids]:
    found = []
    for floors, neon, name in ((7, "CYAN", "HOTEL"), (10, "MINT", "PALMS")):
        shape = block("STUCCO", (5, 22, 4 * floors + 24), z=-14)
        for k in range(-3, floors):
            x = 21 - 1.5 * max(k, 0)
            shape += block("STUCCO", (2 * x, 18, 1.5), z=4 * k + 2.5)
            shape += block("CABINS", (2 * x - 3, 15, 2.5), z=4 * k)
            shape += block(neon, (2 * x + 0.6, 18.6, 0.3), z=4 * k + 3) if k % 3 == 0 else Solids()
        letters = (
            word(neon, own, 3).moved(z=4 * floors + 6.5 - 4.2 * k) for k, own in enumerate(name)
        )
        sign = joined(letters).moved(y=-11.6) + emblem("AMBER", 2, 5).moved(
            0, -0.3, 4 * floors + 14
        )
        found.append(shape + sign.around(2))
    return found


def lighthouse() -> Solids:
    """Makes a lighthouse on its own rock, so that it can stand in the sea."""
    rock = lathe("BARK", 5, (20, -14), (14, 3), (8, 9)) + lathe(
        "BARK", 4, (9, -14), (7, 2), (1, 13)
    ).moved(13, 6)
    bands = joined(
        lathe(("STUCCO", "BARK")[k % 2], 8, (5.5 - 0.5 * k, 9 + 8 * k), (5 - 0.5 * k, 17 + 8 * k))
        for k in range(5)
    )
    gallery = lathe("BARK", 8, (3, 49), (5, 51), (5, 51.6)) + lathe(
        "PINK", 8, (5.3, 51), (5.3, 51.4)
    )
    lamp = lathe("AMBER", 8, (2.5, 51.6), (2.5, 56)) + lathe("BARK", 8, (3.8, 56), (0.1, 60))
    return rock + bands + gallery + lamp


def planter(rng: Random) -> Solids:
    """Makes a lamp on the edge and a palm on an arm beyond it, so that a high road has palms
    too."""
    lamp = rod("BARK", 0.22, (0.6, 0, -0.3), (0.6, 0, 1.9)) + ball("AMBER", 0.3, 6).moved(
        0.6, 0, 2.1
    )
    arm = plate("STUCCO", [(0, -0.6), (5.5, -2.2), (5.5, -0.4), (0, 0)], 0.7)
    pot = lathe("STUCCO", 6, (0.9, -2.6), (1.7, 0.4)) + lathe("CYAN", 6, (1.72, 0), (1.78, 0.2))
    return lamp + arm + (pot + _palm(rng, "MINT").scaled(0.68, 0.68, 0.62)).moved(5.5)


def arches(width: float, height: float) -> list[Solids]:
    """Makes two triangular arches, which are about `height` high over the road's edges."""
    x = width / 2 + 0.62 * height
    side = [(x * (1 - k / 8), x / 0.62 * k / 8 - 1.2) for k in range(9)]  # in parts, for Keep Clear
    opening = side + [(-a, z) for a, z in side[-2::-1]]
    frame = rib("BARK", opening, 0, 1, 1.2, closed=True)
    return [
        frame + rib(first, opening, -0.25, 0.05, 0.5) + rib(second, opening, 1.7, 1.95, 0.3)
        for first, second in (("CYAN", "PINK"), ("AMBER", "PINK"))
    ]


def collar(radius: float) -> Solids:
    """Makes the ring that replaces an arch around a pipe."""
    return hoop("BARK", radius, 1, 1.2, 18) + hoop("AMBER", radius - 0.25, 0.3, 0.5, 18)


def tunnel(width: float, height: float, neons: tuple[str, ...]) -> Solids:
    """Makes a tunnel of open hoops, through which the sea shows."""
    x = width / 2 + 3
    opening = [(a * x, z * (height + 1) + 1) for a, z in arc(1, 0, 180, 12)]
    opening = [(x - 3, -0.6), *opening, (3 - x, -0.6)]
    hoops = (
        (rib("BARK", opening, 0, 0.7, 1.1) + rib(neon, opening[1:-1], -0.15, 0.05, 0.35)).moved(
            y=7 * k
        )
        for k, neon in enumerate(neons)
    )
    length = 7.0 * len(neons)
    rails = (
        block("BARK", (0.3, length, 0.3), a, length / 2 - 3.5, z + 0.2) for a, z in opening[3:-3:2]
    )
    return joined(hoops) + joined(rails)


def pier(width: float) -> Solids:
    x = min(0.3 * width, 9)
    leg = block("STUCCO", (1.3, 1.8, 11), x) + block("CYAN", (1.6, 2.1, 0.25), x, z=0.9)
    return leg.paired() + block("STUCCO", (2 * x + 3, 2.2, 1.2), z=10.8)
