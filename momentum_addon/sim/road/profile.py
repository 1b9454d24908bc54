"""Where a point of a profile lies on a road of a given size."""

SLAB_THICKNESS = 0.5  # m from a deck to its underside


def profile_point(
    x: float, y: float, dx: float, dy: float, left: float, right: float, half: float, blend: float
) -> tuple[float, float]:
    """Metres to the right of and above the centre line.

    The point is at (x, y) half-widths on the first profile of a blend, and (dx, dy) from there on
    the second. The deck reaches `left` and `right` metres, and is `half` a width when untrimmed.
    It has no branch, so that the mesher can call it with arrays.
    """
    x = x + blend * dx
    return x * (left * (x < 0.0) + right * (x >= 0.0)), (y + blend * dy) * half
