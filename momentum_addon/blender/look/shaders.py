"""The shaders of the road, of what stands on it and of the cars. All take a color and strength."""

from ...track.ribbon.settings import TILE
from . import deck_pattern as pattern
from .graph import Graph, Wire
from .palettes import WHITE
from .patterns import color_and_strength, distance, gloss, pixel_size, seconds, stripes

PULSE_SPACING = 16  # tiles


def _uv(g: Graph) -> list[Wire]:
    return g.source("TexCoord", "UV").xyz()[:2]


def _place(g: Graph) -> list[Wire]:
    return g.source("TexCoord", "Object").xyz()


def _cover(g: Graph, lines: pattern.Stripes, position: Wire, blur: Wire) -> Wire:
    period, middle, share = lines
    return g.call(stripes, (position - middle) / period, share, blur / period)


def deck(g: Graph) -> None:
    color, strength = color_and_strength(g)
    (u, v), (across, along) = _uv(g), pixel_size(g, TILE)
    width = g.input("Line Width", pattern.LINE_WIDTH, "DISTANCE") / TILE
    grid = g.call(stripes, u, width, across).at_least(g.call(stripes, v, width, along))
    lanes = _cover(g, pattern.LANES, u, across) * _cover(g, pattern.DASHES, v, along)
    marks = lanes * g.input("Lane Marks", 1.0)
    wash = distance(g).fade(60.0, 700.0, pattern.NEAR_WASH, pattern.FAR_WASH)
    light = g.light((color, grid + wash), (g.mix(pattern.MARK_WHITENESS, color, WHITE), marks))
    lacquer = g.call(gloss, g.input("Gloss", 0.3), g.input("Roughness", 0.08))
    g.output("Shader", g.add(lacquer, g.emission(light, strength)))


def strip(g: Graph) -> None:
    """Shades a strip of light. It is brighter far away, where it is thinner than a pixel."""
    color, strength = color_and_strength(g)
    phase = (_uv(g)[1] - seconds(g, 30.0) / TILE) / PULSE_SPACING
    pulse = phase.fraction() ** 8.0 * g.input("Pulse", 1.0)
    gain = distance(g).fade(60.0, 900.0, 1.0, 1.6)
    g.output(
        "Shader", g.emission(g.light((color, pulse + 1.0), (WHITE, pulse * 0.2)), strength * gain)
    )


def wall(g: Graph) -> None:
    color, strength = color_and_strength(g)
    (u, v), (across, along) = _uv(g), pixel_size(g, TILE)
    grid = g.call(stripes, v, 0.035, along).at_least(g.call(stripes, u * 0.5, 0.035, across * 0.5))
    ribs = grid * g.input("Ribs", 4.0)
    wash = distance(g).fade(200.0, 900.0, 0.02, 0.5)
    louvers = g.call(stripes, u * 10.0, 0.15, across * 10.0) * 0.12
    g.output(
        "Shader",
        g.add(g.call(gloss, 0.2, 0.25), g.emission(color, (ribs + louvers + wash) * strength)),
    )


def chevrons(g: Graph) -> None:
    color, strength = color_and_strength(g)
    x, y, _ = _place(g)
    phase = (y + abs(x) * 0.8 - seconds(g, 7.0)) * 0.4
    arrows = g.call(stripes, phase, 0.4, pixel_size(g, 2.5)[1])
    g.output("Shader", g.emission(color, (arrows * 9.0 + 0.15) * strength))


def shimmer(g: Graph) -> None:
    color, strength = color_and_strength(g)
    x, y, z = _place(g)
    clock = seconds(g, 1.0)
    wave = ((z - abs(x) + y) * 0.9 - clock * 6.0).sine() * (x * 2.3 + z * 3.1 + clock * 9.0).sine()
    g.output("Shader", g.emission(color, (wave * g.input("Shimmer", 0.6) + 1.0) * strength))


def paint(g: Graph) -> None:
    """Shades paint, lit a little from within so that it keeps its shape under a night sky."""
    color, strength = color_and_strength(g)
    normal = g.source("TexCoord", "Normal")
    lit = g.vector("DOT_PRODUCT", normal, (0.35, -0.15, 0.92)).fade(-0.2, 1.0, 0.25, 1.0) ** 3.0
    g.output("Shader", g.add(g.call(gloss, 0.8, 0.15), g.emission(color, lit * strength)))


def flame(g: Graph) -> None:
    """Shades a flame that runs a meter back from its origin, from white-hot to nothing."""
    color, strength = color_and_strength(g)
    y = _place(g)[1]
    left = y.fade(-1.0, 0.0)
    flicker = (y * 22.0 + seconds(g, 1.0) * 55.0).sine() * g.input("Flicker", 0.25) + 1.0
    g.output("Shader", g.haze(g.mix(left**8.0 * 0.4, color, WHITE), left**2.0 * flicker * strength))


def sparks(g: Graph) -> None:
    """Shades streaks that fan out from the origin, with embers that fly outward along each."""
    color, strength = color_and_strength(g)
    place = g.source("TexCoord", "Object")
    reach = g.vector("LENGTH", place)
    offset = g.vector("DOT_PRODUCT", g.vector("NORMALIZE", place), (5.0, 3.0, 7.0))
    ember = (reach * 0.6 + offset - seconds(g, 1.0) * 7.0).fraction() ** 4.0
    g.output("Shader", g.haze(color, ember * reach.fade(0.0, 4.5, 1.0, 0.1) * strength))


def hologram(g: Graph) -> None:
    color, strength = color_and_strength(g)
    scan = g.call(stripes, _place(g)[2] * 9.0 - seconds(g, 1.0), 0.5, 0.3) * 0.5 + 0.5
    g.output(
        "Shader", g.haze(color, (g.source("LayerWeight", "Facing") ** 2.0 + 0.2) * scan * strength)
    )
