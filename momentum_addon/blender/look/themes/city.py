"""The models of the neon city."""

from random import Random

from .shapes import (
    Outline,
    Solids,
    ball,
    block,
    hoop,
    joined,
    lathe,
    plate,
    polygon,
    rib,
    rod,
    stack,
)
from .signs import banner, chevrons, emblem, line, word

FACADES = ("HOMES", "OFFICES", "SHAFTS")
NEONS = ("AMBER", "RED", "CYAN", "MINT", "PINK", "ICE")
WORDS = ("HOTEL", "APEX", "FLUX", "DRIFT", "RAMEN", "ZONE", "NOVA", "PULSE")
TRIMS = ("AMBER", "RED", "CYAN", "ICE")  # few, so that the road and the signs stand out
SQUARE, HEXAGON, ROUND = polygon(4), polygon(6), polygon(12)
FOOTING = -12.0  # m; on a slope, a building still reaches the ground


def _stories(facade: str, plan: Outline, *levels: tuple[float, float]) -> Solids:
    return stack(facade, plan, levels, cap="SOOT")


def _belt(neon: str, plan: Outline, half: float, z: float) -> Solids:
    out = half * 1.02 + 0.4
    return stack(neon, plan, ((out, z - 0.035 * half - 1.3), (out, z - 1.3)))


def _spire(half: float, z: float) -> Solids:
    tip = z + 2 * half
    mast = lathe("STEEL", 4, (0.14 * half, z), (0.04 * half, z + 0.5 * half), (0.015 * half, tip))
    return mast + block("RED", (0.09 * half,) * 3, z=tip)


def _stepped(facade: str, neon: str, half: float, top: float) -> Solids:
    tiers = ((half, FOOTING, 0.62 * top), (0.74 * half, 0.62 * top, 0.86 * top))
    return _spire(half, top) + joined(
        _stories(facade, SQUARE, (k, low), (k, high)) + _belt(neon, SQUARE, k, high)
        for k, low, high in (*tiers, (0.45 * half, 0.86 * top, top))
    )


def _blade(facade: str, neon: str, half: float, top: float) -> Solids:
    outline = [
        (-half, FOOTING),
        (half, FOOTING),
        (half, top),
        (0.5 * half, top),
        (-half, 0.78 * top),
    ]
    edge = rib(neon, [*outline[2:], (-half, 0.3 * top)], 0, 0.03 * half, 0.04 * half)
    return plate(facade, outline, 2 * half) + edge.moved(y=half) + edge.moved(y=-half)


def _drum(facade: str, neon: str, half: float, top: float) -> Solids:
    neck, shaft = 0.84 * top, 0.85 * half
    saucer = (0.4 * half, neck), (0.4 * half, 0.9 * top), (1.3 * half, 0.95 * top)
    crown = lathe("STEEL", 12, *saucer, (1.3 * half, 0.97 * top), (0.3 * half, top))
    belts = joined(_belt(neon, ROUND, shaft, share * top) for share in (0.72, 0.76, 0.8))
    crown += _belt(neon, ROUND, 1.3 * half, 0.97 * top) + _spire(0.7 * half, top)
    return _stories(facade, ROUND, (shaft, FOOTING), (shaft, neck)) + belts + crown


def _twins(facade: str, neon: str, half: float, top: float) -> Solids:
    outline = [(0.3, FOOTING), (1, FOOTING), (1, 0.88 * top), (0.3, top)]
    one = plate(facade, [(x * half, z) for x, z in outline], 1.7 * half)
    one += block(neon, (0.035 * half, 0.035 * half, 0.5 * top), 0.3 * half, -0.85 * half, 0.5 * top)
    bridges = (block("STEEL", (0.7 * half, half, 0.3 * half), z=k * top) for k in (0.55, 0.8))
    return (
        one.around(2)
        + joined(bridges)
        + _stories(facade, SQUARE, (half + 1.5, FOOTING), (half + 1.5, 0.3 * top))
    )


