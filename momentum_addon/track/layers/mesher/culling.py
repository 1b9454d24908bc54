"""Chooses few rings whose triangles stay within the tolerance, and whose UVs stay near true."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....common.arrays import Bools, Floats, Ints, angle_between, norm, ragged
from ....sim.road.profile import SLAB_THICKNESS
from ...profile.outline import Outline
from ...ribbon.rows import Rows
from ...ribbon.settings import TrackSettings
from .batches import Batch, snapped
from .mapping import meters_around

PROBES = np.array([0.5, 0.25, 0.75])  # of a span
FEW_ROWS = 4  # in a span; with more, they lie closer together than its quarters
PROBE_ALLOWANCE = 1.03  # the worst place can lie between probes
HEADROOM = 1.05  # the estimate aims this far inside the limits, so that few spans need splitting
MIN_SPAN = 1 / 64  # rows; no spacing is fine enough at a cusp
JUNCTION_SPAN = 2.0  # m; a road is cut along another's edge, which needs vertices to follow
SMALL = np.float32(1e-12)

Singles = NDArray[np.float32]  # measured about a probe, they are good to a tenth of a millimeter


@dataclass(frozen=True, eq=False)
class Rings:
    stations: Floats  # in the batch, and snapped
    flipped: Bools  # (spans, strips): the quad is cut from its far left to its near right
    error: float  # m


class _Measures(NamedTuple):
    """Of each span."""

    error: Floats  # m
    flipped: Bools  # the better diagonal of each quad
    turn: Callable[[], Floats]  # rad
    uv_error: Callable[[], Floats]  # m from a texel to its true place


def cull(
    batch: Batch,
    outline: Outline,
    tolerance: Floats,
    uv_limit: Floats | None,
    settings: TrackSettings,
) -> list[Rings]:
    """Estimates a spacing, measures it, and splits what fails. Both limits are meters, per row."""
    rows = batch.rows
    across = outline.sag * (rows.width / 2 + SLAB_THICKNESS)  # what the facets already use up
    allowed = np.maximum(tolerance - across, tolerance / 4)
    max_span = np.array([JUNCTION_SPAN if part.parent else np.inf for part in batch.parts])
    is_opened = np.repeat([bool(part.openers) for part in batch.parts], batch.sizes)
    max_span = np.where(
        is_opened & (rows.junction > 0), JUNCTION_SPAN, max_span.repeat(batch.sizes)
    )
    max_span = np.minimum(max_span, settings.max_span or np.inf)

    need = _estimate(batch, outline, allowed, uv_limit, max_span, settings.max_angle)
    even = [first + _spaced(need[first:last]) for first, last in batch.own_rows()]
    starts, stops = np.concatenate([e[:-1] for e in even]), np.concatenate([e[1:] for e in even])

    done: list[tuple[Floats, Bools, Floats]] = []
    while True:
        error, flipped, turn, uv_error = _measure(batch, outline, starts, stops)
        row = starts.astype(np.int64)
        covered = np.array([row, np.ceil(stops) + 1], dtype=np.int64).T.ravel()
        demand = np.sqrt(error / np.minimum.reduceat(allowed, covered)[::2])
        demand = np.maximum(demand, (batch.along(stops) - batch.along(starts)) / max_span[row])
        if uv_limit is not None:
            limit = np.minimum.reduceat(uv_limit, covered)[::2]
            demand = np.maximum(demand, np.sqrt(uv_error() / limit))
        if settings.max_angle:
            demand = np.maximum(demand, turn() / settings.max_angle)
        good = (demand <= 1) | (stops - starts <= MIN_SPAN)
        done.append((starts[good], flipped[good], (error + across[row])[good]))
        if good.all():
            break
        pieces = np.minimum(np.ceil(demand[~good]), 4).astype(np.int64)
        span, piece = ragged(pieces)
        start, length = starts[~good][span], ((stops - starts)[~good] / pieces)[span]
        starts, stops = start + snapped(piece * length), start + snapped((piece + 1) * length)

    starts, flipped, error = (np.concatenate(found) for found in zip(*done, strict=True))
    order = starts.argsort()
    starts, flipped, errors = starts[order], flipped[order], error[order].tolist()
    ends = starts.searchsorted(batch.lasts).tolist()
    return [
        Rings(np.concatenate([starts[a:b], [last]]), flipped[a:b], max(errors[a:b]))
        for (a, b), last in zip(pairwise([0, *ends]), batch.lasts.tolist(), strict=True)
    ]


def _spaced(need: Floats) -> Floats:
    """Stations from the first row to the last, each span with an equal share of the need."""
    total = np.zeros(len(need) + 1)
    need.cumsum(out=total[1:])
    count = ceil(total[-1])
    even = np.arange(count + 1) / count * total[-1]
    return snapped(np.interp(even, total, np.arange(len(total))))


def _estimate(
    batch: Batch,
    outline: Outline,
    allowed: Floats,
    uv_limit: Floats | None,
    max_span: Floats,
    max_angle: float,
) -> Floats:
    """Rings per span of the ribbon, from how its outermost points curve and how it twists."""
    rows = batch.rows
    section = outline.section(rows)
    points = rows.place(section.T[:, outline.outermost].T)
    change = points[1:] - points[:-1]
    size = norm(change)
    heading = change / (size + 1e-12)[..., None]
    sag = np.zeros(len(rows))
    sag[1:-1] = (norm(heading[1:] - heading[:-1]) * size[1:]).max(axis=1) / 8
    sag[batch.lows] = sag[batch.highs] = 0.0  # beyond lies another part
    sag = np.maximum(sag[:-1], sag[1:])
    need = np.sqrt(sag / allowed[:-1])

    x, y = (section[:, 1:] - section[:, :-1]).T[:, outline.drawn]
    widest = np.sqrt((x * x + y * y).max(axis=0))
    need = np.maximum(need, np.abs(rows.twist) * (widest / (4 * allowed))[:-1]) * HEADROOM
    if uv_limit is not None:
        limit = uv_limit[:-1] / HEADROOM
        skew, drift = _skew(batch, outline, x, y) / (4 * limit), _drift(batch, size) / limit
        # Skew grows with a span's length, drift and sag with its square, and sag lies across both.
        along = (skew + np.sqrt(skew * skew + 4 * drift)) ** 2 / 4
        need = np.maximum(need, np.sqrt((along + np.hypot(along, 2 * sag / limit)) / 2))
    need = np.maximum(need, rows.step / max_span[:-1] * 1.001)
    if max_angle:
        angle = np.sqrt(rows.bend**2 + rows.pitch**2 + rows.twist**2)
        need = np.maximum(need, angle / max_angle * 1.01)
    return np.minimum(need, 1 / MIN_SPAN) + 1e-9


def _skew(batch: Batch, outline: Outline, x: Floats, y: Floats) -> Floats:
    """For each span of the ribbon, how far its worst quad is from a parallelogram. A texel on the
    diagonal is a quarter of that from its place. `x` and `y` cross each strip: (strips, rows)."""
    rows, is_even = batch.rows, x.shape[1] == 1
    near_x, near_y = (x, y) if is_even else (x[:, :-1], y[:, :-1])
    skew = (near_x * rows.bend + near_y * rows.pitch) ** 2 + (near_x**2 + near_y**2) * rows.twist**2
    if batch.spanned and not is_even:
        spanned = np.isin(outline.surfaces[outline.drawn], batch.spanned)
        skew[spanned] += np.diff(x[spanned]) ** 2 + np.diff(y[spanned]) ** 2
    return np.sqrt(skew.max(axis=0))


def _drift(batch: Batch, sizes: Floats) -> Floats:
    """For each span of the ribbon, how far texels slide along the lines of its outermost points,
    whose pace changes as a bend tightens. `sizes` are the lengths of those lines in each span."""
    step = batch.rows.step[:, None]
    drift = np.zeros(len(batch.rows))
    drift[1:-1] = (np.abs(np.diff(sizes / (step + 1e-12), axis=0)) * step[1:]).max(axis=1) / 8
    drift[batch.lows] = drift[batch.highs] = 0.0
    return (drift[:-1] + drift[1:]) / 2


def _measure(batch: Batch, outline: Outline, starts: Floats, stops: Floats) -> _Measures:
    rows, count = batch.rows, len(starts)
    probes, per_span = _probes(starts, stops)
    firsts = per_span.cumsum() - per_span
    places = _read(rows, np.concatenate([starts, stops, probes]))
    flat = outline.section(places).T.astype(np.float32)  # (2, points, places)
    position = places.position.T
    axes = np.array([places.binormal.T, places.up.T, places.forward.T])  # (axes, xyz, places)
    frames = axes.astype(np.float32)
    probe_axes = frames[..., 2 * count :].swapaxes(0, 1)[:, :, None]

    def seen_from_probes(ring: slice) -> Singles:
        """A ring's points in each probe's frame, where the true section is flat and known."""
        basis = frames[..., ring].repeat(per_span, axis=2)
        basis[2] = position[:, ring].repeat(per_span, axis=1) - position[:, 2 * count :]
        x, y, origin = (basis[:, :, None, None] * probe_axes).sum(axis=1)
        points = flat if flat.shape[2] == 1 else flat[..., ring].repeat(per_span, axis=2)
        seen = x * points[0]
        seen += y * points[1]
        seen += origin
        return seen

    near, far = seen_from_probes(slice(count)), seen_from_probes(slice(count, 2 * count))
    true = flat[..., -len(probes) :]
    near[:2] -= true
    far[:2] -= true
    edge = _edge_error_squared(near.take(outline.corners, 1), far.take(outline.corners, 1))
    edge = np.sqrt(np.maximum.reduceat(edge.max(axis=0), firsts))
    straight, flipped = (
        np.maximum.reduceat(error, firsts, axis=1) for error in _diagonal_errors(near, far, true)
    )
    twisted = np.minimum(straight, flipped)[outline.drawn].max(axis=0)

    def turn() -> Floats:
        ends = axes.transpose(2, 0, 1)
        return angle_between(ends[:count], ends[count : 2 * count]).max(axis=1)

    is_flipped = flipped < straight - 1e-5

    def uv_error() -> Floats:
        start, stop = (batch.along(ends).repeat(per_span) for ends in (starts, stops))
        share = ((batch.along(probes) - start) / (stop - start + 1e-12)).astype(np.float32)
        # Each corner's offset from its true place, weighted by its nearness to the probe. Along a
        # probe's V, texels stray most on a quad's sides or on its diagonal.
        behind, ahead = near * (1 - share), far * share
        corners = [behind[:, :-1], behind[:, 1:], ahead[:, :-1], ahead[:, 1:]]
        if flat.shape[2] == 1:
            sides = _squared((behind + ahead).take(outline.corners, 1))
        else:
            slips = _slips(outline, batch.spanned, flat, per_span, share)
            corners = [corner - slip for corner, slip in zip(corners, slips, strict=True)]
            sides = np.maximum(*(_squared(corners[k] + corners[k + 2]) for k in (0, 1)))
        near_left, near_right, far_left, far_right = corners
        diagonals = near_left + far_right
        np.add(near_right, far_left, out=diagonals, where=is_flipped.repeat(per_span, axis=1))
        worst = np.maximum(sides.max(axis=0), _squared(diagonals)[outline.drawn].max(axis=0))
        worst = np.maximum.reduceat(worst, firsts)
        return PROBE_ALLOWANCE * np.sqrt(worst, dtype=np.float64)

    error = PROBE_ALLOWANCE * np.maximum(edge, twisted).astype(np.float64)
    return _Measures(error, is_flipped.T, turn, uv_error)


def _slips(
    outline: Outline, spanned: tuple[int, ...], flat: Singles, per_span: Ints, share: Singles
) -> Iterator[Singles]:
    """Where U counts meters, a corner's U belongs elsewhere on a section of another size. Yields
    the step to there from the corner's point, times its weight, for each corner of the quads."""
    steps, count = flat[:, 1:] - flat[:, :-1], len(per_span)
    sizes = np.sqrt(steps[0] ** 2 + steps[1] ** 2)
    around = meters_around(outline, sizes.T).T.astype(np.float32)
    heading = np.zeros((3, len(sizes), len(share)), dtype=np.float32)
    heading[:2] = steps[..., 2 * count :] / (sizes[:, 2 * count :] + SMALL)
    if spanned:
        heading[:, np.isin(outline.surfaces, spanned)] = 0
    for ring, weight in ((slice(count), 1 - share), (slice(count, 2 * count), share)):
        slip = (around[:, ring].repeat(per_span, axis=1) - around[:, 2 * count :]) * weight
        yield from (heading * slip[:-1], heading * slip[1:])


