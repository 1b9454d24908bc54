"""The mesh of a chunk, at any level of detail."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum

import numpy as np

from ....common.arrays import Bools, Floats
from ...profile import tunnel
from ...profile.outline import Outline, ProfileBlend
from ...profile.shells import collision_outline, hoop_outline, road_outline
from ...ribbon.chunks import Chunk, Part
from ...ribbon.settings import TrackSettings
from .batches import Batch, batches, snapped
from .culling import Rings, cull
from .estimating import RingLimits
from .mesh import RoadMesh, join
from .sweeping import RingRun, sweep

AT_ONCE = 16  # chunks whose meshes are held in memory together
LOD_STEP = 5.0  # each level's tolerance over the last's
JUNCTION_TOLERANCE = 0.01  # m at every level, or two roads would not meet
JUNCTION_SPAN = 2.0  # m; a road is cut along another's edge, which needs vertices to follow
STITCH = 0.05  # rows over which a blend sheds the points that its neighbor lacks
HOOP_DEPTH = 0.5  # rows
PORTAL = np.array([0.1, 1.7])  # rows into a tunnel between which its portal stands


class Detail(IntEnum):
    """A level of detail. Each LOD keeps whole rings at a chunk's borders, so any two meet."""

    LOD0 = 0
    LOD1 = 1
    LOD2 = 2
    COLLISION = 3


def build_meshes(
    chunks: Sequence[Chunk],
    detail: Detail = Detail.LOD0,
    tolerance: float | None = None,
    is_unrolled: bool = False,
) -> Iterator[RoadMesh]:
    """A mesh for each chunk, which is the same as if the chunk were built alone. A `tolerance`
    takes the place of the track's and its sections'.

    An unrolled mesh has the same triangles. In place of a UV, each corner has meters across its
    island, meters up it if it is a cap, meters along the chunk, and the island's number."""
    for start in range(0, len(chunks), AT_ONCE):
        parts = [chunk.parts() for chunk in chunks[start : start + AT_ONCE]]
        if tolerance:
            parts = [[_refitted(part, tolerance) for part in own] for own in parts]
        meshes: dict[Part, list[RoadMesh]] = {part: [] for own in parts for part in own}
        for batch in batches(list(meshes), is_unrolled):
            if tolerance:
                batch.rows.tolerance[:] = tolerance
            for part, mesh in _batch_meshes(batch, detail):
                meshes[part].append(mesh)
        yield from (join([mesh for part in own for mesh in meshes[part]]) for own in parts)


def _refitted(part: Part, tolerance: float) -> Part:
    """The part with the facets of its curved profiles fitted to another tolerance."""
    half_width = part.chunk.block.settings.width / 2

    def fitted(blend: ProfileBlend) -> ProfileBlend:
        return ProfileBlend(*(p.fitted(half_width, tolerance) if p.is_curved else p for p in blend))

    before, after = (blend and fitted(blend) for blend in (part.before, part.after))
    return replace(part, profile=fitted(part.profile), before=before, after=after)


def rings_of(batch: Batch, detail: Detail) -> list[Rings]:
    settings, rows = batch.settings, batch.rows
    if detail is Detail.COLLISION:
        tolerance = np.maximum(rows.tolerance, settings.collision_tolerance)
    else:
        tolerance = rows.tolerance * LOD_STEP**detail
    # From afar, UVs stray visibly only where a texture has to widen with the road.
    is_seen = detail is Detail.LOD0 or (batch.spanned and detail is not Detail.COLLISION)
    uv_limit = None
    if is_seen and settings.uv_tolerance:  # it grows with a tolerance that is coarser than usual
        uv_limit = settings.uv_tolerance * np.maximum(tolerance / TrackSettings.tolerance, 1)
    np.minimum(tolerance, JUNCTION_TOLERANCE, out=tolerance, where=rows.junction > 0)
    is_far = detail in (Detail.LOD1, Detail.LOD2)
    span, angle = (0.0, 0.0) if is_far else (settings.max_span, settings.max_angle)
    spans = np.minimum(_junction_spans(batch), span or np.inf)
    return cull(batch, _outline(batch, detail), RingLimits(tolerance, uv_limit, spans, angle))


def _junction_spans(batch: Batch) -> Floats:
    """The most meters between rings that each row's junction allows, if it is in one."""
    cuts = [(bool(part.parent), bool(part.openers)) for part in batch.parts]
    if not any(map(any, cuts)):
        return np.full(len(batch.rows), np.inf)
    has_parent, is_opened = np.array(cuts).T.repeat(batch.sizes, axis=1)
    return np.where(has_parent | (is_opened & (batch.rows.junction > 0)), JUNCTION_SPAN, np.inf)


