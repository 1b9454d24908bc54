"""How near and how far a viewport sees."""

import bpy

from . import units

NEAR_CLIP = 0.5  # m; any nearer would cost the depth buffer its precision


def see_as_far_as(space: bpy.types.SpaceView3D, meters: float) -> None:
    near, far = units.to_scene(NEAR_CLIP), units.to_scene(meters)
    if space.clip_end < far:
        space.clip_start, space.clip_end = max(space.clip_start, near), far
    if space.clip_start > 10 * near:  # as a scene of smaller units leaves it
        space.clip_start = near
