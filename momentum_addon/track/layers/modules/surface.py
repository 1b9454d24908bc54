"""The surface that a module is bent onto, along one stretch."""

from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....common.arrays import Bools, Floats, cross
from ...meetings.decks import beyond_edges, onto_parent
from ...profile.blends import resampled, sheet_of
from ...profile.outline import ProfileBlend
from ...profile.profiles import FLAT, Profile, polyline_of
from ...profile.surface import blend_of, profile_points
from ...ribbon.blocks import BlockPart
from ...ribbon.ribbon import Ribbon
from ...ribbon.rows import Rows
from .pieces import BEYOND, Cuts
from .runs import FittedRows

JUNCTION_CUTS = frozenset(np.linspace(-1, 1, 17).tolist())  # to follow the parent's edge
TUCK = 0.6  # of the tolerance, by which a branch's deck lies under its parent's
OVERLAP = 0.3  # m that it reaches in there, at least


class Grid(NamedTuple):
    """Points of the surface: (stations, columns, ...)."""

    points: Floats
    ups: Floats  # a meter up from the surface, and longer at a crease
    is_clear: Bools  # whether a point shows, and is not hidden under another road
    forward: Floats  # for each station


class ModuleSurface:
    """The road's surface along one stretch. Stations count from the stretch's first row."""

    def __init__(self, path: Ribbon, fit: FittedRows) -> None:
        self.rows = path.excerpt(fit.start, fit.stop)
        self.parts: list[BlockPart] = []
        offset = 0
        for block, first, stop in path.cover(fit.start, fit.stop - 1):
            for part in block.parts:
                if part.start < stop and part.stop > first:
                    shift = offset - first
                    self.parts.append(
                        part._replace(start=part.start + shift, stop=part.stop + shift)
                    )
            offset += stop - first

    @cached_property
    def is_plain(self) -> bool:
        """Whether the stretch is all flat, and no part of it is cut against another road."""
        blends = (blend for part in self.parts for blend in (part.before, part.profile, part.after))
        return not any(map(_cuts_of, blends)) and not any(part.parent for part in self.parts)

    def cuts_between(self, first: float, last: float) -> tuple[Cuts, Cuts, Cuts, Cuts]:
        """Where a deck between two stations must be cut, as a `KitPiece` holds that."""
        parts = [part for part in self.parts if part.start < last and part.stop > first]
        creases = {c for part in parts for profile in part.profile for c in _creases_of(profile)}
        cuts = set().union(*map(self._cuts_in, parts))
        found = cuts, creases, self._cuts_at(parts[0], first), self._cuts_at(parts[-1], last)
        a, b, c, d = (tuple(sorted(each)) for each in found)
        return a, b, c, d

    @staticmethod
    def _cuts_in(part: BlockPart) -> frozenset[float]:
        return JUNCTION_CUTS if part.parent else _cuts_of(part.profile)

    def _cuts_at(self, part: BlockPart, station: float) -> frozenset[float]:
        """The cuts that the road has on both sides of a station."""
        ends = {float(part.start): part.before, float(part.stop): part.after}
        beside = ends.get(round(station, 6))
        return _cuts_of(beside) & _cuts_of(part.profile) if beside else self._cuts_in(part)

    def half_girth(self, station: float) -> float:
        """Meters along the surface from the center line to an edge."""
        part = next(part for part in self.parts if station < part.stop)
        most = 1.0 if self.is_plain else max(polyline_of(p).half_length for p in part.profile)
        return most * float(self.rows.width[int(station)]) / 2

    def is_shared(self, first: float, last: float) -> bool:
        return any(part.parent and part.start < last and part.stop > first for part in self.parts)

    def deck(self, stations: Floats | None, columns: Floats, may_give_way: bool = True) -> Grid:
        """Points of the deck at these stations, or else at every row. A branch gives way to its
        parent by going under that road's deck."""
        rows = self.rows if stations is None else self.rows.at(stations)
        places, grids = tuple(columns.tolist()), []
        starts = np.array([part.start for part in self.parts[1:]])
        borders = (starts if stations is None else stations.searchsorted(starts)).tolist()
        for part, (start, stop) in zip(self.parts, pairwise([0, *borders, len(rows)]), strict=True):
            if start < stop:
                own = rows.sliced(start, stop - 1)
                grids.append(
                    _on_part(own, part.profile, places, part.parent if may_give_way else None)
                )
        return grids[0] if len(grids) == 1 else Grid(*map(np.concatenate, zip(*grids, strict=True)))

    def edge(self, stations: Floats | None, side: int) -> Grid:
        """Points in two columns: along one edge, and a meter to the right of it."""
        deck = self.deck(stations, np.array([float(side)]), may_give_way=False)
        points = np.hstack([deck.points, deck.points + cross(deck.forward[:, None], deck.ups)])
        return Grid(
            points, deck.ups.repeat(2, axis=1), deck.is_clear.repeat(2, axis=1), deck.forward
        )


def _on_part(
    rows: Rows, blend: ProfileBlend, columns: Cuts, parent: tuple[Rows, int] | None
) -> Grid:
    controls, normals = _section(blend, columns)
    points = rows.place(profile_points(controls, rows))
    x, y = blend_of(normals, rows.blend).T[..., None]
    ups = (x * rows.binormal + y * rows.up).swapaxes(0, 1)
    points, is_clear = (
        _beside(*parent, points) if parent else (points, np.full(ups.shape[:2], True))
    )
    return Grid(points, ups, is_clear, rows.forward)


@lru_cache(maxsize=128)
def _cuts_of(blend: ProfileBlend | None) -> frozenset[float]:
    lines = [polyline_of(profile) for profile in blend or () if profile.deck != FLAT]
    return frozenset(place for line in lines for place in line.across.round(6).tolist())


def _creases_of(profile: Profile) -> list[float]:
    line = polyline_of(profile)
    creases: list[float] = line.across[~line.smooth].round(6).tolist()
    return creases


@lru_cache(maxsize=128)
def _section(blend: ProfileBlend, columns: Cuts) -> tuple[Floats, Floats]:
    """A blend's control points in half-widths, and those of its normals. Past an edge it goes
    straight on."""
    across, points, normals, _ = sheet_of(blend)
    first, second = (polyline_of(profile).half_length for profile in blend)
    girths = np.linspace(first, second, len(points))[:, None, None]
    outward = normals[:, [0, -1], ::-1] * ((-1, 1), (1, -1)) * girths * (BEYOND - 1)
    beyond = points[:, [0, -1]] + outward
    points = np.hstack([beyond[:, :1], points, beyond[:, 1:]])
    normals = np.pad(normals, ((0, 0), (1, 1), (0, 0)), "edge")
    own, places = np.concatenate([[-BEYOND], across.round(6), [BEYOND]]), np.array(columns)
    return resampled(points, own, places), resampled(normals, own, places)


def _beside(parent: Rows, side: int, points: Floats) -> tuple[Floats, Bools]:
    """Lays points just under a parent's deck where they are near it, so that the two neither
    flicker nor show a crack. Also tells which are not far in under it."""
    _, rows, local = parent.project(points.reshape(-1, 3))
    outside = beyond_edges(rows, local[:, 0], side)
    lift = onto_parent(outside, local[:, 1] + TUCK * rows.tolerance)
    is_clear = (outside.max(axis=1) > -OVERLAP).reshape(points.shape[:2])
    return points + (rows.up * lift[:, None]).reshape(points.shape), is_clear
