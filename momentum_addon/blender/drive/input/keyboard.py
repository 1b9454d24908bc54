"""Sorts Blender's events into each player's controls, and commands."""

import bpy

from ....replay.controls import Action, Controls
from ....sim.base.tuning import VehicleKind
from ...properties import preferences
from ...properties.key_layouts import COMMAND_KEYS, SLOTS

HINT_GAP = "    "
LEAVE = "Esc: Leave"
MOUSE_BUTTONS = {"LEFTMOUSE": Action.HOOK, "RIGHTMOUSE": Action.THROTTLE}
# What the air brake keys and the hook key do.
SECOND_KEYS = {
    VehicleKind.HOVER: ("Air Brakes", "Hook"),
    VehicleKind.ARCADE: ("", ""),
    VehicleKind.FLYER: ("Dive, Climb", ""),
    VehicleKind.MONOWHEEL: ("Lean Back, Forward", "Jump"),
    VehicleKind.ON_FOOT: ("Run", "Jump"),
}


class Keyboard:
    def __init__(self, players: int, vehicle: VehicleKind) -> None:
        """Gives a lone player both sets of keys. With no player, they still fly the free camera."""
        self._keys = keys = preferences.keys_in_force()
        self.uses_mouse = bool(getattr(preferences.stored(), "use_mouse", False))
        self.uses_mouse |= vehicle is VehicleKind.FLYER
        self._vehicle = vehicle
        first, second = (
            {keys[slot]: a for a in Action if (slot := f"{a.name.lower()}_{hand}") in keys}
            for hand in (1, 2)
        )
        if self.uses_mouse:
            first |= MOUSE_BUTTONS
        hands = (first, second) if players > 1 else (first | second,)
        self.controls = [Controls(each, vehicle is VehicleKind.ON_FOOT) for each in hands]
        self._commands = {
            keys[slot]: name for name in COMMAND_KEYS for slot in SLOTS[name] if slot in keys
        }

    def handle(self, event: bpy.types.Event) -> str | None:
        """Returns the name of a command, if the event is one."""
        if event.type == "WINDOW_DEACTIVATE":  # the releases will go to another window
            self.release_all()
        elif event.value == "RELEASE":
            for controls in self.controls:
                controls.release(event.type)
        elif event.value in ("PRESS", "DOUBLE_CLICK") and not event.is_repeat:
            for controls in self.controls:
                controls.press(event.type)
            return self._commands.get(event.type)
        return None

    def release_all(self) -> None:
        for controls in self.controls:
            controls.release_all()

    def status_text(self, driving: bool, buttons: dict[str, str] | None = None) -> str:
        """Lists the keys for the status bar, or the gamepad's `buttons`, by action, if given."""
        hints = [self.driving_hints(1, buttons)] * driving
        for name, (label, *_) in COMMAND_KEYS.items():
            hints += self._command_hint(name, label, buttons)
        return HINT_GAP.join([*hints, LEAVE])

    def results_hints(self, buttons: dict[str, str] | None) -> str:
        """Names what to press once a race is over."""
        return HINT_GAP.join([*self._command_hint("restart", "Race Again", buttons), LEAVE])

    def _command_hint(self, name: str, label: str, buttons: dict[str, str] | None) -> list[str]:
        """Returns a list with a command's hint, or an empty one if the command has lost its key."""
        keys = [self._keys[slot] for slot in SLOTS[name] if slot in self._keys]
        named = buttons[name] if buttons else " or ".join(map(preferences.key_name, keys))
        return [f"{named}: {label}"] if named else []

    def driving_hints(self, hand: int, buttons: dict[str, str] | None = None) -> str:
        """Names the keys of the first player or the second, or a gamepad's buttons."""

        def named(*actions: str) -> str:
            if buttons:
                return " ".join(buttons[action] for action in actions if action in buttons)
            keys = (self._keys.get(f"{action}_{hand}", "") for action in actions)
            return " ".join(map(preferences.key_name, keys))

        hints = [
            (named("throttle", "brake", "left", "right"), "Drive"),
            (named("left_air_brake", "right_air_brake"), SECOND_KEYS[self._vehicle][0]),
            (named("hook"), SECOND_KEYS[self._vehicle][1]),
            (named("respawn"), "Respawn"),
        ]
        return HINT_GAP.join(f"{keys}: {label}" for keys, label in hints if label)
