"""The models of the orbit theme."""

from random import Random

from mathutils import Vector, noise

from ..solids import loft
from .shapes import Solids, arc, ball, block, hoop, joined, lathe, painted, plate, polygon, rib, rod
from .signs import word


def _panel(width: float, length: float) -> Solids:
    """A solar wing that reaches along X, and faces along the road."""
    boom = rod("ALLOY", 0.07 * width, (0, 0, 0), (length, 0, 0))
    size = (0.27 * length, 0.02 * width, width)
    return boom + joined(
        block("SOLAR", size, k * length, 0, -width / 2) for k in (0.28, 0.57, 0.86)
    )


def _tank(paint: str, radius: float, length: float) -> Solids:
    z = length / 2
    return lathe(
        paint,
        8,
        (0.5 * radius, -z),
        (radius, 0.6 * radius - z),
        (radius, z - 0.6 * radius),
        (0.5 * radius, z),
    )


def _wheel(radius: float) -> Solids:
    rim = hoop("PLATING", radius, 12, 20, 32) + hoop("CABINS", radius + 3, 6.4, 22, 32)
    rim += hoop("CYAN", radius - 1.5, 1.6, 2.5, 32)
    spoke = rod("ALLOY", 4.5, (0, 0, 10), (0, 0, radius)) + block(
        "ORANGE", (16, 25, 17), z=radius - 2.5
    )
    return rim + spoke.around(6, "Y")


def _wheel_station() -> Solids:
    hub = _tank("PLATING", 18, 70) + _tank("ALLOY", 7, 260) + _tank("ORANGE", 12, 26).moved(z=-110)
    hub += _panel(26, 90).moved(z=105).around(4)
    return hub.turned(90, "X") + _wheel(120) + _wheel(72).moved(y=52)


def _spire_station() -> Solids:
    keel = lathe("ALLOY", 8, (1, -210), (9, -120), (16, -20), (12, 80), (1, 170))
    decks = joined(
        lathe(
            "CERAMIC", 16, (0.25 * r, z - 0.3 * r), (r, z - 4), (r, z + 4), (0.4 * r, z + 0.22 * r)
        )
        + lathe("CABINS", 16, (r + 1.2, z - 3), (r + 1.2, z + 3))
        + lathe(neon, 16, (0.72 * r, z - 0.15 * r - 3), (0.72 * r, z - 0.15 * r - 1))
        for r, z, neon in ((95, 40, "CYAN"), (52, -25, "AMBER"), (30, -75, "CYAN"))
    )
    pod = _tank("PLATING", 9, 64) + _tank("ORANGE", 9.8, 20) + _panel(16, 60).moved(9)
    pods = (rod("ALLOY", 4, (90, 0, 40), (135, 0, 40)) + pod.moved(135, 0, 40)).around(3)
    return keel + decks + pods + block("RED", (2, 2, 3), z=170)


def _power_station() -> Solids:
    wings = joined(_panel(34, 120).moved(z=z).paired() for z in (-112, -70, 70, 112))
    core = (
        _tank("PLATING", 11, 80)
        + _tank("CABINS", 12, 30)
        + _tank("ORANGE", 7, 40).moved(19).around(3)
    )
    return wings + core + block("ALLOY", (6, 6, 280), z=-140) + block("RED", (4, 4, 288), z=-144)


def _freighter() -> Solids:
    bow = lathe("PLATING", 6, (10, 70), (21, 82), (21, 104), (7, 140)) + lathe(
        "CABINS", 6, (22, 88), (22, 97)
    )
    paints = ("ORANGE", "CERAMIC", "ALLOY", "ORANGE", "CERAMIC")
    cargo = joined(
        block(paints[(k + 2 * side) % 5], (14, 14, 21), 13, 0, 25 * k - 60).turned(90 * side)
        for k in range(5)
        for side in range(4)
    )
    engine = lathe("ALLOY", 8, (10, -124), (6, -104)) + lathe("CYAN", 8, (0.5, -165), (7.5, -124))
    stern = lathe("PLATING", 6, (24, -104), (24, -80), (9, -66)) + engine.moved(13).around(3)
    return (bow + cargo + stern + block("ALLOY", (8, 8, 150), z=-72)).turned(-90, "X")


def stations() -> list[Solids]:
    return [_wheel_station(), _spire_station(), _power_station(), _freighter()]


