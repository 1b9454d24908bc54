"""The stretches that sections give a path: walls, tolerance, profiles, gaps and hoops."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...common.arrays import Ints, ragged
from ...common.memo import Memo
from ..curve.center import Center
from ..profile.outline import FLAT_ROAD, ProfileBlend
from ..profile.profiles import Profile
from .blocks import PROFILE
from .settings import MIN_WIDTH, TrackSettings
from .stretches import Stretch, overlaps, value_at
from .zones import PlacedSection, Zone, eased, ends_of, lay_out, transitions

HOOP_SPACING = (4.0, 24.0)  # m between hoops, at least and at most


def wall_stretches(
    center: Center, settings: TrackSettings, sections: Sequence[PlacedSection], memo: Memo
) -> list[Stretch]:
    """The heights of the walls, where they are not the track's own."""
    zones = lay_out(center, settings.walls, sections, lambda section: section.walls)
    stretches = [Stretch("walls", z.start, z.stop, z.value) for z in zones if z.rank >= 0]
    blends = transitions(center, zones)
    for blend, weights in zip(blends, eased(center, blends, memo), strict=True):
        before, after = np.array(blend.before.value), np.array(blend.after.value)
        heights = before + weights[:, None] * (after - before)
        stretches.append(Stretch("walls", blend.start, blend.stop, heights))
    return stretches


def profile_stretches(
    center: Center, settings: TrackSettings, sections: Sequence[PlacedSection], memo: Memo
) -> tuple[tuple[ProfileBlend, ...], list[Stretch]]:
    """Each profile blend that the path uses, and stretches for those and for what goes with them.
    Plain flat road needs none."""
    tolerances = [
        Stretch("tolerance", start, stop, section.tolerance)
        for section, start, stop in sections
        if section.tolerance
    ]
    zones = lay_out(center, settings.profile, sections, lambda section: section.profile)
    if curved := [number for number, zone in enumerate(zones) if zone.value.is_curved]:
        fitted = _fitted(center, [zones[number] for number in curved], settings, tolerances, memo)
        for number, profile in zip(curved, fitted, strict=True):
            zones[number] = zones[number]._replace(value=profile)
    laid = [Stretch(PROFILE, z.start, z.stop - 1, ProfileBlend(z.value, z.value)) for z in zones]
    hooped = [z for z, own in zip(zones, laid, strict=True) if _has_hoops(own.value)]
    stretches = tolerances + _hoops(center, hooped)
    blends = transitions(center, zones)
    for (start, stop, before, after), weights in zip(
        blends, eased(center, blends, memo), strict=True
    ):
        blend = ProfileBlend(before.value.deck, after.value.deck)
        laid.append(Stretch(PROFILE, start, stop - 1, blend))
        stretches.append(Stretch("blend", start, stop, weights))
    stretches += [stretch for stretch in laid if stretch.value != FLAT_ROAD]
    stretches += [Stretch(PROFILE, start, stop - 1, None) for s, start, stop in sections if s.gap]
    used = {(each.value.first.key, each.value.second.key): each.value for each in laid}
    return tuple(used.values()), stretches


def _fitted(
    center: Center,
    zones: Sequence[Zone[Profile]],
    settings: TrackSettings,
    tolerances: list[Stretch],
    memo: Memo,
) -> list[Profile]:
    """Each zone's profile, with facets fine enough for the zone and for the blends at its ends."""
    blends = np.array([zone.blend for zone in zones])
    starts, stops = center.rows_from(np.array(ends_of(zones)), np.array([-blends, blends]))
    finest = [settings.tolerance] * len(zones)
    for number, near in overlaps(tolerances, center, starts, stops).items():
        last = stops[number] - starts[number]
        changes = {0, *(row for s in near for row in (s.start, s.stop + 1) if row <= last)}
        finest[number] = min(value_at(near, row, settings.tolerance) for row in changes)

    def fit(missing: Ints) -> list[Profile]:
        return [
            zones[n].value.fitted(_widest(center, starts[n], stops[n], settings) / 2, finest[n])
            for n in missing.tolist()
        ]

    lines = center.keys(starts, stops).tolist()
    keys = [
        ("fitted", zone.value.key, line, settings.width, tolerance)
        for zone, line, tolerance in zip(zones, lines, finest, strict=True)
    ]
    return memo.many(keys, fit)


def _widest(center: Center, start: int, stop: int, settings: TrackSettings) -> float:
    """The road's greatest width (m) in these rows. The radius never overshoots, so that is at a
    control point or at an end."""
    inside = (center.joint_rows - start) % (center.spans + (not center.closed)) <= stop - start
    ends = [center.excerpt(row, row).radius[0] for row in (start, stop)]
    return max(settings.width * center.at_joints.radius[inside].max(initial=max(ends)), MIN_WIDTH)


def _has_hoops(blend: ProfileBlend) -> bool:
    return blend.is_cage or blend.is_tunnel


def _hoops(center: Center, zones: Sequence[Zone[Profile]]) -> list[Stretch]:
    """The `hoop` channel of each zone: hoops at its ends and control points, and evenly between."""
    if not zones:
        return []
    least, most = HOOP_SPACING
    rows = np.round(center.control_stations).astype(np.int64)
    points = np.unique(np.append(rows, rows + center.spans) if center.closed else rows).tolist()
    bays: list[tuple[int, int]] = []
    for start, stop, *_ in zones:
        inside = points[bisect_right(points, start + least) : bisect_left(points, stop - least)]
        bays += pairwise([start, *(inside if len(inside) <= (stop - start) / least else ()), stop])
    first, last = np.array(bays).T
    counts = np.ceil((last - first) / most).astype(np.int64)
    bay, index = ragged(counts)
    stations = first[bay] + index * ((last - first) / counts)[bay]
    hoops = np.zeros(last[-1] + 1)
    hoops[last] = hoops[first[bay] + np.rint(stations - first[bay]).astype(np.int64)] = 1.0
    return [Stretch("hoop", start, stop, hoops[start : stop + 1]) for start, stop, *_ in zones]
