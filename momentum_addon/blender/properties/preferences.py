"""The user's keys and camera shake, which belong to them and not to a file."""

import bpy
from bpy.props import BoolProperty, FloatProperty, StringProperty

PACKAGE = __name__.partition(".momentum_addon.")[0]

# Each action's label, and its keys for the left hand and the right: two players take one each.
DRIVING_KEYS = {
    "throttle": ("Thrust", "W", "UP_ARROW"),
    "brake": ("Brake", "S", "DOWN_ARROW"),
    "left": ("Left", "A", "LEFT_ARROW"),
    "right": ("Right", "D", "RIGHT_ARROW"),
    "left_air_brake": ("Left Air Brake", "Q", "COMMA"),
    "right_air_brake": ("Right Air Brake", "E", "PERIOD"),
    "hook": ("Hook", "SPACE", "RIGHT_SHIFT"),
    "respawn": ("Respawn", "R", "SLASH"),
}
COMMAND_KEYS = {
    "camera": ("Camera", "F1"),
    "next_car": ("Next Car", "TAB"),
    "pause": ("Pause", "P"),
    "restart": ("Restart", "BACK_SPACE"),
}
DEFAULT_KEYS = {
    f"{action}_{hand}": key
    for action, (_, *keys) in (DRIVING_KEYS | COMMAND_KEYS).items()
    for hand, key in enumerate(keys, 1)
}


class MomentumPreferences(bpy.types.AddonPreferences):
    bl_idname = PACKAGE
    __annotations__ = {slot: StringProperty(default=key) for slot, key in DEFAULT_KEYS.items()} | {
        "use_mouse": BoolProperty(
            name="Steer with the Mouse",
            description="Hold the pointer off the middle of the circle to turn. The left button "
            "fires the hook, and the right one thrusts",
        ),
        "camera_shake": FloatProperty(
            name="Camera Shake",
            description="Set how strongly the camera answers hits, landings and boosts. At 0 it "
            "does not",
            default=1.0,
            min=0.0,
            max=1.0,
            subtype="FACTOR",
        ),
    }

    def draw(self, context: bpy.types.Context) -> None:
        draw_keys(self.layout)


def stored() -> MomentumPreferences | None:
    """None if the extension was enabled for one run only, as by `--addons`."""
    addon = bpy.context.preferences.addons.get(PACKAGE)
    return addon.preferences if addon else None


def keys() -> dict[str, str]:
    preferences = stored()
    return {slot: getattr(preferences, slot, key) for slot, key in DEFAULT_KEYS.items()}


def camera_shake() -> float:
    return getattr(stored(), "camera_shake", 1.0)


def key_name(key: str) -> str:
    item = bpy.types.Event.bl_rna.properties["type"].enum_items.get(key)
    return item.name.removesuffix(" Arrow") if item else "None"


def bind(slot: str, key: str) -> None:
    """A key that is in use swaps places, so that no key does two things."""
    preferences, current = stored(), keys()
    for other, used in current.items():
        if used == key:
            setattr(preferences, other, current[slot])
    setattr(preferences, slot, key)
    bpy.context.preferences.is_dirty = True


def draw_keys(layout: bpy.types.UILayout) -> None:
    if preferences := stored():
        layout.prop(preferences, "camera_shake")
        layout.prop(preferences, "use_mouse")
    current, column = keys(), layout.column(align=True)
    for action, (label, *hands) in (DRIVING_KEYS | COMMAND_KEYS).items():
        split = column.split(factor=0.4, align=True)
        split.label(text=label)
        row = split.row(align=True)
        for slot in (f"{action}_{hand + 1}" for hand in range(len(hands))):
            row.operator("momentum.bind_key", text=key_name(current[slot])).slot = slot
    layout.operator("momentum.reset_keys")


register, unregister = bpy.utils.register_classes_factory((MomentumPreferences,))
