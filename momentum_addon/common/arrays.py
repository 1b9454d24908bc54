"""Array types, and vector arithmetic along the last axis.

Tables are kept column by column (Fortran order), since numpy is slow on runs of three numbers.
"""

from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Array = TypeVar("Array", bound=NDArray[Any])

TINY = 1e-30  # keeps a division by zero from making NaN


def dot(a: Floats, b: Floats) -> Floats:
    products = a * b
    return products[..., 0] + products[..., 1] + products[..., 2]


def cross(a: Floats, b: Floats) -> Floats:
    # np.cross takes three times as long on small arrays.
    ax, ay, az, bx, by, bz = a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2]
    x = ay * bz - az * by
    product = np.empty((*x.shape, 3), order="F")
    product[..., 0], product[..., 1], product[..., 2] = x, az * bx - ax * bz, ax * by - ay * bx
    return product


def norm(a: Floats) -> Floats:
    return np.sqrt(dot(a, a))


def unit(a: Floats) -> Floats:
    return a / (norm(a) + TINY)[..., None]


def angle_between(a: Floats, b: Floats) -> Floats:
    return np.arctan2(norm(cross(a, b)), dot(a, b))


def wrap_angle(angle: Floats) -> Floats:
    return angle - 2 * np.pi * np.rint(angle / (2 * np.pi))


def unwrapped(angles: Floats) -> Floats:
    """`np.unwrap` of a row of angles, several times faster if they have no jump."""
    return np.unwrap(angles) if (np.abs(angles[1:] - angles[:-1]) >= np.pi).any() else angles


def clamped(values: Array, low: float, high: float) -> Array:
    """`np.clip`, in a tenth of the time that it takes on a small array in numpy 1.24."""
    return cast(Array, np.minimum(np.maximum(values, low), high))


def segment_share(offset: Floats, chord: Floats) -> Floats:
    """How far along a segment, from 0 to 1, it comes nearest to a point. Both the point's `offset`
    and the segment's `chord` are from the segment's start."""
    return ((offset * chord).sum(axis=-1) / ((chord * chord).sum(axis=-1) + TINY)).clip(0, 1)


def smoothstep(x: Floats) -> Floats:
    x = clamped(x, 0.0, 1.0)
    return x * x * (3 - 2 * x)


def rolled(values: Array, shift: int) -> Array:
    """`np.roll` along the first axis, in a fifth of the time."""
    return cast(Array, np.concatenate([values[-shift:], values[:-shift]]))


def runs(mask: Bools, closed: bool = False) -> list[tuple[int, int]]:
    """Start and stop of each run of True. A run across a closed seam stops past the end."""
    if not np.count_nonzero(mask):
        return []
    padded = np.concatenate([[False], mask, [False]])
    edges = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    found = list(zip(edges[::2], edges[1::2], strict=True))
    if closed and len(found) > 1 and mask[0] and mask[-1]:
        return [*found[1:-1], (found[-1][0], len(mask) + found[0][1])]
    return found


def ragged(counts: Ints) -> tuple[Ints, Ints]:
    """For groups of the given sizes, each member's group and its index within that group."""
    group = np.arange(len(counts)).repeat(counts)
    return group, np.arange(len(group)) - (counts.cumsum() - counts)[group]
