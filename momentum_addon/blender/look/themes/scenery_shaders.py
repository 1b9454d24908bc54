"""The shaders of the themes' models. They light themselves, so they need no lamp, have no noise,
and look the same in every renderer."""

from math import e

from ..graph import Graph, Wire
from ..palettes import WHITE
from ..patterns import color_and_strength, distance, pixel_size, stripes
from .air import CITY_AIR, air_color
from .textures import LINE_WIDTH

LIGHT = (0.8, -0.42, 0.43)  # the direction toward the sun
SUNLIGHT = (1.0, 0.93, 0.82)
MIST_HEIGHT = 45.0  # m over a model's origin


def _height(g: Graph) -> Wire:
    place, origin = g.source("NewGeometry", "Position"), g.source("ObjectInfo", "Location")
    return g.vector("SUBTRACT", place, origin).xyz()[2]


def _lit(g: Graph, color: Wire) -> Wire:
    facing = g.vector("DOT_PRODUCT", g.source("NewGeometry", "Normal"), LIGHT)
    shade = g.light((g.input("Shade", WHITE), facing.fade(-1.0, 0.0, 0.5, 1.0)))
    return g.vector("MULTIPLY", color, g.mix(facing.fade(0.0, 0.9), shade, SUNLIGHT))


def _clearness(g: Graph) -> Wire:
    return g.math("POWER", 1 / e, distance(g) / g.input("Haze Distance", 1000.0, "DISTANCE"))


def _hazy(g: Graph, color: Wire, strength: Wire) -> Wire:
    view = g.vector("SCALE", g.source("NewGeometry", "Incoming"), -1.0)
    return g.emission(
        g.mix(_clearness(g), air_color(g, CITY_AIR, view), g.light((color, strength)))
    )


def _mist(g: Graph) -> tuple[Wire, Wire]:
    return g.input("Mist", (0.0, 0.0, 0.0)), _height(g).fade(0.0, MIST_HEIGHT, 1.0, 0.0) ** 3.0


def _grid(g: Graph) -> Wire:
    """Gives a line on each whole U and V."""
    u, v, _ = g.source("TexCoord", "UV").xyz()
    across, along = pixel_size(g, 1.0)
    blur = (across * along) ** 0.5 * 1.5 / g.input("Cell", 16.0, "DISTANCE")
    return g.call(stripes, u, LINE_WIDTH, blur).at_least(g.call(stripes, v, LINE_WIDTH, blur))


def matte(g: Graph) -> None:
    color, strength = color_and_strength(g)
    g.output("Shader", _hazy(g, _lit(g, color), strength))


def neon(g: Graph) -> None:
    g.output("Shader", _hazy(g, *color_and_strength(g)))


def tiled(g: Graph) -> None:
    """Shades windows, streets or panels from an image, which Solid shading and exports share."""
    color, strength = color_and_strength(g)
    lights = g.vector("MULTIPLY", g.input("Tile", WHITE), color)
    g.output("Shader", _hazy(g, g.light((_lit(g, lights), 1.0), _mist(g)), strength))


def wire(g: Graph) -> None:
    """Shades dark facets between lines of light, which change color from shore to summit."""
    color, strength = color_and_strength(g)
    height = _height(g)
    summit = g.input("Summit", (1.0, 0.12, 0.45))
    lines = g.mix(height.fade(0.0, g.input("Summit Height", 120.0, "DISTANCE")), color, summit)
    surf = height.fade(0.15, 0.7, 0.6, 0.0)
    rock = g.input("Rock", (0.008, 0.016, 0.1))
    g.output("Shader", _hazy(g, g.light((_lit(g, rock), 1.0), (lines, _grid(g) + surf)), strength))


def water_sheen(slant: Wire) -> Wire:
    """Gives the share of light that water reflects. `slant` is 0 at the horizon and 1 below."""
    return slant.fade(0.0, 1.0, 1.0, 0.0) ** 9.0 * 0.62 + 0.06


def water(g: Graph) -> None:
    color, strength = color_and_strength(g)
    place = g.vector("MULTIPLY", g.source("NewGeometry", "Position"), (0.025, 0.11, 0.0))
    swell = g.vector("SUBTRACT", g.node("TexNoise", place, 1.0, 1.5)[1], (0.5, 0.5, 0.5))
    near = distance(g).fade(100.0, 3000.0, 1.0, 0.0) ** 2.0
    normal = g.vector(
        "NORMALIZE", g.light(((0, 0, 1), 1.0), (swell, near * g.input("Waves", 0.16)))
    )
    sheen = water_sheen(abs(g.source("NewGeometry", "Incoming").xyz()[2]))
    mirror = g.node("BsdfAnisotropic", sheen, 0.06)[0]
    g.tree.links.new(normal.socket, mirror.socket.node.inputs["Normal"])
    depths = sheen.fade(0.06, 0.68, 0.16, 0.0) * distance(g).fade(3000.0, 6000.0, 1.0, 0.0)
    g.output("Shader", g.add(mirror, g.emission(color, (_grid(g) * near + depths) * strength)))
