"""The themes: which models each has, and the settings that place them."""

from collections.abc import Callable, Sequence
from math import hypot, pi
from random import Random
from typing import NamedTuple

import numpy as np

from ...look.graph import Shader
from ...look.themes import air, city, coast, orbit, skies, trackside
from ...look.themes.meshing import Relief
from ...look.themes.paints import PAINTS
from ...look.themes.shapes import Solids
from ...properties.fields import EnumItems
from .land import BEACH, islands
from .plot import BEND_RADIUS, SHEET_REACH, Plot, ThemePart

STREET_DROP, SEA_DROP = 26.0, 8.0  # m below the lowest road
VIEW_DISTANCE = 20_000.0  # m
PAST_WALL = 0.9  # m from an edge to what stands on it
PIPE_RING = 1.4  # widths; the radius of a ring that is clear of a pipe
OUTER_RING = 12.0  # m more, so that a ring also clears the cars on an outer pipe


class Theme(NamedTuple):
    sky: Shader
    air: air.Air
    parts: Callable[[Plot, Random], list[ThemePart]]
    needs_ground: bool = True


def _repeat(name: str, models: Sequence[Solids | Relief], **settings: object) -> ThemePart:
    usual = {"keeps_clear": True, "use_variants": len(models) > 1, "offset": 0}
    return ThemePart("repeats", name, models, usual | settings)


def _scattered(
    name: str,
    models: Sequence[Solids | Relief],
    spacing: float,
    near: float,
    far: float,
    **more: object,
) -> ThemePart:
    """A repeat that is scattered from `near` to `far` meters beside the road."""
    usual = {"is_on_ground": True, "random_size": 0.25}
    return _repeat(name, models, spacing=spacing, offset=near, band=far - near, **usual | more)


def _on_edges(
    plot: Plot, name: str, model: Solids, spacing: float, **more: object
) -> list[ThemePart]:
    """A repeat along the edges, on the straights by default; or nothing on a pipe, which has no
    edges."""
    usual: dict[str, object] = {"offset": PAST_WALL, "is_mirrored": True, "skips_modules": True}
    usual |= {"where": "STRAIGHTS", "bend_radius": 1.1 * BEND_RADIUS}
    part = _repeat(name, [model], spacing=spacing, **usual | more)
    return [] if plot.is_pipe else [part]


def _corner_boards(plot: Plot, frame: str, light: str) -> list[ThemePart]:
    board = trackside.corner_board(frame, light)
    return _on_edges(plot, "Corner Boards", board, 26, where="OUTSIDE", bend_radius=BEND_RADIUS)


def _over_road(
    plot: Plot, name: str, models: list[Solids], spacing: float, **more: object
) -> ThemePart:
    if plot.is_pipe:
        middle = -0.5 if plot.track.settings.profile.is_outer else 0.46
        models = [model.moved(z=middle * plot.width) for model in models]
    usual = {"side": "CENTER", "source_width": plot.width, "skips_modules": True}
    return _repeat(name, models, spacing=spacing, **usual | more)


def _pipe_ring(plot: Plot) -> float:
    return max(PIPE_RING * plot.width, 13) + OUTER_RING * plot.track.settings.profile.is_outer


def _tunnels(*models: Solids, width: float) -> list[ThemePart]:
    return [
        ThemePart("modules", f"Light Tunnel {number}", [model], {"source_width": width})
        for number, model in enumerate(models, 1)
    ]


def _mounts(hull: str, light: str) -> ThemePart:
    return _repeat("Anchor Mounts", [trackside.anchor_mount(hull, light)], side="ANCHORS")


def _masts(hull: str, light: str) -> ThemePart:
    mast = trackside.anchor_mast(hull, light)
    return ThemePart("supports", "Anchor Masts", [mast], {"under": "ANCHORS"})


def _sheet(plot: Plot, name: str, paint: str, level: float) -> ThemePart:
    """Flat ground to the horizon."""
    cells, tile = 8, PAINTS[paint].tile_size
    tiles = int(2 * (plot.radius + SHEET_REACH) / cells / tile)
    flat = Relief(paint, np.zeros((cells + 1, cells + 1)), tiles * tile, tiles)
    return ThemePart("terrains", name, [flat], {"is_fitted": False}, plot.centered_at(level))


def _city(plot: Plot, rng: Random) -> list[ThemePart]:
    width, height = plot.width, plot.headroom
    gates = (
        [city.collar(_pipe_ring(plot))] if plot.is_pipe else city.gantries(width, height + 1.5, rng)
    )
    return [
        _sheet(plot, "Streets", "STREETS", plot.lowest - STREET_DROP),
        *_tunnels(*(city.tunnel(width, height, neon) for neon in ("AMBER", "CYAN")), width=width),
        ThemePart("supports", "Pillars", [city.pillar(width)], {"spacing": 55}),
        _masts("STEEL", "AMBER"),
        _mounts("STEEL", "AMBER"),
        *_on_edges(plot, "Street Lights", city.street_light(), 36),
        *_corner_boards(plot, "SOOT", "AMBER"),
        _over_road(plot, "Gantries", gates, 110 if plot.is_pipe else 230),
        # Towers and low blocks are one repeat, so that they never overlap.
        _scattered("Buildings", city.towers(rng) + city.low_blocks(rng), 56, 30, 310, chance=0.92),
        _scattered(
            "Skyscrapers", city.skyscrapers(rng), 250, 330, 1500, chance=0.7, random_size=0.35
        ),
        _scattered(
            "Airships", city.airships(rng), 480, 0, 200, height=250, random_turn=pi, chance=0.7
        ),
    ]


