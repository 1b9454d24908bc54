"""Where a point of a profile lies on a road of a given size.

The mesher calls these functions with arrays, so none of them branches on a number.
"""

SLAB_THICKNESS = 0.5  # m from a deck to its underside

Pair = tuple[float, float]


def blend_weights(count: int, blend: float) -> list[float]:
    """The weights of the `count` control points of the Bézier curve on which each point moves
    through a blend."""
    rising, falling = [1.0], [1.0]
    for power in range(1, count):
        rising.append(rising[-1] * blend * (count - power) / power)
        falling.append(falling[-1] * (1.0 - blend))
    return [rising[power] * falling[count - 1 - power] for power in range(count)]


def blended(controls: list[Pair], weights: list[float]) -> Pair:
    """The point of a blend that has these control points."""
    x = y = 0.0
    for index, (right, up) in enumerate(controls):
        x, y = x + right * weights[index], y + up * weights[index]
    return x, y


def profile_point(x: float, y: float, left: float, right: float, half: float) -> Pair:
    """Meters to the right of and above the center line, for a point at (x, y) half-widths.

    The deck reaches `left` and `right` meters, and is `half` a width when untrimmed.
    """
    return x * (left * (x < 0.0) + right * (x >= 0.0)), y * half
