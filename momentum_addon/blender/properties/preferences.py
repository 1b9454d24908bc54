"""The settings that belong to the user and not to a file, such as their name, keys and volume."""

from typing import NamedTuple

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from ...sim.drivers.sticks import DEAD_ZONE
from ...sim.laps.names import tidy_name
from .fields import PACKAGE
from .key_layouts import ACTIONS, COMMAND_KEYS, FIRST_RELEASE_KEYS, LAYOUTS, SLOTS, standard_keys
from .race import STANDARD_NAME
from .translation import in_our_context

NAMES = {"player_name": STANDARD_NAME, "second_player_name": f"{STANDARD_NAME} 2"}  # and defaults
USUAL_VOLUME = 0.75


class GamepadSettings(NamedTuple):
    use_gamepads: bool = True
    rumble: float = 0.75
    dead_zone: float = DEAD_ZONE


def _follow_layout(preferences: "MomentumPreferences", context: bpy.types.Context) -> None:
    """Forgets the stored keys that the user did not choose, so that they follow the layout."""
    for slot, standard in standard_keys(preferences.keyboard_layout).items():
        if getattr(preferences, slot) in (standard, FIRST_RELEASE_KEYS[slot]):
            preferences.property_unset(slot)


@in_our_context
class MomentumPreferences(bpy.types.AddonPreferences):
    bl_idname = PACKAGE
    # A slot that is not set has the standard key of the layout.
    __annotations__ = {slot: StringProperty() for slot in standard_keys("QWERTY")} | {
        "keyboard_layout": EnumProperty(
            name="Keyboard",
            description="Choose your keyboard's layout. Keys that you have changed stay",
            items=LAYOUTS,
            update=_follow_layout,
        ),
        "player_name": StringProperty(
            name="Your Name",
            description="Name the laps that you drive. The name goes into the lap files you save",
            default=NAMES["player_name"],
        ),
        "second_player_name": StringProperty(
            name="Player 2",
            description="Name the laps that the second of two players drives",
            default=NAMES["second_player_name"],
        ),
        "use_mouse": BoolProperty(
            name="Steer with the Mouse",
            description="Turn by moving the pointer from the center of the circle. The left button "
            "fires the hook, and the right one thrusts",
        ),
        "camera_shake": FloatProperty(
            name="Camera Shake",
            description="Set how strongly the camera shakes on hits, landings and boosts",
            default=1.0,
            min=0.0,
            max=1.0,
            subtype="FACTOR",
        ),
        "volume": FloatProperty(
            name="Volume",
            description="Set how loud a drive is. It does not affect the sound of a bake",
            default=USUAL_VOLUME,
            min=0.0,
            max=1.0,
            subtype="FACTOR",
        ),
        "use_gamepads": BoolProperty(
            name="Use Gamepads",
            description="Look for gamepads while you drive",
            default=GamepadSettings().use_gamepads,
        ),
        "rumble": FloatProperty(
            name="Rumble",
            description="Set how strongly a gamepad rumbles on hits, landings, boosts and hooks",
            default=GamepadSettings().rumble,
            min=0.0,
            max=1.0,
            subtype="FACTOR",
        ),
        "dead_zone": FloatProperty(
            name="Dead Zone",
            description="Ignore this much of a stick's travel. Raise it if a stick drifts",
            default=GamepadSettings().dead_zone,
            min=0.0,
            max=0.5,
            subtype="FACTOR",
        ),
        "godot": StringProperty(
            name="Godot",
            description="Choose the Godot that plays the game. Leave it empty to use one that is "
            "installed",
            subtype="FILE_PATH",
        ),
    }

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(self, "godot")
        draw_names(self.layout, both=True)
        draw_gamepads(self.layout)
        draw_keys(self.layout)


def stored() -> MomentumPreferences | None:
    """Returns the preferences, or None if the extension was enabled only by `--addons`."""
    addon = bpy.context.preferences.addons.get(PACKAGE)
    return addon.preferences if addon else None


def _standard_keys() -> dict[str, str]:
    return standard_keys(getattr(stored(), "keyboard_layout", "QWERTY"))


