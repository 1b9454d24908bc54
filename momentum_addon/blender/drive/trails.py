"""A racer's trails, which bend along the way that it came."""

import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ...sim.race.trail import Trail
from ..base.curve_data import column
from ..base.poses import Value
from ..look import car

MOST_BOW = 10.0  # m, which is as far as the slider of a shape key goes
BACK, NOZZLES = Vector((0, -1, 0)), Vector((0, car.TAIL, 0))


class Trails:
    """Shapes a trail object.

    The object points at where the trails end, and two shape keys bow them through their halfway
    point. That takes a few numbers a frame, which a bake can key.
    """

    def __init__(self, obj: bpy.types.Object) -> None:
        self._obj, self._trail = obj, Trail()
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
        """Returns the values that shape the trails.

        Call it in time order, with the body's matrix and its speed as a share of top speed.
        """
        axes = matrix.to_3x3()
        shape = self._trail.follow((matrix @ NOZZLES)[:], axes.col[1][:], pace)
        end = Vector(shape.end) @ axes
        turn = BACK.rotation_difference(end) if end.length else Quaternion()
        bow = turn.conjugated() @ (Vector(shape.middle) @ axes)
        return [
            (self._obj, "rotation_quaternion", turn),
            (self._obj, "scale", (thickness, thickness * end.length, thickness)),
            # To the centimeter, so that on a straight nothing need be written.
            (self._bows[0], "value", round(bow.x, 2)),
            (self._bows[1], "value", round(bow.z, 2)),
        ]
