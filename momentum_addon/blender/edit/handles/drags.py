"""What dragging a handle does to a track: its ends, its width and its bank.

A drag only writes settings and points. The road follows them as it does any edit.
"""

from abc import ABC, abstractmethod
from math import degrees, radians
from typing import ClassVar

import bpy
import numpy as np

from ....analysis.checks.gaps import Arc
from ....common.arrays import Floats
from ....track.ribbon.settings import MAX_WIDTH, MIN_WIDTH
from ...base.curve_data import is_legacy, read_scalars, read_selection, write_scalars
from ...base.curves import handedness_of
from ...sync.locations import parameter_of, set_location
from .layout import Handle, end_offset
from .screen import Screen
from .sliding import SlidingEnd, meters_between
from .words import section_label

PRECISE = 0.1  # of the mouse's movement that counts while Shift is held
BANK_RATE = radians(0.4)  # for each px at a UI scale of 1
BANK_STEP = radians(5)
WIDTH_STEP = 1.0  # m
MOST_SCALING = 8.0  # of radii in one drag; at ten, a Curves object's would be read in another unit
UP = np.array([0.0, 1.0])


def stepped(value: float, step: float, is_snapping: bool) -> float:
    return round(value / step) * step if is_snapping else value


class HandleDrag(ABC):
    current: ClassVar["HandleDrag | None"] = None
    snaps_to: ClassVar[str]  # for the status bar

    def __init__(self, curve: bpy.types.Object, handle: Handle, screen: Screen) -> None:
        self.curve, self.handle, self.screen = curve, handle, screen
        self.hand = handle.pixel  # where the mouse would have taken the handle, if it were free
        self.pixel, self.middle = handle.pixel, handle.middle  # where it is drawn, and points to
        self.ahead = handle.seen.ahead[handle.place]
        self.is_changed = False

    def move(self, by: Floats, is_precise: bool, is_snapping: bool) -> None:
        before, self.hand = self.hand, self.hand + by * (PRECISE if is_precise else 1.0)
        self._follow(before, is_snapping)

    def _slide(self, direction: Floats) -> float:
        """Keeps the handle to a line, and returns how many px it has gone along that."""
        travel = float((self.hand - self.handle.pixel) @ direction)
        self.pixel = self.handle.pixel + travel * direction
        return travel

    def arcs(self) -> list[Arc]:
        """The flights to draw during the drag."""
        return []

    @abstractmethod
    def _follow(self, before: Floats, is_snapping: bool) -> None:
        """Changes the track to suit `hand`, which was last at the pixel `before`."""

    @abstractmethod
    def restore(self) -> None:
        """Puts back all that the drag has changed."""

    @abstractmethod
    def readout(self) -> str:
        """The dragged value in words, for the viewport's header."""


class EndDrag(HandleDrag):
    snaps_to = "Control Points"

    def __init__(self, curve: bpy.types.Object, handle: Handle, screen: Screen) -> None:
        super().__init__(curve, handle, screen)
        assert handle.extent
        self._extent = extent = handle.extent
        self._offset, center = end_offset(extent, screen), extent.path.center
        self._end = SlidingEnd(extent.path, extent[3:], handle.is_first, *self._offset)
        self._row = self._first_row = self._end.row
        stored = extent.stored(curve)
        start, end = center.stations(
            np.array([parameter_of(stored.start), parameter_of(stored.end)])
        )
        is_in_order = center.closed or start <= end
        self._location = stored.start if handle.is_first == is_in_order else stored.end
        self._was = self._location.point, self._location.share
        self._active = f"active_{extent.item}"
        self._was_active = getattr(curve.momentum, self._active)
        setattr(curve.momentum, self._active, extent.number)
        self.is_changed = self._was_active != extent.number

    def _follow(self, before: Floats, is_snapping: bool) -> None:
        path, location = self._extent.path, self._location
        self._end.follow(self.screen, before, self.hand)
        point = self._end.nearest_point() if is_snapping else None
        self._row = point[0] if point else self._end.row
        seen = self.screen.see(path.excerpt(self._row, self._row))
        self.pixel, self.middle, self.ahead = (
            seen.beside(*self._offset)[0],
            seen.middle[0],
            seen.ahead[0],
        )
        last = location.point, location.share
        if point:
            set_location(location, location.spline, point[1])
        elif self._row == self._first_row:
            location.point, location.share = self._was
        else:
            station = path.center.indices(self._row, self._row).astype(np.float64)
            set_location(location, location.spline, float(path.center.parameters_at(station)[0]))
        if (location.point, location.share) != last:
            self.is_changed = True
            self.curve.update_tag()

    def restore(self) -> None:
        self._location.point, self._location.share = self._was
        setattr(self.curve.momentum, self._active, self._was_active)
        self.curve.update_tag()

    def readout(self) -> str:
        extent, stored = self._extent, self._extent.stored(self.curve)
        moved = meters_between(extent.path, self._first_row, self._row)
        length = abs(meters_between(extent.path, self._row, self._end.other))
        name = section_label(stored) if extent.item == "section" else stored.name
        end = "Start" if self.handle.is_first else "End"
        return f"{name}    {end}: {moved:+,.0f} m    Length: {length:,.0f} m"


