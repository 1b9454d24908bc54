"""The limits beyond which a check reports a finding."""

from dataclasses import dataclass
from math import tau


@dataclass(frozen=True)
class Limits:
    headroom: float = 3.0  # m from a deck up to the next road
    roll_rate: float = tau  # rad/s
    vertical_g: float = 30.0
    sideways_g: float = 8.0
