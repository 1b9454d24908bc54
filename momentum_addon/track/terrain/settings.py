"""How ground is fitted to a road, and the room that a road needs."""

from dataclasses import dataclass

VERGE = 1.5  # m beside a deck that is kept as clear as the deck is
MAX_FACE = 100.0  # m across a face under a road; a larger face cannot follow the road


@dataclass(frozen=True)
class FitSettings:
    margin: float = 4.0  # m beside the deck that is level with it
    falloff: float = 30.0  # m beyond that, over which the ground returns to its own shape
    depth: float = 0.3  # m from the deck down to the ground, which is within the road's slab
    max_fill: float = 12.0  # m; a road that is higher above the ground is a bridge
    max_cut: float = 20.0  # m; a road that is deeper below the ground is in a tunnel
