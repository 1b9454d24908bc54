"""A racer's trails, which lie along the way that it came."""

from collections import deque

import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ..base.curve_data import column
from ..base.poses import Value
from ..look import car

TRAIL = 16.0  # m long at top speed
MOST_PACE = 1.5  # top speeds beyond which a trail grows no more
TRAIL_STEP = 1.0  # m between remembered places
TELEPORT = 60.0  # m between two states, beyond which the car was put there
MOST_BOW = 10.0  # m, which is as far as the slider of a shape key goes
BACK, NOZZLES = Vector((0, -1, 0)), Vector((0, car.TAIL, 0))


class Trails:
    """The object points at where the trails end, and two shape keys bow them through the place
    halfway there. That is a few numbers a frame, which a bake can key like any others."""

    def __init__(self, obj: bpy.types.Object) -> None:
        self._obj = obj
        # Where the tail has been, the latest first, and how far it had gone by then.
        self._path: deque[tuple[Vector, float]] = deque(maxlen=round(2 * TRAIL / TRAIL_STEP))
        straight = column(obj.data.vertices, "co", 3)
        parabola = -4 * straight[:, [1]] * (1 + straight[:, [1]])
        obj.shape_key_add(name="Straight")
        self._bows = [
            obj.shape_key_add(name=f"Bow {way}", from_mix=False) for way in ("Right", "Up")
        ]
        for key, axis in zip(self._bows, np.eye(3)[::2], strict=True):
            key.data.foreach_set("co", (straight + parabola * axis).astype(np.float32).ravel())
            key.slider_min, key.slider_max, key.value = -MOST_BOW, MOST_BOW, 0.0

    def values(self, matrix: Matrix, pace: float, thickness: float) -> list[Value]:
        """Takes the body's matrix, in time order, and its speed as a share of top speed."""
        tail, path = matrix @ NOZZLES, self._path
        moved = (tail - path[0][0]).length if path else TELEPORT
        if moved >= TELEPORT:
            path.clear()
        driven = path[0][1] + moved if path else 0.0
        if moved >= TRAIL_STEP:
            path.appendleft((tail, driven))
        length, axes = TRAIL * min(abs(pace), MOST_PACE), matrix.to_3x3()
        turn, bow = Quaternion(), Vector()
        end = (self._place(tail, driven, length) - tail) @ axes
        if end.y < -TRAIL_STEP:  # and so it is neither standing nor reversing
            turn, length = BACK.rotation_difference(end), end.length
            middle = (self._place(tail, driven, length / 2) - tail) @ axes
            bow = turn.conjugated() @ middle
        return [
            (self._obj, "rotation_quaternion", turn),
            (self._obj, "scale", (thickness, thickness * length, thickness)),
            # To the centimetre, so that on a straight nothing need be written.
            (self._bows[0], "value", round(bow.x, 2)),
            (self._bows[1], "value", round(bow.z, 2)),
        ]

    def _place(self, tail: Vector, driven: float, back: float) -> Vector:
        """Where the tail was so many metres ago, or as long ago as is known."""
        wanted, near, near_driven = driven - back, tail, driven
        for far, far_driven in self._path:
            if far_driven < wanted:
                return near.lerp(far, (near_driven - wanted) / (near_driven - far_driven))
            near, near_driven = far, far_driven
        return near
