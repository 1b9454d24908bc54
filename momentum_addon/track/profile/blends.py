"""How one profile turns into another. It bends as a sheet does, within the road's width."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...common.arrays import Floats
from .outline import ProfileBlend, miters
from .profiles import Polyline, Profile, polyline_of
from .surface import control_weights

# Each point moves on a Bézier curve. That has more control points where a rim turns further, as it
# does from the inside of a pipe to the outside.
LEAST_CONTROLS, CONTROLS_PER_TURN = 7, 12
STAGES = np.linspace(0, 1, 33)  # of a blend, to which those curves are fitted

Complexes = NDArray[np.complexfloating[Any, Any]]  # right is real, and up is imaginary


class Sheet(NamedTuple):
    """Control points, (controls, points, 2). The first and the last are the two profiles."""

    across: Floats
    points: Floats  # in half-widths
    normals: Floats  # a meter toward the car, and longer at a crease
    walls: Floats  # the rise of the left and the right wall, for each meter of its height


@lru_cache(maxsize=64)
def sheet_of(blend: ProfileBlend, rolls_up: bool = True) -> Sheet:
    """The control points of a profile blend. A single profile has one set. A blend that is not to
    roll up has two, so that each point moves in a straight line."""
    profiles = blend[: 1 + blend.is_blend]
    lines = [polyline_of(profile) for profile in profiles]
    across = np.unique(np.concatenate([line.across.round(9) for line in lines]))
    points = np.array([line.at(across, line.points) for line in lines])
    normals = np.array([_normals_at(profile, across) for profile in profiles])
    walls = normals[:, [0, -1]] * np.array([not p.closed for p in profiles])[:, None, None]
    if blend.closed or not (blend.is_blend and rolls_up):  # a shut pipe only changes its shape
        return Sheet(across, points, normals, walls)

    # Each facet keeps to its neighbors while its length and its heading change evenly.
    lengths, headings = np.array([_facets_at(line, across) for line in lines]).swapaxes(0, 1)
    share, turn = STAGES[:, None], headings[1] - headings[0]
    steps = (lengths[0] + share * (lengths[1] - lengths[0])) * np.exp(
        1j * (headings[0] + share * turn)
    )
    bent = np.pad(steps.cumsum(axis=1), ((0, 0), (1, 0)))
    middle = int(np.abs(across).argmin())
    bent -= bent[:, [middle]]
    bent /= np.abs(bent.real).max(axis=1, keepdims=True)

    first, second = normals @ (-1j, 1)  # turned so that up has an angle of zero
    start, swing = _angles(first, middle), _angles(second, middle) - _angles(first, middle)
    sizes = np.abs(first) + share * (np.abs(second) - np.abs(first))
    turned = 1j * sizes * np.exp(1j * (start + share * swing))
    rims = turned[:, [0, -1]] * _wall_shares(blend, share)
    count = max(LEAST_CONTROLS, round(CONTROLS_PER_TURN * np.abs(turn).max() / (2 * np.pi)))
    pairs = (bent, points), (turned, normals), (rims, walls)
    return Sheet(across, *(_fitted(stages, ends, count) for stages, ends in pairs))


def controls_at(blend: ProfileBlend, across: Floats) -> Floats:
    """The control points at these places, (controls, places, 2), in half-widths."""
    sheet = sheet_of(blend)
    return resampled(sheet.points, sheet.across, across)


def resampled(controls: Floats, own: Floats, across: Floats) -> Floats:
    """Control points that are given at the places `own`, at other places."""
    found = [[np.interp(across, own, axis) for axis in each.T] for each in controls]
    return np.array(found).swapaxes(1, 2)


def _wall_shares(blend: ProfileBlend, share: Floats) -> Floats:
    """How much of their size the walls have, so far along a blend. They shrink to nothing as the
    edges meet."""
    first, second = (float(not profile.closed) for profile in blend)
    middle = 1.0 if first or second else 2.0
    return first * (1 - share) ** 2 + 2 * middle * share * (1 - share) + second * share**2


def _normals_at(profile: Profile, across: Floats) -> Floats:
    line = polyline_of(profile)
    return line.at(across, miters(line.points, profile.closed))


def _facets_at(line: Polyline, across: Floats) -> tuple[Floats, Floats]:
    """The length and the heading of the line between each two places."""
    steps = np.diff(line.points, axis=0) @ (1, 1j)
    headings = _angles(steps, int(np.abs(line.across).argmin()))
    facets = (line.across.searchsorted((across[:-1] + across[1:]) / 2) - 1).clip(0, len(steps) - 1)
    return (np.abs(steps) / np.diff(line.across))[facets] * np.diff(across), headings[facets]


def _angles(directions: Complexes, middle: int) -> Floats:
    """The angles of directions, unwrapped so that the `middle` one is within half a turn of 0."""
    angles = np.unwrap(np.angle(directions))
    return angles - 2 * np.pi * np.round(angles[middle] / (2 * np.pi))


def _fitted(stages: Complexes, ends: Floats, count: int) -> Floats:
    """The control points of the curves from one end to the other that are nearest to the stages."""
    weights = np.array(control_weights(count, STAGES)).T
    rest = stages - weights[:, [0, -1]] @ (ends @ (1, 1j))
    inner = np.linalg.pinv(weights[:, 1:-1]) @ rest
    # Rounded, so that the mesh does not depend on the machine's linear algebra.
    return np.vstack([ends[:1], np.stack([inner.real, inner.imag], axis=2).round(9), ends[1:]])
