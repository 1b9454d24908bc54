"""Fits copies into a stretch, and samples the surface under each."""

from collections.abc import Sequence
from math import ceil, log2, radians
from typing import NamedTuple

import numpy as np

from ....common.arrays import TINY, Floats, Ints, dot, norm, ragged, unit
from ....common.memo import combined, scrambled
from ...ribbon.borders import position_ranks
from .pieces import HEM, KitPiece, ModelSize, Side, columns_of, number_of
from .runs import FittedRows
from .surface import Grid, ModuleSurface

SLICE_SHARE, SAMPLE_SHARE = 0.5, 0.125  # of the tolerance; a profile's facets take the rest
TEXTURE_SHARE = 2.5  # times the tolerance that a texture may slide within a face
MAX_TURN = radians(1)  # within a face at a copy's end, so that its shading meets the next copy's
MIN_SLICE, MIN_STEP = 0.1, 0.05  # m
MIN_CUT_SLICE = (
    0.4  # m, of a piece that is also cut across; no slice is fine enough at a rim's cusp
)
MAX_SLICES = 512
JUNCTION_SLICE = 1.0  # m
LEAST_ADVANCE = 0.05  # m of an edge for each m of the center line, on the inside of a hairpin


class Bends(NamedTuple):
    """A table of points, which holds each copy's cells in turn, and each cell from start to end.

    A vertex that is `x` of the way across its cell and `z` meters up goes to
    `position + x * across + z * (up + x * fan)`, between the two points that are nearest to it.
    """

    position: Floats
    across: Floats
    up: Floats
    fan: Floats
    clear: Floats  # for the cell's left and right, 0 where it is hidden under another road
    piece: Ints  # at a copy's first point, the number of its piece; elsewhere 0
    steps: Ints  # and how many steps each of its cells has

    @staticmethod
    def joined(parts: Sequence["Bends"]) -> "Bends":
        nothing = [np.empty((0, 3))] * 5 + [np.empty(0, dtype=np.int64)] * 2
        return Bends(*map(np.concatenate, zip(nothing, *parts, strict=True)))


class Bending(NamedTuple):
    """How a module lies on one side of the road."""

    sizes: tuple[ModelSize, ...]  # of its variants, and then of any end piece
    has_end_piece: bool
    side: Side
    seed: int
    coarseness: float  # times the road's tolerance


class _Demand(NamedTuple):
    """What the road asks of a copy, for each meter of it."""

    bend: float  # chords, for each to stay within the tolerance
    turn: float  # rad
    twist: float  # rad
    miss: float  # slices, for each meter of a face's width


def bend(surface: ModuleSurface, fit: FittedRows, how: Bending) -> tuple[Bends, list[KitPiece]]:
    """Fits copies into a stretch. Returns their table, and the piece of each copy."""
    numbers = np.arange(float(len(surface.rows)))
    grid = _probe(surface, how)
    along = _distances(surface, grid, how)
    models = _models(along[-1], fit, how, surface.rows.position[:1])
    ends = np.cumsum([0.0, *(how.sizes[model].length for model in models)])
    ends *= along[-1] / ends[-1]
    stations = np.interp(ends, along, numbers)
    stations[-1] = numbers[-1]

    # What each copy needs, by its worst span.
    needs = np.zeros((len(_Demand._fields), len(along)))
    needs[:, :-1] = _demands(surface, grid, np.diff(along), how)
    spans = np.column_stack([stations[:-1], np.ceil(stations[1:])]).astype(np.int64).ravel()
    worst = np.maximum.reduceat(needs, spans, axis=1)[:, ::2].T.tolist()
    pieces, steps = [], []
    for number, (model, length) in enumerate(zip(models, np.diff(ends).tolist(), strict=True)):
        is_turned = how.has_end_piece and fit.is_first and not number
        piece = KitPiece(model, how.side is Side.LEFT, is_turned, 1, False)
        piece, count = _cut(
            piece, surface, stations[number : number + 2], length, _Demand(*worst[number]), how
        )
        pieces.append(piece)
        steps.append(count)

    parts = []
    for first, stop in _alike(pieces, how):
        counts = np.array(steps[first:stop])
        copy, step = ragged(counts + 1)
        at = np.interp(first + copy + step / counts[copy], np.arange(len(ends)), ends)
        found = _grid(surface, np.interp(at, along, numbers), _columns(pieces[first], how), how)
        parts.append(_table(found, counts, pieces[first:stop]))
    return Bends.joined(parts), pieces


