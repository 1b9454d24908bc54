"""Draws the active track's direction, start, grid, checkpoints, sections, strips and chunk borders.

In Edit Mode it circles the control points, because Blender draws them black, on a dark road.
"""

from functools import lru_cache

import bpy
import gpu
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

from ...common.arrays import Floats
from ...sim.road.markers import Markers
from ...track.build import Track
from ...track.ribbon.rows import Rows
from ...track.ribbon.zones import section_rows
from ..base import units
from ..base.curve_data import own_controls
from ..base.drawing import CYAN, GREEN, PINK, RED, WHITE, YELLOW, Rgba, circle, lines, paired, text
from ..sync import marker_lists, stored_settings, tracks
from ..sync.markers import reading
from .strip_outlines import strip_outlines

LIFT = 0.3  # m above the deck
ARROW_SPACING = 60.0  # m
CIRCLE_RADIUS = 6.0  # px at a UI scale of 1
MAX_CIRCLES = 500  # in view; more would hide the road
ORANGE: Rgba = (1.0, 0.55, 0.15, 1.0)
GREY: Rgba = (0.8, 0.8, 0.8, 0.5)

Lines = tuple[Floats, Rgba, float]  # pairs of points, their color and their width
Label = tuple[str, Floats, Rgba]
_handles: list[object] = []


def _figures(rows: Rows, *points: tuple[float, float, float]) -> Floats:
    """Repeats a line through points at each row. A point is half-widths right, m ahead and m up."""
    right, ahead, up = paired(np.array(points)).T[..., None]
    lateral = right * rows.width[:, None, None] / 2 * rows.binormal[:, None]
    found = rows.position[:, None] + lateral + ahead * rows.forward[:, None]
    return (found + (up + LIFT) * rows.up[:, None]).reshape(-1, 3)


def _arch(rows: Rows, height: float) -> Floats:
    return _figures(rows, (-1, 0, 0), (-1, 0, height), (1, 0, height), (1, 0, 0), (-1, 0, 0))


@lru_cache(maxsize=1)
def _road_lines(track: Track, markers: Markers) -> list[Lines]:
    found = []
    for path in track.paths:
        arrows = path.at(path.stations(np.arange(ARROW_SPACING / 2, path.length, ARROW_SPACING)))
        found.append((_figures(arrows, (-0.4, -2, 0), (0, 2, 0), (0.4, -2, 0)), CYAN, 2.0))
        found.append((_figures(path.taken(path.borders), (-1.4, 0, 0), (1.4, 0, 0)), GREY, 1.5))
    main = track.main

    def at(*distances: float) -> Rows:
        return main.at(main.stations(np.array(distances)))

    found.append((_arch(at(markers.start, markers.finish), 9.0), WHITE, 3.0))
    found.append((_arch(at(*markers.checkpoints), 6.0), GREEN, 1.5))
    for distance, lateral in markers.grid:
        rows = at(distance)
        left, right = (2 * (lateral + side) / rows.width[0] for side in (-1.2, 1.2))
        slot = ((left, -1, 0), (left, 2, 0), (right, 2, 0), (right, -1, 0))
        found.append((_figures(rows, *slot), WHITE, 1.0))
    return found


