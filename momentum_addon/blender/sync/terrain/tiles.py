"""Finds the terrains that lie side by side, as tiles of one ground."""

from collections.abc import Iterable

import bpy
import numpy as np

from ....common.arrays import Floats
from ...base.curves import world_matrix

GAP = 1.0  # m between two that touch
OVERLAP = 0.1  # of the smaller one, beyond which one lies over the other


def tiles_with(obj: bpy.types.Object, others: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """A terrain and those that join it, however indirectly. Each of them gives the same order."""
    found, left = [obj], set(others) - {obj}
    plans = {each: _plan_of(each) for each in (obj, *left)} if left else {}
    for tile in found:
        joined = {other for other in left if _are_joined(plans[tile], plans[other])}
        found += joined
        left -= joined
    return sorted(found, key=lambda each: each.name_full)


def _plan_of(obj: bpy.types.Object) -> Floats:
    """The least and the greatest corner of an object's bounds, along the world's X and Y."""
    matrix = np.array(world_matrix(obj), dtype=np.float64)
    corners = np.array(obj.bound_box) @ matrix[:2, :3].T + matrix[:2, 3]
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def _are_joined(first: Floats, second: Floats) -> bool:
    shared = np.minimum(first[1], second[1]) - np.maximum(first[0], second[0])
    smaller = min(np.ptp(plan, axis=0).prod() for plan in (first, second))
    return bool((shared > -GAP).all() and shared.clip(0).prod() < OVERLAP * smaller)