def _columns(piece: KitPiece, how: Bending) -> Floats:
    return columns_of(piece.cuts, how.sizes[piece.model].across, how.side is Side.DECK)


def _grid(surface: ModuleSurface, stations: Floats, columns: Floats, how: Bending) -> Grid:
    return surface.edge(stations, how.side) if how.side else surface.deck(stations, columns)


def _extent(how: Bending, name: str) -> Floats:
    ranges = np.array([getattr(size, name) for size in how.sizes])
    return np.array([ranges[:, 0].min(), ranges[:, 1].max()])


def _probe(surface: ModuleSurface, how: Bending) -> Grid:
    """Lines along the road that span the whole module."""
    low, high = _extent(how, "across").tolist()
    if how.side is Side.DECK:
        columns = np.linspace(low, max(high, low + 0.01), 2 if surface.is_plain else 9)
        return surface.deck(None, columns, may_give_way=False)
    edge = surface.edge(None, how.side)
    reach = how.side * np.array([low, max(high, low + 0.01)])[:, None]
    return edge._replace(points=edge.points[:, :1] + reach * np.diff(edge.points, axis=1))


def _distances(surface: ModuleSurface, grid: Grid, how: Bending) -> Floats:
    """Meters to each row: along the center line for a deck, and along itself for a barrier."""
    rows = surface.rows
    if how.side is Side.DECK:
        return rows.distance
    steps = np.diff(grid.points.mean(axis=1), axis=0)
    lengths = norm(steps) * (dot(steps, rows.forward[:-1]) > 0)
    return np.append(0, np.maximum(lengths, LEAST_ADVANCE * rows.step).cumsum())


def _models(length: float, fit: FittedRows, how: Bending, start: Floats) -> list[int]:
    """Chooses variants at random, as many as fill a length best. No other stretch affects them."""
    lengths = np.array([size.length for size in how.sizes])
    variants = len(lengths) - how.has_end_piece
    before, after = ([variants] * (how.has_end_piece and end) for end in fit[2:])
    room = length - lengths[-1] * len(before + after)
    draws = np.arange(int(max(room, 0) / lengths[:variants].min()) + 2)
    salt = np.full(len(draws), 3 * how.seed + how.side)
    drawn = scrambled(combined(position_ranks(start), salt, draws)) % np.uint64(variants)
    totals = np.append(0, lengths[drawn].cumsum()) + (length - room)
    count = int(np.abs(np.log((totals + TINY) / length)).argmin())
    return [*before, *drawn[:count].tolist(), *after]


def _demands(surface: ModuleSurface, grid: Grid, lengths: Floats, how: Bending) -> Floats:
    """What each span asks of a copy: a row for each field of `_Demand`. `lengths` are the
    spans'."""
    rows = surface.rows
    allowed = rows.tolerance[:-1] * how.coarseness
    points = np.hstack([grid.points + height * grid.ups for height in _extent(how, "heights")])
    velocity = np.diff(points, axis=0) / lengths[:, None, None]

    def change_of(vectors: Floats) -> Floats:
        """How much the vectors change at each span, at whichever end that is more."""
        change = np.zeros((len(vectors) + 1, vectors.shape[1]))
        change[1:-1] = norm(vectors[1:] - vectors[:-1])
        return np.maximum(change[:-1], change[1:])

    bend = np.sqrt(change_of(velocity).max(axis=1) * lengths / (8 * allowed))
    # An edge that hardly advances turns wildly, and no cut would help.
    turn = (change_of(unit(velocity)) * np.minimum(norm(velocity), 1) ** 2).max(axis=1)
    ups, across = unit(grid.ups), np.diff(grid.points, axis=1)
    turn = np.maximum(turn, norm(np.diff(ups, axis=0)).max(axis=1))
    # A quad's diagonal misses its middle: by twist, off the surface, and else within it.
    skew = np.diff(across, axis=0) / (norm(across[:-1])[..., None] + TINY)
    twist = np.abs(dot(skew, ups[:-1, :-1])).max(axis=1)
    miss = np.maximum(twist / SLICE_SHARE, norm(skew).max(axis=1) / TEXTURE_SHARE) / (4 * allowed)
    return np.array([bend, turn, twist, miss]) / lengths


