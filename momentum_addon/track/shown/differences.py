"""What the author should know about the frame that Blender shows on their curve."""

import numpy as np

from ...common.arrays import dot, unit, wrap_angle
from ...common.findings import Finding, clusters
from ..curve.spline import Spline
from ..ribbon.ribbon import Ribbon
from ..ribbon.shape_checks import ONE_PLACE, finding_at, with_its_spline
from .rolling import ShownRoll, stations_of
from .twisting import shown_frames

NOTABLE = np.radians(3)
SUDDEN = np.radians(2)  # of roll in a span; a frame that flips is well past this


def banking_lost(spline: Spline, path: Ribbon) -> float:
    """How far (rad) the road is from the frame that the curve was banked by, tilt apart.

    It is zero if the difference is slight, if that frame flips, or if the curve has no tilt and is
    not rolled, so that nothing suggests that the user went by the frame.
    """
    framing = spline.framing
    if framing is None:
        return 0.0
    is_rolled = abs(unit(np.linalg.pinv(framing.matrix)[2])[2] - 1) > 1 - np.cos(NOTABLE)
    is_banked = (framing.is_tilted and spline.tilt.any()) or framing.normals is not None
    if not (is_rolled or is_banked) or (frames := shown_frames(spline)).flips.any():
        return 0.0
    stations = stations_of(frames, spline, path.center)
    rows, tilt = path.at(stations), np.interp(stations, np.arange(len(path)), path.center.tilt)
    roll = np.arctan2(dot(frames.up, rows.binormal), dot(frames.up, rows.up))
    lost = float(np.abs(wrap_angle(roll + tilt - frames.tilt * framing.is_tilted)).max())
    return lost if lost > NOTABLE else 0.0


def flip_findings(path: Ribbon, shown: ShownRoll) -> list[Finding]:
    """A finding for each place where the road turns over because Blender's frame does."""
    if not len(shown.flips):
        return []
    center = path.center
    stations = center.spans - shown.flips if center.backward else shown.flips
    spans = np.sort(stations.astype(np.int64) % center.spans)
    spans = spans[np.abs(path.taken(spans).channel("twist")) > SUDDEN]
    message = (
        "The road turns over at {at}, as the curve's normals do; "
        "set the curve's Twist Method to Minimum"
    )
    places = clusters(center.distances(spans), ONE_PLACE)
    found = (finding_at(path, spans[group[0]], "warning", "flip", message) for group in places)
    return [with_its_spline(path, finding) for finding in found]