def _coast(plot: Plot, rng: Random) -> list[ThemePart]:
    width, height, sea = plot.width, plot.headroom, plot.lowest - SEA_DROP
    gates = (
        [coast.collar(_pipe_ring(plot))]
        if plot.is_pipe
        else coast.arches(width, height + 2 + plot.rim)
    )
    ashore = {"above": "GROUND", "least_height": float(plot.origin[2]) + sea + BEACH / 2}
    ashore = {} if plot.has_ground else ashore  # there is no sea
    neons = (coast.SUNSET, ("MINT", "CYAN", "ICE"))
    return [
        _sheet(plot, "Sea", "SEA", sea),
        # Piers hold the road up. An embankment of such large faces could hide an anchor.
        ThemePart("terrains", "Land", [islands(plot, sea)], {"max_fill": 0}, plot.centered_at(sea)),
        *_tunnels(*(coast.tunnel(width, height, own) for own in neons), width=width),
        ThemePart("supports", "Piers", [coast.pier(width)], {"spacing": 42}),
        _masts("STUCCO", "AMBER"),
        _mounts("BARK", "AMBER"),
        *_on_edges(plot, "Planters", coast.planter(rng), 44),
        *_corner_boards(plot, "BARK", "MINT"),
        _over_road(plot, "Arches", gates, 150, where="STRAIGHTS", bend_radius=260),
        _scattered("Palms", coast.palms(rng), 18, 8, 70, chance=0.55, random_turn=pi, **ashore),
        _scattered(
            "Hotels", coast.hotels(rng), 130, 50, 150, chance=0.6, random_size=0.1, **ashore
        ),
        _scattered("Lighthouses", [coast.lighthouse()], 380, 70, 300, chance=0.5),
        _scattered(
            "Mountains",
            coast.mountains(rng),
            640,
            900,
            2500,
            chance=0.4,
            random_turn=pi,
            random_size=0.4,
        ),
    ]


def _orbit(plot: Plot, rng: Random) -> list[ThemePart]:
    width, height = plot.width, plot.headroom
    rise = 0 if plot.is_pipe else 3.2
    radius = (
        _pipe_ring(plot)
        if plot.is_pipe
        else max(hypot(width / 2 + 3, 7 + 1.3 * plot.rim), height + 2)
    )
    rings = [
        *(orbit.ring(radius, neon) for neon in ("ICE", "CYAN", "ICE", "CYAN")),
        orbit.great_ring(radius),
    ]
    adrift = {"is_on_ground": False, "random_turn": pi}
    far = 4500 + 2.5 * plot.radius
    x, y, z = plot.middle + far * np.array([-0.42, 0.87, 0.27])
    return [
        ThemePart(
            "terrains",
            "Planet",
            [orbit.planet()],
            {"is_fitted": False},
            (x, y, z),
            (0.3, 0.35, 0.0),
            0.3 * far,
        ),
        *_tunnels(*(orbit.tunnel(width, height, neon) for neon in ("ICE", "AMBER")), width=width),
        _mounts("CERAMIC", "AMBER"),
        *_on_edges(plot, "Fins", orbit.edge_fin(), 28),
        *_corner_boards(plot, "ALLOY", "AMBER"),
        _over_road(plot, "Rings", [ring.moved(z=rise) for ring in rings], 85),
        _scattered(
            "Satellites",
            orbit.satellites(),
            105,
            25,
            130,
            chance=0.6,
            height=12,
            random_height=30,
            random_lean=1.2,
            **adrift,
        ),
        _scattered(
            "Asteroids",
            orbit.asteroids(rng),
            125,
            70,
            600,
            chance=0.45,
            random_height=130,
            random_lean=pi,
            random_size=0.5,
            **adrift,
        ),
        _scattered(
            "Stations",
            orbit.stations(),
            740,
            330,
            1600,
            size=1.45,
            chance=0.8,
            height=170,
            random_height=140,
            random_lean=0.6,
            **adrift,
        ),
    ]


THEME_ITEMS: EnumItems = (
    ("CITY", "City", "Towers, signs, gantries and light tunnels, at night", 0),
    ("COAST", "Coast", "Palms, wireframe mountains and water, at sunset", 1),
    ("ORBIT", "Orbit", "Rings, stations and asteroids, over a planet", 2),
)
# The parts of different themes that stand in one place, besides those that share a name.
COUNTERPARTS = (
    ("Street Lights", "Planters", "Fins"),
    ("Gantries", "Arches", "Rings"),
    ("Pillars", "Piers"),
    ("Buildings", "Hotels"),
    ("Skyscrapers", "Mountains"),
)
THEMES = {
    "CITY": Theme(skies.city_sky, air.CITY_AIR, _city),
    "COAST": Theme(skies.coast_sky, air.COAST_AIR, _coast),
    "ORBIT": Theme(skies.orbit_sky, air.ORBIT_AIR, _orbit, needs_ground=False),
}
