"""Bends the signs onto the deck, as quads."""

from collections.abc import Sequence

import numpy as np

from ...common.arrays import TINY, Floats
from ...track.build import Track
from ...track.profile.blends import controls_at
from ...track.profile.surface import one_point_each
from ...track.ribbon.ribbon import Ribbon
from ..route import Spans
from .hazards import SignKind
from .placing import Sign

LIFT = 0.06  # m over the highest that the road's triangles may lie
COVER = 0.72  # of a deck's width
PIPE_COVER = 0.3  # of the way round a pipe, on its floor and again on its roof
ASIDE = 1.4  # of its own half-width, by which a sign for one side is off the middle
POINT = 0.42  # of the way along a chevron; its far arm is longer, since it is seen foreshortened
NUDGE = 1e-3  # across, to find the deck's slope


def _stroke(start: Sequence[Sequence[float]], end: Sequence[Sequence[float]], cuts: int) -> Floats:
    """Quads from one edge to another: (quads, 4, 2), across from -1 to 1 and along from 0 to 1."""
    edges = np.linspace(start, end, cuts + 1)
    return np.concatenate([edges[:-1], edges[1:, ::-1]], axis=1)


def _chevron(tail: float, tip: float, thickness: float) -> Floats:
    near, middle, far = (
        [(x, y), (x + thickness, y)] for x, y in ((tail, 0), (tip, POINT), (tail, 1))
    )
    return np.vstack([_stroke(near, middle, 3), _stroke(middle, far, 3)])


def _bar(near: float, far: float) -> Floats:
    return _stroke([(-1, far), (-1, near)], [(1, far), (1, near)], 6)


_RIGHT = np.vstack([_chevron(-1.0, -0.1, 0.3), _chevron(-0.2, 0.7, 0.3)])
_DIAMOND = _chevron(0.0, 0.6, 0.4)
SHAPES = {
    SignKind.LEFT: _RIGHT[:, ::-1] * (-1, 1),
    SignKind.RIGHT: _RIGHT,
    SignKind.GAP: np.vstack([_bar(0.0, 0.2), _bar(0.4, 0.6), _bar(0.8, 1.0)]),
    SignKind.HOOK_GAP: np.vstack([_DIAMOND, _DIAMOND[:, ::-1] * (-1, 1)]),
}


def sign_quads(track: Track, signs: Sequence[Sign], kind: SignKind) -> Floats:
    """The signs of one kind, in track space: (quads, 4, 3). They face away from the deck."""
    quads = [np.empty((0, 4, 3))]
    for ribbon in track.paths:
        own = [sign[2:] for sign in signs if sign.kind is kind and sign.path == ribbon.number]
        if not own:
            continue
        shape = SHAPES[kind]
        if any(blend.is_outer for blend in ribbon.profiles):  # a wide quad would sink into it
            shape = _subdivided(shape)
        corners, order = np.unique(shape.reshape(-1, 2), axis=0, return_inverse=True)
        distance, length, side = np.array(own).T[..., None]
        middles = ribbon.distance.searchsorted((distance + length / 2)[:, 0]) - 1
        in_pipe = Spans.of(ribbon, middles).pipe
        cover = np.where(in_pipe, PIPE_COVER, COVER)[:, None] / (1 + abs(side))
        across, along = cover * (corners[:, 0] + ASIDE * side), distance + length * corners[:, 1]
        faces = order.reshape(-1, 4)
        quads.append(_on_deck(ribbon, along, across)[:, faces].reshape(-1, 4, 3))
        if in_pipe.any():  # mirrored, so that it points to the same side of the pipe
            roof = _on_deck(ribbon, along[in_pipe], -across[in_pipe] % 2 - 1)
            quads.append(roof[:, faces[:, ::-1]].reshape(-1, 4, 3))
    return np.vstack(quads)


def _subdivided(quads: Floats) -> Floats:
    """Splits each quad into nine."""
    a, b, c, d = quads.swapaxes(0, 1)
    grid = np.linspace(np.linspace(a, b, 4), np.linspace(d, c, 4), 4)
    corners = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack(corners, axis=3).reshape(-1, 4, 2)


def _on_deck(ribbon: Ribbon, along: Floats, across: Floats) -> Floats:
    """Points just over the deck, by meters along it and from -1 to 1 across."""
    distances, which = np.unique(along, return_inverse=True)
    which, stations = which.ravel(), ribbon.stations(distances)
    rows = ribbon.at(stations)
    profiles = ribbon.profile_index[stations.astype(np.int64).clip(0, len(ribbon) - 2)]
    section = np.empty((2, 2, len(which)))  # right and up, a little to each side of each point
    pairs = across.ravel() + np.array([[-NUDGE], [NUDGE]])
    for number in np.unique(profiles):
        own = np.flatnonzero(profiles[which] == number)
        blend, alike = ribbon.profiles[number], rows.taken(which[own])
        for side, places in enumerate(pairs[:, own]):
            section[:, side, own] = one_point_each(controls_at(blend, places), alike).T
    (x, y), (dx, dy) = section.mean(axis=1), section[:, 1] - section[:, 0]
    lift = (LIFT + rows.tolerance[which]) / (np.hypot(dx, dy) + TINY)
    right, up = (x - dy * lift)[:, None], (y + dx * lift)[:, None]
    points = rows.position[which] + right * rows.binormal[which] + up * rows.up[which]
    return points.reshape(*along.shape, 3)
