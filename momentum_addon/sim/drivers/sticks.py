"""Turns the travel of sticks and triggers into inputs."""

from ..base.vec import clamp

DEAD_ZONE = 0.15  # of a stick's travel, within which it may come to rest
RIM = 0.95  # of the travel, from which it counts as full; few sticks reach 1 all round
CENTER_GAIN = 0.55  # the steering's slope at the middle, where a straight line would have 1


def live_travel(travel: float, dead_zone: float, rim: float = RIM) -> float:
    """Maps a stick's travel to the range from -1 to 1, rising smoothly from 0 at the edge of the
    dead zone."""
    return clamp((travel - clamp(travel, -dead_zone, dead_zone)) / (rim - dead_zone), -1.0, 1.0)


def steering(live: float) -> float:
    """Shapes live travel into steering that is fine near the middle, and still full lock at the
    end."""
    return live * (CENTER_GAIN + (1.0 - CENTER_GAIN) * live * live)
