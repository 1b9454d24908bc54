"""What the layers in a track's lists share: modules, repeats and supports."""

from uuid import uuid4

import bpy
from bpy.props import StringProperty

from ..fields import switch


def _section_name(item: bpy.types.PropertyGroup) -> str:
    section = find_section(item)
    return section.name if section else ""


def _set_section(item: bpy.types.PropertyGroup, name: str) -> None:
    """Stores a section's identity, which survives renaming. An unknown name changes nothing."""
    if not name:
        item.section_identity = ""
    elif section := item.id_data.momentum.sections.get(name):
        item.section_identity = section.identity = section.identity or uuid4().hex
    item.id_data.update_tag()


def _section_names(item: bpy.types.PropertyGroup, context: object, typed: str) -> list[str]:
    return list(item.id_data.momentum.sections.keys())


def find_section(item: bpy.types.PropertyGroup) -> bpy.types.PropertyGroup | None:
    sections = item.id_data.momentum.sections if item.section_identity else ()
    return next((each for each in sections if each.identity == item.section_identity), None)


def source_of(item: bpy.types.PropertyGroup) -> bpy.types.Object | bpy.types.Collection | None:
    return item.object if item.source == "OBJECT" else item.collection


class ListedLayer:
    is_shown: switch("Show", "Show this along the track, and export it", True)
    section: StringProperty(
        name="Section",
        description="Limit this to one section. Leave empty for the whole track",
        get=_section_name,
        set=_set_section,
        search=_section_names,
        search_options=set(),
    )
    section_identity: StringProperty()
    dressed_as: StringProperty()  # if Dress made it, a key of how it was then
