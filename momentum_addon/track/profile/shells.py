"""The outline of each profile: its deck, walls, underside and rails."""

from functools import cache, lru_cache
from math import ceil

import numpy as np

from ...common.arrays import Bools, Floats, Ints
from ...sim.road.profile import SLAB_THICKNESS
from . import tunnel
from .blends import resampled, sheet_of
from .outline import (
    FLAT_ROAD,
    LEFT_OPENING,
    LEFT_WALL,
    METER,
    NOT_DRAWN,
    RIGHT_OPENING,
    RIGHT_WALL,
    STRIP_WIDTH,
    TERMS,
    WALL_THICKNESS,
    Outline,
    ProfileBlend,
    Surface,
    band_outline,
    cap_between,
    miters,
    on_profile,
    plain_outline,
    strip_sides,
    subdivided,
)
from .profiles import Polyline, Profile, ProfileKind, polyline_of

BAND = 0.85  # of a wall's height, above which it is neon
CHAMFER = 0.1  # m that an opened wall's outer edge drops, to lie under a branch's deck
RAIL_SIZE = 0.25  # m from the middle of a cage's rail to its corners
# A twisted quad errs in proportion to its width, so narrow lanes save rings.
LANE_WIDTH = 4.0  # m
MAX_LANES = 4  # per half-width
RIM_PIECES = 3, 4, 2  # in a blend: of a wall's inner face, its outer face, and the strip under it

Parts = tuple[Floats, Floats, Floats, Floats]


@lru_cache(maxsize=128)
def road_outline(blend: ProfileBlend, width: float, rolls_up: bool = True) -> Outline:
    if blend.is_tunnel:
        return tunnel.roofed(_shell(FLAT_ROAD, width, rolls_up))
    return _cage(width) if blend.is_cage else _shell(blend, width, rolls_up)


@cache
def hoop_outline() -> Outline:
    """The outline of a cage's hoop. It lies just outside the floor, so the two do not flicker."""
    line = polyline_of(Profile(ProfileKind.CAGE))
    outward = -miters(line.points, closed=True)
    inner, outer = on_profile(line.points), on_profile(line.points)
    inner[:, :, METER], outer[:, :, METER] = outward * 0.03, outward * (SLAB_THICKNESS + 0.1)
    return band_outline(inner, outer, line.across / 2 + 0.5, Surface.RAIL)


@lru_cache(maxsize=128)
def collision_outline(blend: ProfileBlend, width: float, rolls_up: bool = True) -> Outline:
    """The outline of only what a car can touch: the deck and the inside of the walls."""
    if blend.is_tunnel:
        return tunnel.lining(_lanes(polyline_of(blend.first), width))
    own = [_lanes(polyline_of(profile), width) for profile in blend]
    across = np.union1d(*own)
    versions = [
        np.concatenate([inner[:1] + wall[0], inner, inner[-1:] + wall[1]])
        for inner, _, wall, _ in _parts(blend, across, rolls_up)
    ]
    surfaces = np.array([Surface.WALL, *[Surface.DECK] * (len(across) - 1), Surface.WALL])
    first, second = (np.pad(np.isin(across, points), 1, constant_values=True) for points in own)
    count = len(across) + 2
    return Outline(
        terms=np.concatenate(versions, axis=2),
        surfaces=surfaces,
        smooth=np.full(count, False),
        middle=1 + int(np.abs(across).argmin()),
        cap=np.empty((0, 3), dtype=np.int64),
        own=(first, second),
        rank=np.full(count, 9),
        shares=np.array([np.vstack([(1, 0), strip_sides(across / 2 + 0.5), (0, 1)])] * 2),
        sags=(polyline_of(blend.first).sag, polyline_of(blend.second).sag),
    )


