"""Finds bends that are banked away from their turn."""

from collections.abc import Iterator
from math import degrees, radians

import numpy as np

from ...common import arrays
from ...common.findings import Finding
from ...course.obstacles import is_flat
from ...track.build import Track
from ...track.ribbon.shape_checks import in_stunt
from .places import finding

ADVERSE = radians(8)  # of lean to the outside
LEAST_TURN = radians(20)  # made at that lean
CHANGEOVER = 120  # spans over which the banking of one bend may run into the next
WIDEST_BEND = 1500.0  # m of radius


def bank_findings(track: Track) -> Iterator[Finding]:
    for ribbon in track.paths:
        spans = np.arange(len(ribbon) - 1)
        heading = np.unwrap(np.arctan2(ribbon.forward[:, 1], ribbon.forward[:, 0]))
        turn = np.diff(heading)  # to the left, seen from above
        lean = -np.arcsin(ribbon.binormal[:-1, 2].clip(-1, 1)) * np.sign(turn)  # to the outside
        in_bend = np.abs(turn) * WIDEST_BEND > np.diff(ribbon.distance)
        plain = is_flat(ribbon, spans) & (ribbon.junction[:-1] == 0) & ~in_stunt(ribbon)
        for start, stop in arrays.runs((lean > ADVERSE) & in_bend & plain, ribbon.closed):
            own = np.arange(start, stop) % len(spans)
            near = np.arange(start - CHANGEOVER // 2, stop + CHANGEOVER // 2) % len(spans)
            near = near[in_bend[near] & (turn[near] * turn[start] < 0)]  # bends the other way
            is_changing = lean[own].mean() < 0.8 * np.max(-lean[near], initial=0.0)
            if np.abs(turn[own]).sum() > LEAST_TURN and not (is_changing and len(own) < CHANGEOVER):
                top = own[lean[own] > 0.97 * lean[own].max()]
                row = int(top[len(top) // 2])
                angle = degrees(lean[row])
                message = f"The bend at {{at}} is banked {angle:.0f}° away from its turn"
                yield finding((ribbon, row), "warning", "bank", message, angle, degrees(ADVERSE))