def satellites() -> list[Solids]:
    dish = lathe("CERAMIC", 10, (0.4, 2.4), (2.2, 3.2), (3.2, 4.4)) + block(
        "RED", (0.3, 0.3, 2), z=4.4
    )
    relay = _tank("ORANGE", 1.7, 5) + dish + _panel(4, 13).paired()
    tanks = _tank("CERAMIC", 2.2, 13).moved(2.8).around(3) + lathe("ORANGE", 6, (5, -1), (5, 1))
    buoy = lathe("ALLOY", 6, (0.1, -9), (1.4, -1), (1.4, 1), (0.1, 9)) + _panel(2.5, 8).around(3)
    return [relay, tanks, buoy + lathe("AMBER", 6, (1.3, 2.4), (1.2, 3.4))]


def asteroids(rng: Random) -> list[Solids]:
    def rock(shift: Vector) -> Solids:
        def dent(point: Vector) -> tuple[float, float, float]:
            depth = 0.6 * noise.noise(point + shift) + 0.3 * noise.noise(2.7 * point + shift)
            x, y, z = point * (1 + depth)
            return x, y, z

        faces = [[dent(Vector(point)) for point in face] for _, face in ball("ROCK", 1, 12).faces]
        fans = ([f[0], f[k], f[k + 1]] for f in faces for k in range(1, len(f) - 1))
        return painted("ROCK", fans)

    sizes = (4, 5, 7, 10, 15, 27)
    return [rock(Vector((rng.uniform(0, 99), 0, 0))).scaled(k, 1.35 * k, 0.85 * k) for k in sizes]


def planet() -> Solids:
    """A ringed giant, a meter across, so that one tile of its paint lies from pole to pole."""
    rings = Solids()
    for inner, outer in ((1.3, 1.42), (1.45, 1.78), (1.84, 1.98), (2.03, 2.06)):
        edges = ([(x, y, 0.0) for x, y in polygon(96, k / 2)] for k in (inner, outer))
        rings += painted("DUST", loft(*edges)[:-2])
    return ball("PLANET", 0.5, 64) + rings


def ring(radius: float, neon: str) -> Solids:
    """Makes a slim ring around the road, with three lit segments."""
    part = arc(radius, 42, 138, 8)
    shell = rib("CERAMIC", part, 0.2, 1.3, 2.2) + rib(neon, part[1:-1], -0.05, 0.25, 0.7)
    joint = block("ORANGE", (1.6, 1.6, 1.5), z=radius + 0.1).turned(60, "Y")
    return hoop("ALLOY", radius + 0.45, 0.5, 0.9, 24) + (shell + joint).around(3, "Y")


def great_ring(radius: float) -> Solids:
    outer = radius + 9
    body = hoop("CERAMIC", outer, 4, 7, 24) + hoop("AMBER", outer - 0.3, 0.4, 1, 24)
    body += hoop("CABINS", outer + 1.2, 1.6, 7.8, 24)
    spoke = rod("ALLOY", 1, (0, 0, radius + 1), (0, 0, outer)) + block(
        "ORANGE", (5, 9, 5.4), z=outer - 0.6
    )
    wings = _panel(9, 36).moved(outer + 4).turned(-30, "Y").paired()
    name = block("ALLOY", (26, 1, 5.5), z=outer + 4) + word("ICE", "MOMENTUM", 2.9).moved(
        0, -1, outer + 7
    )
    return ring(radius, "AMBER") + body + spoke.turned(60, "Y").around(3, "Y") + wings + name


def edge_fin() -> Solids:
    fin = plate("CERAMIC", [(0, -0.6), (1.1, -0.5), (2.2, 3.2), (1.7, 3.2), (0.3, 0.3)], 0.5)
    return fin + block("AMBER", (0.55, 0.6, 0.3), 1.95, 0, 3.2)


def tunnel(width: float, height: float, neon: str) -> Solids:
    """Makes a dock, with hull plates between open trusses."""
    x = width / 2 + 2.6
    side = [(x - 2.6, -0.6), (x, 0.3 * height), (x - 0.6, 0.68 * height), (0.5 * x, height)]
    opening = side + [(-a, z) for a, z in side[::-1]]
    frame = rib("CERAMIC", opening, 0, 0.9, 1.4) + rib(neon, opening[1:-1], -0.15, 0.05, 0.3)
    plates = rib("ALLOY", side[2:], 0.4, 0.7, 14) + rib("ORANGE", side[2:], 0.25, 0.8, 1).moved(y=2)
    (a, b), (c, d) = side[1:3]
    truss = rod("ALLOY", 0.35, (a + 0.4, -6.6, b), (c + 0.4, 0, d), (a + 0.4, 6.6, b))
    return frame + (plates + truss + block("CERAMIC", (0.5, 14, 0.5), a + 0.4, 0, b - 0.3)).paired()
