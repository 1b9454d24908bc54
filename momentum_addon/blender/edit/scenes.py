"""New files, sample scenes, and where a scene's roads are."""

from contextlib import suppress
from pathlib import Path

import bpy
import numpy as np

from ...common.arrays import Floats
from ...common.findings import MomentumError
from ..base.curves import origin_of
from ..sync import tracks

SAMPLE_FOLDER = Path(__file__).parents[3] / "sample_scenes"
SAMPLES = (
    ("OVAL", "First Oval", "A banked oval to learn on", 0),
    ("SHOWCASE", "Showcase", "A loop, a corkscrew, a wall ride, a jump, a branch and a swing", 1),
    ("CAGE_RUN", "Cage Run", "A sprint down a twisting cage", 2),
    (
        "PLAYGROUND",
        "Playground",
        "A wide circuit with every prop, and a diving board to walk to",
        3,
    ),
    ("MOUNTAIN_PASS", "Mountain Pass", "A daylight circuit, built from a kit of modules", 4),
)


def new_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def append_sample(sample: str) -> bpy.types.Scene:
    """Appends a sample as a scene of its own, so that nothing in the user's scenes changes."""
    path = SAMPLE_FOLDER / f"{sample.lower()}.blend"
    if not path.is_file():
        raise MomentumError(f"{path} is missing; install Momentum again")
    if bpy.data.filepath and Path(bpy.data.filepath).resolve() == path.resolve():
        raise MomentumError("This sample is the open file")
    with bpy.data.libraries.load(str(path)) as (source, target):
        target.scenes = source.scenes
    return target.scenes[0]


def road_points(curves: list[bpy.types.Object], stride: int = 1) -> Floats:
    """Returns the world position of every `stride`th row of the tracks that can be built."""
    found = [np.empty((0, 3))]
    for curve in curves:
        origin = origin_of(curve)
        with suppress(MomentumError):  # the track's panel shows it
            found += [path.position[::stride] + origin for path in tracks.read(curve).paths]
    return np.vstack(found)
