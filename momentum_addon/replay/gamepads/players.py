"""Hands gamepads to the players, and passes on what they do with them."""

from collections.abc import Sequence

from ...sim.drivers.events import Event
from ...sim.drivers.racer import Racer
from ...sim.drivers.sticks import DEAD_ZONE, live_travel, steering
from ...sim.race.rumble import Rumble
from ..controls import AT_REST, Controls, GamepadState
from .devices import Gamepad
from .layout import ACTIONS, COMMANDS, Axis

TRIGGER_DEAD_ZONE = 0.05


def read_state(gamepad: Gamepad, dead_zone: float) -> GamepadState:
    def stick(axis: Axis) -> float:
        return steering(live_travel(gamepad.axis(axis), dead_zone))

    return GamepadState(
        throttle=live_travel(gamepad.axis(Axis.RIGHT_TRIGGER), TRIGGER_DEAD_ZONE),
        brake=live_travel(gamepad.axis(Axis.LEFT_TRIGGER), TRIGGER_DEAD_ZONE),
        left_x=stick(Axis.LEFT_X),
        left_y=-stick(Axis.LEFT_Y),
        right_x=stick(Axis.RIGHT_X),
        right_y=-stick(Axis.RIGHT_Y),
        held=frozenset(ACTIONS[button] for button in gamepad.down if button in ACTIONS),
    )


def _travel(state: GamepadState) -> float:
    """How far the stick or trigger that is furthest from rest has moved."""
    return max(map(abs, state[:-1]))


class GamepadHolder:
    """One player's gamepads. The one that they touched last is the one that drives."""

    def __init__(self, controls: Controls, dead_zone: float = DEAD_ZONE) -> None:
        self.gamepads: list[Gamepad] = []
        self.named: Gamepad | None = None  # whose buttons the hints name; None for the keys
        self.in_hand: Gamepad | None = None  # None while it lies on the desk
        self._controls, self._dead_zone = controls, dead_zone
        self._states: dict[Gamepad, GamepadState] = {}
        self._rumble: Rumble | None = None

    def add(self, gamepad: Gamepad) -> None:
        self.gamepads.append(gamepad)
        self.named = self.in_hand or gamepad

    def remove(self, gamepad: Gamepad) -> None:
        self.gamepads.remove(gamepad)
        self._states.pop(gamepad, None)
        if self.in_hand is gamepad:
            self.in_hand = None
            self._controls.set_gamepad(AT_REST)
        if self.named is gamepad:
            self.named = None

    def read(self, is_paused: bool) -> list[str]:
        """Passes the gamepad's state to the player's controls, and returns their commands."""
        commands = []
        for gamepad in self.gamepads:
            state = read_state(gamepad, self._dead_zone)
            before, self._states[gamepad] = self._states.get(gamepad, AT_REST), state
            # A spare one with a worn stick must not take over from one that is being used.
            held = self._states[self.in_hand] if self.in_hand else AT_REST
            if gamepad.pressed or (state != before and _travel(state) > _travel(held)):
                self._pick_up(gamepad)
            for button in gamepad.pressed:
                if button in COMMANDS:
                    commands.append(COMMANDS[button])
                elif button in ACTIONS and not is_paused:
                    self._controls.tap(ACTIONS[button])
        state = self._states[self.in_hand] if self.in_hand else AT_REST
        if state == AT_REST and self._controls.has_keys_down:
            self._pick_up(None)
        self._controls.set_gamepad(state)
        return commands

    def rumble(self, racer: Racer, events: Sequence[Event], strength: float) -> None:
        """Rumbles for what has happened to the player's vehicle since the last call."""
        if not (self.in_hand and strength):
            return
        if not self._rumble or self._rumble.racer is not racer:
            self._rumble = Rumble(racer)
        self._rumble.follow(list(events))
        self.in_hand.rumble(strength * self._rumble.heavy, strength * self._rumble.light)

    def stop_rumble(self) -> None:
        self._rumble = None
        if self.in_hand:
            self.in_hand.rumble(0.0, 0.0)

    def _pick_up(self, gamepad: Gamepad | None) -> None:
        if gamepad is not self.in_hand:
            self.stop_rumble()
        self.in_hand = self.named = gamepad


def hand_out(holders: Sequence[GamepadHolder], gamepads: Sequence[Gamepad]) -> None:
    """Gives each new gamepad to the first player who has the fewest. None ever changes hands."""
    for holder in holders:
        for gone in [gamepad for gamepad in holder.gamepads if gamepad not in gamepads]:
            holder.remove(gone)
    for gamepad in gamepads:
        if not any(gamepad in holder.gamepads for holder in holders):
            min(holders, key=lambda holder: len(holder.gamepads)).add(gamepad)
