"""Draws the car, the rope and the anchors into the 3D view."""

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Vector

from ...sim.camera import View
from ...sim.playback import Playback
from ..drawing import CYAN, PINK, YELLOW, lines
from .viewport import pose_matrix

# The right half of a dart, in metres to the right, ahead and up.
_HULL = np.array(
    [(0, 2, 0), (0, -0.4, 0.35), (0, -1.7, 0.25), (0.55, -1.8, 0), (1, -2, 0), (0, -1.7, -0.3)]
)
_FACES = ((0, 1, 3), (1, 2, 3), (0, 3, 4), (2, 5, 3), (0, 4, 5), (3, 5, 4))
_SHADES = (0.95, 0.7, 0.45, 0.2, 0.3, 0.2)
_OUTLINE = (0, 4, 4, 3, 3, 2, 0, 3)
_DIAMOND = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]) * 1.5
_DIAMOND_EDGES = [k for a in range(4) for b in ((a + 1) % 4, 4, 5) for k in (a, b)]


def draw(playback: Playback, view: View, origin: Vector) -> None:
    hook = playback.race.racers[0].hook
    pose = playback.actors[0].pose(playback.share)
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.depth_mask_set(True)
    if view is not View.COCKPIT:
        with gpu.matrix.push_pop():
            gpu.matrix.multiply_matrix(pose_matrix(pose, origin))
            _draw_car()
    with gpu.matrix.push_pop():
        gpu.matrix.translate(origin)
        target = hook.anchor or hook.target(playback.race.racers[0].car.body)
        for anchor in playback.race.course.furniture.anchors:
            lines(_DIAMOND[_DIAMOND_EDGES] + anchor, YELLOW if anchor == target else PINK, 2.0)
        if hook.anchor:
            lines(np.array([pose.position, hook.anchor]), YELLOW, 3.0)
    gpu.state.depth_mask_set(False)
    gpu.state.depth_test_set("NONE")


def _draw_car() -> None:
    shader = gpu.shader.from_builtin("FLAT_COLOR")
    colors = [(shade, shade, min(shade + 0.1, 1), 1.0) for shade in _SHADES for _ in range(3)]
    for half in (_HULL, _HULL * (-1, 1, 1)):
        corners = half[np.ravel(_FACES)].tolist()
        batch_for_shader(shader, "TRIS", {"pos": corners, "color": colors}).draw(shader)
        lines(half[list(_OUTLINE)] * 1.01, CYAN, 2.0)
