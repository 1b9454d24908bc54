"""Tells whether the user has changed something since Dress made it."""

import re
from hashlib import blake2b
from typing import Any

import bpy
import numpy as np

from ...base.curve_data import read_values
from ...look import graph, updates
from ...look.themes.paints import PAINT
from ...look.updates import short_hash
from ...properties.layers.listed import find_section
from ...sync.locations import span_of

MADE_AS = "momentum_dressed"  # on a datablock: its fingerprint when Dress made it
IGNORED = {"rna_type", "section", "start", "end"}  # edits of the curve change these
GEOMETRY = (
    ("vertices", "co", 3, np.float32),
    ("loops", "vertex_index", 1, np.int32),
    ("polygons", "material_index", 1, np.int32),
    ("polygons", "use_smooth", 1, bool),
)
# Settings that mean the same in every version of Blender, whose own lists differ.
OF_MATERIALS = (
    *("diffuse_color", "metallic", "roughness", "specular_intensity", "pass_index", "line_color"),
    *("use_backface_culling", "use_backface_culling_shadow", "surface_render_method"),
    *("displacement_method", "use_raytrace_refraction", "use_transparency_overlap"),
)
OF_NODES = (
    *("bl_idname", "label", "mute", "target"),
    *("interpolation", "extension", "projection", "projection_blend"),
)
OF_OBJECTS = (
    *("location", "rotation_mode", "rotation_euler", "scale"),
    *("delta_location", "delta_rotation_euler", "delta_scale"),
    *("color", "display_type", "show_wire", "show_in_front", "pass_index", "instance_type"),
    *("hide_render", "is_holdout", "is_shadow_catcher", "visible_camera", "visible_shadow"),
    *("visible_diffuse", "visible_glossy", "visible_transmission", "visible_volume_scatter"),
)
USUAL_ATTRIBUTES = {"position", "material_index", "sharp_face"}


def mark(block: bpy.types.ID) -> None:
    block[MADE_AS] = short_hash(_contents(block))


def is_as_made(block: bpy.types.ID) -> bool:
    return bool(block.get(MADE_AS) == short_hash(_contents(block)))


def mark_item(item: bpy.types.PropertyGroup, role: str) -> None:
    """Records a list item's fingerprint, and its `role`: the theme's name and the part's."""
    item.dressed_as = f"{role} {short_hash(_of_item(item))}"


def role_of(item: bpy.types.PropertyGroup) -> str:
    return str(item.dressed_as.rpartition(" ")[0])


def is_item_as_made(item: bpy.types.PropertyGroup) -> bool:
    return (
        bool(item.dressed_as) and item.dressed_as == f"{role_of(item)} {short_hash(_of_item(item))}"
    )


def mark_section(section: bpy.types.PropertyGroup) -> None:
    """Records a section's fingerprint. `store_edit` keeps the span in it up to date, so only the
    user can make it differ."""
    section.dressed_as = _of_section(section)


def is_section_as_made(section: bpy.types.PropertyGroup) -> bool:
    return bool(section.dressed_as) and section.dressed_as == _of_section(section)


def _of_section(section: bpy.types.PropertyGroup) -> str:
    return f"{short_hash(_settings(section))} {span_of(section)}"


def _of_item(item: bpy.types.PropertyGroup) -> object:
    """An item's settings, and whether its section is unchanged. A deleted section counts as
    unchanged."""
    if not getattr(item, "section_identity", ""):
        return _settings(item), None
    section = find_section(item)
    return _settings(item), not section or is_section_as_made(section)


def _plain(value: Any) -> object:
    """A value in a form whose `repr` is the same in every version of Blender."""
    if isinstance(value, float):
        return f"{value + 0.0:.5g}"
    if isinstance(value, str) or not hasattr(value, "__len__"):
        return value
    return [_plain(part) for part in value]


