"""Draws what a check found onto the road."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ...analysis.checks.check import Report
from ...analysis.checks.telemetry import NO_TELEMETRY, Telemetry
from ...analysis.report import heatmaps
from ...analysis.report.heatmaps import Heatmap
from ...common.arrays import Floats, Ints
from ...track.build import Track
from ...track.placing import surface
from ...track.ribbon.ribbon import GAP
from ..base import units
from ..base.drawing import (
    BLACK,
    CYAN,
    GREEN,
    PINK,
    RED,
    WHITE,
    YELLOW,
    Rgba,
    circle,
    free_rectangle,
    lines,
    paired,
    text,
)
from ..drive.session import Session
from ..edit.handles.glyphs import arc_style
from ..edit.handles.screen import Screen
from ..edit.handles.viewports import screen_of
from ..sync import tracks
from . import checks
from .checks import Result

LIFT = 0.15  # m above the deck
NEARER = 0.99  # paint is drawn at this share of its distance, so the deck never hides it
HIDDEN_ALPHA = 0.4  # the opacity of paint that is behind something, as in a tube
ACROSS = np.linspace(-0.9, 0.9, 7)
MAX_PAINTED_SPANS = 20_000
LEGEND_SIZE = (200, 12)  # px at a UI scale of 1
SEVERITY_COLORS = {"error": RED, "warning": YELLOW, "info": CYAN}
CROSS = np.array([(-1, -1), (1, 1), (-1, 1), (1, -1)])
DRIVER_COLORS = {"novice": PINK, "skilled": GREEN}

_handles: list[object] = []


class ColoredMesh(NamedTuple):
    points: Floats
    colors: Floats
    triangles: Ints


class FindingLabel(NamedTuple):
    """A circle around a place on the road, with words below it."""

    position: Floats
    color: Rgba
    radius: float  # px at a UI scale of 1
    words: str
    drop: float = 20.0  # px from the place down to the words
    is_cross: bool = False  # in place of the circle


class Paint(NamedTuple):
    heatmap: Heatmap
    solid: gpu.types.GPUBatch | None
    faint: gpu.types.GPUBatch | None


def heatmap_mesh(track: Track, heatmap: Heatmap) -> ColoredMesh | None:
    """Lays a heatmap over the deck, wherever it has a value."""
    stride = sum(map(len, track.paths)) // MAX_PAINTED_SPANS + 1
    points, values, triangles, count = [], [], [], 0
    for path, on_path in zip(track.paths, heatmap.values, strict=True):
        spans = np.arange(0, len(on_path), stride)
        spans = np.append(spans, 0) if path.closed else spans
        on_deck, normals = surface(path, spans, ACROSS)
        known = np.isfinite(on_path[spans]) & (path.profile_index[spans] != GAP)
        firsts = np.flatnonzero(known[:-1] & known[1:])[:, None] * len(ACROSS)
        triangles.append(_quads(count + firsts + np.arange(len(ACROSS) - 1), len(ACROSS)))
        points.append((on_deck + LIFT * normals).reshape(-1, 3))
        values.append(np.nan_to_num(on_path[spans]).repeat(len(ACROSS)))
        count += len(points[-1])
    if not sum(map(len, triangles)):
        return None
    colors = heatmaps.colors((np.concatenate(values) - heatmap.low) / (heatmap.high - heatmap.low))
    return ColoredMesh(np.vstack(points), colors, np.vstack(triangles))


def legend_mesh(x: float, y: float, width: float, height: float) -> ColoredMesh:
    shares = np.linspace(0, 1, len(heatmaps.RAMP)).repeat(2)
    heights = np.resize([y, y + height], len(shares))
    corners = np.column_stack([x + shares * width, heights, 0 * shares])
    return ColoredMesh(
        corners, heatmaps.colors(shares), _quads(np.arange(0, len(shares) - 2, 2), 2)
    )


def callouts(curve: bpy.types.Object, result: Result) -> Iterator[FindingLabel]:
    """Yields a label for each finding and, if they are shown, each wall hit, fall and jump."""
    settings, report = curve.momentum.check, result.checked.report
    labeled = result.checked.course.track.findings  # by the track's own overlay
    for finding in report.findings:
        words = "" if finding in labeled else finding.code.title()
        yield FindingLabel(np.array(finding.position), SEVERITY_COLORS[finding.severity], 8, words)
    if settings.show_hits:
        if settings.lap in ("BOT", "OWN") and (telemetry := checks.shown_telemetry(curve, result)):
            yield from (FindingLabel(point, CYAN, 4, "Hit", 16) for point in telemetry.wall_points)
        for driver in checks.shown_drivers(curve, result):
            color = DRIVER_COLORS[driver.name]
            yield from (FindingLabel(point, color, 4, "") for point in driver.hit_points)
            yield from (
                FindingLabel(point, color, 9, "", is_cross=True) for point in driver.fall_points
            )
    for number, arc in enumerate(report.arcs if settings.show_arcs else ()):
        words = f"{arc.pace} {arc.speed:.0f} m/s"
        yield FindingLabel(
            arc.points[0], GREEN if arc.lands else RED, 2, words, 16 + 13 * (number % 3)
        )


def jump_arcs(report: Report) -> Iterator[tuple[Floats, Rgba, float]]:
    """Yields the arguments of `lines` for each jump's flight."""
    for arc in report.arcs:
        yield paired(arc.points), *arc_style(arc)


