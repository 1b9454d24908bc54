"""The outlines of a tunnel: low walls, windows, a roof on ribs, and a portal at each mouth."""

from dataclasses import replace
from functools import cache

import numpy as np

from ...common.arrays import Floats
from ...sim.road.profile import SLAB_THICKNESS
from ...sim.road.roof import EAVES, RISE
from .outline import (
    LEFT_WALL,
    METER,
    NOT_DRAWN,
    ON_PROFILE,
    RIGHT_WALL,
    Outline,
    Surface,
    band_outline,
    cap_between,
    on_profile,
    plain_outline,
    strip_sides,
)

SILL, LINTEL = 1.5, 2.9  # m above the deck between which the sides are open
TRIM = 0.2  # m of neon along the top of the windows
# Degrees round the roof from its top. A strip of neon lies between the two that are close.
ANGLES = np.array([0, 11, 22, 33, 44, 46, 57, 68, 79, 90])
LIGHT = 45
RIB = (-0.05, SLAB_THICKNESS + 0.1)  # m behind the lining between which a rib lies
PORTAL = (0.2, 2.2)  # m behind the lining between which a portal lies; it has square shoulders
FOOT = -SLAB_THICKNESS - 0.05  # m above the deck at which ribs and portals end


def roofed(road: Outline) -> Outline:
    """A flat road's outline, with the tunnel's own walls and its roof."""
    floor = road.terms.copy()
    floor[..., METER] += SILL * (floor[..., LEFT_WALL] + floor[..., RIGHT_WALL])
    floor[..., LEFT_WALL:] = 0.0
    heights = LINTEL + TRIM, LINTEL
    outer, inner = _arch(SLAB_THICKNESS, *heights), _arch(0.0, *heights)
    half = np.where((ANGLES[:-1] < LIGHT) & (ANGLES[1:] > LIGHT), Surface.RAIL, Surface.WALL)
    half = np.append(half, [Surface.WALL, Surface.RAIL])
    face = np.concatenate([half[::-1], half, [Surface.RAIL]])
    count, first = len(outer), len(floor)
    numbers, sides = first + np.arange(count), strip_sides(np.linspace(0, 1, count))
    shares = np.where((face[:-1] == Surface.RAIL)[:, None], (0, 1), sides)
    smooth = np.pad(np.full(count - 2, True), 1)
    whole = plain_outline(
        np.concatenate([floor, outer, inner[::-1], outer[:1]]),
        np.concatenate([road.surfaces, [NOT_DRAWN], face, face]),
        road.middle,
        np.vstack([road.cap, cap_between(numbers, numbers[::-1] + count)]),
        np.vstack([road.shares[0], (0, 1), shares, (0, 1), shares, (0, 1)]),
    )
    return replace(whole, smooth=np.concatenate([road.smooth, smooth, smooth, [False]]))


def lining(across: Floats) -> Outline:
    """The outline of a tunnel's collider, whose windows are closed. `across` places its deck's
    points."""
    arch = _arch(0.0, 0.0)[::-1][1:]
    deck = on_profile(np.column_stack([across, 0 * across]))
    surfaces = np.repeat([Surface.DECK, Surface.WALL], [len(deck) - 1, len(arch)])
    shares = np.vstack([strip_sides(np.linspace(0, 1, n)) for n in (len(deck), len(arch) + 1)])
    no_cap = np.empty((0, 3), dtype=np.int64)
    return plain_outline(np.concatenate([deck, arch]), surfaces, len(deck) // 2, no_cap, shares)


@cache
def rib_outline() -> Outline:
    inner, outer = (_arch(depth, FOOT) for depth in RIB)
    return _band(inner, outer, Surface.RAIL)


@cache
def portal_outline() -> Outline:
    inner, outer = (_arch(depth, FOOT) for depth in PORTAL)
    angles = np.radians(np.concatenate([-ANGLES[:0:-1], ANGLES]))
    square = np.column_stack([np.sin(angles), np.cos(angles)])
    square /= np.abs(square).max(axis=1, keepdims=True)
    outer[1:-1, :, ON_PROFILE] = square * (1, RISE)
    outer[1:-1, :, METER] = square * PORTAL[1] + (0, EAVES)
    outline = _band(inner, outer, Surface.RAIL)
    surfaces = outline.surfaces.copy()
    surfaces[: len(inner)] = Surface.WALL
    return replace(outline, surfaces=surfaces, cap_surface=Surface.WALL)


def _band(inner: Floats, outer: Floats, surface: Surface) -> Outline:
    """A band over the road, which is closed at its feet."""
    band = band_outline(inner[::-1], outer[::-1], np.linspace(0, 1, len(inner)), surface)
    terms, surfaces = (
        np.concatenate([band.terms, band.terms[:1]]),
        np.full(len(band.terms), surface),
    )
    shares = np.vstack([band.shares[0], (0, 1)])
    return replace(
        plain_outline(terms, surfaces, band.middle, band.cap, shares), cap_surface=surface
    )


def _arch(depth: float, *heights: float) -> Floats:
    """The terms of a line `depth` m behind the lining, from left to right. On each side it goes on
    down the wall, with a point at each of the `heights`."""
    angles = np.radians(ANGLES)
    x, y = np.sin(angles).round(15), np.cos(angles).round(15)
    right = on_profile(np.vstack([np.column_stack([x, RISE * y]), [(1, 0)] * len(heights)]))
    outward = np.column_stack([RISE * x, y]) / np.hypot(RISE * x, y)[:, None]
    right[:, :, METER] = np.vstack([outward * depth + (0, EAVES), [(depth, h) for h in heights]])
    return np.concatenate([right[:0:-1] * np.array([[-1], [1]]), right])
