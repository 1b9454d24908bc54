"""Decides which handles the selection has, and where they are in a viewport."""

from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

import bpy
import numpy as np

from ....common.arrays import Floats, Ints
from ....track.build import Track
from ....track.placing import location_near
from ....track.ribbon.ribbon import Ribbon
from ...base.curve_data import own_controls, read_selection
from ...base.drawing import CYAN, GREEN, PINK, Rgba
from ...sync import marker_lists, tracks
from ...sync.drafts import viewport
from .screen import FreeRoom, Screen, Seen, lengths
from .stretches import Extent, actives_of, extent_color, extents_of
from .viewports import control_pixels, in_track_space, screen_of, selected_track

RADIUS = 7.0  # px of a handle; all pixels here are at a UI scale of 1
GRASP = 10.0  # px from a handle within which the mouse takes it
OUTER = 24.0  # px beyond the edge for ends and ramps, which leaves the edge to width and bank
SMALLEST = 30.0  # px between the ends of a stretch that has handles without being active
POINT_GRASP = 7.0  # px from a control point within which a click is left to Blender
SITES = 200  # places along the main line at which the width's handle can stand


class HandleKind(Enum):
    """What a handle changes. It is dragged by the operator `momentum.drag_<value>`."""

    END = "end"
    WIDTH = "width"
    RADIUS = "radius"
    BANK = "bank"
    RAMP = "ramp"


class Handle(NamedTuple):
    kind: HandleKind
    pixel: Floats
    seen: Seen
    place: int  # its row in `seen`
    color: Rgba
    path: Ribbon
    row: int
    width: float  # m of road there
    extent: Extent | None = None  # of an end or a ramp
    is_first: bool = True  # which end
    is_minor: bool = False  # whether its section or strip is not the active one

    @property
    def middle(self) -> Floats:
        return self.seen.middle[self.place]


def end_offset(extent: Extent, screen: Screen) -> tuple[float, float]:
    """The arguments of `Seen.beside` for a stretch's ends."""
    return -1.0 if extent.item == "section" else 1.0, OUTER * screen.scale


def handled_track(context: bpy.types.Context) -> bpy.types.Object | None:
    """The selected track, if gizmos are on, it can be edited, and no marker or mesh is being
    worked on."""
    space, obj = context.space_data, context.active_object
    curve = selected_track(context) if space.show_gizmo and space.show_gizmo_context else None
    if curve is None or tracks.is_linked(curve) or curve.momentum.error:
        return None
    if obj == curve:
        return curve if obj.mode in ("OBJECT", "EDIT") else None
    return curve if obj.mode == "OBJECT" and marker_lists.kind_of(obj) == "NONE" else None


class HandlesInView(NamedTuple):
    curve: bpy.types.Object
    screen: Screen
    handles: list[Handle]

    @classmethod
    def of(cls, context: bpy.types.Context) -> "HandlesInView | None":
        """The handles of the context's viewport, if it has any."""
        curve = handled_track(context) if context.region_data else None
        track = viewport.seen_track(curve) if curve else None
        return cls.on(screen_of(context, curve), curve, track) if curve and track else None

    @classmethod
    def on(cls, screen: Screen, curve: bpy.types.Object, track: Track) -> "HandlesInView":
        """Lays out a track's handles. Of two that would overlap, the minor one is left out."""
        shaping = _point_handles if curve.mode == "EDIT" else _width_handles
        wanted = [*_stretch_handles(curve, track, screen), *shaping(curve, track, screen)]
        room, size = FreeRoom(RADIUS * screen.scale / 2), 2 * RADIUS * screen.scale
        wanted.sort(key=lambda handle: handle.is_minor)
        return cls(curve, screen, [h for h in wanted if room.take(h.pixel.tolist(), size, size)])

    def at(self, mouse: Floats) -> Handle | None:
        """The handle under the mouse, unless a control point is there too."""
        apart = lengths(np.reshape([handle.pixel for handle in self.handles], (-1, 2)) - mouse)
        if not (apart <= GRASP * self.screen.scale).any():
            return None
        if self.curve.mode == "EDIT":
            points = control_pixels(self.curve, self.screen, with_handles=True)
            if (lengths(points - mouse) < POINT_GRASP * self.screen.scale).any():
                return None
        return self.handles[apart.argmin()]