def _settings(group: bpy.types.PropertyGroup) -> object:
    """The settings that differ from their defaults. Leaving the others out keeps fingerprints valid
    when a later release adds a setting."""
    found: dict[str, object] = {}
    for field in group.bl_rna.properties:
        name = field.identifier
        value = getattr(group, name)
        is_setting = field.description or isinstance(value, bpy.types.PropertyGroup)
        if name in IGNORED or not is_setting:  # what has no tooltip is Momentum's own record
            continue
        if isinstance(value, bpy.types.ID):
            found[name] = MADE_AS in value and is_as_made(value) and value[MADE_AS]
        elif isinstance(value, bpy.types.PropertyGroup):
            found[name] = _settings(value)
        elif value is not None and _plain(value) != _plain(_default_of(field)):
            found[name] = _plain(value)
    return sorted((name, value) for name, value in found.items() if value != [])


def _default_of(field: bpy.types.Property) -> object:
    return field.default_array if getattr(field, "is_array", False) else field.default


def _values(owner: bpy.types.bpy_struct, names: tuple[str, ...]) -> object:
    return [_plain(getattr(owner, name, None)) for name in names]


def _contents(block: bpy.types.ID) -> object:
    return _of_any(block), _of_its_kind(block)


def _of_any(block: bpy.types.ID) -> object:
    """What the user can change on any datablock. It ignores the number that Blender adds to a taken
    name, and the add-ons' settings that Blender lists among custom properties."""
    name, settings = re.sub(r"\.\d{3,}$", "", block.name), block.bl_rna.properties
    keys = (key for key in block.keys() if key not in settings)  # noqa: SIM118
    custom = sorted(key for key in keys if not key.startswith(("momentum", "cycles", "_")))
    return name, custom, bool(block.asset_data), bool(getattr(block, "animation_data", None))


def _of_its_kind(block: bpy.types.ID) -> object:
    if isinstance(block, bpy.types.Collection):
        members = sorted(short_hash(_contents(obj)) for obj in block.objects)
        return len(block.children), members, _values(block, ("instance_offset", "color_tag"))
    if isinstance(block, bpy.types.Object):
        return _of_object(block)
    if isinstance(block, bpy.types.Image):
        reading = block.colorspace_settings.name, block.alpha_mode
        return block.is_dirty, block.packed_file and block.packed_file.size, reading
    if isinstance(block, bpy.types.NodeTree):
        return updates.fingerprint(block)
    tree = block.node_tree
    links = sorted((own.from_socket.name, own.to_socket.name, own.is_muted) for own in tree.links)
    settings = _values(block, ("color",) if isinstance(block, bpy.types.World) else OF_MATERIALS)
    return sorted(map(_of_node, tree.nodes)), links, settings, bool(tree.animation_data)


def _of_node(node: bpy.types.Node) -> str:
    held: object = None
    if node.type == "GROUP":
        values = [_plain(getattr(socket, "default_value", None)) for socket in node.inputs]
        held = node.node_tree and node.node_tree.get(graph.KEY), values
    elif node.type == "TEX_IMAGE":
        mapping = _values(node.texture_mapping, ("translation", "rotation", "scale"))
        held = node.image and is_as_made(node.image) and node.image.get(PAINT), mapping
    return short_hash((_values(node, OF_NODES), held))


def _of_object(obj: bpy.types.Object) -> object:
    if obj.type != "MESH" or obj.mode == "EDIT":
        return None
    mesh, digest = obj.data, blake2b()
    for items, name, size, kind in GEOMETRY:
        digest.update(read_values(getattr(mesh, items), name, size, kind).tobytes())
    for layer in mesh.uv_layers:
        digest.update(read_values(layer.uv, "vector", 2, np.float32).tobytes())
    added = [m.name for m in obj.modifiers if not m.name.startswith("Momentum")]
    layers = {name for name in mesh.attributes.keys() if name[0] != "."}  # noqa: SIM118
    extras = len(obj.constraints), len(obj.vertex_groups), sorted(layers - USUAL_ATTRIBUTES)
    paints = [slot.material and slot.material.get(PAINT) for slot in obj.material_slots]
    settings = _values(obj, OF_OBJECTS), bool(obj.parent), bool(mesh.shape_keys)
    return digest.hexdigest(), _of_any(mesh), added, extras, paints, settings
