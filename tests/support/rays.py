"""Rays against a road's triangles, in plain numpy."""

import numpy as np

from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import build_meshes


def corners_near(track, detail, point, radius):
    """Of each triangle that comes within so many meters of a point."""
    chunks = [
        chunk
        for chunk in track.chunks()
        if np.linalg.norm(chunk.block.rows.position - point, axis=1).min() < radius + 30
    ]
    mesh = join(build_meshes(chunks, detail))
    corners = mesh.vertices[mesh.triangles]
    low, high = corners.min(axis=1), corners.max(axis=1)
    return corners[
        ((low < np.add(point, radius)) & (high > np.subtract(point, radius))).all(axis=1)
    ]


def hits(corners, origins, directions):
    """For each ray, the meters to the first two faces that look back along it, and to the first
    that looks away. Each is infinite if there is none."""
    a, b, c = corners.swapaxes(0, 1)
    directions = np.broadcast_to(directions, origins.shape)
    rays = np.hstack([directions, np.cross(origins, directions)])
    # Which side of each edge a ray passes, in Plücker coordinates.
    sides = [rays @ np.hstack([np.cross(p, q), q - p]).T for p, q in ((a, b), (b, c), (c, a))]
    normals = np.cross(b - a, c - a)
    found = []
    for is_hit in (np.maximum.reduce(sides) < 0, np.minimum.reduce(sides) > 0):
        ray, face = np.nonzero(is_hit)
        meters = ((a[face] - origins[ray]) * normals[face]).sum(axis=1)
        meters /= (directions[ray] * normals[face]).sum(axis=1)
        nearest = np.full((len(origins), 2), np.inf)
        for column in nearest.T:
            np.minimum.at(column, ray[meters > 0], meters[meters > 0])
            is_taken = np.flatnonzero(meters == column[ray])
            meters[is_taken[np.unique(ray[is_taken], return_index=True)[1]]] = -1
        found.append(nearest)
    return found[0][:, 0], found[0][:, 1], found[1][:, 0]
