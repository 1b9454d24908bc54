"""Finds stretches of the main line where a theme's tunnel would block nothing."""

import numpy as np

from ....common.arrays import Bools, Floats, dot, norm, runs
from ....track.layers.world.sites import is_within
from ....track.profile.outline import FLAT_ROAD
from ....track.ribbon.settings import Section
from ....track.world.boxes import Boxes
from ....track.world.clearway import axes_of, over_roads
from .plot import BEND_RADIUS, STEP, Plot

SHORTEST, LONGEST = 84.0, 200.0  # m
MOST = 0.08  # the share of the lap that one tunnel aims for
SHELL = 5.0  # m that a tunnel takes beyond the road's edges and its own opening
START_GAP = 90.0  # m on each side of the start line that have no tunnel
LEAST_UP = 0.75  # the least Z of the road's up in a tunnel
SHARPEST_CREST = 1 / 500  # rad/m; a car may leave a sharper one
LANDING = 8  # steps after a crest, in which a car may be in the air


def tunnel_stretches(plot: Plot, count: int, taken: list[Section]) -> list[tuple[float, float]]:
    """The parameters at the ends of up to `count` stretches, each in its own part of the lap. They
    avoid the `taken` sections, and the parts of the lap with the least taken road come first."""
    path = plot.track.main
    along = np.arange(STEP, path.length - STEP, STEP)
    if len(along) * STEP < SHORTEST:
        return []
    stations = path.stations(along)
    rows = path.at(stations)
    is_free = np.array(
        [blend == FLAT_ROAD for blend in path.profiles_at(stations.astype(np.int64))]
    )
    is_free &= (rows.junction == 0) & (rows.up[:, 2] > LEAST_UP)
    is_free &= abs(rows.width / plot.width - 1) < 0.25
    is_taken = np.zeros(len(along), dtype=bool)
    for section in taken:  # row by row, since it may be shorter than a step
        rows_in = np.flatnonzero(is_within(path, np.arange(path.center.spans), section))
        is_taken[stations.searchsorted(rows_in).clip(max=len(along) - 1)] = True
    is_free &= ~is_taken
    from_start = abs(along - plot.start)
    is_free &= np.minimum(from_start, path.length - from_start) > START_GAP
    is_crest = rows.channel("pitch") < -SHARPEST_CREST * rows.channel("step")
    is_free &= np.convolve(is_crest, np.ones(LANDING))[: len(along)] == 0

    half = rows.width[:, None] / 2 + SHELL
    low = half * (-1, 0, 0) + (0, -STEP, -1)
    high = half * (1, 0, 0) + (0, STEP, plot.headroom + SHELL)
    boxes = Boxes.between(rows.position, axes_of(rows), low, high)
    for clearway in (roads := over_roads(plot.track), *plot.reserved):
        if len(clearway.decks):
            ours, theirs = clearway.met_by(boxes)
            if clearway is roads:
                places, forward = rows.position[ours], rows.forward[ours]
                ours = ours[~_is_same_road(plot, places, forward, roads.decks[theirs])]
            is_free[ours] = False

    # A tunnel hides corner boards, so a bend is the second choice.
    is_straight = abs(rows.channel("bend")) * BEND_RADIUS < rows.channel("step")
    rng, found = np.random.default_rng(plot.seed), []
    wanted = int(np.clip(MOST * path.length, SHORTEST, LONGEST) / STEP)
    shares = np.array_split(np.arange(len(along)), count)
    for share in sorted(shares, key=lambda share: int(is_taken[share].sum())):
        ends = _best_run((is_free & is_straight)[share], wanted, rng)
        if ends := ends or _best_run(is_free[share], wanted, rng):
            first, last = path.center.parameters_at(stations[share[ends]]).tolist()
            found.append((first, last))
    return found


def _best_run(is_free: Bools, wanted: int, rng: np.random.Generator) -> list[int]:
    """The first and last index of a stretch of up to `wanted` steps in the longest free run, or an
    empty list if that is too short."""
    free = runs(is_free, False)
    spans = [(min(stop - first - 3, wanted), rng.random(), first, stop) for first, stop in free]
    steps, slide, first, stop = max(spans, default=(0, 0, 0, 0))
    first += 1 + int(slide * (stop - first - 2 - steps))
    return [first, first + steps] if steps * STEP >= SHORTEST else []


def _is_same_road(plot: Plot, places: Floats, forward: Floats, decks: Floats) -> Bools:
    """Whether each deck lies ahead of or behind its place, and not beside or above it."""
    apart = decks - places
    aside = norm(apart - forward * dot(apart, forward)[:, None])
    return aside < np.minimum(0.3 * norm(apart) + 1, plot.width / 2 + SHELL)
