"""The themes' skies. Each has its main feature toward the Sun Direction."""

from math import cos, radians, sin, tau

from ....sim.base.vec import Vec
from ..graph import Graph, Wire
from ..patterns import stripes
from ..sky import SOFT, stars, striped_sun, turned_view
from .air import CITY_AIR, COAST_AIR, ORBIT_AIR, air_color
from .scenery_shaders import LIGHT, water_sheen

MOON = (0.0, cos(radians(21)), sin(radians(21)))
FAR_MOON = (0.8789, 0.3912, 0.2729)  # toward the orbit theme's moon, clear of its planets
PLANET_BELOW = (-0.25, -0.48, -0.841)  # toward its middle
PLANET_SIZE = sin(radians(72))  # its radius, over the distance to its middle
MOON_SIZE = 0.15


def _noise(g: Graph, place: Wire, scale: Vec, detail: float = 3.0) -> Wire:
    return g.node("TexNoise", g.vector("MULTIPLY", place, scale), 1.0, detail, 0.58)[0]


def _overhead(g: Graph, view: Wire) -> Wire:
    """Gives where a line of sight meets a layer of cloud."""
    return g.vector("SCALE", view, (abs(view.xyz()[2]) + 0.12) ** -1.0)


def city_sky(g: Graph) -> None:
    view = turned_view(g)
    x, y, z = view.xyz()
    air, bearing = air_color(g, CITY_AIR, view), g.math("ARCTAN2", x, y) / tau
    away = g.vector("DISTANCE", view, MOON) / (g.input("Moon Size", radians(13), "ANGLE") * 0.5)
    seas = _noise(g, view, (17, 17, 17)).fade(0.4, 0.62, 0.5, 0.85)
    moon = away.fade(0.985, 1.0, seas, 0.0) + away.fade(0.6, 4.0, 1.0, 0.0) ** 4.0 * 0.12
    cloud = _noise(g, _overhead(g, view), (0.7, 1.3, 0), 4.0).fade(0.46, 0.75) * z.fade(0.03, 0.25)
    beams = [
        g.call(stripes, (bearing + z * lean) * count + 0.3, z * 0.05 + 0.008, z * 0.06 + 0.004)
        for count, lean in ((3.0, 0.07), (4.0, -0.09))
    ]
    searchlights = (beams[0] + beams[1]) * z.fade(0.0, 0.75, 1.0, 0.0) ** 2.0 * z.fade(0.0, 0.05)
    color = g.light(
        (air, 1.0),
        (g.input("Moon", (0.75, 0.9, 1.0)), moon * cloud.fade(0.0, 0.9, 1.0, 0.15)),
        (g.input("Clouds", (0.06, 0.028, 0.03)), cloud),
        ((0.04, 0.09, 0.12), searchlights * g.input("Searchlights", 1.0)),
    )
    for count, tallest, shade in ((310.0, 0.06, 0.9), (170.0, 0.085, 0.78)):
        chance = g.node("TexWhiteNoise", (bearing * count).floor(), noise_dimensions="1D")[0]
        is_tower = (chance**3.0 * tallest + 0.012 - z).fade(0.0, SOFT) * z.fade(0.0, 0.02)
        color = g.mix(is_tower, color, g.light((air, shade)))
    g.output("Shader", g.node("Background", color)[0])


def coast_sky(g: Graph) -> None:
    """Shades a sunset, and its reflection below the horizon, so that the sea has no visible
    edge."""
    view = turned_view(g)
    x, y, z = view.xyz()
    size = g.input("Sun Size", radians(24), "ANGLE") * 0.5
    disc, sun, foot, halo = striped_sun(g, x, y, abs(z), size)
    night = stars(g, view) * z.fade(0.35, 0.8) * g.input("Stars", 0.6)
    clear = g.light((air_color(g, COAST_AIR, view), 1.0), (foot, halo), ((0.8, 0.9, 1.0), night))
    streaks = _noise(g, view, (2.2, 2.2, 26), 4.0)
    cloud = streaks.fade(0.53, 0.62) * z.fade(0.05, 0.14) * z.fade(0.22, 0.5, 0.85, 0.0)
    lining = g.light((g.input("Clouds", (1.0, 0.27, 0.17)), y.fade(-1.0, 1.0, 0.55, 1.0)))
    clouds = g.mix(streaks.fade(0.55, 0.68), lining, (0.17, 0.03, 0.17))
    color = g.mix(cloud, g.mix(disc, clear, sun), clouds)
    g.output("Shader", g.node("Background", color, z.fade(-SOFT, 0.0, water_sheen(abs(z)), 1.0))[0])