def _stretch_handles(curve: bpy.types.Object, track: Track, screen: Screen) -> Iterator[Handle]:
    extents, actives = extents_of(curve, track), actives_of(curve)
    if not extents.each:
        return
    seen, widths = screen.see(extents.ends), extents.ends.width
    pixels = seen.beside(*np.repeat([end_offset(e, screen) for e in extents.each], 2, axis=0).T)
    middles = screen.pixels(extents.middles).repeat(2, axis=0)
    is_small = (lengths(seen.middle - middles) < SMALLEST / 2 * screen.scale).tolist()
    for place in np.flatnonzero(screen.shows(pixels)).tolist():
        extent, is_first = extents.each[place // 2], place % 2 == 0
        is_active = extent[:2] in actives
        if is_small[place] and not is_active:
            continue
        color = extent_color(extent, track, is_active)
        row = extent.first if is_first else extent.last
        about = extent.path, row, widths[place], extent, is_first, not is_active
        yield Handle(HandleKind.END, pixels[place], seen, place, color, *about)
        if is_active and is_first and extent.item == "section" and extent.stored(curve).is_gap:
            pixel = 2 * seen.middle[place] - pixels[place]
            if screen.shows(pixel[None])[0]:
                yield Handle(HandleKind.RAMP, pixel, seen, place, GREEN, *about)


def _width_handles(curve: bpy.types.Object, track: Track, screen: Screen) -> Iterator[Handle]:
    """Yields the handle for the track's width, on the road nearest to the middle of the view."""
    rows, points = _sites(track)
    if (site := screen.most_central(points)) is not None:
        yield from _on_edge(HandleKind.WIDTH, track.main, int(rows[site]), screen)


@lru_cache(maxsize=1)
def _sites(track: Track) -> tuple[Ints, Floats]:
    rows = np.linspace(0, track.main.center.spans, SITES).astype(np.int64)
    return rows, track.main.taken(rows).position


def _point_handles(curve: bpy.types.Object, track: Track, screen: Screen) -> Iterator[Handle]:
    """Yields one radius and one bank handle for all the selected points, at the point that is
    nearest to the middle of the view."""
    selection, controls = read_selection(curve.data), own_controls(curve.data)
    chosen = [np.flatnonzero(own) for own in selection]
    points = [own.points[indices] for own, indices in zip(controls, chosen, strict=True)]
    positions = in_track_space(curve, points)
    if (nearest := screen.most_central(positions)) is None:
        return
    spline = int(np.repeat(np.arange(len(chosen)), list(map(len, chosen)))[nearest])
    parameter = float(np.concatenate(chosen)[nearest])
    if curve.modifiers:  # which may number the points otherwise, and cannot be run while drawing
        spline, parameter, *_ = location_near(track, positions[nearest])
    if path := track.path_of(spline):
        row = round(path.center.stations(np.array([parameter]))[0])
        for kind in (HandleKind.RADIUS, HandleKind.BANK):
            yield from _on_edge(kind, path, row, screen)


def _on_edge(kind: HandleKind, path: Ribbon, row: int, screen: Screen) -> Iterator[Handle]:
    rows = path.excerpt(row, row)
    seen = screen.see(rows)
    side, color = (-1.0, PINK) if kind is HandleKind.BANK else (1.0, CYAN)
    if screen.shows(pixels := seen.beside(side, 0.0))[0]:
        yield Handle(kind, pixels[0], seen, 0, color, path, row, float(rows.width[0]))
