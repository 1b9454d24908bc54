"""Turns keys and the mouse into inputs."""

from enum import Enum, auto

from ..sim.base.tuning import Inputs
from ..sim.base.vec import clamp
from ..sim.drivers.keys import smoothed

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


class Controls:
    """One player's."""

    def __init__(self, bindings: dict[str, Action]) -> None:
        self._bindings = bindings
        self._down: set[str] = set()
        self._tapped: set[str] = set()  # so that a tap between two redraws is not lost
        self._steer = 0.0
        self.stick = 0.0  # the mouse, from -1 at the left of its circle to 1 at the right
        self.stick_up = 0.0

    def press(self, key: str) -> None:
        if key in self._bindings:
            self._down.add(key)
            self._tapped.add(key)

    def release(self, key: str) -> None:
        self._down.discard(key)

    def release_all(self) -> None:
        self._down.clear()
        self._tapped.clear()
        self.stick = self.stick_up = 0.0

    def unsmoothed(self) -> Inputs:
        """For the free camera, which moves by frames and not by steps."""
        held = {self._bindings[key] for key in self._down}
        self._tapped.clear()
        return _inputs(held, (Action.RIGHT in held) - (Action.LEFT in held))

    def __call__(self) -> Inputs:
        held = {self._bindings[key] for key in self._down | self._tapped}
        self._tapped.clear()
        self._steer = smoothed(self._steer, (Action.RIGHT in held) - (Action.LEFT in held))
        steer = clamp(self._steer + _live(self.stick), -1.0, 1.0)
        return _inputs(held, steer)._replace(pitch=_live(self.stick_up))


def _live(stick: float) -> float:
    return (stick - clamp(stick, -DEAD_ZONE, DEAD_ZONE)) / (1 - DEAD_ZONE)


def _inputs(held: set[Action], steer: float) -> Inputs:
    return Inputs(
        throttle=float(Action.THROTTLE in held),
        brake=float(Action.BRAKE in held),
        steer=steer,
        hook=Action.HOOK in held,
        respawn=Action.RESPAWN in held,
        left_air_brake=Action.LEFT_AIR_BRAKE in held,
        right_air_brake=Action.RIGHT_AIR_BRAKE in held,
    )
