"""Sorts Blender's events into each player's controls, and commands."""

import bpy

from ...replay.controls import Action, Controls
from ...sim.base.tuning import VehicleKind
from ..properties import preferences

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
        """One player has both sets of keys. With none, they still fly the free camera."""
        self._keys = keys = preferences.keys()
        self.uses_mouse = bool(getattr(preferences.stored(), "use_mouse", False))
        self.uses_mouse |= vehicle is VehicleKind.FLYER
        self._vehicle = vehicle
        first, second = (
            {keys[f"{action.name.lower()}_{hand}"]: action for action in Action} for hand in (1, 2)
        )
        if self.uses_mouse:
            first |= MOUSE_BUTTONS
        self.controls = [
            Controls(b) for b in ((first, second) if players > 1 else (first | second,))
        ]
        self._commands = {keys[f"{name}_1"]: name for name in preferences.COMMAND_KEYS}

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

    def status_text(self, driving: bool) -> str:
        def named(*actions: str) -> str:
            return " ".join(preferences.key_name(self._keys[f"{action}_1"]) for action in actions)

        hints = [
            (named("throttle", "brake", "left", "right"), "Drive"),
            (named("left_air_brake", "right_air_brake"), SECOND_KEYS[self._vehicle][0]),
            (named("hook"), SECOND_KEYS[self._vehicle][1]),
            (named("respawn"), "Respawn"),
        ] * driving
        hints += [(named(name), label) for name, (label, _) in preferences.COMMAND_KEYS.items()]
        return "    ".join(
            f"{keys}: {label}" for keys, label in [*hints, ("Esc", "Leave")] if label
        )
