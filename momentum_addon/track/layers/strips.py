"""Strips: where each lies on its path, and the layer that draws it."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, dot, norm, unit
from ...sim.road.strips import Strip
from ..build import Track
from ..meetings.decks import beside_parent, onto_parent
from ..profile.blends import controls_at, sheet_of
from ..profile.outline import ProfileBlend, miters
from ..profile.profiles import polyline_of
from ..profile.surface import profile_points
from ..ribbon.blocks import Block, BlockPart
from ..ribbon.chunks import Chunk
from ..ribbon.rows import Rows
from ..ribbon.settings import Section
from ..ribbon.zones import place_sections
from .footprints import Footprint, footprint_of, lies_on
from .layer import Keyed, Layer
from .mesher.mesh import RoadMesh, clipped, join
from .mesher.meshing import LOD_STEP, Detail

MESH_VERSION = 1  # raise it when the same road gives another mesh
STRIP_TILE = 8.0  # m of strip per UV unit, roughly: whole tiles fit across it, and along a chunk
LANE = 4.0  # m across a quad, at most; a twisted quad errs in proportion to its width
AIR = 0.01  # m between a strip and the highest that the triangles under it may lie
OWN_ERROR = 0.3  # of the road's tolerance, by which a strip's triangles may stray
COARSE_ERROR = 1.4  # of its tolerance, by which a coarse level may stray, having fewer points
MAX_SPAN = 32  # rows between rings; 2 in a junction, where it is cut along another road's edge


def with_strips(track: Track, strips: Sequence[tuple[Section, Strip]]) -> Track:
    """Lays each strip on its stretch. Its sides are given as seen along the curve."""
    if not strips:
        return track
    laid = [strip._replace(path=0, start=0, stop=0) for _, strip in strips]  # unless it has a path
    for path in track.paths:
        own = [
            number for number, (stretch, _) in enumerate(strips) if stretch.spline == path.spline
        ]
        placed = place_sections(path.center, [strips[number][0] for number in own])
        way = -1 if path.center.backward else 1
        for number, (_, start, stop) in zip(own, placed, strict=True):
            strip = laid[number]
            left, right = sorted((way * strip.left + 0.0, way * strip.right + 0.0))
            laid[number] = strip._replace(
                path=path.number, start=start, stop=stop, left=left, right=right
            )
    return replace(track, strips=tuple(laid))


class StripCover(NamedTuple):
    """What a strip covers of one block."""

    runs: tuple[tuple[int, int], ...]  # of its rows, inclusive
    left: float
    right: float
    depth: int  # how many strips lie stacked under it


@dataclass(eq=False, slots=True)
class StripChunk(Chunk):
    cover: StripCover

    @property
    def key(self) -> Hashable:  # type: ignore[override]
        return self.block.key, tuple(self.cover)


@dataclass(frozen=True)
class StripLayer(Layer):
    """One of a track's strips, with an object for each chunk that it lies on."""

    name = "Strip"
    details = (Detail.LOD0, Detail.LOD1, Detail.LOD2)

    number: int  # among the track's strips

    @property
    def key(self) -> Hashable:
        return self.name, MESH_VERSION

    def stretches(self, track: Track, chunks: Sequence[Keyed]) -> list[StripChunk]:
        strip = track.strips[self.number]
        if strip.is_empty:
            return []
        path, depth = track.paths[strip.path], _depths(track)[self.number]
        borders, lap = path.borders, path.center.spans
        runs: dict[int, list[tuple[int, int]]] = {}
        for start, stop in ((0, strip.stop - lap), (strip.start, min(strip.stop, lap))):
            for number in range(
                borders.searchsorted(start, "right") - 1, borders.searchsorted(stop)
            ):
                first = int(borders[number])
                for part in path.blocks[number].parts:
                    own = max(part.start, start - first), min(part.stop, stop - first)
                    if own[0] < own[1]:
                        runs.setdefault(number, []).append(own)
        return [
            StripChunk(
                path,
                path.blocks[number],
                int(borders[number]),
                int(borders[number + 1]),
                StripCover(tuple(runs[number]), strip.left, strip.right, depth),
            )
            for number in sorted(runs)
        ]

    def footprint(self, stretch: StripChunk) -> Footprint:
        road = footprint_of(stretch)
        return road._replace(label=f"{tuple(stretch.cover)}{road.label}")

    def lies_on(self, footprint: Footprint, stretch: StripChunk) -> bool:
        cover = str(tuple(stretch.cover))
        road = footprint._replace(label=footprint.label.removeprefix(cover))
        is_same_way = np.allclose(road.points[0], stretch.block.rows.position[0], atol=0.1)
        return footprint.label.startswith(cover) and is_same_way and lies_on(road, stretch)

    def build(self, stretches: Sequence[StripChunk], detail: Detail) -> Iterator[RoadMesh]:
        for chunk in stretches:
            yield join(_mesh(chunk.block, run, chunk.cover, detail) for run in chunk.cover.runs)


@lru_cache(maxsize=1)
def _depths(track: Track) -> list[int]:
    """How many strips lie stacked under each. One lies above all earlier ones that it overlaps."""
    depths: list[int] = []
    for beneath in strips_beneath(track):
        depths.append(max((depths[number] + 1 for number in beneath), default=0))
    return depths


