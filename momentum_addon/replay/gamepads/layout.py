"""What each of a gamepad's controls does, as in the Godot game, and what is printed on it."""

from enum import Enum, IntEnum, auto

from ..controls import Action


class Button(IntEnum):
    """A gamepad's buttons, with SDL's numbers and the names that an Xbox controller has."""

    A = 0
    B = 1
    X = 2
    Y = 3
    BACK = 4
    START = 6
    LB = 9
    RB = 10
    LEFT = 13
    RIGHT = 14


class Axis(IntEnum):
    """A gamepad's sticks and triggers, with SDL's numbers."""

    LEFT_X = 0
    LEFT_Y = 1
    RIGHT_X = 2
    RIGHT_Y = 3
    LEFT_TRIGGER = 4
    RIGHT_TRIGGER = 5


class Family(Enum):
    XBOX = auto()
    PLAYSTATION = auto()
    NINTENDO = auto()


ACTIONS: dict[int, Action] = {
    Button.LEFT: Action.LEFT,
    Button.RIGHT: Action.RIGHT,
    Button.LB: Action.LEFT_AIR_BRAKE,
    Button.RB: Action.RIGHT_AIR_BRAKE,
    Button.A: Action.HOOK,
    Button.Y: Action.RESPAWN,
}
COMMANDS: dict[int, str] = {
    Button.X: "camera",
    Button.B: "next_car",
    Button.START: "pause",
    Button.BACK: "restart",
}
# What is printed on the control for each action and command, in the order of `Family`.
_LABELS = {
    "throttle": ("RT", "R2", "ZR"),
    "brake": ("LT", "L2", "ZL"),
    "left": ("Stick",) * 3,
    "left_air_brake": ("LB", "L1", "L"),
    "right_air_brake": ("RB", "R1", "R"),
    "hook": ("A", "Cross", "B"),
    "respawn": ("Y", "Triangle", "X"),
    "camera": ("X", "Square", "Y"),
    "next_car": ("B", "Circle", "A"),
    "pause": ("Start", "Options", "Plus"),
    "restart": ("Back", "Share", "Minus"),
}


def labels(family: Family) -> dict[str, str]:
    """Names the control for each action and command. The stick is named once, under `left`."""
    return {name: each[family.value - 1] for name, each in _LABELS.items()}
