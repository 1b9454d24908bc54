"""Each theme's atmosphere: the colors that its sky shows and that its models fade into."""

from typing import NamedTuple

from ..graph import Graph, Wire
from ..palettes import Color


class Air(NamedTuple):
    zenith: Color
    dusk: Color  # added low in the sky
    horizon: Color  # added lower still, and most toward the sun
    haze_distance: float  # m at which a model has faded by two thirds
    shade: Color  # the light on faces that are turned from the sun
    mist: Color = (0.0, 0.0, 0.0)  # a glow at the foot of buildings


CITY_AIR = Air(
    zenith=(0.001, 0.003, 0.012),
    dusk=(0.008, 0.075, 0.15),
    horizon=(0.025, 0.13, 0.13),
    haze_distance=1150,
    shade=(0.3, 0.45, 0.6),
    mist=(0.05, 0.014, 0.004),
)
COAST_AIR = Air(
    zenith=(0.0, 0.04, 0.15),
    dusk=(0.75, 0.055, 0.02),
    horizon=(0.8, 0.45, 0.0),
    haze_distance=12_000,
    shade=(0.25, 0.2, 0.5),
)
ORBIT_AIR = Air(
    zenith=(0.001, 0.002, 0.008),
    dusk=(0.0, 0.0, 0.0),
    horizon=(0.0, 0.0, 0.0),
    haze_distance=4500,
    shade=(0.14, 0.22, 0.42),
)


def air_color(g: Graph, air: Air, view: Wire) -> Wire:
    """Gives the clear sky in a direction. The sun is toward Y."""
    _, y, z = view.xyz()
    low = abs(z).fade(0.0, 0.65, 1.0, 0.0) ** 3.0
    glow = abs(z).fade(0.0, 0.36, 1.0, 0.0) ** 3.0 * (y.fade(-0.6, 1.0) ** 2.5 * 0.75 + 0.25)
    zenith, dusk, horizon = (g.input(name.title(), getattr(air, name)) for name in Air._fields[:3])
    return g.light((zenith, 1.0), (dusk, low), (horizon, glow))
