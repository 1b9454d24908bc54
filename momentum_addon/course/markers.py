"""Lays out what stands on a track for a race: the gates and the grid, with pads and anchors."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..common.arrays import Floats, dot, runs
from ..common.findings import Finding, LapRuler
from ..sim.base.body import Pose
from ..sim.base.vec import Vec
from ..sim.race.race import GRID_SIZE
from ..sim.road.markers import Markers, Pad
from ..track.build import Track
from ..track.placing import RoadFrame
from ..track.ribbon.shape_checks import finding_at

CHECKPOINT_SPACING = 500.0  # m
MIN_SECTORS = 3
CLEAR_OF_BYPASS = 15.0  # m
MIN_SECTOR = 30.0  # m
PAD_SIZE = (4.0, 8.0)  # m across and along, at a scale of 1
GRID_STAGGER = 5.0  # m from each car to the next, which is on the other side
GRID_SETBACK = 3.0  # m from the line to the middle of the first car
SAME_GATE = 1.0  # m within which two gates are one
GRID_LENGTH = GRID_SETBACK + GRID_SIZE * GRID_STAGGER
FINISH_SETBACK = 4.0  # m from the end of an open track


def pad_at(frame: RoadFrame, size: tuple[float, float] = PAD_SIZE) -> Pad:
    pose = Pose(*(tuple(axis.tolist()) for axis in (frame.position, frame.forward, frame.up)))
    return Pad(frame.path.number, frame.distance, pose, *size)


def lay_out_markers(
    track: Track,
    start: float | None = None,
    checkpoints: Sequence[float] = (),
    pads: Sequence[Pad] = (),
    anchors: Sequence[Vec] = (),
    checkpoint_spacing: float = CHECKPOINT_SPACING,
    hook_range: float = 0.0,
) -> Markers:
    """Lays out the gates and the grid. Automatic checkpoints go between those given, unless the
    spacing is 0."""
    main = track.main
    start = _start_or_default(track, start)
    finish = _finish(track, start)
    lap = main.length if main.closed else finish - start

    def into_lap(distances: Floats) -> Floats:
        return (distances - start) % main.length if main.closed else distances - start

    chosen: list[float] = []
    for place in np.sort(into_lap(np.array(checkpoints, dtype=float))).tolist():
        if max(chosen, default=0.0) + SAME_GATE < place < lap - SAME_GATE:
            chosen.append(place)
    if checkpoint_spacing:
        free = np.sort(into_lap(main.distance[:-1][~_bypassed(track, anchors, hook_range)]))
        spacing = min(checkpoint_spacing, lap / MIN_SECTORS) if not chosen else checkpoint_spacing
        for low, high in pairwise([0.0, *chosen, lap]):
            count, previous = round((high - low) / max(spacing, MIN_SECTOR)), low
            for wanted in np.linspace(low, high, count + 1)[1:-1] if len(free) else ():
                near = free[max(free.searchsorted(wanted) - 1, 0) :][:2]
                place = float(near[np.abs(near - wanted).argmin()])
                if previous + MIN_SECTOR < place < high - MIN_SECTOR:
                    chosen.append(previous := place)
        for ends in _loops(track):  # a game that knows only gates must see a turn at a crossing
            low, high = np.sort(into_lap(ends)).tolist()
            inside = free[(free > max(low, 0.0)) & (free < min(high, lap))]
            if len(inside) and not any(low < place < high for place in chosen):
                chosen.append(float(inside[len(inside) // 2]))
    return Markers(
        start=start,
        finish=finish,
        checkpoints=tuple((start + place) % main.length for place in sorted(chosen)),
        pads=tuple(pads),
        anchors=tuple(anchors),
        grid=_grid(track, start),
    )


def ruler_of(track: Track, start: float | None) -> LapRuler:
    forks = tuple((b.path, b.fork.parent, b.fork.distance) for b in track.branches)
    lap = track.main.length if track.main.closed else None
    return LapRuler(_start_or_default(track, start), lap, forks)


def findings_of(track: Track, start: float | None) -> list[Finding]:
    """Returns the findings on a track and its start line, measured from that line."""
    return ruler_of(track, start).tell([*track.findings, *start_findings(track, start)])


def start_findings(track: Track, start: float | None) -> list[Finding]:
    main = track.main
    if start is None or main.closed or start < main.length / 2:
        return []
    if (run := _finish(track, start) - start) >= MIN_SECTOR:
        return []
    message = (
        f"The start line is only {run:,.0f} m from the finish, at the end of this open track; "
        "move it back, or switch the curve's direction"
    )
    row = int(main.stations(np.array([start]))[0])
    return [finding_at(main, row, "error", "start", message, run, MIN_SECTOR)]


def _start_or_default(track: Track, start: float | None) -> float:
    """Returns the start line's distance. The default is the first point, or just far enough on for
    the grid to miss a crossing."""
    if start is not None:
        return start
    main = track.main
    start = default = 0.0 if main.closed else min(GRID_LENGTH, main.length / 3)
    for _ in range(2 * len(track.crossings) + 1):
        if (end := crossing_under(track, start, GRID_LENGTH)) is None:
            return start if main.closed or start < main.length / 2 else default
        start = (end + GRID_LENGTH + CLEAR_OF_BYPASS) % (main.length if main.closed else np.inf)
    return default


def crossing_under(track: Track, distance: float, behind: float = 0.0) -> float | None:
    """Returns the distance at which a crossing ends, if one lies at this distance along the main
    line or up to `behind` meters before it."""
    main = track.main
    for road in (road for each in track.crossings for road in each.roads if road.path == 0):
        rows = main.center.indices(road.start, road.stop)[[0, -1]]
        first, last = main.distances(rows.astype(np.float64)).tolist()
        into, length = np.array([distance - first, last - first]) % (
            main.length if main.closed else np.inf
        )
        if into <= length + behind:
            return float(last)
    return None


def _loops(track: Track) -> list[Floats]:
    """The two distances at which the main line passes each crossing that it has with itself."""
    return [
        track.main.distance[[road.middle for road in crossing.roads]]
        for crossing in track.crossings
        if crossing.parent.path == crossing.laid.path == 0
    ]


def _finish(track: Track, start: float) -> float:
    return start if track.main.closed else max(track.main.length - FINISH_SETBACK, start)


def _grid(track: Track, start: float) -> tuple[tuple[float, float], ...]:
    main = track.main
    distances = start - GRID_SETBACK - GRID_STAGGER * np.arange(GRID_SIZE)
    if main.closed:
        distances %= main.length
    else:  # too near the beginning, the grid moves up over the line
        distances = np.minimum(distances + max(2.5 - distances[-1], 0.0), main.length)
    room = main.at(main.stations(distances)).reach.min(axis=1)
    lateral = np.clip(room - 2.0, 0.0, 2.5) * np.where(np.arange(GRID_SIZE) % 2, 1, -1)
    return tuple(zip(distances.tolist(), lateral.tolist(), strict=True))


def _bypassed(track: Track, anchors: Sequence[Vec], hook_range: float) -> np.ndarray:
    """Marks the spans of the main line that suit no checkpoint: those that a jump, a branch or a
    swing can skip, and those in a crossing."""
    main = track.main
    count = len(main) - 1
    stretches = list(main.gaps)
    for branch in track.branches:
        if branch.fork.parent == branch.merge.parent == 0:
            ends = main.stations(np.array([branch.fork.distance, branch.merge.distance]))
            stretches.append((int(ends[0]), int(ends[0] + (ends[1] - ends[0]) % count) + 1))
    for crossing in track.crossings:
        stretches += [(road.start, road.stop) for road in crossing.roads if road.path == 0]
    for anchor in anchors:
        offset = main.position[:-1] - anchor
        in_range = runs(dot(offset, offset) < hook_range**2, main.closed)
        stretches += in_range
        # A swing may also leave one of those stretches and land on the next.
        for (_, stop), (start, _) in pairwise(in_range + in_range[:1] * main.closed):
            if (start - stop) % count < count / 4:
                stretches.append((stop, stop + (start - stop) % count))
    bypassed = np.zeros(count, dtype=bool)
    margin = int(CLEAR_OF_BYPASS)
    for start, stop in stretches:
        spans = np.arange(start - margin, stop + margin)
        bypassed[spans % count if main.closed else spans.clip(0, count - 1)] = True
    return bypassed
