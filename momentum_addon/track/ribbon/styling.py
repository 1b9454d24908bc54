"""The stretches that sections give a path: walls, tolerance, profiles, gaps and hoops."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil

import numpy as np

from ...common.arrays import Floats
from ..curve.center import Center
from ..profile.outline import FLAT_ROAD, ProfileBlend
from ..profile.profiles import Profile
from .blocks import PROFILE
from .settings import MIN_WIDTH, TrackSettings
from .stretches import Stretch, value_at, within
from .zones import PlacedSection, Zone, lay_out, transitions

HOOP_SPACING = (4.0, 24.0)  # m between hoops, at least and at most


def wall_stretches(
    center: Center, settings: TrackSettings, sections: Sequence[PlacedSection]
) -> list[Stretch]:
    zones = lay_out(center, settings.walls, sections, lambda section: section.walls)
    stretches = [Stretch("walls", z.start, z.stop, z.value) for z in zones if z.rank >= 0]
    for blend in transitions(center, zones):
        before, after = np.array(blend.before.value), np.array(blend.after.value)
        heights = before + blend.weights[:, None] * (after - before)
        stretches.append(Stretch("walls", blend.start, blend.stop, heights))
    return stretches


def profile_stretches(
    center: Center, settings: TrackSettings, sections: Sequence[PlacedSection]
) -> tuple[tuple[ProfileBlend, ...], list[Stretch]]:
    """Each profile blend that the path uses, and stretches for those and for what goes with them.
    Plain flat road needs none."""
    tolerances = [
        Stretch("tolerance", start, stop, section.tolerance)
        for section, start, stop in sections
        if section.tolerance
    ]
    zones = lay_out(center, settings.profile, sections, lambda section: section.profile)
    zones = [
        replace(zone, value=_fitted(center, zone, settings, tolerances))
        if zone.value.is_curved
        else zone
        for zone in zones
    ]
    stretches, laid = tolerances.copy(), []
    for zone in zones:
        profile = ProfileBlend(zone.value, zone.value)
        laid.append(Stretch(PROFILE, zone.start, zone.stop - 1, profile))
        if profile.is_cage or profile.is_tunnel:
            stretches += _hoops(center, zone.start, zone.stop)
    for blend in transitions(center, zones):
        profile = ProfileBlend(blend.before.value.deck, blend.after.value.deck)
        laid.append(Stretch(PROFILE, blend.start, blend.stop - 1, profile))
        stretches.append(Stretch("blend", blend.start, blend.stop, blend.weights))
    stretches += [stretch for stretch in laid if stretch.value != FLAT_ROAD]
    stretches += [Stretch(PROFILE, start, stop - 1, None) for s, start, stop in sections if s.gap]
    return tuple(dict.fromkeys(stretch.value for stretch in laid)), stretches


def _fitted(
    center: Center, zone: Zone[Profile], settings: TrackSettings, tolerances: list[Stretch]
) -> Profile:
    """The zone's profile, with facets fine enough for it and for the blends at its ends."""
    start, stop = center.row_from(zone.start, -zone.blend), center.row_from(zone.stop, zone.blend)
    # The radius never overshoots, so it is greatest at a control point or at an end.
    inside = (center.joint_rows - start) % (center.spans + (not center.closed)) <= stop - start
    ends = [center.excerpt(row, row).radius[0] for row in (start, stop)]
    radius = center.at_joints.radius[inside].max(initial=max(ends))
    near = within(tolerances, center, start, stop)
    changes = {0, *(row for s in near for row in (s.start, s.stop + 1) if row <= stop - start)}
    finest = min(value_at(near, row, settings.tolerance) for row in changes)
    return zone.value.fitted(max(settings.width * radius, MIN_WIDTH) / 2, finest)


def _hoops(center: Center, start: int, stop: int) -> Iterator[Stretch]:
    """A cage or a tunnel has hoops at its ends and its control points, and evenly between."""
    least = HOOP_SPACING[0]
    points = np.round(center.stations(np.arange(float(center.control_count)))).astype(np.int64)
    points = np.concatenate([points, points + center.spans]) if center.closed else points
    inside = np.unique(points[(points > start + least) & (points < stop - least)]).tolist()
    if len(inside) > (stop - start) / least:
        inside = []
    for first, last in pairwise([start, *inside, stop]):
        yield Stretch("hoop", first, last, _even_hoops(first, last))


def _even_hoops(first: int, last: int) -> Floats:
    """The `hoop` channel from one hoop to another."""
    hoops = np.zeros(last - first + 1)
    rows = np.linspace(first, last, ceil((last - first) / HOOP_SPACING[1]) + 1) - first
    hoops[rows.round().astype(np.int64)] = 1.0
    return hoops
