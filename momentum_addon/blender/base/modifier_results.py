"""Reads the curves and the loose edges that modifiers have left."""

from collections.abc import Sequence

import bpy
import numpy as np

from ...common.arrays import Floats, cross
from ...track.curve.tracing import Smooth, Wires
from ...track.curve.wires import MAX_LINES
from .curve_data import POLY, attribute, indices, own_splines, per_spline, positions, slices
from .modifier_nodes import CARRIED, LEAN, TAG

# Of a Mirror: the attributes with the positions before and after it, the matrix to the space of
# its planes, and its axes.
Mirror = tuple[str, str, Floats, list[bool]]


def read_result(
    curves: bpy.types.Curves, mesh: bpy.types.Mesh, mirrors: Sequence[Mirror]
) -> tuple[list[Smooth], Wires] | None:
    """The smooth splines and the loose edges of a result, or None if it cannot be a track. A poly
    spline counts as loose edges."""
    if len(curves.curves) > MAX_LINES:
        return None
    points = positions(curves)
    tags, smooth, chains = attribute(curves, TAG, 0 * points), [], [np.empty((0, 2), np.int64)]
    kinds = per_spline(curves, "curve_type")
    for own, kind, spline in zip(slices(curves), kinds, own_splines(curves), strict=True):
        if kind == POLY:
            index = np.arange(own.start, own.stop)
            chains.append(np.column_stack([index, np.roll(index, -1)])[: len(spline.segments)])
        else:
            smooth.append(Smooth(spline, points[own], tags[own]))
    poly = _wires(curves, len(points), np.vstack(chains), mirrors)
    if "tilt" not in curves.attributes:  # they have been a mesh, and may now run either way
        way = cross(*tags[poly.edges.T])[:, 2]
        poly = poly._replace(banks=np.where(way < 0, -poly.banks, poly.banks))
        poly.leans[np.unique(poly.edges[way < 0]), 1] *= -1  # which `banks` will take back
    loose = _wires(mesh, len(mesh.vertices), indices(mesh.edges, "vertices", 2), mirrors)
    loose = loose._replace(edges=loose.edges + len(points))
    wires = Wires._make(np.concatenate(both) for both in zip(poly, loose, strict=True))
    return (smooth, wires) if all(np.isfinite(each).all() for each in wires) else None


def _wires(
    data: bpy.types.Curves | bpy.types.Mesh,
    count: int,
    edges: np.ndarray,
    mirrors: Sequence[Mirror],
) -> Wires:
    def vectors(name: str) -> Floats:
        return attribute(data, name, np.zeros((count, 3)))

    tags, carried = vectors(TAG), vectors(CARRIED)[:, :2]
    carried[(tags[:, 2] == 0) | ~carried[:, 1].any(), 1] = 1.0  # where there never was a radius
    values = np.column_stack(
        [attribute(data, name, carried[:, n]) for n, name in enumerate(("tilt", "radius"))]
    )
    banks = np.ones(len(edges))
    for before, after, matrix, axes in mirrors:
        was, now = (
            vectors(name)[edges].mean(axis=1) @ matrix[:3, :3].T + matrix[:3, 3]
            for name in (before, after)
        )
        banks *= np.where((was * now)[:, axes] < 0, -1, 1).prod(axis=1)
    is_carried = np.isclose(values, carried, rtol=1e-4, atol=1e-5)
    return Wires(vectors("position"), tags, values, is_carried, vectors(LEAN)[:, :2], edges, banks)