def _hammer(facade: str, neon: str, half: float, top: float) -> Solids:
    shaft, head = 0.8 * half, 1.2 * half
    body = _stories(facade, SQUARE, (shaft, FOOTING), (shaft, 0.72 * top))
    body += lathe("SOOT", 4, (shaft, 0.72 * top), (head, 0.8 * top))
    body += _stories(facade, SQUARE, (head, 0.8 * top), (head, top))
    return body + _belt(neon, SQUARE, head, 0.83 * top) + _spire(0.6 * half, top).moved(0.7 * half)


def _obelisk(facade: str, neon: str, half: float, top: float) -> Solids:
    shoulder, neck = (half, 0.5 * top), (0.45 * half, 0.92 * top)
    body = _stories(facade, SQUARE, (half, FOOTING), shoulder, neck)
    edge = rod(neon, 0.035 * half, *((k, k, z) for k, z in (shoulder, neck, (0, 1.08 * top))))
    return body + edge.around(4)


FORMS = (_stepped, _blade, _drum, _twins, _hammer, _obelisk)


def _billboard(rng: Random, width: float) -> Solids:
    first, second = rng.sample(NEONS, 2)
    text, x = rng.choice(WORDS), width / 2
    face = emblem(first, rng.randrange(3), 0.6 * x).moved(z=0.35 * x)
    face += word(second, text, 1.7 * x / max(len(text), 4)).moved(z=-0.72 * x)
    return block("SOOT", (width, 7, 2.4 * x), y=3, z=-1.2 * x) + face.moved(y=-1.1)


