"""Makes one track from several curves."""

from dataclasses import replace
from typing import NamedTuple

import bpy
import numpy as np

from ...common.findings import MomentumError
from ...layouts.joining.banking import Banked, banked_as
from ...layouts.joining.joints import brought_together, nearest_ends
from ...layouts.joining.lengths import RoadLength
from ...layouts.joining.simplifying import simplified
from ...track.build import build_track
from ...track.curve.chaining import join_pieces
from ...track.curve.corners import merge_doubled_points
from ...track.curve.framing import Framing
from ...track.curve.spline import Spline
from ...track.ribbon.settings import Facing, Orientation, TrackSettings
from ...track.shown.differences import banking_lost
from ...track.tilting import Ups
from ..base import units
from ..base.curves import read_splines, world_matrix
from ..sync import tracks


class _Selected(NamedTuple):
    curve: bpy.types.Object
    number: int
    spline: Spline  # in its own curve's track space


def add_joined(
    context: bpy.types.Context, curves: list[bpy.types.Object], reach: float, as_shown: bool | None
) -> tuple[bpy.types.Object, Banked | None]:
    """Adds the joined track. The first curve gives its origin, and its width if that is a track.

    With `as_shown`, the road is banked as each piece looked, and `Banked` says how closely.
    Otherwise it takes their tilts. None means True if Blender's own frame banked any piece.
    """
    origin = world_matrix(curves[0]).translation
    width = curves[0].momentum.width if tracks.is_track(curves[0]) else TrackSettings.width
    shifts = {obj: np.array(world_matrix(obj).translation - origin, np.float64) for obj in curves}
    sources = [
        _Selected(obj, number, spline)
        for obj in curves
        for number, spline in enumerate(read_splines(obj))
        if _has_length(obj, spline)
    ]
    if as_shown is None:
        as_shown = any(_is_banked_by_frame(source, width) for source in sources)
    lengths = []
    for source in sources:
        spline, shift = merge_doubled_points(source.spline), shifts[source.curve]
        ups = _ups(source, width).transformed(np.eye(3), shift) if as_shown else None
        spline = simplified(spline) if source.spline.source else spline
        lengths.append(RoadLength(spline.moved(shift), ups))
    lengths = brought_together(lengths, reach)
    chains = join_pieces([replace(each.spline, framing=None) for each in lengths], reach)
    if len(chains) == len(lengths):
        raise MomentumError(_refusal(lengths, sources, reach))
    banked = None
    if as_shown:
        wanted = Ups.of(each.ups for each in lengths if each.ups)
        banked = banked_as(chains, wanted, (sources[0].spline.framing or Framing()).easing, width)
    joined = tracks.add_track(context, "Track", banked.splines if banked else chains, width)
    if banked:
        joined.momentum.orientation = banked.orientation.name
    units.set_position(joined, origin)
    return joined, banked


def _has_length(curve: bpy.types.Object, spline: Spline) -> bool:
    if not np.isfinite(spline.values).all():
        raise MomentumError(f"{curve.name} has a value that is not a number (NaN or infinite)")
    return len(spline.points) > 1 and len(merge_doubled_points(spline).segments) > 0


def _is_banked_by_frame(source: _Selected, width: float) -> bool:
    if tracks.is_track(source.curve):
        return source.number in tracks.read(source.curve).shown
    level = build_track([source.spline], TrackSettings(width=width))
    return banking_lost(source.spline, level.main) > 0


def _ups(source: _Selected, width: float) -> Ups:
    """The up that a piece shows: its road's if it is a track, and otherwise that of Blender's own
    frame, unless that frame flips."""
    if tracks.is_track(source.curve) and (path := tracks.read(source.curve).path_of(source.number)):
        return Ups.of([path]).reversed() if path.center.backward else Ups.of([path])
    settings = TrackSettings(width=width, facing=Facing(Orientation.CURVE))
    track = build_track([source.spline], settings)
    if len(track.shown[0].flips):
        track = build_track([source.spline], replace(settings, facing=None))
    return Ups.of(track.paths)


def _refusal(lengths: list[RoadLength], sources: list[_Selected], reach: float) -> str:
    nearest = nearest_ends(lengths)
    if nearest is None:
        return "Closed curves have no ends to join; select two or more open ones"
    gap, *pair = nearest
    names = " and ".join(dict.fromkeys(sources[number].curve.name for number in pair))
    if gap <= reach:
        return f"The nearest ends, of {names}, point the same way, so the road would double back"
    return (
        f"The nearest ends, of {names}, are {gap:,.1f} m apart; "
        f"move them to within {reach:g} m, or overlap them"
    )