def _cut(
    piece: KitPiece,
    surface: ModuleSurface,
    stations: Floats,
    length: float,
    demand: _Demand,
    how: Bending,
) -> tuple[KitPiece, int]:
    """Returns the piece as a copy must be cut, and the steps in which to sample its surface."""
    size, (first, last), least = how.sizes[piece.model], stations.tolist(), 0.0
    wide, long, tall = size.largest_face
    if how.side is Side.DECK:
        if not surface.is_plain:
            cuts, creases, at_start, at_end = surface.cuts_between(first, last)
            piece = piece._replace(cuts=cuts, creases=creases, at_start=at_start, at_end=at_end)
            least = surface.is_shared(first, last) / JUNCTION_SLICE
            wide = min(wide, np.diff(cuts).max()) if cuts else wide
        wide *= surface.half_girth(first)
    wide, long = max(wide, tall), long * length / size.length
    per_meter = max(demand.bend / SLICE_SHARE**0.5, demand.miss * wide, least)
    per_meter = min(
        per_meter, 1 / (MIN_CUT_SLICE if piece.cuts else MIN_SLICE), MAX_SLICES / length
    )
    slices = _power_of_two(per_meter * length) if per_meter * long > 1 else 1
    long = min(long, length / slices)
    is_kinked = max(demand.turn * long, demand.twist * wide / 2) > MAX_TURN and long > 2 * HEM
    is_stitched = not piece.cuts == piece.at_start == piece.at_end
    is_hemmed = is_stitched or (is_kinked and how.coarseness == 1)
    steps = min(max(demand.bend / SAMPLE_SHARE**0.5, demand.turn / MAX_TURN, least), 1 / MIN_STEP)
    count = max(_power_of_two(steps * length), slices)
    return piece._replace(slices=slices, is_hemmed=is_hemmed), count


def _power_of_two(least: float) -> int:
    return 1 << ceil(log2(max(least, 1)))


def _alike(pieces: list[KitPiece], how: Bending) -> list[tuple[int, int]]:
    """Runs of copies that have the same columns, and can be sampled together."""
    keys = [(piece.cuts, how.sizes[piece.model].across) for piece in pieces]
    starts = [n for n in range(len(keys)) if not n or keys[n] != keys[n - 1]]
    return list(zip(starts, [*starts[1:], len(keys)], strict=True))


def _table(grid: Grid, steps: Ints, pieces: list[KitPiece]) -> Bends:
    """Makes the table of these copies. `grid` has each copy's stations in turn."""
    cells, counts = grid.points.shape[1] - 1, steps + 1
    copy, index = ragged(counts * cells)
    cell, step = np.divmod(index, counts[copy])
    station = (counts.cumsum() - counts)[copy] + step
    left, right = (station, cell), (station, cell + 1)
    numbers = np.array([number_of(piece) for piece in pieces])
    return Bends(
        position=grid.points[left],
        across=grid.points[right] - grid.points[left],
        up=grid.ups[left],
        fan=grid.ups[right] - grid.ups[left],
        clear=np.column_stack([grid.is_clear[left], grid.is_clear[right], 0.0 * cell]),
        piece=numbers[copy] * (index == 0),
        steps=steps[copy] * (index == 0),
    )
