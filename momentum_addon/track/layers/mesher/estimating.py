"""Estimates how many rings a road needs, from how its outermost points curve and how it twists."""

from typing import NamedTuple

import numpy as np

from ....common.arrays import Floats, norm
from ...profile.outline import Outline
from .batches import Batch

HEADROOM = 1.05  # the estimate aims this far inside the limits, so that few spans need splitting
SMALL = 1e-12


class RingLimits(NamedTuple):
    """What the triangles between two rings must keep to. Arrays have a value for each row."""

    surface: Floats  # m from the true surface
    uv: Floats | None  # m from a texel to its true place
    span: Floats  # m between rings
    angle: float  # rad that the road turns between rings, or 0 for no limit


class Estimate:
    """Follows the lines that an outline's outermost points draw along a batch. A *span* here is
    the road between two rows."""

    def __init__(self, batch: Batch, outline: Outline) -> None:
        self._batch, self._outline = batch, outline
        self._is_rolling_up = batch.profile.is_blend and not batch.is_first_built
        section = outline.section(batch.rows)
        followed = outline.outermost
        if self._is_rolling_up:  # its rims and walls move the most
            followed = np.union1d(followed, np.flatnonzero(~outline.smooth))
        points = batch.rows.place(section.T.take(followed, axis=1).T)
        self._moves = points[1:] - points[:-1]  # (spans, points, xyz)
        self._lengths = norm(self._moves)
        # Meters across each strip: (strips, rows), or one row if they are all alike.
        self._x, self._y = (section[:, 1:] - section[:, :-1]).T.take(outline.drawn, axis=1)
        self._widths = np.sqrt(self._x * self._x + self._y * self._y)

    def rings(self, limits: RingLimits) -> Floats:
        """How many rings each span needs, which is usually a fraction of one."""
        rows, allowed, sag = self._batch.rows, limits.surface[:-1], self._sag()
        need = np.maximum(np.sqrt(sag / allowed), self._twist(allowed)) * HEADROOM
        if limits.uv is not None:
            limit = limits.uv[:-1] / HEADROOM
            skew, drift = self._skew() / (4 * limit), self._drift() / limit
            # Skew grows with a span's length, and drift and sag with its square. Sag lies across.
            along = (skew + np.sqrt(skew * skew + 4 * drift)) ** 2 / 4
            need = np.maximum(need, np.sqrt((along + np.hypot(along, 2 * sag / limit)) / 2))
        need = np.maximum(need, rows.step / limits.span[:-1] * 1.001)
        if limits.angle:
            angle = np.sqrt(rows.bend**2 + rows.pitch**2 + rows.twist**2)
            need = np.maximum(need, angle / limits.angle * 1.01)
        return need

    def curvatures(self) -> Floats:
        """Each line's second derivative by distance along the road: (rows, points, xyz)."""
        step = self._batch.rows.step[:, None, None] + SMALL
        pace = self._moves / step
        return self._at_rows((pace[1:] - pace[:-1]) / step[1:])

    def _sag(self) -> Floats:
        """Meters by which the most curved line bows away from each span's chord."""
        heading = self._moves / (self._lengths + SMALL)[..., None]
        sag = (norm(heading[1:] - heading[:-1]) * self._lengths[1:]).max(axis=1) / 8
        sag = self._at_rows(sag)
        return np.maximum(sag[:-1], sag[1:])

    def _twist(self, allowed: Floats) -> Floats:
        """The rings that each span needs because its quads twist. A diagonal errs by a quarter of
        the strip's width for each radian."""
        twist, x, y, widths = self._batch.rows.twist, self._x, self._y, self._widths
        if self._is_rolling_up:  # each strip also turns by itself
            turned = (y[:, :-1] * x[:, 1:] - x[:, :-1] * y[:, 1:]) / (widths[:, :-1] + SMALL)
            return np.abs(turned + twist * widths[:, :-1]).max(axis=0) / (4 * allowed)
        return np.abs(twist) * (_of_spans(widths.max(axis=0)) / (4 * allowed))

    def _skew(self) -> Floats:
        """Meters by which each span's worst quad differs from a parallelogram. A texel on the
        diagonal is a quarter of that from its place."""
        batch, x, y, outline = self._batch, self._x, self._y, self._outline
        rows, (near_x, near_y, widths) = batch.rows, map(_of_spans, (x, y, self._widths))
        skew = (near_x * rows.bend + near_y * rows.pitch) ** 2 + widths**2 * rows.twist**2
        if batch.spanned and x.shape[1] > 1:  # a texture that spans a surface widens with it
            spanned = np.isin(outline.surfaces[outline.drawn], batch.spanned)
            skew[spanned] += np.diff(x[spanned]) ** 2 + np.diff(y[spanned]) ** 2
        return np.sqrt(skew.max(axis=0))

    def _drift(self) -> Floats:
        """Meters that texels slide in each span, as a line's pace changes in a tightening bend."""
        step = self._batch.rows.step[:, None]
        pace = self._lengths / (step + SMALL)
        drift = self._at_rows((np.abs(pace[1:] - pace[:-1]) * step[1:]).max(axis=1) / 8)
        return (drift[:-1] + drift[1:]) / 2

    def _at_rows(self, changes: Floats) -> Floats:
        """Gives each row the change from the span before it to the span after. That is zero where
        one of them belongs to another part."""
        found = np.zeros((len(changes) + 2, *changes.shape[1:]), order="F")
        found[1:-1] = changes
        found[self._batch.lows] = found[self._batch.highs] = 0.0
        return found


def _of_spans(values: Floats) -> Floats:
    """The value at the start of each span, from one for each row or one for all."""
    return values[..., :-1] if values.shape[-1] > 1 else values
