"""What sets the modeled drivers apart. They are models, and are not fitted to people."""

from typing import NamedTuple


class DriverModel(NamedTuple):
    name: str
    delay: float  # s from what happens to the key that answers it
    press: float  # s, the shortest
    noise: float  # a share of a novice's
    sight: float  # m ahead
    pace: float  # the share of the best bot's speed at which it takes a corner that it brakes for
    is_skilled: bool  # it knows the racing line, and uses the brakes and the hook


NOVICE = DriverModel("novice", 0.25, 0.10, 1.0, 120.0, 0.75, False)
SKILLED = DriverModel("skilled", 0.17, 0.06, 0.5, 200.0, 0.975, True)
MODELS = [NOVICE, SKILLED]
