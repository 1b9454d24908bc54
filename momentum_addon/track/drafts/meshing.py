"""The paths and meshes of a draft, which have about as many rings however long the road is.

They are the road's own rows and outlines. Left out are hoops, caps, the trimming of tight corners,
and the joining of branches and crossings.
"""

from collections.abc import Sequence
from math import log2
from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, Ints, rolled, runs
from ...common.memo import Memo
from ..build import center_lines, with_shown_rolls
from ..curve.center import ROW_SPACING
from ..profile.outline import Outline
from ..profile.shells import road_outline
from ..ribbon.borders import MAX_CHUNK
from ..ribbon.compiling import untrimmed_ribbon
from ..ribbon.ribbon import GAP, Ribbon
from ..ribbon.roll_table import RollTable
from ..ribbon.rows import Rows
from ..ribbon.settings import TILE, Orientation, Section, TrackSettings, natural_facing
from ..ribbon.zones import ends_of, place_sections
from .changes import Changes, RoadInputs, coarse

ROWS = 1000  # in all of a track's paths, unless they would be too far apart
MAX_SPACING = 10.0  # m between rows; a section's ends are rounded to them
POINTS = 9000  # rings times the points of their outlines, in a whole draft
LEAST_SAG = 0.03  # m that the mesh may stray, however few rings that takes
LEFT_OUT = -1  # in place of a mesh's number


class Portion(NamedTuple):
    """A stretch, given by parameters, and the number of the mesh that it goes into."""

    spline: int
    start: float
    end: float
    mesh: int


class DraftMesh(NamedTuple):
    """Quads that are shaded smooth. Along a crease, each side has vertices of its own."""

    vertices: Floats
    quads: Ints
    uvs: Floats  # per corner
    surfaces: Ints  # per quad


def draft_paths(
    inputs: RoadInputs, changes: Changes, memo: Memo, before: RoadInputs | None = None
) -> list[Ribbon]:
    """A coarse path in place of each that an edit changes, running the same way. Far from the
    changed blocks it may lack its sections. Given the inputs from `before` an edit of points, it
    keeps its roll there, and so meets the road that is still shown."""
    spacing = sum(path.length for path in changes) / ROWS
    spacing = min(max(spacing, ROW_SPACING), MAX_SPACING)

    def drafted(old: Ribbon, changed: Bools) -> Ribbon:
        near = _sections_near(old, changed, [s for s in inputs.sections if s.spline == old.spline])
        own, roll = coarse(inputs._replace(sections=near)), None
        is_local = old.roll_table and not (changed.all() or old.center.backward)
        if is_local and before and before[1:] == inputs[1:]:
            unedited = own._replace(splines=before.splines)
            roll = memo.one(
                ("roll before", old, spacing, *own.sections),
                lambda: _coarse_path(unedited, old, changed, spacing, memo).roll_table,
            )
        return _coarse_path(own, old, changed, spacing, memo, roll)

    return [drafted(old, changed) for old, changed in changes.items()]


def _coarse_path(
    inputs: RoadInputs,
    old: Ribbon,
    changed: Bools,
    spacing: float,
    memo: Memo,
    roll: RollTable | None = None,
) -> Ribbon:
    """A path whose blocks meet a little way outside the old one's changed blocks. The road beyond
    is then compiled only once in a drag."""
    splines, settings, sections = inputs
    (center,) = center_lines([splines[old.spline]], settings.width, memo, spacing).values()
    centers, _ = with_shown_rolls({old.spline: center}, splines, settings, sections, memo)
    center = centers[old.spline].reversed(memo) if old.center.backward else centers[old.spline]
    is_near = changed | rolled(changed, 1) | rolled(changed, -1)
    ends = old.borders[1:-1][is_near[1:] != is_near[:-1]].astype(np.float64)
    rows = center.stations(old.center.parameters_at(ends)).astype(np.int64)
    borders = np.array(sorted({0, *rows.tolist(), center.spans}))
    return untrimmed_ribbon(center, old.number, old.spline, settings, sections, borders, memo, roll)


def _sections_near(path: Ribbon, changed: Bools, sections: list[Section]) -> list[Section]:
    """The sections that may shape a path's changed blocks. Transport carries roll from afar, and a
    distant gap has no chunk to keep the draft out of it."""
    settings = path.blocks[0].settings
    facing = settings.facing or natural_facing(settings.profile)
    if facing.orientation is Orientation.TRANSPORT or changed.all() or not sections:
        return sections
    first, last = path.borders[np.array(runs(changed)).T[..., None]]
    start, stop = ends_of(place_sections(path.center, sections))
    reach = 2 * max(section.blend for section in sections) + MAX_CHUNK
    is_near = (stop + reach - first) % path.center.spans <= last - first + stop - start + 2 * reach
    flagged = zip(sections, is_near.any(axis=0).tolist(), strict=True)
    return [section for section, near in flagged if near or section.twist or section.gap]


def draft_meshes(
    paths: Sequence[Ribbon], portions: Sequence[Portion], count: int
) -> list[DraftMesh]:
    """Shares the road among `count` meshes. What lies in no portion goes into the first."""
    settings = paths[0].blocks[0].settings
    width = 2.0 ** round(log2(settings.width))  # a new outline at each step would be slow
    profiles = list(dict.fromkeys(profile for path in paths for profile in path.profiles))
    outlines = [road_outline(profile, width) for profile in profiles]
    sizes = np.array([len(outline.terms) for outline in outlines])
    plans = [
        _RingPlan(path, [profiles.index(profile) for profile in path.profiles], portions)
        for path in paths
    ]
    demand = sum(plan.demand @ sizes[plan.outlines] for plan in plans)
    density = min(POINTS / max(demand, 1.0), LEAST_SAG**-0.5)
    each = [plan.rings(density) for plan in plans]
    rings = _DraftRings(*map(np.concatenate, zip(*each, strict=True)))
    return [
        _joined(
            [
                _swept(outlines[number], rings, (rings.outlines == number) & own, settings)
                for number in set(rings.outlines[own].tolist())
            ]
        )
        for own in (rings.meshes == mesh for mesh in range(count))
    ]


