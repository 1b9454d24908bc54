"""Turns a track into the plain rows that the simulation runs on."""

from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np

from ..common import arrays
from ..common.arrays import Floats, Ints
from ..common.findings import Finding
from ..props.model import Props
from ..sim.base.scenery import Scenery
from ..sim.base.tuning import Tuning
from ..sim.base.vec import Vec
from ..sim.road.course import Course
from ..sim.road.facets import Facets
from ..sim.road.markers import Markers
from ..sim.road.path import Deck, Path, PathRows
from ..sim.road.road import BranchEnd, BranchLinks, CrossingLinks, CrossingWay, Road
from ..sim.road.route import Route
from ..sim.road.sight import Anchor
from ..track.build import Track
from ..track.meetings.crossings import Crossing
from ..track.meetings.junctions import Junction
from ..track.profile.blends import sheet_of
from ..track.profile.outline import ProfileBlend
from ..track.profile.profiles import polyline_of
from ..track.ribbon.ribbon import GAP, Ribbon
from ..track.ribbon.rows import Rows
from . import obstacles
from .blockers import blockers_of
from .markers import findings_of, lay_out_markers, ruler_of

Links = list[tuple[int, int]]


class TrackCourse(Course):
    """A course in track space, with the track and the props that it was made from.

    It has no plans until `strategy.bake_plans` has baked them, which a free drive does without.
    """

    def __init__(
        self,
        track: Track,
        tuning: Tuning,
        markers: Markers | None = None,
        scenery: Scenery | None = None,
        props: Props | None = None,
    ) -> None:
        markers = markers or lay_out_markers(track)
        branches = [
            BranchLinks(b.path, *(_branch_end(track, b.path, end) for end in (b.fork, b.merge)))
            for b in track.branches
        ]
        crossings = [_crossing_links(track, crossing) for crossing in track.crossings]
        road = Road([_path(ribbon) for ribbon in track.paths], branches, crossings)
        blockers = blockers_of(track, markers.anchors, tuning.hook_range)
        strips = [strip for strip in track.strips if not strip.is_empty]
        super().__init__(road, markers, blockers, tuning, scenery=scenery, strips=strips)
        self.track, self.props = track, props or Props()
        self.ruler = ruler_of(track, markers.start)
        self.repeats: list[obstacles.Copies] = []  # only a check fills and reads these two
        self.deck_findings: list[Finding] = []  # on modules and terrains
        self._obstacles: dict[Path, list[dict[int, Floats]]] = {}

    @property
    def findings(self) -> list[Finding]:
        """The findings that are known without running a check."""
        return findings_of(self.track, self.markers.start)

    def add_anchor(self, position: Vec) -> None:
        """Adds an anchor for a trial, without moving any gate."""
        (blockers,) = blockers_of(self.track, [position], self.tuning.hook_range)
        self.anchors.append(Anchor(position, blockers))
        self.markers = self.markers._replace(anchors=(*self.markers.anchors, position))

    def remove_last_anchor(self) -> None:
        self.anchors.pop()
        self.markers = self.markers._replace(anchors=self.markers.anchors[:-1])

    def ribbon_of(self, path: Path) -> Ribbon:
        return self.track.paths[path.number]

    def obstacles_on(self, path: Path) -> list[dict[int, Floats]]:
        """Returns where scenery is in the way on a path, and where props are. Each maps spans to
        offsets."""
        if path not in self._obstacles:
            ribbon = self.ribbon_of(path)
            self._obstacles[path] = [
                obstacles.obstructions(ribbon, self.scenery),
                obstacles.hazards(ribbon, self.props, self.tuning.ride_height),
            ]
        return self._obstacles[path]


def excerpt_route(ribbon: Ribbon, start: int, stop: int) -> Route:
    """The road between two rows as an open route of its own, whose cost is that of those rows."""
    decks, first = [], 0
    for blend, run in groupby(ribbon.profiles_at(ribbon.center.indices(start, stop - 1))):
        last = first + len(list(run))
        decks += [Deck(first, last, _facets(blend), blend.is_tunnel)] if blend else []
        first = last
    path = Path(ribbon.number, False, _path_rows(ribbon.excerpt(start, stop), False), decks, [])
    return Route([(path, row) for row in range(path.spans)], False)


def _path_rows(rows: Rows, closed: bool) -> PathRows:
    def per_row(per_span: Floats) -> list[float]:
        return [*per_span.tolist(), float(per_span[0]) if closed else 0.0]

    return PathRows(
        distance=rows.distance.tolist(),
        position=_vectors(rows.position),
        forward=_vectors(rows.forward),
        up=_vectors(rows.up),
        width=rows.width.tolist(),
        left=rows.reach[:, 0].tolist(),
        right=rows.reach[:, 1].tolist(),
        barrier_left=rows.walls[:, 0].tolist(),
        barrier_right=rows.walls[:, 1].tolist(),
        blend=rows.blend.tolist(),
        bend=per_row(rows.bend),
        twist=per_row(rows.twist),
    )


def _path(ribbon: Ribbon) -> Path:
    rows = _path_rows(ribbon, ribbon.closed)
    index, spans = ribbon.profile_index, len(ribbon) - 1
    decks = [
        Deck(start, stop, _facets(blend := ribbon.profiles[index[start]]), blend.is_tunnel)
        for start, stop in pairwise([0, *(np.flatnonzero(np.diff(index)) + 1).tolist(), spans])
        if index[start] != GAP
    ]
    # A stop past the last row lies beyond a closed path's seam.
    gaps = [(rows.distance[a], rows.distance[b % spans or b]) for a, b in ribbon.gaps]
    return Path(ribbon.number, ribbon.closed, rows, decks, gaps)


def _vectors(values: Floats) -> list[Vec]:
    return list(zip(*values.T.tolist(), strict=True))


@lru_cache(maxsize=64)
def _facets(blend: ProfileBlend) -> Facets | None:
    if blend.is_flat:
        return None
    across, controls, *_ = sheet_of(blend)
    lines = [polyline_of(profile) for profile in blend]
    creases = np.concatenate([line.across[~line.smooth] for line in lines]).round(9)
    smooth = (~np.isin(across, creases)).tolist()
    return Facets(across.tolist(), controls.tolist(), smooth, blend.closed, blend.is_outer)


def _branch_end(track: Track, branch: int, junction: Junction) -> BranchEnd:
    parent, (start, stop) = track.paths[junction.parent], junction.parent_rows
    rows, parent_rows = np.arange(*junction.rows), parent.center.indices(start, stop - 1)
    links = _links((track.paths[branch], rows), (parent, parent_rows))
    return BranchEnd(junction.parent, junction.distance, *links)


def _crossing_links(track: Track, crossing: Crossing) -> CrossingLinks:
    paths = [track.paths[road.path] for road in crossing.roads]
    parent, laid = (
        (path, path.center.indices(road.start, road.stop - 1))
        for path, road in zip(paths, crossing.roads, strict=True)
    )
    return CrossingLinks(*map(CrossingWay, (path.number for path in paths), _links(parent, laid)))


def _links(first: tuple[Ribbon, Ints], second: tuple[Ribbon, Ints]) -> tuple[Links, Links]:
    """For some rows of each of two roads: each row, and the other road's nearest."""
    (path, rows), (other, other_rows) = first, second
    offsets = path.position[rows, None] - other.position[other_rows]
    apart = arrays.dot(offsets, offsets)
    return (
        np.column_stack([rows, other_rows[apart.argmin(axis=1)]]).tolist(),
        np.column_stack([other_rows, rows[apart.argmin(axis=0)]]).tolist(),
    )
