"""Reads the names and custom properties that go into the track JSON."""

from math import isfinite
from typing import Any

import bpy

from ...common.json_values import Json
from ...course.writing.notes import MarkerNote, Notes
from ...track.build import Track
from ..props.originals import HIDDEN
from ..sync import locations, stored_settings
from ..sync.markers import reading
from ..sync.markers.models import SEEN

# What Momentum, and Blender before 3.0, keep among an object's custom properties.
NOT_THE_USERS = {SEEN, HIDDEN, "momentum", "_RNA_UI"}


def read_notes(scene: bpy.types.Scene, curve: bpy.types.Object, track: Track) -> Notes:
    edit = locations.follow_edit(curve, [])
    names = (s.name for s in curve.momentum.sections if stored_settings.has_road(s, edit))
    markers = [
        MarkerNote(obj.momentum.thing.kind, place, obj.name, custom_properties(obj))
        for obj, place in reading.read_places(scene, curve, track).items()
    ]
    return Notes(custom_properties(curve), list(zip(names, track.sections, strict=True)), markers)


def custom_properties(obj: bpy.types.Object) -> Json:
    """Reads an object's custom properties. Before Blender 5, add-ons' settings are listed among
    them, and are left out here."""
    fields = obj.bl_rna.properties
    settings = {field.identifier for field in fields if field.is_runtime}
    if bpy.app.version >= (5, 0):
        settings = set()
    return {name: _plain(obj[name]) for name in sorted(set(obj.keys()) - settings - NOT_THE_USERS)}


def _plain(value: Any) -> Any:
    """Converts a property's value for JSON. A datablock becomes its name, and a number that is not
    finite becomes null."""
    if isinstance(value, float):
        return value if isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bpy.types.ID):
        return value.name
    if hasattr(value, "keys"):
        return {name: _plain(each) for name, each in value.items()}
    return [_plain(each) for each in value]