def towers(rng: Random) -> list[Solids]:
    """Makes the towers that stand near the road, with signs at about the road's height."""
    found = []
    for k in range(12):
        form, half, top = FORMS[k % 6], rng.uniform(12, 16), rng.uniform(100, 190)
        tower = form(FACADES[(k + k // 6) % 3], rng.choice(TRIMS), half, top)
        board = _billboard(rng, 1.6 * half).moved(0, -half - 2.5).around(2)
        sign = banner(rng.choice(NEONS[:5]), rng.randint(4, 6), 5.5, rng).moved(-half - 6)
        sign += joined(block("STEEL", (half, 0.8, 0.8), -0.5 * half - 2.4, z=z) for z in (-11, 11))
        low, high = (board, sign) if k % 2 == k // 6 else (sign, board)
        tower += low.moved(z=rng.uniform(42, 50))
        tower += high.moved(z=0.52 * top) if top > 130 and form is not _obelisk else Solids()
        found.append(tower)
    return found


def skyscrapers(rng: Random) -> list[Solids]:
    return [
        form(rng.choice(FACADES), rng.choice(TRIMS), rng.uniform(28, 44), rng.uniform(220, 460))
        for form in FORMS + FORMS[:2]
    ]


def low_blocks(rng: Random) -> list[Solids]:
    found = []
    for k in range(20):
        half, top, neon = rng.uniform(12, 16), 11.0 + 1.8 * k, NEONS[k % 6]
        plan = [(x, y * 1.3) for x, y in SQUARE] if k % 3 else HEXAGON
        shape = _stories(FACADES[k % 2], plan, (half, FOOTING), (half, top))
        shape += block("STEEL", (7, 5, 3), 3, 4, top) + block("STEEL", (0.4, 0.4, 9), -4, -5, top)
        if k % 4 == 2:
            sign = word(neon, rng.choice(WORDS), 4).moved(y=-0.8).around(2)
            shape += block("SOOT", (21, 0.6, 6.5), z=top) + sign.moved(z=top + 3.4)
        elif k % 4 == 1:
            shape += _belt(TRIMS[k % 3], plan, half, top)
        found.append(shape)
    return found


def airships(rng: Random) -> list[Solids]:
    hull = ball("STEEL", 1, 12).scaled(14, 14, 48) + plate(
        "STEEL", [(3, -44), (19, -48), (17, -38), (9, -28)], 0.8
    ).around(4)
    ship = (
        hull.turned(-90, "X")
        + block("OFFICES", (6, 20, 5), z=-18)
        + block("SOOT", (30, 46, 14), z=-7)
    )
    signs = (
        word(neon, text, 8.5).moved(y=-16.2)
        for neon, text in zip(NEONS[:2], rng.sample(WORDS, 2), strict=True)
    )
    return [ship + sign.turned(90).around(2) for sign in signs]


def street_light() -> Solids:
    post = plate("STEEL", [(0, -0.6), (0.7, -0.3), (1.5, 3), (1.3, 7), (0.9, 7), (0.9, 3)], 0.4)
    stem = rod("AMBER", 0.09, (0.3, -0.22, 0.4), (1.1, -0.22, 3), (1.1, -0.22, 3.6))
    return post + stem + block("ICE", (0.16, 0.5, 3), 0.85, 0, 3.8)


def gantries(width: float, height: float, rng: Random) -> list[Solids]:
    """Makes three gantries over the road. `height` is that of their opening."""
    x = width / 2 + 5
    opening = [(x - 3.5, -1.1), (x, 0.5), (x, height - 3), (x - 3, height)]
    opening += [(-a, z) for a, z in opening[::-1]]
    frame = rib("STEEL", opening, 0, 1.3, 1.8, closed=True)
    board = block("SOOT", (1.6 * x, 0.8, 0.36 * x), z=height + 1.3)
    a, b = 0.77 * x, 0.155 * x
    faces = [
        word("ICE", "MOMENTUM", 0.175 * x),
        word("AMBER", rng.choice(WORDS), 0.2 * x)
        + emblem("RED", 1, 0.11 * x).moved(0.62 * x).paired(),
        chevrons("MINT", 1, 0.28 * x).turned(-90, "Y").moved(0.48 * x).paired()
        + emblem("MINT", 0, 0.12 * x),
    ]
    return [
        frame
        + rib(neon, opening[1:-1], -0.2, 0.05, 0.5)
        + board
        + (face + line(neon, [(-a, -b), (a, -b)], 0.012 * x)).moved(
            0, -0.8, height + 1.3 + 0.19 * x
        )
        for face, neon in zip(faces, ("CYAN", "RED", "AMBER"), strict=True)
    ]


def collar(radius: float) -> Solids:
    """Makes the ring that replaces a gantry around a pipe."""
    clamp = block("STEEL", (3, 3.4, 2), z=radius + 1.4) + block(
        "RED", (1.4, 3.8, 0.5), z=radius + 2.2
    )
    return (
        hoop("STEEL", radius, 1.6, 2.4, 16)
        + hoop("AMBER", radius - 0.2, 0.25, 0.6, 16)
        + clamp.around(4, "Y")
    )


def tunnel(width: float, height: float, neon: str) -> Solids:
    x = width / 2 + 2.4
    opening = [(x - 2.4, -0.6), (x, 0.6), (x, 0.55 * height), (0.6 * x, height)]
    opening += [(-a, z) for a, z in opening[::-1]]
    shell = rib("SOOT", opening[2:-2], 0.7, 1, 12) + rib("STEEL", opening, 0, 1.2, 1.6)
    lamps = block("ICE", (0.35, 5, 0.2), 0.3 * x, 3.4, height + 0.3).paired()
    return shell + rib(neon, opening[1:-1], -0.18, 0.05, 0.45) + lamps


def pillar(width: float) -> Solids:
    x = min(0.3 * width, 9)
    outline = [(2.6, 0), (1.5, 2.5), (1.5, 12), (x + 1.5, 15.2), (x + 1.5, 16)]
    body = plate("STEEL", outline + [(-a, z) for a, z in outline[::-1]], 2.4)
    return body + block("AMBER", (0.3, 2.9, 8.4), z=3.8)