def _own_keys() -> dict[str, str]:
    if not (preferences := stored()):
        return {}
    slots = filter(preferences.is_property_set, _standard_keys())
    return {slot: getattr(preferences, slot) for slot in slots}


def keys() -> dict[str, str]:
    """Returns each slot's key. An upgrade or a change of layout can leave one key in two slots."""
    return _standard_keys() | _own_keys()


def keys_in_force() -> dict[str, str]:
    """Returns each slot's key, with no key in two slots. The user's own choice wins a clash."""
    slots_by_key = {key: slot for slot, key in [*keys().items(), *_own_keys().items()]}
    return {slot: key for key, slot in slots_by_key.items()}


def clashes() -> dict[str, str]:
    """Returns, for each key that two actions want, a sentence that says which has lost it."""
    actions = {slot: action for action, slots in SLOTS.items() for slot in slots}
    holders = {key: slot for slot, key in keys_in_force().items()}
    found = {}
    for slot, key in keys().items():
        loser, holder = actions[slot], actions[holders[key]]
        if slot != holders[key] and not (loser == holder and loser in COMMAND_KEYS):
            found[key] = f"{ACTIONS[loser][0]} loses {key_name(key)} to {ACTIONS[holder][0]}"
    return found


def camera_shake() -> float:
    return getattr(stored(), "camera_shake", 1.0)


def player_names() -> tuple[str, str]:
    """Returns the two players' names, which always differ so that each has their own laps."""
    first, second = (tidy_name(getattr(stored(), key, ""), name) for key, name in NAMES.items())
    if second == first:
        second = next(name for name in reversed(NAMES.values()) if name != first)
    return first, second


def volume() -> float:
    return getattr(stored(), "volume", USUAL_VOLUME)


def gamepad_settings() -> GamepadSettings:
    if not (preferences := stored()):
        return GamepadSettings()
    return GamepadSettings(*(getattr(preferences, name) for name in GamepadSettings._fields))


def godot_path() -> str:
    return bpy.path.abspath(getattr(stored(), "godot", ""))


def key_name(key: str) -> str:
    item = bpy.types.Event.bl_rna.properties["type"].enum_items.get(key)
    return item.name.removesuffix(" Arrow") if item else "None"


def bind(slot: str, key: str) -> None:
    """Gives a slot a key. A slot that had that key gets the old one, so no key does two things."""
    current = keys()
    for other, used in current.items():
        if used == key != current[slot]:
            _store(other, current[slot])
    _store(slot, key)


def reset_keys() -> None:
    for slot, key in _standard_keys().items():
        _store(slot, key)


def _store(slot: str, key: str) -> None:
    preferences = stored()
    assert preferences
    if key == _standard_keys()[slot]:
        preferences.property_unset(slot)
    else:
        setattr(preferences, slot, key)
    bpy.context.preferences.is_dirty = True


def draw_names(layout: bpy.types.UILayout, both: bool) -> None:
    if preferences := stored():
        for key in list(NAMES)[: 1 + both]:
            layout.prop(preferences, key)


def draw_gamepads(layout: bpy.types.UILayout) -> None:
    if preferences := stored():
        layout.prop(preferences, "use_gamepads")
        column = layout.column()
        column.active = preferences.use_gamepads
        column.prop(preferences, "rumble")
        column.prop(preferences, "dead_zone")


def draw_keys(layout: bpy.types.UILayout) -> None:
    if preferences := stored():
        layout.prop(preferences, "volume")
        layout.prop(preferences, "camera_shake")
        layout.prop(preferences, "use_mouse")
        layout.row().prop(preferences, "keyboard_layout", expand=True)
    current, shared, column = keys(), clashes(), layout.column(align=True)
    for action, slots in SLOTS.items():
        split = column.split(factor=0.4, align=True)
        split.label(text=ACTIONS[action][0])
        row = split.row(align=True)
        for slot in slots:
            button = row.row(align=True)
            button.alert = current[slot] in shared
            button.operator("momentum.bind_key", text=key_name(current[slot])).slot = slot
    for words in shared.values():
        layout.label(text=words, icon="ERROR")
    layout.operator("momentum.reset_keys")


register, unregister = bpy.utils.register_classes_factory((MomentumPreferences,))
