"""Colors, in linear RGB."""

from typing import NamedTuple

Color = tuple[float, float, float]
WHITE = (1.0, 1.0, 1.0)


class Palette(NamedTuple):
    """A track's colors, in the order of a chunk's material slots."""

    deck: Color
    edge: Color
    wall: Color
    rail: Color


PALETTES = {
    "SUNSET": Palette((0.3, 0.06, 1.0), (0.0, 0.65, 1.0), (0.35, 0.02, 0.7), (1.0, 0.015, 0.35)),
    "LASER": Palette((0.0, 0.22, 1.0), (0.25, 0.85, 1.0), (0.0, 0.15, 0.8), (0.0, 0.17, 1.0)),
    "EMBER": Palette((1.0, 0.05, 0.04), (1.0, 0.45, 0.02), (0.7, 0.02, 0.08), (1.0, 0.07, 0.01)),
    "ARCADE": Palette((0.0, 0.55, 0.2), (0.5, 1.0, 0.02), (0.0, 0.35, 0.2), (0.0, 1.0, 0.1)),
    "MIAMI": Palette((1.0, 0.05, 0.45), (1.0, 0.15, 0.5), (0.0, 0.4, 0.5), (0.0, 0.9, 0.7)),
}

RACERS: tuple[Color, ...] = (
    (0.0, 0.7, 1.0),
    (1.0, 0.04, 0.45),
    (1.0, 0.7, 0.03),
    (0.05, 1.0, 0.25),
    (1.0, 0.22, 0.02),
    (0.4, 0.15, 1.0),
    (1.0, 0.03, 0.03),
    (0.8, 0.8, 0.9),
)
