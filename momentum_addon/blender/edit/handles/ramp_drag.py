"""What dragging a gap's ramp does to its curve."""

from dataclasses import replace
from math import degrees, radians

import bpy
import numpy as np

from ....analysis.checks.gaps import Arc
from ....analysis.fixes.ramps import STEEPEST, take_off
from ....common.arrays import Floats
from ....common.findings import MomentumError
from ....track.build import Track
from ....track.curve.spline import AFTER, BEFORE, POINT
from ...base.curve_data import SIDES, column, is_legacy, points_of, read_selection, write_selection
from ...base.curves import from_track_space, require_free_points, to_track_space
from ...course.courses import build_course
from ...course.inputs import inputs_as_built
from ...sync import live, track_memory
from ..fixes import out_of_edit_mode, read_editable, write_editable
from ..shaping.spline_copies import SplineCopies
from .drags import UP, HandleDrag, stepped
from .flights import LiveFlights
from .layout import Handle
from .screen import Screen
from .stretches import extents_of

RAMP_RATE = radians(0.1)  # for each px at a UI scale of 1
RAMP_STEP = radians(1)
TRIAL = radians(1)  # a trial change of angle, which shows the points that move
PARTS = dict(zip(("co", *SIDES), (POINT, BEFORE, AFTER), strict=True))


class RampDrag(HandleDrag):
    """Dragging up the screen steepens the ramp. The curve is left alone until the angle changes."""

    snaps_to = f"{degrees(RAMP_STEP):.0f}°"

    def __init__(self, curve: bpy.types.Object, handle: Handle, screen: Screen) -> None:
        super().__init__(curve, handle, screen)
        path, lap = handle.path, handle.path.center.spans
        require_free_points(curve)
        if not is_legacy(curve.data) or curve.data.splines[path.spline].type == "NURBS":
            raise MomentumError(
                "A ramp cannot add points to a NURBS spline or a Curves object; move its points, "
                "or use a Bézier curve"
            )
        if curve.data.dimensions == "2D":
            raise MomentumError("A 2D curve cannot rise to a ramp; make it 3D")
        gap = next((g for g in path.gaps if (handle.row - g[0]) % lap < g[1] - g[0]), None)
        if gap is None:
            raise MomentumError("The gap has no length; drag its ends apart")
        spline, self._to_local = curve.data.splines[path.spline], from_track_space(curve)
        every = np.full(len(points_of(spline)), True)
        self._before = read_editable(spline, to_track_space(curve), every)
        self._ramp = take_off(self._before, path, gap)
        self._angle = self._ramp.angle
        self._into_gap = (handle.row - gap[0]) % lap  # rows, where another gap overlaps its start
        scene = bpy.context.scene
        self._flights = LiveFlights(build_course(scene, inputs_as_built(scene, curve)), path, gap)
        self._flown: tuple[Track | None, list[Arc]] = None, []
        self._copies: SplineCopies | None = None
        self._level: dict[str, Floats] = {}  # the points and handles before any was lifted

    @property
    def _spline(self) -> bpy.types.Spline:
        return self.curve.data.splines[self.handle.path.spline]

    def _follow(self, before: Floats, is_snapping: bool) -> None:
        turn = RAMP_RATE * self._slide(UP) / self.screen.scale
        angle = stepped(self._ramp.angle + turn, RAMP_STEP, is_snapping)
        angle = min(max(angle, -STEEPEST), STEEPEST)
        if angle != self._angle:
            if self._copies is None:
                self._add_points()
            self._angle, self.is_changed = angle, True
            self._bend(angle)

    def _add_points(self) -> None:
        """Adds the ramp's points without changing the shape, so that locations are found again
        before any point moves."""
        editable = self._ramp.editable
        self._copies = SplineCopies(self.curve.data)
        sizes = dict.fromkeys(PARTS, 3) if editable.is_bezier else {"co": 4}
        with out_of_edit_mode(self.curve):
            write_editable(self._spline, self._before, editable, self._to_local)
            selection = read_selection(self.curve.data)
            is_old = np.diff(editable.source) > 0
            selection[self.handle.path.spline][1:] &= is_old
            write_selection(self.curve.data, selection)
            self._level = {
                name: column(points_of(self._spline), name, size) for name, size in sizes.items()
            }
            live.follow(self.curve, may_create=False, is_hurried=True)
            numbers = np.arange(len(editable.values))
            trial = replace(self._ramp.at(self._ramp.angle + TRIAL), source=numbers)
            # Writing a changed shape frees automatic handles.
            write_editable(self._spline, editable, trial, self._to_local)

    def _bend(self, angle: float) -> None:
        lift = self._ramp.at(angle).values - self._ramp.editable.values
        for name, level in self._level.items():
            places = level.astype(np.float32)
            places[:, :3] += lift[:, PARTS[name]] @ self._to_local.T
            points_of(self._spline).foreach_set(name, places.ravel())
        self.curve.data.update_tag()

    def restore(self) -> None:
        """Levels the ramp and then removes its points, so that locations return exactly."""
        if self._copies:
            self._bend(self._ramp.angle)
            live.follow(self.curve, may_create=False, is_hurried=True)
            with out_of_edit_mode(self.curve):
                self._copies.put_back(self.curve.data)
            live.follow(self.curve, may_create=False, is_hurried=True)

    def arcs(self) -> list[Arc]:
        track = track_memory.of(self.curve).track
        if track and track is not self._flown[0]:
            assert self.handle.extent
            own = (e for e in extents_of(self.curve, track).each if e[:2] == self.handle.extent[:2])
            extent = next(own, None)
            arcs = self._flights.over(extent.path, extent.first - self._into_gap) if extent else []
            self._flown = track, arcs
        return self._flown[1]

    def readout(self) -> str:
        return f"Take-Off Angle: {degrees(self._angle):.1f}°"