def _subject(context: bpy.types.Context) -> tuple[bpy.types.Object, Result] | None:
    shown = context.space_data.overlay.show_overlays and context.scene.momentum.show_overlay
    curve = tracks.active_track(context) if shown and not Session.current else None
    result = checks.state_of(curve).result if curve else None
    return (curve, result) if result and checks.fits_road(curve, result) else None


def _batch(mesh: ColoredMesh, alpha: float) -> gpu.types.GPUBatch:
    points, colors, triangles = mesh
    content = {
        "pos": np.ascontiguousarray(points, dtype=np.float32),
        "color": np.column_stack([colors, np.full(len(colors), alpha)]).astype(np.float32),
    }
    shader = gpu.shader.from_builtin("SMOOTH_COLOR")
    return batch_for_shader(shader, "TRIS", content, indices=triangles.astype(np.int32))


def _draw_batch(batch: gpu.types.GPUBatch | None) -> None:
    if batch:
        gpu.state.blend_set("ALPHA")
        batch.draw(gpu.shader.from_builtin("SMOOTH_COLOR"))
        gpu.state.blend_set("NONE")


def _quads(corners: np.ndarray, row: int) -> np.ndarray:
    """Makes two triangles for each quad's first corner, in a grid that is `row` points wide."""
    return (corners.reshape(-1, 1) + np.array([0, 1, row + 1, 0, row + 1, row])).reshape(-1, 3)


@lru_cache(maxsize=1)
def _paint(kind: str, track: Track, telemetry: Telemetry) -> Paint:
    heatmap = heatmaps.read(kind, track, telemetry)
    if mesh := heatmap_mesh(track, heatmap):
        return Paint(heatmap, _batch(mesh, 0.9), _batch(mesh, HIDDEN_ALPHA))
    return Paint(heatmap, None, None)


def _paint_of(curve: bpy.types.Object, result: Result) -> Paint | None:
    kind = curve.momentum.check.reading
    telemetry = checks.shown_telemetry(curve, result) or NO_TELEMETRY
    return None if kind == "NONE" else _paint(kind, result.checked.course.track, telemetry)


