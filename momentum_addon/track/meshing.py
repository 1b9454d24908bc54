"""Triangles, normals and UVs for a chunk."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, cross, unit
from .chunks import Chunk
from .culling import Rings, cull
from .profile import Profile, Surface, walled_road

TILE = 4.0  # m of road per UV unit
NORMAL_REACH = 0.25  # rows each way over which the surface's slope is taken

# A quad's two triangles, for either diagonal: which ring, and which side of the strip.
_RING = np.array([[0, 0, 1, 0, 1, 1], [0, 0, 1, 0, 1, 1]])
_SIDE = np.array([[0, 1, 1, 0, 1, 0], [0, 1, 0, 1, 1, 0]])


@dataclass(frozen=True, eq=False)
class RoadMesh:
    vertices: Floats
    triangles: Ints
    normals: Floats  # per triangle corner
    uvs: Floats  # per triangle corner
    surfaces: Ints  # per triangle
    rings: int  # not counting one shared with the next chunk
    error: float  # m


def build_mesh(chunk: Chunk) -> RoadMesh:
    profile = walled_road(chunk.settings.width, chunk.settings.wall_height)
    rings = cull(chunk, profile)
    mesh = _sweep(chunk, profile, rings)
    if chunk.first == 0:
        mesh = join([mesh, _cap(chunk, profile, at_end=False)])
    if chunk.last == len(chunk.rows) - 1:
        mesh = join([mesh, _cap(chunk, profile, at_end=True)])
    return mesh


def join(meshes: list[RoadMesh]) -> RoadMesh:
    offsets = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]])
    return RoadMesh(
        vertices=np.vstack([mesh.vertices for mesh in meshes]),
        triangles=np.vstack([m.triangles + n for m, n in zip(meshes, offsets, strict=True)]),
        normals=np.vstack([mesh.normals for mesh in meshes]),
        uvs=np.vstack([mesh.uvs for mesh in meshes]),
        surfaces=np.concatenate([mesh.surfaces for mesh in meshes]),
        rings=sum(mesh.rings for mesh in meshes),
        error=max(mesh.error for mesh in meshes),
    )


def _outline(chunk: Chunk, profile: Profile, stations: Floats) -> tuple[Floats, Floats]:
    rows = chunk.rows.at(np.clip(stations, 0, len(chunk.rows) - 1))
    section = profile.section(rows.reach)
    return rows.place(section), section


def _sweep(chunk: Chunk, profile: Profile, rings: Rings) -> RoadMesh:
    stations = rings.stations
    points, section = _outline(chunk, profile, stations)
    spans, strips = rings.flipped.shape

    # Normals come from the true surface, so they are the same whichever chunk a ring is in.
    along = (
        _outline(chunk, profile, stations + NORMAL_REACH)[0]
        - _outline(chunk, profile, stations - NORMAL_REACH)[0]
    )
    across = np.diff(points, axis=1)[:, :, None]
    normals = unit(cross(across, np.stack([along[:, :-1], along[:, 1:]], axis=2)))

    # U runs round the outline from the middle of the deck. V fits whole tiles into the chunk,
    # so that a texture meets itself at the borders whatever happens to the rest of the track.
    u = np.zeros(section.shape[:2])
    u[:, 1:] = np.cumsum(np.linalg.norm(np.diff(section, axis=1), axis=2), axis=1)
    u = (u - u[:, strips // 2, None]) / TILE
    v = np.interp(stations, np.arange(len(chunk.rows)), chunk.rows.distance)
    v = (v - v[0]) / (v[-1] - v[0]) * max(round((v[-1] - v[0]) / TILE), 1)

    diagonal = rings.flipped.astype(np.int64)
    ring = np.arange(spans)[:, None, None] + _RING[diagonal]
    strip, side = np.arange(strips)[:, None], _SIDE[diagonal]
    return RoadMesh(
        vertices=points[:, :-1].reshape(-1, 3),
        triangles=(ring * strips + (strip + side) % strips).reshape(-1, 3),
        normals=normals[ring, strip, side].reshape(-1, 3),
        uvs=np.stack([u[ring, strip + side], v[ring]], axis=-1).reshape(-1, 2),
        surfaces=np.tile(np.repeat(profile.surfaces, 2), spans),
        rings=spans,
        error=rings.error,
    )


def _cap(chunk: Chunk, profile: Profile, at_end: bool) -> RoadMesh:
    row = chunk.last if at_end else chunk.first
    points, section = _outline(chunk, profile, np.array([float(row)]))
    triangles = profile.cap[:, ::-1] if at_end else profile.cap
    normal = chunk.rows.forward[row] * (1 if at_end else -1)
    return RoadMesh(
        vertices=points[0],
        triangles=triangles,
        normals=np.tile(normal, (triangles.size, 1)),
        uvs=section[0][triangles.ravel()] / TILE,
        surfaces=np.full(len(triangles), Surface.WALL),
        rings=int(at_end),
        error=0.0,
    )
