"""Says what a section is, for its label in the viewport and its row in the list."""

import re

import bpy

from ....track.ribbon.zones import section_rows
from ...properties.track_items import ORIENTATIONS, PROFILES
from ...sync import stored_settings, track_memory
from .sliding import meters_between

GIVEN_NAME = re.compile(r"(Section \d+)?")  # by Momentum, and not by the user
PROFILE_NAMES, ORIENTATION_NAMES = (
    {item[0]: item[1] for item in items} for items in (PROFILES, ORIENTATIONS)
)


def section_label(section: bpy.types.PropertyGroup) -> str:
    """A section's name, if the user gave it one, and what it changes."""
    words, name = section_words(section), section.name
    if GIVEN_NAME.fullmatch(name) or words.startswith(name):
        return words or name
    return f"{name}: {words}" if words else name


def section_words(section: bpy.types.PropertyGroup) -> str:
    """Says what a section changes, such as "Tube, 1 roll". It is empty if it changes nothing."""
    if section.is_gap:
        return f"Gap, {length:,.0f} m" if (length := _length(section)) else "Gap"
    rolls, look = abs(section.rolls), section.look
    shape = (
        section.is_crossing and "Crossing",
        _profile(section),
        rolls and f"{rolls} roll{'s' * (rolls > 1)}",
        _orientation(section),
        section.use_walls and section.profile != "OPEN" and "Own Walls",
    )
    finish = (
        look.use_colors and "Own Colors",
        any(stored_settings.materials_in(section)) and "Own Materials",
        section.use_tolerance and "Own Tolerance",
    )
    return ", ".join(str(words) for words in (shape if any(shape) else finish) if words)


def _profile(section: bpy.types.PropertyGroup) -> str:
    if section.profile == "CUSTOM" and section.profile_curve:
        return f"Profile of {section.profile_curve.name}"
    return PROFILE_NAMES.get(section.profile, "")


def _orientation(section: bpy.types.PropertyGroup) -> str:
    name = ORIENTATION_NAMES[section.orientation]
    if section.orientation in ("TOWARD", "AWAY"):
        return name.replace("Object", section.target.name) if section.target else ""
    return "" if section.orientation == "AUTO" else name


def _length(section: bpy.types.PropertyGroup) -> float:
    """A section's length in meters, on the road as it was last built, or zero if it has no road."""
    track, stretch = track_memory.of(section.id_data).track, stored_settings.stretch_of(section)
    path = track.path_of(stretch.spline) if track else None
    return meters_between(path, *section_rows(path.center, stretch)) if path else 0.0