def _globe(g: Graph, view: Wire, middle: Vec, size: float) -> tuple[Wire, Wire]:
    """Gives the approximate angle from a globe's outline out to the line of sight, and the point
    seen on the globe, measured from its middle."""
    toward, limb = g.vector("DOT_PRODUCT", view, middle), (1 - size**2) ** 0.5
    reach = toward - (toward * toward - limb**2).at_least(0.0) ** 0.5
    seen = g.vector("SUBTRACT", g.vector("SCALE", view, reach), middle)
    return (toward - limb) / -size, seen


def orbit_sky(g: Graph) -> None:
    view = turned_view(g)
    belt = abs(g.vector("DOT_PRODUCT", view, (0.1, -0.42, 0.9))).fade(0.0, 0.55, 1.0, 0.0) ** 2.0
    wisps = _noise(g, view, (2.6, 2.6, 2.6), 5.0).fade(0.36, 0.8) ** 2.0 * belt
    from_sun = g.vector("DISTANCE", view, LIGHT)
    space = g.light(
        (g.input("Zenith", ORBIT_AIR.zenith), 1.0),
        (g.input("Nebula", (0.02, 0.2, 0.3)), wisps),
        ((1.0, 0.3, 0.08), wisps**3.0),
        ((0.004, 0.014, 0.04), belt),
        ((0.9, 0.95, 1.0), stars(g, view) * (belt + 0.8) * g.input("Stars", 1.0)),
        ((1.0, 0.85, 0.6), from_sun.fade(0.016, 0.02, 6.0, 0.0) + (from_sun * 45.0 + 1.0) ** -2.0),
    )

    over_moon, crust = _globe(g, view, FAR_MOON, MOON_SIZE)
    phase = g.vector("DOT_PRODUCT", crust, (0.1, -0.9, 0.4)).fade(-0.02, MOON_SIZE, 0.015, 1.0)
    craters = _noise(g, crust, (28, 28, 28), 5.0).fade(0.38, 0.62, 0.4, 1.0)
    moon = g.light((g.input("Moon", (0.75, 0.42, 0.27)), phase * craters))
    space = g.mix(over_moon.fade(-SOFT, SOFT), moon, space)

    over_limb, ground = _globe(g, view, PLANET_BELOW, PLANET_SIZE)
    land = _noise(g, ground, (11, 11, 11), 6.0).fade(0.53, 0.545)
    cloud = _noise(g, ground, (22, 38, 30), 6.0).fade(0.5, 0.68)
    day = g.vector("DOT_PRODUCT", ground, LIGHT).fade(0.1, 0.5, 0.05, 1.0)
    desert = _noise(g, ground, (45, 45, 45), 5.0).fade(0.42, 0.7)
    soil = g.mix(desert, g.input("Land", (0.012, 0.04, 0.025)), (0.16, 0.11, 0.05))
    surface = g.mix(land, g.input("Ocean", (0.003, 0.03, 0.13)), soil)
    towns = _noise(g, ground, (330, 330, 330), 2.0).fade(0.63, 0.75) * land * day.fade(0.4, 0.06)
    planet = g.light((g.mix(cloud, surface, (0.4, 0.48, 0.58)), day), ((1.0, 0.45, 0.1), towns))
    glow = over_limb.fade(-0.22, 0.0) ** 4.0 * over_limb.fade(0.0, 0.06, 1.0, 0.0) ** 4.0
    color = g.light(
        (g.mix(over_limb.fade(-SOFT, SOFT), planet, space), 1.0),
        (g.input("Atmosphere", (0.07, 0.36, 1.0)), glow * (day * 0.7 + 0.2)),
    )
    g.output("Shader", g.node("Background", color)[0])
