"""The stage's shaders."""

from math import radians

from .graph import Graph, Wire
from .patterns import PIXEL, distance, stripes

SOFT = 0.0012  # rad over which an outline fades


def sky(g: Graph) -> None:
    zenith, dusk = g.input("Zenith", (0.003, 0.001, 0.016)), g.input("Dusk", (0.07, 0.004, 0.17))
    horizon = g.input("Horizon", (0.75, 0.025, 0.26))
    view = g.vector("NORMALIZE", g.source("TexCoord", "Generated"))
    turned = turned_view(g, view)
    x, y, z = turned.xyz()
    sunward = y.fade(-0.3, 1.0) ** 3.0
    height = abs(z)
    glow = height.fade(0.0, 0.3, 1.0, 0.0) ** 4.0 * (sunward * 0.7 + 0.3)
    air = g.light((zenith, 1.0), (dusk, height.fade(0.0, 0.65, 1.0, 0.0) ** 3.0), (horizon, glow))

    size = g.input("Sun Size", radians(21), "ANGLE") * 0.5
    disc, sun, foot, halo = striped_sun(g, x, y, z, size)
    night = stars(g, view) * z.fade(0.06, 0.4) * g.input("Stars", 1.0)
    above = g.mix(disc, g.light((air, 1.0), (foot, halo), ((0.8, 0.8, 1.0), night)), sun)

    valley = (abs(x) - y.at_most(0.0)).fade(0.03, 0.45, 0.12, 1.0) * g.input("Mountains", 1.0)
    compass = g.vector("NORMALIZE", g.vector("MULTIPLY", turned, (1.0, 1.0, 0.0)))
    noise = g.node("TexNoise", compass, 6.0, 3.0, 0.5)[0]
    below_ridge = noise.fade(0.3, 0.8, 0.004, 0.11) * valley - z
    rim = below_ridge.fade(0.0, 0.004, 0.25, 0.0)
    mist = height.fade(0.0, 0.05, 1.0, 0.0) ** 3.0 * (sunward * 0.25 + 0.1)
    glitter = abs(x / size).fade(0.0, 1.3, 1.0, 0.0) ** 2.0 * z.fade(-0.3, 0.0) ** 4.0
    glitter = glitter * sunward * z.fade(-SOFT, 0.0, 0.3, 0.0)
    land = g.light(
        (zenith, 0.6), (dusk, z.fade(-0.4, 0.0) ** 3.0 * 0.25), (horizon, mist + rim + glitter)
    )
    g.output("Shader", g.node("Background", g.mix(below_ridge.fade(-SOFT, 0.0), above, land))[0])


def turned_view(g: Graph, view: Wire | None = None) -> Wire:
    """Gives the line of sight, turned so that the Sun Direction is along Y."""
    view = view or g.vector("NORMALIZE", g.source("TexCoord", "Generated"))
    heading = g.input("Sun Direction", 0.0, "ANGLE")
    return g.node("VectorRotate", view, None, heading, rotation_type="Z_AXIS", invert=True)[0]


def striped_sun(g: Graph, x: Wire, y: Wire, z: Wire, size: Wire) -> tuple[Wire, Wire, Wire, Wire]:
    """Gives the disc's cover and color, and its halo's color and strength."""
    rise = z / size - 0.6  # from the sun's middle, in its radii
    out = g.vector("LENGTH", g.node("CombineXYZ", x / size, rise, y.at_most(0.0) * 100.0)[0])
    slits = g.call(stripes, rise * 7.0, rise.fade(-0.7, 0.55, 0.55, 0.0), 0.05)
    disc = out.fade(0.994, 1.0, 1.0, 0.0) * slits.fade(0.0, 1.0, 1.0, 0.0)
    top, foot = g.input("Sun Top", (1.0, 0.72, 0.06)), g.input("Sun Foot", (1.0, 0.02, 0.24))
    sun = g.light((g.mix(rise.fade(-0.5, 1.0) ** 1.6, foot, top), 1.25))
    halo = out.fade(0.8, 2.2, 1.0, 0.0) ** 3.0 * 0.22
    return disc, sun, foot, halo


def stars(g: Graph, view: Wire) -> Wire:
    away, chance = g.node("TexVoronoi", view, 70.0)[:2]
    return away.fade(0.02, 0.1, 1.0, 0.0) * chance.xyz()[0] ** 3.0 * 1.6


def floor(g: Graph) -> None:
    """Draws lines of light over the sky's ground, so the floor has no edge and hides no road."""
    color, strength = g.input("Color", (0.0, 0.0, 0.0)), g.input("Strength", 1.0)
    spacing = g.input("Spacing", 40.0, "DISTANCE")
    *place, _ = g.source("NewGeometry", "Position").xyz()
    *slant, drop = g.source("NewGeometry", "Incoming").xyz()
    pixel, drop = distance(g) * PIXEL / spacing, abs(drop).at_least(0.002)
    first, second = (
        g.call(stripes, along / spacing, 0.014, pixel * (abs(tilt) / drop).at_least(1.0))
        for along, tilt in zip(place, slant, strict=True)
    )
    inside = g.vector("LENGTH", g.source("TexCoord", "Object")).fade(0.15, 1.0, 1.0, 0.0) ** 2.0
    g.output("Shader", g.haze(color, first.at_least(second) * inside * strength))