class _WideningDrag(HandleDrag):
    snaps_to = f"{WIDTH_STEP:g} m"

    def _scaling(self) -> float:
        """The factor by which the drag has widened the road at the handle."""
        seen, place, half = self.handle.seen, self.handle.place, self.handle.width / 2
        reach = max(seen.reach[place], abs(seen.right[place]) * half)
        return float(1 + self._slide(seen.aside[place]) / reach)


class WidthDrag(_WideningDrag):
    def __init__(self, curve: bpy.types.Object, handle: Handle, screen: Screen) -> None:
        super().__init__(curve, handle, screen)
        self._was = curve.momentum.width
        self._most = self._was * MAX_WIDTH / handle.path.width.max()

    def _follow(self, before: Floats, is_snapping: bool) -> None:
        width = stepped(self._was * self._scaling(), WIDTH_STEP, is_snapping)
        self.curve.momentum.width = min(width, int(self._most))
        self.is_changed = self.curve.momentum.width != self._was

    def restore(self) -> None:
        self.curve.momentum.width = self._was

    def readout(self) -> str:
        return f"Width: {self.curve.momentum.width:,.1f} m"


class _SelectedValues:
    """The tilt or the radius of the selected points."""

    def __init__(self, curve: bpy.types.Object, name: str) -> None:
        self._data, self._name = curve.data, name
        self._was, self._chosen = read_scalars(curve.data, name), read_selection(curve.data)
        self._was_unset = not is_legacy(curve.data) and name not in curve.data.attributes

    def change(self, factor: float, addition: float) -> None:
        pairs = zip(self._was, self._chosen, strict=True)
        values = [np.where(chosen, was * factor + addition, was) for was, chosen in pairs]
        write_scalars(self._data, self._name, values)

    def restore(self) -> None:
        write_scalars(self._data, self._name, self._was)
        if self._was_unset:
            self._data.attributes.remove(self._data.attributes[self._name])


class RadiusDrag(_WideningDrag):
    def __init__(self, curve: bpy.types.Object, handle: Handle, screen: Screen) -> None:
        super().__init__(curve, handle, screen)
        self._radii, self._factor = _SelectedValues(curve, "radius"), 1.0
        self._least = max(MIN_WIDTH / handle.width, 1 / MOST_SCALING)
        self._most = max(min(int(MAX_WIDTH / handle.path.width.max()), MOST_SCALING), 1)

    def _follow(self, before: Floats, is_snapping: bool) -> None:
        width = stepped(self.handle.width * self._scaling(), WIDTH_STEP, is_snapping)
        self._factor = min(max(width / self.handle.width, self._least), self._most)
        self._radii.change(self._factor, 0.0)
        self.is_changed = self._factor != 1

    def restore(self) -> None:
        self._radii.restore()

    def readout(self) -> str:
        width = self.handle.width * self._factor
        return f"Width: {width:,.1f} m    Radius: {width / self.curve.momentum.width:.2f}"


class BankDrag(HandleDrag):
    """Banks the selected points. Dragging up the screen raises the edge that the handle is on."""

    snaps_to = f"{degrees(BANK_STEP):.0f}°"

    def __init__(self, curve: bpy.types.Object, handle: Handle, screen: Screen) -> None:
        super().__init__(curve, handle, screen)
        seen, place, center = handle.seen, handle.place, handle.path.center
        self._tilts = _SelectedValues(curve, "tilt")
        # Positive tilt raises the driver's left, if the road is upright. That is where the handle
        # is, unless the underside is what is seen.
        is_inverted = handle.path.excerpt(handle.row, handle.row).up[0, 2] < 0
        self._sense = -1 if (seen.right[place] < 0) != is_inverted else 1
        self._to_points = handedness_of(curve) * (-1 if center.backward else 1)
        self._was = self._bank = float(center.excerpt(handle.row, handle.row).tilt[0])

    def _follow(self, before: Floats, is_snapping: bool) -> None:
        turn = self._sense * BANK_RATE * self._slide(UP) / self.screen.scale
        self._bank = stepped(self._was + turn, BANK_STEP, is_snapping)
        self._tilts.change(1.0, self._to_points * (self._bank - self._was))
        self.is_changed = self._bank != self._was

    def restore(self) -> None:
        self._tilts.restore()

    def readout(self) -> str:
        return f"Bank: {degrees(self._bank):.1f}°"
