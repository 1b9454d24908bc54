"""Splines and tracks for the core's tests."""

from dataclasses import replace

import numpy as np

from momentum_addon.track.build import build_track
from momentum_addon.track.settings import TrackSettings
from momentum_addon.track.spline import Spline, polyline
from support import reference


def named(name):
    curve = reference.load(name)
    columns = [curve[key] for key in ("co", "handle_left", "handle_right", "tilt")]
    return Spline(*columns, np.ones(len(curve["co"])), curve["cyclic"])


def poly(points, closed=False, **changes):
    points = np.array(points, dtype=float)
    spline = polyline(points, np.zeros(len(points)), np.ones(len(points)), closed)
    return replace(spline, **{key: np.array(value, float) for key, value in changes.items()})


def smooth(points, closed=False, **changes):
    """With handles much like Blender's automatic ones."""
    spline = poly(points, closed, **changes)
    before, after = spline.points - spline.handles_in, spline.handles_out - spline.points
    if not closed:
        before[0], after[-1] = after[0], before[-1]
    sizes = [np.linalg.norm(side, axis=1, keepdims=True) + 1e-12 for side in (before, after)]
    tangent = before / sizes[0] + after / sizes[1]
    tangent /= np.linalg.norm(tangent, axis=1, keepdims=True) + 1e-12
    return replace(
        spline,
        handles_in=spline.points - tangent * sizes[0],
        handles_out=spline.points + tangent * sizes[1],
    )


def circle(radius, count=16, start=0.0, vertical=False, **changes):
    """Anticlockwise from above, or standing in the XZ plane."""
    angle = start + np.arange(count) * 2 * np.pi / count
    axes = [0, 2, 1] if vertical else [0, 1, 2]
    points = np.column_stack([np.cos(angle), np.sin(angle), 0 * angle])[:, axes] * radius
    handle = np.column_stack([-np.sin(angle), np.cos(angle), 0 * angle])[:, axes]
    handle *= radius * 4 / 3 * np.tan(np.pi / 2 / count)
    spline = poly(points, closed=True, **changes)
    return replace(spline, handles_in=points - handle, handles_out=points + handle)


def straight(length, **changes):
    return poly([(0, 0, 0), (0, length, 0)], **changes)


def track_of(*splines, **settings):
    return build_track(splines, TrackSettings(**settings))


def ribbon_of(spline, **settings):
    return track_of(spline, **settings).main
