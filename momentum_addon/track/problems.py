"""What the core has to tell the author, as data."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "info"]


class MomentumError(Exception):
    """Input that cannot be used. The message names the cause and is shown as it is."""


@dataclass(frozen=True)
class Problem:
    severity: Severity
    code: str
    distance: float  # m along its path
    position: tuple[float, float, float]  # track space
    message: str
