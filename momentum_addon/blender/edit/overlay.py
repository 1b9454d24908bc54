"""Draws the active track's direction, start, grid, checkpoints, sections, strips and chunk borders.

In Edit Mode it circles the control points, because Blender draws them black, on a dark road.
"""

from collections.abc import Callable
from functools import lru_cache, partial

import bpy
import gpu
import numpy as np

from ...common.arrays import Floats, ragged
from ...common.memo import Memo, row_bytes
from ...sim.road.markers import Markers
from ...track.build import Track
from ...track.ribbon.ribbon import NewBlocks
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
from ..sync import marker_lists, steps
from ..sync.drafts import viewport
from ..sync.markers import reading
from .handles import glyphs
from .handles.labels import SIZE, Label, LabelPlacer, stretch_labels
from .handles.layout import Handle, HandlesInView
from .handles.screen import Screen
from .handles.stretches import Extent, extents_of, rows_along
from .handles.viewports import control_pixels, screen_of, selected_track
from .strip_outlines import outline_of, strip_outlines

LIFT = 0.3  # m above the deck
ARROW_SPACING = 60.0  # m, roughly
SLOT_WIDTH = 2.4  # m of a place on the grid
LONG = 10_000.0  # m of main line, from which automatic checkpoints are left out during a grab
CIRCLE_RADIUS = 6.0  # px at a UI scale of 1
MAX_CIRCLES = 500  # in view; more would hide the road
GRAY: Rgba = (0.8, 0.8, 0.8, 0.5)
# The points of figures, as `_figures` takes them.
ARROW = (-0.4, -2, 0), (0, 2, 0), (0.4, -2, 0)
BORDER = (-1.4, 0, 0), (1.4, 0, 0)
SLOT = (-1, -1, 0), (-1, 2, 0), (1, 2, 0), (1, -1, 0)

Lines = tuple[Floats, Rgba, float]  # pairs of points, their color and their width
_handlers: list[object] = []
_outlines = Memo()  # of sections


def _figures(rows: Rows, *points: tuple[float, float, float]) -> Floats:
    """Repeats a line through points at each row. A point is half-widths right, m ahead and m up."""
    right, ahead, up = paired(np.array(points)).T[..., None]
    lateral = right * rows.width[:, None, None] / 2 * rows.binormal[:, None]
    found = rows.position[:, None] + lateral + ahead * rows.forward[:, None]
    return (found + (up + LIFT) * rows.up[:, None]).reshape(-1, 3)


def _arch(rows: Rows, height: float) -> Floats:
    return _figures(rows, (-1, 0, 0), (-1, 0, height), (1, 0, height), (1, 0, 0), (-1, 0, 0))


def _arrows(new: NewBlocks) -> list[bytes]:
    """Spaces arrows evenly within each block, so that an edit moves only those near it."""
    sizes = np.array([len(block.rows) for block in new.blocks])
    lengths = np.array([own.sum() for own in new.split(new.rows.step)])
    counts = np.maximum(np.rint(lengths / ARROW_SPACING), 1).astype(np.int64)
    own, step = ragged(counts)
    rows = (sizes.cumsum() - sizes)[own] + sizes[own] * (2 * step + 1) // (2 * counts[own])
    arrows = _figures(new.rows.taken(rows), *ARROW).reshape(len(rows), -1)
    return [each.tobytes() for each in np.split(arrows, counts.cumsum()[:-1])]


def _first_borders(new: NewBlocks) -> list[bytes]:
    sizes = np.array([len(block.rows) for block in new.blocks])
    borders = _figures(new.rows.taken(sizes.cumsum() - sizes), *BORDER)
    return row_bytes(borders.reshape(len(sizes), -1))


def _from_blocks(track: Track, figures: Callable[[NewBlocks], list[bytes]]) -> Floats:
    """The points of some figures on all the road. Each block works out its own only once."""
    parts = [part for path in track.paths for part in path.per_block(figures)]
    return np.frombuffer(b"".join(parts)).reshape(-1, 3)


@lru_cache(maxsize=1)
def _road_lines(track: Track) -> list[Lines]:
    ends = (p.excerpt(p.center.spans, p.center.spans) for p in track.paths if not p.closed)
    borders = [_from_blocks(track, _first_borders), *(_figures(end, *BORDER) for end in ends)]
    return [(_from_blocks(track, _arrows), CYAN, 2.0), (np.vstack(borders), GRAY, 1.5)]