def _squared(offsets: Singles) -> Singles:
    """The squares of their lengths. It overwrites them."""
    offsets *= offsets
    return offsets.sum(axis=0)


def _read(rows: Rows, stations: Floats) -> Rows:
    """Like `rows.at`, but quicker where most stations are whole rows."""
    index = stations.astype(np.int64)
    (between,) = (index != stations).nonzero()
    found = rows.taken(index)
    found.table[between] = rows.at(stations[between]).table
    return found


def _probes(starts: Floats, stops: Floats) -> tuple[Floats, Ints]:
    """Stations at which to measure, and how many each span has: every row in it, and its middle
    or its quarters where rows are few."""
    whole = starts.astype(np.int64) + 1
    inside = np.ceil(stops).astype(np.int64) - whole
    extra = np.where(inside < FEW_ROWS, len(PROBES), 1)
    span, number = ragged(inside + extra)
    number -= inside[span]
    shares = starts[span] + (stops - starts)[span] * PROBES.take(number, mode="clip")
    return np.where(number < 0, (whole + inside)[span] + number, shares), inside + extra


def _edge_error_squared(near: Singles, far: Singles) -> Singles:
    """The squared distance from each true point, at zero, to the mesh edge that stands for it."""
    chord = near - far
    share = (near * chord).sum(axis=0) / ((chord * chord).sum(axis=0) + SMALL)
    chord *= share.clip(0, 1, out=share)
    chord -= near
    chord *= chord
    return chord.sum(axis=0)


def _diagonal_errors(near: Singles, far: Singles, true: Singles) -> Iterator[Singles]:
    """How far each diagonal of a twisted quad is from the true strip, at the probe."""
    x, y = true[:, 1:] - true[:, :-1]
    scale = 1 / np.sqrt(x * x + y * y + SMALL)
    x, y = x * scale, y * scale
    behind, ahead = np.abs(near[2]) + SMALL, np.abs(far[2])
    left, right = slice(-1), slice(1, None)
    for a, b in ((left, right), (right, left)):
        height = (near[0, a] * y - near[1, a] * x) * ahead[b]
        height += (far[0, b] * y - far[1, b] * x) * behind[a]
        height /= behind[a] + ahead[b]
        yield np.abs(height, out=height)
