"""Groups a level's copies, for Godot to draw each group as one MultiMesh.

A text scene cannot refer to a mesh inside a GLB. So the GLB holds each group as a node with the
copies under it, and `godot_import.gd` merges them as Godot imports it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import bpy
import numpy as np

from ....common.arrays import Floats, Ints, norm
from ...base.curve_data import column
from ..level import PlacedMesh
from . import stand_ins

SEEN_FROM = 400.0  # times its size, at which a copy is two pixels across in Full HD
LEAST_SPREAD = 200.0  # m; a group that fits in this is never divided
MANY_TRIANGLES = 50_000  # a group with more is divided, so that its unseen parts can be culled


class CopyGroup(NamedTuple):
    """Copies of one mesh that stand near each other."""

    name: str
    copies: list[PlacedMesh]
    reach: float  # m from its middle, beyond which each of them is too small to be missed


def groups_of(placed: Sequence[PlacedMesh]) -> list[CopyGroup]:
    alike: dict[object, list[PlacedMesh]] = defaultdict(list)
    for own in placed:
        if own.is_copy:
            alike[own.owner.name, own.mesh].append(own)
    groups: list[CopyGroup] = []
    for copies in alike.values():
        mesh, matrices = copies[0].mesh, np.array([own.matrix for own in copies])
        assert mesh
        vertices = column(mesh.vertices, "co", 3)
        low, high = vertices.min(axis=0), vertices.max(axis=0)
        middles = matrices[:, :3, :3] @ ((low + high) / 2) + matrices[:, :3, 3]
        sizes = norm(matrices[:, :3, :3] @ (high - low))
        most = MANY_TRIANGLES // len(mesh.loop_triangles)
        for part in _divided(np.arange(len(copies)), middles, SEEN_FROM * sizes.max() / 2, most):
            reach = SEEN_FROM * sizes[part].max() + norm(np.ptp(middles[part], axis=0)) / 2
            name = f"Copies_{len(groups) + 1:03}"
            groups.append(CopyGroup(name, [copies[n] for n in part], float(np.ceil(reach))))
    return groups


def _divided(chosen: Ints, middles: Floats, widest: float, most: int) -> Iterator[Ints]:
    """Halves the copies across their longest side, until each part is narrow and light enough."""
    spread = np.ptp(middles[chosen], axis=0)
    if spread.max() <= LEAST_SPREAD or (spread.max() <= widest and len(chosen) <= most):
        yield chosen
        return
    along = middles[chosen, spread.argmax()]
    is_first = along < along.min() + spread.max() / 2
    for half in (is_first, ~is_first):
        yield from _divided(chosen[half], middles, widest, most)


def gather(groups: Sequence[CopyGroup], objects: dict[str, bpy.types.Object]) -> None:
    """Puts each group's objects under a parent of its own."""
    for group in groups:
        parent = stand_ins.add(group.name)
        for copy in group.copies:
            objects[copy.name].parent = parent
