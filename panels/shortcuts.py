"""Names Blender's own shortcuts as the user's keymap has them, with Cmd on a Mac."""

import bpy

# What each does to a track's point, its operator, and that operator's mode.
POINT_TOOLS = (
    ("moves", "transform.translate", None),
    ("banks", "transform.tilt", None),
    ("widens", "transform.transform", "CURVE_SHRINKFATTEN"),
)


def point_hint(context: bpy.types.Context) -> str:
    """Lists the keys that move, bank and widen a point. A tool that has no key is left out."""
    name = "Curves" if context.mode == "EDIT_CURVES" else "Curve"
    keymap = context.window_manager.keyconfigs.user.keymaps[name]
    items = [item for item in keymap.keymap_items if item.active and item.map_type == "KEYBOARD"]
    hints = []
    for verb, operator, mode in POINT_TOOLS:
        for item in items:
            if item.idname == operator and getattr(item.properties, "mode", None) == mode:
                hints.append(f"{item.to_string().replace(' ', '+')} {verb}")
                break
    return ", ".join(hints)