class _DraftRings(NamedTuple):
    table: Floats  # of their rows
    distances: Floats  # m along each one's path
    outlines: Ints  # for the road from each ring to the next
    meshes: Ints  # for that road too; LEFT_OUT where none is drawn


class _RingPlan:
    """Where one path needs rings, and which outline and mesh each part of it has."""

    def __init__(self, path: Ribbon, numbers: list[int], portions: Sequence[Portion]) -> None:
        """`numbers` are those of the outlines of the path's profiles."""
        own = [portion for portion in portions if portion.spline == path.spline]
        ends = path.center.stations(np.array([portion[1:3] for portion in own]).ravel())
        self._path, self._ends = path, ends.reshape(-1, 2)
        self._meshes = [portion.mesh for portion in own]
        self.outlines = np.array(numbers)[path.profile_index]  # of each span
        is_drawn = self._meshes_at(np.arange(0.5, len(path) - 1, dtype=np.float64)) != LEFT_OUT
        self.demand = _rings_for_unit_sag(Rows(path.table)) * is_drawn

    def _meshes_at(self, stations: Floats) -> Ints:
        meshes = np.zeros(len(stations), dtype=np.int64)
        for (start, end), mesh in zip(self._ends.tolist(), self._meshes, strict=True):
            if self._path.closed and end <= start:
                meshes[(stations > start) | (stations < end)] = mesh
            else:
                meshes[(stations > min(start, end)) & (stations < max(start, end))] = mesh
        meshes[self._path.profile_index[stations.astype(np.int64)] == GAP] = LEFT_OUT
        return meshes

    def rings(self, density: float) -> _DraftRings:
        """Rings by demand, and wherever the outline or the mesh changes."""
        path, total = self._path, np.append(0.0, self.demand.cumsum()) * density
        even = np.interp(np.arange(0.5, total[-1]), total, np.arange(len(path)))
        changes = np.flatnonzero(np.diff(path.profile_index, prepend=-2, append=-2))
        wanted = np.concatenate([even, changes, self._ends.ravel()], dtype=np.float64)
        stations = np.unique(wanted.round(3))
        middles = (stations[:-1] + stations[1:]) / 2
        return _DraftRings(
            Rows(path.table).at(stations).table,
            path.distances(stations),
            np.append(self.outlines[middles.astype(np.int64)], 0),
            np.append(self._meshes_at(middles), LEFT_OUT),
        )


def _rings_for_unit_sag(rows: Rows) -> Floats:
    """About how many rings each span needs for the mesh to stray 1 m from the road."""
    width, turn = rows.width[:-1], np.hypot(rows.bend, rows.pitch)
    reshaping = np.abs(np.diff(rows.blend)) * (np.diff(rows.blend) > 0) * 2
    resizing = np.abs(np.diff(rows.width)) / width + np.abs(np.diff(rows.walls, axis=0)).sum(1) / 4
    swing = np.abs(rows.twist) + reshaping + resizing
    return np.sqrt((turn * rows.step + (turn**2 + swing**2) * width) / 8) + rows.step / 500


def _swept(
    outline: Outline, rings: _DraftRings, drawn: Bools, settings: TrackSettings
) -> DraftMesh:
    """The road from each `drawn` ring to the next."""
    used = np.flatnonzero(drawn | np.roll(drawn, 1))
    rows = Rows(rings.table[used])
    section = outline.section(rows)
    copies = 2 - outline.smooth
    strips = copies.cumsum()[outline.drawn] - 1  # the vertex of a ring at which each starts
    width, behind = int(copies.sum()), np.flatnonzero(drawn[used])
    quads = (behind * width)[:, None, None] + (strips[:, None] + (0, 1, width + 1, width))

    around = np.append(0.0, np.hypot(*np.diff(section[0], axis=0).T).cumsum())
    sides = (around - around[outline.middle])[outline.drawn[:, None] + (0, 1)]
    surfaces, mapping = outline.surfaces[outline.drawn], settings.mapping
    is_textured = np.isin(surfaces, settings.textured)[:, None]
    tile = np.where(is_textured, mapping.tile_length, TILE)
    across = np.where(
        is_textured & mapping.spans_width, outline.shares[0, outline.drawn], sides / tile
    )
    uvs = np.empty((*quads.shape, 2), dtype=np.float32)
    uvs[..., 0] = across[:, (0, 1, 1, 0)]
    uvs[..., 1] = rings.distances[used][behind[:, None] + (0, 0, 1, 1)][:, None] / tile
    return DraftMesh(
        rows.place(section).repeat(copies, axis=1).reshape(-1, 3),
        quads.reshape(-1, 4),
        uvs.reshape(-1, 2),
        np.tile(surfaces, len(behind)),
    )


def _joined(parts: list[DraftMesh]) -> DraftMesh:
    parts = [_EMPTY, *parts]
    starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
    shifted = (p._replace(quads=p.quads + n) for p, n in zip(parts, starts, strict=False))
    return DraftMesh(*map(np.concatenate, zip(*shifted, strict=True)))


_EMPTY = DraftMesh(
    np.empty((0, 3)), np.empty((0, 4), int), np.empty((0, 2), np.float32), np.empty(0, int)
)
