"""Draws the active track's direction, start, grid, checkpoints, sections, strips and chunk borders.

In Edit Mode it circles the control points, because Blender draws them black, on a dark road.
"""

from functools import lru_cache, partial
from itertools import groupby

import bpy
import gpu
import numpy as np

from ...common.arrays import Floats, Ints
from ...sim.road.markers import Markers
from ...track.build import Track
from ...track.ribbon.rows import Rows
from ..base import units
from ..base.drawing import (
    CYAN,
    GREEN,
    ORANGE,
    PINK,
    RED,
    WHITE,
    YELLOW,
    Rgba,
    circle,
    lines,
    paired,
    text,
    text_width,
)
from ..sync import marker_lists
from ..sync.drafts import viewport
from ..sync.markers import reading
from .handles.labels import SIZE, Label, LabelPlacer, stretch_labels
from .handles.layout import Handle, HandlesInView
from .handles.screen import Screen
from .handles.stretches import Extent, extents_of, rows_along
from .handles.viewports import control_pixels, screen_of, selected_track
from .strip_outlines import strip_outlines

LIFT = 0.3  # m above the deck
ARROW_SPACING = 60.0  # m
CIRCLE_RADIUS = 6.0  # px at a UI scale of 1
MAX_CIRCLES = 500  # in view; more would hide the road
GRAY: Rgba = (0.8, 0.8, 0.8, 0.5)

Lines = tuple[Floats, Rgba, float]  # pairs of points, their color and their width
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
        found.append((_figures(path.taken(path.borders), (-1.4, 0, 0), (1.4, 0, 0)), GRAY, 1.5))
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
def _section_lines(sections: tuple[Extent, ...]) -> tuple[Floats, Ints]:
    """The two points of each line of the sections' outlines, and the number of its section."""
    found, owners = [np.empty((0, 2, 3))], [np.empty(0, dtype=np.int64)]
    for _, group in groupby(sections, lambda extent: extent.path):
        own = list(group)
        counts = np.array([(extent.last - extent.first) // 3 + 2 for extent in own])
        edges = _figures(rows_along(own, counts), (-1.15, 0, 2), (1.15, 0, 2)).reshape(-1, 2, 3)
        number = np.repeat([extent.number for extent in own], counts)
        goes_on = np.append(number[1:] == number[:-1], False)
        is_end = ~(goes_on & np.roll(goes_on, 1))
        sides = np.stack([edges[goes_on], edges[np.roll(goes_on, 1)]], axis=2)
        found += [edges[is_end], sides.reshape(-1, 2, 3)]
        owners += [number[is_end], number[goes_on].repeat(2)]
    return np.concatenate(found), np.concatenate(owners)


def _overlaid_track(context: bpy.types.Context) -> bpy.types.Object | None:
    return selected_track(context) if context.space_data.overlay.show_overlays else None


def _subject(context: bpy.types.Context) -> tuple[bpy.types.Object, Track, Markers] | None:
    """The track whose road to draw on. None while a draft stands in for that road."""
    curve = _overlaid_track(context)
    is_seen = curve and viewport.seen_track(curve)
    built = reading.last_built(context.scene, curve) if is_seen else None
    return (curve, *built) if built else None


@lru_cache(maxsize=1)
def _road_labels(track: Track, markers: Markers) -> list[tuple[str, Floats, Rgba]]:
    start = track.main.at(track.main.stations(np.array([markers.start]))).position[0]
    serious = (finding for finding in track.findings if finding.severity != "info")
    return [
        *((f.code.title(), np.array(f.position), RED) for f in serious),
        ("Start", start, WHITE),
    ]


def track_lines(curve: bpy.types.Object, track: Track, markers: Markers) -> list[Lines]:
    extents = extents_of(curve, track).each
    pairs, owners = _section_lines(tuple(each for each in extents if each.item == "section"))
    is_active = owners == curve.momentum.active_section
    return [
        *_road_lines(track, markers),
        *((points, color, 2.0) for _, points, color in strip_outlines(track)),
        (pairs[~is_active].reshape(-1, 3), ORANGE, 2.0),
        (pairs[is_active].reshape(-1, 3), YELLOW, 2.0),
    ]


def track_labels(
    curve: bpy.types.Object, track: Track, markers: Markers, screen: Screen, handles: list[Handle]
) -> list[Label]:
    """Those that there is room for: faults first, then the start, then sections and strips."""
    placer = LabelPlacer(screen, partial(text_width, size=SIZE * screen.scale))
    for handle in handles:
        placer.keep_off(handle.pixel)
    for words, position, color in _road_labels(track, markers):
        if screen.shows(pixels := screen.pixels(position[None]))[0]:
            placer.add(Label(words, pixels[0, 0], pixels[0, 1], color))
    for label in stretch_labels(curve, track, screen):
        placer.add(label)
    return placer.labels


def reach_lines(anchor: bpy.types.Object, hook_range: float) -> list[Lines]:
    """Outlines the ball within which the hook catches an anchor, in the scene's units."""
    level = np.pad(circle((0, 0), units.to_scene(hook_range), 96), ((0, 0), (0, 1)))
    circles = (np.roll(level, turn, axis=1) + anchor.matrix_world.translation for turn in range(3))
    return [(points, (*PINK[:3], 0.3 if turn else 1.0), 1.5) for turn, points in enumerate(circles)]


def point_circles(curve: bpy.types.Object, screen: Screen) -> Floats:
    """Makes a circle, in pixels, round each control point in view, unless there are too many."""
    places, radius = control_pixels(curve, screen), CIRCLE_RADIUS * screen.scale
    places = places[screen.shows(places)]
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
    if not (curve := _overlaid_track(context)):
        return
    screen = screen_of(context, curve)
    if curve.mode == "EDIT":
        lines(point_circles(curve, screen), WHITE, 2.0)
    if not (subject := _subject(context)):
        return
    size, view = SIZE * screen.scale, HandlesInView.of(context)
    for words, x, y, color in track_labels(*subject, screen, view.handles if view else []):
        text(words, x, y - size / 3, size, color, align=0.5)


def register() -> None:
    for draw, stage in ((_draw_lines, "POST_VIEW"), (_draw_labels, "POST_PIXEL")):
        _handles.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while _handles:
        bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