def _shell(blend: ProfileBlend, width: float, rolls_up: bool) -> Outline:
    lines = [polyline_of(profile) for profile in blend]
    edges = [round(1 - min(STRIP_WIDTH / (line.half_length * width / 2), 0.1), 6) for line in lines]
    own_under = [_lanes(line, width) for line in lines]
    own_top = [np.union1d(lanes, (-e, e)) for lanes, e in zip(own_under, edges, strict=True)]
    top, under = np.union1d(*own_top), np.union1d(*own_under)[::-1]

    versions = []
    for (inner, _, wall, lip), (outer, normal, _, _) in zip(
        _parts(blend, top, rolls_up), _parts(blend, under, rolls_up), strict=True
    ):
        outer[:, :, METER] = -SLAB_THICKNESS * normal
        outer[[-1, 0]] += lip
        chamfer = np.zeros_like(lip)
        chamfer[0, 1, LEFT_OPENING] = chamfer[1, 1, RIGHT_OPENING] = -CHAMFER
        foot = inner[[0, -1]]
        left, right = np.stack([foot + BAND * wall, foot + wall, foot + wall + lip + chamfer], 1)
        versions.append(np.concatenate([outer[-1:], left[::-1], inner, right, outer]))

    def arranged(on_top: Bools, beneath: Bools, on_walls: bool) -> Bools:
        return np.concatenate([[on_walls] * 4, on_top, [on_walls] * 3, beneath])

    side = NOT_DRAWN if blend.closed else Surface.WALL
    wall_strips = [Surface.WALL, Surface.RAIL, Surface.RAIL, side]
    deck = np.where(np.abs(top[:-1] + top[1:]) / 2 > edges[0], Surface.EDGE, Surface.DECK)
    creases = np.concatenate([line.across[~line.smooth] for line in lines] + [[-1, 1]]).round(6)
    smooth = arranged(~np.isin(top, creases), ~np.isin(under, creases), False)
    first, second = (
        arranged(np.isin(top, a), np.isin(under, b), True)
        for a, b in zip(own_top, own_under, strict=True)
    )

    # Far away, a round profile does with every second or fourth of its points.
    rank = np.full(len(smooth), 9)
    if not blend.is_blend and blend.first.is_round:
        number = np.abs(np.arange(len(under)) - len(under) // 2)
        level = np.where(number % 2, 1, np.where(number % 4, 2, 9))
        level[[0, -1]] = 9
        rank[4 + np.searchsorted(top, under)] = rank[-len(under) :] = level

    above = 4 + np.arange(len(top))
    below = len(smooth) - 1 - np.searchsorted(under[::-1], top)
    below[len(top) // 2 :] = (
        len(smooth) - np.searchsorted(under[::-1], top, "right")[len(top) // 2 :]
    )
    end = above[-1]
    wall_caps = [(0, 3, 4), (0, 2, 3), (0, 1, 2)]
    wall_caps += [(end, end + 1, end + 4), (end + 1, end + 2, end + 4), (end + 2, end + 3, end + 4)]
    outline = Outline(
        terms=np.concatenate(versions, axis=2),
        surfaces=np.concatenate(
            [wall_strips[::-1], deck, wall_strips, [Surface.WALL] * (len(under) - 1)]
        ).astype(np.int64),
        smooth=smooth,
        middle=4 + int(np.abs(top).argmin()),
        cap=np.vstack([cap_between(above, below), np.array(wall_caps)[:, ::-1]]),
        own=(first, second),
        rank=rank,
        shares=np.array([_shell_shares(top, under, deck, edges[0], edge) for edge in edges]),
        sags=(lines[0].sag, lines[1].sag),
    )
    if blend.is_blend and rolls_up and not blend.closed:
        # The strips at the rims are the widest and turn the most, so they would decide the rings.
        pieces = np.ones_like(outline.surfaces)
        pieces[[3, end]], pieces[[0, end + 3]], pieces[[end + 4, -1]] = RIM_PIECES
        return subdivided(outline, pieces)
    return outline


def _shell_shares(top: Floats, under: Floats, deck: Ints, strip: float, edge: float) -> Floats:
    """How far across its surface each side of each strip is, from 0 to 1. The deck and the
    underside run from left to right, edges outward, walls upward, and rails up and then outward.
    Across the profile, the edges start at `strip` and the deck ends at `edge`."""
    outward = strip_sides((np.abs(top) - strip) / (1 - strip))
    on_top = np.where((deck == Surface.DECK)[:, None], strip_sides(top / edge / 2 + 0.5), outward)
    right = np.array([(0, 1), (0, 0.5), (0.5, 1), (1, 0)])
    return np.vstack([right[::-1, ::-1], on_top, right, strip_sides(under / 2 + 0.5)])


def _cage(width: float) -> Outline:
    """A cage's outline: a floor, and a rail along each corner. Its other five faces are open."""
    edge = 0.5 - min(STRIP_WIDTH / (width / 2), 0.05)
    floor = on_profile(
        np.array([(x, 0.0) for x in (-0.5, -edge, 0, edge, 0.5, 0.5, 0, -0.5, -0.5)])
    )
    floor[5:8, 1, METER] = -SLAB_THICKNESS
    loops = [floor]
    surfaces: list[int] = [
        Surface.EDGE,
        Surface.DECK,
        Surface.DECK,
        Surface.EDGE,
        *[Surface.WALL] * 4,
    ]
    cap = [(0, 7, 1), (1, 7, 6), (1, 6, 2), (2, 6, 3), (3, 6, 5), (3, 5, 4)]
    shares = [np.array([(2, 0), (0, 1), (1, 2), (0, 2), (2, 0), (2, 1), (1, 0), (0, 2)]) / 2]
    line = polyline_of(Profile(ProfileKind.CAGE))
    diamond = np.array([(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 0)]) * RAIL_SIZE
    for corner, inward in zip(line.points, miters(line.points, closed=True), strict=True):
        if corner[0]:
            first = sum(map(len, loops))
            loops.append(on_profile(np.tile(corner, (len(diamond), 1))))
            loops[-1][:, :, METER] = diamond - inward * RAIL_SIZE * 0.7
            surfaces += [NOT_DRAWN, *[Surface.RAIL] * 4]
            shares.append(strip_sides(np.array([0, 0, 1, 2, 3, 4]) / 4))
            cap += [(first, first + 2, first + 1), (first, first + 3, first + 2)]
    return plain_outline(
        np.concatenate(loops), np.array(surfaces), 2, np.array(cap), np.vstack(shares)
    )


def _lanes(line: Polyline, width: float) -> Floats:
    """Where the polyline's own points lie across it, and more on its long facets."""
    lane = max(LANE_WIDTH / (width / 2), 1 / MAX_LANES)
    lengths = np.linalg.norm(np.diff(line.points, axis=0), axis=1)
    parts = [
        np.linspace(start, stop, ceil(length / lane - 1e-6) + 1)
        for start, stop, length in zip(line.across, line.across[1:], lengths, strict=False)
    ]
    return np.unique(np.concatenate(parts).round(6))


def _parts(blend: ProfileBlend, across: Floats, rolls_up: bool) -> list[Parts]:
    """For each control point of a blend: terms of the deck, its normals, and for each side terms of
    the wall's rise and thickness."""
    sheet = sheet_of(blend, rolls_up)
    points, normals = (
        resampled(controls, sheet.across.round(6), across) for controls in sheet[1:3]
    )
    # Its ends are read from each profile's own points, so that they meet those profiles exactly.
    for end, profile in zip((0, -1), blend, strict=True):
        line = polyline_of(profile)
        own = np.array([line.points, miters(line.points, profile.closed)])
        points[end], normals[end] = resampled(own, line.across.round(6), across)
    found = []
    for deck, normal, rise in zip(points, normals, sheet.walls, strict=True):
        wall, lip = np.zeros((2, 2, 2, TERMS))
        wall[0, :, LEFT_WALL], wall[1, :, RIGHT_WALL] = rise
        lip[:, :, METER] = rise[:, ::-1] * ((-1, 1), (1, -1)) * WALL_THICKNESS
        found.append((on_profile(deck), normal, wall, lip))
    return found
