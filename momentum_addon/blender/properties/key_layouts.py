"""The standard keys on each keyboard layout.

Blender names a key by what it types, not by where it is, so each layout needs its own names. The
standard keys avoid:

- Punctuation. On AZERTY, the keys at QWERTY's period and slash have no name in X11 and Wayland, and
  different ones on Windows and macOS. In X11, Shift can also rename one between press and release.
- Shift, which opens Sticky Keys and Filter Keys on Windows.
- Ctrl, Alt and the system's key, which make shortcuts of the other player's keys.
- The numpad, and an F-key as the only choice: a laptop has none, or has them behind Fn.
"""

from .fields import EnumItems

LAYOUTS: EnumItems = (
    ("QWERTY", "QWERTY", "Drive with W A S D, as on English and Spanish keyboards", 0),
    ("AZERTY", "AZERTY", "Drive with Z Q S D, as on French and Belgian keyboards", 1),
    ("QWERTZ", "QWERTZ", "Drive with W A S D, as on German and Swiss keyboards", 2),
)
# The letter that a layout has where QWERTY has another.
MOVED_LETTERS = {
    "QWERTY": {},
    "AZERTY": {"Q": "A", "W": "Z", "A": "Q", "Z": "W"},
    "QWERTZ": {"Y": "Z", "Z": "Y"},
}

# Each action's label, and its keys for the left hand and the right: two players take one each.
DRIVING_KEYS = {
    "throttle": ("Thrust", "W", "UP_ARROW"),
    "brake": ("Brake", "S", "DOWN_ARROW"),
    "left": ("Left", "A", "LEFT_ARROW"),
    "right": ("Right", "D", "RIGHT_ARROW"),
    "left_air_brake": ("Left Air Brake", "Q", "J"),
    "right_air_brake": ("Right Air Brake", "E", "L"),
    "hook": ("Hook", "SPACE", "K"),
    "respawn": ("Respawn", "R", "RET"),
}
COMMAND_KEYS = {
    "camera": ("Camera", "F1", "C"),
    "next_car": ("Next Car", "TAB"),
    "pause": ("Pause", "P"),
    "restart": ("Restart", "BACK_SPACE"),
}
ACTIONS = DRIVING_KEYS | COMMAND_KEYS
# The slots of each action, by the names under which the preferences store them.
SLOTS = {
    action: {f"{action}_{hand}": key for hand, key in enumerate(keys, 1)}
    for action, (_, *keys) in ACTIONS.items()
}


def standard_keys(layout: str) -> dict[str, str]:
    moved = MOVED_LETTERS[layout]
    return {slot: moved.get(key, key) for slots in SLOTS.values() for slot, key in slots.items()}


# Reset Keys in release 0.1.0 stored all of these, as if the user had chosen them.
FIRST_RELEASE_KEYS = standard_keys("QWERTY") | {
    "left_air_brake_2": "COMMA",
    "right_air_brake_2": "PERIOD",
    "hook_2": "RIGHT_SHIFT",
    "respawn_2": "SLASH",
}
