"""Splines and tracks for the core's tests."""

from dataclasses import replace

import numpy as np

from momentum_addon.track.build import build_track
from momentum_addon.track.curve.spline import Spline, from_segments, polyline
from momentum_addon.track.profile.profiles import Profile, ProfileKind
from momentum_addon.track.ribbon.settings import TrackSettings
from support import reference

HALF_PIPE, TUBE, CAGE, OUTER_PIPE, TUNNEL = (
    Profile(ProfileKind[name]) for name in ("HALF_PIPE", "TUBE", "CAGE", "OUTER_PIPE", "TUNNEL")
)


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
    """Counterclockwise from above, or standing in the XZ plane."""
    angle = start + np.arange(count) * 2 * np.pi / count
    axes = [0, 2, 1] if vertical else [0, 1, 2]
    points = np.column_stack([np.cos(angle), np.sin(angle), 0 * angle])[:, axes] * radius
    handle = np.column_stack([-np.sin(angle), np.cos(angle), 0 * angle])[:, axes]
    handle *= radius * 4 / 3 * np.tan(np.pi / 2 / count)
    spline = poly(points, closed=True, **changes)
    return replace(spline, handles_in=points - handle, handles_out=points + handle)


def straight(length, **changes):
    return poly([(0, 0, 0), (0, length, 0)], **changes)


def track_of(*splines, sections=(), splits=(), **settings):
    return build_track(splines, TrackSettings(**settings), sections, splits)


def ribbon_of(spline, **settings):
    return track_of(spline, **settings).main


def assert_same_mesh(mesh, other):
    for name, values in vars(mesh).items():
        assert np.array_equal(values, getattr(other, name)), name


def turtle(*moves, closed=False):
    """From the origin heading north: a number is a straight, and (radius, degrees) an arc to
    the left, or to the right if the degrees are negative."""
    position, heading = np.zeros(3), np.array([0.0, 1.0, 0.0])
    segments = []
    for move in moves:
        radius, degrees = move if isinstance(move, tuple) else (0, 0)
        parts = max(int(np.ceil(abs(degrees) / 90)), 1)
        for _ in range(parts):
            angle = np.radians(degrees) / parts
            turns = [
                np.array([[np.cos(a), -np.sin(a), 0], [np.sin(a), np.cos(a), 0], [0, 0, 1]])
                for a in (angle / 2, angle)
            ]
            chord = 2 * radius * np.sin(abs(angle) / 2) if degrees else move
            handle = 4 / 3 * radius * np.tan(abs(angle) / 4) if degrees else move / 3
            end, after = position + turns[0] @ heading * chord, turns[1] @ heading
            segments.append([position, position + heading * handle, end - after * handle, end])
            position, heading = end, after
    count = len(segments) + (not closed)
    return from_segments(np.array(segments), np.zeros(count), np.ones(count), closed)


def branch_beside(main, start, stop, out, degrees=12.0, lift=0.0):
    """Leaves a track's main line at an angle, swings `out` meters to its right, and comes back."""
    rows = main.at(main.stations(np.linspace(start, stop, 3)))
    points = rows.position.copy()
    points[1] += rows.binormal[1] * out + (0, 0, lift)
    angle = np.radians(degrees) * np.sign(out) * np.array([[1], [0], [-1]])
    handles = (rows.forward * np.cos(angle) + rows.binormal * np.sin(angle)) * (stop - start) / 6
    return Spline(points, points - handles, points + handles, np.zeros(3), np.ones(3), False)


def jump(gap=60.0):
    """A run north, a ramp of 8°, and a landing. The gap is between points 2 and 3."""
    spline = smooth(
        [(0, 0, 0), (0, 400, 0), (0, 460, 4), (0, 460 + gap, 3), (0, 560 + gap, 0), (0, 1000, 0)]
    )
    spline.handles_in[1:5, 2], spline.handles_out[:5, 2] = (
        (0, 1.2, 4, 0),
        (0, 0, 4 + gap / 3 * 0.14, 1.3, 0),
    )
    spline.handles_in[3, 2] = 3 + gap / 100 * 1.7
    return spline
