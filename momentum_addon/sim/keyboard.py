"""Turns keys that are down or up into inputs."""

from enum import Enum, auto

from .tuning import STEP, Inputs
from .vec import clamp

STEER_RATE = 7.0  # full lock per second


class Action(Enum):
    THROTTLE = auto()
    BRAKE = auto()
    LEFT = auto()
    RIGHT = auto()
    HOOK = auto()
    RESPAWN = auto()


class Keyboard:
    def __init__(self, bindings: dict[str, Action]) -> None:
        self._bindings = bindings
        self._down: set[str] = set()
        self._tapped: set[str] = set()  # so that a tap between two redraws is not lost
        self._steer = 0.0

    def press(self, key: str) -> None:
        self._down.add(key)
        self._tapped.add(key)

    def release(self, key: str) -> None:
        self._down.discard(key)

    def release_all(self) -> None:
        self._down.clear()

    def __call__(self) -> Inputs:
        held = {self._bindings[key] for key in self._down | self._tapped}
        self._tapped.clear()
        wanted = (Action.RIGHT in held) - (Action.LEFT in held)
        self._steer += clamp(wanted - self._steer, -STEER_RATE * STEP, STEER_RATE * STEP)
        return Inputs(
            throttle=float(Action.THROTTLE in held),
            brake=float(Action.BRAKE in held),
            steer=self._steer,
            hook=Action.HOOK in held,
            respawn=Action.RESPAWN in held,
        )
