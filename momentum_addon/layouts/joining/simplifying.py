"""Reduces the points of a spline that has many only because it was a NURBS or a faceted line."""

from dataclasses import replace

import numpy as np

from ...common.arrays import norm, unit
from ...common.memo import Memo
from ...track.curve import bezier, monotone
from ...track.curve.center import sample
from ...track.curve.nurbs import EXACT_PIECES
from ...track.curve.spline import Spline
from ...track.ribbon.settings import TrackSettings
from ..importers.fitting import Closeness, fit_spline

TOLERANCE = 0.05  # m, at the edge of a road of the usual width
HALF_WIDTH = TrackSettings.width / 2


def simplified(spline: Spline) -> Spline:
    """Returns the same shape with as few points as can be found, and with the same ends and
    headings there. A closed spline, or one with corners, is returned as it is."""
    if spline.closed or not spline.is_smooth[1:-1].all():
        return spline
    options = _by_spans(spline), _fitted(spline), spline
    return min(filter(None, options), key=lambda each: len(each.points))


def _by_spans(spline: Spline) -> Spline | None:
    """Merges the segments into one Bezier for each knot span, which is exact for a cubic NURBS.
    Returns None if that changes the road."""
    count, spare = divmod(len(spline.segments), EXACT_PIECES)
    if spare:
        return None
    kept = Spline.from_values(spline.values[::EXACT_PIECES], closed=False)
    before, after = (
        kept.points + (handles - kept.points) * EXACT_PIECES
        for handles in (kept.handles_in, kept.handles_out)
    )
    kept = replace(kept, handles_in=before, handles_out=after)
    segment, piece = np.divmod(np.arange(count * EXACT_PIECES), EXACT_PIECES)
    t, arcs = piece / EXACT_PIECES, bezier.ArcLengths(kept.segments)
    miss = norm(bezier.point(kept.segments[segment], t) - spline.points[:-1])
    for keys, values in ((kept.tilt, spline.tilt), (kept.radius, spline.radius)):
        found = monotone.evaluate(
            monotone.cubics(keys, arcs.lengths)[segment], arcs.shares(segment, t)
        )
        miss += np.abs(found - values[:-1]) * HALF_WIDTH
    return kept if miss.max() < TOLERANCE else None


def _fitted(spline: Spline) -> Spline:
    rows = sample(spline, Memo())
    table = np.column_stack([rows.position, rows.radius * HALF_WIDTH, rows.tilt])
    fitted = fit_spline(table, 2 * HALF_WIDTH, False, Closeness(TOLERANCE, has_straights=False))
    for end, handles, way in ((0, fitted.handles_out, 1), (-1, fitted.handles_in, -1)):
        reach = norm(handles[end] - fitted.points[end]) * way
        fitted.points[end] = fitted.handles_in[end] = fitted.handles_out[end] = rows.position[end]
        handles[end] += unit(rows.forward[end]) * reach
    return fitted
