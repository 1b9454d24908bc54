"""A track's settings, their defaults and their limits."""

from dataclasses import dataclass

MIN_WIDTH = 1.0  # m
MAX_WIDTH = 1000.0  # m
MIN_TOLERANCE = 0.001  # m; Blender's float32 vertices are no finer on a large track
MAX_LENGTH = 500_000.0  # m, all paths together
MAX_RINGS = 250_000


@dataclass(frozen=True)
class TrackSettings:
    width: float = 16.0  # m between the walls, times each point's radius
    wall_height: float = 1.5  # m above the deck
    tolerance: float = 0.02  # m between the triangles and the true surface
    max_angle: float = 0.0  # rad that the road may turn or roll between rings; 0 is no limit
    max_span: float = 0.0  # m between rings; 0 is no limit
