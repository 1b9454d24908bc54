"""Lists what a file stores for Momentum."""

import bpy

from support.scene import addon

REBUILT = {"layers", "stats", "problems", "error", "coats", "carrier", "data_version", "rna_type"}
REBUILT |= {"identity", "markers", "follows", "seat"}
REBUILT |= {"objects", "kit"}  # of a module
REBUILT |= {"bridged", "tunneled"}  # of a terrain
REBUILT |= {"layer", "worn"}  # a strip's objects, and the material that they were given


def value_of(group, name):
    """A marker's pointers to its track are now stored as that track's identity."""
    if name == "track" or (name == "placed_on" and group.controls):
        return addon("blender.sync.marker_lists").track_of(group.id_data)
    return getattr(group, name)


def walk(group, path):
    for name in set(group.bl_rna.properties.keys()) - REBUILT:
        value = value_of(group, name)
        if isinstance(value, bpy.types.PropertyGroup):
            yield from walk(value, f"{path}.{name}")
        elif group.bl_rna.properties[name].type == "COLLECTION":
            for index, item in enumerate(value):
                yield from walk(item, f"{path}.{name}[{index}]")
        elif isinstance(value, set):
            yield f"{path}.{name}", sorted(value)
        elif getattr(group.bl_rna.properties[name], "is_array", False):
            yield f"{path}.{name}", list(value)
        else:
            yield f"{path}.{name}", value.name if isinstance(value, bpy.types.ID) else value


def values():
    found = dict(walk(bpy.context.scene.momentum, "scene"))
    for obj in bpy.data.objects:
        if obj.is_property_set("momentum"):
            for path, value in walk(obj.momentum, obj.name):
                if obj.type == "CURVE" or path.startswith(
                    (f"{obj.name}.thing.", f"{obj.name}.prop.")
                ):
                    found[path] = value
    return dict(sorted(found.items()))