def _outline(batch: Batch, detail: Detail) -> Outline:
    make = collision_outline if detail is Detail.COLLISION else road_outline
    return make(batch.profile, batch.settings.width, not batch.is_first_built)


def _batch_meshes(batch: Batch, detail: Detail) -> Iterator[tuple[Part, RoadMesh]]:
    outline, profile, solid = _outline(batch, detail), batch.profile, detail is not Detail.COLLISION
    inner = outline.rank > detail % Detail.COLLISION
    runs = [
        _run(batch, outline, number, rings, solid)
        for number, rings in enumerate(rings_of(batch, detail))
    ]
    for run, (part, mesh) in zip(runs, sweep(batch, outline, runs, inner, solid), strict=True):
        count = len(run.rings.flipped) + (part.after is None)
        yield part, replace(mesh, rings=count, error=run.rings.error)
    if profile.is_cage and solid:
        yield from _bands(batch, hoop_outline(), _hoops(batch))
    if profile.is_tunnel and solid:
        yield from _bands(batch, tunnel.rib_outline(), _hoops(batch))
        yield from _bands(batch, tunnel.portal_outline(), _portals(batch))


def _run(batch: Batch, outline: Outline, number: int, rings: Rings, solid: bool) -> RingRun:
    """Decides how a part's rings end, so that they meet its neighbors' or are capped."""
    part, profile, is_current = batch.parts[number], batch.profile, not batch.is_first_built

    def points_at(end: int, neighbor: ProfileBlend | None) -> Bools:
        if neighbor == profile:
            return outline.every_point
        if neighbor is None and is_current:  # a gap may cut a blend short
            return outline.own[0] | outline.own[1]
        return outline.own[end]

    # Old files' meshes were stitched and capped even where a blend goes on in the next chunk.
    starts, stops = (not is_current or other != profile for other in (part.before, part.after))
    return RingRun(
        number,
        _with_stitches(rings, [starts, stops]) if profile.is_blend else rings,
        ends=(points_at(0, part.before), points_at(1, part.after)),
        capped=(
            solid and starts and not _continues(part.before, profile),
            solid and stops and not _continues(profile, part.after),
        ),
    )


def _continues(before: ProfileBlend | None, after: ProfileBlend | None) -> bool:
    """Whether one outline ends in the shape with which the next begins."""
    return bool(
        before and after and before.second == after.first and before.is_cage == after.is_cage
    )


def _with_stitches(rings: Rings, at_ends: list[bool]) -> Rings:
    """Adds a ring just inside the first end, the last, or both."""
    stations, spans = rings.stations, np.arange(len(rings.flipped))
    first, last = snapped(np.minimum(np.diff(stations)[[0, -1]] / 3, STITCH))
    stitches = np.array([stations[0] + first, stations[-1] - last])[at_ends]
    spans = np.sort(np.append(spans, spans[[0, -1]][at_ends]))
    return Rings(np.sort(np.append(stations, stitches)), rings.flipped[spans], rings.error)


def _hoops(batch: Batch) -> Iterator[tuple[int, Floats]]:
    """For each hoop of a cage or rib of a tunnel: its part's number, and its ends' stations."""
    for number, (first, last) in enumerate(batch.own_rows()):
        stop = last + (batch.parts[number].after != batch.profile)
        for row in np.flatnonzero(batch.rows.hoop[first:stop]) + first:
            yield number, row + np.array([-0.5, 0.5]) * HOOP_DEPTH


def _portals(batch: Batch) -> Iterator[tuple[int, Floats]]:
    """For each portal at a mouth of a tunnel: its part's number, and its ends' stations."""
    for number, (first, last) in enumerate(batch.own_rows()):
        if batch.parts[number].before != batch.profile:
            yield number, snapped(first + PORTAL)
        if batch.parts[number].after != batch.profile:
            yield number, snapped(last - PORTAL[::-1])


def _bands(
    batch: Batch, outline: Outline, places: Iterable[tuple[int, Floats]]
) -> Iterator[tuple[Part, RoadMesh]]:
    """A short, capped length of an outline at each place."""
    every, unflipped = outline.every_point, np.full((1, len(outline.surfaces)), False)
    runs = []
    for number, stations in places:
        rings = Rings(stations.clip(batch.lows[number], batch.highs[number]), unflipped, 0.0)
        runs.append(RingRun(number, rings, (every, every), (True, True)))
    return sweep(batch, outline, runs, every, True)