def _draw_on_road() -> None:
    context = bpy.context
    if not (subject := _subject(context)):
        return
    curve, result = subject
    settings, report = curve.momentum.check, result.checked.report
    perspective = context.region_data.is_perspective
    meter = units.to_scene(1.0)
    nearer = Matrix.Scale(NEARER, 4) if perspective else Matrix.Translation((0, 0, meter))
    with gpu.matrix.push_pop():
        gpu.matrix.load_matrix(nearer @ gpu.matrix.get_model_view_matrix())
        gpu.matrix.multiply_matrix(units.track_to_scene(curve))
        gpu.state.depth_mask_set(False)  # or the paint would hide the line
        if paint := _paint_of(curve, result):
            _draw_batch(paint.faint)
            gpu.state.depth_test_set("LESS_EQUAL")
            _draw_batch(paint.solid)
        gpu.state.depth_test_set("LESS_EQUAL")
        if settings.show_line and report.line:
            lines(paired(report.line.position[::2], report.line.closed), WHITE, 2.0)
        gpu.state.depth_test_set("NONE")
        for arc in jump_arcs(report) if settings.show_arcs else ():
            lines(*arc)


def _draw_on_screen() -> None:
    context = bpy.context
    if not (subject := _subject(context)):
        return
    curve, result = subject
    scale = context.preferences.system.ui_scale
    _draw_callouts(list(callouts(curve, result)), screen_of(context, curve))
    if paint := _paint_of(curve, result):
        _draw_legend(context, paint, scale)
    if curve.momentum.check.show_hits:
        _, bottom, right, _ = free_rectangle(context.area, context.region)
        for number, driver in enumerate(reversed(checks.shown_drivers(curve, result))):
            words, y = f"{driver.name.title()}:  ○ hit  ✕ fall", bottom + (76 + 16 * number) * scale
            text(words, right - 24 * scale, y, 12 * scale, DRIVER_COLORS[driver.name], align=1.0)


def _draw_callouts(labels: list[FindingLabel], screen: Screen) -> None:
    """Draws the shapes of each color in one call, and then the words."""
    pixels = screen.pixels(np.reshape([label.position for label in labels], (-1, 3)))
    shown = [(labels[n], pixels[n]) for n in np.flatnonzero(np.isfinite(pixels[:, 0])).tolist()]
    shapes = defaultdict(list)
    for label, pixel in shown:
        radius = label.radius * screen.scale
        shape = CROSS * radius + pixel if label.is_cross else circle(pixel, radius, 16)
        shapes[label.color].append(shape)
    for color, alike in shapes.items():
        points = np.vstack(alike)
        lines(points, BLACK, 4.0)  # or they would be lost on paint of their own color
        lines(points, color, 2.0)
    for label, (x, y) in shown:
        if label.words:
            below = y - label.drop * screen.scale
            text(label.words, x, below, 11 * screen.scale, label.color, align=0.5)


def _draw_legend(context: bpy.types.Context, paint: Paint, scale: float) -> None:
    left, bottom, right, _ = free_rectangle(context.area, context.region)
    width, height = np.array(LEGEND_SIZE) * scale
    x, y, size, heatmap = right - width - 24 * scale, bottom + 34 * scale, 12 * scale, paint.heatmap
    if x < left:
        return
    if paint.solid is None:
        text(f"{heatmap.title}: no lap to show", x + width, y, size, WHITE, align=1.0)
        return
    _draw_batch(_batch(legend_mesh(x, y, width, height), 1.0))
    text(heatmap.title, x, y + height + 6 * scale, size, WHITE)
    for share in (0.0, 0.5, 1.0):
        value = heatmap.low + share * (heatmap.high - heatmap.low)
        more = "+" if share == 1 and heatmap.clipped else ""
        text(f"{value:g}{more}", x + share * width, y - 15 * scale, size, WHITE, align=share)


def register() -> None:
    for draw, stage in ((_draw_on_road, "POST_VIEW"), (_draw_on_screen, "POST_PIXEL")):
        _handles.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while _handles:
        bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
    _paint.cache_clear()
