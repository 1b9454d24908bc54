"""Models that several themes share, each in its own paints."""

from .shapes import Solids, block, hoop, lathe, rod
from .signs import chevrons


def corner_board(frame: str, light: str) -> Solids:
    """Makes a board of chevrons that stands outside a bend and points into it."""
    board = block(frame, (5.6, 0.4, 3), z=-1.5) + chevrons(light, 3, 2.3).moved(y=-0.45)
    arm = rod(frame, 0.4, (0, 0, -0.4), (3.2, 0, 0.6), (3.2, 0, 2.2))
    return arm + board.turned(-20).moved(3.2, 0, 3.6)


def anchor_mount(hull: str, light: str) -> Solids:
    """A drone that holds an anchor's beacon from above, where the rope does not pass."""
    body = lathe(hull, 6, (0.3, 2.6), (0.5, 4), (1.9, 4.8), (1.9, 5.5), (0.8, 6.3))
    fan = hoop(hull, 1.3, 0.35, 0.7, 10) + hoop(light, 0.9, 0.35, 0.3, 10)
    arm = rod(hull, 0.45, (1.5, 0, 5.1), (3.1, 0, 5.9)) + fan.turned(90, "X").moved(4.6, 0, 5.9)
    return body + arm.around(3) + lathe(light, 6, (2.05, 5), (2.05, 5.3))


def anchor_mast(hull: str, light: str) -> Solids:
    """Makes a mast that ends in a cradle under an anchor's beacon."""
    shaft = lathe(hull, 6, (2.2, 0), (1.6, 1), (0.7, 2), (0.45, 6.2), (1.2, 7), (0.15, 8))
    shaft += block(light, (1.7, 0.16, 4), z=2.1) + block(light, (0.16, 1.6, 4), z=2.1)
    return (
        shaft + lathe(light, 6, (1.3, 6.85), (1.3, 7.1)) + lathe(light, 6, (1.8, 0.9), (1.7, 1.1))
    )
