"""How far a mesh's UVs are from true, measured at points all over its triangles."""

import numpy as np

from momentum_addon.track.profile.outline import Surface
from momentum_addon.track.profile.shells import road_outline

# Corners' weights: along each edge, and inside.
WEIGHTS = np.array([(a, b, 4 - a - b) for a in range(4) for b in range(4) if 0 < a + b <= 4]) / 4


def samples(mesh):
    """Places on each triangle, their UVs and their surfaces."""
    places = (WEIGHTS @ mesh.vertices[mesh.triangles]).reshape(-1, 3)
    uvs = (WEIGHTS @ mesh.uvs.reshape(-1, 3, 2)).reshape(-1, 2)
    return places, uvs, mesh.surfaces.repeat(len(WEIGHTS))


def strays(chunk, mesh, tile=4.0, spanned=False):
    """Meters from each sample to the point of the true road that its UV names: V gives a distance
    along the center line, and U one round the cross-section there. If U is `spanned`, only the
    deck is measured, and U is a share of each half of it."""
    places, uvs, surfaces = samples(mesh)
    rows, ends = chunk.block.rows, mesh.uvs[surfaces[:: len(WEIGHTS)].repeat(3) == Surface.DECK, 1]
    distances = np.interp(uvs[:, 1], (ends.min(), ends.max()), (0, chunk.block.length))
    stations, found = rows.stations(distances), np.full(len(places), np.inf)
    chosen = surfaces == Surface.DECK if spanned else ~_on_caps(chunk, mesh).repeat(len(WEIGHTS))
    for part in chunk.block.parts:
        own = chosen & (stations > part.start - 1e-6) & (stations < part.stop + 1e-6)
        distinct, ring = np.unique(stations[own].round(7), return_inverse=True)
        road = rows.at(distinct)
        outline = road_outline(part.profile, chunk.block.settings.width)
        line = road.place(outline.section_by_row(road))
        lengths = np.linalg.norm(np.diff(line, axis=1), axis=2)
        around = np.pad(lengths.cumsum(axis=1), ((0, 0), (1, 0)))
        around -= around[:, [outline.middle]]
        wanted = uvs[own, 0] * tile
        if spanned:
            left, *_, right = np.flatnonzero(outline.surfaces == Surface.DECK)
            half = np.where(uvs[own, 0] < 0.5, -around[ring, left], around[ring, right + 1])
            wanted = (2 * uvs[own, 0] - 1) * half
        # All the cross-sections on one scale, a kilometer apart.
        wanted = wanted.clip(around[ring, 0], around[ring, -1]) + 1000 * ring
        scale = (around + 1000 * np.arange(len(around))[:, None]).ravel()
        true = np.column_stack([np.interp(wanted, scale, x) for x in line.reshape(-1, 3).T])
        found[own] = np.minimum(found[own], np.linalg.norm(true - places[own], axis=1))
    return found[chosen]


def _on_caps(chunk, mesh):
    """The triangles that close an end of the road, and so face along it."""
    ends = chunk.block.rows.forward[[0, -1]]
    facing = np.abs(mesh.normals.reshape(-1, 3, 3) @ ends.T) > 1 - 1e-9
    corners = mesh.vertices[mesh.triangles][:, :, None] - chunk.block.rows.position[[0, -1]]
    return (facing & (np.abs((corners * ends).sum(axis=3)) < 1e-6)).all(axis=1).any(axis=1)