@lru_cache(maxsize=1)
def _section_lines(track: Track) -> list[Floats]:
    found = []
    for section in track.sections:
        path = track.path_of(section.spline)
        if path is None:
            found.append(np.empty((0, 3)))
            continue
        start, stop = section_rows(path.centre, section)
        rows = path.excerpt(start, stop)
        rows = rows.taken(np.linspace(0, len(rows) - 1, len(rows) // 3 + 2).astype(int))
        edges = _figures(rows, (-1.15, 0, 2), (1.15, 0, 2)).reshape(-1, 2, 3)
        sides = np.stack([edges[:-1], edges[1:]], axis=2).reshape(-1, 3)
        found.append(np.vstack([edges[0], sides, edges[-1]]))
    return found


def _subject(context: bpy.types.Context) -> tuple[bpy.types.Object, Track, Markers] | None:
    if not (context.space_data.overlay.show_overlays and context.scene.momentum.show_overlay):
        return None
    curve = tracks.track_behind(context.active_object)
    if not (curve and context.active_object.select_get()):
        return None
    built = reading.last_built(context.scene, curve)
    return (curve, *built) if built else None


def _stretches(curve: bpy.types.Object, track: Track) -> list[tuple[str, Floats, Rgba]]:
    stored = curve.momentum
    listed = [
        (n, section)
        for n, section in enumerate(stored.sections)
        if stored_settings.has_road(section)
    ]
    return strip_outlines(track) + [
        (section.name, points, YELLOW if number == stored.active_section else ORANGE)
        for (number, section), points in zip(listed, _section_lines(track), strict=False)
        if len(points)
    ]


@lru_cache(maxsize=1)
def _road_labels(track: Track, markers: Markers) -> list[Label]:
    start = track.main.at(track.main.stations(np.array([markers.start]))).position[0]
    serious = (finding for finding in track.findings if finding.severity != "info")
    return [
        ("Start", start, WHITE),
        *((f.code.title(), np.array(f.position), RED) for f in serious),
    ]


def track_lines(curve: bpy.types.Object, track: Track, markers: Markers) -> list[Lines]:
    outlines = [(points, color, 2.0) for _, points, color in _stretches(curve, track)]
    return _road_lines(track, markers) + outlines


def track_labels(curve: bpy.types.Object, track: Track, markers: Markers) -> list[Label]:
    names = [(name, line[len(line) // 2], color) for name, line, color in _stretches(curve, track)]
    return names + _road_labels(track, markers)


def reach_lines(anchor: bpy.types.Object, hook_range: float) -> list[Lines]:
    """Outlines the ball within which the hook catches an anchor, in the scene's units."""
    level = np.pad(circle((0, 0), units.to_scene(hook_range), 96), ((0, 0), (0, 1)))
    circles = (np.roll(level, turn, axis=1) + anchor.matrix_world.translation for turn in range(3))
    return [(points, (*PINK[:3], 0.3 if turn else 1.0), 1.5) for turn, points in enumerate(circles)]


def point_circles(curve: bpy.types.Object, region: bpy.types.Region, radius: float) -> Floats:
    """Makes a circle, in pixels, round each control point in view, unless there are too many."""
    points = np.vstack([np.empty((0, 3)), *(own.points for own in own_controls(curve.data))])
    matrix = np.array(region.data.perspective_matrix @ curve.matrix_world, dtype=np.float64)
    seen = points @ matrix[:, :3].T + matrix[:, 3]
    seen = seen[(np.abs(seen[:, :2]) < seen[:, 3:]).all(axis=1)]
    places = (seen[:, :2] / seen[:, 3:] + 1) / 2 * (region.width, region.height)
    if len(places) > MAX_CIRCLES:
        return np.empty((0, 2))
    return (places[:, None] + circle((0, 0), radius, 12)).reshape(-1, 2)


def _draw_lines() -> None:
    context = bpy.context
    if subject := _subject(context):
        with gpu.matrix.push_pop():
            gpu.matrix.multiply_matrix(units.track_to_scene(subject[0]))
            for figure in track_lines(*subject):
                lines(*figure)
    for obj in context.selected_objects if context.space_data.overlay.show_overlays else ():
        if marker_lists.kind_of(obj) == "ANCHOR":
            for figure in reach_lines(obj, context.scene.momentum.car.hook_range):
                lines(*figure)


def _draw_labels() -> None:
    context = bpy.context
    if not (subject := _subject(context)):
        return
    curve, scale = subject[0], context.preferences.system.ui_scale
    for words, position, color in track_labels(*subject):
        point = units.track_to_scene(curve) @ Vector(position)
        if place := location_3d_to_region_2d(context.region, context.region_data, point):
            text(words, place.x, place.y + 12 * scale, 12 * scale, color, align=0.5)
    if curve.mode == "EDIT":
        lines(point_circles(curve, context.region, CIRCLE_RADIUS * scale), WHITE, 2.0)


def register() -> None:
    for draw, stage in ((_draw_lines, "POST_VIEW"), (_draw_labels, "POST_PIXEL")):
        _handles.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while _handles:
        bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
