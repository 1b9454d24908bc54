"""Turns keys, the mouse and a gamepad into inputs."""

from enum import Enum, auto
from typing import NamedTuple

from ..sim.base.tuning import Inputs
from ..sim.base.vec import clamp
from ..sim.drivers.keys import smoothed
from ..sim.drivers.sticks import live_travel

DEAD_ZONE = 0.08  # of the joystick's radius


class Action(Enum):
    THROTTLE = auto()
    BRAKE = auto()
    LEFT = auto()
    RIGHT = auto()
    LEFT_AIR_BRAKE = auto()
    RIGHT_AIR_BRAKE = auto()
    HOOK = auto()
    RESPAWN = auto()


class GamepadState(NamedTuple):
    """A gamepad's controls, with dead zones removed. Sticks go from -1 to 1, right and up."""

    throttle: float = 0.0
    brake: float = 0.0
    left_x: float = 0.0
    left_y: float = 0.0
    right_x: float = 0.0
    right_y: float = 0.0
    held: frozenset[Action] = frozenset()


AT_REST = GamepadState()


class Controls:
    """One player's keys, mouse and gamepad. Calling it returns the inputs for one step."""

    def __init__(self, bindings: dict[str, Action], on_foot: bool = False) -> None:
        self._bindings, self._on_foot = bindings, on_foot
        self._down: set[str] = set()
        self._tapped: set[Action] = set()  # so that a tap between two redraws is not lost
        self._steer = 0.0
        self.stick = 0.0  # the mouse, from -1 at the left of its circle to 1 at the right
        self.stick_up = 0.0
        self.gamepad = AT_REST
        self._is_trigger_stale = False  # it has been held since `release_all`

    @property
    def has_keys_down(self) -> bool:
        return bool(self._down)

    def press(self, key: str) -> None:
        if key in self._bindings:
            self._down.add(key)
            self.tap(self._bindings[key])

    def tap(self, action: Action) -> None:
        self._tapped.add(action)

    def release(self, key: str) -> None:
        self._down.discard(key)

    def release_all(self) -> None:
        self._down.clear()
        self._tapped.clear()
        self.stick = self.stick_up = 0.0
        self._is_trigger_stale, self.gamepad = bool(self.gamepad.throttle), AT_REST

    def set_gamepad(self, state: GamepadState) -> None:
        self._is_trigger_stale &= bool(state.throttle)
        self.gamepad = state._replace(throttle=0.0) if self._is_trigger_stale else state
        if state.left_x or state.left_y:  # the mouse was left somewhere, and would pull that way
            self.stick = self.stick_up = 0.0

    def unsmoothed(self) -> Inputs:
        """Returns inputs without smoothed steering, for the free camera, which moves by frames."""
        self._tapped.clear()
        held = self._held()
        steer = (Action.RIGHT in held) - (Action.LEFT in held)
        return self._inputs(held, steer, ahead=self.gamepad.left_y)

    def __call__(self) -> Inputs:
        held = self._held()
        self._tapped.clear()
        self._steer = smoothed(self._steer, (Action.RIGHT in held) - (Action.LEFT in held))
        up = self.gamepad.left_y
        inputs = self._inputs(held, self._steer + _live(self.stick), ahead=up * self._on_foot)
        return inputs._replace(
            left_air_brake=max(inputs.left_air_brake, -self.gamepad.right_x),
            right_air_brake=max(inputs.right_air_brake, self.gamepad.right_x),
            pitch=clamp(_live(self.stick_up) + up, -1.0, 1.0),
        )

    def _held(self) -> set[Action]:
        return {self._bindings[key] for key in self._down} | self._tapped | self.gamepad.held

    def _inputs(self, held: set[Action], steer: float, ahead: float) -> Inputs:
        """Combines the keys with the gamepad. `ahead` is a stick, from 1 forward to -1 back."""
        gamepad = self.gamepad
        return Inputs(
            throttle=max(float(Action.THROTTLE in held), gamepad.throttle, ahead),
            brake=max(float(Action.BRAKE in held), gamepad.brake, -ahead),
            steer=clamp(steer + gamepad.left_x, -1.0, 1.0),
            hook=Action.HOOK in held,
            respawn=Action.RESPAWN in held,
            left_air_brake=float(Action.LEFT_AIR_BRAKE in held),
            right_air_brake=float(Action.RIGHT_AIR_BRAKE in held),
        )


def _live(stick: float) -> float:
    return live_travel(stick, DEAD_ZONE, rim=1.0)  # unlike a stick, the mouse reaches its rim
