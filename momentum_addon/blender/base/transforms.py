"""What carries an object, and whether two matrices place it alike."""

import bpy
from mathutils import Matrix


def parents_of(obj: bpy.types.Object) -> list[bpy.types.Object]:
    """An object's parent, that one's parent, and so on."""
    return [obj.parent, *parents_of(obj.parent)] if obj.parent else []


def is_near(a: Matrix, b: Matrix, turn: float, shift: float) -> bool:
    """Whether two matrices differ by less than `turn` in each number of their axes, and by less
    than `shift` in each of their origins."""
    limits = (turn, turn, turn, shift)
    return a == b or all(
        abs(apart) < limit for row in a - b for apart, limit in zip(row, limits, strict=False)
    )
