"""Edits a track's list of strips."""

import bpy

from ...common.findings import MomentumError
from ..properties.fields import pin, remove_active, store
from ..sync import copies, ownership, stored_settings, tracks
from ..sync.locations import parameter_of, set_location
from ..sync.objects import set_aside
from .sections import free_name, selected_stretches

PRESETS: dict[str, dict[str, float]] = {
    "ICE": {"grip": 0.35},
    "DIRT": {"grip": 0.75, "drag": 0.3, "left": -1.0, "right": 0.0},
    "SPEED": {"boost": 18.0, "left": -0.3, "right": 0.3},
}


def add_strip(
    curve: bpy.types.Object, kind: str, spline: int, start: float, end: float
) -> bpy.types.PropertyGroup:
    """Adds a strip between two control point numbers, which may have a fraction."""
    if tracks.evaluate(curve).path_of(spline) is None:
        raise MomentumError(f"Spline {spline + 1} has no road")
    stored = curve.momentum
    name = free_name(kind.title(), stored.strips)
    strip = stored.strips.add()
    strip.name = name
    set_location(strip.start, spline, start)
    set_location(strip.end, spline, end)
    store(strip, look=kind, **PRESETS[kind])
    pin(strip)
    stored.active_strip = len(stored.strips) - 1
    tracks.evaluate(curve)
    return strip


def add_on_points(curve: bpy.types.Object, kind: str) -> None:
    """Adds a strip on each selected stretch."""
    for stretch in selected_stretches(curve):
        add_strip(curve, kind, *stretch)


def add_on_section(curve: bpy.types.Object, kind: str, name: str) -> None:
    """Adds a strip with the ends of the section of that name or, without one, the active one."""
    stored = curve.momentum
    index = stored.sections.find(name) if name else stored.active_section
    if not 0 <= index < len(stored.sections):
        advice = "Select a section, or control points of the track in Edit Mode"
        raise MomentumError(f'The track has no section named "{name}"' if name else advice)
    tracks.evaluate(curve)
    section = stored.sections[index]
    if not stored_settings.has_road(section):
        raise MomentumError(f'The road of the section "{section.name}" is gone')
    if section.is_gap:
        raise MomentumError(f'The section "{section.name}" is a gap, with no road for a strip')
    ends = parameter_of(section.start), parameter_of(section.end)
    add_strip(curve, kind, section.start.spline, *ends)


def remove_strip(curve: bpy.types.Object) -> None:
    stored = curve.momentum
    copies.make_whole(curve)
    links = stored.strips[stored.active_strip].layer.chunks
    objects = [link.object for link in links if ownership.is_present(link.object)]
    remove_active(stored, "strip")
    set_aside.discard_from(curve, objects)
