"""The mesh of a chunk, at any level of detail."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum

import numpy as np

from ....common.arrays import Floats
from ...profile import tunnel
from ...profile.outline import Outline, ProfileBlend
from ...profile.shells import collision_outline, hoop_outline, road_outline
from ...ribbon.chunks import Chunk, Part
from ...ribbon.settings import TrackSettings
from .batches import Batch, batches, snapped
from .culling import Rings, cull
from .mesh import RoadMesh, join
from .sweeping import RingRun, sweep

AT_ONCE = 16  # chunks whose meshes are held in memory together
LOD_STEP = 5.0  # each level's tolerance over the last's
JUNCTION_TOLERANCE = 0.01  # m at every level, or two roads would not meet
STITCH = 0.05  # rows over which a blend sheds the points that its neighbor lacks
HOOP_DEPTH = 0.5  # rows
PORTAL = np.array([0.1, 1.7])  # rows into a tunnel between which its portal stands


class Detail(IntEnum):
    """Every LOD keeps the whole ring at a chunk's borders, so any two meet without a crack."""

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
    if detail in (Detail.LOD1, Detail.LOD2):
        settings = replace(settings, max_angle=0.0, max_span=0.0)
    # From afar, UVs stray visibly only where a texture has to widen with the road.
    is_seen = detail is Detail.LOD0 or (batch.spanned and detail is not Detail.COLLISION)
    uv_limit = None
    if is_seen and settings.uv_tolerance:  # it grows with a tolerance that is coarser than usual
        uv_limit = settings.uv_tolerance * np.maximum(tolerance / TrackSettings.tolerance, 1)
    np.minimum(tolerance, JUNCTION_TOLERANCE, out=tolerance, where=rows.junction > 0)
    return cull(batch, _outline(batch, detail), tolerance, uv_limit, settings)


def _outline(batch: Batch, detail: Detail) -> Outline:
    make = collision_outline if detail is Detail.COLLISION else road_outline
    return make(batch.profile, batch.settings.width, batch.rolls_up)


def _batch_meshes(batch: Batch, detail: Detail) -> Iterator[tuple[Part, RoadMesh]]:
    outline, profile, solid = _outline(batch, detail), batch.profile, detail is not Detail.COLLISION
    inner, every = outline.rank > detail % Detail.COLLISION, np.full(len(outline.rank), True)
    runs = [
        RingRun(
            number,
            _with_stitches(rings) if profile.is_blend else rings,
            ends=(
                every if part.before == profile else outline.own[0],
                every if part.after == profile else outline.own[1],
            ),
            capped=(
                solid and not _continues(part.before, profile),
                solid and not _continues(profile, part.after),
            ),
        )
        for number, (part, rings) in enumerate(
            zip(batch.parts, rings_of(batch, detail), strict=True)
        )
    ]
    meshes = sweep(batch, outline, runs, inner, solid)
    for part, run, mesh in zip(batch.parts, runs, meshes, strict=True):
        count = len(run.rings.flipped) + (part.after is None)
        yield part, replace(mesh, rings=count, error=run.rings.error)
    if profile.is_cage and solid:
        yield from _bands(batch, hoop_outline(), _hoops(batch))
    if profile.is_tunnel and solid:
        yield from _bands(batch, tunnel.rib_outline(), _hoops(batch))
        yield from _bands(batch, tunnel.portal_outline(), _portals(batch))


def _continues(before: ProfileBlend | None, after: ProfileBlend | None) -> bool:
    return bool(
        before and after and before.second == after.first and before.is_cage == after.is_cage
    )


def _with_stitches(rings: Rings) -> Rings:
    stations = rings.stations
    first, last = snapped(np.minimum(np.diff(stations)[[0, -1]] / 3, STITCH))
    stitches = stations[0] + first, stations[-1] - last
    stations = np.insert(stations, (1, len(stations) - 1), stitches)
    return Rings(stations, np.pad(rings.flipped, ((1, 1), (0, 0)), mode="edge"), rings.error)


def _hoops(batch: Batch) -> Iterator[tuple[int, Floats]]:
    """The number of each one's part, and the stations of its ends."""
    for number, (first, last) in enumerate(batch.own_rows()):
        stop = last + (batch.parts[number].after != batch.profile)
        for row in np.flatnonzero(batch.rows.hoop[first:stop]) + first:
            yield number, row + np.array([-0.5, 0.5]) * HOOP_DEPTH


def _portals(batch: Batch) -> Iterator[tuple[int, Floats]]:
    """The same for the portals at the ends of a tunnel."""
    for number, (first, last) in enumerate(batch.own_rows()):
        if batch.parts[number].before != batch.profile:
            yield number, snapped(first + PORTAL)
        if batch.parts[number].after != batch.profile:
            yield number, snapped(last - PORTAL[::-1])


def _bands(
    batch: Batch, outline: Outline, places: Iterable[tuple[int, Floats]]
) -> Iterator[tuple[Part, RoadMesh]]:
    """A short, capped length of an outline at each place."""
    every, unflipped = np.full(len(outline.rank), True), np.full((1, len(outline.surfaces)), False)
    runs = []
    for number, stations in places:
        rings = Rings(stations.clip(batch.lows[number], batch.highs[number]), unflipped, 0.0)
        runs.append(RingRun(number, rings, (every, every), (True, True)))
    for run, mesh in zip(
        runs, sweep(batch, outline, runs, every, True) if runs else (), strict=True
    ):
        yield batch.parts[run.part], mesh
