"""Which blocks of a built track an edit changes, and how much work it is to build those again.

It compares only what the track is made from, so it costs little and builds nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, rolled, runs
from ..build import Track
from ..curve.spline import Spline
from ..profile.shells import road_outline
from ..ribbon.blocks import Block
from ..ribbon.ribbon import Ribbon
from ..ribbon.settings import Section, TrackSettings
from ..ribbon.zones import section_rows

# Measured against a row of plain road, whose work is the number of points in its outline.
BLEND_FACTOR, HOOPS_FACTOR = 12.0, 1.5
JUNCTION_WORK = 12_000  # of cutting a block against another road
BRANCH_WORK, SECTION_WORK = 1500, 400  # of finding that an edit has left one as it was
LOOSE = 100.0  # m; a tolerance that gives any profile its fewest facets
SAME_PLACE = 0.02  # m; Blender's float32 matrices turn a long track no more exactly

Changes = dict[Ribbon, Bools]  # for each path that an edit changes, which of its blocks


class RoadInputs(NamedTuple):
    """All that gives a track's road its shape."""

    splines: Sequence[Spline]
    settings: TrackSettings
    sections: Sequence[Section]


def is_comparable(old: RoadInputs, new: RoadInputs) -> bool:
    """Whether an edit only changed values, as a drag does, and added or removed nothing."""

    def counts(inputs: RoadInputs) -> object:
        splines = [(len(each.points), each.control_count, each.closed) for each in inputs.splines]
        return splines, [section.spline for section in inputs.sections]

    return counts(old) == counts(new)


def changed_blocks(track: Track, old: RoadInputs, new: RoadInputs) -> Changes:
    """`track` was built from `old`, which must be comparable with `new`."""
    if old.settings != new.settings:
        return every_block(track)
    changes: Changes = {}
    for stretch in _changed_stretches(old, new):
        if path := track.path_of(stretch.spline):
            changes[path] = _blocks_near(path, stretch) | changes.get(path, False)
    return changes


def every_block(track: Track) -> Changes:
    return {path: np.full(len(path.blocks), True) for path in track.paths}


def _changed_stretches(old: RoadInputs, new: RoadInputs) -> Iterator[Section]:
    """The stretches that differ. Each one's `blend` is how far beyond its ends that shows."""
    for number, (before, after) in enumerate(zip(old.splines, new.splines, strict=True)):
        if before.key != after.key:
            moved = (before.values != after.values).any(axis=1)
            parameters = before.segment_parameters
            for first, stop in runs((moved | rolled(moved, -1))[: len(parameters)]):
                yield Section(number, parameters[first, 0], parameters[stop - 1, 1], blend=0.0)
    for was, now in zip(old.sections, new.sections, strict=True):
        if was == now:
            continue
        if replace(was, start=now.start, end=now.end) != now:
            yield from (was, now)
            continue
        for ends in ((was.start, now.start), (was.end, now.end)):
            if ends[0] != ends[1]:
                yield replace(now, start=min(ends), end=max(ends))


def _blocks_near(path: Ribbon, stretch: Section) -> Bools:
    first, last = section_rows(path.center, stretch)
    if path.closed and stretch.end - stretch.start == path.center.control_count:
        last = first + path.center.spans
    first, last = first - ceil(stretch.blend), last + ceil(stretch.blend)
    starts, stops, lap = path.borders[:-1], path.borders[1:], path.center.spans
    if not path.closed:
        return (stops >= first) & (starts <= last)
    return (stops - first) % lap <= last - first + stops - starts


def work_of(track: Track, changes: Changes) -> float:
    """The work of a rebuild: the changed blocks' rows, times the points of their outlines, and
    some for each of the track's branches and sections."""
    checking = BRANCH_WORK * len(track.branches) + SECTION_WORK * len(track.sections)
    return checking + sum(
        _block_work(path.blocks[number])
        for path, changed in changes.items()
        for number in np.flatnonzero(changed).tolist()
    )


def _block_work(block: Block) -> float:
    work = JUNCTION_WORK if block.parents or block.openers else 0.0
    for start, stop, profile, *_ in block.parts:
        has_hoops = profile.is_cage or profile.is_tunnel
        factor = BLEND_FACTOR if profile.is_blend else HOOPS_FACTOR if has_hoops else 1.0
        work += factor * (stop - start) * len(road_outline(profile, block.settings.width).terms)
    return work


def turn_between(old: RoadInputs, new: RoadInputs) -> float | None:
    """The angle (rad) about the vertical that takes one road to the other, if nothing else differs
    but how fine their meshes are."""
    if coarse(old)[1:] != coarse(new)[1:]:
        return None
    before, after = (np.vstack([each.values for each in own.splines]) for own in (old, new))
    was, now = (values[:, 0:9:3] + 1j * values[:, 1:9:3] for values in (before, after))
    angle = float(np.angle(np.vdot(was, now)))
    is_turned = np.abs(was * np.exp(1j * angle) - now).max() < SAME_PLACE
    is_level = np.abs(before - after)[:, 2:9:3].max() < SAME_PLACE
    return angle if is_turned and is_level and (before == after)[:, 9:].all() else None


def coarse(inputs: RoadInputs) -> RoadInputs:
    """The same road, with no limit on how far its mesh may stray."""
    settings = replace(
        inputs.settings, tolerance=LOOSE, max_angle=0.0, max_span=0.0, collision_tolerance=LOOSE
    )
    sections = [replace(own, tolerance=None) if own.tolerance else own for own in inputs.sections]
    return RoadInputs(inputs.splines, settings, sections)
