"""New files, sample scenes, and views that suit a track kilometres long."""

from contextlib import suppress
from math import radians
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler

from ..track.arrays import Floats, norm
from ..track.problems import MomentumError
from . import tracks, units
from .curves import world_matrix
from .picking import see_as_far_as

SAMPLE_FOLDER = Path(__file__).parents[2] / "sample_scenes"
SAMPLES = (
    ("OVAL", "First Oval", "A banked oval to learn on", 0),
    ("SHOWCASE", "Showcase", "A loop, a corkscrew, a wall ride, a jump, a branch and a swing", 1),
    ("CAGE_RUN", "Cage Run", "A sprint down a twisting cage", 2),
    ("PLAYGROUND", "Playground", "A wide circuit with one of every prop", 3),
)


def new_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def append_sample(sample: str) -> bpy.types.Scene:
    """As a scene of its own, so that nothing in the user's scenes changes."""
    path = SAMPLE_FOLDER / f"{sample.lower()}.blend"
    if not path.is_file():
        raise MomentumError(f"{path} is missing; install Momentum again")
    if bpy.data.filepath and Path(bpy.data.filepath).resolve() == path.resolve():
        raise MomentumError("This sample is the open file")
    with bpy.data.libraries.load(str(path)) as (source, target):
        target.scenes = source.scenes
    return target.scenes[0]


def road_points(curves: list[bpy.types.Object]) -> Floats:
    """Along every road of those tracks that can be built, in metres."""
    found = [np.empty((0, 3))]
    for curve in curves:
        origin = np.array(world_matrix(curve).translation, dtype=np.float64)
        with suppress(MomentumError):  # the track's panel shows it
            found += [path.position + origin for path in tracks.evaluate(curve).paths]
    return np.vstack(found)


def frame(space: bpy.types.SpaceView3D, points: Floats) -> None:
    """Shows all the points, and moves the clipping if it would hide them."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = float(norm(points - middle).max()) + 20.0
    view = space.region_3d
    view.view_location = units.to_scene(middle).tolist()
    view.view_distance = units.to_scene(2.2 * radius)
    see_as_far_as(space, float(np.ceil(10 * radius / 1000) * 1000))


def frame_in_every_viewport(points: Floats) -> None:
    for screen in bpy.data.screens:
        for area in screen.areas:
            if area.type == "VIEW_3D":
                space = area.spaces.active
                space.region_3d.view_rotation = Euler((radians(50), 0, radians(20))).to_quaternion()
                frame(space, points)