@lru_cache(maxsize=1)
def _gate_lines(track: Track, markers: Markers) -> list[Lines]:
    def at(*distances: float) -> Rows:
        return track.main.at(track.main.stations(np.array(distances)))

    distances, laterals = np.array(markers.grid).T
    slots = at(*distances)
    slots.position[:] += laterals[:, None] * slots.binormal
    slots.width[:] = SLOT_WIDTH
    return [
        (_arch(at(markers.start, markers.finish), 9.0), WHITE, 3.0),
        (_arch(at(*markers.checkpoints), 6.0), GREEN, 1.5),
        (_figures(slots, *SLOT), WHITE, 1.0),
    ]


def _outline(section: Extent) -> Floats:
    """The pairs of points of a section's outline."""
    count = (section.last - section.first) // 3 + 2
    rows = rows_along([section], np.array([count]))
    return outline_of(_figures(rows, (-1.15, 0, 2), (1.15, 0, 2)).reshape(-1, 2, 3))


@lru_cache(maxsize=1)
def _section_lines(sections: tuple[Extent, ...], active: int) -> list[Lines]:
    _outlines.forget_unused()
    plain, lit = [np.empty((0, 3))], [np.empty((0, 3))]
    for each in sections:
        outline = _outlines.one(each.path.source(each.first, each.last), partial(_outline, each))
        (lit if each.number == active else plain).append(outline)
    return [(np.vstack(plain), ORANGE, 2.0), (np.vstack(lit), YELLOW, 2.0)]


def _overlaid_track(context: bpy.types.Context) -> bpy.types.Object | None:
    return selected_track(context) if context.space_data.overlay.show_overlays else None


def _subject(context: bpy.types.Context) -> tuple[bpy.types.Object, Track, Markers] | None:
    """The track whose road to draw on, and its gates. None while a draft stands in for it."""
    curve = _overlaid_track(context)
    if not (curve and (track := viewport.seen_track(curve))):
        return None
    # Spacing checkpoints reads the whole road.
    is_hurried = track.main.length > LONG and steps.is_grabbing()
    spacing = 0.0 if is_hurried else curve.momentum.checkpoint_spacing
    return curve, track, reading.gates_as_built(context.scene, curve, track, spacing)


@lru_cache(maxsize=1)
def _road_labels(track: Track, markers: Markers) -> list[tuple[str, Floats, Rgba]]:
    start = track.main.at(track.main.stations(np.array([markers.start]))).position[0]
    serious = (finding for finding in track.findings if finding.severity != "info")
    return [
        *((f.code.title(), np.array(f.position), RED) for f in serious),
        ("Start", start, WHITE),
    ]


def track_lines(curve: bpy.types.Object, track: Track, markers: Markers) -> list[Lines]:
    sections = tuple(each for each in extents_of(curve, track).each if each.item == "section")
    return [
        *_road_lines(track),
        *_gate_lines(track, markers),
        *((points, color, 2.0) for _, points, color in strip_outlines(track)),
        *_section_lines(sections, curve.momentum.active_section),
    ]


def track_labels(
    curve: bpy.types.Object, track: Track, markers: Markers, screen: Screen, handles: list[Handle]
) -> list[Label]:
    """The labels that there is room for: findings first, then the start, sections and strips."""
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
    """Makes a circle, in pixels, around each control point in view, unless there are too many."""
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
    context, handles = bpy.context, glyphs.take_drawn()
    if not (curve := _overlaid_track(context)):
        return
    screen = screen_of(context, curve)
    if curve.mode == "EDIT":
        lines(point_circles(curve, screen), WHITE, 2.0)
    if not (subject := _subject(context)):
        return
    if handles is None:  # they are hidden during a grab, and labels must not jump then
        handles = view.handles if (view := HandlesInView.of(context)) else []
    size = SIZE * screen.scale
    for words, x, y, color in track_labels(*subject, screen, handles):
        text(words, x, y - size / 3, size, color, align=0.5)


def register() -> None:
    for draw, stage in ((_draw_lines, "POST_VIEW"), (_draw_labels, "POST_PIXEL")):
        _handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
