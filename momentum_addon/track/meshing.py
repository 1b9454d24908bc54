"""Triangles, normals and UVs for a chunk, at any level of detail."""

from dataclasses import replace
from enum import IntEnum

import numpy as np

from .arrays import Bools, Floats, cross, smoothstep, unit
from .chunks import Chunk, Part
from .culling import Rings, cull
from .junctions import CLEARANCE, beyond_edge
from .mesh import RoadMesh, clipped, join, tidied
from .outline import (
    WALL_THICKNESS,
    Look,
    Outline,
    Surface,
    collision_outline,
    hoop_outline,
    road_outline,
)
from .settings import TrackSettings
from .table import HOOP, JUNCTION, TOLERANCE, Rows

TILE = 4.0  # m of road per UV unit
NORMAL_REACH = 0.25  # rows each way over which the surface's slope is taken
LOD_STEP = 5.0  # each level's tolerance over the last's
JUNCTION_TOLERANCE = 0.01  # m at every level, or two roads would not meet
GROOVE = 0.012  # m between two decks that meet; the parent's chamfer lies just beneath
COLLISION_OVERLAP = 0.05  # m; a collider needs no groove, and must have no crack
STITCH = 0.05  # rows over which a blend sheds the points that its neighbour lacks
HOOP_DEPTH = 0.5  # rows

# A quad's two triangles, for either diagonal: which ring, and which side of the strip.
_RING = np.array([0, 0, 1, 0, 1, 1])
_SIDE = np.array([[0, 1, 1, 0, 1, 0], [0, 1, 0, 1, 1, 0]])


class Detail(IntEnum):
    """Every LOD keeps the whole ring at a chunk's borders, so any two meet without a crack."""

    LOD0 = 0
    LOD1 = 1
    LOD2 = 2
    COLLISION = 3


def build_mesh(chunk: Chunk, detail: Detail = Detail.LOD0) -> RoadMesh:
    tile = chunk.length / max(round(chunk.length / TILE), 1)  # whole tiles meet at the borders
    meshes = []
    for part in chunk.parts():
        v = (part.rows.distance - part.rows.distance[part.first] + part.offset) / tile
        meshes += _part_meshes(part, chunk.settings, detail, v.round(9))
    return join(meshes)


def _part_meshes(part: Part, settings: TrackSettings, detail: Detail, v: Floats) -> list[RoadMesh]:
    table = part.rows.table
    if detail is Detail.COLLISION:
        outline = collision_outline(part.look, settings.width)
        tolerance = np.maximum(table[:, TOLERANCE], settings.collision_tolerance)
    else:
        outline = road_outline(part.look, settings.width)
        tolerance = table[:, TOLERANCE] * LOD_STEP**detail
    if detail in (Detail.LOD1, Detail.LOD2):
        settings = replace(settings, max_angle=0.0, max_span=0.0)
    tolerance = np.where(
        table[:, JUNCTION] > 0, np.minimum(tolerance, JUNCTION_TOLERANCE), tolerance
    )
    rings = cull(part, outline, tolerance, settings)
    if part.look.blends:
        rings = _with_stitches(rings)

    kept = np.tile(outline.rank > detail % Detail.COLLISION, (len(rings.stations), 1))
    kept[0] = outline.own[0] if part.before != part.look else True
    kept[-1] = outline.own[1] if part.after != part.look else True
    capped = (not _continues(part.before, part.look), not _continues(part.look, part.after))
    if detail is Detail.COLLISION:
        capped = (False, False)
    mesh = _sweep(part, outline, rings, kept, v, capped, detail)
    meshes = [replace(mesh, rings=len(rings.flipped) + (part.after is None), error=rings.error)]
    if part.look.is_cage and detail is not Detail.COLLISION:
        last = part.last + (part.after != part.look)
        hoops = np.flatnonzero(table[part.first : last, HOOP]) + part.first
        meshes += [_hoop(part, row, v) for row in hoops.tolist()]
    return meshes


def _continues(before: Look | None, after: Look | None) -> bool:
    return bool(
        before and after and before.second == after.first and before.is_cage == after.is_cage
    )


def _with_stitches(rings: Rings) -> Rings:
    stations = rings.stations
    first = stations[0] + min(STITCH, (stations[1] - stations[0]) / 3)
    last = stations[-1] - min(STITCH, (stations[-1] - stations[-2]) / 3)
    stations = np.insert(stations, (1, len(stations) - 1), (first, last))
    return Rings(stations, np.pad(rings.flipped, ((1, 1), (0, 0)), mode="edge"), rings.error)