def strips_beneath(track: Track) -> list[list[int]]:
    """For each of a track's strips, the numbers of the earlier ones that it overlaps."""
    figures = [
        (s.path, track.paths[s.path].center.spans, s.start, s.stop, s.left, s.right)
        for s in track.strips
    ]
    # Columns, so that each comparison with a row gives an answer for every pair.
    path, lap, start, stop, left, right = np.reshape(figures, (-1, 6)).T[..., None]
    starts_in = ((start - start.T) % lap < (stop - start).T) & (stop > start)
    is_beside = np.maximum(left, left.T) >= np.minimum(right, right.T)
    overlaps = (path == path.T) & (starts_in | starts_in.T) & ~is_beside
    return [row[:number].nonzero()[0].tolist() for number, row in enumerate(overlaps)]


def _mesh(block: Block, run: tuple[int, int], cover: StripCover, detail: Detail) -> RoadMesh:
    """The mesh of a strip over a run of rows that have one profile blend."""
    part = next(part for part in block.parts if part.start <= run[0] < part.stop)
    rows = block.rows.sliced(*run)
    half = max(polyline_of(p).half_length for p in part.profile) * block.settings.width / 2
    across = _across(part.profile, cover, half)
    section = profile_points(controls_at(part.profile, across), rows)
    outward = miters(section, closed=False)
    tolerance = rows.tolerance * LOD_STEP**detail
    lift = _lift(rows, Detail.LOD0 if _is_plane(block, part) else detail, cover.depth)
    points = rows.place(section + outward * lift[:, None, None])
    normals = unit(rows.place(outward) - rows.position[:, None])
    outside = _meet_parent(part, rows, section, points) if part.parent else None
    along = block.rows.distance[run[0] : run[1] + 1]
    rings = _rings(points, normals, along, OWN_ERROR * tolerance, 2 if part.parent else MAX_SPAN)

    uvs = np.empty((len(rings), len(across), 2))
    tiles = max(round(half * (cover.right - cover.left) / STRIP_TILE), 1)
    uvs[..., 0] = (across - cover.left) / (cover.right - cover.left) * tiles
    uvs[..., 1] = along[rings, None] / block.length * max(round(block.length / STRIP_TILE), 1)
    count = len(across)
    corners = np.arange((len(rings) - 1) * count).reshape(-1, count)[:, :-1].reshape(-1, 1)
    triangles = (corners + np.array([0, 1, count + 1, 0, count + 1, count])).reshape(-1, 3)
    mesh = RoadMesh(
        points[rings].reshape(-1, 3),
        triangles,
        normals[rings].reshape(-1, 3)[triangles.ravel()],
        uvs.reshape(-1, 2)[triangles.ravel()],
        np.zeros(len(triangles), dtype=np.int64),
    )
    return mesh if outside is None else join(clipped(mesh, own[rings].ravel()) for own in outside)


def _lift(rows: Rows, detail: Detail, depth: int) -> Floats:
    """Meters over the true surface: just clear of the highest that the triangles of the road, and
    of the strips beneath, can reach at that level of detail."""
    tolerance = rows.tolerance * LOD_STEP**detail
    road = tolerance * (COARSE_ERROR if detail else 1)
    return road + OWN_ERROR * tolerance + AIR + depth * (2 * OWN_ERROR * tolerance + AIR / 2)


def _is_plane(block: Block, part: BlockPart) -> bool:
    """Whether a part's deck lies in one plane, where all its levels of detail coincide."""
    rows = block.rows.sliced(part.start, part.stop)
    return part.profile.is_flat and bool(np.ptp(rows.up, axis=0).max() < 1e-5)


def _across(profile: ProfileBlend, cover: StripCover, half: float) -> Floats:
    """Where a strip's points lie across the road: at its sides, at the profile's own points, and
    between any that are far apart. `half` is the meters from the center line to an edge."""
    own = sheet_of(profile).across
    inner = own[(own > cover.left + 1e-4) & (own < cover.right - 1e-4)]
    lane = max(LANE / half, 1 / 8)
    parts = [
        np.linspace(low, high, max(ceil((high - low) / lane - 1e-6), 1), endpoint=False)
        for low, high in pairwise([cover.left, *inner, cover.right])
    ]
    return np.append(np.concatenate(parts), cover.right)


def _meet_parent(part: BlockPart, rows: Rows, section: Floats, points: Floats) -> Floats:
    """Moves the points as a branch's deck is moved onto its parent's. Returns how far each is
    outside each edge of the parent that cuts it, within which the parent's own strips count."""
    assert part.parent
    outside, height = beside_parent(*part.parent, rows.place(section * (1, 0)).reshape(-1, 3))
    points += onto_parent(outside, height).reshape(len(rows), -1, 1) * rows.up[:, None]
    return outside.T.reshape(-1, *points.shape[:2])


def _rings(points: Floats, normals: Floats, along: Floats, allowed: Floats, most: int) -> Ints:
    """The rows that get a ring. A span is halved until its quads are within the `allowed` error."""
    last = len(points) - 1
    rings = np.linspace(0, last, ceil(last / most) + 1).round().astype(np.int64)
    while True:
        span = np.arange(len(rings) - 1).repeat(np.diff(rings))
        start, stop = rings[span], rings[span + 1]
        share = (along[:-1] - along[start]) / (along[stop] - along[start])
        chords = points[stop] - points[start]
        sag = norm(points[start] + share[:, None, None] * chords - points[:-1]).max(axis=1)
        twist = np.abs(dot(np.diff(chords, axis=1), normals[:-1, 1:])).max(axis=1) / 4
        failed = np.unique(span[(sag + twist > allowed[:-1]) & (stop - start > 1)])
        if not len(failed):
            return rings
        rings = np.union1d(rings, (rings[failed] + rings[failed + 1]) // 2)
