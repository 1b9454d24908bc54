"""Writes values and shapes as keyframes, one for each frame."""

from collections.abc import Callable, Mapping, Sequence

import bpy
import numpy as np

from ....common.arrays import Floats, Ints
from ...base import compat
from ...base.poses import Value
from ...props.stand_ins import Snapshot, set_points

MAX_SHAPES = 600  # shape keys for a banner, a dummy or a pool; a longer motion is thinned
LINEAR, CONSTANT = (
    bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items[name].value
    for name in ("LINEAR", "CONSTANT")
)


def key_shapes(
    obj: bpy.types.Object,
    points_at: Callable[[Snapshot], Floats],
    moments: list[Snapshot],
    first: int,
) -> None:
    """Keys a mesh with absolute shape keys, one for each frame in which it moved."""
    moved, last = [0], points_at(moments[0])
    bends: list[float] = []  # m by which each move differs from the one before
    step = np.zeros_like(last)
    set_points(obj, last)
    for frame, now in enumerate(moments):
        if not np.array_equal(points := points_at(now), last):
            moved.append(frame)
            before, step, last = step, points - last, points
            bends.append(np.abs(step - before).max())
    if len(moved) == 1:
        return
    chosen = _thinned(np.array(bends))
    times = []
    for index in chosen.tolist():
        key = obj.shape_key_add(name=f"Frame {first + moved[index]}", from_mix=False)
        key.data.foreach_set("co", points_at(moments[moved[index]]).astype(np.float32).ravel())
        key.interpolation = "KEY_LINEAR"
        times.append(key.frame)
    keys = obj.data.shape_keys
    keys.use_relative = False
    moves_so_far = np.searchsorted(moved, np.arange(len(moments)), "right") - 1
    key_values(
        [[(keys, "eval_time", time)] for time in np.interp(moves_so_far, chosen, times)], first
    )


def _thinned(bends: Floats) -> Ints:
    """Chooses the shapes to keep: the first, the last, and most where the motion changes most.

    A blend's error is its acceleration times its gap squared, so keys go by the square root of that
    acceleration.
    """
    if len(bends) < MAX_SHAPES:
        return np.arange(len(bends) + 1)
    shares = np.sqrt(bends[1:]) + 1e-9  # of a key each
    for _ in range(20):  # what goes over a whole key is spread over the rest
        shares = np.minimum(shares * ((MAX_SHAPES - 2) / shares.sum()), 1.0)
    keys_so_far = np.floor(np.cumsum(shares))
    return np.flatnonzero([1, *np.diff(keys_so_far, prepend=0), 1])


def jumps_in(placings: list[int]) -> list[int]:
    """Returns the indices of the frames after which something is put down somewhere else."""
    return np.flatnonzero(np.diff(placings)).tolist()


def key_values(
    frames: list[list[Value]],
    first: int,
    jumps: Sequence[int] = (),
    own_jumps: Mapping[bpy.types.ID, list[int]] | None = None,
) -> None:
    """Keys each frame's values, from the frame `first` on.

    `jumps` are the indices of the frames after which everything is suddenly elsewhere, and
    `own_jumps` those of single objects. Values are held through a jump, and while an object appears
    or vanishes, or motion blur would smear it.
    """
    channels = list(zip(*frames, strict=True))
    tables = [
        np.array([value for _, _, value in channel], dtype=np.float64).reshape(len(frames), -1)
        for channel in channels
    ]
    toggles = {
        block: np.flatnonzero(np.diff(values[:, 0] == 0)).tolist()
        for (block, path, _), values in zip(frames[0], tables, strict=True)
        if path == "scale"
    }
    toggles.update(own_jumps or {})
    for (block, path, value), values in zip(frames[0], tables, strict=True):
        setattr(block, path, value)
        if path == "rotation_quaternion":  # q and -q are one rotation, but not one blend
            flips = np.cumsum((values[1:] * values[:-1]).sum(axis=1) < 0) % 2
            values[1:] *= 1 - 2 * flips[:, None]
        if (values == values[0]).all():
            continue
        block.keyframe_insert(path, frame=first)
        for curve in compat.fcurves(block.id_data):
            if curve.data_path == block.path_from_id(path):
                _fill(curve, values[:, curve.array_index], first, [*jumps, *toggles.get(block, ())])


def _fill(curve: bpy.types.FCurve, values: np.ndarray, first: int, held: list[int]) -> None:
    moving = np.diff(values) != 0
    frames = np.flatnonzero(np.append(True, moving) | np.append(moving, True))
    points = curve.keyframe_points
    points.add(len(frames) - len(points))
    points.foreach_set(
        "co", np.column_stack([frames + first, values[frames]]).astype(np.float32).ravel()
    )
    interpolations = np.where(np.isin(frames, held), CONSTANT, LINEAR)
    points.foreach_set("interpolation", interpolations.astype(np.int32))
    curve.update()
