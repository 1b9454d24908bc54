"""Turns the strips that are stored on a curve into the core's."""

import bpy

from ....sim.road.strips import Strip
from ....track.curve.locations import LOST
from ....track.ribbon.settings import Section
from ..locations import CurveEdit


def read_strips(curve: bpy.types.Object, edit: CurveEdit) -> tuple[tuple[Section, Strip], ...]:
    """Each of a track's strips, with the stretch that it is to be laid on."""
    return tuple(_read(stored, edit) for stored in curve.momentum.strips)


def _read(stored: bpy.types.PropertyGroup, edit: CurveEdit) -> tuple[Section, Strip]:
    start, end = edit.ends(stored)
    spline = start.spline if start.spline == end.spline else LOST
    figures = (*edit.sides(stored), stored.grip, stored.drag, stored.boost)
    left, right, grip, drag, boost = (round(value, 4) for value in figures)  # as they are exported
    strip = Strip(stored.name, stored.look.lower(), 0, 0, 0, left, right, grip, drag, boost)
    return Section(spline, start.parameter, end.parameter), strip
