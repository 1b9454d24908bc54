"""Judges a lightmap by drawing it."""

import numpy as np

from . import scene


def triangles_of(mesh):
    """The corners of each triangle: in space, and in the second UV map."""
    loops = scene.array(mesh.loop_triangles, "loops", 3, np.int32)
    vertices = scene.array(mesh.loop_triangles, "vertices", 3, np.int32)
    uvs = scene.array(mesh.uv_layers[1].uv, "vector", 2)[loops]
    return scene.array(mesh.vertices, "co", 3)[vertices].astype(float), uvs.astype(float)


def _wedge(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def texels(uvs, size):
    """For each texel in each triangle: the triangle, the texel, and the corners' weights."""
    corners = uvs * size - (0.4871, 0.5213)
    low, high = np.ceil(corners.min(axis=1)).astype(int), np.floor(corners.max(axis=1)).astype(int)
    spans = high - low + 1
    counts = spans.prod(axis=1)
    owner = np.arange(len(uvs)).repeat(counts)
    number = np.arange(len(owner)) - (counts.cumsum() - counts)[owner]
    places = low[owner] + np.column_stack(np.divmod(number, spans[owner, 1]))
    arms = corners[owner] - places[:, None]
    weights = _wedge(np.roll(arms, -1, axis=1), np.roll(arms, -2, axis=1))
    weights /= weights.sum(axis=1, keepdims=True) + 1e-30
    inside = (weights > 1e-4).all(axis=1)
    return owner[inside], places[inside], weights[inside]


def baked(mesh, size):
    """The place on the mesh that each texel shows, or NaN. No two triangles may share a texel."""
    points, uvs = triangles_of(mesh)
    owner, places, weights = texels(uvs, size)
    assert np.bincount(places @ (size, 1)).max() == 1, f"{mesh.name} overlaps itself"
    image = np.full((size, size, 3), np.nan)
    image[tuple(places.T)] = (points[owner] * weights[..., None]).sum(axis=1)
    return image


def assert_sound(mesh, size, least_cover):
    """`size` is that of the lightmap, in texels. Returns what `baked` does."""
    points, uvs = triangles_of(mesh)
    assert 1.9 / size < uvs.min() and uvs.max() < 1 - 1.9 / size
    areas = np.linalg.norm(np.cross(*(points[:, 1:] - points[:, :1]).swapaxes(0, 1)), axis=1) / 2
    shown = np.abs(_wedge(uvs[:, 1] - uvs[:, 0], uvs[:, 2] - uvs[:, 0])) / 2
    assert shown.sum() > least_cover
    density = shown.sum() / areas.sum()
    is_even = (shown > areas * density / 1.8) & (shown < areas * density * 1.8)
    assert areas[is_even].sum() > 0.99 * areas.sum()
    owner, places, _ = texels(uvs, size)
    labels = np.zeros((size, size), dtype=int)
    labels[tuple(places.T)] = islands_of(uvs)[owner] + 1
    for apart in (1, 2, 3):
        for image in (labels, labels.T):
            a, b = image[apart:], image[:-apart]
            assert not ((a != b) & (a * b > 0)).any(), f"{mesh.name} has islands that would bleed"
    return baked(mesh, size)


def islands_of(uvs):
    """A number for each triangle, which those that hang together share."""
    keys = (uvs * 2e5).round().astype(np.int64) @ (10**6, 1)
    corners = np.unique(keys, return_inverse=True)[1].reshape(-1, 3)
    labels = np.arange(corners.max() + 1)
    while np.ptp(labels[corners], axis=1).any():
        np.minimum.at(labels, corners, labels[corners].min(axis=1, keepdims=True))
        labels = labels[labels]
    return labels[corners[:, 0]]
