"""Locations on a curve stay where they are through edits of its control points."""

import numpy as np
import pytest

from momentum_addon.common.memo import Memo
from momentum_addon.track.build import center_lines
from momentum_addon.track.curve.locations import (
    LOST,
    ControlPoints,
    OldLocation,
    Relocator,
    keeps_numbering,
)
from support.shapes import circle, poly

LINE = np.array([(0.0, 100.0 * k, 0.0) for k in range(6)])
ASIDE = LINE + np.array([300, 0, 0])


def controls(splines, closed=False):
    return [ControlPoints(np.array(points), closed) for points in splines]


def relocated(new, parameter=2.25):
    """Where a location on LINE is once the curve has these splines."""
    centers = center_lines([poly(points) for points in new], 16.0, Memo())
    relocator = Relocator(controls([LINE]), controls(new), centers)
    return relocator.match(OldLocation(0, parameter, (0, 100 * parameter, 0)))


def test_only_moving_points_keeps_their_numbering():
    assert keeps_numbering(controls([LINE]), controls([ASIDE]))
    assert keeps_numbering(controls([LINE]), controls([[*LINE[:5], ASIDE[5]]]))
    assert not keeps_numbering(controls([LINE]), controls([LINE[::-1]]))
    assert not keeps_numbering(controls([LINE]), controls([LINE[1:]]))
    assert not keeps_numbering(controls([LINE]), controls([LINE], closed=True))
    assert not keeps_numbering(controls([LINE, ASIDE]), controls([ASIDE, LINE]))


@pytest.mark.parametrize(
    ("new", "spline", "parameter", "is_reversed"),
    [
        pytest.param([[(0, -50, 0), *LINE]], 0, 3.25, False, id="extended"),
        pytest.param([LINE[1:]], 0, 1.25, False, id="shortened"),
        pytest.param([np.insert(LINE, 3, (0, 250, 0), axis=0)], 0, 2.5, False, id="subdivided"),
        pytest.param([np.delete(LINE, 2, axis=0)], 0, 1.625, False, id="dissolved"),
        pytest.param([LINE[::-1]], 0, 2.75, True, id="switched"),
        pytest.param([ASIDE, LINE], 1, 2.25, False, id="reordered"),
        pytest.param([ASIDE], 0, 2.25, False, id="all moved"),
        pytest.param([[(1, 0, 0), (1, 500, 0)]], 0, 0.45, False, id="redrawn in place"),
        pytest.param([ASIDE[:3]], LOST, 0, False, id="redrawn elsewhere"),
        pytest.param([LINE[:3], LINE[3:]], LOST, 0, False, id="its segment deleted"),
    ],
)
def test_a_location_follows_its_road(new, spline, parameter, is_reversed):
    assert relocated(new) == (spline, pytest.approx(parameter, abs=1e-4), is_reversed)


def test_a_location_in_the_closing_segment_follows_a_new_first_point():
    points = circle(200, count=8).points
    old, new = controls([points], True), controls([np.roll(points, 3, axis=0)], True)
    assert Relocator(old, new, {}).match(OldLocation(0, 7.5, (0, 0, 0))) == (0, 2.5, False)