def _hoop(part: Part, row: int, v: Floats) -> RoadMesh:
    outline = hoop_outline()
    stations = np.clip(row + np.array([-0.5, 0.5]) * HOOP_DEPTH, 0, len(part.rows) - 1)
    rings = Rings(stations, np.full((1, len(outline.surfaces)), False), 0.0)
    kept = np.full((2, len(outline.smooth)), True)
    mesh = _sweep(part, outline, rings, kept, v, (True, True), Detail.LOD0)
    return replace(mesh, surfaces=np.full_like(mesh.surfaces, Surface.RAIL))


def _sweep(
    part: Part,
    outline: Outline,
    rings: Rings,
    kept: Bools,
    v: Floats,
    capped: tuple[bool, bool],
    detail: Detail,
) -> RoadMesh:
    """`kept` says which points each ring has; one that is left out falls onto the one before."""
    stations = rings.stations
    count = len(stations)
    around = stations + np.array([[0.0], [-NORMAL_REACH], [NORMAL_REACH]])
    rows = part.rows.at(np.clip(around.ravel(), 0, len(part.rows) - 1))
    sections = outline.section(rows)
    points, behind, ahead = np.split(rows.place(sections), 3)
    section = sections[:count]
    normals = _normals(outline, points, ahead - behind)

    size = np.sqrt((np.diff(section, axis=1) ** 2).sum(axis=2))
    u = np.zeros(section.shape[:2])
    np.cumsum(size, axis=1, out=u[:, 1:])
    u = (u - u[:, outline.middle, None]) / TILE  # round the outline, from the middle of the deck
    v = np.interp(stations, np.arange(len(v)), v)

    point_count = len(outline.smooth)
    kept = kept.copy()
    kept[:, 1:] &= size > 1e-6
    source = np.maximum.accumulate(np.where(kept, np.arange(point_count), 0), axis=1)
    source += np.arange(count)[:, None] * point_count
    welded = np.where(outline.repeats_first, source - source % point_count, source)

    strip = outline.drawn[:, None]
    ring = np.arange(count - 1)[:, None, None] + _RING
    side = _SIDE[rings.flipped[:, outline.drawn].astype(np.int64)]
    corner = (ring * point_count + strip + side).ravel()
    uvs = np.empty((len(corner), 2))
    uvs[:, 0], uvs[:, 1] = u.take(source.take(corner)), v.take(corner // point_count)
    normal_index = ((ring * (point_count - 1) + strip) * 2 + side).ravel()
    triangles = [welded.take(corner).reshape(-1, 3)]
    all_normals, all_uvs = [normals.reshape(-1, 3).take(normal_index, axis=0)], [uvs]
    surfaces = [np.tile(np.repeat(outline.surfaces[outline.drawn], 2), count - 1)]

    for end, sign in ((0, -1), (count - 1, 1)):
        if capped[end > 0]:
            cap = outline.cap[:, ::-sign]
            triangles.append(welded[end, cap])
            all_normals.append(np.tile(rows.forward[end] * sign, (cap.size, 1)))
            all_uvs.append(section[end, cap.ravel()] / TILE)
            surfaces.append(np.full(len(cap), Surface.WALL))
    mesh = RoadMesh(
        points.reshape(-1, 3),
        np.vstack(triangles),
        np.vstack(all_normals),
        np.vstack(all_uvs),
        np.concatenate(surfaces),
    )
    if part.parent:
        return _cut_to_parent(mesh, Rows(rows.table[:count]), section, part.parent, detail)
    return tidied(mesh)


def _normals(outline: Outline, points: Floats, along: Floats) -> Floats:
    """For each ring, strip and side. They are the true surface's, so the same in any chunk."""
    across = unit(np.diff(points, axis=1))
    joined = outline.smooth[1:-1, None]
    sides = np.stack([across, across], axis=2)
    sides[:, 1:, 0] += across[:, :-1] * joined
    sides[:, :-1, 1] += across[:, 1:] * joined
    return unit(cross(sides, np.stack([along[:, :-1], along[:, 1:]], axis=2)))


def _cut_to_parent(
    mesh: RoadMesh, rows: Rows, section: Floats, parent: tuple[Rows, int], detail: Detail
) -> RoadMesh:
    """Lays the deck exactly onto the parent's where the two are close, and cuts along its edge."""
    outside, height = beyond_edge(*parent, rows.place(section * (1, 0)).reshape(-1, 3))
    lift = -height * (1 - smoothstep(outside / CLEARANCE))
    vertices = mesh.vertices + lift[:, None] * np.repeat(rows.up, section.shape[1], axis=0)
    if detail is Detail.COLLISION:
        margin = np.where(section[..., 1].ravel() > 0, 0.0, -COLLISION_OVERLAP)
    else:  # the parent's underside reaches out beneath its wall
        margin = np.where(section[..., 1].ravel() < 0, WALL_THICKNESS, GROOVE)
    return clipped(replace(mesh, vertices=vertices), outside - margin)
